use alloc::rc::Rc;
use core::{any::Any, cell::RefCell, fmt, ops::Deref};

use callback_core::{Depth, Fault, Key, Scope, Source, Subscription};

use crate::{
    AnyList, Callback, Newcomer, Rules, Signature,
    any::{Host, Parts, State},
    items::{Item, Items, Later},
    order, run,
    store::{Label, Store},
};

/// Callbacks in priority order, which may change the list while it is calling them.
///
/// It dereferences to [`AnyList`] for all that does not depend on its rules.
pub struct List<R: Rules> {
    pub(crate) store: RefCell<Store<Items<R>>>,
    pub(crate) state: State,
    pub(crate) depth: Depth,
    /// The rules that it was made with.
    pub rules: R,
}

impl<R: Rules> List<R> {
    /// An empty list.
    #[inline]
    pub fn new(rules: R) -> Self {
        let (labels, extras, items, state, depth) = Default::default();
        Self {
            store: Store { labels, extras, items: Items::Inline(items) }.into(),
            state,
            depth,
            rules,
        }
    }

    /// How many callbacks there are, blocked ones included. Adding and removing count at once.
    #[inline]
    pub fn len(&self) -> usize {
        self.store.borrow().len()
    }

    /// Whether there are no callbacks.
    #[inline]
    pub fn is_empty(&self) -> bool {
        let store = self.store.borrow();
        store.labels.is_empty() && store.extras.get().is_none() || store.len() == 0
    }

    /// Whether a callback is running, being inspected or being dropped.
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.state.is_busy(&self.store)
    }

    /// Holds back faults until several calls have been made.
    #[inline]
    pub fn scope(&self) -> Scope<'_> {
        Scope::new(self.rules.hook())
    }

    /// Lends the list's [`Rules::Extra`]. `body` must not use the list.
    pub fn with_extra<T>(&self, body: impl FnOnce(&R::Extra) -> T) -> T {
        body(&later(&self.store.borrow()).extra)
    }

    /// Lends the position and data of each of these callbacks that is still there.
    pub fn for_each_data(&self, keys: &[Key], mut body: impl FnMut(usize, &R::Data)) {
        self.find_each(keys, &mut |position| {
            body(position, &item(&self.store.borrow(), position).data)
        });
    }

    /// Adds `callback` last at the default priority.
    #[inline(always)]
    pub fn subscribe(self: &Rc<Self>, callback: impl Callback<R::Signature>) -> Subscription {
        self.subscribe_boxed(Newcomer::new(callback, &***self))
    }

    #[inline(never)]
    fn subscribe_boxed(self: &Rc<Self>, newcomer: Newcomer<R::Signature>) -> Subscription {
        self.add(newcomer, 0, 0, R::Data::default()).0
    }

    /// Adds a callback last in its batch. At one priority, lower batches are called first.
    #[inline]
    pub fn add(
        self: &Rc<Self>,
        Newcomer { mut body, mark }: Newcomer<R::Signature>,
        priority: i32,
        batch: u16,
        data: R::Data,
    ) -> (Subscription, Key) {
        let mut key = self.rules.serials().next(priority, batch);
        if let Some(rank) = R::rank(&data) {
            rank.set(key);
            key = Key::new(order::count(key));
        }
        let guard = Subscription::new(Rc::<Self>::downgrade(self), key);
        let label = Label::new(key, mark);
        let Ok(mut store) = self.store.try_borrow_mut() else {
            self.add_while_running(label, Item { body, data });
            return (guard, key);
        };
        if store.extras.get().is_some()
            && !self.state.is_changed.get()
            && Store::extend_last_run(&mut *store, &label, &mut *body)
        {
            Store::keep(&mut *store, body);
            return (guard, key);
        }
        let is_in_order =
            !self.state.is_changed.get() && store.labels.last().is_none_or(|it| it.rank() < key);
        let needs_extras = !is_in_order || store.extras.get().is_some();
        if needs_extras {
            prepare(&mut *store);
        }
        let position = store.labels.len();
        store.labels.push(label);
        store.items.set(position, Item { body, data });
        if needs_extras {
            drop(store);
            self.note_added(key, is_in_order);
            self.settle();
        } else if position + 1 >= run::SHORTEST {
            Store::join_last(&mut *store);
        }
        (guard, key)
    }

    #[cold]
    fn add_while_running(&self, label: Label, item: Item<R>) {
        let (store, key) = (self.store.borrow(), label.rank());
        later(&store).waiting.push(item);
        Store::extras(&*store).waiting.push(label);
        self.note_added(key, false);
    }
}

/// Counts what is there before a newcomer is, and puts any that wait ahead of it.
fn prepare(store: &mut Store) {
    store.extras();
    store.take_waiting();
}

/// Not inlined, so that there is one copy of the vtable.
#[inline(never)]
pub(crate) fn erased<R: Rules>(store: &Store<Items<R>>) -> &Store {
    store
}

#[inline(never)]
fn later<R: Rules>(store: &Store<Items<R>>) -> &Later<R> {
    (&*Store::extras(store).later as &dyn Any).downcast_ref().expect("made by this list")
}

#[inline]
pub(crate) fn item<R: Rules>(store: &Store<Items<R>>, position: usize) -> &Item<R> {
    match position.checked_sub(store.labels.len()) {
        Some(index) => later(store).waiting.get(index),
        None => &store.items.all()[position],
    }
}

impl<R: Rules> AnyList for List<R> {}

impl<R: Rules> Deref for List<R> {
    type Target = dyn AnyList;

    // Each codegen unit that this was inlined into would get its own copy of the vtable.
    #[inline(never)]
    fn deref(&self) -> &dyn AnyList {
        self
    }
}

impl<R: Rules> Host for List<R> {
    fn parts(&self) -> Parts<'_> {
        Parts {
            store: &self.store,
            state: &self.state,
            serials: self.rules.serials(),
            hook: self.rules.hook(),
            calls_removed: R::CALLS_REMOVED,
            has_data: size_of::<R::Data>() > 0,
        }
    }

    fn type_name(&self) -> &'static str {
        R::Signature::type_name()
    }

    fn name(&self, fault: Fault) -> Fault {
        if size_of::<R::Extra>() == 0 {
            fault
        } else {
            self.with_extra(|it| fault.named(R::name(it)))
        }
    }

    fn rank(&self, position: usize, new: Option<Key>) -> Option<Key> {
        if size_of::<R::Data>() == 0 {
            return None;
        }
        let store = self.store.borrow();
        let rank = R::rank(&item(&store, position).data)?;
        rank.update(|old| new.unwrap_or(old));
        Some(rank.get())
    }

    fn take_leaving(&self) -> bool {
        self.rules.take_leaving()
    }

    fn on_switch(&self, position: usize, is_on: bool) {
        if size_of::<R::Data>() > 0 {
            self.rules.on_switch(position, &item(&self.store.borrow(), position).data, is_on);
        }
    }

    fn on_shift(&self, position: usize) {
        self.rules.on_shift(position);
    }

    fn on_empty(&self, is_small: bool) {
        self.rules.on_empty(is_small);
    }
}

impl<R: Rules> Source for List<R> {
    fn contains(&self, key: Key) -> bool {
        self.has(key)
    }

    fn remove(&self, key: Key) {
        self.remove_key(key);
    }

    fn block(&self, keys: &[Key], is_blocked: bool) {
        self.block_keys(keys, is_blocked);
    }

    fn set_priority(&self, key: Key, priority: i32) {
        self.move_key(key, priority);
    }
}

impl<R: Rules> Drop for List<R> {
    fn drop(&mut self) {
        self.drop_all();
    }
}

impl<R: Rules> fmt::Debug for List<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("List").field("len", &self.len()).finish_non_exhaustive()
    }
}
