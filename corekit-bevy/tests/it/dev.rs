use std::{fs, path::Path};

use corekit_bevy::assets::Catalogue;
use tempfile::TempDir;

use crate::support::*;

const FILE: &str = r#"(
    signals: [(name: "bell"), (name: "horn")],
    listeners: [(name: "ring", signal: "bell", responses: [(action: "say", with: "ding")])],
)"#;

fn folder_with(text: &str) -> TempDir {
    let assets = tempfile::tempdir().unwrap();
    fs::create_dir(assets.path().join("signals")).unwrap();
    write(&assets, "a", text);
    assets
}

fn write(assets: &TempDir, name: &str, text: &str) {
    fs::write(assets.path().join(format!("signals/{name}.signals.ron")), text).unwrap();
}

fn app_in(assets: &TempDir, plugin: CarrotPlugin) -> App {
    let mut app = bare_app();
    app.add_plugins(AssetPlugin { file_path: assets.path().to_str().unwrap().into(), ..default() });
    add_wiring(&mut app, plugin);
    app.play(1);
    app
}

fn app(assets: &TempDir) -> App {
    app_in(assets, CarrotPlugin::new("signals"))
}

fn rings(sound: &'static str) -> impl Fn(&mut App) -> bool {
    move |app| app.command(|it| it.dispatch("bell", ())) == [sound]
}

fn catalogue(assets: &Path) -> Catalogue {
    Catalogue::in_folder(assets.join("signals")).unwrap().unwrap()
}

#[test]
fn a_saved_file_reloads_and_a_broken_one_leaves_the_last_good_wiring() {
    let assets = folder_with(FILE);
    let mut app = app(&assets);
    write(&assets, "a", &FILE.replace("ding", "dong"));
    app.play_until(rings("dong"));
    assert_eq!(problems(), NOTHING);
    write(&assets, "a", "(");
    app.play_until(|_| problems().iter().any(|it| it.contains("a.signals.ron:1")));
    assert!(rings("dong")(&mut app));
}

#[test]
fn files_that_were_broken_at_the_start_are_reported_once_and_load_when_mended() {
    let assets = folder_with("(");
    let mut app = app(&assets);
    app.add_signal_observer("horn", |_: On<Heard>, mut log: ResMut<Log>| log.0.push("toot".into()));
    app.play(3);
    assert_problem(&["a.signals.ron:1"]);
    write(&assets, "a", FILE);
    app.play_until(rings("ding"));
    assert_eq!(app.command(|it| it.dispatch("horn", ())), ["toot"]);
}

#[test]
fn a_second_copy_of_the_game_has_no_link_but_still_reloads() {
    let assets = folder_with(FILE);
    let [_first, mut second] = [(); 2].map(|()| app(&assets));
    assert_problem(&["tools cannot attach"]);
    write(&assets, "a", &FILE.replace("ding", "dong"));
    second.play_until(rings("dong"));
}

#[test]
fn the_catalogue_has_the_actions_and_keeps_what_earlier_runs_sent_while_the_files_have_it() {
    let assets = folder_with(FILE);
    let sent = || Vec::from_iter(catalogue(assets.path()).uses.unwrap().signals.into_keys());
    for signal in ["horn", "bell"] {
        let mut app = app(&assets);
        app.command(move |it| it.dispatch(signal, ()));
        app.play(1);
    }
    assert_eq!(catalogue(assets.path()).actions[0].name, "say");
    assert_eq!(sent(), ["bell", "horn"]);
    write(&assets, "a", "(");
    drop(app(&assets));
    assert_eq!(sent(), ["bell", "horn"]);
    write(&assets, "a", &FILE.replace("horn", "drum"));
    drop(app(&assets));
    assert_eq!(sent(), ["bell"]);
}

#[test]
fn a_file_that_the_list_lacks_is_a_warning() {
    let assets = folder_with(FILE);
    write(&assets, "b", "()");
    let mut app = app_in(&assets, CarrotPlugin::new("signals").with_files(["a.signals.ron"]));
    app.play_until(|app| app.world().signal_library().documents().files().len() == 2);
    assert_problem(&["b.signals.ron is not in `with_files`"]);
}
