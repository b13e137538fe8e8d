#![doc = include_str!("../README.md")]
#![doc = include_str!("../MANUAL.md")]
#![forbid(unsafe_code)]

mod check;
#[cfg(feature = "edit")]
mod edit;
mod folder;
mod graph;
mod interrupt;
mod json;
mod list;
mod lsp;
mod output;
mod rename;
mod send;
mod test;
mod trace;
#[cfg(feature = "edit")]
mod window;
mod wording;

use std::process::ExitCode;

use carrot_signals_assets::Report;
use clap::Parser;

/// Works on the *.signals.ron files under a folder.
#[derive(Parser)]
#[command(name = "carrot", version)]
#[command(after_help = "Exits with 0 when all is well, 1 on errors and 2 on a wrong call.")]
enum Command {
    /// Report every problem in the files
    Check(check::Arguments),
    /// Play the scenarios in the *.tests.ron files
    Test(folder::Folder),
    /// List the signals, listeners and emitters
    List(folder::Folder),
    /// Print the wiring as a Mermaid or DOT graph
    Graph(graph::Arguments),
    /// Rename a signal, listener or emitter, and every reference to it
    Rename(rename::Arguments),
    /// Edit and try out the wiring in a window, attached to the game while that runs
    #[cfg(feature = "edit")]
    Edit(folder::Folder),
    /// Print what the running game dispatches, and why
    Trace(trace::Arguments),
    /// Dispatch a signal in the running game
    Send(send::Arguments),
    /// Serve a text editor as a language server, on standard input and output
    Lsp,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(arguments) => check::run(&arguments),
        Command::Test(folder) => test::run(&folder),
        Command::List(folder) => folder.show(|documents| Ok(list::render(documents))),
        Command::Graph(arguments) => graph::run(&arguments),
        Command::Rename(arguments) => rename::run(&arguments),
        #[cfg(feature = "edit")]
        Command::Edit(folder) => edit::run(&folder),
        Command::Trace(arguments) => trace::run(&arguments),
        Command::Send(arguments) => send::run(&arguments),
        Command::Lsp => lsp::run(),
    };
    outcome.unwrap_or_else(|error| {
        if let Some(wrong_call) = error.downcast_ref::<clap::Error>() {
            wrong_call.exit();
        }
        match error.downcast_ref::<Report>() {
            Some(report) => output::complain(report.styled()),
            None => output::complain(format_args!("error: {error:#}\n")),
        }
        ExitCode::FAILURE
    })
}
