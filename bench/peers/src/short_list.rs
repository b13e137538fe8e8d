//! Lists so short that their fixed costs show. The handlers are [`counting`] and need no context.

use std::{cell::RefCell, hint::black_box, rc::Rc};

use crate::{Case, Peer, common::counting};

/// One handler in a copy-on-write list.
pub const SAFE: Peer<()> = ("safe list", safe);
/// The same, found by its event's type.
pub const SAFE_BUS: Peer<()> = ("safe list in anymap3", safe_bus);
/// That many handlers join, are called once and are dropped.
pub const ONCE: Peer<u64> = ("Vec", once);

type Snapshot = Rc<Vec<Rc<dyn Fn(&u64)>>>;

fn one_handler() -> Snapshot {
    Rc::new(vec![Rc::new(counting(0))])
}

fn safe((): ()) -> Case {
    Case::new(1, (RefCell::new(one_handler()), 1), |(list, amount)| {
        let snapshot = list.borrow().clone();
        snapshot.iter().for_each(|handler| handler(amount));
    })
}

fn safe_bus((): ()) -> Case {
    let mut lists = anymap3::AnyMap::new();
    lists.insert(one_handler());
    Case::new(1, (RefCell::new(lists), 1), |(lists, amount)| {
        let snapshot = lists.borrow().get::<Snapshot>().cloned();
        if let Some(snapshot) = snapshot {
            snapshot.iter().for_each(|handler| handler(amount));
        }
    })
}

fn once(handlers: u64) -> Case {
    Case::new(handlers, (Vec::<Box<dyn FnOnce(&u64)>>::new(), 1), move |(list, amount)| {
        (0..handlers).for_each(|_| list.push(Box::new(counting(0))));
        black_box(list).drain(..).for_each(|handler| handler(amount));
    })
}
