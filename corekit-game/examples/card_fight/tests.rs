use crate::{Fight, LAST_FRAME, play};

#[test]
fn a_game_loaded_from_any_frame_goes_on_as_the_unbroken_one() {
    let mut unbroken = Fight::begin();
    let whole_story = play(&mut unbroken, LAST_FRAME);
    let ending = unbroken.save().unwrap();

    let (mut fight, mut told, mut refused) = (Fight::begin(), 0, Vec::new());
    for frame in 0..LAST_FRAME {
        told += play(&mut fight, frame).len();
        let Ok(file) = fight.save() else {
            refused.push(frame);
            continue;
        };
        let mut loaded = Fight::load(&file).unwrap();
        assert_eq!(play(&mut loaded, LAST_FRAME), whole_story[told..], "saved in frame {frame}");
        assert_eq!(loaded.save().unwrap(), ending, "saved in frame {frame}");
    }
    let cutscenes = [63..73, 135..175, 205..215];
    assert_eq!(refused, Vec::from_iter(cutscenes.into_iter().flatten()));
}

#[test]
fn the_dead_and_the_scene_leave_nothing_behind() {
    let (mut fight, empty) = (Fight::begin(), Fight::empty());
    play(&mut fight, LAST_FRAME);
    let rats_handlers = 1;
    assert_eq!(fight.game.events().len(), empty.game.events().len() + rats_handlers);
    assert_eq!(fight.game.ticker().len(), empty.game.ticker().len());
    assert!(!fight.fighting.is_locked());
}

#[test]
fn the_fight_goes_as_its_story_says() {
    let story: Vec<_> = include_str!("story.txt").lines().collect();
    assert_eq!(play(&mut Fight::begin(), LAST_FRAME), story);
}
