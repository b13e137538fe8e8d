//! Files with a `for_each`.

use carrot_signals_format::{Code, Documents, Field, Kind};

use crate::support::{MAIN, assert_says, edited, only_problem, problems, text};

const DOORS: &str = r#"(for_each: [
        (id: "north", plate: 101, door: 201, tell: "opened", wait: 2, extra: None),
        (id: "south", plate: 102, door: 202, tell: "plate", wait: None, extra: "cave"),
    ],
    signals: [(name: "plate", payload: "entity"), (name: "opened"), (name: "{id} count", payload: "int", initial: 0)],
    listeners: [
        (name: "{id} door", signal: "plate", group: "{extra}", when: [(is: "{plate}")], once: true, responses: [
            (action: "door.open", with: (id: "{door}", label: "{{{id}}} no. {door}"), delay: "{wait}"),
            (action: "carrot.forward", with: "{tell}"),
            (action: "carrot.add", signal: "{id} count", with: 1),
        ]),
        (name: "bell", signal: "opened", responses: [(action: "say", with: "{{ding}}")]),
    ],
)"#;

fn doors() -> Documents {
    Documents::from_strs([(MAIN, DOORS)])
}

#[test]
fn an_entry_with_a_placeholder_in_its_name_is_read_for_each_row() {
    assert_eq!(problems(DOORS), []);
    let files = doors();
    let names = |kind| Vec::from_iter(files.names(kind));
    assert_eq!(names(Kind::Signal), ["plate", "opened", "north count", "south count"]);
    assert_eq!(names(Kind::Listener), ["north door", "south door", "bell"]);

    let [north, south, bell] =
        ["north door", "south door", "bell"].map(|it| files.listener(it).unwrap());
    assert_eq!((north.group.as_deref(), south.group.as_deref()), (None, Some("cave")));
    assert_eq!(
        [north, south].map(|it| it.responses[0].delay.map(|it| it.as_secs())),
        [Some(2), None]
    );
    assert_eq!(south.when[0].value.text(), "102");
    let with = [south, bell].map(|it| it.responses[0].with.as_ref().unwrap().text());
    assert_eq!(with, [r#"(id: 202, label: "{south} no. 202")"#, r#""{ding}""#]);
    assert_eq!(south.responses[2].target(), Some((Kind::Signal, "south count")));

    let (row, file) = (south.row.unwrap(), files.files().next().unwrap());
    assert_eq!((row.index, file.locate(row.at).line, file.locate(row.entry_at).line), (1, 3, 7));
    assert_eq!(bell.row, None);
}

#[test]
fn a_value_may_be_a_list_and_is_never_filled_itself() {
    let file = r#"(for_each: [(id: "a", tests: [(is: "{id}")], say: "\"{id}\"")],
        listeners: [(name: "{id}", signal: "s", when: "{tests}", responses: [(action: "x", with: "{say}!")])])"#;
    let files = Documents::from_strs([(MAIN, file)]);
    let made = files.listener("a").unwrap();
    assert_eq!(made.when[0].value.text(), r#""{id}""#);
    assert_eq!(made.responses[0].with.as_ref().unwrap().parse::<String>().unwrap(), "\"{id}\"!");
}

#[test]
fn braces_are_plain_text_without_a_table_and_an_empty_table_makes_nothing() {
    let names = |head: &str| {
        let file = format!(r#"({head} signals: [(name: "{{id}}"), (name: "{{{{")])"#);
        Vec::from_iter(Documents::from_strs([(MAIN, file)]).names(Kind::Signal).map(String::from))
    };
    assert_eq!(names(""), ["{id}", "{{"]);
    assert_eq!(names("for_each: [],"), ["{"]);
}

#[test]
fn a_problem_points_at_the_entry_and_at_the_row() {
    for (good, bad, cause, lines) in [
        ("102", "true", "not a value of type `entity`", (3, Some(7))),
        ("wait: 2", "wait: -2", "cannot be negative", (2, Some(7))),
        (r#"tell: "opened""#, r#"tell: "opend""#, "did you mean `opened`?", (2, Some(7))),
        ("door: 202", "dor: 202", "no column `door` (did you mean `dor`?)", (8, Some(3))),
        ("{wait}", "{wiat}", "did you mean `wait`?", (8, Some(2))),
        ("group:", "grup:", "did you mean `group`?", (7, Some(2))),
        ("with: 1", "with: 0.5", "a whole number", (10, Some(2))),
        ("{{ding}}", "{ding", "never closed", (12, None)),
        ("{{ding}}", "{id}", "no placeholder in its name", (12, None)),
        ("plate: 101", "plate: 101, plate: 1", "given twice", (2, None)),
    ] {
        let file = DOORS.replacen(good, bad, 1);
        assert_says(only_problem(&file), cause);
        let problem = &problems(&file)[0];
        let template = problem.template.as_ref().map(|it| it.1.line);
        assert_eq!((problem.location.as_ref().unwrap().line, template), lines, "{bad}");
    }

    let report = Documents::from_strs([(MAIN, DOORS.replace("south", "north"))]).check(None);
    let twice = report.errors().next().unwrap();
    let lines = [&twice.related, &twice.template].map(|it| it.as_ref().unwrap().1.line);
    assert_eq!((twice.code, lines), (Code::Duplicate, [2, 3]));
    assert_says(report, "note: for this row\n --> main.signals.ron:3:9");
}

#[test]
fn a_template_may_not_grow_past_the_size_of_a_file() {
    let rows = String::from_iter((0..5000).map(|n| format!("(n: {n}),")));
    let entry = format!(r#"(name: "a{{n}}", description: "{}"),"#, "x".repeat(100_000));
    let by_rows = format!("(for_each: [{rows}], signals: [{entry}{entry}])");
    let (cell, uses) = ("x".repeat(100_000), "{n}".repeat(5000));
    let by_uses = format!(r#"(for_each: [(n: "{cell}")], signals: [(name: "{uses}")])"#);
    for file in [by_rows, by_uses] {
        assert_says(only_problem(&file), "would be larger than 16 MiB");
    }
}

#[test]
fn a_rename_follows_references_into_entries_and_rows() {
    let renamed = |old, new| edited(DOORS, |it| it.rename(Kind::Signal, old, new));
    assert_eq!(renamed("plate", "tile"), DOORS.replace("\"plate\"", "\"tile\""));
    let braced = DOORS.replace("tell: \"opened\"", "tell: \"{x}\"").replace("opened", "{{x}}");
    assert_eq!(renamed("opened", "{x}"), braced);
    assert_eq!(problems(&braced), []);
}

#[test]
fn a_rename_that_would_change_more_is_refused_with_the_place() {
    let refusal = |file: &str, old| {
        let mut files = Documents::from_strs([(MAIN, file)]);
        let error = files.rename(Kind::Signal, old, "new").unwrap_err();
        assert!(!files.is_modified());
        error.to_string()
    };
    assert_says(
        refusal(DOORS, "south count"),
        ":3:9: the signal `south count` is made from this row",
    );
    let by_hand = DOORS.replace(r#"(name: "{id} count""#, r#"(name: "north count""#);
    assert_says(refusal(&by_hand, "north count"), ":10:44: its name is put together here");
    let shared = DOORS.replace("no. {door}", "{tell}");
    assert_says(refusal(&shared, "opened"), ":2:52: this value names it, but");
}

#[test]
fn only_what_is_read_once_can_be_edited_and_its_braces_stay_text() {
    let mut files = doors();
    let refusal = files.set(Kind::Listener, "north door", Field::Once(false)).unwrap_err();
    assert_says(refusal, "is made from this row; change the template in a text editor");

    files.add_response("bell", "say", Some(r#"{"{id}": 1}"#)).unwrap();
    files.duplicate(Kind::Listener, "bell", "{id}").unwrap();
    for path in ["plain.signals.ron", MAIN] {
        files.move_to(Kind::Listener, "{id}", path).unwrap();
        let with = files
            .listener("{id}")
            .unwrap()
            .responses
            .iter()
            .map(|it| it.with.as_ref().unwrap().text());
        assert_eq!(Vec::from_iter(with), [r#""{ding}""#, r#"{"{id}": 1}"#]);
    }
    assert_says(text(&files, MAIN), r#"(name: "{{id}}", signal: "opened""#);
}
