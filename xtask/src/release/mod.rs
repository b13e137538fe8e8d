//! Publishes the crates whose version the registry does not have yet. See `docs/releasing.md`.

mod registry;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Package;
use clap::Args;

use self::registry::{Cargo, RealCargo, State, Upload};
use crate::metadata;
use crate::workspace::Workspace;

/// After a burst of five, the registry takes one new crate every ten minutes.
const RATE_LIMIT_WAIT: Duration = Duration::from_secs(10 * 60 + 10);

/// This many waits in a row with no upload mean some longer limit.
const FRUITLESS_WAITS: usize = 3;

#[derive(Args)]
pub struct Options {
    /// Release only these crates
    crates: Vec<String>,
    /// Really upload; a published version can never be replaced
    #[arg(long)]
    execute: bool,
}

struct Crate<'a> {
    name: &'a str,
    version: String,
    dependencies: Vec<&'a str>,
    has_repository: bool,
}

impl<'a> Crate<'a> {
    fn of(package: &'a Package) -> Self {
        let dependencies = package.dependencies.iter().map(|it| it.name.as_str()).collect();
        let has_repository = package.repository.as_ref().is_some_and(|it| !it.is_empty());
        Self {
            name: &package.name,
            version: package.version.to_string(),
            dependencies,
            has_repository,
        }
    }
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    for name in &options.crates {
        let is_known = workspace.published().any(|package| package.name == name.as_str());
        ensure!(is_known, "`{name}` is not one of this workspace's published crates");
    }
    metadata::check(workspace)?;
    let crates: Vec<_> = workspace.published().map(Crate::of).collect();
    release(&mut RealCargo(workspace), &crates, options)
}

fn release(cargo: &mut impl Cargo, crates: &[Crate], options: &Options) -> Result<()> {
    check_repositories(crates, options)?;
    let (mut last_order, mut fruitless_waits) = (Vec::new(), 0);
    loop {
        let order = plan(unpublished(cargo, crates)?, &options.crates)?;
        if order.is_empty() {
            println!("Nothing to release.");
            return Ok(());
        }
        let names = order.join(", ");
        println!("Order: {names}");
        if registry::publish(cargo, &order, !options.execute)? == Upload::Finished {
            if !options.execute {
                println!("That was a dry run. Add --execute to upload.");
            }
            return Ok(());
        }
        fruitless_waits = if order == last_order { fruitless_waits + 1 } else { 0 };
        ensure!(
            fruitless_waits < FRUITLESS_WAITS,
            "the registry still refuses {names}; run this again at the time that it gives above"
        );
        last_order = order;
        let minutes = RATE_LIMIT_WAIT.as_secs() / 60;
        println!("The registry limits how fast it takes crates. Going on in {minutes} minutes.");
        cargo.wait(RATE_LIMIT_WAIT);
    }
}

/// The registry resolves a README's relative links against `repository`, and an upload is for ever.
fn check_repositories(crates: &[Crate], options: &Options) -> Result<()> {
    let lacking = Vec::from_iter(crates.iter().filter(|it| !it.has_repository).map(|it| it.name));
    if !lacking.is_empty() {
        let problem = format!(
            "an upload needs `repository` in the manifest of {}, or the links in their READMEs \
             would be dead; see docs/releasing.md",
            lacking.join(", ")
        );
        ensure!(!options.execute, problem);
        eprintln!("warning: {problem}");
    }
    Ok(())
}

fn unpublished<'a>(cargo: &mut impl Cargo, crates: &'a [Crate]) -> Result<Vec<&'a Crate<'a>>> {
    let mut new = Vec::new();
    for it in crates {
        let state = registry::state(cargo, it.name, &it.version)?;
        println!("{} {}: {state}", it.name, it.version);
        new.extend((state == State::New).then_some(it));
    }
    Ok(new)
}

/// The wanted crates (all, if none is named), each after its dependencies.
fn plan<'a>(pending: Vec<&Crate<'a>>, wanted: &[String]) -> Result<Vec<&'a str>> {
    let (mut waiting, left_out): (Vec<_>, Vec<_>) = pending
        .into_iter()
        .partition(|new| wanted.is_empty() || wanted.iter().any(|name| name == new.name));
    let first_needed = |new: &Crate<'a>, among: &[&Crate<'a>]| {
        among.iter().map(|other| other.name).find(|other| new.dependencies.contains(other))
    };
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let ready = waiting.iter().position(|new| first_needed(new, &waiting).is_none());
        let next = waiting.remove(ready.context("the new crates depend on each other in a cycle")?);
        if let Some(needed) = first_needed(next, &left_out) {
            bail!("{} needs {needed}, whose version is new as well; name both", next.name);
        }
        order.push(next.name);
    }
    Ok(order)
}
