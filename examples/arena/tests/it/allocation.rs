use allocation_counter::measure;
use arena::{Command, script};

use crate::new_game;

/// Most of the first level, with both cutscenes, the menu, novas and slow motion. Starting a level
/// allocates, since it makes a new scope and a script.
const FRAMES: u64 = 2200;

/// The count covers whole frames, so it holds for the game's code as well as the library's.
#[test]
fn a_warm_level_allocates_nothing() {
    let mut arena = new_game();
    // Well into the second level, whose crowds are larger than any in the first.
    let warming = measure(|| script::play(&mut arena, 2 * FRAMES));
    assert!(warming.count_total > 0);

    arena.command(Command::Restart);
    let warm = measure(|| script::play(&mut arena, FRAMES));
    let end = arena.summary();
    assert!(
        end.level == 1 && end.progress > 0.9 && end.enemies > 1000 && end.score > 1000,
        "{end}"
    );
    assert_eq!(warm.count_total, 0);
}
