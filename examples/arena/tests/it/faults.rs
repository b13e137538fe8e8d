use arena::{Arena, script};

use crate::new_game;

/// One breaks during a command, and one during a frame.
fn with_broken_handlers() -> Arena {
    let arena = new_game();
    let nova = arena.signals().signal::<()>("nova_fired").unwrap();
    let score = arena.signals().signal::<i32>("score_changed").unwrap();
    nova.add(|()| panic!("a broken handler")).detach();
    score.once(|_| panic!("a broken handler")).detach();
    arena
}

#[test]
#[should_panic(expected = "a broken handler")]
fn a_fault_fails_a_test() {
    script::play(&mut with_broken_handlers(), 600);
}

#[test]
fn the_shipped_game_plays_on_as_if_nothing_had_happened() {
    let (mut broken, mut sound) = (with_broken_handlers(), new_game());
    broken.report_faults();
    script::play(&mut broken, 600);
    script::play(&mut sound, 600);
    assert_eq!(broken.summary(), sound.summary());
}
