use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use allocation_counter::measure;
use corekit_events::{Event, EventBus, Flow, Subscription};

use crate::support::{Blow, Bus, Log, fired, flushed, note};

fn named(name: &'static str) -> impl Fn(&Blow, &mut Log) {
    move |_, log| log.push(name.into())
}

#[derive(Clone, Debug, PartialEq)]
struct Died(u64);

impl Event for Died {
    fn target(&self) -> Option<u64> {
        Some(self.0)
    }
}

#[test]
fn only_the_targets_handlers_join_the_general_ones_which_go_first_on_a_tie() {
    let bus = Bus::default();
    for (name, target, priority) in [
        ("d", Some(1), 0),
        ("x", Some(2), 0),
        ("e", None, 5),
        ("c", None, 0),
        ("a", Some(1), -2),
        ("b", None, -1),
        ("f", Some(1), i32::MAX),
    ] {
        let handlers = target.map_or((*bus).clone(), |target| bus.at(target));
        handlers.subscribe_with(named(name)).with_priority(priority).detach();
    }
    assert_eq!(fired(&bus, Blow(1, 0)).concat(), "abcdef");
    assert_eq!(fired(&bus, Blow(3, 0)).concat(), "bce");
    bus.enqueue(Blow(2, 0)).unwrap();
    assert_eq!(flushed(&bus).concat(), "bcxe");
    assert_eq!(
        [bus.subscriber_count::<Blow>(), bus.at(1).subscriber_count::<Blow>(), bus.len()],
        [3, 3, 7]
    );
}

#[test]
fn a_targeted_handler_can_consume_and_one_added_meanwhile_waits_for_the_next_fire() {
    let bus = Bus::default();
    let enemy = bus.at(1);
    let _late = bus.subscribe_with(named("late")).with_priority(1);
    let _adder = bus.once(move |_: &Blow| enemy.intercept(|_: &Blow| Flow::Consumed).detach());
    assert_eq!([fired(&bus, Blow(1, 0)).len(), fired(&bus, Blow(1, 0)).len()], [1, 0]);
}

#[test]
fn clearing_a_target_removes_all_its_callbacks_at_once_and_no_others() {
    let (bus, captured) = (Bus::default(), Rc::new(()));
    let (enemy, held) = (bus.at(1), captured.clone());
    let guards = [
        enemy.subscribe(move |_: &Died| assert!(Rc::strong_count(&held) > 0)),
        enemy.modify(|_: &mut Died| Flow::Consumed),
        enemy.subscribe_with(named("too late")).with_priority(1),
        bus.at(2).subscribe_with::<Died>(note("")),
    ];
    let mut deaths = enemy.listen::<Died>();
    bus.once(move |_: &Blow| enemy.clear()).detach();
    assert!(fired(&bus, Blow(1, 0)).is_empty());
    assert_eq!(guards.each_ref().map(Subscription::is_active), [false, false, false, true]);
    assert_eq!((Rc::strong_count(&captured), bus.len()), (1, 1));
    let poll = std::pin::Pin::new(&mut deaths.next()).poll(&mut Context::from_waker(Waker::noop()));
    assert_eq!(poll, Poll::Ready(None));
}

#[test]
fn a_stale_guard_does_not_touch_the_next_target_to_come() {
    let bus = Bus::default();
    let stale = bus.at(1).subscribe_with(named("old"));
    bus.at(1).clear();
    let _new = bus.at(2).subscribe_with(named("new"));
    let _block = stale.block();
    drop(stale);
    assert_eq!([fired(&bus, Blow(1, 0)), fired(&bus, Blow(2, 0))].concat(), ["new"]);
}

#[test]
fn targets_with_no_handlers_left_hold_no_memory_however_they_lost_them() {
    let bus = EventBus::new();
    let crowd = |count: u64| {
        let owner = Rc::new(());
        let guards = Vec::from_iter((0..count).map(|id| match id % 4 {
            0 | 1 => bus.at(id).subscribe(move |blow: &Blow| assert_eq!(blow.0, id)),
            2 => bus.at(id).once(|_: &Blow| {}),
            _ => bus.at(id).subscribe_bound(&owner, |(), _: &Blow| {}),
        }));
        (0..count).step_by(4).for_each(|id| bus.at(id).clear());
        (2..count).step_by(4).for_each(|id| bus.fire(&Blow(id, 0)));
        bus.remove_bound(&owner);
        assert_eq!(bus.len() as u64, count / 4);
        drop(guards);
    };
    crowd(1000);
    let used = measure(|| crowd(40_000));
    assert!(used.bytes_current < 32_000, "{used:?}");
}

#[test]
fn handlers_of_owners_that_are_gone_do_not_pile_up_on_targets_that_nobody_fires_at() {
    let bus = EventBus::new();
    (0..10_000).for_each(|id| bus.at(id).subscribe_bound(&Rc::new(()), |(), _: &Blow| {}).detach());
    assert!(bus.len() < 100, "{}", bus.len());
}

#[test]
fn steady_spawning_firing_and_despawning_do_not_allocate() {
    let (bus, mut total, mut ids) = (EventBus::<u32>::default(), 0, 0..);
    bus.subscribe_with(|blow: &Blow, total| *total += blow.1).detach();
    let mut frames = |count| {
        for id in ids.by_ref().take(count) {
            bus.at(id + 20).subscribe_with(move |_: &Blow, total| *total += id as u32 % 2).detach();
            bus.at(id + 20).modify(|_: &mut Blow| Flow::Continue).detach();
            bus.propose_with(&mut Blow(id + 10, 1), &mut total);
            bus.at(id).clear();
        }
    };
    frames(2000);
    assert_eq!(measure(|| frames(2000)).count_total, 0);
}
