use corekit_services::ServiceProvider;

use crate::support::{Named, Probe, setup, tagged};

#[test]
fn a_child_falls_back_to_its_ancestors_and_can_shadow_them() {
    let (game, log) = setup();
    let room = game.child().child();
    game.register(log.probe("real")).unwrap();
    assert_eq!(room.get::<Probe>().unwrap().name(), "real");

    room.register(log.probe("fake")).unwrap();
    assert_eq!(room.get::<Probe>().unwrap().name(), "fake");
    assert_eq!(room.parent().unwrap().get::<Probe>().unwrap().name(), "real");

    assert_eq!(room.unregister::<Probe>().unwrap().name(), "fake");
    assert!(room.unregister::<Probe>().is_none());
    assert_eq!(room.get::<Probe>().unwrap().name(), "real");
}

#[test]
fn a_child_disposes_only_what_it_owns() {
    let (game, log) = setup();
    let level = game.child();
    let (borrowed, promoted) = (log.probe("borrowed"), log.probe("promoted"));
    game.register(borrowed.clone()).unwrap();
    level.register::<dyn Named>(borrowed).unwrap();
    level.register(promoted.clone()).unwrap();
    game.register::<dyn Named>(promoted).unwrap();
    log.register(&level, "own");

    drop(level);
    assert_eq!(log.take(), ["own"]);
    drop(game);
    assert_eq!(log.take(), ["promoted", "borrowed"]);
}

#[test]
fn a_borrowed_object_is_not_disposed_again_after_its_owner_has_ended() {
    let (game, log) = setup();
    let level = game.child();
    game.register(log.probe("borrowed")).unwrap();
    level.register::<dyn Named>(level.get::<Probe>().unwrap()).unwrap();
    assert_eq!(game.dispose_all(), []);
    assert_eq!(level.dispose_all(), []);
    assert_eq!(log.take(), ["borrowed"]);
}

#[test]
fn a_parent_outlives_its_children() {
    let (game, log) = setup();
    let level = game.child();
    log.register(&level, "level");
    log.register(&game, "game");
    drop(game);
    assert!(log.take().is_empty());
    drop(level);
    assert_eq!(log.take(), ["level", "game"]);
}

#[test]
fn all_tagged_merges_scopes_and_hides_what_is_shadowed() {
    let (game, log) = setup();
    let level = game.child();
    log.register(&game, "a");
    log.register(&game, "b");
    level.register_tagged("a", log.probe("shadow")).unwrap();
    log.register(&game, "c");
    assert_eq!(tagged(&level), ["b=b", "a=shadow", "c=c"]);
    assert_eq!(tagged(&game), ["a=a", "b=b", "c=c"]);
}

#[test]
fn disposing_a_provider_first_disposes_its_live_children_newest_first() {
    let (game, log) = setup();
    let (old, gone, new) = (game.child(), game.child(), game.child());
    let room = old.child();
    for (scope, name) in [(&new, "new"), (&room, "room"), (&old, "old"), (&game, "game")] {
        log.register(scope, name);
    }
    drop(gone);
    assert_eq!(game.dispose_all(), []);
    assert_eq!(log.take(), ["new", "room", "old", "game"]);
    assert!([old, new, room].iter().all(ServiceProvider::is_empty));
}

#[test]
fn a_scope_that_a_service_holds_is_disposed_first_and_freed() {
    let (game, log) = setup();
    let (managed, selfish) = (game.child(), game.child());
    let weak = [&game, &managed, &selfish].map(ServiceProvider::downgrade);
    let holder = |name, scope: ServiceProvider| log.probe_with(name, move || drop(scope.clone()));
    log.register(&managed, "managed");
    game.register(holder("manager", managed)).unwrap();
    selfish.clone().register(holder("selfish", selfish)).unwrap();

    assert_eq!(game.dispose_all(), []);
    assert_eq!(log.take(), ["selfish", "managed", "manager"]);
    drop(game);
    assert!(weak.iter().all(|scope| scope.upgrade().is_none()));
}

#[test]
fn what_a_dispose_adds_to_a_child_goes_before_the_parents_other_services() {
    let (game, log) = setup();
    let level = game.child();
    log.register(&game, "first");
    let (inner, inner_log) = (level.clone(), log.clone());
    game.register(log.probe_with("adds", move || inner_log.register(&inner, "added"))).unwrap();
    assert_eq!(game.dispose_all(), []);
    assert_eq!(log.take(), ["adds", "added", "first"]);
}

#[test]
fn an_object_that_two_levels_share_is_disposed_once_by_the_last() {
    let (game, log) = setup();
    let (town, shop, music) = (game.child(), game.child(), log.probe("music"));
    town.register(music.clone()).unwrap();
    shop.register::<dyn Named>(music).unwrap();
    drop(town);
    assert!(log.take().is_empty());
    drop(shop);
    assert_eq!(log.take(), ["music"]);
}
