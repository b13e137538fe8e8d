//! The guards that own a callback's place in a list.

use alloc::{boxed::Box, rc::Weak};
use core::{fmt, mem};

use crate::{Gate, storage::Key};

/// A container whose entries are owned by [`Subscription`]s.
///
/// Every method ignores a key whose entry is gone.
pub trait Source {
    /// Whether the entry is still there.
    fn contains(&self, key: Key) -> bool;

    /// Removes the entry.
    fn remove(&self, key: Key);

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
    /// subscriptions. Detaching it drops `cleanup` uncalled; it cannot be blocked.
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

    /// Whether the callback is still subscribed. A blocked one is; a spent once-handler is not.
    pub fn is_active(&self) -> bool {
        match &self.0 {
            Target::Nothing => false,
            Target::Entry(source, key) => source.upgrade().is_some_and(|it| it.contains(*key)),
            Target::Cleanup(_) => true,
        }
    }

    /// Moves the callback to the end of `priority`. Lower priorities run first; the default is 0.
    ///
    /// During a dispatch or tick, the move waits for the outermost one to end.
    pub fn set_priority(&self, priority: i32) {
        if let Target::Entry(source, key) = &self.0
            && let Some(source) = source.upgrade()
        {
            source.set_priority(*key, priority);
        }
    }

    /// [`set_priority`](Self::set_priority), chained onto the call that subscribes.
    pub fn with_priority(self, priority: i32) -> Self {
        self.set_priority(priority);
        self
    }

    /// Skips the callback, even in a dispatch under way, until every [`Block`] on it is dropped.
    ///
    /// It keeps its place and state, and what it misses is not replayed.
    pub fn block(&self) -> Block {
        let Target::Entry(source, key) = &self.0 else { return Block(None) };
        let block = Block(Some((source.clone(), *key)));
        block.apply(true);
        block
    }

    /// Blocks the callback whenever `locker` is locked, also after [`detach`](Self::detach).
    ///
    /// A callback can have several lockers, and runs when none is locked.
    pub fn gated_by(self, locker: &(impl AsRef<Gate> + ?Sized)) -> Self {
        if let Target::Entry(source, key) = &self.0 {
            locker.as_ref().enrol(source, *key);
        }
        self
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
