use std::cell::Cell;
use std::fmt;

use carrot_signals_assets::{Kind, Response, SignalEmitter, SignalListener};
use carrot_signals_inspector::Inspector;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use crate::rig::{Rig, WIRING, library};

const CHAIN: &str = r#"(
    signals: [(name: "damage", payload: "int"), (name: "game_over")],
    listeners: [
        (name: "doom", signal: "damage", responses: [(action: "carrot.emit", with: "bell")]),
        (name: "muted", signal: "damage", enabled: false, responses: [(action: "hud.show")]),
        (name: "boss", signal: "game_over", group: "finale", responses: [(action: "ui.credits")]),
    ],
    emitters: [
        (name: "spikes", signal: "damage", value: 25),
        (name: "lava", signal: "damage", value: 99),
        (name: "bell", signal: "game_over"),
    ],
)"#;

#[test]
fn search_looks_at_names_payloads_and_descriptions() {
    let mut rig = Rig::new(WIRING);
    assert_eq!(rig.named("signal "), ["damage", "game_over", "healed", "said"]);
    for (search, found) in [("OVER", "game_over"), ("string", "said"), ("lost int", "damage")] {
        rig.type_in("Search", search);
        assert_eq!(rig.named("signal "), [found]);
    }
}

#[test]
fn only_the_visible_part_of_a_long_list_is_drawn() {
    let signals: String = (0..2000).map(|n| format!(r#"(name: "s{n:04}"),"#)).collect();
    let mut rig = Rig::new(&format!("(signals: [{signals}])"));
    rig.assert_shows("Signals 2000");
    assert!(rig.named("signal s").len() < 40);

    rig.inspector().select(Kind::Signal, "s1500");
    rig.window.run();
    let shown = rig.named("signal s");
    assert!(shown.contains(&"1500".into()));

    rig.widget("signal s1495").click();
    rig.window.run();
    assert_eq!(rig.named("signal s"), shown, "a line in view does not move when it is clicked");
}

#[test]
fn who_listens_and_who_emits() {
    let mut rig = Rig::new(CHAIN);
    let damage = rig.library.signal::<i32>("damage").unwrap();
    let (_enemies, line) = ([(); 3].map(|()| damage.add(|_| {})), line!());
    let _turret = SignalEmitter::new("turret", &damage, 1);
    rig.open("signal", "damage");
    let line = format!("watching.rs:{line}");
    for text in ["4 listeners", "disabled", &line, "3 handlers"] {
        rig.assert_shows(text);
    }
    assert_eq!(rig.named("idle emitter "), ["lava", "spikes", "turret", "code"]);
    assert_eq!(rig.named("idle listener "), ["doom", "muted", "code"]);

    rig.window.get_by_label("muted");
    rig.click("idle emitter lava");
    assert_eq!(rig.widget("Value").value().unwrap(), "99");
}

#[test]
fn history_tells_frame_value_and_cause() {
    let mut rig = Rig::new(CHAIN);
    rig.open("signal", "damage");
    rig.click("Dispatch");
    let frame = rig.window.ctx.cumulative_frame_nr();
    rig.dispatch("damage", 7);
    rig.library.emitter("spikes").unwrap().dispatch_with(rig.world());
    rig.click("Problems 0");

    assert_eq!(rig.named("damage("), ["25)", "7)", "0)"]);
    let causes = rig.named("from ");
    assert!(causes[0].starts_with(file!()) && causes[0].ends_with(", through emitter spikes"));
    assert!(causes[1].contains("rig.rs:") && causes[2] == "a tool", "{causes:?}");
    assert_eq!(rig.named("frame ")[0], frame.to_string());
    rig.open("signal", "game_over");
    assert_eq!(rig.named("from "), ["listener doom, through emitter bell, during damage"; 3]);
}

#[test]
fn a_busy_signal_neither_grows_its_history_nor_flushes_anothers() {
    let mut rig = Rig::new(WIRING);
    rig.click("Problems 0");
    rig.dispatch("healed", 5);
    (0..5000).for_each(|n| rig.dispatch("damage", n));
    rig.open("signal", "healed");
    assert_eq!(rig.named("healed("), ["5)"]);

    rig.open("signal", "damage");
    assert_eq!(rig.named("damage(")[0], "4999)");
    for _ in 0..12 {
        let oldest = format!("damage({}", rig.named("damage(").last().unwrap());
        rig.window.get_by_label(&oldest).scroll_down();
        rig.window.run();
    }
    assert_eq!(rig.named("damage(").last().unwrap(), "4968)");
}

#[test]
fn a_long_value_is_cut_short() {
    let mut rig = Rig::new(WIRING);
    rig.dispatch("said", "é".repeat(100_000));
    rig.window.run();
    assert_eq!(rig.named("said("), [format!("\"{}…)", "é".repeat(59))]);
}

#[test]
fn the_log_pauses_and_clears() {
    let mut rig = Rig::new(WIRING);
    rig.dispatch("damage", 1);
    rig.click("Pause");
    rig.dispatch("damage", 2);
    rig.window.run();
    assert_eq!(rig.named("hud.show("), ["1)"]);
    rig.click("Clear");
    assert!(!rig.shows("hud.show("));
}

#[test]
fn the_picture_lights_the_path_taken_and_fades() {
    let mut rig = Rig::new(CHAIN);
    rig.open("signal", "damage");
    rig.library.emitter("spikes").unwrap().dispatch_with(rig.world());
    rig.window.step();
    let lit = ["signal damage", "listener doom", "action emit bell", "emitter spikes"];
    assert_eq!(rig.named("firing "), lit);
    rig.window.run();
    assert_eq!(rig.named("firing "), [""; 0]);
}

#[test]
fn a_group_can_be_switched_on() {
    let mut rig = Rig::new(CHAIN);
    rig.open("signal", "game_over");
    rig.assert_shows("group finale is off");
    rig.open("listener", "boss");
    rig.assert_shows("silent: group finale is off");
    rig.click("Groups");
    rig.click("finale");
    assert!(!rig.shows("silent"));
    rig.dispatch("game_over", ());
    assert_eq!(rig.take_calls(), ["ui.credits ()"]);
}

#[test]
fn a_listener_made_in_code_is_shown_but_not_kept_alive() {
    let mut rig = Rig::new(WIRING);
    let damage = rig.library.signal::<i32>("damage").unwrap();
    let door = SignalListener::new("door", &damage, [Response::action("hud.show")]).unwrap();
    rig.open("listener", "door");
    rig.assert_shows("connected");
    assert!(!rig.shows("Enabled now"));
    drop(door);
    rig.window.run();
    assert!(!rig.shows("listener door") && !rig.inspector().has_unsaved_edits());
}

#[test]
fn listeners_made_in_code_are_one_line_for_each_label_and_signal() {
    let mut rig = Rig::new(WIRING);
    let _crowd = ["damage", "healed", "healed"].map(|name| {
        let signal = rig.library.signal::<i32>(name).unwrap();
        SignalListener::new("health_bar", &signal, [Response::action("hud.show")]).unwrap()
    });
    rig.open("listener", "health_bar");
    rig.assert_shows("Listeners 3");
    rig.assert_shows("2 of 2 connected");
}

#[test]
fn the_picture_has_listeners_in_the_order_that_they_respond() {
    let mut rig = Rig::new(&CHAIN.replace("doom", "wrath"));
    rig.open("signal", "damage");
    assert_eq!(rig.named("idle listener "), ["wrath", "muted"]);
    rig.click("idle action emit bell");
    assert_eq!(rig.widget("Name").value().unwrap(), "bell");
}

#[test]
fn a_dry_run_logs_what_would_be_called_with_any_payload() {
    let folder = tempfile::tempdir().unwrap();
    let wiring = WIRING.replace(r#""int""#, r#""hit""#).replace("25", "(amount: 7)");
    std::fs::write(folder.path().join("main.signals.ron"), wiring).unwrap();
    let mut inspector = Inspector::dry_run(&folder, None).unwrap();
    inspector.select(Kind::Emitter, "spikes");
    let builder = Harness::builder().with_max_steps(30);
    let mut window = builder.build_ui(|ui| inspector.ui(ui, &mut ()));
    window.get_by_label("Dispatch").click();
    window.run();
    for text in ["hud.show((amount: 7))", "called by health_bar", "Problems 0"] {
        window.get_by_label(text);
    }
}

thread_local!(static TIMES_FORMATTED: Cell<u32> = const { Cell::new(0) });

#[derive(serde::Deserialize)]
struct Spy;

impl fmt::Debug for Spy {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        TIMES_FORMATTED.set(TIMES_FORMATTED.get() + 1);
        Ok(())
    }
}

fn times_recorded(rig: &mut Rig, dispatches: u32) -> u32 {
    let signal = rig.library.signal::<Spy>("s").unwrap();
    (0..dispatches).for_each(|_| signal.dispatch_with(&Spy, rig.world()));
    TIMES_FORMATTED.take()
}

#[test]
fn nothing_is_recorded_while_closed_or_no_longer_drawn() {
    let library = library();
    library.register_payload::<Spy>("spy").unwrap();
    let mut rig = Rig::with_library(library, r#"(signals: [(name: "s", payload: "spy")])"#);
    assert_eq!(times_recorded(&mut rig, 3), 3);

    rig.click("Close window");
    assert!(!rig.inspector().is_open() && !rig.shows("Search"));
    assert_eq!(times_recorded(&mut rig, 3), 0);

    rig.inspector().toggle();
    rig.window.run();
    assert_eq!(times_recorded(&mut rig, 100_010), 100_000);
    rig.window.run();
    assert_eq!(times_recorded(&mut rig, 3), 3);
}

#[test]
fn the_log_follows_its_newest_line_even_if_it_fills_in_one_frame() {
    let mut rig = Rig::new(WIRING);
    (0..60).for_each(|value| rig.dispatch("damage", value));
    rig.window.run();
    rig.assert_shows("hud.show(59)");
}
