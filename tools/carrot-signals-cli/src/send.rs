//! `carrot send`

use std::{path::PathBuf, process::ExitCode, rc::Rc};

use anyhow::{Result, anyhow, bail, ensure};
use carrot_signals_assets::{
    NO_PAYLOAD,
    link::{News, Remote},
    printable,
    probe::{Event, Request, Update, Watch},
    quote,
};

use crate::output::print;

#[derive(clap::Args)]
pub struct Arguments {
    /// The asset folder that the game has linked
    dir: PathBuf,
    /// The signal's name
    signal: String,
    /// The payload as RON, such as 25 or '(1.0, 2.0)'. A string needs no quotes
    #[arg(allow_negative_numbers = true)]
    value: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let mut remote = Remote::new(&arguments.dir)?;
    let signal = Rc::<str>::from(arguments.signal.as_str());
    let mut value = arguments.value.clone().unwrap_or_default();

    remote.watch(Some(Watch { signal: signal.clone(), test_value: value.clone() }));
    let status = wait_for(&mut remote, |news| match news {
        News::Update(Update::Status(status)) => Some(status),
        _ => None,
    })?;
    if let Some((payload, refusal)) = status.signal.and_then(|it| Some((it.payload, it.refusal?))) {
        ensure!(&*payload != NO_PAYLOAD, "`{}` carries no value", printable(&signal));
        if &*payload != "string" || arguments.value.is_none() {
            bail!("{}", printable(&format!("`{signal}` carries `{payload}`: {refusal}")));
        }
        value = quote(&value);
    }

    remote.request(Request::Dispatch { signal: signal.clone(), value })?;
    let mut effects = String::new();
    let answer = wait_for(&mut remote, |news| match news {
        News::Line(_, line) => {
            let is_ours = line.name == signal
                && matches!(&line.event, Event::Dispatch(cause) if cause.is_requested);
            if is_ours {
                // Ours is the last before the answer. Any earlier one was another tool's.
                effects.clear();
            }
            if is_ours || !effects.is_empty() {
                effects += &(line.indented() + "\n");
            }
            None
        }
        News::Answer(answer) => Some(answer),
        _ => None,
    });
    print(effects)?;
    let answer = answer.map_err(|error| anyhow!("sent, but not confirmed: {error}"))?;
    answer.map(|()| ExitCode::SUCCESS).map_err(|refusal| anyhow!("{}", printable(&refusal)))
}

/// Passes news to `pick` until it picks something, or the game stops answering.
fn wait_for<T>(remote: &mut Remote, mut pick: impl FnMut(News<'_>) -> Option<T>) -> Result<T> {
    loop {
        let mut picked = None;
        remote.poll(|news| picked = picked.take().or_else(|| pick(news)));
        match (picked, remote.problem()) {
            (Some(picked), _) => return Ok(picked),
            (None, Some(problem)) => bail!("{problem}"),
            (None, None) => remote.wait(),
        }
    }
}
