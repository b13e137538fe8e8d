//! The user code that the libraries call: handlers, services, timers and hooks of several types.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::resume_unwind;
use std::rc::{Rc, Weak};

use corekit_game::events::{FaultKind, Handlers};
use corekit_game::prelude::*;
use corekit_game::ticking::{AccessError, Phase};

use super::Driver;
use super::guards::Guard;
use crate::op::{Home, Id, Kind, Object, Plan, Target};
use crate::trace::{Cue, Ending, HOOK, Trouble};

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub struct Ping<const TOPIC: usize> {
    pub value: u64,
    pub target: Target,
}

impl<const TOPIC: usize> Event for Ping<TOPIC> {
    fn target(&self) -> Target {
        self.target
    }
}

/// What handlers are bound to. Its death leaves every object unswept.
pub struct Owner(pub Rc<RefCell<BTreeSet<Object>>>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.borrow_mut().clear();
    }
}

/// Panics with `id` as the message if that was chosen, or else says whether to stop.
pub fn enact(id: Id, ending: Ending) -> bool {
    if ending.panics {
        resume_unwind(Box::new(id.to_string()));
    }
    ending.stops
}

/// What every callback captures. Calling and dropping it both hand over to the driver.
pub struct Actor {
    pub id: Id,
    driver: Weak<Driver>,
}

impl Actor {
    pub fn driver(&self) -> Rc<Driver> {
        self.driver.upgrade().expect("only the driver causes calls")
    }

    fn improvise(&self, cue: Cue) -> Ending {
        self.driver.upgrade().map(|driver| driver.improvise(self.id, cue)).unwrap_or_default()
    }

    pub fn act(&self, cue: Cue) -> bool {
        enact(self.id, self.improvise(cue))
    }

    fn hear(&self, value: &u64) {
        self.act(Cue::Value(*value, None));
    }

    fn handle<const TOPIC: usize>(&self, ping: &Ping<TOPIC>) -> Flow {
        Flow::consumed_if(self.act(Cue::Value(ping.value, ping.target)))
    }

    fn modify<const TOPIC: usize>(&self, ping: &mut Ping<TOPIC>) -> Flow {
        let ending = self.improvise(Cue::Value(ping.value, ping.target));
        *ping =
            Ping { value: ping.value + self.id, target: ending.redirect.unwrap_or(ping.target) };
        Flow::consumed_if(enact(self.id, ending))
    }

    pub fn tick(&self, tick: &mut Tick) {
        let (delta, real_delta, elapsed) = (tick.delta(), tick.real_delta(), tick.elapsed());
        let ending = self.improvise(Cue::Time { delta, real_delta, elapsed });
        if ending.stops {
            tick.unregister();
        }
        enact(self.id, ending);
    }
}

impl Drop for Actor {
    fn drop(&mut self) {
        if let Some(driver) = self.driver.upgrade() {
            driver.population.update(|count| count - 1);
        }
        self.act(Cue::Drop);
    }
}

impl Service for Actor {
    fn dispose(&self) {
        self.act(Cue::Dispose);
    }
}

struct Worker<const SHAPE: usize> {
    actor: Actor,
    plan: Plan,
    locker: Option<ServiceLocker>,
}

impl<const SHAPE: usize> Tickable for Worker<SHAPE> {
    fn tick(&mut self, tick: &mut Tick) {
        self.actor.tick(tick);
    }

    fn priority(&self) -> i32 {
        self.plan.priority
    }

    fn schedule(&self) -> Schedule {
        let schedule = match self.plan.phase {
            Phase::Fixed => Schedule::FIXED,
            Phase::Update => Schedule::UPDATE,
            Phase::Late => Schedule::LATE,
        };
        let schedule = self.plan.interval.map_or(schedule, |wait| schedule.every(wait));
        if self.plan.is_batched { schedule.batched() } else { schedule }
    }

    fn locker(&self) -> Option<&dyn AsRef<Gate>> {
        self.locker.as_ref().map(|locker| locker as _)
    }
}

impl Driver {
    pub(super) fn actor(&self, id: Id) -> Actor {
        self.population.update(|count| count + 1);
        Actor { id, driver: self.this.clone() }
    }

    pub(super) fn owner(&self, slot: usize) -> Rc<Owner> {
        self.owners[slot].borrow().clone()
    }

    pub(super) fn handlers(&self, target: Target) -> Handlers {
        let bus = self.game.events();
        target.map_or_else(|| Handlers::clone(bus), |target| bus.at(target))
    }

    /// Closures in a generic function have a type of their own for each `SHAPE`.
    pub(super) fn subscribe<const SHAPE: usize>(&self, id: Id, home: Home, kind: Kind) -> Guard {
        if kind == Kind::Silent {
            return Guard::Handler(self.subscribe_silently(home), kind);
        }
        let actor = self.actor(id);
        let guard = match (home, kind) {
            (Home::Signal(at), Kind::Once) => self.signals[at].once(move |it| actor.hear(it)),
            (Home::Signal(at), Kind::Bound(slot)) => {
                self.signals[at].add_bound(&self.owner(slot), move |_, it| actor.hear(it))
            }
            (Home::Signal(at), _) => self.signals[at].add(move |it| actor.hear(it)),
            (Home::Property, _) => self.property.observe(move |it| actor.hear(it)),
            (Home::Locker(at), _) => {
                self.lockers[at].observe(move |is_locked| _ = actor.act(Cue::Locked(is_locked)))
            }
            (Home::Handlers(0, _) | Home::Modifiers(0, _), _) => {
                self.subscribe_to_bus::<SHAPE, 0>(actor, home, kind)
            }
            _ => self.subscribe_to_bus::<SHAPE, 1>(actor, home, kind),
        };
        Guard::Handler(guard, kind)
    }

    fn subscribe_silently(&self, home: Home) -> Subscription {
        match home {
            Home::Signal(at) => self.signals[at].add(|_| {}),
            Home::Handlers(0, target) => self.handlers(target).subscribe(|_: &Ping<0>| {}),
            _ => self.handlers(home.target()).subscribe(|_: &Ping<1>| {}),
        }
    }

    fn subscribe_to_bus<const SHAPE: usize, const TOPIC: usize>(
        &self,
        actor: Actor,
        home: Home,
        kind: Kind,
    ) -> Subscription {
        let bus = self.handlers(home.target());
        match (home, kind) {
            (Home::Modifiers(..), _) => bus.modify(move |it| actor.modify::<TOPIC>(it)),
            (_, Kind::Once) => bus.once(move |it| _ = actor.handle::<TOPIC>(it)),
            (_, Kind::Intercept) => bus.intercept(move |it| actor.handle::<TOPIC>(it)),
            (_, Kind::Bound(slot)) => {
                bus.subscribe_bound(&self.owner(slot), move |_, it| _ = actor.handle::<TOPIC>(it))
            }
            _ => bus.subscribe(move |it| _ = actor.handle::<TOPIC>(it)),
        }
    }

    pub(super) fn register<const SHAPE: usize>(&self, id: Id, plan: Plan) -> Guard {
        let locker = plan.locker.map(|at| self.lockers[at].clone());
        let worker = Worker::<SHAPE> { actor: self.actor(id), plan, locker };
        let lend = |registration: &Registration| {
            registration.with(|worker: &mut Worker<SHAPE>| {
                assert_eq!(registration.with(|_: &mut Worker<SHAPE>| {}), Err(AccessError::Busy));
                worker.actor.act(Cue::Loan);
            })
        };
        Guard::Loop(self.game.ticker().register(worker), Some(lend))
    }

    /// The same service, as a closure.
    pub(super) fn register_closure(&self, id: Id, plan: Plan) -> Guard {
        let mut worker = Worker::<0> { actor: self.actor(id), plan, locker: None };
        let registration =
            self.game.ticker().schedule_fn(worker.schedule(), move |it| worker.tick(it));
        let gated =
            plan.locker.into_iter().fold(registration, |it, at| it.gated_by(&self.lockers[at]));
        Guard::Loop(gated.with_priority(plan.priority), None)
    }

    pub(super) fn hook(&self, object: Object) -> impl Fn(Fault) + Clone + use<> {
        let this = self.this.clone();
        move |fault| {
            let trouble = match (fault.kind(), fault.message().map(str::parse)) {
                (FaultKind::Panic, Some(Ok(id))) => Trouble::Panic(id),
                (FaultKind::Runaway, _) => Trouble::Runaway,
                (FaultKind::NestedTick(_), _) => Trouble::NestedTick,
                (FaultKind::Unmodified, _) => Trouble::Unmodified,
                (FaultKind::Overflow, _) => Trouble::Overflow,
                (FaultKind::NoCallback(_), _) => Trouble::NoCallback,
                _ => Trouble::Other,
            };
            let driver = this.upgrade().expect("only the driver causes faults");
            enact(HOOK, driver.improvise(HOOK, Cue::Fault(object, trouble)));
        }
    }
}
