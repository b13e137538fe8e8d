//! Where listeners stand among a signal's handlers.
//!
//! Whatever connects listeners takes a *turn*: the first load, entering play mode, a group going
//! on, one listener being enabled. The listeners of a signal that share a turn share one handler,
//! a *batch*. A reload refills the batches and leaves their handlers where they are, so it gives
//! the order that starting with the new files would have.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use callback_core::Context;
use carrot_signals::Subscription;

use super::{listener::Listener, run::Run, slot::Slot};

struct Batch<C: Context + ?Sized> {
    turn: u64,
    run: Rc<dyn Run<C>>,
    handler: Subscription,
}

/// The batches of one signal, by turn.
pub(super) struct Batches<C: Context + ?Sized> {
    all: RefCell<Vec<Batch<C>>>,
    /// Whether the signal was without handlers when a load first came to it.
    came_first: Cell<Option<bool>>,
}

impl<C: Context + ?Sized> Batches<C> {
    pub fn has(&self, turn: u64) -> bool {
        let all = self.all.borrow();
        all.binary_search_by_key(&turn, |it| it.turn).is_ok_and(|at| all[at].handler.is_active())
    }

    /// How many handlers they are, and how many connected listeners those stand for.
    pub fn counts(&self) -> (usize, usize) {
        let all = self.all.borrow();
        let active = || all.iter().filter(|batch| batch.handler.is_active());
        (active().count(), active().map(|batch| batch.run.count(batch.turn)).sum())
    }

    pub fn retain(&self, keeps_turn: impl Fn(u64) -> bool) {
        let is_over = |batch: &mut Batch<C>| !keeps_turn(batch.turn) || !batch.handler.is_active();
        let _dropped_last = Vec::from_iter(self.all.borrow_mut().extract_if(.., is_over));
    }

    pub fn clear(&self) {
        self.came_first.set(None);
        self.all.take();
    }
}

impl<C: Context + ?Sized> Default for Batches<C> {
    fn default() -> Self {
        Self { all: RefCell::default(), came_first: None.into() }
    }
}

impl<C: Context + ?Sized> Slot<C> {
    /// Readies its batches to be refilled.
    pub fn empty_batches(&self) {
        let Batches { all, came_first } = &self.batches;
        came_first.update(|known| known.or_else(|| Some(self.handler_count() == 0)));
        let _dropped_last = Vec::from_iter(all.borrow().iter().map(|batch| batch.run.take()));
    }

    /// Puts `listener` last in the batch of `turn`. `is_first_turn` if that is the library's own.
    pub fn join_batch(&self, turn: u64, is_first_turn: bool, listener: &Rc<Listener<C>>) {
        let mut all = self.batches.all.borrow_mut();
        let position = all.binary_search_by_key(&turn, |batch| batch.turn).unwrap_or_else(|at| {
            let is_late = is_first_turn
                && self.batches.came_first.get() == Some(true)
                && self.handler_count() > 0;
            let (run, handler) = self.signal.connect(turn, None);
            if is_late {
                // The nearest that a handler can get to the front of priority 0.
                handler.set_priority(-1);
            }
            all.reserve_exact(1);
            all.insert(at, Batch { turn, run, handler });
            at
        });
        all[position].run.push(listener);
    }
}
