use carrot_signals_assets::{Code, WiringState};

use crate::{
    level::{Level, wiring},
    support::{Log, assert_says, codes},
};

const LISTENERS: &str = r#"
    (name: "door", signal: "count", when: [(at_least: 3)], once: true, responses: [(action: "string", with: "door")]),
    (name: "late", signal: "hp", enabled: false, responses: [(action: "string", with: "late")]),
    (name: "slow", signal: "hp", cooldown: 0.3, responses: [(action: "int"), (action: "int", delay: 0.4)]),
    (name: "flip", signal: "go", responses: [
        (action: "carrot.disable", with: "slow"), (action: "carrot.enable", with: "late", delay: 0.1),
        (action: "carrot.enable", with: "slow", delay: 0.2), (action: "carrot.enable", with: "door", delay: 0.4),
    ]),
    (name: "say", signal: "word", responses: [(action: "string", delay: 0.4), (action: "carrot.emit", with: "down")])"#;

const DICE: &str = r#",
    (name: "dice", signal: "go", when: [(chance: 0.8)], random: true, cases: [
        (responses: [(action: "carrot.add", signal: "count", with: 2, delay: 0.3)]),
        (responses: [(action: "carrot.toggle", signal: "quiet", delay: 0.2), (action: "bool", from: "quiet", delay: 0.3)]),
        (responses: [(action: "carrot.send", signal: "hp", from: "count", delay: 0.4)]),
        (when: [(signal: "quiet", is: true)], responses: [(action: "carrot.cancel", with: "say", delay: 0.1)]),
    ])"#;

fn act(level: &Level, random: &mut fastrand::Rng) -> String {
    match random.u8(..8) {
        0 => level.go(),
        1 | 2 => level.dispatch("hp", random.i32(..)),
        3 | 4 => level.emit("up"),
        5 => level.dispatch("word", format!("\"\\{}\n", random.char(..))),
        _ => level.wait(100 * random.u64(..3)),
    }
}

fn restore(level: &Level, state: &WiringState) -> carrot_signals_assets::Report {
    let mut log = Log::new();
    let report = level.library.restore_with(state, &mut log);
    assert_eq!(log, Log::new(), "no listener responds");
    report
}

#[test]
fn a_restored_or_reloaded_game_goes_on_as_the_original_does() {
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let listeners = format!("{LISTENERS}{DICE}");
        let [original, reloaded, restored] = [(); 3].map(|()| Level::new(&listeners));
        for level in [&original, &reloaded] {
            let mut random = random.clone();
            (0..20).for_each(|_| drop(act(level, &mut random)));
        }
        random.u64(..);
        (0..20).for_each(|_| drop(act(&restored, &mut random)));

        reloaded.reload(&listeners);
        let text = ron::to_string(&original.library.state().unwrap()).unwrap();
        assert!(restore(&restored, &ron::from_str(&text).unwrap()).is_empty());
        assert_eq!(restored.library.state().unwrap(), original.library.state().unwrap());
        let [original, reloaded, restored] = [original, reloaded, restored].map(|level| {
            let mut random = random.clone();
            Vec::from_iter((0..30).map(|_| act(&level, &mut random)))
        });
        assert_eq!((&reloaded, &restored), (&original, &original), "seed {seed}: {text}");
    }
}

#[test]
fn a_state_is_restored_after_the_files_have_changed_and_says_what_no_longer_fits() {
    let level = Level::new(LISTENERS);
    level.dispatch("count", 5);
    level.dispatch("heat", 1.5_f32);
    level.dispatch("quiet", true);
    level.dispatch("hp", 7);
    level.dispatch("word", "hello".to_owned());
    let state = level.library.state().unwrap();

    let patched = Level::empty();
    let listeners = LISTENERS
        .replace(r#""door""#, r#""gate""#)
        .replace(
            "cooldown: 0.3, responses: [",
            r#"cooldown: 0.1, responses: [(action: "none", delay: 9),"#,
        )
        .replace(r#""string", delay: 0.4"#, r#""string""#);
    let file = wiring(&listeners)
        .replace("heat", "warmth")
        .replace(r#""bool", initial: false"#, r#""int", initial: 3"#);
    patched.load(&file).unwrap();
    let report = restore(&patched, &state);
    let mut found = codes(&report);
    found.retain(|code| *code != Code::Missing);
    assert_eq!((report.diagnostics().len(), found), (3, vec![Code::WrongType]), "{report}");
    for name in ["signal `heat`", "signal `quiet`", "listener `door`"] {
        assert_says(&report, name);
    }
    let value = |name| patched.library.property::<i32>(name).unwrap().get();
    assert_eq!((value("count"), value("quiet")), (4, 3));
    let heard = [
        patched.dispatch("hp", 1),
        patched.wait(100),
        patched.dispatch("hp", 2),
        patched.wait(300),
    ];
    assert_eq!(heard, ["", "", "2", r#"7 "hello""#]);
}

#[test]
fn a_state_may_be_restored_before_its_group_is_enabled() {
    let listener = r#"(name: "a", signal: "hp", group: "cave", once: true, responses: [(action: "int", delay: 1)])"#;
    let [before, after] = [(); 2].map(|()| Level::new(listener));
    let _cave = before.library.enable_group("cave");
    before.dispatch("hp", 1);
    restore(&after, &before.library.state().unwrap());
    after.wait(5000);
    let _cave = after.library.enable_group("cave");
    after.dispatch("hp", 2);
    assert_eq!([after.wait(999), after.wait(1)], ["", "1"]);

    restore(&after, &WiringState::default());
    after.dispatch("hp", 3);
    assert_eq!(after.wait(1000), "3");
}

#[test]
fn a_delay_is_kept_while_its_scene_has_yet_to_register_the_action() {
    let listener = r#"(name: "a", signal: "hp", responses: [(action: "door.open", delay: 1)])"#;
    let open = |level: &Level| {
        level.library.register_action_with("door.open", |(), log| log.push("open".into()))
    };
    let [before, after] = [(); 2].map(|()| Level::new(listener));
    let scene = open(&before);
    before.dispatch("hp", 1);

    let report = restore(&after, &before.library.state().unwrap());
    assert!(report.is_empty(), "{report}");
    drop(scene);
    before.reload(listener);
    for level in [before, after] {
        let _scene = open(&level);
        assert_eq!(level.wait(1000), "open");
    }
}

#[test]
fn a_response_can_restore_a_checkpoint_and_reload_the_files() {
    for delay in ["", ", delay: 0.5"] {
        let listeners = format!(
            r#"(name: "a", signal: "go", once: true, responses: [(action: "carrot.emit", with: "up"),
                (action: "string", with: "dropped", delay: 1), (action: "die"{delay})]),
            (name: "b", signal: "hp", responses: [(action: "int", delay: 2)])"#
        );
        let level = Level::new(&listeners);
        level.dispatch("hp", 7);
        let (library, checkpoint) = (level.library.downgrade(), level.library.state().unwrap());
        let _die = level.library.register_action_with("die", move |(), log| {
            let library = library.upgrade().unwrap();
            library.load(&library.documents()).unwrap();
            assert!(library.restore_with(&checkpoint, log).is_empty());
            assert_eq!(library.state().unwrap(), checkpoint);
        });
        assert_eq!([level.go(), level.wait(1999), level.wait(501)], ["", "", "7"]);
        assert_eq!(level.library.property::<i32>("count").unwrap().get(), 0);
        assert!(!level.library.listener("a").unwrap().is_spent());
    }
}

#[test]
fn enabling_a_group_after_a_restore_keeps_what_was_restored() {
    let level = Level::new(
        r#"(name: "a", signal: "hp", group: "cave", once: true, responses: [(action: "int", delay: 1)])"#,
    );
    let _first = level.library.enable_group("cave");
    level.dispatch("hp", 1);
    restore(&level, &level.library.state().unwrap());
    let _second = level.library.enable_group("cave");
    assert_eq!([level.dispatch("hp", 2), level.wait(1000)], ["", "1"]);
}

#[test]
fn a_move_to_another_signal_is_saved_and_is_undone_by_an_earlier_state() {
    let listener = r#"(name: "a", signal: "hp", responses: [(action: "int")])"#;
    let [level, other] = [(); 2].map(|()| Level::new(listener));
    let heard = |level: &Level| [level.dispatch("hp", 1), level.dispatch("low", 2)];
    let earlier = level.library.state().unwrap();
    let low = level.library.any_signal("low").unwrap();
    level.library.listener("a").unwrap().set_signal(&low).unwrap();

    let save = postcard::to_stdvec(&level.library.state().unwrap()).unwrap();
    assert!(restore(&other, &postcard::from_bytes(&save).unwrap()).is_empty());
    assert_eq!(heard(&other), ["", "2"]);
    restore(&level, &earlier);
    assert_eq!(heard(&level), ["1", ""]);
}

#[test]
fn the_save_and_the_game_agree_after_an_initial_has_changed() {
    for (is_observed, expected) in [(false, 7), (true, 0)] {
        let [level, later] = [(); 2].map(|()| Level::new(""));
        let count = |level: &Level| level.library.property::<i32>("count").unwrap();
        let _bar = is_observed.then(|| count(&level).observe_with(&mut vec![], |_, _| {}));
        for level in [&level, &later] {
            level.load(&wiring("").replace("initial: 0", "initial: 7")).unwrap();
        }
        restore(&later, &level.library.state().unwrap());
        assert_eq!([count(&level).get(), count(&later).get()], [expected; 2]);
    }
}

#[test]
fn a_pending_value_is_read_with_the_extensions_of_its_file() {
    #[derive(Debug, serde::Deserialize)]
    struct Metres(u8);
    let level = Level::empty();
    let _walk =
        level.library.register_action_with("walk", |it: &Metres, log| log.push(it.0.to_string()));
    let listener = r#"(name: "a", signal: "go", responses: [(action: "walk", with: 3, delay: 1)])"#;
    level.load(&format!("#![enable(unwrap_newtypes)]\n{}", wiring(listener))).unwrap();
    level.go();
    assert!(restore(&level, &level.library.state().unwrap()).is_empty());
    assert_eq!(level.wait(1000), "3");
}
