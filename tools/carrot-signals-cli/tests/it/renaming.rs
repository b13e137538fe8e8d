use crate::support::{LOGIC, Project, WIRING};

#[test]
fn a_rename_reaches_every_file_and_changes_nothing_else() {
    let project = Project::new(WIRING);
    let other = "(emitters:[(name:\"lava\",signal : \"damage\",value:1)] , ) // \r\n";
    project.write("b.signals.ron", other);
    project
        .carrot(&["rename", ".", "damage", "урон"])
        .expect(0, &["3 references", "b.signals.ron"]);
    project
        .carrot(&["rename", ".", "quit", "leave"])
        .expect(0, &["the emitter `quit` and 1 reference "]);
    assert_eq!(
        project.read("a.signals.ron"),
        WIRING.replace("\"damage", "\"урон").replace("quit", "leave")
    );
    assert_eq!(project.read("b.signals.ron"), other.replace("damage", "урон"));
    project.carrot(&["rename", ".", "quit", "leave"]).expect(1, &["may be done already"]);
}

#[test]
fn a_name_of_two_kinds_needs_the_kind() {
    let project = Project::new(&WIRING.replace("quit", "over"));
    project.carrot(&["rename", ".", "over", "quit"]).expect(2, &["--kind emitter"]);
    project.carrot(&["rename", ".", "over", "quit", "--kind", "emitter"]).expect(0, &[]);
    assert_eq!(project.read("a.signals.ron"), WIRING);
}

#[test]
fn a_refused_rename_writes_nothing() {
    let project = Project::new(WIRING);
    project.carrot(&["rename", ".", "damage", "over"]).expect(1, &["already exists"]);
    project.carrot(&["rename", ".", "spiks", "pit"]).expect(1, &["did you mean `spikes`"]);
    project.write("signals.catalogue.ron", r#"(signals: [(name: "wind", payload: "int")])"#);
    project.carrot(&["rename", ".", "damage", "wind"]).expect(1, &["the game makes a signal"]);
    project.write("b.signals.ron", r#"(emitters: [(name: "lava", signl: "damage")])"#);
    project.carrot(&["rename", ".", "damage", "hurt"]).expect(1, &["b.signals.ron:1:28"]);
    assert_eq!(project.read("a.signals.ron"), WIRING);
}

#[test]
fn a_rename_reaches_conditions_and_forwards() {
    let project = Project::new(LOGIC);
    project.carrot(&["rename", ".", "keys", "gems"]).expect(0, &["3 references"]);
    assert_eq!(
        project.read("a.signals.ron"),
        LOGIC.replace("keys", "gems").replace("initial: 0", r#"initial: 0, was: ["keys"]"#)
    );
}

#[test]
fn what_the_game_asks_for_is_renamed_only_by_force() {
    let project = Project::new(WIRING);
    project.carrot(&["rename", ".", "quit", "leave"]).expect(0, &["Any game code"]);
    project.write(
        "signals.catalogue.ron",
        r#"(version: 2, uses: Some((signals: {"damage": "int"})))"#,
    );
    let said = project.carrot(&["rename", ".", "leave", "quit"]);
    assert!(said.code == 0 && !said.out.contains("code"), "{said:?}");
    project
        .carrot(&["rename", ".", "damage", "hurt"])
        .expect(1, &["asks for the signal", "--force"]);
    assert_eq!(project.read("a.signals.ron"), WIRING);
    project.carrot(&["rename", ".", "damage", "hurt", "--force"]).expect(0, &["change it"]);
    assert_eq!(
        project.read("a.signals.ron"),
        WIRING.replace("\"damage", "\"hurt").replace("points\"", r#"points", was: ["damage"]"#)
    );
}

#[test]
fn a_rename_reaches_the_scenarios_or_writes_nothing() {
    let scenario = |signal: &str, emitter: &str| {
        format!(
            r#"[(name: "damage", steps: [(send: "{signal}", with: 1), (emit: "{emitter}"), // quit
                (signal: "{signal}", is: 1), (expect: [(action: "damage", with: "quit")])])]"#
        )
    };
    let project = Project::new(WIRING);
    project.write("a.tests.ron", &scenario("damage", "quit"));
    project.carrot(&["rename", ".", "damage", "hurt"]).expect(0, &["a.tests.ron"]);
    project.carrot(&["rename", ".", "quit", "leave"]).expect(0, &["a.tests.ron"]);
    assert_eq!(project.read("a.tests.ron"), scenario("hurt", "leave"));

    let (path, wiring) = (project.0.path().join("a.tests.ron"), project.read("a.signals.ron"));
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    project.carrot(&["rename", ".", "hurt", "ouch"]).expect(1, &["nothing was renamed"]);
    assert_eq!(project.read("a.signals.ron"), wiring);
}
