//! The user code that the libraries call: handlers, services and timers of several types.

use std::cell::Cell;
use std::panic::resume_unwind;
use std::rc::{Rc, Weak};

use corekit_game::prelude::*;
use corekit_game::ticking::Phase;

use super::{Driver, Injected};
use crate::trace::{Cue, Ending, HOMES, Home, Id, Kind, Plan};

pub struct Ping<const TOPIC: usize>(pub u64);

impl<const TOPIC: usize> Event for Ping<TOPIC> {}

/// What handlers are bound to. Its death is noted, for every home.
pub struct Owner(pub Rc<Cell<[bool; HOMES.len()]>>);

impl Drop for Owner {
    fn drop(&mut self) {
        self.0.set([true; _]);
    }
}

/// What every callback captures. Calling and dropping it both hand over to the driver.
pub struct Actor {
    pub id: Id,
    driver: Weak<Driver>,
}

impl Ending {
    /// Panics if that was chosen, or else says whether to stop.
    fn enact(self) -> bool {
        if self.panics {
            resume_unwind(Box::new(Injected));
        }
        self.stops
    }
}

impl Actor {
    fn improvise(&self, cue: Cue) -> Ending {
        self.driver.upgrade().map(|driver| driver.improvise(self.id, cue)).unwrap_or_default()
    }

    fn hear(&self, value: u64) {
        self.improvise(Cue::Value(value)).enact();
    }

    fn tick(&self, tick: &mut Tick) {
        let ending =
            self.improvise(Cue::Time { delta: tick.delta(), real_delta: tick.real_delta() });
        if ending.stops {
            tick.unregister();
        }
        ending.enact();
    }
}

impl Drop for Actor {
    fn drop(&mut self) {
        if let Some(driver) = self.driver.upgrade() {
            driver.population.update(|count| count - 1);
        }
        self.improvise(Cue::Drop).enact();
    }
}

impl Service for Actor {
    fn dispose(&self) {
        self.improvise(Cue::Dispose).enact();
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
            Some(Phase::Fixed) => Schedule::FIXED,
            Some(Phase::Late) => Schedule::LATE,
            _ => Schedule::UPDATE,
        };
        let schedule = self.plan.wait.map_or(schedule, |wait| schedule.every(wait));
        if self.plan.is_batched { schedule.batched() } else { schedule }
    }

    fn locker(&self) -> Option<&dyn AsRef<Gate>> {
        self.locker.as_ref().map(|locker| locker as _)
    }
}

pub enum Guard {
    Handler(Subscription),
    /// With the function that borrows a service of its type, and says whether it could.
    Service(Registration, fn(&Registration) -> bool),
    Timer(Registration),
}

impl Driver {
    pub(super) fn actor(&self, id: Id) -> Actor {
        self.population.update(|count| count + 1);
        Actor { id, driver: self.this.clone() }
    }

    /// Closures in a generic function have a type of their own for each `SHAPE`.
    pub(super) fn subscribe<const SHAPE: usize>(&self, id: Id, home: Home, kind: Kind) -> Guard {
        let actor = self.actor(id);
        Guard::Handler(match (home, kind) {
            (Home::Topic(0), _) => self.subscribe_to_bus::<SHAPE, 0>(actor, kind),
            (Home::Topic(_), _) => self.subscribe_to_bus::<SHAPE, 1>(actor, kind),
            (Home::Signal(at), Kind::Once) => self.signals[at].once(move |it| actor.hear(*it)),
            (Home::Signal(at), Kind::Bound(slot)) => {
                self.signals[at].add_bound(&self.owner(slot), move |_, it| actor.hear(*it))
            }
            (Home::Signal(at), _) => self.signals[at].add(move |it| actor.hear(*it)),
            (Home::Locker(at), _) => self.lockers[at].observe(move |is_locked| {
                actor.improvise(Cue::Locked(is_locked)).enact();
            }),
            (Home::Loop, _) => unreachable!("services are registered, not subscribed"),
        })
    }

    fn subscribe_to_bus<const SHAPE: usize, const TOPIC: usize>(
        &self,
        actor: Actor,
        kind: Kind,
    ) -> Subscription {
        let bus = self.game.events();
        match kind {
            Kind::Every => bus.subscribe(move |ping: &Ping<TOPIC>| actor.hear(ping.0)),
            Kind::Once => bus.once(move |ping: &Ping<TOPIC>| actor.hear(ping.0)),
            Kind::Intercept => bus.intercept(move |ping: &Ping<TOPIC>| {
                Flow::consumed_if(actor.improvise(Cue::Value(ping.0)).enact())
            }),
            Kind::Bound(slot) => bus
                .subscribe_bound(&self.owner(slot), move |_, ping: &Ping<TOPIC>| {
                    actor.hear(ping.0)
                }),
        }
    }

    pub(super) fn register<const SHAPE: usize>(&self, id: Id, plan: Plan) -> Guard {
        let (actor, ticker) = (self.actor(id), self.game.ticker());
        if let (None, Some(wait)) = (plan.phase, plan.wait) {
            return Guard::Timer(ticker.after(wait, move |tick| actor.tick(tick)));
        }
        let locker = plan.locker.map(|at| self.lockers[at].clone());
        Guard::Service(ticker.register(Worker::<SHAPE> { actor, plan, locker }), |registration| {
            registration
                .with(|it: &mut Worker<SHAPE>| it.actor.improvise(Cue::Loan).enact())
                .is_ok()
        })
    }

    pub(super) fn owner(&self, slot: usize) -> Rc<Owner> {
        self.owners[slot].borrow().clone()
    }
}
