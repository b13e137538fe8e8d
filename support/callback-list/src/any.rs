//! A list under any rules. What is done through it is compiled once, not for each type of event.

use alloc::vec::Vec;
use core::{
    any::{Any, TypeId},
    cell::{Cell, RefCell},
};

use callback_core::{
    CallSite, Fault, FaultHook, Key, Source,
    unwind::{self, Panic},
};

use crate::{
    About, Outcome, Serials,
    body::AnyBox,
    order,
    store::{Entry, Place, Store},
};

/// A [`List`](crate::List) under any rules.
#[expect(private_bounds, reason = "only a list is one")]
pub trait AnyList: Host + Source + Any {}

#[derive(Default)]
pub(crate) struct State {
    /// Whether a callback waits to be dropped, to join or to move.
    pub is_changed: Cell<bool>,
    pub is_settling: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    /// Shared while callbacks run, so an exclusive borrow succeeds only when none does.
    pub store: &'a RefCell<Store>,
    pub state: &'a State,
    pub serials: &'a Serials,
    pub hook: Option<&'a FaultHook>,
    pub calls_removed: bool,
    pub has_data: bool,
}

/// What a list's [`Rules`](crate::Rules) are asked and told.
pub(crate) trait Host {
    fn parts(&self) -> Parts<'_>;

    fn type_name(&self) -> &'static str;

    /// Gives `fault` the list's name, if it has one.
    fn name(&self, fault: Fault) -> Fault;

    /// The rank in a callback's data, after setting it to `new`, if the data has one.
    fn rank(&self, position: usize, new: Option<Key>) -> Option<Key>;

    fn take_leaving(&self) -> bool;

    fn on_switch(&self, position: usize, is_on: bool);

    fn on_shift(&self, position: usize);

    fn on_empty(&self, is_small: bool);
}

impl State {
    #[inline]
    pub fn is_busy<S: ?Sized>(&self, store: &RefCell<S>) -> bool {
        self.is_settling.get() || store.try_borrow_mut().is_err()
    }
}

impl dyn AnyList {
    /// How many callbacks there are, blocked ones included. Adding and removing count at once.
    pub fn len(&self) -> usize {
        self.parts().store.borrow().len()
    }

    /// Whether there are no callbacks.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// An empty box of this type, if the list has kept one.
    pub(crate) fn spare(&self, box_type: TypeId) -> Option<AnyBox> {
        let Parts { store, state, .. } = self.parts();
        if let Some(extras) = store.borrow().extras.get() {
            return extras.records.borrow_mut().spares.take(box_type);
        }
        let mut store = store.try_borrow_mut().ok().filter(|_| !state.is_changed.get())?;
        let (position, spare) = store.reuse_hole(box_type)?;
        self.on_shift(position);
        Some(spare)
    }

    /// Finishes adding the callback at the last position, in a list that has extras or needs them.
    pub(crate) fn note_added(&self, key: Key, is_in_order: bool) {
        let Parts { store, state, .. } = self.parts();
        let must_sweep = {
            let store = store.borrow();
            let (extras, end) = (store.extras(), store.end());
            let records = &mut *extras.records.borrow_mut();
            extras.len.update(|len| len + 1);
            if !is_in_order {
                extras.newcomers.update(|count| count + 1);
                records.reserve(end);
                state.is_changed.set(true);
            }
            store.owner(Place::at(end - 1)).is_some_and(|it| records.owners.add(it.address, key))
        };
        if is_in_order {
            store.borrow_mut().join_last();
        }
        if must_sweep {
            self.mark_removed(crate::Which::Orphans);
        }
    }

    pub(crate) fn has(&self, key: Key) -> bool {
        let store = self.parts().store.borrow();
        store.find(key).is_some_and(|it| store.owner(it.place).is_none_or(|owner| owner.is_alive))
    }

    pub(crate) fn remove_key(&self, key: Key) {
        let parts = &self.parts();
        let is_idle = !parts.state.is_changed.get() && !parts.state.is_busy(parts.store);
        let store = parts.store.borrow();
        let Some(entry) = &store.find(key) else { return };
        let place = entry.place;
        if is_idle && let Some(run) = store.mark(place.position).run() {
            drop(store);
            return self.remove_member(parts, place, run);
        }
        self.retire(parts, &store, entry, false);
        drop(store);
        self.settle_with(parts, false);
    }

    pub(crate) fn block_keys(&self, keys: &[Key], is_blocked: bool) {
        let parts = &self.parts();
        let block = |entry: &Entry, count| self.set_blocked(parts, entry, count, is_blocked);
        parts.store.borrow().find_each(keys, block);
    }

    pub(crate) fn move_key(&self, key: Key, priority: i32) {
        let parts = self.parts();
        let store = parts.store.borrow();
        if store.find(key).is_some() {
            let rank = parts.serials.next(priority, order::batch(key));
            store.extras().records.borrow_mut().moves.push((key, rank));
            parts.state.is_changed.set(true);
        }
        drop(store);
        self.settle_with(&parts, false);
    }

    /// Lends what a callback says about itself, or `None` while its run is ticking. `ask` may use
    /// the list as a running callback may. It is not called if the callback is gone.
    pub fn inspect(&self, key: Key, ask: &mut dyn FnMut(Option<About>)) {
        let _settle = unwind::Finally(|| self.settle());
        let store = self.parts().store.borrow();
        if let Some(entry) = store.find(key) {
            store.about(entry.place, |about| ask(Some(about))).unwrap_or_else(|| ask(None));
        }
    }

    /// Gives each position that has one of these callbacks.
    pub(crate) fn find_each(&self, keys: &[Key], found: &mut dyn FnMut(usize)) {
        self.parts().store.borrow().find_each(keys, |entry, _| found(entry.place.position));
    }

    /// Adds a block to a callback, or to `count` members of a run from it on, or takes one away.
    #[inline(always)]
    fn set_blocked(&self, parts: &Parts, entry: &Entry, count: usize, is_blocked: bool) {
        let Place { position, member } = entry.place;
        if let Some(run) = entry.run {
            return run.set_blocked(member..member + count, is_blocked);
        }
        let mark = entry.mark.get().blocked(is_blocked);
        if entry.mark.replace(mark).is_blocked() != mark.is_blocked() && parts.has_data {
            self.on_switch(position, !is_blocked);
        }
    }

    /// Marks a callback for `settle` to drop. If it `is_spent`, even dispatches under way skip it.
    pub(crate) fn retire(&self, parts: &Parts, store: &Store, entry: &Entry, is_spent: bool) {
        if is_spent || !parts.calls_removed {
            self.set_blocked(parts, entry, 1, true);
        }
        if entry.mark.replace(entry.mark.get().removed()).is_removed() {
            return;
        }
        parts.state.is_changed.set(true);
        let Some(extras) = store.extras.get() else { return };
        extras.len.update(|len| len - 1);
        if entry.run.is_none_or(|run| run.removed.get().is_empty()) {
            extras.records.borrow_mut().removed.push_back(entry.place.position as u32);
        }
        if let Some(run) = entry.run {
            run.removed.update(|removed| removed.with(entry.place.member, true));
        }
    }

    pub(crate) fn spend(&self, place: Place) {
        let parts = self.parts();
        let store = parts.store.borrow();
        self.retire(&parts, &store, &store.entry(place), true);
    }

    /// Deals with how the callback at `place` ended. Returns whether it consumed the value.
    pub(crate) fn conclude(&self, place: Place, ending: Result<Outcome, Panic>) -> bool {
        match ending {
            Ok(Outcome::Passed) => {}
            Ok(Outcome::Consumed) => return true,
            Ok(Outcome::Finished) => {
                self.take_leaving();
                self.spend(place);
            }
            Err(panic) => {
                if self.take_leaving() {
                    self.spend(place);
                }
                let type_name = self.parts().store.borrow().about(place, |about| about.type_name);
                self.report(type_name.flatten(), panic);
            }
        }
        false
    }

    #[cold]
    pub(crate) fn report(&self, type_name: Option<&'static str>, panic: Panic) {
        self.raise(Fault::panicked(type_name.unwrap_or_else(|| self.type_name()), panic));
    }

    /// Hands `fault` to the list's hook, under the list's name.
    #[cold]
    pub fn raise(&self, fault: Fault) {
        FaultHook::raise(self.parts().hook, self.name(fault));
    }

    /// Each callback's rank and origin, in calling order. Empty without the `call-sites` feature.
    pub fn call_sites(&self) -> Vec<(Key, CallSite)> {
        let store = self.parts().store.borrow();
        let describe = |(rank, place): (Key, Place)| {
            let entry = store.entry(place);
            let mut site = store.site(&entry)?.describe()?;
            (site.priority, site.is_blocked) = (rank.priority, entry.mark.get().is_blocked());
            Some((rank, site))
        };
        self.snapshot().into_iter().rev().filter_map(describe).collect()
    }
}
