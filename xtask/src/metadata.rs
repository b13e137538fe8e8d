//! What every published crate must say about itself.

use std::fs;
use std::path::Path;

use anyhow::Result;
use cargo_metadata::Package;

use crate::workspace::{Workspace, report};

pub fn check(workspace: &Workspace) -> Result<()> {
    let licence = workspace.sh.read_file("LICENSE")?;
    let mut problems = Vec::new();
    if workspace.published().any(|it| it.rust_version != workspace.bevy.rust_version) {
        problems.push("corekit-bevy needs the workspace's rust-version".into());
    }
    for package in workspace.all_published() {
        let read = |file: &Path| {
            let path = package.manifest_path.as_std_path().with_file_name("").join(file);
            fs::read_to_string(path).unwrap_or_default()
        };
        let missing = missing(package, &licence, read);
        problems.extend(missing.iter().map(|what| format!("{} needs {what}", package.name)));
    }
    report(&problems)
}

fn missing(package: &Package, licence: &str, read: impl Fn(&Path) -> String) -> Vec<&'static str> {
    let [manifest, readme, changelog, own_licence] =
        ["Cargo.toml", "README.md", "CHANGELOG.md", "LICENSE"].map(|file| read(file.as_ref()));
    let has_line = |text: &str, wanted: &str| text.lines().any(|line| line == wanted);
    let mut libraries = package.targets.iter().filter(|target| target.is_lib());
    let version = &package.version;
    let requirements = [
        (package.description.as_ref().is_some_and(|text| !text.is_empty()), "a description"),
        (package.license.as_deref() == Some("MIT"), "the MIT licence in its manifest"),
        (own_licence == licence, "a copy of the workspace's LICENSE"),
        (has_line(&manifest, &format!("version = \"{version}\"")), "a version of its own"),
        (has_line(&manifest, "rust-version.workspace = true"), "the rust-version that CI tests"),
        (has_line(&changelog, &format!("## {version}")), "a CHANGELOG.md heading for its version"),
        (are_valid_keywords(&package.keywords), "1 to 5 ASCII keywords of up to 20 characters"),
        ((1..=5).contains(&package.categories.len()), "1 to 5 categories"),
        (package.metadata["docs"]["rs"].is_object(), "[package.metadata.docs.rs]"),
        (
            package.readme.is_some()
                && readme.contains("Unity")
                && (readme.contains("CoreKit") || readme.contains("Carrot.Signals")),
            "a README.md that names the Unity package it follows",
        ),
        (
            libraries.all(|lib| read(lib.src_path.as_ref()).contains(r#"!("../README.md")"#)),
            "its README.md compiled as a doctest",
        ),
    ];
    requirements.into_iter().filter(|(is_met, _)| !is_met).map(|(_, what)| what).collect()
}

/// The registry's rules, which `cargo publish --dry-run` does not apply.
fn are_valid_keywords(keywords: &[String]) -> bool {
    (1..=5).contains(&keywords.len())
        && keywords.iter().all(|keyword| {
            keyword.len() <= 20
                && keyword.starts_with(|first: char| first.is_ascii_alphanumeric())
                && keyword.chars().all(|c| c.is_ascii_alphanumeric() || "_-+".contains(c))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_follow_the_rules_of_the_registry() {
        let valid = |words: &str| {
            are_valid_keywords(&words.split_terminator(',').map(String::from).collect::<Vec<_>>())
        };
        assert!(valid("gamedev,no_std,c++,2d"));
        for words in ["", "a,b,c,d,e,f", "game dev", "-x", "twenty-one-characters"] {
            assert!(!valid(words), "{words}");
        }
    }

    #[test]
    fn a_version_bump_needs_a_changelog_heading() {
        let workspace = Workspace::load().unwrap();
        let mut package = workspace.published().next().unwrap().clone();
        let changelog = format!("## {}\n", package.version);
        let lacks_heading = |package: &Package| {
            missing(package, "", |_| changelog.clone())
                .iter()
                .any(|what| what.contains("CHANGELOG"))
        };
        assert!(!lacks_heading(&package));
        package.version.patch += 1;
        assert!(lacks_heading(&package));
    }
}
