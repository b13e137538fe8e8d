use std::{cell::RefCell, fs, rc::Rc};

use arena::{Arena, Command, SIGNALS_FOLDER, script};
use corekit_game::assets::{Catalogue, Documents, log::Event};
use tempfile::TempDir;

use crate::{idle, new_game};

/// A copy of the game's wiring with one edit.
fn edited(from: &str, to: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let text = fs::read_to_string(format!("{SIGNALS_FOLDER}/hud.signals.ron")).unwrap();
    assert!(text.contains(from));
    fs::write(folder.path().join("hud.signals.ron"), text.replace(from, to)).unwrap();
    folder
}

#[test]
fn the_wiring_has_no_warnings() {
    let arena = new_game();
    let (documents, catalogue) = (arena.signals().documents(), arena.signals().catalogue());
    assert_eq!(documents.check(Some(&catalogue)).to_string(), "");
}

#[test]
fn a_check_refuses_what_would_stop_the_game() {
    let catalogue = Catalogue::in_folder(SIGNALS_FOLDER).unwrap();
    for (from, to) in [
        ("with: Pop", "with: Pip"),
        ("with: Pop", "with: ()"),
        ("player_hurt", "ouch"),
        (r#""player_hurt", payload: "int""#, r#""player_hurt", payload: "float""#),
    ] {
        let folder = edited(from, to);
        let report = Documents::read(&folder).unwrap().check(catalogue.as_ref());
        assert_eq!(report.errors().count(), 1, "{report}");
        assert!(Arena::new(7, folder.path()).is_err());
    }
}

#[test]
fn the_catalogue_is_current() {
    let (saved, offered) = (Catalogue::in_folder(SIGNALS_FOLDER), new_game().signals().catalogue());
    assert_eq!(saved.unwrap(), Some(offered), "run `cargo run -p arena -- --export-catalogue`");
}

#[test]
fn reloading_rewires_the_hud_and_leaves_the_fight_alone() {
    let (mut plain, mut rewired) = (new_game(), new_game());
    let folder = edited(r#"(action: "hud.score")"#, r#"(action: "hud.score", with: -1)"#);
    rewired.signals().load_dir(folder.path()).unwrap();
    script::play(&mut plain, 600);
    script::play(&mut rewired, 600);

    let (plain, rewired) = (plain.summary(), rewired.summary());
    assert_ne!(plain.checksum, rewired.checksum);
    assert_eq!((plain.score, plain.enemies), (rewired.score, rewired.enemies));
}

#[test]
fn broken_wiring_is_refused_with_its_place() {
    let folder = edited("with: Siren", "with: Klaxon");
    let message = Arena::new(7, folder.path()).unwrap_err().to_string();
    assert!(message.contains("hud.signals.ron:") && message.contains("Klaxon"), "{message}");
}

#[test]
fn hits_sound_only_now_and_then_and_low_health_is_announced() {
    let (mut arena, calls) = (new_game(), Rc::<RefCell<Vec<String>>>::default());
    let shared = calls.clone();
    let _observer = arena.signals().observe(move |line| {
        if let Event::Action { listener, .. } = &line.event {
            shared.borrow_mut().push(format!("{listener} {}", line.name));
        }
    });
    let count = |call: &str| calls.borrow().iter().filter(|it| *it == call).count();
    while arena.summary().health >= 30 {
        assert_eq!(count("low_health hud.toast"), 0);
        idle(&mut arena, 1);
    }
    assert_eq!([count("low_health hud.toast"), count("low_health audio.play")], [1, 0]);
    idle(&mut arena, 20);
    assert_eq!([count("low_health hud.toast"), count("low_health audio.play")], [1, 1]);
    assert!((2..count("hit_feedback hud.flash")).contains(&count("hit_sound audio.play")));
}

#[test]
fn a_new_game_starts_the_wiring_afresh() {
    let counter = r#"
        (name: "levels", payload: "int", initial: 0),
    ],
    listeners: [
        (name: "welcome", signal: "level_started", once: true,
            responses: [(action: "carrot.add", signal: "levels", with: 1)]),
        (name: "count", signal: "level_started", responses: [(action: "carrot.add", signal: "levels", with: 10)]),"#;
    let mut arena = Arena::new(7, edited("\n    ],\n    listeners: [", counter)).unwrap();
    for _ in 0..2 {
        assert_eq!(arena.signals().property::<i32>("levels").unwrap().get(), 11);
        arena.command(Command::Restart);
    }
}
