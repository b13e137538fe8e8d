//! What the panels show of the wiring as it runs, and how they steer it. Each test that takes a
//! `Session` runs on an embedded inspector, and on one that is attached through the link.

use std::fs;
use std::time::{Duration, Instant};

use carrot_signals_assets::{Borrowed, Borrowing, Kind, SignalClock, SignalLibrary};
use carrot_signals_inspector::Inspector;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::rig::{Rig, World, library};

const WIRING: &str = r#"(
    signals: [(name: "hp", payload: "int", initial: 100), (name: "plate")],
    listeners: [
        (name: "warn", signal: "hp", when: [(below: 20)], cooldown: 5.0, responses: [(action: "hud.show")]),
        (name: "trap", signal: "plate", once: true, responses: [(action: "hud.show", with: 7, delay: 2.0)]),
        (name: "boss", signal: "plate", group: "finale", responses: [(action: "ui.credits")]),
    ],
    emitters: [(name: "spikes", signal: "hp", value: 5)],
)"#;

/// A game, and the panels that look at it.
struct Session {
    rig: Rig,
    game: SignalLibrary<World>,
    clock: SignalClock<World>,
}

impl Session {
    fn embedded() -> Self {
        let (game, folder) = (library(), tempfile::tempdir().unwrap());
        let clock = game.clock();
        fs::write(folder.path().join("main.signals.ron"), WIRING).unwrap();
        game.load_dir(&folder).unwrap();
        let rig = Rig::with_inspector(Inspector::new(&game), game.clone(), folder);
        Self { rig, game, clock }
    }

    /// The panels get a stopped library of their own, as in `carrot edit`.
    #[cfg(feature = "link")]
    fn attached() -> Self {
        let Self { rig: Rig { folder, .. }, game, clock } = Self::embedded();
        let stand_in = library();
        stand_in.clock();
        stand_in.set_playing(false);
        let mut inspector = Inspector::for_folder(&stand_in, &folder).unwrap();
        inspector.attach(&folder).unwrap();
        let mut session =
            Self { rig: Rig::with_inspector(inspector, stand_in, folder), game, clock };
        session.sees("This is a dry run: no running game has linked");
        session.start_link();
        session
    }

    #[cfg(feature = "link")]
    fn start_link(&mut self) {
        self.rig.window.state_mut().link = Some(self.game.link(&self.rig.folder).unwrap());
        self.sees("Attached");
    }

    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            self.rig.window.step();
            if is_done(self) {
                return;
            }
            assert!(Instant::now() < deadline, "the panels show {:?}", self.rig.named(""));
        }
    }

    #[track_caller]
    fn sees(&mut self, text: &str) {
        self.until(|session| session.rig.shows(text));
    }

    #[track_caller]
    fn press(&mut self, button: &str) {
        self.until(|session| session.rig.shows(button) && !session.rig.is_disabled(button));
        self.rig.click(button);
    }

    #[track_caller]
    fn is_called(&mut self, calls: &[&str]) {
        self.until(|session| session.rig.world().calls.len() >= calls.len());
        assert_eq!(self.rig.take_calls(), calls);
    }

    fn set_hp(&mut self, hp: i32) -> u32 {
        self.game.signal::<i32>("hp").unwrap().dispatch_with(&hp, self.rig.world());
        line!() - 1
    }

    fn step_on_plate(&mut self) {
        self.game.signal::<()>("plate").unwrap().dispatch_with(&(), self.rig.world());
    }

    fn wait(&mut self, seconds: u64) {
        self.clock.advance_with(Duration::from_secs(seconds), self.rig.world());
    }
}

fn both_ways(test: impl Fn(&mut Session)) {
    test(&mut Session::embedded());
    #[cfg(feature = "link")]
    test(&mut Session::attached());
}

#[test]
fn counts_and_values_are_live_and_dispatch_reaches_the_game() {
    both_ways(|session| {
        session.rig.open("signal", "hp");
        session.sees("1 listener");
        let _bar = session.game.signal::<i32>("hp").unwrap().add(|_| {});
        session.sees("2 listeners");
        session.rig.type_in("Test value", "ten");
        session.sees("Expected integer");
        session.rig.type_in("Test value", "12");
        session.press("Dispatch");
        session.is_called(&["hud.show 12"]);
        session.until(|session| session.rig.named("").windows(2).any(|it| it == ["Now", "12"]));
        session.press("Values 1");
        session.sees("= 12");
    });
}

#[test]
fn who_emits_and_the_history_name_the_line_that_fired() {
    both_ways(|session| {
        session.press("Problems 0");
        session.rig.open("signal", "hp");
        session.set_hp(90);
        let place = format!("{}:{}", file!(), session.set_hp(80));
        session.sees("2 times");
        assert_eq!(session.rig.named(&place), [""]);
        assert_eq!(session.rig.named("from "), [&*place; 2]);
    });
}

#[test]
fn the_log_says_why_a_listener_stayed_silent_and_what_is_waiting() {
    both_ways(|session| {
        session.press("Expand");
        for hp in [35, 10, 9] {
            session.set_hp(hp);
        }
        session.step_on_plate();
        session.step_on_plate();
        session.sees("trap stayed silent: has responded once already");
        session.rig.assert_shows("will be called by trap in 2 s");
        let reasons = session.rig.named("warn stayed silent: ");
        assert_eq!(reasons, ["hp is 35, not below 20", "cooling down"]);

        session.press("Expand");
        session.rig.open("signal", "hp");
        session.wait(1);
        session.sees("cooling down for 4.0 s");
        session.rig.open("signal", "plate");
        session.sees("1 response waiting");
    });
}

#[test]
fn the_log_shows_seconds_says_that_a_group_is_off_and_folds_repeats() {
    both_ways(|session| {
        session.press("Expand");
        session.wait(3);
        (0..900).for_each(|_| session.step_on_plate());
        session.sees("×799");
        for text in [
            "3.00 s",
            "boss stayed silent: its group finale is off",
            "will be called by trap in 2 s",
        ] {
            assert!(!session.rig.named(text).is_empty(), "{text}");
        }
    });
}

#[test]
fn stop_suspends_and_play_resumes_with_the_games_handlers_and_timers() {
    both_ways(|session| {
        let hp = session.game.signal::<i32>("hp").unwrap();
        let _bar = hp.add_with(|hp, world| world.calls.push(format!("code {hp}")));
        session.step_on_plate();
        session.press("Stop");
        session.sees("Stopped");
        session.set_hp(1);
        session.wait(10);
        session.is_called(&["code 1"]);

        session.press("Play");
        session.sees("Playing");
        session.set_hp(2);
        session.wait(2);
        session.is_called(&["hud.show 2", "code 2", "hud.show 7"]);
    });
}

#[test]
fn listeners_and_groups_are_switched_and_reset_puts_things_back() {
    both_ways(|session| {
        session.rig.open("listener", "trap");
        session.press("Enabled now");
        session.sees("silent: disabled");
        session.press("Groups");
        session.press("finale");
        session.until(|session| session.game.groups() == [("finale".into(), true)]);
        session.step_on_plate();
        session.set_hp(50);
        session.wait(2);
        session.is_called(&["ui.credits ()"]);

        session.press("Reset");
        session.until(|session| session.game.any_listener("trap").unwrap().is_connected());
        assert_eq!(session.game.any_signal("hp").unwrap().value_text().unwrap(), "100");
    });
}

#[test]
fn a_filter_keeps_its_lines_however_many_others_go_by() {
    both_ways(|session| {
        session.step_on_plate();
        session.sees("plate()");
        session.rig.type_in("Filter", "PLATE -silent");
        (0..2000).for_each(|_| _ = session.set_hp(50));
        session.step_on_plate();
        session.sees("×2");
        assert_eq!(session.rig.named("plate(").len(), 1);
        assert!(!session.rig.shows("hp(50)") && !session.rig.shows("stayed silent"));
        session.rig.type_in("Filter", " ");
        session.sees("hp(50)");
    });
}

#[test]
fn expanding_gives_the_log_the_whole_window() {
    let mut session = Session::embedded();
    (0..100).for_each(|n| _ = session.set_hp(50 + n));
    session.rig.window.run();
    let lines_before = session.rig.named("frame ").len();
    session.press("Expand");
    assert!(session.rig.named("frame ").len() > 3 * lines_before && !session.rig.shows("Search"));
}

#[cfg(feature = "link")]
#[test]
fn edits_reach_an_attached_game_when_they_are_saved() {
    let mut session = Session::attached();
    session.rig.open("emitter", "spikes");
    session.rig.enter("Value", "6");
    session.sees("The game gets this when you save.");
    assert!(session.rig.is_disabled("Dispatch"));
    session.press("Save");
    session.sees("the game reloaded its files");
    session.press("Dispatch");
    session.is_called(&["hud.show 6"]);
}

#[cfg(feature = "link")]
#[test]
fn the_panels_fall_back_to_their_own_library_and_pick_up_the_next_game() {
    let mut session = Session::attached();
    session.rig.open("signal", "hp");
    session.press("Stop");
    session.until(|session| session.game.is_suspended());
    session.rig.window.state_mut().link = None;
    assert!(!session.game.is_suspended(), "a tool that has gone leaves nothing stopped");
    session.sees("Not attached");
    session.rig.assert_shows("the game closed the link");
    session.rig.assert_shows("0 listeners");

    session.start_link();
    session.sees("1 listener");
    assert_eq!(
        session.rig.inspector().attached_catalogue(),
        Some(&session.game.catalogue_without_shapes())
    );
}

struct Frame<'a> {
    total: &'a mut i32,
}

impl Borrowing for Frame<'static> {
    type Of<'a> = Frame<'a>;
}

fn borrowing_game() -> SignalLibrary<Borrowed<Frame<'static>>> {
    let library = SignalLibrary::<Borrowed<Frame<'static>>>::default();
    library.register_action_with("hud.show", |hp: &i32, frame| *frame.total += hp).detach();
    library.clock();
    library.load_strs([("main.signals.ron", WIRING)]).unwrap();
    library
}

#[test]
fn the_inspector_lends_a_context_that_borrows() {
    let mut inspector = Inspector::new(&borrowing_game());
    inspector.select(Kind::Emitter, "spikes");
    let draw = |ui: &mut egui::Ui, total: &mut i32| inspector.ui(ui, &mut Frame { total });
    let mut window = Harness::builder().with_max_steps(30).build_ui_state(draw, 0);
    window.get_by_label("Dispatch").click();
    window.run();
    assert_eq!(*window.state(), 5);
}

#[cfg(feature = "link")]
#[test]
fn the_link_lends_a_context_that_borrows() {
    use carrot_signals_assets::{link::Remote, probe::Request};

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.signals.ron"), WIRING).unwrap();
    let mut link = borrowing_game().link(&folder).unwrap();
    let (mut remote, mut total) = (Remote::new(&folder).unwrap(), 0);
    let deadline = Instant::now() + Duration::from_secs(30);
    while total == 0 && Instant::now() < deadline {
        remote.poll(|_| {});
        // Refused until it has attached. The listener's cooldown silences the repeats.
        _ = remote.request(Request::Dispatch { signal: "hp".into(), value: "3".into() });
        link.poll_with(&mut Frame { total: &mut total });
    }
    assert_eq!(total, 3);
}
