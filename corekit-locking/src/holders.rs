//! Who holds a locker, and why.

use alloc::{collections::BTreeMap, rc::Rc, vec::Vec};
use core::{fmt, mem, panic::Location};

use callback_core::storage::{Key, Slab};

/// How many new reasons must follow the last use of one before it is forgotten.
const REMEMBERED: usize = 1024;

/// One active lock or hold, as listed by [`ServiceLocker::holders`](crate::ServiceLocker::holders).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    reason: Rc<str>,
    location: &'static Location<'static>,
    serial: u64,
}

impl Holder {
    /// The reason that was given.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    /// The call to `lock` or `hold`.
    pub fn location(&self) -> &'static Location<'static> {
        self.location
    }
}

impl fmt::Display for Holder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {}", self.reason, self.location)
    }
}

/// A reason that has been seen, kept so that using it again does not allocate.
struct Reason {
    text: Rc<str>,
    /// The holder that `lock` added for it, while there is one.
    lock: Option<Key>,
    /// Whether it has been used since reasons were last forgotten.
    is_recent: bool,
}

#[derive(Default)]
pub(crate) struct Holders {
    active: Slab<Holder>,
    reasons: BTreeMap<Rc<str>, Reason>,
    /// How many reasons are new since some were last forgotten.
    learned: usize,
    next_serial: u64,
}

impl Holders {
    pub fn is_empty(&self) -> bool {
        self.active.is_empty()
    }

    pub fn contains(&self, key: Key) -> bool {
        self.active.get(key).is_some()
    }

    /// Adds a holder, unless it `is_lock` and that reason is locked already.
    pub fn add(
        &mut self,
        reason: &str,
        is_lock: bool,
        location: &'static Location<'static>,
    ) -> Option<Key> {
        let Some(known) = self.reasons.get_mut(reason) else {
            self.learn(reason);
            return self.add(reason, is_lock, location);
        };
        known.is_recent = true;
        if is_lock && known.lock.is_some() {
            return None;
        }
        self.next_serial += 1;
        let holder = Holder { reason: known.text.clone(), location, serial: self.next_serial };
        let key = self.active.insert(holder);
        if is_lock {
            known.lock = Some(key);
        }
        Some(key)
    }

    /// Reasons built at run time may never recur, so unused ones are forgotten once they are many.
    #[cold]
    fn learn(&mut self, reason: &str) {
        if self.learned >= REMEMBERED.max(self.reasons.len() / 4) {
            self.reasons.retain(|_, known| mem::take(&mut known.is_recent) || known.lock.is_some());
            self.learned = 0;
        }
        self.learned += 1;
        let text = Rc::<str>::from(reason);
        self.reasons.insert(text.clone(), Reason { text, lock: None, is_recent: true });
    }

    pub fn unlock(&mut self, reason: &str) -> bool {
        let lock = self.reasons.get_mut(reason).and_then(|known| known.lock.take());
        lock.map(|key| self.release(key)).is_some()
    }

    pub fn release(&mut self, key: Key) {
        if self.active.retire_key(key) {
            self.active.reclaim();
        }
    }

    pub fn clear(&mut self) {
        self.reasons.values_mut().for_each(|known| known.lock = None);
        (0..self.active.id_limit()).for_each(|id| self.active.retire(id));
        while self.active.reclaim().is_some() {}
    }

    pub fn oldest_first(&self) -> Vec<Holder> {
        let keys = (0..self.active.id_limit()).filter_map(|id| self.active.key(id));
        let mut holders: Vec<_> = keys.map(|key| self.active[key.id].clone()).collect();
        holders.sort_unstable_by_key(|holder| holder.serial);
        holders
    }
}
