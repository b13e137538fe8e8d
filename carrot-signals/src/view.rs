use alloc::rc::Rc;
use core::{cell::OnceCell, fmt};

use callback_core::{Doomed, List, Site, Subscription, callback};

pub(crate) type Handlers<T, C> = List<T, C, false>;

/// The half of a [`Signal`](crate::Signal) that can subscribe, but not dispatch or clear.
///
/// A signal dereferences to its view, so a type can offer a private signal to others at no cost:
///
/// ```
/// use carrot_signals::{Signal, SignalView};
///
/// #[derive(Default)]
/// struct Door { opened: Signal }
///
/// impl Door {
///     fn on_opened(&self) -> &SignalView { &self.opened }
/// }
///
/// let door = Door::default();
/// let _creak = door.on_opened().add(|_| println!("creak"));
/// assert_eq!(door.on_opened().listener_count(), 1);
/// ```
///
/// ```compile_fail,E0599
/// fn cheat(view: &carrot_signals::SignalView) { view.dispatch(&()) }
/// ```
///
/// A handler added during a dispatch joins when the signal's outermost dispatch ends.
pub struct SignalView<T: ?Sized + 'static = (), C: 'static = ()> {
    pub(crate) handlers: OnceCell<Rc<Handlers<T, C>>>,
}

impl<T: ?Sized, C> SignalView<T, C> {
    pub(crate) fn list(&self) -> &Rc<Handlers<T, C>> {
        self.handlers.get_or_init(|| List::new(Rc::default()))
    }

    /// Calls `handler` on every dispatch, until the guard is dropped.
    #[track_caller]
    pub fn add(&self, handler: impl Fn(&T) + 'static) -> Subscription {
        let site = Site::of(&handler);
        self.list().add(site, callback::every(move |value, _| handler(value)))
    }

    /// [`add`](Self::add), for a handler that takes the lent context.
    #[track_caller]
    pub fn add_with(&self, handler: impl Fn(&T, &mut C) + 'static) -> Subscription {
        self.list().add(Site::of(&handler), callback::every(handler))
    }

    /// Calls `handler` on the next dispatch only, however dispatches nest.
    #[track_caller]
    pub fn once(&self, handler: impl FnOnce(&T) + 'static) -> Subscription {
        let site = Site::of(&handler);
        self.list().add(site, callback::once(move |value, _| handler(value)))
    }

    /// [`once`](Self::once), for a handler that takes the lent context.
    #[track_caller]
    pub fn once_with(&self, handler: impl FnOnce(&T, &mut C) + 'static) -> Subscription {
        self.list().add(Site::of(&handler), callback::once(handler))
    }

    /// Calls `handler` with `owner`, which it does not keep alive, for as long as that lives.
    ///
    /// Once the owner is gone, the handler still counts until a dispatch or [`sweep`](Self::sweep)
    /// reclaims it. Adding more bound handlers sweeps now and then too.
    #[track_caller]
    pub fn add_bound<O: ?Sized + 'static>(
        &self,
        owner: &Rc<O>,
        handler: impl Fn(&O, &T) + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        self.list().add(site, callback::bound(owner, move |owner, value, _| handler(owner, value)))
    }

    /// [`add_bound`](Self::add_bound), for a handler that takes the lent context.
    #[track_caller]
    pub fn add_bound_with<O: ?Sized + 'static>(
        &self,
        owner: &Rc<O>,
        handler: impl Fn(&O, &T, &mut C) + 'static,
    ) -> Subscription {
        self.list().add(Site::of(&handler), callback::bound(owner, handler))
    }

    /// Removes every handler that is bound to `owner`.
    pub fn remove_bound<O: ?Sized>(&self, owner: &Rc<O>) {
        if let Some(list) = self.handlers.get() {
            list.remove_all(Doomed::BoundTo(Rc::as_ptr(owner).cast()));
        }
    }

    /// Removes the bound handlers whose owners are gone.
    pub fn sweep(&self) {
        if let Some(list) = self.handlers.get() {
            list.remove_all(Doomed::Orphans);
        }
    }

    /// How many handlers there are, blocked ones included. Adding and removing count at once.
    pub fn listener_count(&self) -> usize {
        self.handlers.get().map_or(0, |list| list.len())
    }

    /// Where each handler was added, in the order that they run.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> alloc::vec::Vec<crate::CallSite> {
        self.handlers.get().map(|list| list.call_sites()).unwrap_or_default()
    }
}

/// Another view of the same signal.
impl<T: ?Sized, C> Clone for SignalView<T, C> {
    fn clone(&self) -> Self {
        Self { handlers: self.list().clone().into() }
    }
}

impl<T: ?Sized, C> fmt::Debug for SignalView<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signal").field("listener_count", &self.listener_count()).finish()
    }
}
