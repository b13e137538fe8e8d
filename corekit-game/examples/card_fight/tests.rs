use std::time::Duration;

use crate::{END, Fight, play};

#[test]
fn a_game_saved_at_random_and_loaded_at_another_frame_rate_has_the_same_log() {
    let (story, mut rng, mut loads) = (story(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..20 {
        let (mut fight, mut log, mut time) = (Fight::begin(), Vec::new(), Duration::ZERO);
        while time < END {
            time = END.min(time + Duration::from_millis(rng.u64(1..2000)));
            log.extend(play(&mut fight, rng.u32(4..=240), time));
            match fight.save() {
                Ok(file) => (fight, loads) = (Fight::load(&file).unwrap(), loads + 1),
                Err(_) => assert!(fight.cutscene.is_active()),
            }
        }
        assert_eq!(log, story);
    }
    assert!(loads > 200, "{loads}");
}

#[test]
fn the_dead_and_the_scene_leave_nothing_behind() {
    let (mut fight, empty) = (Fight::begin(), Fight::empty());
    play(&mut fight, 20, END);
    let (rats_callbacks, next_turn) = (2, 1);
    assert_eq!(fight.game.events().len(), empty.game.events().len() + rats_callbacks + next_turn);
    assert_eq!(fight.game.ticker().len(), empty.game.ticker().len());
    assert!(!fight.fighting.is_locked());
}

fn story() -> Vec<&'static str> {
    include_str!("story.txt").lines().collect()
}

#[test]
fn the_fight_goes_as_its_story_says() {
    assert_eq!(play(&mut Fight::begin(), 60, END), story());
}
