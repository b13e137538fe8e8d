//! What only all the modules together can show.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use allocation_counter::measure;
use corekit_game::prelude::*;

use crate::scene::Ping;

#[test]
fn one_vec_holds_the_guards_of_every_module() {
    let (game, locker, signal) = (Game::new(), ServiceLocker::new(), Signal::<()>::new());
    let is_cleaned = Rc::new(Cell::new(false));
    let cleaned = is_cleaned.clone();
    let mut scene: Vec<Subscription> = vec![
        game.events().subscribe(|_: &Ping| {}),
        game.ticker().register_fn(|_| {}).into(),
        signal.add(|()| {}),
        locker.hold("scene").into(),
        Subscription::on_drop(move || cleaned.set(true)),
    ];
    let is_gone = || {
        let (events, ticker) = (game.events().is_empty(), game.ticker().is_empty());
        [events, ticker, signal.listener_count() == 0, !locker.is_locked(), is_cleaned.get()]
    };
    assert_eq!(is_gone(), [false; 5]);
    scene.clear();
    assert_eq!(is_gone(), [true; 5]);
}

#[test]
fn a_locker_does_not_remember_the_lists_that_are_gone() {
    let locker = ServiceLocker::new();
    let spawn = || Signal::<()>::new().add(|()| {}).gated_by(&locker).detach();
    let used = measure(|| (0..10_000).for_each(|_| spawn()));
    assert!(used.bytes_max < 20_000, "{used:?}");
}

#[test]
fn a_warm_frame_through_every_module_does_not_allocate() {
    struct Score(Signal<u32, u32>);
    impl Service for Score {}

    let (game, locker, mut total) = (Game::<u32>::default(), ServiceLocker::new(), 0);
    let (pings, services) = (game.events().channel(), game.services().clone());
    let scored = Signal::default();
    scored.add_with(|points, total| *total += points).gated_by(&locker).detach();
    services.register(Rc::new(Score(scored))).unwrap();
    let on_ping = move |ping: &Ping, total: &mut u32| {
        services.get::<Score>().unwrap().0.dispatch_with(&ping.0, total);
    };
    game.events().subscribe_with(on_ping).gated_by(&locker).detach();
    game.ticker().register_fn(move |_| pings.enqueue(Ping(1)).unwrap()).gated_by(&locker).detach();
    let mut two_frames = || {
        game.advance_with(Duration::from_millis(16), &mut total);
        let _menu = locker.hold("menu");
        game.advance_with(Duration::from_millis(16), &mut total);
    };
    two_frames();
    assert_eq!(measure(|| (0..50).for_each(|_| two_frames())).count_total, 0);
    assert_eq!(total, 51);
}

struct Frame<'a> {
    score: &'a mut u32,
    log: &'a mut Vec<String>,
}

impl Borrowing for Frame<'static> {
    type Of<'a> = Frame<'a>;
}

type Lent = Borrowed<Frame<'static>>;

#[test]
fn every_module_can_lend_a_context_that_borrows() {
    struct Scorer(Channel<Ping, Lent>);

    impl Tickable<Lent> for Scorer {
        fn tick(&mut self, tick: &mut Tick<Lent, Frame>) {
            self.0.fire_with(&Ping(2), tick.context);
        }
    }

    let (game, mut score, mut log) = (Game::<Lent>::default(), 0, Vec::new());
    let (scored, best) = (Signal::<u32, Lent>::default(), Property::<u32, Lent>::from(0));
    let mut frame = Frame { score: &mut score, log: &mut log };
    best.observe_with(&mut frame, |best, frame| frame.log.push(format!("best {best}"))).detach();
    scored.add_with(move |_, frame| best.set_with(*frame.score, frame)).detach();
    let on_ping = game.events().subscribe_with(move |ping: &Ping, frame| {
        *frame.score += ping.0;
        scored.dispatch_with(&ping.0, frame);
    });
    let _guards = (
        on_ping,
        game.ticker().register(Scorer(game.events().channel())),
        game.ticker().register_fn(|tick| tick.context.log.push("service".into())),
        game.ticker().spawn(async |script| script.with(|frame| *frame.score *= 10).await),
    );
    game.advance_with(Duration::ZERO, &mut frame);
    assert_eq!((*frame.score, log), (20, ["best 0", "best 2", "service"].map(String::from).into()));
}

#[test]
fn code_that_is_generic_over_a_plain_context_needs_no_new_bounds() {
    fn play<C>(game: &Game<C>, context: &mut C, hear: fn(&Ping, &mut C)) {
        game.events().subscribe_with(hear).detach();
        let pings = game.events().channel();
        game.ticker()
            .register_fn(move |tick: &mut Tick<'_, C>| pings.fire_with(&Ping(3), tick.context))
            .detach();
        game.advance_with(Duration::ZERO, context);
    }

    let mut total = 0;
    play(&Game::default(), &mut total, |ping, total| *total += ping.0);
    assert_eq!(total, 3);
}

/// Runs on as little stack as Windows gives a main thread.
fn panic_on_a_small_stack(body: fn()) -> String {
    let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(body).unwrap();
    *thread.join().unwrap_err().downcast().unwrap()
}

#[test]
fn a_ring_of_signals_or_of_buses_is_a_runaway_and_not_a_stack_overflow() {
    let signals = panic_on_a_small_stack(|| {
        let ring: Vec<Signal<Ping>> = (0..17).map(|_| Signal::new()).collect();
        for (signal, next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let next = next.downgrade();
            signal.add(move |ping| next.upgrade().unwrap().dispatch(ping)).detach();
        }
        ring[0].dispatch(&Ping(0));
    });
    let buses = panic_on_a_small_stack(|| {
        let ring: Vec<_> = (0..17).map(|_| EventBus::new()).collect();
        for (bus, next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            // Targets and modifiers take the longest way through a list.
            for _ in 0..8 {
                let next = next.downgrade();
                bus.at(1)
                    .subscribe(move |_: &Aimed| _ = next.upgrade().unwrap().propose(&mut Aimed))
                    .detach();
            }
            bus.subscribe(|_: &Aimed| {}).detach();
        }
        ring[0].fire(&Aimed);
    });
    for (message, name) in [(signals, "Ping"), (buses, "Aimed")] {
        assert!(
            ["runaway", name, "256", "queue"].iter().all(|it| message.contains(it)),
            "{message}"
        );
    }
}

struct Aimed;

impl Event for Aimed {
    fn target(&self) -> Option<u64> {
        Some(1)
    }
}
