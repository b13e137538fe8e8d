//! A library's payload types, and the values of those that wiring can keep.

use std::{any::Any, cell::Cell, rc::Rc};

use callback_core::Context;
use carrot_signals::Signal;
use foldhash::HashMap;
use serde::Serialize;

use super::{library::Core, slot::Erased};
use crate::{
    BUILT_IN_PAYLOADS, EntityId, Error, Literal, Payload, SignalLibrary, Vec2, Vec3,
    payload::{Value, ValueType, canonical},
};

/// A [`Payload`] that wiring can also delay, remember, compare and save. Every built-in one is.
#[diagnostic::on_unimplemented(
    note = "a stored payload needs `#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]`"
)]
pub trait StoredPayload: Payload + Clone + PartialEq + Serialize {}

impl<T: Payload + Clone + PartialEq + Serialize> StoredPayload for T {}

/// A [`StoredPayload`] whose type is known only at run time.
pub(super) trait Stored: Value {
    /// Becomes a copy of `value` in place. False if that is of another type.
    fn assign(&mut self, value: &dyn Any) -> bool;
    fn equals(&self, value: &dyn Any) -> bool;
    fn copy(&self) -> Box<dyn Stored>;
    fn to_ron(&self) -> Result<String, Error>;
}

impl<T: StoredPayload> Stored for T {
    fn assign(&mut self, value: &dyn Any) -> bool {
        value.downcast_ref().map(|value| self.clone_from(value)).is_some()
    }

    fn equals(&self, value: &dyn Any) -> bool {
        value.downcast_ref() == Some(self)
    }

    fn copy(&self) -> Box<dyn Stored> {
        Box::new(self.clone())
    }

    fn to_ron(&self) -> Result<String, Error> {
        ron::to_string(self)
            .map_err(|error| Error::BadValue(format!("{self:?} cannot be saved: {error}")))
    }
}

/// Copies a value, if it is of the right type.
type Storage = fn(&dyn Any) -> Option<Box<dyn Stored>>;

/// A payload type under its name in the files.
pub(super) struct PayloadType<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub value_type: ValueType,
    /// Set if it was registered as a [`StoredPayload`].
    storage: Cell<Option<Storage>>,
    pub new_signal: fn(Rc<str>) -> Box<dyn Erased<C>>,
}

impl<C: Context + ?Sized> PayloadType<C> {
    fn plain<T: Payload>(name: &str) -> Self {
        Self {
            name: name.into(),
            value_type: ValueType::of::<T>(),
            storage: None.into(),
            new_signal: |name| Box::new(Signal::<T, C>::named(name)),
        }
    }

    pub fn stored<T: StoredPayload>(name: &str) -> Self {
        let storage: Storage = |value| value.downcast_ref::<T>().map(Stored::copy);
        Self { storage: Some(storage).into(), ..Self::plain::<T>(name) }
    }

    pub fn is_stored(&self) -> bool {
        self.storage.get().is_some()
    }

    pub fn store(&self, value: &dyn Any) -> Option<Box<dyn Stored>> {
        self.storage.get()?(value)
    }

    pub fn decode_stored(&self, literal: &Literal) -> Result<Box<dyn Stored>, Error> {
        let value = (self.value_type.decode)(literal)?;
        self.store(&*value).ok_or_else(|| Error::NotStored(self.name.to_string()))
    }
}

pub(super) type PayloadTypes<C> = HashMap<Rc<str>, Rc<PayloadType<C>>>;

pub(super) fn built_in_payloads<C: Context + ?Sized>() -> PayloadTypes<C> {
    let [none, int, float, string, boolean, entity, vec2, vec3] = BUILT_IN_PAYLOADS;
    let types = [
        PayloadType::stored::<()>(none),
        PayloadType::stored::<i32>(int),
        PayloadType::stored::<f32>(float),
        PayloadType::stored::<String>(string),
        PayloadType::stored::<bool>(boolean),
        PayloadType::stored::<EntityId>(entity),
        PayloadType::stored::<Vec2>(vec2),
        PayloadType::stored::<Vec3>(vec3),
    ];
    types.into_iter().map(|it| (it.name.clone(), it.into())).collect()
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Lets files name `T` as a payload. Call it before loading them.
    ///
    /// ```
    /// #[derive(Debug, serde::Deserialize)]
    /// struct Hit { amount: i32 }
    ///
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// library.register_payload::<Hit>("hit").unwrap();
    /// let file = r#"(signals: [(name: "struck", payload: "hit")])"#;
    /// library.load_strs([("combat.signals.ron", file)]).unwrap();
    /// ```
    ///
    /// # Errors
    /// If the name is another type's, or the type has another name.
    pub fn register_payload<T: Payload>(&self, name: &str) -> Result<(), Error> {
        self.0.register_payload(PayloadType::plain::<T>(canonical(name)))
    }

    /// [`register_payload`](Self::register_payload), for a type that files may also give an
    /// `initial`, pass on after a `delay`, or test with `is`.
    ///
    /// ```
    /// #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    /// enum Weather { Sun, Rain }
    ///
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// library.register_stored_payload::<Weather>("weather").unwrap();
    /// let file = r#"(signals: [(name: "sky", payload: "weather", initial: Rain)])"#;
    /// library.load_strs([("sky.signals.ron", file)]).unwrap();
    /// assert_eq!(library.property::<Weather>("sky").unwrap().get(), Weather::Rain);
    /// ```
    ///
    /// # Errors
    /// As for `register_payload`.
    pub fn register_stored_payload<T: StoredPayload>(&self, name: &str) -> Result<(), Error> {
        self.0.register_payload(PayloadType::stored::<T>(canonical(name)))
    }
}

impl<C: Context + ?Sized> Core<C> {
    fn register_payload(&self, new: PayloadType<C>) -> Result<(), Error> {
        let mut payloads = self.payloads.borrow_mut();
        let clashes = |it: &&Rc<PayloadType<C>>| {
            (it.name == new.name) != (it.value_type.id == new.value_type.id)
        };
        if let Some(other) = payloads.values().find(clashes) {
            let (name, rust_name) = (other.name.to_string(), other.value_type.rust_name);
            return Err(Error::PayloadTaken { name, rust_name });
        }
        match payloads.get(&new.name) {
            // Signals that exist share this entry.
            Some(old) => old.storage.update(|storage| storage.or(new.storage.get())),
            None => drop(payloads.insert(new.name.clone(), new.into())),
        }
        self.touch();
        Ok(())
    }

    pub fn payload_of(&self, value_type: ValueType) -> Result<Rc<PayloadType<C>>, Error> {
        let payloads = self.payloads.borrow();
        let found = payloads.values().find(|it| it.value_type.id == value_type.id);
        found.cloned().ok_or(Error::UnregisteredPayload(value_type.rust_name))
    }
}
