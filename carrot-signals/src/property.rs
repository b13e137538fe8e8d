use alloc::{
    collections::VecDeque,
    rc::{Rc, Weak},
};
use core::{
    any::type_name,
    cell::{Cell, RefCell},
    fmt,
    marker::PhantomData,
};

use callback_core::{
    Context, Fault, FaultKind, NoContext, Scope, Subscription,
    unwind::{self, Finally},
};
use callback_list::{List, Rules, Serials, Signature, Site, Which, handler, trace::Cause};

use crate::handlers::Given;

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
pub struct Property<T: 'static, C: Context + ?Sized + 'static = ()>(Rc<List<State<T, C>>>);

/// A value, numbered so that an observer can skip those from before it was added.
struct Change<T> {
    number: u64,
    value: T,
}

struct State<T, C: ?Sized> {
    value: RefCell<T>,
    /// The number of the change that made `value`.
    latest: Cell<u64>,
    /// Changes that observers made, which wait until all have heard the one before.
    untold: RefCell<VecDeque<Change<T>>>,
    is_telling: Cell<bool>,
    serials: Serials,
    context: PhantomData<fn(&C)>,
}

impl<T: 'static, C: Context + ?Sized> Signature for State<T, C> {
    type Value<'a> = Change<T>;
    type Context<'a> = C::Of<'a>;

    const IS_TRACED: bool = Given::<T, C>::IS_TRACED;

    fn type_name() -> &'static str {
        type_name::<Property<T, C>>()
    }
}

impl<T: 'static, C: Context + ?Sized> Rules for State<T, C> {
    type Signature = Self;
    type Data = ();
    type Extra = ();

    fn serials(&self) -> &Serials {
        &self.serials
    }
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
        self.0.rules.value.borrow().clone()
    }

    /// Changes the value and calls the observers, unless it is equal to the present one.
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
    /// If an observer sets it, every observer still hears the values in order and ends on the last.
    ///
    /// # Panics
    /// If an observer does, once the others have run, or if observers never stop changing it.
    #[inline]
    #[cfg_attr(feature = "tracing", track_caller)]
    pub fn set_with(&self, value: T, context: &mut C::Of<'_>) {
        let state = &self.0.rules;
        if *state.value.borrow() == value {
            return;
        }
        let _span = Cause::here().dispatch::<Given<T, C>>();
        let _old = state.value.replace(value.clone());
        state.latest.update(|number| number + 1);
        let change = Change { number: state.latest.get(), value };
        if state.is_telling.get() {
            state.untold.borrow_mut().push_back(change);
        } else {
            self.tell(context, |context| _ = self.0.dispatch(&change, context));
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

    fn add(
        &self,
        site: Site,
        context: &mut C::Of<'_>,
        observer: impl Fn(&T, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        let (value, heard) = (self.get(), self.0.rules.latest.get());
        self.tell(context, |context| {
            observer(&value, context);
            self.0.subscribe(handler::every::<State<T, C>, _>(site, move |change, context| {
                if change.number > heard {
                    observer(&change.value, context);
                }
            }))
        })
    }

    /// Runs `first`, and then passes on the changes that observers made meanwhile, unless an
    /// enclosing call is going to.
    #[inline]
    fn tell<R>(&self, context: &mut C::Of<'_>, first: impl FnOnce(&mut C::Of<'_>) -> R) -> R {
        let state = &self.0.rules;
        if state.is_telling.replace(true) {
            return first(context);
        }
        let ends = (Finally(|| state.is_telling.set(false)), Scope::new(None));
        let result = unwind::catch(|| first(context));
        if !state.untold.borrow().is_empty() {
            self.tell_the_rest(context);
        }
        // Here, since a value that is being returned would be leaked by the scope's panic.
        drop(ends);
        result.unwrap_or_else(|panic| unwind::resume(panic))
    }

    #[cold]
    fn tell_the_rest(&self, context: &mut C::Of<'_>) {
        let untold = &self.0.rules.untold;
        for change in core::iter::from_fn(|| untold.borrow_mut().pop_front()).take(MAX_KNOCK_ON) {
            self.0.dispatch(&change, context);
        }
        if !untold.borrow().is_empty() {
            untold.take();
            self.0.raise(Fault::new(FaultKind::Endless, type_name::<Self>()));
        }
    }

    /// Removes every observer, which also frees a property that its own observers hold.
    pub fn clear_observers(&self) {
        self.0.remove_all(Which::All);
    }

    /// Where each observer was added, in the order that they run.
    #[cfg(feature = "call-sites")]
    pub fn call_sites(&self) -> alloc::vec::Vec<crate::CallSite> {
        self.0.call_sites().into_iter().map(|(_, site)| site).collect()
    }

    /// A handle that does not keep the property alive, for its own observers to hold.
    pub fn downgrade(&self) -> WeakProperty<T, C> {
        WeakProperty(Rc::downgrade(&self.0))
    }
}

impl<T, C: Context + ?Sized> From<T> for Property<T, C> {
    fn from(value: T) -> Self {
        let (latest, untold, is_telling, serials, context) = Default::default();
        let state =
            State { value: RefCell::new(value), latest, untold, is_telling, serials, context };
        Self(Rc::new(List::new(state)))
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
        f.debug_tuple("Property").field(&*self.0.rules.value.borrow()).finish()
    }
}

/// A handle that does not keep its [`Property`] alive.
pub struct WeakProperty<T: 'static, C: Context + ?Sized + 'static = ()>(Weak<List<State<T, C>>>);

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
