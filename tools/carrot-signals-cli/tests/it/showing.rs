use crate::support::{LOGIC, Project, WIRING};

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

#[test]
fn conditions_times_and_memory_are_shown() {
    let project = Project::new(LOGIC);
    let list = r#"signal    hp       int
signal    keys     int     initially 0
listener  gift     on hp, when below 20 and keys is 0, once, cooldown 0.2 s: carrot.forward with "keys" after 2 s
emitter   pick_up  to keys: add 1
"#;
    assert_eq!(project.carrot(&["list", "."]).out, list);
    let graph = r#"digraph signals {
    rankdir=LR;
    n0 [shape=ellipse, label="hp\nint"];
    n1 [shape=ellipse, label="keys\nint, initially 0"];
    n2 [shape=cds, label="pick_up"];
    n3 [shape=box, label="gift\nonce\ncooldown 0.2 s"];
    n2 -> n1 [label="add 1"];
    n0 -> n3 [label="below 20"];
    n1 -> n3 [label="is 0"] [style=dashed];
    n3 -> n1 [label="after 2 s, carrot.forward"];
}
"#;
    assert_eq!(project.carrot(&["graph", ".", "--format=dot"]).out, graph);
}

#[test]
fn graph_draws_a_neighbourhood_or_a_file() {
    let project = Project::new(WIRING);
    let other =
        r#"(listeners: [(name: "far", signal: "over", responses: [(action: "hud.show")])])"#;
    project.write("b.signals.ron", other);
    let graph =
        |options: &[&str]| project.carrot(&[&["graph", ".", "--format=dot"], options].concat());
    let drawn = |options: &[&str]| {
        let out = graph(options).out;
        let labels =
            out.lines().filter(|it| it.contains("shape=")).map(|it| it.split(['"', '\\']).nth(1));
        (Vec::from_iter(labels.flatten()).join(" "), out.matches("->").count())
    };
    assert_eq!(drawn(&["--around=bar", "--depth=0"]), ("bar".into(), 0));
    assert_eq!(drawn(&["--around=bar", "--depth=1"]), ("damage quit bar hud.show".into(), 3));
    assert_eq!(drawn(&["--around=bar"]), ("damage over spikes quit bar hud.show".into(), 5));
    assert_eq!(drawn(&["--around=hud.show", "--depth=1"]), ("bar hud.show far".into(), 2));
    assert_eq!(drawn(&["--file=b.signals.ron"]), ("over far hud.show".into(), 2));
    graph(&["--around=damge"]).expect(1, &["did you mean `damage`?"]);
    graph(&["--file=c.signals.ron"]).expect(1, &["not one of the signal files"]);
    graph(&["--depth=1"]).expect(2, &["--around"]);
}

#[test]
fn graph_warns_of_more_edges_than_mermaid_draws() {
    let graph = |edges: usize, format: &str| {
        let emitters: String =
            (0..edges).map(|n| format!(r#"(name: "{n}", signal: "s"),"#)).collect();
        let project = Project::new(&format!(r#"(signals: [(name: "s")], emitters: [{emitters}])"#));
        project.carrot(&["graph", ".", "--format", format])
    };
    graph(501, "mermaid").expect(0, &["warning: this graph has 501 edges", "--around"]);
    assert_eq!((graph(500, "mermaid").err, graph(501, "dot").err), Default::default());
}

#[test]
fn long_text_is_cut_to_what_graphviz_takes() {
    for description in ["&".repeat(20_000), "line\n".repeat(4000)] {
        let project = Project::new(&WIRING.replace("Hit points", &description));
        let out = project.carrot(&["graph", ".", "--format=dot"]).out;
        assert!(out.len() < 1500 && out.contains('…'), "{out}");
    }
}

#[test]
fn cases_values_and_rows_are_shown() {
    let project = Project::new(
        r#"(
        for_each: [(id: "a", key: 3)],
        signals: [(name: "key", payload: "int"), (name: "step", was: ["n"], payload: "int", initial: 0)],
        listeners: [(name: "{id} lock", signal: "key", description: "Hard", when: [(chance: 0.5)], random: true, cases: [
            (when: [(is: "{key}"), (signal: "step", is: 0)], responses: [(action: "carrot.add", signal: "step", with: 1)]),
            (responses: [(action: "say", from: "step")]),
        ])],
    )"#,
    );
    let list = r#"signal    key     int
signal    step    int     initially 0  (was n)
listener  a lock  on key, when chance 0.5, at random: [when is 3 and step is 0: carrot.add step with 1] or [say from step]  (row 1)  "Hard"
"#;
    assert_eq!(project.carrot(&["list", "."]).out, list);
    let graph = r#"
    n2 [shape=box, label="a lock\nat random\nHard"];
    n3 [shape=component, label="say"];
    n0 -> n2 [label="chance 0.5"];
    n1 -> n2 [label="case 1: is 0"] [style=dashed];
    n2 -> n1 [label="case 1, is 3: carrot.add 1"];
    n1 -> n2 [label="case 2: is read"] [style=dashed];
    n2 -> n3 [label="case 2: from step"];
}"#;
    project.carrot(&["graph", ".", "--format=dot"]).expect(0, &[graph]);
}
