//! `carrot trace`

use std::{
    io::{self, BufWriter, ErrorKind, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Context, Result};
use carrot_signals_assets::{
    link::{News, Remote},
    log::Filter,
};

use crate::{interrupt::Interrupt, output::complain};

/// What a shell reports for a program that Ctrl+C has ended.
const INTERRUPTED: u8 = 130;

#[derive(clap::Args)]
pub struct Arguments {
    /// The asset folder that the game has linked
    dir: PathBuf,
    /// Print only the lines that have each of these words, and none of those that start with a minus
    #[arg(allow_hyphen_values = true)]
    filter: Vec<String>,
}

/// Runs until it is interrupted, or its reader has had enough.
pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let filter = Filter::new(&arguments.filter.join(" "));
    let mut remote = Remote::new(&arguments.dir)?;
    // So that the remote is dropped, and takes its leave of the game.
    let interrupt = Interrupt::catch()?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut written = Ok(());
    while written.is_ok() {
        remote.wait();
        if interrupt.take() {
            return Ok(INTERRUPTED.into());
        }
        remote.poll(|news| {
            let state = match news {
                News::Line(frame, line) if written.is_ok() && filter.accepts(line) => {
                    return written =
                        writeln!(out, "{frame:>7} {:>9}  {}", line.seconds(), line.indented());
                }
                News::Attached | News::Resumed => "attached".into(),
                News::Problem(problem) => format!("waiting: {problem}"),
                _ => return,
            };
            // So that it comes after the lines before it. A failure shows again below.
            _ = out.flush();
            complain(format_args!("{state}\n"));
        });
        written = written.and_then(|()| out.flush());
    }
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(ExitCode::SUCCESS),
        failure => failure.map(|()| ExitCode::SUCCESS).context("cannot write the output"),
    }
}
