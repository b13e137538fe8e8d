use allocation_counter::measure;
use carrot_signals::Property;

use crate::{Log, note};

type Logged = Property<u32, Log>;

#[test]
fn an_observer_hears_the_value_now_and_each_change_but_no_equal_value() {
    let (hp, mut log) = (Logged::from(100), Log::new());
    hp.set_with(80, &mut log);
    let bar = hp.observe_with(&mut log, note("bar"));
    [80, 70, 70, 80].into_iter().for_each(|value| hp.clone().set_with(value, &mut log));
    drop(bar);
    hp.set_with(1, &mut log);
    assert_eq!((log, hp.get()), (["bar 80", "bar 70", "bar 80"].map(String::from).into(), 1));
}

/// Adds an observer that sets the value to `to` whenever it hears `from`.
fn correct(property: &Logged, log: &mut Log, from: u32, to: u32) {
    let weak = property.downgrade();
    let correct = move |value: &u32, log: &mut Log| {
        if *value == from {
            weak.upgrade().unwrap().set_with(to, log);
        }
    };
    property.observe_with(log, correct).detach();
}

#[test]
fn when_an_observer_sets_it_the_rest_skip_the_stale_value_and_all_hear_the_new() {
    let (hp, mut log) = (Logged::default(), Log::new());
    hp.observe_with(&mut Log::new(), note("before")).detach();
    correct(&hp, &mut log, 150, 100);
    hp.observe_with(&mut Log::new(), note("after")).detach();
    hp.set_with(150, &mut log);
    assert_eq!(log, ["before 150", "before 100", "after 100"]);
}

#[test]
fn an_observer_that_sets_it_in_its_first_call_hears_that_too() {
    let (hp, mut log) = (Logged::from(150), Log::new());
    let weak = hp.downgrade();
    let _clamp = hp.observe_with(&mut log, move |value, log| {
        weak.upgrade().unwrap().set_with(100, log);
        note("clamp")(value, log);
    });
    assert_eq!(log, ["clamp 150", "clamp 100"]);
}

#[test]
fn an_observer_added_among_changes_never_hears_an_older_value() {
    let (hp, mut log) = (Logged::default(), Log::new());
    let weak = hp.downgrade();
    let _meddler = hp.observe_with(&mut log, move |value, log| {
        if let (1, Some(hp)) = (value, weak.upgrade()) {
            [2, 3].into_iter().for_each(|value| hp.set_with(value, log));
            hp.observe_with(log, note("late")).detach();
            hp.set_with(4, log);
        }
    });
    hp.set_with(1, &mut log);
    assert_eq!(log, ["late 3", "late 4"]);
}

#[test]
#[cfg(feature = "std")]
fn a_panic_or_an_endless_quarrel_goes_on_from_set_and_leaves_it_usable() {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    let (hp, mut log) = (Logged::default(), Log::new());
    hp.observe_with(&mut log, |value, _| assert_ne!(*value, 9)).detach();
    correct(&hp, &mut log, 1, 2);
    correct(&hp, &mut log, 2, 1);
    let panic = catch_unwind(AssertUnwindSafe(|| hp.set_with(1, &mut log))).unwrap_err();
    assert!(panic.downcast::<String>().unwrap().contains("endless"));
    hp.set_with(5, &mut log);
    hp.observe_with(&mut log, note("bar")).detach();
    assert!(catch_unwind(AssertUnwindSafe(|| hp.set_with(9, &mut log))).is_err());
    assert_eq!(log, ["bar 5", "bar 9"]);
}

#[test]
fn setting_does_not_allocate_once_warm_even_from_an_observer() {
    let (hp, mut log) = (Logged::default(), Log::new());
    correct(&hp, &mut log, 150, 100);
    hp.set_with(150, &mut log);
    let used = measure(|| (140..160).for_each(|value| hp.set_with(value, &mut log)));
    assert_eq!((used.count_total, hp.get()), (0, 159));
}

/// Keeps `first` and `second` equal, whichever is set.
fn bind<T: Clone + PartialEq>(first: &Property<T>, second: &Property<T>) {
    for (from, to) in [(first, second.downgrade()), (second, first.downgrade())] {
        from.observe(move |value| to.upgrade().unwrap().set(value.clone())).detach();
    }
}

fn clamp(volume: &Property<f32>) {
    let weak = volume.downgrade();
    volume.observe(move |value| weak.upgrade().unwrap().set(value.clamp(0.0, 10.0))).detach();
}

#[test]
fn a_clamp_and_a_two_way_binding_agree_in_either_order_and_from_either_side() {
    for (clamps_first, side) in [(true, 0), (true, 1), (false, 0), (false, 1)] {
        let both = [Property::new(0.0), Property::new(0.0)];
        if clamps_first {
            clamp(&both[0]);
        }
        bind(&both[0], &both[1]);
        if !clamps_first {
            clamp(&both[0]);
        }
        both[side].set(11.0);
        assert_eq!(both.each_ref().map(Property::get), [10.0; 2]);
        both[side].set(f32::NAN);
        assert!(both.iter().all(|it| it.get().is_nan()));
    }
}

#[test]
fn nan_after_nan_is_no_change() {
    let (speed, mut log) = (Property::<f32, Log>::from(1.0), Log::new());
    speed.observe_with(&mut log, |speed, log| log.push(speed.to_string())).detach();
    [f32::NAN, f32::NAN, 2.0].into_iter().for_each(|value| speed.set_with(value, &mut log));
    assert_eq!(log, ["1", "NaN", "2"]);
}

#[test]
fn a_value_that_holds_nan_still_passes_on_its_other_changes() {
    let (position, mirror) = (Property::new((0.0, 0)), Property::new((0.0, 0)));
    bind(&position, &mirror);
    [1, 2].into_iter().for_each(|floor| position.set((f32::NAN, floor)));
    assert_eq!(mirror.get().1, 2);
}
