//! The composition root.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use allocation_counter::measure;
use corekit_game::prelude::*;

use crate::scene::Ping;

/// A service whose disposal runs a closure.
struct OnDispose<F>(F);

impl<F: Fn() + 'static> Service for OnDispose<F> {
    fn dispose(&self) {
        self.0();
    }
}

struct Parcel<T>(T);
impl<T: 'static> Event for Parcel<T> {}

fn keep_in_loop<T: 'static>(ticker: &TickService, value: T) {
    ticker.after(Duration::MAX, move |_| drop(value)).detach();
}

fn keep_on_bus<T: 'static>(bus: &EventBus, value: T) {
    bus.once(move |_: &Parcel<()>| drop(value)).detach();
}

#[test]
fn a_frame_ticks_and_then_flushes_even_while_time_is_paused() {
    let (game, mut log) = (Game::<Vec<String>>::default(), Vec::new());
    let pings = game.events().channel();
    let _ticking = game.ticker().schedule_fn(Schedule::LATE, move |tick| {
        pings.enqueue(Ping(tick.delta().as_millis() as u32)).unwrap();
        tick.context.push("late".into());
    });
    let _hearing = game.events().subscribe_with(|ping: &Ping, log| log.push(ping.0.to_string()));
    game.advance_secs_with(0.125, &mut log).unwrap();
    game.ticker().set_time_scale(0.0).unwrap();
    game.advance_with(Duration::from_millis(16), &mut log);
    assert_eq!(log, ["late", "125", "late", "0"]);
}

#[test]
fn a_bad_delta_runs_nothing_and_loses_nothing() {
    let game = Game::new();
    game.events().enqueue(Ping(1)).unwrap();
    assert!(game.advance_secs(f32::NAN).is_err());
    assert_eq!((game.ticker().time().frame(), game.events().queue_len()), (0, 1));
}

#[test]
fn teardown_drops_tick_services_then_disposes_newest_first_then_clears_the_bus() {
    let (game, (log, logged)) = (Game::new(), channel());
    let on_drop = |name: &str| {
        let (log, name) = (log.clone(), name.to_owned());
        Subscription::on_drop(move || log.send(name).unwrap())
    };
    keep_on_bus(game.events(), on_drop("handler"));
    keep_in_loop(game.ticker(), on_drop("timer"));
    for number in 1..=2 {
        let bus = game.events().clone();
        let service = Rc::new(OnDispose(move || bus.fire(&Ping(number))));
        game.services().register_tagged(&number.to_string(), service).unwrap();
    }
    game.events()
        .subscribe(move |ping: &Ping| log.send(format!("service {}", ping.0)).unwrap())
        .detach();
    drop(game);
    assert_eq!(
        logged.try_iter().collect::<Vec<_>>(),
        ["timer", "service 2", "service 1", "handler"]
    );
}

type Handles = (EventBus, ServiceProvider, TickService);

/// Puts strong handles to all three everywhere that a game can keep something.
fn entangle(all: &Handles) {
    let (bus, services, ticker) = all;
    keep_on_bus(bus, all.clone());
    keep_in_loop(ticker, all.clone());
    bus.enqueue(Parcel(all.clone())).unwrap();
    let [service, factory, bus_hook, loop_hook] = [(); 4].map(|()| all.clone());
    services.replace(Rc::new(OnDispose(move || service.2.clear())));
    let unbuilt = move |_: &ServiceProvider| Ok(factory.1.get::<OnDispose<fn()>>()?);
    services.register_lazy_tagged(&services.len().to_string(), unbuilt).unwrap();
    bus.set_fault_hook(move |_| bus_hook.0.clear());
    ticker.set_fault_hook(move |_| loop_hook.2.clear());
}

fn handles(game: &Game) -> Handles {
    (game.events().clone(), game.services().clone(), game.ticker().clone())
}

#[test]
fn teardown_leaks_nothing_though_everything_holds_strong_handles() {
    let used = measure(|| {
        let game = Game::new();
        entangle(&handles(&game));
    });
    assert_eq!((used.count_total > 0, used.bytes_current), (true, 0));
}

#[test]
fn teardown_leaks_nothing_that_drops_add_on_the_way() {
    fn entangle_on_drop(all: Handles, generations: u32) {
        let bus = all.0.clone();
        let heir = Subscription::on_drop(move || {
            entangle(&all);
            generations
                .checked_sub(1)
                .into_iter()
                .for_each(|less| entangle_on_drop(all.clone(), less));
        });
        keep_on_bus(&bus, heir);
    }

    let used = measure(|| {
        let game = Game::new();
        entangle_on_drop(handles(&game), 3);
    });
    assert_eq!(used.bytes_current, 0);
}

#[test]
fn teardown_finishes_past_panics_in_drops_and_disposals() {
    let (game, captured) = (Game::new(), Rc::new(()));
    keep_in_loop(game.ticker(), Subscription::on_drop(|| panic!("drop")));
    game.services().register(Rc::new(OnDispose(|| panic!("dispose")))).unwrap();
    keep_on_bus(game.events(), (handles(&game), captured.clone()));
    let panic = catch_unwind(AssertUnwindSafe(|| drop(game))).unwrap_err();
    assert_eq!((panic.downcast_ref(), Rc::strong_count(&captured)), (Some(&"drop"), 1));
}

/// Keeps a timer whose drop spawns `heirs` like it, for that many `generations`.
fn spawn_dynasty(ticker: &TickService, heirs: u32, generations: u32, captured: Rc<()>) {
    let Some(later) = generations.checked_sub(1) else { return };
    let handle = ticker.clone();
    let spawn =
        move || (0..heirs).for_each(|_| spawn_dynasty(&handle, heirs, later, captured.clone()));
    keep_in_loop(ticker, Subscription::on_drop(spawn));
}

#[test]
fn teardown_follows_drops_that_spawn_for_many_generations() {
    for (founders, heirs, generations) in [(1, 1, 2000), (2000, 2, 4)] {
        let (game, captured) = (Game::new(), Rc::new(()));
        (0..founders)
            .for_each(|_| spawn_dynasty(game.ticker(), heirs, generations, captured.clone()));
        drop(game);
        assert_eq!(Rc::strong_count(&captured), 1);
    }
}

#[test]
fn teardown_gives_up_on_drops_that_spawn_without_end() {
    for heirs in [1, 2] {
        let game = Game::new();
        let ticker = game.ticker().clone();
        let faults = watch(&game);
        spawn_dynasty(&ticker, heirs, u32::MAX, Rc::new(()));
        drop(game);
        assert!(
            matches!(&faults.try_iter().collect::<Vec<_>>()[..], [it] if it.contains("endless"))
        );
        assert!((1..500_000).contains(&ticker.len()), "{ticker:?}");
    }
}

fn watch<C>(game: &Game<C>) -> Receiver<String> {
    let (faults, reported) = channel();
    game.set_fault_hook(move |fault| faults.send(fault.to_string()).unwrap());
    reported
}

fn failing_disposal() -> Rc<impl Service> {
    Rc::new(OnDispose(|| panic!("disk full")))
}

#[test]
fn a_panic_in_dispose_goes_on_from_the_drop_or_to_the_hook() {
    let game = Game::new();
    game.services().register(failing_disposal()).unwrap();
    let panic = catch_unwind(AssertUnwindSafe(|| drop(game))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"disk full"));

    let game = Game::new();
    let (faults, level) = (watch(&game), game.services().child());
    level.register(failing_disposal()).unwrap();
    game.services().register(failing_disposal()).unwrap();
    drop(level);
    drop(game);
    assert_eq!(faults.try_iter().filter(|fault| fault.contains("disk full")).count(), 2);
}

#[test]
fn teardown_disposes_live_scopes_first_even_one_that_a_service_holds() {
    let (game, (log, logged)) = (Game::new(), channel());
    let logging = |name: &'static str, held: Option<ServiceProvider>| {
        let log = log.clone();
        Rc::new(OnDispose(move || log.send((name, held.is_some()).0).unwrap()))
    };
    let [level, held] = [(); 2].map(|()| game.services().child());
    level.register(logging("level", None)).unwrap();
    held.register(logging("held", None)).unwrap();
    game.services().register(logging("game", Some(held))).unwrap();
    drop(game);
    assert_eq!(logged.try_iter().collect::<Vec<_>>(), ["held", "level", "game"]);
}

#[test]
fn a_service_panic_goes_on_from_advance_once_the_flush_is_done() {
    let (game, mut heard) = (Game::<u32>::default(), 0);
    let _faulty = game.ticker().register_fn(|_| panic!("ouch"));
    let _hearing = game.events().subscribe_with(|ping: &Ping, heard| *heard += ping.0);
    game.events().enqueue(Ping(5)).unwrap();
    let panic = catch_unwind(AssertUnwindSafe(|| game.advance_with(Duration::ZERO, &mut heard)));
    assert_eq!((panic.unwrap_err().downcast_ref(), heard), (Some(&"ouch"), 5));
}

#[test]
fn one_hook_takes_the_faults_of_all_that_a_frame_calls() {
    let (game, locker, hp) = (Game::new(), ServiceLocker::new(), Property::new(1));
    let faults = watch(&game);
    locker.observe(|_| panic!("locker")).detach();
    hp.observe(|hp| assert!(*hp > 0, "property")).detach();
    let _service = game.ticker().register_fn(move |_| {
        locker.lock("menu");
        hp.set(0);
    });
    game.advance(Duration::ZERO);
    let messages = faults.try_iter().map(|fault| fault.rsplit(' ').next().unwrap().to_owned());
    assert_eq!(messages.collect::<Vec<_>>(), ["locker", "property"]);
}

#[test]
fn a_nested_advance_neither_ticks_nor_flushes() {
    let game = Rc::new(Game::<Vec<&str>>::default());
    let (faults, mut log, [first, second]) =
        (watch(&game), Vec::new(), [(); 2].map(|()| Rc::downgrade(&game)));
    let _service = game.ticker().register_fn(move |tick| {
        first.upgrade().unwrap().advance_with(Duration::ZERO, tick.context);
        tick.context.push("service");
    });
    let _handler = game.events().subscribe_with(move |_: &Ping, log| {
        second.upgrade().unwrap().advance_with(Duration::ZERO, log);
        log.push("handler");
    });
    game.events().enqueue(Ping(0)).unwrap();
    game.advance_with(Duration::ZERO, &mut log);
    assert_eq!((log, faults.try_iter().count()), (vec!["service", "handler"], 2));
}

#[test]
fn a_frame_inside_the_last_delayed_event_still_moves_the_bus_on() {
    struct Fuse;
    impl Event for Fuse {}
    struct Blast;
    impl Event for Blast {}

    let (game, time) = (Rc::new(Game::new()), Duration::from_millis(100));
    let inner = game.clone();
    let _fuse = game.events().subscribe(move |_: &Fuse| {
        inner.advance(2 * time);
        inner.events().enqueue_after(time, Blast).unwrap();
    });
    game.events().enqueue_after(time, Fuse).unwrap();
    game.events().advance(time);
    assert_eq!(game.events().delayed_len(), 0);
}
