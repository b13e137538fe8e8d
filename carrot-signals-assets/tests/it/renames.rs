//! State goes by name, and by the old names in `was`.

use crate::{
    level::{Level, wiring},
    support::{assert_says, logged},
};

const BONUS: &str = r#"(name: "bonus", signal: "count", once: true, responses: [
    (action: "int"), (action: "int", delay: 1), (action: "carrot.enable", with: "bonus", delay: 5),
]),"#;

/// The file of [`BONUS`], with the listener and its signal under other names.
fn renamed([listener, signal]: [&str; 2], was: [&str; 2]) -> String {
    let mut file = wiring(BONUS).replace("bonus", listener).replace("count", signal);
    for (name, was) in [listener, signal].into_iter().zip(was) {
        file = file.replace(&format!("name: {name:?}"), &format!("name: {name:?}, was: [{was:?}]"));
    }
    file
}

/// Leaves no handle and no lookup behind.
fn count_up(level: &Level) -> String {
    logged(|log| level.library.any_emitter("up").unwrap().dispatch_with(log))
}

fn value(level: &Level, signal: &str) -> String {
    level.library.any_signal(signal).unwrap().value_text().unwrap()
}

#[test]
fn live_state_follows_was_there_and_back() {
    let level = Level::new(BONUS);
    let _held = (level.library.listener("bonus").unwrap(), level.library.property::<i32>("count"));
    assert_eq!(count_up(&level), "1");
    level.load("(").unwrap_err();

    for _ in 0..2 {
        level.load(&renamed(["prize", "score"], ["bonus", "count"])).unwrap();
    }
    assert_eq!([count_up(&level), value(&level, "score"), level.wait(1000)], ["", "2", "1"]);
    level.load(&renamed(["bonus", "count"], ["prize", "score"])).unwrap();
    assert_eq!([count_up(&level), level.wait(4000), count_up(&level)], ["", "", "4"]);
}

#[test]
fn an_older_save_follows_was_and_without_that_says_what_is_lost() {
    let [before, after, unmarked] = [(); 3].map(|()| Level::new(BONUS));
    count_up(&before);
    let state = before.library.state().unwrap();

    after.load(&renamed(["prize", "score"], ["bonus", "count"])).unwrap();
    assert_eq!(after.library.restore_with(&state, &mut vec![]).to_string(), "");
    assert_eq!([count_up(&after), after.wait(5000), count_up(&after)], ["", "1", "3"]);

    unmarked.load(&renamed(["prize", "score"], ["x", "y"])).unwrap();
    let report = unmarked.library.restore_with(&state, &mut vec![]);
    assert_eq!(report.diagnostics().len(), 2);
    assert_says(report, "list the old name in its `was`");
}

#[test]
fn a_name_that_is_declared_keeps_its_own_state() {
    let level = Level::new("");
    count_up(&level);
    let twin = r#"signals: [(name: "twin", was: ["count"], payload: "int", initial: 0),"#;
    level.load(&wiring("").replace("signals: [", twin)).unwrap();
    level.library.restore_with(&level.library.state().unwrap(), &mut vec![]);
    assert_eq!([value(&level, "count"), value(&level, "twin")], ["1", "0"]);
}

#[test]
fn a_new_asset_inherits_nothing_from_one_that_has_gone() {
    let level = Level::new(BONUS);
    (0..7).for_each(|_| drop(count_up(&level)));
    level.load(&wiring(BONUS).replace("bonus", "chest").replace("count", "keys")).unwrap();
    assert_eq!((&*value(&level, "keys"), level.clock.pending_delays()), ("0", 0));
    assert_eq!(level.library.state().unwrap(), Default::default());
    assert_eq!(count_up(&level), "1");
}

#[test]
fn a_timer_outlasts_the_renaming_of_its_emitter_and_so_does_a_save() {
    let timer = r#"(name: "timer", signal: "count", responses: [
        (action: "int"), (action: "carrot.emit", with: "up", delay: 1),
    ])"#;
    let level = Level::new(timer);
    count_up(&level);
    let state = level.library.state().unwrap();
    let file = wiring(timer).replace(r#""up""#, r#""raise""#);
    level.load(&file.replace(r#"name: "raise""#, r#"name: "raise", was: ["up"]"#)).unwrap();
    assert_eq!(level.wait(2000), "2 3");
    assert_eq!(level.library.restore_with(&state, &mut vec![]).to_string(), "");
    assert_eq!(level.wait(2000), "2 3");
}

#[test]
fn live_state_comes_back_when_renames_are_undone() {
    let first = renamed(["prize", "score"], ["bonus", "count"]);
    let second = renamed(["gift", "points"], ["prize", "score"]);
    let level = Level::new(BONUS);
    level.load(&first).unwrap();
    level.load(&second).unwrap();
    assert_eq!(count_up(&level), "1");
    level.load(&first).unwrap();
    (0..2).for_each(|_| level.reload(BONUS));
    assert_eq!([count_up(&level), level.wait(5000), count_up(&level)], ["", "1", "3"]);
}
