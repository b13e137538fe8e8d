//! Prints the heap bytes that a list holds for each callback with an 8-byte capture, spare capacity
//! included. Guards and the allocator's own overhead are not counted. The suite runs this.

use std::{env, hint::black_box, time::Duration};

use anyhow::{Result, bail};
use corekit_game::prelude::*;

struct Hit;

impl Event for Hit {}

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let [case, list, size] = &args[..] else { bail!("usage: memory CASE signal|bus|tick SIZE") };
    let size: u64 = size.parse()?;
    let callbacks = || (0..size).map(|capture| move || _ = black_box(capture));
    let bytes = match (case.as_str(), list.as_str()) {
        ("ours", "signal") => held(<Signal>::new, |signal| {
            callbacks().for_each(|call| signal.add(move |()| call()).detach());
            signal.dispatch(&());
        }),
        ("ours", "bus") => held(EventBus::new, |bus| {
            callbacks().for_each(|call| bus.subscribe(move |_: &Hit| call()).detach());
            bus.fire(&Hit);
        }),
        ("ours", "tick") => held(TickService::new, |ticker| {
            callbacks().for_each(|call| ticker.register_fn(move |_| call()).detach());
            ticker.tick(Duration::ZERO);
        }),
        ("plain loop", "tick") => held(Vec::<(bool, Box<dyn Fn()>)>::new, |list| {
            callbacks().for_each(|call| list.push((false, Box::new(call))));
        }),
        ("plain loop", _) => held(Vec::<Box<dyn Fn()>>::new, |list| {
            callbacks().for_each(|call| list.push(Box::new(call)));
        }),
        _ => bail!("no case `{case}` for `{list}`"),
    };
    println!("{}", bytes as f64 / size as f64);
    Ok(())
}

/// What a second `fill` adds, which leaves out the list's own fixed size.
fn held<L>(new: fn() -> L, fill: impl Fn(&mut L)) -> i64 {
    let mut list = new();
    fill(&mut list);
    allocation_counter::measure(|| fill(black_box(&mut list))).bytes_current
}
