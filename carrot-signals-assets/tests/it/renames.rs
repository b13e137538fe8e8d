//! Renaming assets while the game runs.

use carrot_signals_assets::{Code, Report, Severity};

use crate::{
    level::{Level, wiring},
    support::assert_says,
};

const BONUS: &str = r#"(name: "bonus", signal: "count", once: true, responses: [
    (action: "int"), (action: "int", delay: 1), (action: "carrot.enable", with: "bonus", delay: 5),
]),"#;

fn renames(report: &Report) -> Vec<Severity> {
    let found = report.diagnostics().iter().filter(|it| it.code == Code::Renamed);
    found.map(|it| it.severity).collect()
}

/// Leaves no handle and no lookup behind.
fn fire(level: &Level, emitter: &str) -> String {
    let emitter = level.library.any_emitter(emitter).unwrap();
    crate::support::logged(|log| emitter.dispatch_with(log))
}

fn value(level: &Level, signal: &str) -> String {
    level.library.any_signal(signal).unwrap().value_text().unwrap()
}

#[test]
fn state_follows_a_rename_there_and_back() {
    let (old, level) = (wiring(BONUS), Level::new(BONUS));
    let _held = level.library.listener("bonus").unwrap();
    assert_eq!(fire(&level, "up"), "1");
    level.load("(").unwrap_err();

    let report = level.load(&old.replace("bonus", "prize").replace("count", "score")).unwrap();
    assert_eq!(renames(&report), [Severity::Note; 2]);
    assert_says(report, "`bonus` is taken to be renamed `prize`");
    assert_eq!([fire(&level, "up"), value(&level, "score"), level.wait(1000)], ["", "2", "1"]);

    level.load(&old).unwrap();
    assert_eq!([fire(&level, "up"), level.wait(4000), fire(&level, "up")], ["", "", "4"]);
    let state = level.library.state().unwrap();
    assert_eq!((state.values.len(), state.listeners.len()), (1, 1));
}

#[test]
fn a_value_that_the_game_reads_stays_under_its_old_name_too() {
    let level = Level::new("");
    let count = level.library.property::<i32>("count").unwrap();
    fire(&level, "up");
    level.load(&wiring("").replace("count", "score")).unwrap();
    assert_eq!((count.get(), &*value(&level, "score")), (1, "1"));
}

#[test]
fn a_doubtful_rename_is_a_warning_and_can_be_undone() {
    let named = |name| BONUS.replace("bonus", name);
    for (after, paid) in [(named("x") + &named("y"), "2 2"), (named("x").replace('5', "6"), "2")] {
        let level = Level::new(BONUS);
        fire(&level, "up");
        let report = level.load(&wiring(&after)).unwrap();
        assert_eq!((renames(&report), &*fire(&level, "up")), (vec![Severity::Warning], paid));
        level.reload(BONUS);
        assert_eq!([fire(&level, "up"), level.wait(1000)], ["", "1"]);
    }
}

#[test]
fn a_twin_in_another_file_is_no_rename() {
    let level = Level::new(BONUS);
    fire(&level, "up");
    let next = wiring(BONUS).replace("bonus", "prize").replace("count", "score");
    let report = level.library.load_strs([("next.signals.ron", next)]).unwrap();
    assert_eq!((renames(&report), &*fire(&level, "up")), (vec![], "1"));
}
