use alloc::rc::{Rc, Weak};
use core::{
    any::{TypeId, type_name},
    cell::{Cell, RefCell},
    fmt,
    marker::PhantomData,
};

use callback_core::{
    Context, DEFAULT_QUEUE_CAPACITY, Fault, FaultKind, Inbox, Inboxes, NoContext, Scope,
    Subscription,
    unwind::{self, Finally},
};
use callback_list::{
    AnyRef, Handler, List, Rules, Site, Which, handler,
    trace::{self, Cause},
};

use crate::handlers::IS_TRACED;

/// How many changes observers may make in answer to one, before that counts as endless.
const MAX_KNOCK_ON: usize = 65_536;

/// A value and its changes: an observer hears the value now, and each new one.
///
/// ```
/// use carrot_signals::Property;
///
/// let hp = Property::new(100);
/// hp.set(80);
/// let _bar = hp.observe(|hp: &i32| println!("{hp}")); // 80, though the bar was made late
/// hp.set(75); // 75
/// hp.set(75); // no change
/// assert_eq!(hp.get(), 75);
/// ```
///
/// A clone is another handle to the same property.
pub struct Property<T: 'static, C: Context + ?Sized + 'static = ()>(Rc<State<T, C>>);

/// A value, numbered so that an observer can skip those from before it was added.
struct Change<T> {
    number: u64,
    value: T,
}

struct State<T, C: Context + ?Sized> {
    observers: Rc<List<Observers<C>>>,
    value: RefCell<T>,
    /// The number of the change that made `value`.
    latest: Cell<u64>,
    is_telling: Cell<bool>,
    inboxes: Inboxes,
}

/// Holds the name of the property's type.
struct Observers<C: ?Sized>(&'static str, PhantomData<fn(&C)>);

impl<C: Context + ?Sized> Rules for Observers<C> {
    type Item = Handler<C>;

    #[inline(always)]
    fn span(site: Site) -> trace::Span {
        trace::handler(IS_TRACED, site)
    }

    fn type_name(&self) -> &'static str {
        self.0
    }
}

/// Whether `value` is NaN, or holds one.
#[inline]
#[expect(clippy::eq_op, reason = "the only test that needs no more than `PartialEq`")]
fn has_nan<T: PartialEq>(value: &T) -> bool {
    value != value
}

impl<T: Clone + PartialEq, C: Context + ?Sized> Property<T, C> {
    /// A property with no observers. For one with a context, use `Property::from(value)`.
    pub fn new(value: T) -> Self
    where
        (): NoContext<C>,
    {
        Self::from(value)
    }

    /// A clone of the value. While observers are being called, it is the last that was set.
    #[inline]
    pub fn get(&self) -> T {
        self.0.value.borrow().clone()
    }

    /// Changes the value and calls the observers, unless it is equal to the present one. NaN after NaN
    /// is no change either.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn set(&self, value: T)
    where
        (): NoContext<C>,
    {
        self.set_with(value, &mut <()>::nothing());
    }

    /// [`set`](Self::set), lending each observer `context`.
    ///
    /// Observers only ever hear the current value. If one sets another, the rest skip the stale one,
    /// and then all hear the new.
    ///
    /// # Panics
    /// If an observer does, once the others have run, or if observers never stop changing it.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn set_with(&self, value: T, context: &mut C::Of<'_>) {
        let state = &*self.0;
        if *state.value.borrow() == value {
            return;
        }
        let _span = Cause::here().dispatch(IS_TRACED, type_name::<T>());
        let old = state.value.replace(value.clone());
        // Two structs that hold NaN may differ elsewhere, so only an observer's echo is left untold.
        let is_float = [TypeId::of::<f32>(), TypeId::of::<f64>()].contains(&TypeId::of::<T>());
        if (is_float || state.is_telling.get()) && has_nan(&value) && has_nan(&old) {
            return;
        }
        state.latest.update(|number| number + 1);
        if !state.is_telling.get() {
            let change = Change { number: state.latest.get(), value };
            self.tell(context, |context| self.call_observers(&change, context));
        }
    }

    /// Calls `observer` with the value now, and with each new one until the guard is dropped.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn observe(&self, observer: impl Fn(&T) + 'static) -> Subscription
    where
        (): NoContext<C>,
    {
        self.add(Site::of(&observer), &mut <()>::nothing(), move |value, _| observer(value))
    }

    /// [`observe`](Self::observe), for an observer that takes the lent context. Its first call is
    /// lent `context`.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn observe_with(
        &self,
        context: &mut C::Of<'_>,
        observer: impl Fn(&T, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        self.add(Site::of(&observer), context, observer)
    }

    /// A stream of clones of each new value that observers hear, which ends once they are cleared or
    /// the property is gone. It holds up to 65,536.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn listen(&self) -> Inbox<T> {
        let site = Site::of_type::<Inbox<T>>();
        self.0.inboxes.open(DEFAULT_QUEUE_CAPACITY, |inbox| {
            self.add_after(self.0.latest.get(), site, move |value, _| inbox.post(value))
        })
    }

    fn add(
        &self,
        site: Site,
        context: &mut C::Of<'_>,
        observer: impl Fn(&T, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        let (value, heard) = (self.get(), self.0.latest.get());
        self.tell(context, |context| {
            observer(&value, context);
            self.add_after(heard, site, observer)
        })
    }

    /// Adds an observer of the changes after number `heard`.
    fn add_after(
        &self,
        heard: u64,
        site: Site,
        observer: impl Fn(&T, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        let observer = handler::every::<Change<T>, C, _>(move |change, context| {
            if change.number > heard {
                observer(&change.value, context);
            }
        });
        self.0.observers.add(observer, site)
    }

    /// Stops as soon as `change` is stale.
    #[inline]
    fn call_observers(&self, change: &Change<T>, context: &mut C::Of<'_>) {
        let is_current = || self.0.latest.get() == change.number;
        self.0.observers.dispatch_while(AnyRef::new(&change), context, is_current);
    }

    /// Runs `first`, and then tells of what observers set meanwhile, unless an enclosing call is
    /// going to.
    #[inline]
    fn tell<R>(&self, context: &mut C::Of<'_>, first: impl FnOnce(&mut C::Of<'_>) -> R) -> R {
        let (state, told) = (&*self.0, self.0.latest.get());
        if state.is_telling.replace(true) {
            return first(context);
        }
        let ends = (Finally(|| state.is_telling.set(false)), Scope::new(None));
        let result = unwind::catch(|| first(context));
        if state.latest.get() != told {
            self.tell_until_settled(context);
        }
        // Here, since a value that is being returned would be leaked by the scope's panic.
        drop(ends);
        result.unwrap_or_else(|panic| unwind::resume(panic))
    }

    #[cold]
    fn tell_until_settled(&self, context: &mut C::Of<'_>) {
        for _ in 0..MAX_KNOCK_ON {
            let change = Change { number: self.0.latest.get(), value: self.get() };
            self.call_observers(&change, context);
            if self.0.latest.get() == change.number {
                return;
            }
        }
        self.0.observers.raise(Fault::new(FaultKind::Endless, type_name::<Self>()));
    }

    /// Removes every observer, which also frees a property that its own observers hold.
    pub fn clear_observers(&self) {
        self.0.observers.remove_all(Which::All);
    }

    /// Where each observer was added, in the order that they run.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> alloc::vec::Vec<crate::CallSite> {
        self.0.observers.call_sites().into_iter().map(|(_, site)| site).collect()
    }

    /// A handle that does not keep the property alive, for its own observers to hold.
    pub fn downgrade(&self) -> WeakProperty<T, C> {
        WeakProperty(Rc::downgrade(&self.0))
    }
}

impl<T, C: Context + ?Sized> From<T> for Property<T, C> {
    fn from(value: T) -> Self {
        let observers = List::new(Observers(type_name::<Self>(), PhantomData));
        let (latest, is_telling, inboxes) = Default::default();
        Self(Rc::new(State { observers, value: RefCell::new(value), latest, is_telling, inboxes }))
    }
}

impl<T: Default, C: Context + ?Sized> Default for Property<T, C> {
    fn default() -> Self {
        Self::from(T::default())
    }
}

impl<T, C: Context + ?Sized> Clone for Property<T, C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: fmt::Debug, C: Context + ?Sized> fmt::Debug for Property<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Property").field(&*self.0.value.borrow()).finish()
    }
}

/// A handle that does not keep its [`Property`] alive.
pub struct WeakProperty<T: 'static, C: Context + ?Sized + 'static = ()>(Weak<State<T, C>>);

impl<T, C: Context + ?Sized> WeakProperty<T, C> {
    /// The property, unless its last strong handle is gone.
    pub fn upgrade(&self) -> Option<Property<T, C>> {
        self.0.upgrade().map(Property)
    }
}

impl<T, C: Context + ?Sized> Clone for WeakProperty<T, C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T, C: Context + ?Sized> fmt::Debug for WeakProperty<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("WeakProperty")
    }
}
