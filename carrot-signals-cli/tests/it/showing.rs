use crate::support::{Project, WIRING};

#[test]
fn list_has_a_line_for_each_asset() {
    let expected = r#"signal    damage   int     "Hit points"
signal    over     none
listener  bar      on damage, in group hud: hud.show, carrot.emit with "quit"
listener  credits  on over, disabled: wait with 2
emitter   spikes   to damage: 25
emitter   quit     to over
"#;
    assert_eq!(Project::new(WIRING).carrot(&["list", "."]).out, expected);
}

#[test]
fn graph_runs_from_emitters_to_actions() {
    let expected = r#"flowchart LR
    n0(["damage<br>int<br>Hit points"])
    n1(["over"])
    n2>"spikes"]
    n3>"quit"]
    n4["bar<br>group hud"]
    n5[["hud.show"]]
    n6["credits"]
    n7[["wait"]]
    n2 -->|"25"| n0
    n3 --> n1
    n0 --> n4
    n4 --> n5
    n4 -->|"carrot.emit"| n3
    n1 -.->|"disabled"| n6
    n6 -->|"2"| n7
"#;
    let project = Project::new(WIRING);
    assert_eq!(project.carrot(&["graph", "."]).out, expected);
    let dot = [
        r#"n0 [shape=ellipse, label="damage\nint\nHit points"];"#,
        r#"n1 -> n6 [label="disabled"] [style=dashed];"#,
    ];
    project.carrot(&["graph", ".", "--format", "dot"]).expect(0, &dot);
}

#[test]
fn names_stay_text() {
    let project = Project::new(
        r#"(signals: [(name: "\"]\\<b>&lt;\u{1b}\n", description: "`é` _a_ direction TB")])"#,
    );
    let mermaid = "#34;#93;#92;#60;b#62;#38;lt#59;#92;u#123;1b#125;#92;n<br>#96;é#96;#32;#95;a#95;#32;direction#32;TB";
    project.carrot(&["graph", "."]).expect(0, &[&format!("([\"{mermaid}\"])")]);
    project
        .carrot(&["graph", ".", "--format=dot"])
        .expect(0, &[r#"label="\"]\\<b>&amp;lt;\\u{1b}\\n\n`é`"#]);
    project.carrot(&["list", "."]).expect(0, &[r#""]\<b>&lt;\u{1b}\n  none"#]);
}

#[test]
fn files_with_errors_are_shown_as_far_as_they_go_and_fail() {
    let run = Project::new(&WIRING.replace("25", "true")).carrot(&["list", "."]);
    assert_eq!(
        (run.code, run.out.lines().count(), run.err.contains("a.signals.ron:10:58")),
        (1, 6, true)
    );
}
