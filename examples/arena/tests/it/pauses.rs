use arena::{Arena, Command};

use crate::{CUTSCENE, idle, new_game};

fn reasons(arena: &Arena) -> Vec<String> {
    arena.gameplay().holders().iter().map(|holder| holder.reason().to_owned()).collect()
}

#[test]
fn closing_the_menu_does_not_cut_a_cutscene_short() {
    let mut arena = new_game();
    arena.command(Command::ToggleMenu);
    assert_eq!(reasons(&arena), ["cutscene", "menu"]);
    arena.command(Command::ToggleMenu);
    arena.command(Command::Nova);
    idle(&mut arena, 60);
    assert_eq!(reasons(&arena), ["cutscene"]);
    assert_eq!((arena.summary().enemies, arena.summary().bullets), (0, 0));
}

#[test]
fn the_end_of_a_cutscene_does_not_close_the_menu() {
    let mut arena = new_game();
    arena.command(Command::ToggleMenu);
    idle(&mut arena, 2 * CUTSCENE);
    assert_eq!(reasons(&arena), ["menu"]);
    assert_eq!(arena.summary().enemies, 0);

    arena.command(Command::ToggleMenu);
    idle(&mut arena, 60);
    assert!(arena.summary().enemies > 0);
}

#[test]
fn a_player_who_stands_still_loses_and_can_start_again() {
    let mut arena = new_game();
    idle(&mut arena, 3000);
    assert_eq!((arena.summary().health, reasons(&arena)), (0, vec!["game over".to_owned()]));

    arena.command(Command::Restart);
    let fresh = arena.summary();
    assert_eq!((fresh.health, fresh.score, fresh.enemies, fresh.bullets), (100, 0, 0, 0));
    assert_eq!(reasons(&arena), ["cutscene"]);
}
