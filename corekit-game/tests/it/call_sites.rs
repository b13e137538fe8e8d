#![cfg(feature = "call-sites")]

use std::any::{type_name, type_name_of_val};
use std::rc::Rc;
use std::time::Duration;

use corekit_game::events::CallSite;
use corekit_game::prelude::*;
use corekit_game::ticking::Phase;

use crate::scene::{Hub, Ping, note, scenes};

/// Detaches a guard, and gives the line that made it.
#[track_caller]
fn line_of(guard: impl Into<Subscription>) -> u32 {
    guard.into().detach();
    std::panic::Location::caller().line()
}

fn line(site: &CallSite) -> u32 {
    assert_eq!(site.location.file(), file!());
    site.location.line()
}

fn listed(hub: &Hub) -> Vec<(u32, i32, bool)> {
    let sites = match hub {
        Hub::Bus(bus) => bus.call_sites().into_iter().map(|(_, site)| site).collect(),
        Hub::Signal(signal) => signal.call_sites(),
    };
    sites.iter().map(|site| (line(site), site.priority, site.is_blocked)).collect()
}

#[test]
fn handlers_are_listed_in_running_order_with_line_priority_and_state() {
    for scene in scenes() {
        let (owner, locker) = (Rc::from("owner"), ServiceLocker::new());
        let late = line_of(scene.hub.add(note("")).with_priority(5));
        drop(scene.hub.add(note("removed")));
        let gated = line_of(scene.hub.once(note("")).gated_by(&locker));
        let early = line_of(scene.hub.bind(&owner).with_priority(-5));
        locker.lock("menu");
        assert_eq!(listed(&scene.hub), [(early, -5, false), (gated, 0, true), (late, 5, false)]);
    }
}

#[test]
fn a_listing_during_a_dispatch_shows_the_order_to_come() {
    for mut scene in scenes() {
        let ((), mover) = (scene.guards.push(scene.hub.add(note(""))), line!());
        let _lister = scene.hub.once(move |_, scene| {
            let new = line_of(scene.hub.add(note("")));
            scene.guards[0].set_priority(1);
            assert_eq!(listed(&scene.hub), [(new, 0, false), (mover, 1, false)]);
            scene.log.push("listed".into());
        });
        assert_eq!(scene.heard(1), "1 listed");
    }
}

#[test]
fn every_way_to_subscribe_records_its_caller_and_the_users_type() {
    fn hear(_: &Ping) {}

    let (bus, signal, owner) = (EventBus::new(), Signal::<Ping>::new(), Rc::new(()));
    let locker = ServiceLocker::new();
    let lines = [
        line_of(bus.subscribe(hear)),
        line_of(bus.once(hear)),
        line_of(bus.subscribe_bound(&owner, |_, _: &Ping| {})),
        line_of(bus.intercept(|_: &Ping| Flow::Continue)),
        line_of(bus.intercept_with(|_: &Ping, _| Flow::Continue)),
        line_of(signal.add(hear)),
        line_of(signal.once(hear)),
        line_of(signal.add_bound(&owner, |_, _| {})),
        line_of(locker.observe(|_| {})),
    ];
    let (events, on_bus): (Vec<_>, Vec<_>) = bus.call_sites().into_iter().unzip();
    let sites = [on_bus, signal.call_sites(), locker.call_sites()].concat();
    assert_eq!(sites.iter().map(line).collect::<Vec<_>>(), lines);
    assert_eq!(events, [type_name::<Ping>(); 5]);
    assert_eq!([sites[0].type_name, sites[6].type_name], [type_name_of_val(&hear); 2]);
}

#[test]
fn services_and_timers_are_listed_in_running_order_with_their_phase() {
    struct Idle;

    impl Tickable for Idle {
        fn tick(&mut self, _: &mut Tick) {}
    }

    let (ticker, locker) = (TickService::new(), ServiceLocker::new());
    let late = line_of(ticker.schedule_fn(Schedule::LATE, |_| {}));
    let second = line_of(ticker.register(Idle).gated_by(&locker));
    let first = line_of(ticker.register_fn(|_| {}).with_priority(-1));
    let timer = line_of(ticker.after(Duration::MAX, |_| {}));
    let fixed = line_of(ticker.schedule_fn(Schedule::FIXED, |_| {}));
    drop(ticker.register(Idle));
    locker.lock("menu");
    let sites = ticker.call_sites();
    let rows =
        sites.iter().map(|(phase, site)| (*phase, line(site), site.priority, site.is_blocked));
    let expected = [
        (Some(Phase::Fixed), fixed, 0, false),
        (None, timer, 0, false),
        (Some(Phase::Update), first, -1, false),
        (Some(Phase::Update), second, 0, true),
        (Some(Phase::Late), late, 0, false),
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    assert_eq!(sites[3].1.type_name, type_name::<Idle>());
}
