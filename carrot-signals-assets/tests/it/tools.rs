use std::{cell::RefCell, rc::Rc};

use carrot_signals_assets::{Catalogue, SignalLibrary, Subscription, Trace};

use crate::support::{Game, Log, WIRING, assert_says, logged};

const CHAIN: &str = r#"(
    signals: [(name: "hit", payload: "hit"), (name: "over")],
    listeners: [(name: "doom", signal: "hit", responses: [(action: "carrot.emit", with: "bell"), (action: "hit")])],
    emitters: [(name: "frost", signal: "hit", value: (element: Ice)), (name: "bell", signal: "over")],
)"#;

fn record<C>(library: &SignalLibrary<C>) -> (Rc<RefCell<Log>>, Subscription) {
    let log = Rc::<RefCell<Log>>::default();
    let shared = log.clone();
    let observer = library.observe(move |trace| {
        shared.borrow_mut().push(match *trace {
            Trace::Dispatch { id, parent, signal, emitter, listener, .. } => {
                format!("{id} in {parent:?}: {signal} by {emitter:?} for {listener:?}")
            }
            Trace::Action { dispatch, listener, action, value, called, .. } => {
                format!("{dispatch:?}: {listener} {action} {value:?} {called}")
            }
            _ => return,
        });
    });
    (log, observer)
}

#[test]
fn an_observer_sees_each_dispatch_with_its_cause() {
    let game = Game::empty();
    let (log, _observer) = record(&game.library);
    game.load(CHAIN).unwrap();
    let over = game.library.signal::<()>("over").unwrap();
    let hit = game.library.signal::<crate::support::Hit>("hit").unwrap();
    let _code = hit.add_with(move |_, log| over.dispatch_with(&(), log));
    game.emit("frost");
    game.dispatch("over", ());
    let expected = [
        r#"1 in None: hit by Some("frost") for None"#,
        r#"Some(1): doom carrot.emit "bell" true"#,
        r#"2 in Some(1): over by Some("bell") for Some("doom")"#,
        "Some(1): doom hit Hit { element: Ice, source: None } true",
        "3 in Some(1): over by None for None",
        "4 in None: over by None for None",
    ];
    assert_eq!(log.take(), expected);
}

#[test]
fn taps_are_uncounted_outlast_play_mode_and_go_with_the_last_observer() {
    let game = Game::new(WIRING);
    let healed = game.library.signal::<i32>("healed").unwrap();
    let ((log, first), (_, second)) = (record(&game.library), record(&game.library));
    drop(second);
    [false, true].into_iter().for_each(|is_playing| game.library.set_playing(is_playing));
    game.dispatch("healed", 1);
    assert_eq!((log.take().len(), healed.listener_count()), (1, 0));
    drop(first);
    assert_eq!(healed.signal().listener_count(), 0);
}

#[test]
fn a_dry_run_carries_unknown_types_and_calls_nothing() {
    let library = SignalLibrary::dry_run(None);
    library.load_strs([("a", CHAIN)]).unwrap();
    let (log, _observer) = record(&library);
    library.emitter("frost").unwrap().dispatch();
    assert_eq!(log.take().last().unwrap(), "Some(1): doom hit (element: Ice) false");
}

#[test]
fn a_dry_run_knows_what_the_catalogue_does() {
    let game = Game::empty();
    game.library.create_signal::<i32>("wind", "").unwrap();
    let catalogue = Catalogue::from_ron(&game.library.catalogue().to_ron()).unwrap();
    let library = SignalLibrary::dry_run(Some(catalogue));
    assert_eq!(library.catalogue(), game.library.catalogue());

    let wiring = r#"(listeners: [(name: "flag", signal: "wind", responses: [(action: "int")])])"#;
    library.load_strs([("a", wiring)]).unwrap();
    assert_eq!(library.any_signal("wind").unwrap().listener_count(), 1);
    assert_says(library.load_strs([("a", wiring.replace("int", "imt"))]).unwrap_err(), "`int`?");
    assert_says(Catalogue::from_ron("(version: 99, more: [])").unwrap_err(), "newer release");
}

#[test]
fn a_tool_dispatches_text_and_hears_why_it_cannot() {
    let game = Game::new(WIRING);
    let damage = game.library.any_signal("damage").unwrap();
    assert_eq!(logged(|log| damage.dispatch_text(" 42 // why not", log).unwrap()), "42");
    for bad in ["", "1.5", "1, 2", "3000000000", "\"7\"", &"(".repeat(100_000)] {
        assert!(damage.check_text(bad).is_err(), "{bad}");
    }
    game.library.any_signal("game_over").unwrap().check_text("").unwrap();
}

#[test]
fn the_revision_follows_actions() {
    let library = SignalLibrary::new();
    let (before, action) = (library.revision(), library.register_action("a", |()| {}));
    let during = library.revision();
    drop(action);
    assert!(
        before < during && during < library.revision() && library.catalogue().actions.is_empty()
    );
}

#[cfg(feature = "call-sites")]
#[test]
fn call_sites_list_only_the_games_own_subscribers() {
    let game = Game::new(WIRING);
    let _observer = record(&game.library);
    let (_code, line) = (game.library.signal::<i32>("damage").unwrap().add(|_| {}), line!());
    let sites = game.library.any_signal("damage").unwrap().call_sites();
    assert_eq!(sites.iter().map(|site| site.location.line()).collect::<Vec<_>>(), [line]);
}

#[test]
fn the_trace_says_where_the_game_dispatched() {
    let relay = r#"(action: "carrot.forward", with: "game_over")"#;
    let game = Game::new(&WIRING.replace(r#"(action: "int")"#, relay));
    let (lines, log) = (Rc::<RefCell<Vec<_>>>::default(), &mut Log::new());
    let shared = lines.clone();
    let _observer = game.library.observe(move |trace| {
        if let Trace::Dispatch { location, .. } = trace {
            assert!(location.is_none_or(|it| it.file() == file!()));
            shared.borrow_mut().push(location.map(|it| it.line()));
        }
    });
    let healed = game.library.signal::<i32>("healed").unwrap();
    let line = line!();
    healed.dispatch_with(&1, log);
    game.library.emitter("spikes").unwrap().dispatch_with(log);
    healed.signal().dispatch_with(&1, log);
    assert_eq!(lines.take(), [Some(line + 1), Some(line + 2), None, None]);
}
