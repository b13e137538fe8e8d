//! The game's handle to a remembering signal.

use std::{any::Any, fmt, rc::Rc};

use callback_core::{Context, NoContext};
use carrot_signals::{Property, Subscription};

use super::memory::{Memory, Observers};
use crate::{Error, SignalAsset, SignalLibrary, StoredPayload};

/// The value of a signal that has an `initial`, to read, set and observe as a `Property`.
///
/// The handle, the value and the observers survive reloads. A clone is another handle.
pub struct PropertyAsset<T: 'static, C: Context + ?Sized + 'static = ()> {
    signal: SignalAsset<T, C>,
    memory: Rc<Memory<C>>,
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// The remembering signal of this name. From now on, a load must leave it its `initial`.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let file = r#"(signals: [(name: "levers", payload: "int", initial: 0)])"#;
    /// library.load_strs([("door.signals.ron", file)]).unwrap();
    /// let levers = library.property::<i32>("levers").unwrap();
    /// let _lamps = levers.observe(|count| println!("{count} lit")); // 0 lit
    /// levers.set(1); // 1 lit
    /// assert_eq!(levers.get(), 1);
    /// ```
    ///
    /// # Errors
    /// If there is no such signal, its payload is not a `T`, or it has no `initial`.
    pub fn property<T: StoredPayload>(&self, name: &str) -> Result<PropertyAsset<T, C>, Error> {
        let signal = self.signal::<T>(name)?;
        let live = &signal.as_ref().0;
        let memory = live.memory().ok_or_else(|| Error::NoInitial(name.into()))?;
        if !live.is_read.replace(true) {
            self.0.uses.borrow_mut().remembered.insert(name.into());
            self.0.touch();
        }
        Ok(PropertyAsset { signal, memory })
    }
}

impl<T: StoredPayload, C: Context + ?Sized> PropertyAsset<T, C> {
    /// Dispatches the signal with `value`, unless it has that value already.
    #[track_caller]
    pub fn set(&self, value: T)
    where
        (): NoContext<C>,
    {
        self.set_with(value, &mut <()>::nothing());
    }

    /// The value last dispatched, or else the `initial`.
    pub fn get(&self) -> T {
        self.memory.get().expect("the lookup has checked the type")
    }

    /// [`set`](Self::set), lending `context` to the signal's handlers.
    #[track_caller]
    pub fn set_with(&self, value: T, context: &mut C::Of<'_>) {
        if !self.memory.value().is_same(&value) {
            self.signal.dispatch_with(&value, context);
        }
    }

    /// Calls `observer` with the value now, and with each new one until the guard is dropped.
    ///
    /// Observers and listeners only ever hear the current value: if one sets another, the rest skip
    /// the stale one.
    #[track_caller]
    pub fn observe(&self, observer: impl Fn(&T) + 'static) -> Subscription
    where
        (): NoContext<C>,
    {
        self.observers().observe(observer)
    }

    /// [`observe`](Self::observe), for an observer that takes the lent context. Its first call is
    /// lent `context`.
    #[track_caller]
    pub fn observe_with(
        &self,
        context: &mut C::Of<'_>,
        observer: impl Fn(&T, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        self.observers().observe_with(context, observer)
    }

    fn observers(&self) -> Property<T, C> {
        let new = || Rc::new(Property::<T, C>::from(self.get())) as Rc<dyn Observers<C>>;
        let observers = self.memory.observers.borrow_mut().get_or_insert_with(new).clone();
        let property = (&*observers as &dyn Any).downcast_ref::<Property<T, C>>();
        property.expect("the lookup has checked the type").clone()
    }

    /// The signal, whose handlers hear every dispatch, whether or not it changes the value.
    pub fn signal(&self) -> &SignalAsset<T, C> {
        &self.signal
    }
}

impl<T: StoredPayload, C: Context + ?Sized> Observers<C> for Property<T, C> {
    fn follow(&self, memory: &Memory<C>, context: &mut C::Of<'_>) {
        if let Some(value) = memory.get() {
            self.set_with(value, context);
        }
    }
}

impl<T, C: Context + ?Sized> Clone for PropertyAsset<T, C> {
    fn clone(&self) -> Self {
        Self { signal: self.signal.clone(), memory: self.memory.clone() }
    }
}

impl<T, C: Context + ?Sized> fmt::Debug for PropertyAsset<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PropertyAsset")
            .field("name", &self.signal.name())
            .field("value", &&*self.memory.value())
            .finish()
    }
}
