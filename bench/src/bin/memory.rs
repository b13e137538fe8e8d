//! Prints the heap bytes held and the allocations made for each item, spare capacity included.
//! Guards and the allocator's own overhead are not counted. The suite runs this.

use std::{env, hint::black_box, rc::Rc, time::Duration};

use allocation_counter::AllocationInfo;
use anyhow::{Result, bail};
use corekit_game::prelude::*;
use peers::{
    entities::{flash, hurt, safe_list},
    unlike::Stats,
};

struct Level(#[expect(dead_code, reason = "only its size matters")] u64);

impl Service for Level {}

fn main() -> Result<()> {
    let args: Vec<_> = env::args().skip(1).collect();
    let [case, subject, size] = &args[..] else { bail!("usage: memory CASE SUBJECT SIZE") };
    let size: u64 = size.parse()?;
    let callbacks = || (0..size).map(|capture| move || _ = black_box(capture));
    let heap = match (case.as_str(), subject.as_str()) {
        ("ours", "entity") => each(size, |id| {
            let signal = Signal::<u64, Stats>::default();
            signal.add_with(hurt(id)).detach();
            signal.add_with(flash(id)).detach();
            signal.dispatch_with(&1, &mut Stats::default());
            signal
        }),
        ("safe list", "entity") => each(size, safe_list),
        ("ours", "scope") => {
            let game = ServiceProvider::new();
            each(size, |id| {
                let level = game.child();
                level.register(Rc::new(Level(id))).unwrap();
                level
            })
        }
        ("ours", "signal") => doubling(<Signal>::new, |signal| {
            callbacks().for_each(|call| signal.add(move |()| call()).detach());
            signal.dispatch(&());
        }),
        ("ours", "tick") => doubling(TickService::new, |ticker| {
            callbacks().for_each(|call| ticker.register_fn(move |_| call()).detach());
            ticker.tick(Duration::ZERO);
        }),
        ("plain loop", "signal") => doubling(Vec::<Box<dyn Fn()>>::new, |list| {
            callbacks().for_each(|call| list.push(Box::new(call)));
        }),
        ("plain loop", "tick") => doubling(Vec::<(bool, Box<dyn Fn()>)>::new, |list| {
            callbacks().for_each(|call| list.push((false, Box::new(call))));
        }),
        _ => bail!("no case `{case}` for `{subject}`"),
    };
    let size = size as f64;
    println!("{} {}", heap.bytes_current as f64 / size, heap.count_total as f64 / size);
    Ok(())
}

/// What `size` things that are made one by one hold between them.
fn each<T>(size: u64, make: impl Fn(u64) -> T) -> AllocationInfo {
    let mut things = Vec::with_capacity(size as usize);
    allocation_counter::measure(|| black_box(&mut things).extend((0..size).map(make)))
}

/// What a second `fill` adds, which leaves out the list's own fixed size.
fn doubling<L>(new: fn() -> L, fill: impl Fn(&mut L)) -> AllocationInfo {
    let mut list = new();
    fill(&mut list);
    allocation_counter::measure(|| fill(black_box(&mut list)))
}
