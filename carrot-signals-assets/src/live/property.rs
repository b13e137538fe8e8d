//! The game's handle to a remembering signal.

use std::{any::Any, fmt, rc::Rc};

use super::memory::Memory;
use crate::{Error, SignalAsset, SignalLibrary, StoredPayload};

/// The value of a signal that has an `initial`, to read, set and observe as a `Property`.
///
/// The handle, the value and the observers survive reloads. A clone is another handle.
pub struct PropertyAsset<T: 'static, C: 'static = ()> {
    signal: SignalAsset<T, C>,
    memory: Rc<Memory<C>>,
}

impl<C> SignalLibrary<C> {
    /// The remembering signal of this name. From now on, a load must leave it its `initial`.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let file = r#"(signals: [(name: "levers", payload: "int", initial: 0)])"#;
    /// library.load_strs([("door.signals.ron", file)]).unwrap();
    /// let levers = library.property::<i32>("levers").unwrap();
    /// levers.set(1);
    /// assert_eq!(levers.get(), 1);
    /// ```
    ///
    /// # Errors
    /// If there is no such signal, its payload is not a `T`, or it has no `initial`.
    pub fn property<T: StoredPayload>(&self, name: &str) -> Result<PropertyAsset<T, C>, Error> {
        let signal = self.signal::<T>(name)?;
        let slot = &signal.as_ref().0;
        let memory = slot.memory().ok_or_else(|| Error::NoInitial(name.into()))?;
        if !slot.is_read.replace(true) {
            self.0.uses.borrow_mut().remembered.insert(name.into());
        }
        Ok(PropertyAsset { signal, memory })
    }
}

impl<T: StoredPayload> PropertyAsset<T> {
    /// Dispatches the signal with `value`, unless it has that value already.
    #[track_caller]
    pub fn set(&self, value: T) {
        self.set_with(value, &mut ());
    }
}

impl<T: StoredPayload, C> PropertyAsset<T, C> {
    /// The value last dispatched, or else the `initial`.
    pub fn get(&self) -> T {
        let value = self.memory.value();
        (&**value as &dyn Any).downcast_ref::<T>().expect("the lookup has checked the type").clone()
    }

    /// [`set`](PropertyAsset::set), lending `context` to the signal's handlers.
    #[track_caller]
    pub fn set_with(&self, value: T, context: &mut C) {
        if !self.memory.value().equals(&value) {
            self.signal.dispatch_with(&value, context);
        }
    }

    /// The signal, whose handlers hear every dispatch, whether or not it changes the value.
    pub fn signal(&self) -> &SignalAsset<T, C> {
        &self.signal
    }
}

impl<T, C> Clone for PropertyAsset<T, C> {
    fn clone(&self) -> Self {
        Self { signal: self.signal.clone(), memory: self.memory.clone() }
    }
}

impl<T, C> fmt::Debug for PropertyAsset<T, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PropertyAsset")
            .field("name", &self.signal.name())
            .field("value", &self.memory.value())
            .finish()
    }
}
