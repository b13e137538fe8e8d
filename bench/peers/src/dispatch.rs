//! One event, delivered at once to a crowd of handlers.

use std::{
    cell::RefCell,
    rc::Rc,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use bevy_ecs::prelude as bevy;
use evenio::prelude as ev;
use harness::{Case, Peer, report};
use signals2::{Connect1, Emit1};

use crate::{
    body::{Body, Payload, handler},
    by_kind, by_shape,
    crowd::{Crowd, Member},
};

/// `Vec<Box<dyn Fn>>`, which no handler can change.
pub const PLAIN: Peer<Crowd> = ("plain loop", by_shape!(plain));
/// A copy-on-write list, which handlers can change.
pub const SAFE: Peer<Crowd> = ("safe list", by_shape!(safe));
/// A safe list for each event type, in an anymap3.
pub const SAFE_BUS: Peer<Crowd> = ("safe list in anymap3", by_shape!(safe_bus));
// These four have only `Shape::Uniform` and `Shape::Shuffled`.
pub const BEVY: Peer<Crowd> = ("bevy observers", bevy_observers);
pub const EVENIO: Peer<Crowd> = ("evenio", evenio_handlers);
pub const EVENTD: Peer<Crowd> = ("eventd", eventd_handlers);
pub const SIGNALS2: Peer<Crowd> = ("signals2", signals2_slots);

/// A case that gives `fire` one payload a step, whose value the compiler cannot see.
pub fn firing<S: 'static>(
    crowd: Crowd,
    state: S,
    fire: impl Fn(&mut S, &Payload) + 'static,
) -> Case {
    Case::new(crowd.work(1), (state, Payload::ONE), move |(state, payload)| fire(state, payload))
}

type Handler<C> = dyn Fn(&Payload, &mut C);
type SafeList<C> = Rc<Vec<Rc<Handler<C>>>>;

fn plain<B: Body, const SHUFFLED: bool>(crowd: Crowd) -> Case {
    let (mut list, mut context) = (Vec::<Box<Handler<_>>>::new(), B::Context::default());
    for Member { kind, .. } in crowd.members() {
        by_kind!(SHUFFLED, kind, K => list.push(Box::new(handler::<B, K>(&mut context))));
    }
    firing(crowd, (list, context), |(list, context), payload| {
        list.iter().for_each(|handler| handler(payload, context));
    })
}

fn safe_list<B: Body, const SHUFFLED: bool>(crowd: Crowd) -> (SafeList<B::Context>, B::Context) {
    let (mut list, mut context) = (Vec::<Rc<Handler<_>>>::new(), B::Context::default());
    for Member { kind, .. } in crowd.members() {
        by_kind!(SHUFFLED, kind, K => list.push(Rc::new(handler::<B, K>(&mut context))));
    }
    (Rc::new(list), context)
}

fn safe<B: Body, const SHUFFLED: bool>(crowd: Crowd) -> Case {
    let (list, context) = safe_list::<B, SHUFFLED>(crowd);
    firing(crowd, (RefCell::new(list), context), |(list, context), payload| {
        let snapshot = list.borrow().clone();
        snapshot.iter().for_each(|handler| handler(payload, context));
    })
}

fn safe_bus<B: Body, const SHUFFLED: bool>(crowd: Crowd) -> Case {
    let (list, context) = safe_list::<B, SHUFFLED>(crowd);
    let mut lists = anymap3::AnyMap::new();
    lists.insert(list);
    firing(crowd, (RefCell::new(lists), context), |(lists, context), payload| {
        let snapshot = lists.borrow().get::<SafeList<B::Context>>().cloned();
        if let Some(snapshot) = snapshot {
            snapshot.iter().for_each(|handler| handler(payload, context));
        }
    })
}

/// A counter for the peers that need `Sync`. It compiles to the same plain loads and stores.
#[derive(Default)]
pub(crate) struct SyncCounter(pub AtomicU64);

impl SyncCounter {
    pub fn get_mut(&mut self) -> &mut u64 {
        self.0.get_mut()
    }

    pub fn add(&self, amount: u64) {
        self.0.store(self.0.load(Relaxed).wrapping_add(amount), Relaxed);
    }
}

impl Drop for SyncCounter {
    fn drop(&mut self) {
        report(*self.0.get_mut());
    }
}

#[derive(bevy::Event, bevy::Message, ev::GlobalEvent)]
pub(crate) struct Hit(pub Payload);

fn bevy_observers(crowd: Crowd) -> Case {
    let mut world = bevy::World::new();
    for member in crowd.members() {
        let counter = SyncCounter::default();
        by_kind!(true, member.kind, K => {
            world.add_observer(move |hit: bevy::On<Hit>| counter.add(hit.0.amount() + K));
        });
    }
    world.flush();
    firing(crowd, world, |world, payload| world.trigger(Hit(*payload)))
}

fn evenio_handlers(crowd: Crowd) -> Case {
    let mut world = ev::World::new();
    for member in crowd.members() {
        let counter = harness::Counter::default();
        by_kind!(true, member.kind, K => {
            let handler = move |hit: ev::Receiver<Hit>| counter.add(hit.event.0.amount() + K);
            // By default evenio keeps one handler of each type.
            world.add_handler(ev::IntoHandler::no_type_id(handler));
        });
    }
    firing(crowd, world, |world, payload| world.send(Hit(*payload)))
}

#[expect(unused_must_use, reason = "inside the macro")]
mod declared {
    eventd::event!(Eventd => Fn(payload: super::Payload) + 'static);
}
pub(crate) use declared::Eventd;

fn eventd_handlers(crowd: Crowd) -> Case {
    let mut event = Eventd::default();
    for member in crowd.members() {
        let counter = harness::Counter::default();
        by_kind!(true, member.kind, K => event.subscribe(move |hit| counter.add(hit.amount() + K)));
    }
    firing(crowd, event, |event, payload| event.emit(*payload))
}

fn signals2_slots(crowd: Crowd) -> Case {
    let signal = signals2::Signal::<(Payload,)>::new();
    for member in crowd.members() {
        let counter = SyncCounter::default();
        by_kind!(true, member.kind, K => signal.connect(move |hit| counter.add(hit.amount() + K)));
    }
    firing(crowd, signal, |signal, payload| {
        signal.emit(*payload);
    })
}
