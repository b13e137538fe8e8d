//! What a game with 40 event types and 120 unlike handlers costs to build.

use std::{env::consts::EXE_SUFFIX, fs, time::Instant};

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{row::Row, table::Unit};

const BENCH: &str = env!("CARGO_MANIFEST_DIR");
const EVENTS: u64 = 40;

/// A bus for the game: a name for its project, and the text of its `bus` module.
type Bus = (&'static str, &'static str);

const OURS: Bus = ("ours", "pub use corekit_events::{Event, EventBus, Subscription};");
const BY_HAND: Bus = ("by-hand", include_str!("../../game/bus.rs"));

pub fn rows(rows: &mut Vec<Row>) {
    let peer = "hand-written bus";
    Row::once("build, release", Unit::Nanos, || build_nanos(OURS, "release"))
        .beside(peer, Some(1.0), || build_nanos(BY_HAND, "release"))
        .add_to(rows);
    Row::once("build, debug", Unit::Nanos, || build_nanos(OURS, "dev"))
        .beside(peer, Some(1.0), || build_nanos(BY_HAND, "dev"))
        .add_to(rows);
    Row::once("build, stripped release program", Unit::Bytes, || bytes(OURS))
        .beside(peer, Some(1.0), || bytes(BY_HAND))
        .add_to(rows);
}

/// The time to build the game's own crate from nothing, with its dependencies already built.
fn build_nanos(bus: Bus, profile: &str) -> Result<f64> {
    let sh = project(bus)?;
    write_if_changed(&sh, "src/main.rs", "fn main() {}")?;
    cmd!(sh, "cargo build --quiet --profile {profile}").quiet().run()?;
    cmd!(sh, "cargo clean --quiet --profile {profile} -p game").quiet().run()?;
    write_if_changed(&sh, "src/main.rs", &game())?;

    let start = Instant::now();
    cmd!(sh, "cargo build --quiet --profile {profile}").quiet().run()?;
    let nanos = start.elapsed().as_nanos() as f64;
    check(&sh, profile)?;
    Ok(nanos)
}

fn bytes(bus: Bus) -> Result<f64> {
    let sh = project(bus)?;
    write_if_changed(&sh, "src/main.rs", &game())?;
    check(&sh, "release")?;
    let program = sh.current_dir().join(format!("target/release/game{EXE_SUFFIX}"));
    Ok(fs::metadata(program)?.len() as f64)
}

/// Runs the game, to see that each handler is called once.
fn check(sh: &Shell, profile: &str) -> Result<()> {
    let total: u64 = cmd!(sh, "cargo run --quiet --profile {profile}").read()?.parse()?;
    ensure!(total == (1..=3 * EVENTS).sum(), "the game counted {total}");
    Ok(())
}

/// A user's project with no `main.rs` yet. It is kept, so that dependencies are built only once.
fn project((name, bus): Bus) -> Result<Shell> {
    let sh = Shell::new()?;
    let folder = sh.create_dir(format!("{BENCH}/target/games/{name}"))?;
    sh.change_dir(&folder);
    sh.set_var("CARGO_TARGET_DIR", folder.join("target"));
    sh.set_var("CARGO_PROFILE_RELEASE_STRIP", "symbols");
    // An empty wrapper turns off a compiler cache, which would make a clean build a warm one.
    sh.set_var("RUSTC_WRAPPER", "");
    let events = format!("{BENCH}/../corekit-events");
    let package = "[package]\nname = \"game\"\nedition = \"2024\"\n[workspace]";
    let manifest = format!("{package}\n[dependencies]\ncorekit-events.path = {events:?}\n");
    sh.write_file("Cargo.toml", manifest)?;
    sh.copy_file(format!("{BENCH}/Cargo.lock"), "Cargo.lock")?;
    write_if_changed(&sh, "src/bus.rs", bus)?;
    Ok(sh)
}

/// Leaves an unchanged file's time alone, so that cargo does not build it again.
fn write_if_changed(sh: &Shell, path: &str, text: &str) -> Result<()> {
    if !sh.read_file(path).is_ok_and(|old| old == text) {
        sh.write_file(path, text)?;
    }
    Ok(())
}

/// The game's `main.rs`: a module for each event type.
fn game() -> String {
    let each = |text: fn(u64) -> String| (0..EVENTS).map(text).collect::<String>();
    let modules = each(module);
    let subscribes = each(|n| format!("event_{n}::subscribe(&bus, &mut guards);\n"));
    let fires = each(|n| format!("event_{n}::fire(&bus, &mut total);\n"));
    format!(
        "mod bus;
        {modules}
        fn main() {{
            let (bus, mut guards, mut total) = (bus::EventBus::<u64>::default(), Vec::new(), 0);
            {subscribes}
            {fires}
            println!(\"{{total}}\");
        }}"
    )
}

/// An event type and its handlers, which capture nothing, a number and an `Rc`. Each adds another
/// amount, or the compiler would merge their code.
fn module(n: u64) -> String {
    let [first, second, third] = [3 * n, 3 * n + 1, 3 * n + 2];
    format!(
        "mod event_{n} {{
            use std::{{hint::black_box, rc::Rc}};
            use crate::bus::{{Event, EventBus, Subscription}};

            struct Happened(u64);
            impl Event for Happened {{}}

            pub fn subscribe(bus: &EventBus<u64>, guards: &mut Vec<Subscription>) {{
                let (number, shared) = (black_box(1_u64), Rc::new(black_box(1_u64)));
                guards.push(bus.subscribe_with(|it: &Happened, total| *total += it.0 + {first}));
                guards.push(bus.subscribe_with(move |it: &Happened, total| {{
                    *total += it.0 * number + {second};
                }}));
                guards.push(bus.subscribe_with(move |it: &Happened, total| {{
                    *total += it.0 * *shared + {third};
                }}));
            }}

            pub fn fire(bus: &EventBus<u64>, total: &mut u64) {{
                bus.fire_with(&Happened(black_box(1)), total);
            }}
        }}\n"
    )
}
