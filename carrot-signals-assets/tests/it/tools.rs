use std::{cell::RefCell, rc::Rc};

use carrot_signals_assets::{Catalogue, SignalLibrary, Subscription, log::Event};
#[cfg(feature = "probe")]
use carrot_signals_assets::{Documents, DryRun};

use crate::support::{Game, Log, WIRING, logged};

const CHAIN: &str = r#"(
    signals: [(name: "hit", payload: "hit"), (name: "over")],
    listeners: [(name: "doom", signal: "hit", responses: [(action: "carrot.emit", with: "bell"), (action: "hit")])],
    emitters: [(name: "frost", signal: "hit", value: (element: Ice)), (name: "bell", signal: "over")],
)"#;

fn record<C>(library: &SignalLibrary<C>) -> (Rc<RefCell<Log>>, Subscription) {
    let log = Rc::<RefCell<Log>>::default();
    let shared = log.clone();
    let observer = library.observe(move |line| {
        let mut line = line.clone();
        if let Event::Dispatch(cause) = &mut line.event {
            cause.place = None;
        }
        shared.borrow_mut().push(format!("{}{line}", "  ".repeat(line.depth)));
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
        "hit(Hit { element: Ice, source: None }) from code, through emitter frost",
        r#"  carrot.emit("bell") called by doom"#,
        "  over() from listener doom, through emitter bell, during hit",
        "  hit(Hit { element: Ice, source: None }) called by doom",
        "  over() from code, during hit",
        "over() from code",
    ];
    assert_eq!(log.take(), expected);
}

#[test]
fn an_observer_outlasts_play_mode_and_hears_a_plain_signal() {
    let game = Game::new(WIRING);
    let healed = game.library.signal::<i32>("healed").unwrap();
    let ((log, first), (_, second)) = (record(&game.library), record(&game.library));
    drop(second);
    [false, true].into_iter().for_each(|is_playing| game.library.set_playing(is_playing));
    healed.signal().dispatch_with(&1, &mut Log::new());
    assert_eq!((log.take(), healed.listener_count()), (vec!["healed(1) from code".into()], 0));
    drop(first);
    game.dispatch("healed", 2);
    assert!(log.take().is_empty());
}

#[cfg(feature = "probe")]
#[test]
fn a_dry_run_carries_unknown_types_as_text() {
    let run = DryRun::new(None);
    run.load(&Documents::from_strs([("a", CHAIN)])).unwrap();
    let (log, _observer) = record(run.library());
    run.library().emitter("frost").unwrap().dispatch();
    assert_eq!(log.take().last().unwrap(), "  hit((element: Ice)) called by doom");
}

#[cfg(feature = "probe")]
#[test]
fn a_dry_run_knows_what_its_catalogue_does() {
    let game = Game::empty();
    game.library.create_signal::<i32>("wind", "").unwrap();
    let mut run = DryRun::new(Some(game.library.catalogue()));
    let wiring = r#"(listeners: [(name: "flag", signal: "wind", responses: [(action: "none")])])"#;
    let files = |wiring: &str| Documents::from_strs([("a", wiring)]);
    run.load(&files(wiring)).unwrap();
    let (log, _observer) = record(run.library());
    run.library().any_signal("wind").unwrap().dispatch_text("3", &mut ()).unwrap();
    assert_eq!(log.take(), ["wind(3) from a tool", "  none() called by flag"]);
    let misspelt = run.load(&files(&wiring.replace("none", "nome")));
    crate::support::assert_says(misspelt.unwrap_err(), "`none`?");

    run.catalogue = Some(Catalogue::default());
    run.load(&files("()")).unwrap();
    assert!(run.library().signals().is_empty());
}

#[test]
fn a_newer_catalogue_is_refused_by_name() {
    let refusal = Catalogue::from_ron("(version: 99, more: [])").unwrap_err();
    assert!(refusal.to_string().contains("newer release"));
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
    let _observer = game.library.observe(move |line| {
        if let Event::Dispatch(cause) = &line.event {
            assert!(cause.place.as_ref().is_none_or(|it| it.file == file!()));
            shared.borrow_mut().push(cause.place.as_ref().map(|it| it.line));
        }
    });
    let healed = game.library.signal::<i32>("healed").unwrap();
    let line = line!();
    healed.dispatch_with(&1, log);
    game.library.emitter("spikes").unwrap().dispatch_with(log);
    healed.signal().dispatch_with(&1, log);
    assert_eq!(lines.take(), [Some(line + 1), Some(line + 2), None, None]);
}

#[test]
fn an_updated_catalogue_keeps_earlier_lookups_while_the_files_have_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let run = |file: &str, emitters: &[&str]| {
        let library = SignalLibrary::new();
        let is_loaded = library.load_strs([("a", file)]).is_ok();
        emitters.iter().for_each(|name| library.emitter(name).unwrap().dispatch());
        library.update_catalogue(&folder).unwrap();
        let uses = Catalogue::in_folder(&folder).unwrap().unwrap().uses.unwrap();
        (is_loaded, Vec::from_iter(uses.emitters).join(" "))
    };
    let file = r#"(signals: [(name: "s")], emitters: [(name: "a", signal: "s"), (name: "b", signal: "s")])"#;
    assert_eq!(run(file, &["a"]), (true, "a".into()));
    assert_eq!(run(file, &["b"]), (true, "a b".into()));
    assert_eq!(run("(", &[]), (false, "a b".into()));
    assert_eq!(run(&file.replace("\"a\"", "\"c\""), &[]), (true, "b".into()));
}
