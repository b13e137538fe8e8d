//! The functions that a game offers to its files.

use std::{
    any::type_name,
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use callback_core::{Context, Fault, FaultHook, unwind};
use carrot_signals::Subscription;

use super::{
    callbacks::{Added, Callback, Callbacks, Owner},
    function::{AnyFunction, Function},
    library::Core,
};
use crate::{Payload, SignalLibrary, payload::ValueType};

/// Belongs to the responses that name it and to the guards of its functions, so that the game can
/// register it before or after a load.
pub(super) struct Action<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub functions: Callbacks<dyn AnyFunction<C>>,
    pub takes_nothing: Cell<bool>,
    takes: Cell<Option<ValueType>>,
    /// Its function, while it has just one.
    only: RefCell<Option<Rc<dyn AnyFunction<C>>>>,
    version: Cell<u64>,
    library: Weak<Core<C>>,
}

impl<C: Context + ?Sized> Action<C> {
    /// The type that it takes, if it is registered.
    #[inline]
    pub fn takes(&self) -> Option<ValueType> {
        self.takes.get()
    }

    pub fn only_function(&self) -> Option<Rc<dyn AnyFunction<C>>> {
        self.only.borrow().clone()
    }

    /// Changes when it comes to have just one function.
    pub fn version(&self) -> u64 {
        self.version.get()
    }

    /// Says whether its only function may be called directly.
    pub fn update_direct(&self) {
        let old = self.only.take();
        old.iter().for_each(|function| function.set_direct(false));
        if let [only] = &*self.functions.snapshot() {
            let is_observed = self.library.upgrade().is_some_and(|library| library.tracer.is_on());
            only.function.set_direct(!only.is_blocked.get() && !is_observed);
            self.version.update(|version| version + u64::from(old.is_none()));
            self.only.replace(Some(only.function.clone()));
        }
    }
}

impl<C: Context + ?Sized> Owner for Rc<Action<C>> {
    type Function = dyn AnyFunction<C>;

    fn callbacks(&self) -> &Callbacks<dyn AnyFunction<C>> {
        &self.functions
    }

    fn changed(&self) {
        if self.functions.is_empty() {
            self.takes.set(None);
        }
        self.takes_nothing.set(self.takes().is_some_and(|takes| takes.is::<()>()));
        self.update_direct();
        self.library.upgrade().iter().for_each(|library| library.touch());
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
        let owner = self.0.action(name);
        if let Some(ValueType { rust_name, .. }) = owner.takes().filter(|other| !other.is::<T>()) {
            panic!("the action `{name}` already takes `{rust_name}`, not `{}`", type_name::<T>());
        }
        owner.takes.set(Some(ValueType::of::<T>()));
        let name = owner.name.clone();
        let function = Function::<T, C>::new(move |value, context| {
            if let Err(panic) = unwind::catch(|| action(value, context)) {
                raise(&name, type_name::<T>(), panic);
            }
        });
        let function = Callback::<dyn AnyFunction<C>>::new(function);
        self.0.guards.add(Added::new(owner, function))
    }
}

#[cold]
#[inline(never)]
fn raise(action: &str, takes: &'static str, panic: unwind::Panic) {
    FaultHook::raise(None, Fault::panicked(takes, panic).named(Some(action)));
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
                only: None.into(),
                version: 0.into(),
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
