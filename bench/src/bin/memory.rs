//! Prints the heap bytes that an entity's list of two handlers holds, spare capacity included.
//!
//! A program of its own, since its counting allocator would slow the suite's timed rows.

use std::{env, hint::black_box};

use anyhow::{Result, bail};
use carrot_signals::Signal;
use peers::{
    common::Stats,
    entities::{flash, hurt, safe_list},
};

fn main() -> Result<()> {
    let bytes = match env::args().nth(1).as_deref() {
        Some("signal") => bytes_held(signal),
        Some("safe-list") => bytes_held(safe_list),
        _ => bail!("usage: memory signal | safe-list"),
    };
    println!("{bytes}");
    Ok(())
}

fn signal(id: u64) -> Signal<u64, Stats> {
    let signal = Signal::<u64, Stats>::default();
    signal.add_with(hurt(id)).detach();
    signal.add_with(flash(id)).detach();
    signal.dispatch_with(&1, &mut Stats::default());
    signal
}

fn bytes_held<T>(make: fn(u64) -> T) -> i64 {
    let mut kept = None;
    allocation_counter::measure(|| *black_box(&mut kept) = Some(make(0))).bytes_current
}
