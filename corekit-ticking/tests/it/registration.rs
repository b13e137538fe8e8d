use std::any::type_name;
use std::cell::Cell;
use std::rc::Rc;

use corekit_ticking::{AccessError, SharedTickable, Subscription, Tick, TickService};

use crate::support::{Named, Rig, World, ms, named, timed};

#[test]
fn dropping_a_registration_unregisters_and_detaching_does_not() {
    let mut rig = Rig::default();
    rig.ticker.register(named("detached")).detach();
    let scene: Vec<Subscription> = vec![rig.ticker.register(named("scene")).into()];
    assert_eq!(rig.frame(16), ["detached", "scene"]);
    drop(scene);
    assert_eq!((rig.frame(16), rig.ticker.len()), (vec!["detached".into()], 1));
}

#[test]
fn a_paused_service_keeps_its_place_and_gets_no_catch_up() {
    let mut rig = Rig::default();
    let [first, _second] = ["a", "b"].map(|name| rig.ticker.register_fn(timed(name)));
    first.pause();
    first.pause();
    assert_eq!(rig.frame(100), ["b 100/100"]);
    assert!(first.is_paused() && first.is_active() && rig.ticker.len() == 2);
    first.resume();
    assert_eq!(rig.frame(10), ["a 10/10", "b 10/10"]);
}

#[test]
fn resuming_does_not_lift_a_block_nor_the_reverse() {
    let mut rig = Rig::default();
    let service = rig.ticker.register(named("a"));
    let block = service.block();
    service.resume();
    assert_eq!((rig.calls([16]), service.is_paused()), ([0], false));
    service.pause();
    drop(block);
    assert_eq!(rig.calls([16]), [0]);
    service.resume();
    assert_eq!(rig.calls([16]), [1]);
}

#[test]
fn a_service_that_unregisters_itself_is_dropped_by_the_end_of_the_tick() {
    let (ticker, calls) = (TickService::new(), Rc::new(Cell::new(0)));
    let counted = calls.clone();
    let registration = ticker.schedule_fn(corekit_ticking::Schedule::FIXED, move |tick| {
        counted.update(|calls| calls + 1);
        tick.unregister();
    });
    ticker.tick(ms(100));
    assert_eq!((calls.get(), Rc::strong_count(&calls), registration.is_active()), (1, 1, false));
}

#[test]
fn a_stale_registration_does_not_touch_the_service_that_took_its_place() {
    let mut rig = Rig::default();
    let stale = rig.ticker.register(named("old"));
    rig.ticker.clear();
    rig.add(named("new"));
    stale.pause();
    let _block = stale.block();
    assert_eq!(stale.with(|_: &mut Named| ()), Err(AccessError::Gone));
    drop(stale);
    assert_eq!(rig.frame(16), ["new"]);
}

#[test]
fn registrations_and_weak_handles_do_not_keep_the_loop_alive() {
    let ticker = TickService::<World>::default();
    let (registration, weak) = (ticker.register(named("a")), ticker.downgrade());
    assert_eq!(weak.upgrade().unwrap().len(), 1);
    drop(ticker);
    registration.pause();
    assert!(!registration.is_active() && !registration.is_paused() && weak.upgrade().is_none());
    assert_eq!(registration.with(|_: &mut Named| ()), Err(AccessError::Gone));
}

#[test]
fn clear_frees_a_loop_that_its_own_services_hold() {
    let ticker = TickService::new();
    let (weak, [service, timer]) = (ticker.downgrade(), [ticker.clone(), ticker.clone()]);
    ticker.register_fn(move |_| service.clear()).detach();
    ticker.after(ms(1), move |_| timer.clear()).detach();
    ticker.clear();
    drop(ticker);
    assert!(weak.upgrade().is_none());
}

#[test]
fn a_service_is_lent_back_only_as_its_own_type() {
    let mut rig = Rig::default();
    let service = rig.ticker.register(named("old")).with_priority(3);
    assert_eq!(
        service.with(|it: &mut Named| std::mem::replace(&mut it.0, "new".into())).unwrap(),
        "old"
    );
    let wrong = AccessError::WrongType { expected: "u8", found: type_name::<Named>() };
    assert_eq!(service.with(|_: &mut u8| ()), Err(wrong));
    assert_eq!(rig.frame(16), ["new"]);
}

#[test]
fn a_ticking_service_can_borrow_its_neighbours_and_newcomers_but_not_itself() {
    struct Borrower;

    impl corekit_ticking::Tickable<World> for Borrower {
        fn tick(&mut self, tick: &mut Tick<World>) {
            let (newcomer, all) =
                (tick.ticker().register(named("new")), &tick.context.registrations);
            assert_eq!(all[0].with(|_: &mut Self| ()), Err(AccessError::Busy));
            for other in all[1..].iter().chain([&newcomer]) {
                other.with(|it: &mut Named| it.0.push('!')).unwrap();
            }
        }
    }

    let mut rig = Rig::default();
    rig.add(Borrower);
    (0..5).for_each(|number| rig.add(named(number)));
    assert_eq!(rig.frame(16), ["0!", "1!", "2!", "3!", "4!"]);
}

#[test]
fn the_loop_can_be_changed_during_a_loan() {
    let mut rig = Rig::default();
    let lent = rig.ticker.register(named("lent"));
    let replace_all = |service: &mut Named| {
        rig.ticker.clear();
        rig.ticker.register(named(format!("heir of {}", service.0))).detach();
    };
    lent.with(replace_all).unwrap();
    assert_eq!(rig.frame(16), ["heir of lent"]);
}

#[test]
fn a_shared_service_can_be_called_by_others_and_through_a_trait_object() {
    struct Score(Cell<u32>);

    impl SharedTickable for Score {
        fn tick(&self, _: &mut Tick) {
            self.0.update(|score| score * 10);
        }

        fn priority(&self) -> i32 {
            1
        }
    }

    let (ticker, score) = (TickService::new(), Rc::new(Score(Cell::new(0))));
    let (erased, called): (Rc<dyn SharedTickable>, _) = (score.clone(), score.clone());
    let _guards = [ticker.register(erased), ticker.register_fn(move |_| called.0.set(7))];
    ticker.tick(ms(16));
    assert_eq!(score.0.get(), 70);
}

#[test]
fn a_long_chain_of_services_that_own_each_other_drops_without_recursing() {
    let ticker = TickService::new();
    let mut head = Subscription::default();
    for _ in 0..50_000 {
        let next = head;
        head = ticker.register_fn(move |_| assert!(next.is_active())).into();
    }
    drop(head);
    assert!(ticker.is_empty());
}
