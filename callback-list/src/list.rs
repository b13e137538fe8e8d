//! Adding and removing callbacks, and putting off what cannot be done while one is running.

use alloc::rc::Rc;
use core::{
    any::TypeId,
    cell::{Cell, RefCell},
    fmt,
};

use callback_core::{
    Depth, Fault, FaultHook, Key, Scope, Source, Subscription,
    unwind::{self, Panic},
};

use crate::{
    About, Callback, Newcomer, Recycles, Rules, Signature, Which,
    body::Boxed,
    mark::Mark,
    order,
    spares::Use,
    store::{Entry, SHORT, Slot, Store},
};

/// Callbacks in priority order, which may change the list while it is calling them.
pub struct List<R: Rules> {
    /// Shared while callbacks run, so an exclusive borrow succeeds only when none does.
    pub(crate) store: RefCell<Store<R>>,
    /// Whether a callback waits to be dropped, to join or to move.
    pub(crate) is_changed: Cell<bool>,
    is_settling: Cell<bool>,
    pub(crate) depth: Depth,
    /// The rules that it was made with.
    pub rules: R,
}

impl<R: Rules> List<R> {
    /// An empty list.
    #[inline]
    pub fn new(rules: R) -> Self {
        let (is_changed, is_settling, depth) = Default::default();
        Self { store: Store::new().into(), is_changed, is_settling, depth, rules }
    }

    /// How many callbacks there are, blocked ones included. Adding and removing count at once.
    #[inline]
    pub fn len(&self) -> usize {
        self.store.borrow().len()
    }

    /// Whether there are no callbacks.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether a callback is running, being inspected or being dropped.
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.is_settling.get() || self.store.try_borrow_mut().is_err()
    }

    /// Holds back faults until several calls have been made.
    #[inline]
    pub fn scope(&self) -> Scope<'_> {
        Scope::new(self.rules.hook())
    }

    /// Lends the list's [`Rules::Extra`]. `body` must not use the list.
    pub fn with_extra<T>(&self, body: impl FnOnce(&R::Extra) -> T) -> T {
        body(&self.store.borrow().extras().extra)
    }

    /// Adds `callback` last at the default priority.
    #[inline(always)]
    pub fn subscribe(self: &Rc<Self>, callback: impl Callback<R::Signature>) -> Subscription {
        self.subscribe_boxed(Newcomer::new(callback, &**self))
    }

    /// [`subscribe`](Self::subscribe), for a callback that is boxed already.
    #[inline(never)]
    pub fn subscribe_boxed(self: &Rc<Self>, newcomer: Newcomer<R::Signature>) -> Subscription {
        let key = self.add(newcomer, 0, 0, R::Data::default());
        Subscription::new(Rc::<Self>::downgrade(self), key)
    }

    /// Adds a callback last in its batch. At one priority, lower batches are called first.
    #[inline]
    pub fn add(
        &self,
        Newcomer { body, mark }: Newcomer<R::Signature>,
        priority: i32,
        batch: u16,
        data: R::Data,
    ) -> Key {
        let key = self.rules.serials().next(priority, batch);
        let slot = Slot::new(key, body, mark, data);
        let is_last = |store: &Store<R>| store.slots.last().is_none_or(|last| last.rank() < key);
        let goes_last = !self.is_changed.get() && !self.is_busy() && is_last(&self.store.borrow());
        if goes_last && self.store.borrow().extras.get().is_none() {
            self.store.borrow_mut().push(slot);
        } else {
            self.add_to_records(slot, goes_last);
        }
        key
    }

    #[inline(never)]
    fn add_to_records(&self, slot: Slot<R>, goes_last: bool) {
        let store = self.store.borrow();
        let (extras, key, owner) = (store.extras(), slot.rank(), slot.body.about().owner);
        let mut records = extras.records.borrow_mut();
        records.len += 1;
        let must_sweep = owner.is_some_and(|owner| records.owners.add(owner.address, key));
        if goes_last {
            drop(records);
            drop(store);
            self.store.borrow_mut().push(slot);
        } else {
            extras.waiting.push(slot);
            records.reserve(store.slots.len() + extras.waiting.len());
            self.is_changed.set(true);
            drop(records);
            drop(store);
        }
        if must_sweep {
            self.mark_removed(Which::Orphans);
        }
        self.settle();
    }

    /// Lends what a callback says about itself, or `None` while its run is ticking. `body` may use
    /// the list as a running callback may. Returns `None` if the callback is gone.
    pub fn inspect<T>(&self, key: Key, mut body: impl FnMut(Option<About>) -> T) -> Option<T> {
        let hold = self.hold();
        let entry = hold.store.find(key)?;
        Some(entry.about(|about| body(Some(about))).unwrap_or_else(|| body(None)))
    }

    /// Lends the position and data of each of these callbacks that is still there.
    pub fn for_each_data(
        &self,
        keys: impl Iterator<Item = Key>,
        mut body: impl FnMut(usize, &R::Data),
    ) {
        self.store.borrow().find_each(keys, |entry| body(entry.place.slot, &entry.slot.data));
    }

    /// Adds a block to a callback, or takes one away.
    #[inline]
    fn set_blocked(&self, entry: &Entry<R>, is_blocked: bool) {
        let mark = entry.mark.get().blocked(is_blocked);
        if entry.mark.replace(mark).is_blocked() != mark.is_blocked() {
            if let Some(run) = entry.run {
                run.awake.update(|awake| awake.with(entry.place.member, !is_blocked));
            }
            self.rules.on_switch(entry.place.slot, &entry.slot.data, !is_blocked);
        }
    }

    /// Marks a callback for `settle` to drop. If it `is_spent`, even dispatches under way skip it.
    pub(crate) fn retire(&self, store: &Store<R>, entry: &Entry<R>, is_spent: bool) {
        if is_spent || !R::CALLS_REMOVED {
            self.set_blocked(entry, true);
        }
        if entry.mark.replace(entry.mark.get().removed()).is_removed() {
            return;
        }
        self.is_changed.set(true);
        let Some(extras) = store.extras.get() else { return };
        let records = &mut *extras.records.borrow_mut();
        records.len -= 1;
        if entry.run.is_none_or(|run| run.removed.get().is_empty()) {
            records.removed.push_back(entry.place.slot as u32);
        }
        if let Some(run) = entry.run {
            run.removed.update(|removed| removed.with(entry.place.member, true));
        }
    }

    /// Drops the removed callbacks, unless the list is busy: then whoever is using it will.
    #[inline]
    pub fn settle(&self) {
        if self.is_changed.get() {
            self.apply_changes(false);
        }
    }

    /// The list is not borrowed while a callback is dropped, but stays changed, so that whatever the
    /// `Drop` does waits for this loop and cannot recurse.
    #[inline(never)]
    pub(crate) fn apply_changes(&self, must_admit: bool) {
        if self.is_busy() {
            return;
        }
        let _scope = self.scope();
        unwind::unless_nested(&self.is_settling, || {
            let take_removed = || self.store.borrow_mut().take_removed();
            while let Some((position, mut body)) = take_removed() {
                self.drop_callback(&mut body);
                self.store.borrow_mut().put_back(position, body);
            }
        });
        let mut store = self.store.borrow_mut();
        self.rules.on_shift(store.tidy(must_admit));
        self.is_changed.set(store.pending() > 0);
        if store.len() == 0 {
            self.rules.on_empty(store.slots.capacity() <= SHORT);
        }
    }

    #[inline]
    fn drop_callback(&self, body: &mut Boxed<R::Signature>) {
        if let Err(panic) = unwind::catch(|| body.clear()) {
            self.report(body.about().type_name, panic);
        }
    }

    #[cold]
    pub(crate) fn report(&self, type_name: Option<&'static str>, panic: Panic) {
        self.raise(Fault::panicked(type_name.unwrap_or_else(R::Signature::type_name), panic));
    }

    /// Hands `fault` to the list's hook, under the list's name.
    #[cold]
    pub fn raise(&self, fault: Fault) {
        let fault = fault.named(self.store.borrow().extras.get().and_then(|it| R::name(&it.extra)));
        FaultHook::raise(self.rules.hook(), fault);
    }
}

impl<R: Rules> Recycles<R::Signature> for List<R> {
    #[inline(never)]
    fn spare(&self, box_type: TypeId) -> Option<Newcomer<R::Signature>> {
        let empty = |body| Newcomer { body, mark: Mark::HOLE };
        if let Some(extras) = self.store.borrow().extras.get() {
            return extras.records.borrow_mut().spares.take(Use::Single(box_type)).map(empty);
        }
        let mut store = self.store.try_borrow_mut().ok().filter(|_| !self.is_changed.get())?;
        let (position, spare) = store.reuse_hole(box_type)?;
        self.rules.on_shift(position);
        Some(empty(spare))
    }
}

impl<R: Rules> Source for List<R> {
    fn contains(&self, key: Key) -> bool {
        let store = self.store.borrow();
        store.find(key).is_some_and(|entry| entry.owner().is_none_or(|owner| owner.is_alive))
    }

    fn remove(&self, key: Key) {
        let store = self.store.borrow();
        store.find(key).inspect(|entry| self.retire(&store, entry, false));
        drop(store);
        self.settle();
    }

    fn block(&self, keys: &[Key], is_blocked: bool) {
        self.store.borrow().find_each(keys.iter().copied(), |it| self.set_blocked(it, is_blocked));
    }

    fn set_priority(&self, key: Key, priority: i32) {
        let store = self.store.borrow();
        if store.find(key).is_some() {
            let rank = self.rules.serials().next(priority, order::batch(key));
            store.extras().records.borrow_mut().moves.push((key, rank));
            self.is_changed.set(true);
        }
        drop(store);
        self.settle();
    }
}

/// Drops the callbacks one by one, since two panics in one drop would abort the process.
impl<R: Rules> Drop for List<R> {
    fn drop(&mut self) {
        let store = self.store.get_mut();
        if store.extras.get().is_some() {
            return self.remove_all(Which::All);
        }
        let (mut slots, _scope) = (core::mem::take(&mut store.slots), self.scope());
        slots.iter_mut().for_each(|slot| self.drop_callback(&mut slot.body));
    }
}

impl<R: Rules> fmt::Debug for List<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("List").field("len", &self.len()).finish_non_exhaustive()
    }
}
