#![cfg(feature = "tracing")]

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::sync::Once;
use std::time::Duration;

use corekit_game::prelude::*;
use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::Interest;
use tracing::{Level, Metadata, Subscriber, field::Field};

use crate::scene::Ping;

thread_local! {
    /// How many spans are entered, on a thread that is recording.
    static DEPTH: Cell<Option<usize>> = const { Cell::new(None) };
    static TREE: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Global, because tracing's cache is, yet idle on the threads of tests that count allocations.
struct Recorder;

impl Subscriber for Recorder {
    fn register_callsite(&self, _: &Metadata) -> Interest {
        Interest::sometimes()
    }

    fn enabled(&self, span: &Metadata) -> bool {
        DEPTH.get().is_some() && (span.target(), *span.level()) == ("corekit", Level::TRACE)
    }

    /// Keeps the last name of each type, and the line of each place in this file.
    fn new_span(&self, span: &Attributes) -> Id {
        let mut row = "  ".repeat(DEPTH.get().unwrap()) + span.metadata().name();
        span.record(&mut |field: &Field, value: &dyn Debug| {
            let value = format!("{value:?}");
            let short = match value.strip_prefix(file!()) {
                Some(place) => place.split(':').nth(1),
                None => value.trim_matches('"').rsplit("::").next(),
            };
            row += &format!(" {field}={}", short.unwrap());
        });
        TREE.with_borrow_mut(|tree| tree.push(row));
        Id::from_u64(1)
    }

    fn enter(&self, _: &Id) {
        DEPTH.set(DEPTH.get().map(|depth| depth + 1));
    }

    fn exit(&self, _: &Id) {
        DEPTH.set(DEPTH.get().map(|depth| depth - 1));
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &tracing::Event) {}
}

fn tree(body: impl FnOnce()) -> Vec<String> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| tracing::subscriber::set_global_default(Recorder).unwrap());
    // Another test may have reached a span while the recorder was half installed.
    tracing::callsite::rebuild_interest_cache();
    DEPTH.set(Some(0));
    body();
    assert_eq!(DEPTH.take(), Some(0), "every span has ended");
    TREE.take()
}

fn redraw(_: &u32) {}

struct Wasp(Channel<Ping>);

const STING: u32 = line!() + 3;
impl Tickable for Wasp {
    fn tick(&mut self, _: &mut Tick) {
        self.0.fire(&Ping(3));
    }
}

#[test]
fn spans_nest_by_cause_across_loop_bus_and_signal() {
    let (game, hurt, top) = (Game::new(), Signal::new(), line!());
    hurt.add(redraw).detach();
    game.events().subscribe(move |ping: &Ping| hurt.dispatch(&ping.0)).detach();
    game.ticker().register(Wasp(game.events().channel())).detach();
    let spans = tree(|| game.advance(Duration::from_millis(16)));
    let expected = [
        format!("tick at={}", top + 4),
        format!("  service callback=Wasp at={}", top + 3),
        format!("    fire event=Ping at={STING}"),
        format!("      handler callback={{{{closure}}}} at={}", top + 2),
        format!("        dispatch payload=u32 at={}", top + 2),
        format!("          handler callback=redraw at={}", top + 1),
    ];
    assert_eq!(spans, expected);
}

#[test]
fn a_fire_names_the_call_that_fired_queued_or_sent_it_even_if_nobody_hears() {
    let (bus, top) = (EventBus::new(), line!());
    let spans = tree(|| {
        bus.fire(&Ping(0));
        bus.enqueue(Ping(1)).unwrap();
        bus.channel().enqueue(Ping(2)).unwrap();
        bus.sender(1).send(Ping(3)).unwrap();
        bus.flush();
    });
    assert_eq!(spans, [2, 3, 4, 5].map(|offset| format!("fire event=Ping at={}", top + offset)));
}

#[test]
fn a_skipped_callback_has_no_span_and_a_panicking_one_ends_its_own() {
    let (ticker, locker) = (TickService::new(), ServiceLocker::new());
    ticker.set_fault_hook(drop);
    let _menu = locker.hold("menu");
    ticker.register_fn(|_| {}).gated_by(&locker).detach();
    ticker.after(Duration::ZERO, |_| panic!("ouch")).detach();
    ticker.register_fn(|_| {}).detach();
    let spans = tree(|| ticker.tick(Duration::ZERO));
    let names: Vec<_> = spans.iter().map(|row| row.split_once('=').unwrap().0).collect();
    assert_eq!(names, ["tick at", "  service callback", "  service callback"]);
}
