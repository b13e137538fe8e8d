//! States that release 0.2 saved.

use carrot_signals_assets::WiringState;

use crate::level::Level;

fn restored(state: &WiringState) -> Level {
    let level = Level::empty();
    level.load(include_str!("../saved-0.2/level.signals.ron")).unwrap();
    level.library.enable_group("cave").detach();
    assert_eq!(level.library.restore_with(state, &mut vec![]).to_string(), "");
    level
}

#[test]
fn a_released_state_restores_whole_and_plays_on_as_it_did_then() {
    let state: WiringState = ron::from_str(include_str!("../saved-0.2/state.ron")).unwrap();
    let saved_again = restored(&state).library.state().unwrap();
    assert_eq!(saved_again.values, state.values);
    for level in [restored(&state), restored(&saved_again)] {
        let (go, wait) = (|| level.go(), |millis| level.wait(millis));
        assert_eq!(
            [go(), wait(2499), go(), wait(1), go(), wait(10_000), go()],
            [
                r#""on""#,
                r#"() () EntityId(107) 11 "fixed" 12 "fixed""#,
                r#""on""#,
                "",
                r#""cool" "on""#,
                "11 12",
                r#""spent" "cool""#
            ]
        );
        assert_eq!(level.library.property::<i32>("count").unwrap().get(), 9);
    }
}

#[test]
fn so_does_one_in_a_format_without_field_names() {
    let save = include_bytes!("../saved-0.2/state.postcard");
    let (state, rest): (WiringState, &str) = postcard::from_bytes(save).unwrap();
    assert_eq!(state, ron::from_str(include_str!("../saved-0.2/state.ron")).unwrap());
    assert_eq!(rest, "the rest of the save");
}
