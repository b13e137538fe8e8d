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
    game.dispose_all();
    level.dispose_all();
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
