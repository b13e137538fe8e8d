//! Who holds a locker, and why.

use alloc::{rc::Rc, vec::Vec};
use core::{fmt, mem, panic::Location};

use hashbrown::HashMap;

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
    /// The call that locked for it and that call's serial, while it is locked.
    lock: Option<(&'static Location<'static>, u64)>,
    /// Whether it has been used since reasons were last forgotten.
    is_recent: bool,
}

#[derive(Default)]
pub(crate) struct Holders {
    reasons: HashMap<Rc<str>, Reason>,
    /// How many of the reasons are locked.
    locks: usize,
    /// By serial.
    holds: HashMap<u64, Holder>,
    /// How many reasons are new since some were last forgotten.
    learned: usize,
    last_serial: u64,
}

impl Holders {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.locks == 0 && self.holds.is_empty()
    }

    pub fn is_held(&self, serial: u64) -> bool {
        self.holds.contains_key(&serial)
    }

    /// Lends the reason, with a new serial.
    #[inline]
    fn with_reason<R>(&mut self, reason: &str, body: impl FnOnce(&mut Reason, u64) -> R) -> R {
        self.last_serial += 1;
        let serial = self.last_serial;
        let Some(known) = self.reasons.get_mut(reason) else {
            return body(self.learn(reason), serial);
        };
        known.is_recent = true;
        body(known, serial)
    }

    /// Reasons built at run time may never recur, so unused ones are forgotten once they are many.
    #[cold]
    fn learn(&mut self, reason: &str) -> &mut Reason {
        if self.learned >= REMEMBERED.max(self.reasons.len() / 4) {
            self.reasons.retain(|_, known| mem::take(&mut known.is_recent) || known.lock.is_some());
            self.reasons.shrink_to_fit();
            self.learned = 0;
        }
        self.learned += 1;
        let text = Rc::<str>::from(reason);
        self.reasons.entry(text.clone()).or_insert(Reason { text, lock: None, is_recent: true })
    }

    /// Returns false if the reason is locked already.
    pub fn lock(&mut self, reason: &str, location: &'static Location<'static>) -> bool {
        let is_new = self.with_reason(reason, |known, serial| {
            known.lock.get_or_insert((location, serial)).1 == serial
        });
        self.locks += usize::from(is_new);
        is_new
    }

    pub fn unlock(&mut self, reason: &str) -> bool {
        let was_locked = self.reasons.get_mut(reason).and_then(|known| known.lock.take()).is_some();
        self.locks -= usize::from(was_locked);
        was_locked
    }

    /// Returns the hold's serial.
    pub fn hold(&mut self, reason: &str, location: &'static Location<'static>) -> u64 {
        let (reason, serial) =
            self.with_reason(reason, |known, serial| (known.text.clone(), serial));
        self.holds.insert(serial, Holder { reason, location, serial });
        serial
    }

    pub fn release(&mut self, serial: u64) {
        self.holds.remove(&serial);
    }

    pub fn clear(&mut self) {
        self.reasons.values_mut().for_each(|known| known.lock = None);
        self.locks = 0;
        self.holds.clear();
    }

    pub fn oldest_first(&self) -> Vec<Holder> {
        let locks = self.reasons.values().filter_map(|known| {
            known.lock.map(|(location, serial)| Holder {
                reason: known.text.clone(),
                location,
                serial,
            })
        });
        let mut holders: Vec<_> = locks.chain(self.holds.values().cloned()).collect();
        holders.sort_unstable_by_key(|holder| holder.serial);
        holders
    }
}
