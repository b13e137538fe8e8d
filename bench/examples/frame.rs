//! Times one frame against the plain loop. `costs` builds this as a user's debug build, so it uses
//! only std and the facade.

use std::{
    cell::Cell,
    rc::Rc,
    time::{Duration, Instant},
};

use corekit_game::prelude::*;

const TARGET: f64 = 0.5;
const FRAMES: u64 = 51;
const DELTA: Duration = Duration::from_millis(16);

struct Hit;

impl Event for Hit {}

type Counters = [Rc<Cell<u64>>];
type Frame = Box<dyn FnMut()>;

fn main() {
    println!(
        "| Debug build | Ours | Plain loop | Ratio | Target | Result |\n|---|--:|--:|--:|--:|---|"
    );
    row("tick, 10,000 services", 10_000, 1, ticker);
    row("bus, 10,000 handlers", 10_000, 1, |counters| bus(counters, 1));
    row("signal, 10,000 handlers", 10_000, 1, signal);
    row("bus, 1,000 fires to 4 handlers", 4, 1000, |counters| bus(counters, 1000));
}

fn row(name: &str, size: usize, passes: u64, ours: fn(&Counters) -> Frame) {
    let ours = median_micros(size, passes, ours);
    let plain = median_micros(size, passes, |counters| plain(counters, passes));
    let ratio = plain / ours;
    let result = if ratio >= TARGET { "met" } else { "**missed**" };
    println!("| {name} | {ours:.0} µs | {plain:.0} µs | {ratio:.2}x | {TARGET}x | {result} |");
}

fn median_micros(size: usize, passes: u64, build: impl FnOnce(&Counters) -> Frame) -> f64 {
    let counters: Vec<_> = (0..size).map(|_| Rc::default()).collect();
    let mut frame = build(&counters);
    let time = |_| {
        let start = Instant::now();
        frame();
        start.elapsed()
    };
    let mut times: Vec<_> = (0..FRAMES).map(time).collect();
    assert!(counters.iter().all(|counter| counter.get() == FRAMES * passes));
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e6
}

fn plain(counters: &Counters, passes: u64) -> Frame {
    let mut list = Vec::<Box<dyn Fn(&Hit)>>::new();
    for counter in counters.iter().map(Rc::clone) {
        list.push(Box::new(move |_| counter.set(counter.get() + 1)));
    }
    Box::new(move || {
        for _ in 0..passes {
            for handler in &list {
                handler(&Hit);
            }
        }
    })
}

fn ticker(counters: &Counters) -> Frame {
    let ticker = TickService::new();
    for counter in counters.iter().map(Rc::clone) {
        ticker.register_fn(move |_| counter.set(counter.get() + 1)).detach();
    }
    Box::new(move || ticker.tick(DELTA))
}

fn bus(counters: &Counters, passes: u64) -> Frame {
    let bus = EventBus::new();
    for counter in counters.iter().map(Rc::clone) {
        bus.subscribe(move |_: &Hit| counter.set(counter.get() + 1)).detach();
    }
    Box::new(move || (0..passes).for_each(|_| bus.fire(&Hit)))
}

fn signal(counters: &Counters) -> Frame {
    let signal = Signal::new();
    for counter in counters.iter().map(Rc::clone) {
        signal.add(move |_| counter.set(counter.get() + 1)).detach();
    }
    Box::new(move || signal.dispatch(&Hit))
}
