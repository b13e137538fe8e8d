//! The other kinds of handler, as one would write them by hand.

use std::{cell::RefCell, rc::Rc};

use harness::{Case, Counter, Peer};
use signals2::{Connect1, Emit1};

use crate::{
    body::{Payload, counting},
    crowd::Crowd,
    dispatch::{SyncCounter, firing},
};

/// A flag beside each handler says whether to skip it.
pub const FLAGGED: Peer<Crowd> = ("plain loop", flagged);
/// The handler in the middle consumes the event.
pub const CONSUMING: Peer<Crowd> = ("plain loop", consuming);
/// Each handler upgrades a weak reference to its owner.
pub const BOUND: Peer<Crowd> = ("plain loop", bound);
/// The crowd joins, is called once and is dropped.
pub const ONCE: Peer<Crowd> = ("plain loop", once);
/// One handler, which calls a list of the crowd.
pub const NESTED: Peer<Crowd> = ("safe list", nested);
/// One dispatch with the first handler blocked, and one without.
pub const BLOCKING: Peer<Crowd> = ("signals2", blocking);

type Handler<E = Payload, R = ()> = dyn Fn(&E) -> R;

fn flagged(crowd: Crowd) -> Case {
    let list: Vec<(bool, Box<Handler>)> =
        crowd.members().iter().map(|it| (it.is_locked, Box::new(counting(0)) as _)).collect();
    firing(crowd, list, |list, payload| {
        list.iter().filter(|(is_locked, _)| !is_locked).for_each(|(_, handler)| handler(payload));
    })
}

/// The handlers of the consuming workload. Each says whether it consumed the event.
pub fn consumers(crowd: Crowd) -> impl Iterator<Item = impl Fn(&Payload) -> bool> {
    (1..=crowd.size).map(move |place| {
        let (count, consumes) = (counting(0), place == crowd.size / 2);
        move |payload: &Payload| {
            count(payload);
            consumes
        }
    })
}

fn consuming(crowd: Crowd) -> Case {
    let list: Vec<Box<Handler<Payload, bool>>> =
        consumers(crowd).map(|it| Box::new(it) as _).collect();
    Case::new(crowd.work(1) / 2, (list, Payload::ONE), |(list, payload)| {
        assert!(list.iter().any(|handler| handler(payload)));
    })
}

/// An owner for each of the crowd.
pub fn owners(crowd: Crowd) -> Vec<Rc<Counter>> {
    (0..crowd.size).map(|_| Rc::default()).collect()
}

fn bound(crowd: Crowd) -> Case {
    let owners = owners(crowd);
    let bind = |owner| -> Box<Handler> {
        let owner = Rc::<Counter>::downgrade(owner);
        Box::new(move |payload| _ = owner.upgrade().map(|owner| owner.add(payload.amount())))
    };
    let list: Vec<_> = owners.iter().map(bind).collect();
    firing(crowd, (list, owners), |(list, _), payload| list.iter().for_each(|it| it(payload)))
}

fn once(crowd: Crowd) -> Case {
    firing(crowd, Vec::<Box<dyn FnOnce(&Payload)>>::new(), move |list, payload| {
        (0..crowd.size).for_each(|_| list.push(Box::new(counting(0))));
        std::hint::black_box(list).drain(..).for_each(|handler| handler(payload));
    })
}

struct SafeList<E>(RefCell<Rc<Vec<Rc<Handler<E>>>>>);

impl<E> SafeList<E> {
    fn of(handlers: impl IntoIterator<Item = impl Fn(&E) + 'static>) -> Self {
        Self(RefCell::new(Rc::new(handlers.into_iter().map(|it| Rc::new(it) as _).collect())))
    }

    fn dispatch(&self, event: &E) {
        let snapshot = self.0.borrow().clone();
        snapshot.iter().for_each(|handler| handler(event));
    }
}

fn nested(crowd: Crowd) -> Case {
    let inner = SafeList::of((0..crowd.size).map(|_| counting(0)));
    let outer = SafeList::of([move |payload: &Payload| inner.dispatch(payload)]);
    firing(crowd, outer, |outer, payload| outer.dispatch(payload))
}

fn blocking(crowd: Crowd) -> Case {
    let signal = signals2::Signal::<(Payload,)>::new();
    let connect = |_| {
        let counter = SyncCounter::default();
        signal.connect(move |payload| counter.add(payload.amount()))
    };
    let connections: Vec<_> = (0..crowd.size).map(connect).collect();
    Case::new(2 * crowd.work(1) - 1, (signal, connections), |(signal, connections)| {
        let block = connections[0].shared_block(true);
        signal.emit(Payload::ONE);
        drop(block);
        signal.emit(Payload::ONE);
    })
}
