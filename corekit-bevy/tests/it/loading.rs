use std::fs;

use bevy::ecs::system::RunSystemOnce;

use crate::support::*;

const BELL: &[u8] = br#"(signals: [(name: "bell")])"#;
const RING: &str =
    r#"(listeners: [(name: "ring", signal: "bell", responses: [(action: "say", with: "ding")])])"#;

fn ring(mut commands: Commands) {
    commands.dispatch("bell", ());
}

fn is_loaded(app: &mut App) -> bool {
    app.world_mut().run_system_once(signals_loaded).unwrap()
}

#[test]
fn a_folder_is_there_for_startup_with_its_subfolders_and_nothing_else() {
    let utf16 = Vec::from_iter(format!("\u{feff}{RING}").encode_utf16().flat_map(u16::to_le_bytes));
    let mut app = app_with_files(&[
        ("a.signals.ron", BELL),
        ("levels/b.signals.ron", &utf16),
        ("~old.signals.ron", b"("),
        (".backup/a.signals.ron", b"("),
        ("notes.ron", b"("),
    ]);
    add_wiring(&mut app, CarrotPlugin::new("memory://signals"));
    assert_eq!(app.add_systems(Startup, ring).play(1), ["ding"]);
    assert_eq!(problems(), NOTHING);
}

#[test]
fn a_list_loads_those_files_alone_and_what_needs_them_waits() {
    let files =
        [("a.signals.ron", BELL), ("b.signals.ron", RING.as_bytes()), ("c.signals.ron", b"(")];
    let mut app = app_with_files(&files);
    let list = ["a.signals.ron", "b.signals.ron"];
    add_wiring(&mut app, CarrotPlugin::new("memory://signals").with_files(list));
    app.add_signal_observer("bell", |_: On<Heard>, mut log: ResMut<Log>| {
        log.0.push("heard".into())
    });
    app.play_until(is_loaded);
    assert_eq!(app.command(|it| it.dispatch("bell", ())), ["ding", "heard"]);
    assert_eq!(problems(), NOTHING);
}

#[test]
fn a_dispatch_before_the_files_have_loaded_is_an_error() {
    let mut app =
        wired_app(r#"(signals: [(name: "bell")], emitters: [(name: "rope", signal: "bell")])"#);
    app.command(|it| it.dispatch("bell", ()));
    assert_problem(&["loading.rs", "cannot dispatch `bell`", "have not loaded", "signals_loaded"]);
    app.command(|it| it.emit("rope"));
    assert_problem(&["cannot fire `rope`", "have not loaded"]);
}

#[test]
fn a_broken_file_is_logged_with_its_place_and_the_app_goes_on() {
    let mut app = wired_app("(\n listeners: [(name: \"a\", signal: \"bel\")])");
    app.play(3);
    assert_problem(&["ERROR", "a.signals.ron:2", "bel"]);
    assert!(!is_loaded(&mut app));
}

#[test]
fn an_action_that_the_app_lacks_is_a_warning() {
    let file = r#"(signals: [(name: "a")], listeners: [(name: "b", signal: "a", responses: [(action: "sya")])])"#;
    let mut app = wired_app(file);
    app.play(3);
    assert_problem(&["WARN", "sya"]);
    assert!(is_loaded(&mut app));
}

#[test]
fn a_missing_file_or_an_empty_folder_is_named() {
    let mut app = app_with_files(&[("notes.txt", b"")]);
    app.add_plugins(CarrotPlugin::new("memory://signals")).play(1);
    assert_problem(&["memory://signals", "no `*.signals.ron`", "with_files"]);

    let mut app = app_with_files(&[("a.signals.ron", BELL)]);
    app.add_plugins(CarrotPlugin::new("memory://signals").with_files(["b.signals.ron"]));
    app.play_until(|_| problems().iter().any(|it| it.contains("b.signals.ron")));
    assert!(!is_loaded(&mut app));
}

#[test]
fn a_game_that_ships_processed_assets_reads_those() {
    let (folder, mut app) = (tempfile::tempdir().unwrap(), bare_app());
    fs::create_dir(folder.path().join("signals")).unwrap();
    fs::write(folder.path().join("signals/a.signals.ron"), BELL).unwrap();
    let processed_file_path = folder.path().to_str().unwrap().into();
    app.add_plugins(AssetPlugin { mode: AssetMode::Processed, processed_file_path, ..default() });
    app.add_plugins(CarrotPlugin::new("signals")).play_until(is_loaded);
    assert!(app.world().signal_library().any_signal("bell").is_some());
}

#[test]
#[should_panic = "add `AssetPlugin` before `CarrotPlugin`"]
fn the_plugin_names_what_it_needs() {
    bare_app().add_plugins(CarrotPlugin::new("signals"));
}

#[test]
fn a_dispatch_without_the_plugin_names_it() {
    game_app().command(|it| it.dispatch("bell", ()));
    assert_problem(&["add `CarrotPlugin`"]);
}
