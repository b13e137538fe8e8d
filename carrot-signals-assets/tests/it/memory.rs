//! What a library keeps, and what it gives back.

use allocation_counter::measure;
use carrot_signals_assets::SignalLibrary;

#[test]
fn unloading_forgets_the_signals_that_code_made_and_no_longer_holds() {
    let library = SignalLibrary::new();
    let held = library.create_signal::<i32>("held", "").unwrap();
    let usage = measure(|| {
        (0..1000).for_each(|n| drop(library.create_signal::<i32>(&format!("door {n}"), "")));
        library.unload();
    });
    assert!(usage.bytes_current < 1000, "{usage:?}");
    assert!(held.signal().ptr_eq(library.signal::<i32>("held").unwrap().signal()));
}

#[test]
fn a_dropped_action_leaves_nothing() {
    let library = SignalLibrary::new();
    let register = |n: i32| drop(library.register_action(&format!("door {n}"), |()| {}));
    register(0);
    assert_eq!(measure(|| (1..1000).for_each(register)).bytes_current, 0);
}

#[test]
fn switching_on_many_groups_of_one_signal_takes_little() {
    let library = SignalLibrary::<u32>::default();
    let _count = library.register_action_with("count", |(), count| *count += 1);
    let listener =
        |n| format!(r#"(name: "{n}", signal: "s", group: "{n}", responses: [(action: "count")]),"#);
    let listeners = String::from_iter((0..5000).map(listener));
    library
        .load_strs([("a", format!(r#"(signals: [(name: "s")], listeners: [{listeners}])"#))])
        .unwrap();

    let usage = measure(|| (0..5000).for_each(|n| library.enable_group(&n.to_string()).detach()));
    assert!(usage.bytes_total < 2 << 20, "{usage:?}");
    let mut count = 0;
    library.signal("s").unwrap().dispatch_with(&(), &mut count);
    assert_eq!(count, 5000);
}

#[test]
fn warm_delays_of_text_allocate_nothing_nor_does_dropping_them_with_their_group() {
    let library = SignalLibrary::<usize>::default();
    let _add = library.register_action_with("add", |text: &String, sum| *sum += text.len());
    let clock = library.clock();
    let file = r#"(signals: [(name: "said", payload: "string")], listeners: [
        (name: "echo", signal: "said", responses: [(action: "add", delay: 0.05)]),
        (name: "slow", signal: "said", group: "g", responses: [(action: "add", delay: 1000)]),
    ])"#;
    library.load_strs([("a", file)]).unwrap();
    let (said, _group) = (library.signal::<String>("said").unwrap(), library.enable_group("g"));
    let (word, mut sum) = ("word".to_owned(), 0);
    let mut play = || {
        for _ in 0..1000 {
            said.dispatch_with(&word, &mut sum);
            library.reset_group("g");
            clock.advance_with(std::time::Duration::from_millis(10), &mut sum);
        }
    };
    play();
    assert_eq!(measure(play).count_total, 0);
    assert_eq!(sum, 4 * 1996);
}

#[test]
fn what_a_load_and_a_reload_allocate_grows_in_step_with_the_files() {
    let [small, large] = [500, 5000].map(|count| {
        let library = SignalLibrary::new();
        let _action = library.register_action("act", |()| {});
        let rows = String::from_iter((0..count).map(|n| format!("(n: {n}),")));
        let file = format!(
            r#"(for_each: [{rows}], signals: [(name: "shared"), (name: "s{{n}}")], listeners: [
                (name: "a{{n}}", signal: "shared", responses: [(action: "carrot.send", signal: "s{{n}}")]),
                (name: "b{{n}}", signal: "s{{n}}", responses: [(action: "act")]),
            ])"#
        );
        measure(|| (0..2).for_each(|_| drop(library.load_strs([("a", &file)]).unwrap()))).bytes_total
    });
    assert!(large < 15 * small, "{small} and {large} bytes");
}
