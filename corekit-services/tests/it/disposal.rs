use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use corekit_services::{Service, ServiceProvider};

use crate::support::{Named, Probe, setup, tagged};

struct OnDrop(Box<dyn Fn()>);
impl Service for OnDrop {}
impl Drop for OnDrop {
    fn drop(&mut self) {
        self.0();
    }
}

#[test]
fn services_are_disposed_in_reverse_and_the_provider_is_reusable() {
    let (services, log) = setup();
    for _ in 0..2 {
        for name in ["b", "c", "a"] {
            log.register(&services, name);
        }
        assert!(services.dispose_all().is_empty());
        assert_eq!(log.take(), ["a", "c", "b"]);
        assert!(services.is_empty());
    }
}

#[test]
fn an_object_with_several_keys_is_disposed_once_in_its_first_place() {
    let (services, log) = setup();
    let shared = log.probe("shared");
    services.register_tagged("first", shared.clone()).unwrap();
    log.register(&services, "middle");
    services.register::<dyn Named>(shared.clone()).unwrap();
    services.register(shared.clone()).unwrap();
    services.unregister_tagged::<Probe>("first");
    assert_eq!(services.dispose_all(), []);
    assert_eq!(log.take(), ["middle", "shared"]);
    assert_eq!(Rc::strong_count(&shared), 1);
}

#[test]
fn zero_sized_services_are_separate_objects() {
    thread_local!(static DISPOSED: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    struct Unit;
    impl Service for Unit {
        fn dispose(&self) {
            DISPOSED.set(DISPOSED.get() + 1);
        }
    }
    let services = ServiceProvider::new();
    services.register_tagged("a", Rc::new(Unit)).unwrap();
    services.register_tagged("b", Rc::new(Unit)).unwrap();
    assert_eq!(services.dispose_all(), []);
    assert_eq!(DISPOSED.get(), 2);
}

#[test]
fn dropping_the_last_handle_disposes_while_earlier_services_still_resolve() {
    let (services, log) = setup();
    let (weak, seen) = (services.downgrade(), log.clone());
    log.register(&services, "early");
    let looks = log.probe_with("looks", move || {
        seen.push(format!("sees {}", tagged(&weak.upgrade().unwrap()).join(",")));
    });
    services.register_tagged("looks", looks).unwrap();
    log.register(&services, "late");

    let (other, weak) = (services.clone(), services.downgrade());
    drop(services);
    assert!(log.take().is_empty());
    drop(other);
    assert_eq!(log.take(), ["late", "looks", "sees early=early", "early"]);
    assert!(weak.upgrade().is_none());
}

#[test]
fn dispose_may_register_unregister_and_call_dispose_all() {
    let (services, log) = setup();
    log.register(&services, "first");
    log.register(&services, "rescued");
    let (inner, inner_log, last) = (services.clone(), log.clone(), log.probe("last"));
    let again = last.clone();
    let busy = log.probe_with("busy", move || {
        assert_eq!(inner.dispose_all(), []);
        inner.unregister_tagged::<Probe>("rescued").unwrap();
        inner_log.register(&inner, "added");
        inner.register_tagged("again", again.clone()).unwrap();
        inner_log.push("busy ends");
    });
    services.register(busy).unwrap();
    services.register_tagged("last", last).unwrap();
    assert_eq!(services.dispose_all(), []);
    assert_eq!(log.take(), ["last", "busy", "busy ends", "added", "first"]);
    assert!(services.is_empty());
}

#[test]
fn dispose_all_breaks_a_cycle_through_a_strong_handle() {
    let (services, log) = setup();
    let (strong, weak) = (services.clone(), services.downgrade());
    services.register(log.probe_with("a", move || assert!(strong.is_empty()))).unwrap();
    assert!(services.dispose_all().is_empty());
    drop(services);
    assert!(weak.upgrade().is_none());
}

#[test]
fn a_service_or_factory_may_use_the_provider_from_its_drop() {
    let (services, log) = setup();
    let meddler = |name: &'static str| {
        let (services, log) = (services.clone(), log.clone());
        Rc::new(OnDrop(Box::new(move || log.register(&services, name))))
    };
    services.register(meddler("by service")).unwrap();
    services.register(meddler("by duplicate")).unwrap_err();
    let captured = meddler("by factory");
    services.register_lazy_tagged("unbuilt", move |_| Ok(captured.clone())).unwrap();
    assert_eq!(services.dispose_all(), []);
    assert_eq!(log.take(), ["by duplicate", "by service", "by factory"]);
    assert!(services.is_empty());
}

#[test]
fn a_panic_in_dispose_or_drop_does_not_stop_the_rest_and_the_caller_is_told() {
    let (services, log) = setup();
    log.register(&services, "first");
    services.register(Rc::new(OnDrop(Box::new(|| panic!("in {}", "drop".to_owned()))))).unwrap();
    services.register_tagged("bad", log.probe_with("bad", || panic!("in dispose"))).unwrap();
    let dispose_all = || catch_unwind(AssertUnwindSafe(|| services.dispose_all()));

    if cfg!(feature = "std") {
        let failures: Vec<String> = dispose_all().unwrap().iter().map(|f| f.to_string()).collect();
        assert_eq!(
            failures,
            [
                "disposing `it::support::Probe` tagged \"bad\" panicked: in dispose",
                "disposing `it::disposal::OnDrop` panicked: in drop"
            ]
        );
    } else {
        assert_eq!([(); 3].map(|()| dispose_all().is_ok()), [false, false, true]);
    }
    assert_eq!(log.take(), ["bad", "first"]);
    assert!(services.is_empty());
}

#[cfg(feature = "std")]
#[test]
fn the_global_provider_is_per_thread_and_disposed_only_explicitly() {
    use std::sync::mpsc::{Sender, channel};

    struct Reporter(Sender<&'static str>);
    impl Service for Reporter {
        fn dispose(&self) {
            self.0.send("disposed").unwrap();
        }
    }
    impl Drop for Reporter {
        fn drop(&mut self) {
            assert!(!ServiceProvider::global().contains::<Self>());
            self.0.send("dropped").unwrap();
        }
    }

    let (sender, reports) = channel();
    ServiceProvider::global().register(Rc::new(Reporter(sender.clone()))).unwrap();
    let worker = move || ServiceProvider::global().register(Rc::new(Reporter(sender))).unwrap();
    std::thread::spawn(worker).join().unwrap();
    assert!(reports.try_iter().eq(["dropped"]));

    assert_eq!(ServiceProvider::global().dispose_all(), []);
    assert!(reports.try_iter().eq(["disposed", "dropped"]));
}
