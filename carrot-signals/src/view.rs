use alloc::rc::Rc;
use core::{any::type_name, cell::OnceCell, fmt, marker::PhantomData};

use callback_core::{Context, DEFAULT_QUEUE_CAPACITY, Inbox, Subscription};
use callback_list::{Site, Which, handler};

use crate::handlers::{Handlers, SignalRules};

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
/// A dispatch calls the handlers that were there when it began.
pub struct SignalView<T: ?Sized + 'static = (), C: Context + ?Sized + 'static = ()> {
    pub(crate) handlers: OnceCell<Rc<Handlers<C>>>,
    /// Invariant, since the handlers know the payload by its exact type.
    payload: PhantomData<fn(&T) -> &T>,
}

impl<T: ?Sized, C: Context + ?Sized> SignalView<T, C> {
    pub(crate) const fn of(handlers: OnceCell<Rc<Handlers<C>>>) -> Self {
        Self { handlers, payload: PhantomData }
    }

    #[inline]
    pub(crate) fn list(&self) -> &Rc<Handlers<C>> {
        SignalRules::list(&self.handlers, type_name::<T>)
    }

    /// Calls `handler` on every dispatch, until the guard is dropped.
    ///
    /// ```
    /// # let on_hurt = carrot_signals::Signal::new();
    /// let flash = on_hurt.add(|amount: &u32| println!("-{amount}"));
    /// on_hurt.dispatch(&5);
    /// drop(flash);
    /// assert_eq!(on_hurt.listener_count(), 0);
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn add(&self, handler: impl Fn(&T) + 'static) -> Subscription {
        let site = Site::of(&handler);
        self.list().add(handler::every::<T, C, _>(move |value, _| handler(value)), site)
    }

    /// [`add`](Self::add), for a handler that takes the lent context.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn add_with(&self, handler: impl Fn(&T, &mut C::Of<'_>) + 'static) -> Subscription {
        let site = Site::of(&handler);
        self.list().add(handler::every::<T, C, _>(handler), site)
    }

    /// Calls `handler` on the next dispatch only, however dispatches nest.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn once(&self, handler: impl FnOnce(&T) + 'static) -> Subscription {
        let site = Site::of(&handler);
        self.list().add_once(handler::once::<T, C, _>(move |value, _| handler(value)), site)
    }

    /// [`once`](Self::once), for a handler that takes the lent context.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn once_with(&self, handler: impl FnOnce(&T, &mut C::Of<'_>) + 'static) -> Subscription {
        let site = Site::of(&handler);
        self.list().add_once(handler::once::<T, C, _>(handler), site)
    }

    /// Calls `handler` with `owner`, which it does not keep alive, for as long as that lives.
    ///
    /// Once the owner is gone, the handler still counts until a dispatch or [`sweep`](Self::sweep)
    /// reclaims it. Adding more bound handlers sweeps now and then too.
    ///
    /// ```
    /// # use std::{cell::Cell, rc::Rc};
    /// # let on_hurt = carrot_signals::Signal::new();
    /// let total = Rc::new(Cell::new(0));
    /// on_hurt.add_bound(&total, |total, amount: &u32| total.set(total.get() + amount)).detach();
    /// on_hurt.dispatch(&5);
    /// assert_eq!(total.get(), 5);
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn add_bound<O: ?Sized + 'static>(
        &self,
        owner: &Rc<O>,
        handler: impl Fn(&O, &T) + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        let bound =
            handler::bound::<T, C, O, _>(owner, move |owner, value, _| handler(owner, value));
        self.list().add(bound, site)
    }

    /// [`add_bound`](Self::add_bound), for a handler that takes the lent context.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn add_bound_with<O: ?Sized + 'static>(
        &self,
        owner: &Rc<O>,
        handler: impl Fn(&O, &T, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        let site = Site::of(&handler);
        self.list().add(handler::bound::<T, C, O, _>(owner, handler), site)
    }

    /// A stream of clones of every value from now on, which ends once the signal is cleared or gone.
    /// It holds up to 65,536.
    ///
    /// ```
    /// async fn show_damage(on_hurt: &carrot_signals::SignalView<u32>) {
    ///     let mut hits = on_hurt.listen();
    ///     while let Some(amount) = hits.next().await {
    ///         println!("-{amount}");
    ///     }
    /// }
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn listen(&self) -> Inbox<T>
    where
        T: Clone,
    {
        let (list, site) = (self.list(), Site::of_type::<Inbox<T>>());
        list.rules.extra().inboxes.open(DEFAULT_QUEUE_CAPACITY, |inbox| {
            list.add(handler::every::<T, C, _>(move |value, _| inbox.post(value)), site)
        })
    }

    /// Removes every handler that is bound to `owner`.
    pub fn remove_bound<O: ?Sized>(&self, owner: &Rc<O>) {
        if let Some(list) = self.handlers.get() {
            list.remove_all(Which::bound_to(owner));
        }
    }

    /// Removes the bound handlers whose owners are gone.
    pub fn sweep(&self) {
        if let Some(list) = self.handlers.get() {
            list.remove_all(Which::Orphans);
        }
    }

    /// How many handlers there are, blocked ones included. Adding and removing count at once.
    pub fn listener_count(&self) -> usize {
        self.handlers.get().map_or(0, |list| list.len())
    }

    /// Where each handler was added, in the order that they run.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> alloc::vec::Vec<crate::CallSite> {
        self.handlers
            .get()
            .iter()
            .flat_map(|list| list.call_sites())
            .map(|(_, site)| site)
            .collect()
    }
}

/// Another view of the same signal.
impl<T: ?Sized, C: Context + ?Sized> Clone for SignalView<T, C> {
    fn clone(&self) -> Self {
        Self::of(self.list().clone().into())
    }
}

impl<T: ?Sized, C: Context + ?Sized> fmt::Debug for SignalView<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Signal").field("listener_count", &self.listener_count()).finish()
    }
}
