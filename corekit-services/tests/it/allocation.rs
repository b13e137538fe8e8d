use std::cell::OnceCell;

use allocation_counter::measure;

use crate::support::{Named, Probe, setup};

const LONG_TAG: &str = "a tag that is far too long to fit in two words";

#[test]
fn successful_lookups_do_not_allocate() {
    let (game, log) = setup();
    game.register::<dyn Named>(log.probe("plain")).unwrap();
    log.register(&game, "music");
    log.register(&game, LONG_TAG);
    game.register_lazy(move |_| Ok(log.probe("lazy"))).unwrap();
    game.get::<Probe>().unwrap();
    let level = game.child();

    let used = measure(|| {
        for services in [&game, &level, &level.downgrade().upgrade().unwrap()] {
            services.get::<dyn Named>().unwrap();
            services.try_get::<Probe>().unwrap();
            services.get_tagged::<Probe>("music").unwrap();
            services.try_get_tagged::<Probe>(LONG_TAG).unwrap();
            assert_eq!(services.all_tagged::<Probe>().flatten().count(), 2);
        }
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn the_option_form_does_not_allocate_on_a_miss() {
    let level = setup().0.child();
    let used = measure(|| {
        assert!(level.try_get::<Probe>().is_none());
        assert!(level.try_get_tagged::<Probe>(LONG_TAG).is_none());
        assert!(!level.contains_tagged::<Probe>("music"));
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn churning_tags_keeps_memory_flat() {
    let (services, log) = setup();
    let churn = |tags: std::ops::Range<u32>| {
        for tag in tags.map(|number| number.to_string()) {
            services.register_tagged(&tag, log.probe("enemy")).unwrap();
            services.unregister_tagged::<Probe>(&tag).unwrap();
        }
    };
    churn(0..1);
    assert_eq!(measure(|| churn(1..1000)).bytes_current, 0);
}

#[test]
fn a_dropped_provider_leaves_nothing_behind() {
    let used = measure(|| {
        let (game, log) = setup();
        game.register(log.probe("plain")).unwrap();
        log.register(&game.child(), "tagged");
        game.register_lazy::<dyn Named>(move |_| Ok(log.probe("unbuilt"))).unwrap();
    });
    assert!(used.count_total > 0);
    assert_eq!(used.bytes_current, 0);
}

#[test]
fn a_child_with_one_service_takes_under_a_kilobyte() {
    let (game, log) = setup();
    let (probe, level) = (log.probe("level"), OnceCell::new());
    let used = measure(|| level.get_or_init(|| game.child()).register(probe).unwrap());
    assert!((1..1000).contains(&used.bytes_current), "{used:?}");
}

#[test]
fn children_that_have_gone_leave_nothing_in_their_parent() {
    let (game, log) = setup();
    let mut levels = [game.child(), game.child(), game.child()];
    let mut churn = |count| {
        for index in 0..count {
            levels[index % 2] = game.child();
            levels[index % 2].register(log.probe("level")).unwrap();
            drop(log.take());
        }
    };
    churn(10);
    assert_eq!(measure(|| churn(1000)).bytes_current, 0);
}
