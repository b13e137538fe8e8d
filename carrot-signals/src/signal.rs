use alloc::rc::{Rc, Weak};
use core::{any::type_name, cell::OnceCell, fmt, marker::PhantomData, ops::Deref};

use callback_core::{Context, NoContext};
use callback_list::{AnyRef, Which, trace::Cause};

use crate::{
    SignalView,
    handlers::{Handlers, IS_TRACED},
};

/// A list of handlers for values of type `T`, each of which can also be lent a `&mut C`.
///
/// Handlers are added through [`SignalView`], which this dereferences to. They run by ascending
/// priority, then in the order added.
///
/// A clone is another handle to the same signal, so **cloning a struct shares its signals**. An
/// unused signal is one word and owns no heap.
pub struct Signal<T: ?Sized + 'static = (), C: Context + ?Sized + 'static = ()>(SignalView<T, C>);

impl<T: ?Sized, C: Context + ?Sized> Signal<T, C> {
    /// A signal with no handlers. For one with a context, use `default()`.
    pub const fn new() -> Self
    where
        (): NoContext<C>,
    {
        Self(SignalView::of(OnceCell::new()))
    }

    /// A signal that faults call by `name`, and not by its payload's type.
    pub fn named(name: impl Into<Rc<str>>) -> Self {
        let (signal, name) = (Self::default(), name.into());
        _ = signal.list().rules.extra().name.set(name);
        signal
    }

    /// Calls the handlers with `value`. See [`dispatch_with`](Self::dispatch_with).
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn dispatch(&self, value: &T)
    where
        (): NoContext<C>,
    {
        self.dispatch_with(value, &mut <()>::nothing());
    }

    /// Calls the handlers with `value`, lending each one `context`.
    ///
    /// A dispatch from inside a handler runs at once, to its end. A handler that is removed
    /// meanwhile is still called by the dispatches already under way, and by no later one.
    ///
    /// ```
    /// let on_score = carrot_signals::Signal::<u32, u32>::default();
    /// let _count = on_score.add_with(|points, total| *total += points);
    /// let mut total = 0;
    /// on_score.dispatch_with(&5, &mut total);
    /// assert_eq!(total, 5);
    /// ```
    ///
    /// # Panics
    /// At once if a handler does. The signal stays usable.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn dispatch_with(&self, value: &T, context: &mut C::Of<'_>) {
        let _span = Cause::here().dispatch(IS_TRACED, type_name::<T>());
        if let Some(list) = self.0.handlers.get() {
            list.dispatch(AnyRef::new(&value), context);
        }
    }

    /// Removes every handler, which also frees a signal that its own handlers hold.
    pub fn clear(&self) {
        if let Some(list) = self.0.handlers.get() {
            list.remove_all(Which::All);
        }
    }

    /// A handle of its own that can subscribe, but not dispatch or clear.
    pub fn view(&self) -> SignalView<T, C> {
        self.0.clone()
    }

    /// A handle that does not keep the signal alive, for its own handlers to hold.
    pub fn downgrade(&self) -> WeakSignal<T, C> {
        WeakSignal(Rc::downgrade(self.list()), PhantomData)
    }

    /// How many strong handles and views this signal has, this one included.
    pub fn handle_count(&self) -> usize {
        self.0.handlers.get().map_or(1, Rc::strong_count)
    }

    /// Whether both are handles to one signal.
    pub fn ptr_eq(&self, other: &Self) -> bool {
        match (self.0.handlers.get(), other.0.handlers.get()) {
            (Some(ours), Some(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => core::ptr::eq(self, other),
        }
    }
}

impl<T: ?Sized, C> Signal<T, C> {
    /// Dispatches a signal that is stored inside the context which its handlers are lent.
    ///
    /// ```
    /// # use carrot_signals::Signal;
    /// #[derive(Default)]
    /// struct World { on_score: Signal<u32, World>, score: u32 }
    ///
    /// let mut world = World::default();
    /// world.on_score.add_with(|points, world| world.score += points).detach();
    /// Signal::dispatch_in(&mut world, |world| &world.on_score, &5);
    /// assert_eq!(world.score, 5);
    /// ```
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn dispatch_in(context: &mut C, find: impl FnOnce(&C) -> &Self, value: &T) {
        // Unlike `clone`, this leaves an unused signal unallocated.
        let handlers = find(context).0.handlers.clone();
        Self(SignalView::of(handlers)).dispatch_with(value, context);
    }
}

impl<T: ?Sized, C: Context + ?Sized> Deref for Signal<T, C> {
    type Target = SignalView<T, C>;

    #[inline]
    fn deref(&self) -> &SignalView<T, C> {
        &self.0
    }
}

impl<T: ?Sized, C: Context + ?Sized> Default for Signal<T, C> {
    fn default() -> Self {
        Self(SignalView::of(OnceCell::new()))
    }
}

impl<T: ?Sized, C: Context + ?Sized> Clone for Signal<T, C> {
    fn clone(&self) -> Self {
        Self(self.view())
    }
}

impl<T: ?Sized, C: Context + ?Sized> fmt::Debug for Signal<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A handle that does not keep its [`Signal`] alive.
pub struct WeakSignal<T: ?Sized + 'static = (), C: Context + ?Sized + 'static = ()>(
    Weak<Handlers<C>>,
    PhantomData<fn(&T) -> &T>,
);

impl<T: ?Sized, C: Context + ?Sized> WeakSignal<T, C> {
    /// The signal, unless its last strong handle is gone.
    #[inline]
    pub fn upgrade(&self) -> Option<Signal<T, C>> {
        Some(Signal(SignalView::of(self.0.upgrade()?.into())))
    }
}

impl<T: ?Sized, C: Context + ?Sized> Clone for WeakSignal<T, C> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), PhantomData)
    }
}

impl<T: ?Sized, C: Context + ?Sized> fmt::Debug for WeakSignal<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WeakSignal")
    }
}
