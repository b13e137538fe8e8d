//! The time of a clean build.

use std::time::Instant;

use anyhow::Result;

use crate::project::{Project, ours};

const CRATES: [&str; 8] = [
    "callback-core",
    "callback-list",
    "carrot-signals",
    "corekit-events",
    "corekit-locking",
    "corekit-services",
    "corekit-ticking",
    "corekit-game",
];
const EVENIO: &str = r#"evenio = "0.6""#;
const BEVY: &str =
    r#"bevy_ecs = { version = "0.20", default-features = false, features = ["std"] }"#;

/// The share of evenio's time that one of our crates may take, apart from its dependencies.
const TARGET: f64 = 0.2;

pub fn table() -> Result<String> {
    let mut table = String::from(
        "| Clean build | Profile | With dependencies | Our crates only | Share of evenio | Target | Result |\n\
         |---|---|--:|--:|--:|--:|---|\n",
    );
    for profile in ["dev", "release"] {
        let peer = |dependency| seconds(&Project::new(dependency, "fn main() {}")?, profile);
        let evenio = peer(EVENIO)?;
        for (name, time) in [("evenio", evenio), ("bevy_ecs", peer(BEVY)?)] {
            table += &format!("| {name} | {profile} | {time:.2} s | | | | |\n");
        }
        for name in CRATES {
            let (whole, own) = our_seconds(name, profile)?;
            let share = own / evenio;
            let result = if share < TARGET { "met" } else { "**missed**" };
            table += &format!(
                "| {name} | {profile} | {whole:.2} s | {own:.2} s | {share:.2} | < {TARGET} | {result} |\n"
            );
        }
    }
    Ok(table)
}

/// A build from nothing, and one in which only the third-party crates are already built.
fn our_seconds(name: &str, profile: &str) -> Result<(f64, f64)> {
    let project = Project::new(&ours(name), "fn main() {}")?;
    let whole = seconds(&project, profile)?;
    let lock = project.sh.read_file("Cargo.lock")?;
    let used = CRATES.iter().filter(|name| lock.contains(&format!("name = \"{name}\"")));
    project.cargo("clean", profile).args(used.flat_map(|name| ["-p", name])).run()?;
    Ok((whole, seconds(&project, profile)?))
}

fn seconds(project: &Project, profile: &str) -> Result<f64> {
    // Cargo builds registry crates without incremental state, and ours stand in for those.
    let build = project.cargo("build", profile).env("CARGO_INCREMENTAL", "0");
    let start = Instant::now();
    build.run()?;
    Ok(start.elapsed().as_secs_f64())
}
