//! Waking a script, from any thread.

use alloc::{sync::Arc, task::Wake, vec::Vec};
use core::{
    sync::atomic::{AtomicBool, Ordering},
    task::Waker,
};
use std::sync::{Mutex, OnceLock, PoisonError};

use callback_core::Key;

/// The scripts of one phase that have been woken.
#[derive(Default)]
pub(super) struct Woken {
    keys: Mutex<Vec<Key>>,
    /// Spares a frame the lock.
    has_any: AtomicBool,
}

impl Woken {
    #[inline]
    pub fn has_any(&self) -> bool {
        self.has_any.load(Ordering::Acquire)
    }

    /// Swaps the keys for `empty`.
    pub fn take(&self, empty: &mut Vec<Key>) {
        let mut keys = self.keys.lock().unwrap_or_else(PoisonError::into_inner);
        self.has_any.store(false, Ordering::Release);
        empty.reserve(keys.capacity());
        core::mem::swap(&mut *keys, empty);
    }
}

struct Shared {
    key: OnceLock<Key>,
    /// From a waking until the script is next polled, so that it is listed once.
    is_listed: AtomicBool,
    woken: Arc<Woken>,
}

impl Wake for Shared {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        if !self.is_listed.swap(true, Ordering::AcqRel) {
            let mut keys = self.woken.keys.lock().unwrap_or_else(PoisonError::into_inner);
            keys.extend(self.key.get());
            self.woken.has_any.store(true, Ordering::Release);
        }
    }
}

pub(super) struct ScriptWaker {
    shared: Arc<Shared>,
    waker: Waker,
}

impl ScriptWaker {
    pub fn new(woken: Arc<Woken>) -> Self {
        let shared = Arc::new(Shared { key: OnceLock::new(), is_listed: false.into(), woken });
        Self { waker: shared.clone().into(), shared }
    }

    /// Says which script this wakes, and wakes it for its first turn.
    pub fn start(&self, key: Key) {
        self.shared.key.get_or_init(|| key);
        self.waker.wake_by_ref();
    }

    /// Whether a waking is still unanswered.
    #[inline]
    pub fn is_listed(&self) -> bool {
        self.shared.is_listed.load(Ordering::Acquire)
    }

    /// The waker for a poll that is about to answer every waking so far.
    #[inline]
    pub fn for_poll(&self) -> &Waker {
        if self.is_listed() {
            self.shared.is_listed.swap(false, Ordering::AcqRel);
        }
        &self.waker
    }

    /// A clone of `waker` if it is a combinator's. The script's own is not needed within its turn.
    #[inline]
    pub fn unless_own(&self, waker: &Waker) -> Option<Waker> {
        (waker.data() != self.waker.data()).then(|| waker.clone())
    }
}
