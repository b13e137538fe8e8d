//! The crate finds its own way through RON text, so it must agree with `ron` and survive slips.

use carrot_signals_assets::{Code, Documents, Literal};

use crate::support::{Game, MAIN, WIRING, assert_says, codes, only_problem};

#[test]
fn every_form_of_value_that_ron_reads_is_taken_whole() {
    let values = r###"'''
        b'''
        '"'
        '\''
        ')'
        b"\x00)"
        r#"a")"#
        br##"a"#"##
        r#a.b-c(1)
        r#None (1)
        (r#a-b: 1)
        Ünï /* /* ) */ */ (x: 1)
        {(1, 2): 3, 'a': [1]}
        Some /* a */ (1)
        1..=5
        -1e-5f32
        +inf"###;
    for value in values.lines().map(str::trim) {
        let text = format!(
            r#"(signals: [(name: "s", payload: "own")], emitters: [(name: "e", value: {value}, signal: "s")])"#
        );
        ron::from_str::<ron::Value>(&text).expect(value);
        let documents = Documents::from_strs([(MAIN, text)]);
        assert_eq!(codes(&documents.check(None)), [Code::Unchecked], "{value}");
        assert_eq!(documents.emitter("e").unwrap().value, Some(Literal::new(value).unwrap()));
    }
}

#[cfg(feature = "edit")]
#[test]
fn attributes_struct_names_and_raw_keys_make_no_difference() {
    let text = r##"# ! [enable(implicit_some)] #![enable(unwrap_newtypes)]
        File(r#signals: Some /* all */ ([Signal(r#name: r#"old"#)]))"##;
    ron::from_str::<ron::Value>(text).unwrap();
    let mut documents = Documents::from_strs([(MAIN, text)]);
    documents.add_signal(MAIN, "new", "none").unwrap();
    assert!(documents.check(None).is_empty());
    assert_eq!(
        Vec::from_iter(documents.names(carrot_signals_assets::Kind::Signal)),
        ["old", "new"]
    );
}

#[test]
fn a_comment_inside_a_value_ends_with_any_line_end() {
    let wiring = WIRING.replace("\"int\"", "\"vec2\"").replace("25", "(1, // east\n 2)");
    for line_end in ["\r\n", "\r"] {
        let game = Game::new(&wiring.replace('\n', line_end));
        assert_eq!(game.emit("spikes"), "Vec2 { x: 1.0, y: 2.0 }");
    }
}

#[test]
fn stray_words_are_one_problem_however_many_they_are() {
    let slips = [
        (r#""Hit points lost""#, "Hit points lost", r#"did you mean `"Hit points lost"`"#),
        (r#""Hit points lost""#, "What's lost", r#"did you mean `"What's lost"`"#),
        ("Hit points", r#"Hit "points""#, "expected `,` here"),
        (r#"name: "game_over""#, r#"name = "game_over""#, "`field: value`"),
        ("// keep small", "# don't make it big", "a comment starts with `//`"),
        ("25", "2,5", "a decimal is written like"),
        ("25", "25 hit points", "not a value of type `int`"),
        ("\n)\n", "\n) the end", "the file to end"),
        ("25", "25;", "not a value of type `int`"),
    ];
    for (good, bad, expected) in slips {
        let problem = only_problem(&WIRING.replacen(good, bad, 1));
        assert_says(format!("{} {}", problem.message, problem.help.unwrap_or_default()), expected);
    }
    assert!(Literal::new("25 points").is_err());
}

#[test]
fn a_file_of_nothing_but_slips_has_a_bounded_report() {
    let report = Documents::from_strs([(MAIN, format!("(signals: [{}])", "1,".repeat(100_100)))]);
    let found = codes(&report.check(None));
    assert_eq!((found.len(), found[0]), (100_001, Code::Limit));

    let named = |bytes| WIRING.replace("healed", &"n".repeat(bytes));
    Game::new(&named(1024));
    assert_eq!(only_problem(&named(1025)).code, Code::Limit);
}

#[test]
fn a_damaged_file_causes_no_panic_and_loads_only_if_ron_reads_it_too() {
    let sample = include_str!("../format-1/combat.signals.ron");
    let scraps = [
        "(", ")", "[", "]", ",", ":", "\"", "'", "\\", "/", "/*", "r#", "é", "\r", "None",
        "Some(1)", "#![a]", "\u{2028}", "x:", "",
    ];
    let (game, mut random, mut loaded) = (Game::empty(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let mut text = sample.to_owned();
        for _ in 0..random.usize(1..3) {
            let start = text.floor_char_boundary(random.usize(..text.len()));
            let end = text.floor_char_boundary(start + random.usize(..4));
            text.replace_range(start..end, scraps[random.usize(..scraps.len())]);
        }
        let documents = Documents::from_strs([(MAIN, &text)]);
        match game.library.load(&documents) {
            Ok(_) => {
                ron::from_str::<ron::Value>(&text.replace('\r', "\n")).expect(&text);
                loaded += 1;
            }
            Err(report) => assert_says(report, MAIN),
        }
        #[cfg(feature = "edit")]
        {
            let mut documents = documents;
            _ = documents.add_response("credits", "none", None);
            _ = documents.swap_responses("bar", 0, 4);
            _ = documents.remove(carrot_signals_assets::Kind::Emitter, "quit");
            _ = documents.add_signal(MAIN, "new", "int");
            _ = documents.move_to(carrot_signals_assets::Kind::Listener, "bar", "b.signals.ron");
        }
    }
    assert!(loaded > 50, "only {loaded} were left sound");
}
