use alloc::{
    rc::{Rc, Weak},
    vec::Vec,
};
use core::{
    any::type_name,
    cell::{Cell, RefCell},
    fmt,
    panic::Location,
};

use callback_core::{
    Fault, FaultHook, FaultKind, Gate, GateOwner, Key, Source, Subscription, unwind,
};
use callback_list::{AnyRef, Handler, List, Rules, Site, Which, handler, trace};

use crate::{Holder, holders::Holders};

/// How often observers may undo each other's changes before that counts as endless.
const MAX_ROUNDS: u32 = 128;

/// Stays locked while any reason to pause remains, so that one system cannot resume another's pause.
///
/// Pass it to `gated_by` on a subscription or registration to skip that callback while it is
/// locked. A clone is another handle to the same locker; dropping the last one opens its gates.
#[derive(Clone)]
pub struct ServiceLocker(Rc<Shared>);

#[derive(Default)]
struct Observers {
    hook: FaultHook,
}

impl Rules for Observers {
    type Item = Handler<()>;

    fn span(site: Site) -> trace::Span {
        trace::handler(cfg!(feature = "tracing"), site)
    }

    fn type_name(&self) -> &'static str {
        type_name::<ServiceLocker>()
    }

    fn hook(&self) -> Option<&FaultHook> {
        Some(&self.hook)
    }
}

struct Shared {
    gate: GateOwner,
    holders: RefCell<Holders>,
    observers: Rc<List<Observers>>,
    /// The state that observers were last told of.
    announced: Cell<bool>,
    is_announcing: Cell<bool>,
}

impl Shared {
    /// Applies `change`, then updates the gates, then tells the observers.
    #[inline]
    fn update<R>(&self, change: impl FnOnce(&mut Holders) -> R) -> R {
        let result = change(&mut self.holders.borrow_mut());
        let is_locked = !self.holders.borrow().is_empty();
        if is_locked != self.gate.is_closed() {
            self.gate.set_closed(is_locked);
            let _scope = self.observers.scope();
            unwind::unless_nested(&self.is_announcing, || self.announce());
        }
        result
    }

    /// A change made by an observer is announced here, after everyone has heard the one before.
    fn announce(&self) {
        for round in 0.. {
            let is_locked = self.gate.is_closed();
            if is_locked == self.announced.get() {
                return;
            }
            if round == MAX_ROUNDS {
                return self
                    .observers
                    .raise(Fault::new(FaultKind::Endless, type_name::<ServiceLocker>()));
            }
            self.announced.set(is_locked);
            self.observers.dispatch(AnyRef::new(&&is_locked), &mut ());
        }
    }
}

impl Source for Shared {
    fn contains(&self, key: Key) -> bool {
        self.holders.borrow().is_held(key.serial)
    }

    fn remove(&self, key: Key) {
        self.update(|holders| holders.release(key.serial));
    }

    fn has_callbacks(&self) -> bool {
        false
    }
}

impl ServiceLocker {
    /// An unlocked locker.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether any lock or hold is active.
    #[inline]
    pub fn is_locked(&self) -> bool {
        self.0.gate.is_closed()
    }

    /// Locks for `reason`. Returns false, and changes nothing, if it was locked for that already.
    ///
    /// ```
    /// let gameplay = corekit_locking::ServiceLocker::new();
    /// gameplay.lock("menu");
    /// gameplay.lock("cutscene");
    /// gameplay.unlock("menu");
    /// assert!(gameplay.is_locked());
    /// ```
    #[track_caller]
    pub fn lock(&self, reason: &str) -> bool {
        let location = Location::caller();
        self.0.update(|holders| holders.lock(reason, location))
    }

    /// Undoes [`lock`](Self::lock) for `reason`, and returns whether there was one. Holds stay.
    pub fn unlock(&self, reason: &str) -> bool {
        self.0.update(|holders| holders.unlock(reason))
    }

    /// Locks until the guard is dropped. Each hold counts on its own, whatever its reason.
    ///
    /// ```
    /// let input = corekit_locking::ServiceLocker::new();
    /// let dialogue = input.hold("dialogue");
    /// assert!(input.is_locked());
    /// drop(dialogue);
    /// assert!(!input.is_locked());
    /// ```
    #[track_caller]
    pub fn hold(&self, reason: &str) -> Hold {
        let location = Location::caller();
        // The guard is made before observers run, so that their panic releases it.
        let guard = |serial| Subscription::new(Rc::<Shared>::downgrade(&self.0), Key::new(serial));
        Hold(self.0.update(|it| guard(it.hold(reason, location))))
    }

    /// Releases every lock and hold. Observers and gates stay, and hear of it.
    pub fn clear(&self) {
        self.0.update(Holders::clear);
    }

    /// The active locks and holds, oldest first.
    pub fn holders(&self) -> Vec<Holder> {
        self.0.holders.borrow().oldest_first()
    }

    /// Calls `observer` with true when the locker locks and false when it unlocks, strictly in turn.
    ///
    /// Gates have changed by then. An observer may lock and unlock: once all have been called, they
    /// hear the net change, if there is one. Its panic is a [fault](Self::set_fault_hook).
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn observe(&self, observer: impl Fn(bool) + 'static) -> Subscription {
        let site = Site::of(&observer);
        // Keeps the turns for an observer that missed a change while it was blocked.
        let last_heard = Cell::new(self.0.announced.get());
        let observer = handler::every::<bool, (), _>(move |is_locked, ()| {
            if last_heard.replace(*is_locked) != *is_locked {
                observer(*is_locked);
            }
        });
        self.0.observers.add(observer, site)
    }

    /// Removes every observer, which also frees a locker that its own observers hold.
    pub fn clear_observers(&self) {
        self.0.observers.remove_all(Which::All);
    }

    /// Where each observer was added, in the order that they run.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> Vec<crate::CallSite> {
        self.0.observers.call_sites().into_iter().map(|(_, site)| site).collect()
    }

    /// Sends observers' faults to `hook`. With no hook, the first is a panic of the outermost call.
    ///
    /// The hook outlasts [`clear_observers`](Self::clear_observers), so give it a weak handle if it
    /// needs the locker.
    pub fn set_fault_hook(&self, hook: impl Fn(Fault) + 'static) {
        self.0.observers.rules.hook.set(hook);
    }

    /// A handle that does not keep the locker alive, for its own observers to hold.
    pub fn downgrade(&self) -> WeakServiceLocker {
        WeakServiceLocker(Rc::downgrade(&self.0))
    }
}

impl Default for ServiceLocker {
    fn default() -> Self {
        Self(Rc::new(Shared {
            gate: GateOwner::default(),
            holders: RefCell::default(),
            observers: List::new(Observers::default()),
            announced: Cell::new(false),
            is_announcing: Cell::new(false),
        }))
    }
}

impl AsRef<Gate> for ServiceLocker {
    fn as_ref(&self) -> &Gate {
        self.0.gate.as_ref()
    }
}

impl fmt::Debug for ServiceLocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ServiceLocker").field("holders", &self.holders()).finish()
    }
}

/// A handle that does not keep its [`ServiceLocker`] alive.
#[derive(Clone, Debug)]
pub struct WeakServiceLocker(Weak<Shared>);

impl WeakServiceLocker {
    /// The locker, unless its last strong handle is gone.
    pub fn upgrade(&self) -> Option<ServiceLocker> {
        self.0.upgrade().map(ServiceLocker)
    }
}

/// Keeps a [`ServiceLocker`] locked until dropped, or until the locker is cleared.
#[derive(Debug)]
#[must_use = "dropping a hold releases it"]
pub struct Hold(Subscription);

impl Hold {
    /// Releases the hold now, as dropping it does.
    pub fn release(self) {}

    /// Gives up the guard, so that only [`ServiceLocker::clear`] releases the hold.
    pub fn detach(self) {
        self.0.detach();
    }

    /// Whether it still holds the locker.
    pub fn is_active(&self) -> bool {
        self.0.is_active()
    }
}

impl From<Hold> for Subscription {
    fn from(hold: Hold) -> Self {
        hold.0
    }
}
