//! Which crate may depend on which, and the other rules that keep the modules apart.

use anyhow::Result;
use cargo_metadata::Package;
use xshell::cmd;

use crate::workspace::{Workspace, report, shipped_targets};

pub const CORE: &str = "callback-core";
pub const LIST: &str = "callback-list";
const EVENTS: &str = "corekit-events";
const SERVICES: &str = "corekit-services";
const LOCKING: &str = "corekit-locking";
const TICKING: &str = "corekit-ticking";
const SIGNALS: &str = "carrot-signals";
const FORMAT: &str = "carrot-signals-format";
const ASSETS: &str = "carrot-signals-assets";
const INSPECTOR: &str = "carrot-signals-inspector";

#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
    /// `no_std`, with next to no dependencies.
    Core,
    /// Needs `std`, but no GUI unless a feature asks for it.
    Library,
    /// Needs egui, which is slow to build.
    Gui,
}

/// Each published crate, and the workspace crates that it may depend on in any way: optional
/// and dev-dependencies count. Unpublished crates may depend on anything.
const ALLOWED: &[(&str, Layer, &[&str])] = &[
    (CORE, Layer::Core, &[]),
    (LIST, Layer::Core, &[CORE]),
    (EVENTS, Layer::Core, &[CORE, LIST]),
    (SERVICES, Layer::Core, &[]),
    (LOCKING, Layer::Core, &[CORE, LIST]),
    (TICKING, Layer::Core, &[CORE, LIST]),
    (SIGNALS, Layer::Core, &[CORE, LIST]),
    (FORMAT, Layer::Library, &[]),
    (ASSETS, Layer::Library, &[CORE, SIGNALS, FORMAT]),
    (INSPECTOR, Layer::Gui, &[SIGNALS, ASSETS]),
    ("carrot-signals-cli", Layer::Gui, &[SIGNALS, FORMAT, ASSETS, INSPECTOR]),
    (
        "corekit-game",
        Layer::Library,
        &[CORE, EVENTS, SERVICES, LOCKING, TICKING, SIGNALS, ASSETS, INSPECTOR],
    ),
    ("corekit-bevy", Layer::Library, &["corekit-game"]),
];

/// The outside libraries that a core crate may need with its default features.
const CORE_LIBRARIES: &[&str] =
    &["foldhash", "futures-core", "hashbrown", "slab", "smallbox", "smallvec"];

pub fn layer(package: &Package) -> Option<Layer> {
    ALLOWED.iter().find(|(name, ..)| package.name == *name).map(|&(_, layer, _)| layer)
}

pub fn check(workspace: &Workspace) -> Result<()> {
    let sh = &workspace.sh;
    let mut problems = Vec::new();
    for package in workspace.all_published() {
        let name = package.name.as_str();
        let dependencies = package.dependencies.iter().map(|dependency| dependency.name.as_str());
        problems.extend(forbidden_members(
            name,
            dependencies.filter(|d| *d != name && workspace.is_member(d)),
        ));

        for target in shipped_targets(package) {
            if name != LIST && !forbids_unsafe(&sh.read_file(&target.src_path)?) {
                problems.push(format!("{} lacks #![forbid(unsafe_code)]", target.src_path));
            }
        }

        if layer(package) == Some(Layer::Core) {
            let direct = tree(workspace, package, &["--depth=1", "--target=all"])?;
            let outside = resolved(&direct).filter(|(library, _)| !workspace.is_member(library));
            problems.extend(
                outside
                    .filter(|(library, _)| !CORE_LIBRARIES.contains(library))
                    .map(|(library, _)| format!("{name} needs {library} by default")),
            );
        }

        // Features are additive, so whoever switches `tracing` on slows every user's dispatch.
        let others = package.features.keys().filter(|feature| *feature != "tracing");
        let features = format!("--features={}", others.cloned().collect::<Vec<_>>().join(","));
        problems.extend(
            traced(&tree(workspace, package, &[&features])?)
                .filter(|traced| workspace.is_member(traced))
                .map(|traced| format!("{name} switches on `tracing` in {traced} unasked")),
        );
    }
    problems.extend(stray_unsafe(workspace)?);
    problems.extend(unportable_files(workspace)?);
    report(&problems)
}

fn forbidden_members<'a>(name: &str, members: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let Some((_, _, allowed)) = ALLOWED.iter().find(|(known, ..)| *known == name) else {
        return vec![format!("{name} needs a row in {}, or `publish = false`", file!())];
    };
    let forbidden = members.into_iter().filter(|member| !allowed.contains(member));
    forbidden.map(|member| format!("{name} may not depend on {member}")).collect()
}

fn forbids_unsafe(source: &str) -> bool {
    source.lines().any(|line| line == "#![forbid(unsafe_code)]")
}

/// The list denies `unsafe` in place of forbidding it, so that `AnyRef` alone can allow it.
fn stray_unsafe(workspace: &Workspace) -> Result<Vec<String>> {
    let mut problems = Vec::new();
    for file in workspace.files()? {
        let expected: &[&str] = match file.strip_prefix("support/callback-list/src/") {
            None => continue,
            Some("lib.rs") => &["#![deny(unsafe_code)]"],
            Some("any_ref.rs") => &["#![allow(unsafe_code)]"],
            Some(_) => &[],
        };
        let source = workspace.sh.read_file(&file)?;
        if !source.lines().filter(|line| line.contains("unsafe_code")).eq(expected.iter().copied())
        {
            problems.push(format!("{file} should name `unsafe_code` only as {expected:?}"));
        }
    }
    Ok(problems)
}

/// What a user of this crate alone builds. `cargo metadata` would merge all members' features.
fn tree(workspace: &Workspace, package: &Package, options: &[&str]) -> Result<String> {
    let (manifest, format) = (&package.manifest_path, "{p}|{f}");
    let tree = cmd!(
        workspace.sh,
        "cargo tree --manifest-path {manifest} --edges=normal,build --prefix=none"
    );
    Ok(tree.args(["--no-dedupe", "--format", format]).args(options).read()?)
}

/// Each crate in a tree, with its comma-separated features.
fn resolved(tree: &str) -> impl Iterator<Item = (&str, &str)> {
    tree.lines().filter_map(|line| Some((line.split_once(' ')?.0, line.rsplit_once('|')?.1)))
}

fn traced(tree: &str) -> impl Iterator<Item = &str> {
    let has_tracing = |features: &str| features.split(',').any(|feature| feature == "tracing");
    let names = resolved(tree).filter(|(_, features)| has_tracing(features)).map(|(name, _)| name);
    names.collect::<std::collections::BTreeSet<_>>().into_iter()
}

/// Symlinks and path attributes break Windows checkouts and packaging.
fn unportable_files(workspace: &Workspace) -> Result<Vec<String>> {
    let mut problems = Vec::new();
    for file in workspace.files()? {
        if workspace.root.join(&file).is_symlink() {
            problems.push(format!("{file} is a symlink"));
        } else if file.ends_with(".rs") {
            let source = workspace.sh.read_file(&file)?;
            if source.lines().any(|line| line.trim_start().starts_with("#[path")) {
                problems.push(format!("{file} has a path attribute"));
            }
        }
    }
    Ok(problems)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_module_may_not_depend_on_another() {
        assert_eq!(
            forbidden_members(TICKING, [CORE, LOCKING]),
            ["corekit-ticking may not depend on corekit-locking"]
        );
    }

    #[test]
    fn a_new_published_crate_needs_a_row() {
        assert!(forbidden_members("corekit-audio", [])[0].contains("needs a row"));
    }

    #[test]
    fn a_commented_out_attribute_does_not_forbid_unsafe() {
        assert!(forbids_unsafe("//! Docs\r\n#![forbid(unsafe_code)]\r\n"));
        assert!(!forbids_unsafe("// #![forbid(unsafe_code)]\n"));
    }

    #[test]
    fn the_tracing_feature_is_told_from_the_tracing_crate() {
        let tree =
            "a v0.1.0 (/x y/a)|std,tracing\ntracing v0.1.4|std\nb v1.0.0|no-tracing\nc v1.0.0|";
        assert!(traced(tree).eq(["a"]));
    }
}
