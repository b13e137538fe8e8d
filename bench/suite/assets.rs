//! Signals that come from files.

use std::{hint::black_box, time::Duration};

use carrot_signals::Signal;
use carrot_signals_assets::{SignalAsset, SignalClock, SignalLibrary};
use harness::{Case, Counter, Peer, Row, report};
use peers::{
    assets::{RON, file},
    crowd::{Crowd, Shape::Uniform},
};

const PATH: &str = "game.signals.ron";

/// Ten times as many may take 13 times as long, since they no longer fit in the caches.
const ABOUT_LINEAR: f64 = 10.0 / 13.0;

const BARE: Peer<Crowd> = ("bare signal", bare);

pub fn rows(rows: &mut Vec<Row>) {
    for size in [1, 8, 1024] {
        let crowd = Crowd::new(size, Uniform);
        Row::new(crowd.name("asset", "handler"), crowd, asset).target(1.0 / 1.1, BARE).add_to(rows);
    }
    let one = Crowd::new(1, Uniform);
    Row::new("asset, a listener calls an action", one, listener)
        .at_most(6.25)
        .peers(&[BARE])
        .add_to(rows);
    Row::new("asset, from an emitter to an action", one, emitter)
        .at_most(9.7)
        .peers(&[BARE])
        .add_to(rows);
    Row::new("asset, plain wiring among conditions and delays", one, among_mechanics)
        .target(1.0 / 1.1, ("plain wiring alone", listener))
        .add_to(rows);
    Row::new("asset, through two conditions", one, conditions)
        .peers(&[("no conditions", listener)])
        .add_to(rows);
    Row::new("clock, an idle frame with 100,000 delays pending", 100_000, idle_frame)
        .target(1.0 / 1.1, ("10 pending", |_| idle_frame(10)))
        .add_to(rows);
    Row::new("clock, one delay starts and one ends with 100,000 pending", 100_000, busy_frame)
        .target(1.0 / 1.1, ("10 pending", |_| busy_frame(10)))
        .add_to(rows);

    Row::new("load, 10,000 signals and listeners", 10_000, |count| load(count, 1))
        .target(1.0 / 3.0, RON)
        .add_to(rows);
    Row::new("load, 100,000 signals and listeners", 100_000, |count| load(count, 1))
        .target(ABOUT_LINEAR, ("10 loads of a tenth", |count| load(count / 10, 10)))
        .add_to(rows);
    Row::new("load, 100,000 signals and misspelt listeners", 100_000, |count| refuse(count, 1))
        .target(ABOUT_LINEAR, ("10 loads of a tenth", |count| refuse(count / 10, 10)))
        .add_to(rows);
}

fn add_handlers(signal: &Signal<i32>, crowd: Crowd) {
    for counter in (0..crowd.size).map(|_| Counter::default()) {
        signal.add(move |amount| counter.add(*amount as u64)).detach();
    }
}

fn bare(crowd: Crowd) -> Case {
    let signal = Signal::new();
    add_handlers(&signal, crowd);
    Case::new(crowd.work(1), (signal, 1), |(signal, amount)| signal.dispatch(amount))
}

fn dispatching(crowd: Crowd, library: SignalLibrary, asset: SignalAsset<i32>) -> Case {
    Case::new(crowd.work(1), (asset, 1, library), |(asset, amount, _)| asset.dispatch(amount))
}

fn asset(crowd: Crowd) -> Case {
    let library = wired([r#"(signals: [(name: "hit", payload: "int")])"#]);
    let asset = library.signal("hit").unwrap();
    add_handlers(&asset, crowd);
    dispatching(crowd, library, asset)
}

/// A library of these files, whose `count` action counts its payload.
fn wired<const FILES: usize>(texts: [&str; FILES]) -> SignalLibrary {
    let (library, counter) = (SignalLibrary::new(), Counter::default());
    library.register_action("count", move |amount: &i32| counter.add(*amount as u64)).detach();
    library.clock();
    library.load_strs([PATH, "more.signals.ron"].into_iter().zip(texts)).unwrap();
    library
}

fn listener(crowd: Crowd) -> Case {
    let library = wired([&file(1, "signal")]);
    let asset = library.signal("signal_0").unwrap();
    dispatching(crowd, library, asset)
}

fn emitter(crowd: Crowd) -> Case {
    let trap = r#"(emitters: [(name: "trap", signal: "signal_0", value: 1)])"#;
    let library = wired([&file(1, "signal"), trap]);
    Case::new(crowd.work(1), (library.emitter("trap").unwrap(), library), |(it, _)| it.dispatch())
}

const FRAME: Duration = Duration::from_millis(16);

/// The plain listener, in a library where every other field is in use and delays are pending.
fn among_mechanics(crowd: Crowd) -> Case {
    let mechanics = r#"(
        signals: [(name: "levers", payload: "int", initial: 0)],
        listeners: [(name: "door", signal: "levers", when: [(at_least: 1)], once: true, cooldown: 1,
            responses: [(action: "count", delay: 2)])],
        emitters: [(name: "pull", signal: "levers", add: 1)],
    )"#;
    let library = wired([&file(1, "signal"), mechanics]);
    library.emitter("pull").unwrap().dispatch();
    let asset = library.signal("signal_0").unwrap();
    dispatching(crowd, library, asset)
}

fn conditions(crowd: Crowd) -> Case {
    let library = wired([r#"(
        signals: [(name: "hp", payload: "int"), (name: "in_cutscene", payload: "bool", initial: false)],
        listeners: [(name: "warn", signal: "hp", when: [(below: 20), (signal: "in_cutscene", is: false)],
            responses: [(action: "count")])],
    )"#]);
    let asset = library.signal("hp").unwrap();
    dispatching(crowd, library, asset)
}

/// A library whose one listener counts the payload of `plate` after `delay`.
fn trap(delay: Duration) -> (SignalLibrary, SignalAsset<i32>) {
    let library = wired([&format!(
        r#"(signals: [(name: "plate", payload: "int")],
        listeners: [(name: "trap", signal: "plate", responses: [(action: "count", delay: {})])])"#,
        delay.as_secs_f64()
    )]);
    let plate = library.signal("plate").unwrap();
    (library, plate)
}

fn idle_frame(pending: u32) -> Case {
    let (library, plate) = trap(Duration::from_secs(1_000_000_000));
    (0..pending).for_each(|_| plate.dispatch(&1));
    Case::new(pending.into(), (library.clock(), library), |(clock, _)| {
        clock.advance(FRAME);
        report(clock.pending_delays() as u64);
    })
}

fn busy_frame(pending: u32) -> Case {
    let (library, plate) = trap(FRAME * (pending + 1));
    let step = |(clock, plate, _): &mut (SignalClock, SignalAsset<i32>, SignalLibrary)| {
        plate.dispatch(&1);
        clock.advance(FRAME);
    };
    let mut state = (library.clock(), plate, library);
    (0..pending).for_each(|_| step(&mut state));
    Case::new(1, state, step).warmed(pending.into())
}

/// Each load goes from text to a wired library, tries its last signal and drops it.
fn load(count: u64, loads: u64) -> Case {
    let last = format!("signal_{}", count - 1);
    Case::new(loads, file(count, "signal"), move |text| {
        (0..loads).for_each(|_| wired([text]).signal::<i32>(&last).unwrap().dispatch(&1));
    })
}

/// Each load finds an error in every listener, and writes its report.
fn refuse(count: u64, loads: u64) -> Case {
    Case::new(count * loads, file(count, "singal"), move |text| {
        for _ in 0..loads {
            let problems = SignalLibrary::new().load_strs([(PATH, &text)]).unwrap_err();
            black_box(problems.to_string());
            report(problems.errors().count() as u64);
        }
    })
}
