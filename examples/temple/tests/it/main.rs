//! The temple, played by its scenarios and by the game.

use std::time::Duration;

use carrot_signals_assets::{Catalogue, EntityId, Vec2, scenarios};
use temple::{Calls, SIGNALS_FOLDER, start};

#[test]
fn the_scenarios_pass() {
    let catalogue = Catalogue::in_folder(SIGNALS_FOLDER).unwrap();
    let outcomes = scenarios::run(SIGNALS_FOLDER, catalogue.as_ref()).unwrap();
    assert!(outcomes.have_passed(), "{outcomes}");
}

#[test]
fn the_files_have_no_warnings_against_the_games_catalogue() {
    let (library, exported) = (start().unwrap(), Catalogue::in_folder(SIGNALS_FOLDER).unwrap());
    assert_eq!(exported, Some(library.catalogue()), "run `cargo run -p temple`");
    assert_eq!(library.documents().check(exported.as_ref()).to_string(), "");
}

#[test]
fn it_takes_ten_listener_entries_and_no_emitters() {
    let documents = start().unwrap().documents();
    let entries = documents.listeners().filter(|it| it.row.is_none_or(|row| row.index == 0));
    assert_eq!((entries.count(), documents.emitters().count()), (10, 0));
}

#[test]
fn a_game_that_is_saved_halfway_goes_on_where_it_was() {
    let (before, after, calls) = (start().unwrap(), start().unwrap(), &mut Calls::new());
    before.signal("plate").unwrap().dispatch_with(&EntityId(101), calls);
    before.signal("checkpoint").unwrap().dispatch_with(&Vec2::new(4.0, 2.0), calls);
    [3, 1].iter().for_each(|digit| before.signal("button").unwrap().dispatch_with(digit, calls));
    before.signal("idol_taken").unwrap().dispatch_with(&(), calls);
    before.clock().advance_with(Duration::from_secs(25), calls);
    assert!(after.restore_with(&before.state().unwrap(), calls).is_empty());

    calls.clear();
    after.signal("plate").unwrap().dispatch_with(&EntityId(101), calls);
    [4, 1].iter().for_each(|digit| after.signal("button").unwrap().dispatch_with(digit, calls));
    after.clock().advance_with(Duration::from_secs(5), calls);
    after.signal("died").unwrap().dispatch_with(&(), calls);
    let teleport = format!("player.teleport {:?}", Vec2::new(4.0, 2.0));
    assert_eq!(*calls, ["vault.open ()", "temple.collapse ()", &teleport]);
}
