//! Signals that come from files.

use carrot_signals::Signal;
use carrot_signals_assets::SignalLibrary;
use peers::{
    Case, Counter,
    assets::{RON, file},
};

use crate::row::Row;

pub fn rows(rows: &mut Vec<Row>) {
    Row::new("assets, a listener calls an action", (), listener)
        .at_most(15.0)
        .peer(("bare signal", bare))
        .add_to(rows);
    Row::new("assets, load 10,000 signals and listeners", 10_000, |count| load(count, 1))
        .target(0.33, RON)
        .add_to(rows);
    // Ten times as many may take 13 times as long, since they no longer fit in the caches.
    Row::new("assets, load 100,000", 100_000, |count| load(count, 1))
        .target(0.77, ("10 loads of 10,000", |count| load(count / 10, 10)))
        .add_to(rows);
}

/// A library of one file, whose `count` action counts its payload.
fn wired(text: &str) -> SignalLibrary {
    let (library, counter) = (SignalLibrary::new(), Counter::default());
    library.register_action("count", move |amount: &i32| counter.add(*amount as u64)).detach();
    library.load_strs([("game.signals.ron", text)]).unwrap();
    library
}

fn listener((): ()) -> Case {
    let library = wired(&file(1));
    let signal = library.signal::<i32>("signal_0").unwrap();
    Case::new(1, (signal, 1, library), |(signal, amount, _)| signal.dispatch(amount))
}

fn bare((): ()) -> Case {
    let (signal, counter) = (Signal::<i32>::new(), Counter::default());
    signal.add(move |amount| counter.add(*amount as u64)).detach();
    Case::new(1, (signal, 1), |(signal, amount)| signal.dispatch(amount))
}

/// Each load goes from text to a wired library, tries its last signal and drops it.
fn load(count: u64, loads: u64) -> Case {
    let last = format!("signal_{}", count - 1);
    Case::new(loads, file(count), move |text| {
        (0..loads).for_each(|_| wired(text).signal::<i32>(&last).unwrap().dispatch(&1));
    })
}
