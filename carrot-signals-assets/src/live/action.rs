//! The functions that a game offers to its files.

use std::{
    any::{Any, type_name},
    cell::Cell,
    rc::{Rc, Weak},
};

use callback_core::{Context, Fault, FaultHook, unwind};
use carrot_signals::Subscription;

use super::{
    callbacks::{Added, Callbacks, Owner},
    library::Core,
};
use crate::{Payload, SignalLibrary, payload::ValueType};

/// Returns false, having done nothing, if the value is not of its type.
type Function<C> = dyn Fn(&dyn Any, &mut <C as Context>::Of<'_>) -> bool;

/// Belongs to the responses that name it and to the guards of its functions, so that the game can
/// register it before or after a load.
pub(crate) struct Action<C: Context + ?Sized> {
    pub name: Rc<str>,
    /// Set while it is registered.
    pub takes: Cell<Option<ValueType>>,
    functions: Callbacks<Function<C>>,
    library: Weak<Core<C>>,
}

impl<C: Context + ?Sized> Action<C> {
    /// Whether a call would reach a function.
    pub fn accepts(&self, value: &dyn Any) -> bool {
        self.takes.get().is_some_and(|takes| takes.is::<()>() || takes.accepts(value))
            && self.functions.any_is_unblocked()
    }

    /// Returns false if `value` is not of the type that it takes.
    #[inline]
    pub fn call(&self, value: &dyn Any, context: &mut C::Of<'_>) -> bool {
        let mut fits = true;
        self.functions.for_each(|function| match unwind::catch(|| function(value, context)) {
            Ok(has_fitted) => fits &= has_fitted,
            Err(panic) => self.raise(panic),
        });
        fits
    }

    #[cold]
    fn raise(&self, panic: unwind::Panic) {
        let takes = self.takes.get().map_or("action", |takes| takes.rust_name);
        FaultHook::raise(None, Fault::panicked(takes, panic).named(Some(&self.name)));
    }
}

impl<C: Context + ?Sized> Owner for Action<C> {
    type Function = Function<C>;

    fn callbacks(&self) -> &Callbacks<Function<C>> {
        &self.functions
    }

    fn changed(&self) {
        if self.functions.is_empty() {
            self.takes.set(None);
        }
        self.library.upgrade().iter().for_each(|library| library.touch());
    }
}

impl<C: Context + ?Sized> Drop for Action<C> {
    fn drop(&mut self) {
        if let Some(library) = self.library.upgrade() {
            library.actions.borrow_mut().remove(&self.name);
        }
    }
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Offers `action` to responses under `name`, until the guard is dropped.
    ///
    /// One that takes `&()` fits any signal. It may be registered before or after the files load;
    /// responses skip it while it is not. Several functions under one name are all called.
    /// If one panics, the other responses still run, and the panic then goes on from the outermost
    /// call, or to the fault hook of a bus or loop on the way.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let _play = library.register_action("audio.play", |sound: &String| println!("{sound}"));
    /// ```
    ///
    /// # Panics
    /// If `name` starts with `carrot.`, or is registered at present with another type.
    #[track_caller]
    pub fn register_action<T: Payload>(
        &self,
        name: &str,
        action: impl Fn(&T) + 'static,
    ) -> Subscription {
        self.register_action_with(name, move |value, _| action(value))
    }

    /// [`register_action`](Self::register_action), for an action that takes the lent context.
    #[track_caller]
    pub fn register_action_with<T: Payload>(
        &self,
        name: &str,
        action: impl Fn(&T, &mut C::Of<'_>) + 'static,
    ) -> Subscription {
        assert!(
            !name.starts_with("carrot."),
            "`{name}`: names in `carrot.` are for built-in actions"
        );
        let taken = self.0.action(name).takes.get().filter(|other| !other.is::<T>());
        if let Some(ValueType { rust_name, .. }) = taken {
            panic!("the action `{name}` already takes `{rust_name}`, not `{}`", type_name::<T>());
        }
        self.0.add_function(name, ValueType::of::<T>(), move |value, context| {
            value.downcast_ref().map(|value| action(value, context)).is_some()
        })
    }
}

impl<C: Context + ?Sized> Core<C> {
    pub fn action(self: &Rc<Self>, name: &str) -> Rc<Action<C>> {
        let mut actions = self.actions.borrow_mut();
        actions.get(name).and_then(Weak::upgrade).unwrap_or_else(|| {
            let action = Rc::new(Action {
                name: name.into(),
                takes: None.into(),
                functions: Callbacks::default(),
                library: Rc::downgrade(self),
            });
            actions.insert(action.name.clone(), Rc::downgrade(&action));
            action
        })
    }

    pub fn add_function(
        self: &Rc<Self>,
        name: &str,
        takes: ValueType,
        function: impl Fn(&dyn Any, &mut C::Of<'_>) -> bool + 'static,
    ) -> Subscription {
        let action = self.action(name);
        action.takes.set(Some(takes));
        let takes_nothing = takes.is::<()>();
        let function: Box<Function<C>> = Box::new(move |value, context| {
            function(if takes_nothing { &() } else { value }, context)
        });
        self.guards.add(Added::new(action, function))
    }

    /// The actions that have a function, each with the type that it takes, in no order.
    pub fn registered_actions(&self) -> Vec<(Rc<str>, ValueType)> {
        let actions = self.actions.borrow();
        let alive = actions.values().filter_map(Weak::upgrade);
        alive.filter_map(|action| Some((action.name.clone(), action.takes.get()?))).collect()
    }
}
