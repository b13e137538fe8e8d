use std::{
    cell::RefCell,
    panic::{AssertUnwindSafe, catch_unwind},
    rc::Rc,
    thread,
    time::Duration,
};

use carrot_signals_assets::{Code, Signal, log::Event};

use crate::{
    level::Level,
    support::{Game, Log, assert_says, codes, faults_of},
};

fn panic_of<R>(body: impl FnOnce() -> R) -> String {
    let panic = catch_unwind(AssertUnwindSafe(body)).err().expect("it should panic");
    panic.downcast_ref::<String>().unwrap().clone()
}

/// `count` signals, each of which leads to the next, and the last to the first if `is_ring`.
fn relays(count: usize, is_ring: bool, response: &str) -> String {
    let each = |entry: &dyn Fn(usize) -> String| String::from_iter((0..count).map(entry));
    let signals = each(&|n| format!(r#"(name: "s{n}", payload: "int", initial: 0),"#));
    let emitters = each(&|n| format!(r#"(name: "s{n}", signal: "s{n}", add: 1),"#));
    let listeners = each(&|n| {
        let next = (n + 1) % count;
        let relay = format!(r#"(action: "{response}", with: "s{next}")"#);
        let relay = if next > 0 || is_ring { &*relay } else { "" };
        format!(
            r#"(name: "{n}", signal: "s{n}", when: [(below: 9999)], responses: [(action: "none"), {relay}]),"#
        )
    });
    format!("(signals: [{signals}], listeners: [{listeners}], emitters: [{emitters}])")
}

#[test]
fn a_ring_of_relays_is_stopped_by_name_within_a_megabyte_of_stack() {
    let run = || {
        let game = Game::new(&relays(10, true, "carrot.emit"));
        let _observer = game.library.observe(|_| {});
        let (first, mut log) = (game.library.emitter("s0").unwrap(), Log::new());
        assert_says(panic_of(|| first.dispatch_with(&mut log)), r#"runaway dispatch of "s6""#);
        assert_eq!(log.len(), 256);
        game.load(&relays(2, false, "carrot.forward")).unwrap();
        assert_eq!(game.emit("s0"), "() ()");
    };
    thread::Builder::new().stack_size(1 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_load_refuses_just_the_chains_that_would_run_away() {
    for response in ["carrot.emit", "carrot.forward"] {
        let plain = |count| relays(count, false, response).replace("when: [(below: 9999)],", "");
        let game = Game::new(&plain(256));
        assert_eq!(game.emit("s0").split(' ').count(), 256);
        assert!(codes(&game.load(&plain(257)).unwrap_err()).contains(&Code::TooDeep));

        callback_core::set_max_depth(257);
        game.load(&plain(257)).unwrap();
        callback_core::set_max_depth(256);
        assert_says(panic_of(|| game.emit("s0")), r#"runaway dispatch of "s256""#);
    }
}

fn with_a_bomb(listeners: &str) -> Level {
    let level = Level::empty();
    level.library.register_action("bomb", |n: &i32| panic!("bomb {n}")).detach();
    level.reload(listeners);
    level
}

#[test]
fn an_advance_runs_the_other_responses_and_then_passes_on_the_first_panic() {
    let level = with_a_bomb(
        r#"(name: "a", signal: "hp", responses: [(action: "bomb", delay: 1), (action: "int", delay: 1)])"#,
    );
    level.dispatch("hp", 1);
    level.dispatch("hp", 2);
    let mut log = Log::new();
    let message = panic_of(|| level.clock.advance_with(Duration::from_secs(1), &mut log));
    assert_eq!(
        (&*message, log.join(" "), level.clock.pending_delays()),
        ("bomb 1", "1 2".into(), 0)
    );
    level.dispatch("hp", 3);
    assert_eq!(level.wait(999), "");
}

#[test]
fn the_trace_blames_no_dispatch_that_has_ended_or_panicked() {
    let level = with_a_bomb(r#"(name: "a", signal: "hp", responses: [(action: "bomb")])"#);
    let causes = Rc::<RefCell<Vec<_>>>::default();
    let shared = causes.clone();
    let _observer = level.library.observe(move |line| {
        if let Event::Dispatch(cause) = &line.event {
            shared.borrow_mut().push((cause.during.clone(), cause.listener.clone()));
        }
    });
    let (go, unrelated) = (level.library.signal::<()>("go").unwrap(), Signal::new());
    let _nest = unrelated.add(move |()| go.dispatch_with(&(), &mut Log::new()));
    assert_eq!(panic_of(|| level.dispatch("hp", 7)), "bomb 7");
    level.go();
    unrelated.dispatch(&());
    assert_eq!(causes.take(), [(None, None), (None, None), (None, None)]);
}

#[test]
fn an_actions_panic_lets_the_others_run_and_then_goes_on() {
    for is_observed in [false, true] {
        let level = with_a_bomb(
            r#"(name: "a", signal: "hp", responses: [(action: "bomb"), (action: "int"), (action: "bomb", with: 9)]),
            (name: "b", signal: "hp", responses: [(action: "none")])"#,
        );
        let _observer = is_observed.then(|| level.library.observe(|_| {}));
        let (hp, mut log) = (level.library.signal::<i32>("hp").unwrap(), Log::new());
        let _code = hp.add_with(|_, log| log.push("code".into()));
        assert_eq!(panic_of(|| hp.dispatch_with(&1, &mut log)), "bomb 1");
        assert_eq!(
            faults_of(|| hp.dispatch_with(&2, &mut log)),
            [2, 9].map(|n| format!(r#"a callback for "bomb" panicked: bomb {n}"#))
        );
        assert_eq!(log.join(" "), "1 () code 2 () code");
    }
}
