//! The guards that own a callback's place in a list.

use alloc::{boxed::Box, rc::Weak};
use core::{any::type_name, fmt, mem, panic::Location};

use crate::{Fault, FaultHook, FaultKind, Gate};

/// Names an entry of a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    /// Where to look, in a source that has slots. They are used again.
    pub slot: u32,
    /// Tells apart the entries that have had one slot.
    pub serial: u64,
}

impl Key {
    /// A key for a source with no slots.
    pub const fn new(serial: u64) -> Self {
        Self { slot: 0, serial }
    }
}

/// A container whose entries are owned by [`Subscription`]s.
///
/// Every method ignores a key whose entry is gone.
pub trait Source {
    /// Whether the entry is still there.
    fn contains(&self, key: Key) -> bool;

    /// Removes the entry.
    fn remove(&self, key: Key);

    /// Whether the entries are callbacks, for which blocks and priorities mean something.
    fn has_callbacks(&self) -> bool {
        true
    }

    /// Adds one block to each entry, or takes one away. Must not run user code.
    fn block(&self, _keys: &[Key], _blocked: bool) {}

    /// Moves the entry to the end of `priority`.
    fn set_priority(&self, _key: Key, _priority: i32) {}
}

/// Keeps a handler, service or lock hold in place, and removes it when dropped.
///
/// This is one type in every crate, so one `Vec<Subscription>` can hold all that a scene owns.
/// It does not keep its bus, signal or loop alive, and does nothing once that, or the handler, is
/// gone. The default value guards nothing.
///
/// A hold and an [`on_drop`](Self::on_drop) guard have no callback to block, gate or move. Asking
/// for that is a [fault](FaultKind::NoCallback).
#[derive(Default)]
#[must_use = "dropping a subscription removes its callback; keep it, or call `detach()`"]
pub struct Subscription(Target);

#[derive(Default)]
enum Target {
    #[default]
    Nothing,
    Entry(Weak<dyn Source>, Key),
    Cleanup(Box<dyn FnOnce()>),
}

impl Subscription {
    /// Guards the entry `key` of `source`.
    #[doc(hidden)]
    #[inline]
    pub fn new(source: Weak<dyn Source>, key: Key) -> Self {
        Self(Target::Entry(source, key))
    }

    /// A guard that calls `cleanup` when dropped, so that anything can sit among a scene's
    /// subscriptions. Detaching it drops `cleanup` uncalled.
    pub fn on_drop(cleanup: impl FnOnce() + 'static) -> Self {
        Self(Target::Cleanup(Box::new(cleanup)))
    }

    /// Removes the callback now, as dropping the guard does.
    pub fn unsubscribe(self) {}

    /// Gives up the guard and leaves the callback in place until its list is cleared or dropped.
    #[inline]
    pub fn detach(mut self) {
        self.0 = Target::Nothing;
    }

    /// Whether the callback is still subscribed. A blocked one is. A spent once-handler is not,
    /// nor one whose bound owner is gone.
    pub fn is_active(&self) -> bool {
        match &self.0 {
            Target::Nothing => false,
            Target::Entry(source, key) => source.upgrade().is_some_and(|it| it.contains(*key)),
            Target::Cleanup(_) => true,
        }
    }

    /// Moves the callback to the end of `priority`. Lower priorities run first; the default is 0.
    ///
    /// A dispatch or tick that is under way keeps the order that it began with.
    #[track_caller]
    pub fn set_priority(&self, priority: i32) {
        if let Some((source, key)) = self.callback()
            && let Some(source) = source.upgrade()
        {
            source.set_priority(key, priority);
        }
    }

    /// [`set_priority`](Self::set_priority), chained onto the call that subscribes.
    #[track_caller]
    pub fn with_priority(self, priority: i32) -> Self {
        self.set_priority(priority);
        self
    }

    /// Skips the callback, even in a dispatch under way, until every [`Block`] on it is dropped.
    ///
    /// It keeps its place and state, and what it misses is not replayed.
    #[track_caller]
    pub fn block(&self) -> Block {
        let block = Block(self.callback().map(|(source, key)| (source.clone(), key)));
        block.apply(true);
        block
    }

    /// Blocks the callback whenever `locker` is locked, also after [`detach`](Self::detach).
    ///
    /// A callback can have several lockers, and runs when none is locked.
    #[track_caller]
    pub fn gated_by(self, locker: &(impl AsRef<Gate> + ?Sized)) -> Self {
        if let Some((source, key)) = self.callback() {
            locker.as_ref().add(source, key);
        }
        self
    }

    #[track_caller]
    fn callback(&self) -> Option<(&Weak<dyn Source>, Key)> {
        match &self.0 {
            Target::Nothing => None,
            Target::Entry(source, key) if source.upgrade().is_none_or(|it| it.has_callbacks()) => {
                Some((source, *key))
            }
            Target::Entry(..) | Target::Cleanup(_) => {
                let kind = FaultKind::NoCallback(Location::caller());
                FaultHook::raise(None, Fault::new(kind, type_name::<Self>()));
                None
            }
        }
    }
}

impl Drop for Subscription {
    #[inline]
    fn drop(&mut self) {
        if let Target::Entry(source, key) = &self.0 {
            if let Some(source) = source.upgrade() {
                source.remove(*key);
            }
        } else if let Target::Cleanup(cleanup) = mem::take(&mut self.0) {
            cleanup();
        }
    }
}

impl fmt::Debug for Subscription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Subscription").field("is_active", &self.is_active()).finish()
    }
}

/// Keeps a callback from running until dropped. Made by [`Subscription::block`].
#[derive(Debug)]
#[must_use = "dropping a block lets the callback run again"]
pub struct Block(Option<(Weak<dyn Source>, Key)>);

impl Block {
    fn apply(&self, blocked: bool) {
        if let Some((source, key)) = &self.0
            && let Some(source) = source.upgrade()
        {
            source.block(&[*key], blocked);
        }
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        self.apply(false);
    }
}
