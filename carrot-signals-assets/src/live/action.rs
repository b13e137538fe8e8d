//! The functions that a game offers to its files.

use std::{
    any::{Any, type_name},
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use callback_core::Context;
use carrot_signals::Subscription;

use super::{
    callbacks::{Added, Callback, Callbacks, Owner},
    library::Core,
};
use crate::{Payload, SignalLibrary, payload::ValueType};

/// Returns false, having done nothing, if the value is not of its type.
type Function<C> = dyn Fn(&dyn Any, &mut <C as Context>::Of<'_>) -> bool;

/// Belongs to the responses that name it and to the guards of its functions, so that the game can
/// register it before or after a load.
pub(super) struct Action<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub functions: Callbacks<Function<C>>,
    pub takes_nothing: Cell<bool>,
    takes: Cell<Option<ValueType>>,
    /// Its function, while it has just one, which is not blocked, and nobody observes.
    shortcut: RefCell<Option<Rc<Callback<Function<C>>>>>,
    library: Weak<Core<C>>,
}

impl<C: Context + ?Sized> Action<C> {
    /// The type that it takes, if it is registered.
    #[inline]
    pub fn takes(&self) -> Option<ValueType> {
        self.takes.get()
    }

    /// False if there is no shortcut or the value does not fit, and nothing has been called.
    #[inline(always)]
    pub fn call_directly(&self, value: &dyn Any, context: &mut C::Of<'_>) -> bool {
        let shortcut = self.shortcut.borrow().clone();
        shortcut.is_some_and(|callback| (callback.function)(value, context))
    }

    pub fn renew_shortcut(&self) {
        let is_observed = self.library.upgrade().is_some_and(|library| library.tracer.is_on());
        self.shortcut.replace(match &*self.functions.snapshot() {
            [only] if !only.is_blocked.get() && !is_observed => Some(only.clone()),
            _ => None,
        });
    }
}

impl<C: Context + ?Sized> Owner for Rc<Action<C>> {
    type Function = Function<C>;

    fn callbacks(&self) -> &Callbacks<Function<C>> {
        &self.functions
    }

    fn changed(&self) {
        if self.functions.is_empty() {
            self.takes.set(None);
        }
        self.takes_nothing.set(self.takes().is_some_and(|takes| takes.is::<()>()));
        self.renew_shortcut();
        self.library.upgrade().iter().for_each(|library| library.touch());
    }
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Offers `action` to responses under `name`, until the guard is dropped.
    ///
    /// One that takes `&()` fits any signal. It may be registered before or after the files load;
    /// responses skip it while it is not. Several functions under one name are all called.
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
        let owner = self.0.action(name);
        if let Some(ValueType { rust_name, .. }) = owner.takes().filter(|other| !other.is::<T>()) {
            panic!("the action `{name}` already takes `{rust_name}`, not `{}`", type_name::<T>());
        }
        owner.takes.set(Some(ValueType::of::<T>()));
        let function = Callback::<Function<C>>::new(Box::new(move |value, context| {
            value.downcast_ref().map(|value| action(value, context)).is_some()
        }));
        self.0.guards.add(Added::new(owner, function))
    }
}

impl<C: Context + ?Sized> Core<C> {
    pub fn action(self: &Rc<Self>, name: &str) -> Rc<Action<C>> {
        let mut actions = self.actions.borrow_mut();
        actions.get(name).and_then(Weak::upgrade).unwrap_or_else(|| {
            let action = Rc::new(Action {
                name: name.into(),
                functions: Callbacks::default(),
                takes_nothing: false.into(),
                takes: None.into(),
                shortcut: None.into(),
                library: Rc::downgrade(self),
            });
            actions.insert(action.name.clone(), Rc::downgrade(&action));
            action
        })
    }

    /// The actions that have a function, each with the type that it takes, in no order.
    pub fn registered_actions(&self) -> Vec<(Rc<str>, ValueType)> {
        let actions = self.actions.borrow();
        let alive = actions.values().filter_map(Weak::upgrade);
        alive.filter_map(|action| Some((action.name.clone(), action.takes()?))).collect()
    }

    /// An action may take a type that no signal can carry, which then goes by its Rust name.
    pub fn name_of(&self, value_type: ValueType) -> Rc<str> {
        self.payload_of(value_type)
            .map_or_else(|_| value_type.rust_name.into(), |it| it.name.clone())
    }
}
