//! The list, and adding to it.

use alloc::{boxed::Box, collections::VecDeque, rc::Rc, vec::Vec};
use core::{
    cell::{Cell, OnceCell, Ref, RefCell},
    fmt,
};

use callback_core::{CallSite, Depth, Fault, FaultHook, Key, Scope, Source, Subscription};

use crate::{
    Entry, MultiMap, Rank, Rules, Site, Which,
    entry::{BLOCK, Mark, ONCE},
    index::Index,
    room::Room,
};

/// Up to this many entries, a list finds them by scanning and shifts them at once, with no [`Index`].
pub(crate) const SHORT: usize = 16;

/// Items in priority order, which may change the list while it is calling them.
pub struct List<R: Rules> {
    /// Borrowed while any item is being called.
    pub(crate) room: Room<R::Item>,
    /// Whether the first room is other than just the items to call, in order.
    pub(crate) is_changed: Cell<bool>,
    /// Whether an item is being dropped, or the list is [held](Self::hold).
    pub(crate) is_held: Cell<bool>,
    births: Cell<u64>,
    pub(crate) index: OnceCell<Box<RefCell<Index>>>,
    pub(crate) depth: Depth,
    /// The rules that it was made with.
    pub rules: R,
}

impl<R: Rules> List<R> {
    /// An empty list.
    #[inline(never)]
    pub fn new(rules: R) -> Rc<Self> {
        let (is_changed, is_held, births, index, depth) = Default::default();
        Rc::new(Self { room: Room::new(), is_changed, is_held, births, index, depth, rules })
    }

    /// How many items there are, blocked ones included. Adding and removing count at once.
    #[inline]
    pub fn len(&self) -> usize {
        match self.index.get() {
            Some(index) => index.borrow().positions.len(),
            None => self.room.entries.borrow().iter().filter(|entry| entry.is_live()).count(),
        }
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(&self) -> bool {
        match self.index.get() {
            Some(index) => index.borrow().positions.is_empty(),
            None => !self.room.entries.borrow().iter().any(Entry::is_live),
        }
    }

    /// Whether an item is being called, looked at or dropped, so that the entries cannot move.
    #[inline]
    pub fn is_busy(&self) -> bool {
        self.is_held.get() || self.room.entries.try_borrow_mut().is_err()
    }

    /// Adds `item` last at the default priority.
    #[inline]
    pub fn add(self: &Rc<Self>, item: R::Item, site: Site) -> Subscription {
        self.guard(self.insert(item, site, 0, false))
    }

    /// Adds an item that is removed just before it is called.
    #[inline]
    pub fn add_once(self: &Rc<Self>, item: R::Item, site: Site) -> Subscription {
        self.guard(self.insert(item, site, 0, true))
    }

    /// The guard of what [`insert`](Self::insert) added.
    #[inline]
    pub fn guard(self: &Rc<Self>, key: Key) -> Subscription {
        Subscription::new(Rc::<Self>::downgrade(self), key)
    }

    /// Adds `item` last at `priority`.
    #[inline(never)]
    pub fn insert(&self, item: R::Item, site: Site, priority: i32, is_once: bool) -> Key {
        let (birth, serial) = (self.births.get() as u32, self.next_serial(&item));
        let mark = Cell::new(ONCE * Mark::from(is_once));
        let mut entry = Entry { priority, mark, serial, slot: 0, birth, site, item: Some(item) };
        if self.is_short_and_idle() {
            let entries = &mut *self.room.entries.borrow_mut();
            entry.slot = entries.iter().fold(0_u32, |used, it| used | 1 << it.slot).trailing_ones();
            let key = entry.key();
            entries.push(entry);
            sink_last(entries);
            return key;
        }
        let mut index = self.index().borrow_mut();
        entry.slot = index.positions.vacant_key() as u32;
        let (key, owner) = (entry.key(), Self::owner(&entry));
        let position = self.room.push(entry);
        let before = position.checked_sub(1).filter(|_| R::IS_ORDERED);
        let before = before.and_then(|at| self.room.get(at)).map(|entry| entry.priority);
        index.add(position, before <= Some(priority));
        if index.unordered > 0 || self.is_busy() {
            self.is_changed.set(true);
        }
        // Nothing else would reclaim the orphans in a list that is never dispatched.
        if R::HAS_OWNERS
            && owner.is_some_and(|owner| index.owners.insert(owner.address as u64, key))
        {
            drop(index);
            self.remove_all(Which::Orphans);
        }
        key
    }

    #[inline]
    fn next_serial(&self, item: &R::Item) -> u64 {
        self.rules.next_serial(self.births.replace(self.births.get() + 1), item)
    }

    #[inline]
    fn is_short_and_idle(&self) -> bool {
        let is_short = self.index.get().is_none() && self.room.entries.borrow().len() < SHORT;
        R::IS_ORDERED && is_short && !self.is_busy()
    }

    #[inline]
    pub(crate) fn index(&self) -> &RefCell<Index> {
        self.index.get_or_init(|| self.new_index())
    }

    #[cold]
    fn new_index(&self) -> Box<RefCell<Index>> {
        let (mut slots, mut owners) = (Vec::new(), MultiMap::default());
        let mut removed = VecDeque::with_capacity(SHORT);
        for (position, entry) in (0..).zip(&*self.room.entries.borrow()) {
            if !entry.is_live() {
                removed.push_back(position);
                continue;
            }
            slots.push((entry.slot as usize, position));
            if let Some(owner) = Self::owner(entry) {
                owners.insert(owner.address as u64, entry.key());
            }
        }
        Box::new(Index::new(slots, removed, owners).into())
    }

    /// The live entry of `key`, and its position.
    #[inline]
    pub(crate) fn find(&self, key: Key) -> Option<(usize, Ref<'_, Entry<R::Item>>)> {
        let position = match self.index.get() {
            Some(index) => *index.borrow().positions.get(key.slot as usize)? as usize,
            None => self.room.entries.borrow().iter().position(|it| it.slot == key.slot)?,
        };
        let entry = self.room.get(position)?;
        (entry.key() == key && entry.is_live()).then_some((position, entry))
    }

    /// Lends the item of `key`, if it is still there. `body` may use the list as a running item may.
    pub fn with(&self, key: Key, body: &mut dyn FnMut(&R::Item)) {
        let _settle = self.settle_after();
        let _busy = self.room.entries.borrow();
        if let Some((_, entry)) = self.find(key)
            && let Some(item) = entry.item()
        {
            body(item);
        }
    }

    /// Holds back faults until several calls have been made.
    #[inline]
    pub fn scope(&self) -> Scope<'_> {
        Scope::new(self.rules.hook())
    }

    /// Hands `fault` to the list's hook, under the list's name.
    #[cold]
    pub fn raise(&self, fault: Fault) {
        FaultHook::raise(self.rules.hook(), fault.named(self.rules.name()));
    }

    /// Each item's rank and origin, in calling order. Empty without the `call-sites` feature.
    pub fn call_sites(&self) -> Vec<(Rank, CallSite)> {
        let describe = |(rank, position): (Rank, u32)| {
            let entry = self.room.get(position as usize)?;
            let mut site = entry.site.describe()?;
            (site.priority, site.is_blocked) = (rank.priority, entry.is_blocked());
            Some((rank, site))
        };
        self.order_to_come(Vec::new()).into_iter().filter_map(describe).collect()
    }
}

/// Moves the last entry back to its place.
#[inline]
fn sink_last<T>(entries: &mut [Entry<T>]) {
    let mut position = entries.len() - 1;
    while position > 0 && entries[position - 1].priority > entries[position].priority {
        entries.swap(position - 1, position);
        position -= 1;
    }
}

impl<R: Rules> Source for List<R> {
    fn contains(&self, key: Key) -> bool {
        self.find(key).is_some_and(|(_, entry)| !Which::Orphans.covers(|| Self::owner(&entry)))
    }

    fn remove(&self, key: Key) {
        let Some((_, entry)) = self.find(key) else { return };
        self.retire(&entry, !R::CALLS_REMOVED);
        drop(entry);
        self.settle();
    }

    fn block(&self, keys: &[Key], is_blocked: bool) {
        for (_, entry) in keys.iter().filter_map(|key| self.find(*key)) {
            let mark = entry.mark.get();
            self.set_mark(&entry, if is_blocked { mark + BLOCK } else { mark - BLOCK });
        }
    }

    fn set_priority(&self, key: Key, priority: i32) {
        let Some((position, entry)) = self.find(key) else { return };
        let Some(serial) = entry.item().map(|item| self.next_serial(item)) else { return };
        drop(entry);
        if self.is_short_and_idle() {
            let entries = &mut *self.room.entries.borrow_mut();
            let entry = entries.remove(position);
            entries.push(Entry { priority, serial, ..entry });
            return sink_last(entries);
        }
        self.index().borrow_mut().moves.push((key, Rank { priority, serial }));
        self.is_changed.set(true);
        self.settle();
    }
}

impl<R: Rules> fmt::Debug for List<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("List").field("len", &self.len()).finish_non_exhaustive()
    }
}
