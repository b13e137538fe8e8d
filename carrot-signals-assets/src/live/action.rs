//! The functions that a game offers to its files, and its own payload types.

use std::{
    any::{Any, type_name},
    cell::Cell,
    rc::Rc,
};

use carrot_signals::{Signal, Subscription};

use super::library::Core;
use crate::{
    BUILT_IN_PAYLOADS, Catalogue, CatalogueEntry, Error, Origin, Payload, SignalLibrary,
    check::{Game, Knowledge},
    payload::{PayloadSink, ValueType, canonical},
};

/// Exists from when a response first names it, so that the game can register it before or after.
pub(super) struct Action<C: 'static> {
    pub name: Rc<str>,
    pub functions: Signal<dyn Any, C>,
    takes: Cell<Option<ValueType>>,
}

impl<C> Action<C> {
    /// The type that it takes, if it is registered.
    #[inline]
    pub fn takes(&self) -> Option<ValueType> {
        self.takes.get().filter(|_| self.functions.listener_count() > 0)
    }
}

impl<C> SignalLibrary<C> {
    /// Lets files name `T` as a payload. Call it before loading them.
    ///
    /// # Errors
    /// If the name is another type's, or the type has another name.
    pub fn register_payload<T: Payload>(&self, name: &str) -> Result<(), Error> {
        let name = canonical(name);
        let mut payloads = self.0.payloads.borrow_mut();
        match payloads.values().find(|it| (*it.name == *name) != it.value_type.is::<T>()) {
            Some(other) => {
                let (name, rust_name) = (other.name.to_string(), other.value_type.rust_name);
                return Err(Error::PayloadTaken { name, rust_name });
            }
            None => payloads.add::<T>(name),
        }
        self.0.touch();
        Ok(())
    }

    /// Offers `action` to responses under `name`, until the guard is dropped.
    ///
    /// One that takes `&()` fits any signal. It may be registered before or after the files load;
    /// responses skip it while it is not. Several functions under one name are all called.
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
        action: impl Fn(&T, &mut C) + 'static,
    ) -> Subscription {
        assert!(
            !name.starts_with("carrot."),
            "`{name}`: names in `carrot.` are for built-in actions"
        );
        let slot = self.0.action(name);
        if let Some(ValueType { rust_name, .. }) = slot.takes().filter(|other| !other.is::<T>()) {
            panic!("the action `{name}` already takes `{rust_name}`, not `{}`", type_name::<T>());
        }
        slot.takes.set(Some(ValueType::of::<T>()));
        self.0.touch();
        let library = Rc::downgrade(&self.0);
        let on_removal =
            Subscription::on_drop(move || library.upgrade().iter().for_each(|it| it.touch()));
        slot.functions.add_with(move |value, context| {
            let _dropped_with_this_closure = &on_removal;
            value.downcast_ref().into_iter().for_each(|value| action(value, context));
        })
    }

    /// What the game offers at present, for tools that run without it.
    pub fn catalogue(&self) -> Catalogue {
        if let Some(assumed) = &self.0.dry_run {
            return assumed.catalogue.clone().unwrap_or_default();
        }
        let Game { payloads, actions, signals, .. } = self.0.game();
        let entry = |name: &str, payload: &str| CatalogueEntry {
            name: name.into(),
            payload: payload.into(),
        };
        let own = payloads.keys().filter(|name| !BUILT_IN_PAYLOADS.contains(&&***name));
        let mut catalogue = Catalogue {
            payloads: own.map(|name| name.to_string()).collect(),
            actions: actions.iter().map(|(name, (payload, _))| entry(name, payload)).collect(),
            signals: signals.iter().map(|(name, payload)| entry(name, payload)).collect(),
            ..Catalogue::default()
        };
        catalogue.payloads.sort();
        catalogue.actions.sort();
        catalogue.signals.sort();
        catalogue
    }
}

impl<C> Core<C> {
    pub fn action(&self, name: &str) -> Rc<Action<C>> {
        let mut actions = self.actions.borrow_mut();
        actions.get(name).cloned().unwrap_or_else(|| {
            let action =
                Action { name: name.into(), functions: Signal::default(), takes: Cell::new(None) };
            actions.entry(action.name.clone()).or_insert(action.into()).clone()
        })
    }

    /// An action may take a type that no signal can carry, which then goes by its Rust name.
    pub fn name_of(&self, value_type: ValueType) -> Rc<str> {
        self.payload_of(value_type)
            .map_or_else(|_| value_type.rust_name.into(), |it| it.name.clone())
    }

    pub fn game(&self) -> Game {
        if let Some(assumed) = &self.dry_run {
            return Game::absent(assumed.catalogue.as_ref());
        }
        let (payloads, actions) = (self.payloads.borrow(), self.actions.borrow());
        let registered = actions.values().filter_map(|it| Some((it.name.clone(), it.takes()?)));
        let signals = self.signals.borrow();
        let coded = signals.values().filter(|slot| slot.origin.get() == Origin::Code);
        Game {
            knowledge: Knowledge::Running,
            payloads: payloads.values().map(|it| (it.name.clone(), Some(it.value_type))).collect(),
            actions: registered.map(|(name, it)| (name, (self.name_of(it), Some(it)))).collect(),
            signals: coded.map(|slot| (slot.name.clone(), slot.payload.name.clone())).collect(),
        }
    }
}
