//! `carrot test`

use std::process::ExitCode;

use anyhow::Result;
use carrot_signals_assets::scenarios;

use crate::{folder::Folder, output::print};

pub fn run(folder: &Folder) -> Result<ExitCode> {
    let outcomes = scenarios::run(&folder.dir, folder.catalogue()?.as_ref())?;
    print(&outcomes)?;
    Ok(if outcomes.have_passed() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
