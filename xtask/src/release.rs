//! Publishes the crates whose version the registry does not have yet. See `docs/releasing.md`.

use anyhow::{Context, Result, bail, ensure};
use cargo_metadata::Package;
use clap::Args;
use xshell::cmd;

use crate::metadata;
use crate::workspace::{Workspace, select};

#[derive(Args)]
pub struct Options {
    /// Release only these crates
    crates: Vec<String>,
    /// Really upload; a published version can never be replaced
    #[arg(long)]
    execute: bool,
}

/// A crate whose version is not in the registry.
struct Pending<'a> {
    name: &'a str,
    dependencies: Vec<&'a str>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    for name in &options.crates {
        let is_known = workspace.published().any(|package| package.name == name.as_str());
        ensure!(is_known, "`{name}` is not one of this workspace's published crates");
    }
    metadata::check(workspace)?;

    let mut pending = Vec::new();
    for package in workspace.published() {
        let is_new = !is_in_registry(workspace, package)?;
        let state = if is_new { "new" } else { "already published" };
        println!("{} {}: {state}", package.name, package.version);
        let dependencies = package.dependencies.iter().map(|d| d.name.as_str()).collect();
        pending.extend(is_new.then_some(Pending { name: &package.name, dependencies }));
    }
    let order = plan(pending, &options.crates)?;
    if order.is_empty() {
        println!("Nothing to release.");
        return Ok(());
    }
    println!("Order: {}", order.join(", "));

    // In one call, cargo verifies each crate against the others before it uploads any. Separate
    // dry runs would fail on dependencies that are not in the registry yet.
    let packages = select(order);
    let dry_run = (!options.execute).then_some("--dry-run");
    // Cargo keeps each unpublished version that it verified against, keyed by the build folder. In
    // the same folder, a second run would verify against the first run's code.
    let fresh = tempfile::tempdir_in(workspace.sh.create_dir(&workspace.target_dir)?)?;
    cmd!(workspace.sh, "cargo publish --locked --registry crates-io {dry_run...} {packages...}")
        .env("CARGO_BUILD_BUILD_DIR", fresh.path())
        .env("CARGO_TARGET_DIR", fresh.path())
        .run()?;
    if !options.execute {
        println!("That was a dry run. Add --execute to upload.");
    }
    Ok(())
}

fn is_in_registry(workspace: &Workspace, package: &Package) -> Result<bool> {
    let spec = format!("{}@{}", package.name, package.version);
    // Without `--registry` cargo would describe our own copy, and offline it would answer
    // "could not find" from its cache.
    let output = cmd!(workspace.sh, "cargo info {spec} --registry crates-io --color never")
        .env("CARGO_NET_OFFLINE", "false")
        .ignore_status()
        .output()?;
    read_answer(&spec, output.status.success(), &String::from_utf8_lossy(&output.stderr))
}

fn read_answer(spec: &str, succeeded: bool, stderr: &str) -> Result<bool> {
    let is_absent = stderr.contains(&format!("could not find `{spec}`"));
    ensure!(succeeded || is_absent, "could not ask the registry about {spec}:\n{stderr}");
    Ok(succeeded)
}

/// The wanted crates (all, if none is named), each after its dependencies.
fn plan<'a>(pending: Vec<Pending<'a>>, wanted: &[String]) -> Result<Vec<&'a str>> {
    let (mut waiting, left_out): (Vec<_>, Vec<_>) = pending
        .into_iter()
        .partition(|new| wanted.is_empty() || wanted.iter().any(|name| name == new.name));
    let first_needed = |new: &Pending<'a>, among: &[Pending<'a>]| {
        among.iter().map(|other| other.name).find(|other| new.dependencies.contains(other))
    };
    let mut order = Vec::new();
    while !waiting.is_empty() {
        let ready = waiting.iter().position(|new| first_needed(new, &waiting).is_none());
        let next = waiting.remove(ready.context("the new crates depend on each other in a cycle")?);
        if let Some(needed) = first_needed(&next, &left_out) {
            bail!("{} needs {needed}, whose version is new as well; name both", next.name);
        }
        order.push(next.name);
    }
    Ok(order)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan_for(new: &[&str], wanted: &[&str]) -> Result<Vec<&'static str>> {
        let crates =
            [("game", vec!["bus", "core"]), ("bus", vec!["core", "serde"]), ("core", vec![])];
        let pending = crates.into_iter().filter(|(name, _)| new.contains(name));
        let wanted: Vec<String> = wanted.iter().map(|&name| name.into()).collect();
        plan(pending.map(|(name, dependencies)| Pending { name, dependencies }).collect(), &wanted)
    }

    #[test]
    fn dependencies_go_first() {
        assert_eq!(plan_for(&["game", "bus", "core"], &[]).unwrap(), ["core", "bus", "game"]);
    }

    #[test]
    fn a_partial_release_resumes_where_it_stopped() {
        assert_eq!(plan_for(&["game", "bus"], &[]).unwrap(), ["bus", "game"]);
        assert!(plan_for(&[], &["bus"]).unwrap().is_empty());
    }

    #[test]
    fn one_crate_goes_alone_once_its_dependencies_are_out() {
        assert_eq!(plan_for(&["game", "bus"], &["bus"]).unwrap(), ["bus"]);
        let error = plan_for(&["bus", "core"], &["bus"]).unwrap_err();
        assert!(error.to_string().starts_with("bus needs core"));
    }

    #[test]
    fn an_unreachable_registry_is_not_taken_for_an_unpublished_version() {
        let answer = |succeeded, stderr| read_answer("bus@0.1.0", succeeded, stderr).ok();
        assert_eq!(answer(true, ""), Some(true));
        assert_eq!(answer(false, "error: could not find `bus@0.1.0` in registry"), Some(false));
        assert_eq!(answer(false, "error: download of config.json failed"), None);
    }
}
