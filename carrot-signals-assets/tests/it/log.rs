//! What the log says, and what it spares its reader.

use std::{cell::RefCell, rc::Rc};

use carrot_signals_assets::{EntityId, Subscription, Vec2, log::Event};

use crate::{
    level::{Level, wiring},
    support::Log,
};

/// Each line but the dispatches, with its time.
fn record(level: &Level) -> (Rc<RefCell<Log>>, Subscription) {
    let log = Rc::<RefCell<Log>>::default();
    let shared = log.clone();
    let observer = level.library.observe(move |line| {
        if !matches!(line.event, Event::Dispatch(_)) {
            shared.borrow_mut().push(format!("{} {line}", line.seconds()));
        }
    });
    (log, observer)
}

#[test]
fn a_listener_that_is_off_says_why() {
    let level = Level::new(
        r#"(name: "a", signal: "go", group: "cave", responses: [(action: "none")]),
        (name: "b", signal: "go", enabled: false, responses: [(action: "none")]),
        (name: "c", signal: "go", when: [(chance: 0)], responses: [(action: "none")]),
        (name: "d", signal: "go", cases: [(when: [(signal: "count", is: 1)], responses: [(action: "none")])])"#,
    );
    let (log, _observer) = record(&level);
    level.go();
    let expected = [
        "0.00 s a stayed silent: its group cave is off",
        "0.00 s b stayed silent: disabled",
        "0.00 s c stayed silent: its chance of 0 did not come up",
        "0.00 s d stayed silent: none of its cases holds",
    ];
    assert_eq!(log.take(), expected);
}

#[test]
fn repeated_silences_are_folded_until_the_listener_responds_or_a_tool_asks() {
    let level =
        Level::new(r#"(name: "a", signal: "go", once: true, responses: [(action: "none")])"#);
    level.go();
    let (log, _observer) = record(&level);
    (0..900).for_each(|_| drop((level.wait(10), level.go())));
    level.library.any_signal("go").unwrap().dispatch_text("", &mut vec![]).unwrap();
    level.library.listener("a").unwrap().set_enabled(true);
    (0..2).for_each(|_| drop(level.go()));
    let silent = |time, more| format!("{time} s a stayed silent: has responded once already{more}");
    let expected = [
        silent("0.01", ""),
        silent("0.02", ""),
        silent("0.03", " (3 times in a row; more are folded)"),
        silent("0.10", " (10 times in a row)"),
        silent("1.00", " (100 times in a row)"),
        silent("9.00", ""),
        "9.00 s none() called by a".into(),
        silent("9.00", ""),
    ];
    assert_eq!(log.take(), expected);
}

#[test]
fn the_doors_that_a_plate_is_not_for_are_one_line() {
    let door = |n| {
        format!(
            r#"(name: "door {n}", signal: "hp", when: [(is: {n})], once: true, responses: [(action: "int")]),"#
        )
    };
    let level = Level::new(&String::from_iter((0..12).map(door)));
    level.dispatch("hp", 3);
    let (log, _observer) = record(&level);
    [3, 7].into_iter().for_each(|plate| drop(level.dispatch("hp", plate)));
    let others = "0.00 s 11 listeners stayed silent: they are for other values of hp";
    let spent = "0.00 s door 3 stayed silent: has responded once already";
    assert_eq!(log.take(), [others, spent, others, "0.00 s int(7) called by door 7"]);
}

#[test]
fn values_are_shown_as_files_write_them_and_delays_name_their_target() {
    let listeners = r#"(name: "a", signal: "who", responses: [
        (action: "entity"), (action: "vec2", from: "spot"), (action: "hit", with: (element: Fire(2))),
        (action: "carrot.add", signal: "count", with: 2, delay: 1), (action: "carrot.emit", with: "up", delay: 9),
    ])"#;
    let signals = r#"signals: [(name: "who", payload: "entity"), (name: "spot", payload: "vec2", initial: (0, 0)),"#;
    let level = Level::empty();
    level.load(&wiring(listeners).replace("signals: [", signals)).unwrap();
    level.dispatch("spot", Vec2::new(1.0, 2.5));
    let (log, _observer) = record(&level);
    level.dispatch("who", EntityId(107));
    level.wait(1500);
    let expected = [
        "0.00 s entity(107) called by a",
        "0.00 s vec2((1.0, 2.5)) called by a",
        "0.00 s hit((element: Fire(2))) called by a",
        r#"0.00 s carrot.add("count", 2) will be called by a in 1 s"#,
        r#"0.00 s carrot.emit("up") will be called by a in 9 s"#,
        r#"1.00 s carrot.add("count", 2) called by a"#,
    ];
    assert_eq!(log.take(), expected);
    assert_eq!(level.library.any_signal("spot").unwrap().value_text().unwrap(), "(1.0, 2.5)");
}

#[test]
fn two_signals_with_as_many_doors_are_each_folded() {
    let door = |(signal, n)| {
        format!(
            r#"(name: "{signal} {n}", signal: "{signal}", when: [(is: {n})], responses: [(action: "int")]),"#
        )
    };
    let level = Level::new(&[("hp", 1), ("hp", 2), ("low", 1), ("low", 2)].map(door).concat());
    let (log, _observer) = record(&level);
    (0..9).for_each(|_| drop([level.dispatch("hp", 0), level.dispatch("low", 0)]));
    assert_eq!(log.take().len(), 6);
}
