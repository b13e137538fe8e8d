#![cfg(feature = "std")]

use std::any::type_name;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};

use corekit_ticking::{Fault, FaultKind, Subscription, Tick, Tickable};

use crate::support::{Named, Rig, World, ms, named};

fn watched() -> (Rig, Receiver<Fault>) {
    let (rig, (faults, reported)) = (Rig::default(), channel());
    rig.ticker.set_fault_hook(move |fault| faults.send(fault).unwrap());
    (rig, reported)
}

struct Fragile(u32);

impl Tickable<World> for Fragile {
    fn tick(&mut self, tick: &mut Tick<World>) {
        assert!(self.0 != 1, "ouch");
        tick.context.log.push(self.0.to_string());
    }
}

#[test]
fn a_panicking_service_is_reported_by_type_and_the_others_still_tick() {
    let (mut rig, faults) = watched();
    (0..3).for_each(|number| rig.add(Fragile(number)));
    for _ in 0..2 {
        assert_eq!(rig.frame(16), ["0", "2"]);
        let [fault] = &faults.try_iter().collect::<Vec<_>>()[..] else { panic!("one fault") };
        let expected = (FaultKind::Panic, type_name::<Fragile>(), Some("ouch"));
        assert_eq!((fault.kind(), fault.type_name(), fault.message()), expected);
    }
}

#[test]
fn a_panicking_timer_or_drop_is_reported_once() {
    let (mut rig, faults) = watched();
    let bomb = Subscription::on_drop(|| panic!("bomb"));
    drop(rig.ticker.register_fn(move |_| assert!(bomb.is_active())));
    let _timer = rig.ticker.after(ms(1), |_| panic!("ring"));
    rig.add(named("fine"));
    assert_eq!(rig.calls([16, 16]), [1, 1]);
    let messages: Vec<_> = faults.try_iter().map(|it| it.message().unwrap().to_owned()).collect();
    assert_eq!(messages, ["bomb", "ring"]);
}

#[test]
fn a_tick_inside_a_tick_is_a_fault_that_names_the_line_and_runs_nothing() {
    let (mut rig, faults) = watched();
    let ((), line) = (rig.once(|tick| tick.ticker().tick_with(ms(5), tick.context)), line!());
    rig.add(named("once only"));
    assert_eq!(rig.frame(16), ["once only"]);
    assert_eq!((rig.ticker.time().frame(), rig.ticker.time().elapsed()), (1, ms(16)));
    let fault = faults.try_recv().unwrap();
    assert!(matches!(fault.kind(), FaultKind::NestedTick(_)));
    assert!(fault.to_string().contains(&format!("{}:{line}:", file!())), "{fault}");
}

#[test]
fn a_tick_inside_a_loan_is_such_a_fault_too() {
    let (mut rig, faults) = watched();
    let lent = rig.ticker.register(named("lent"));
    assert!(lent.with(|_: &mut Named| rig.frame(16)).unwrap().is_empty());
    assert!(matches!(faults.try_recv().unwrap().kind(), FaultKind::NestedTick(_)));
}

#[test]
fn a_tick_from_the_drop_of_a_service_that_left_runs_no_extra_frame() {
    let (mut rig, faults) = watched();
    let ticker = rig.ticker.clone();
    let farewell = Subscription::on_drop(move || ticker.tick_with(ms(5), &mut World::default()));
    let leaver = move |tick: &mut Tick<World>| {
        let _held = &farewell;
        tick.unregister();
    };
    rig.ticker.register_fn(leaver).detach();
    rig.frame(16);
    assert_eq!(rig.ticker.time().frame(), 1);
    assert!(matches!(faults.try_recv().unwrap().kind(), FaultKind::NestedTick(_)));
}

#[test]
fn with_no_hook_a_panic_goes_on_from_tick_once_the_frame_is_done() {
    let mut rig = Rig::default();
    rig.once(|tick| {
        tick.ticker().register(named("spawned")).detach();
        panic!("ouch");
    });
    rig.add(named("next"));
    let panic = catch_unwind(AssertUnwindSafe(|| rig.frame(16))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"ouch"));
    assert_eq!(rig.frame(16), ["next", "next", "spawned"]);
}

#[test]
fn dropping_the_loop_reports_each_drop_that_panics() {
    let (rig, faults) = watched();
    for _ in 0..3 {
        let bomb = Subscription::on_drop(|| panic!("bomb"));
        rig.ticker.register_fn(move |_| assert!(bomb.is_active())).detach();
    }
    drop(rig);
    assert_eq!(faults.try_iter().filter(|fault| fault.message() == Some("bomb")).count(), 3);
}

#[test]
fn a_hook_that_ticks_is_not_told_of_its_own_tick() {
    let (mut rig, (kinds, reported)) = (Rig::default(), channel());
    let ticker = rig.ticker.downgrade();
    rig.ticker.set_fault_hook(move |fault| {
        kinds.send(fault.kind()).unwrap();
        ticker.upgrade().unwrap().tick_with(ms(16), &mut World::default());
    });
    (0..3).for_each(|number| rig.add(Fragile(number)));
    assert_eq!(rig.frame(16), ["0", "2"]);
    assert_eq!(reported.try_iter().collect::<Vec<_>>(), [FaultKind::Panic]);
}

#[test]
fn a_chain_of_drops_tells_the_hook_of_its_faults_in_order_whether_or_not_they_are_a_run() {
    for neighbours in [0, 20] {
        let (rig, faults) = watched();
        let owning = |held: Vec<Subscription>| {
            Subscription::from(rig.ticker.register_fn(move |_| assert!(held.len() < 3)))
        };
        // A fault with no hook of its own, which waits for the call around it.
        let misuse = Subscription::on_drop(|| drop(Subscription::on_drop(|| {}).block()));
        let nested = Subscription::on_drop(|| {
            let other = corekit_ticking::TickService::new();
            other.register_fn(|_| panic!("second")).detach();
            other.tick(ms(16));
        });
        let _neighbours = Vec::from_iter((0..neighbours).map(|_| owning(Vec::new())));
        drop(owning(vec![misuse, owning(vec![nested])]));
        let kinds = Vec::from_iter(faults.try_iter().map(|fault| fault.kind()));
        assert!(matches!(kinds[..], [FaultKind::NoCallback(_), FaultKind::Panic]), "{kinds:?}");
    }
}
