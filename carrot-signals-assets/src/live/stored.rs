//! A library's payload types, and the values of those that wiring can keep.

use std::{
    any::Any,
    cell::{OnceCell, RefCell},
    fmt::{self, Debug},
    mem,
    rc::Rc,
};

use callback_core::Context;
use carrot_signals::Signal;
use foldhash::HashMap;
use ron::ser::PrettyConfig;
use serde::Serialize;

use super::{library::Core, signal::PlainSignal};
use crate::{
    BUILT_IN_PAYLOADS, EntityId, Error, Literal, Payload, SignalLibrary, Vec2, Vec3,
    payload::{ValueType, canonical},
};

/// A [`Payload`] that wiring can also delay, remember, compare and save. Every built-in one is.
#[diagnostic::on_unimplemented(
    note = "a stored payload needs `#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]`"
)]
pub trait StoredPayload: Payload + Clone + PartialEq + Serialize {}

impl<T: Payload + Clone + PartialEq + Serialize> StoredPayload for T {}

/// A [`StoredPayload`] whose type is known only at run time.
pub(crate) trait Stored: Any + Debug {
    /// Becomes a copy of `value` in place, unless that is of another type.
    fn assign(&mut self, value: &dyn Any);
    fn equals(&self, value: &dyn Any) -> bool;
    /// Whether `value` would be no change, as NaN after NaN is none.
    fn is_same(&self, value: &dyn Any) -> bool;
    fn copy(&self) -> Box<dyn Stored>;
    fn to_ron(&self) -> Result<String, Error>;
}

impl<T: StoredPayload> Stored for T {
    fn assign(&mut self, value: &dyn Any) {
        if let Some(value) = value.downcast_ref() {
            self.clone_from(value);
        }
    }

    fn is_same(&self, value: &dyn Any) -> bool {
        let is_nan = |it: &T| it.ne(it);
        value.downcast_ref().is_some_and(|value| self == value || is_nan(self) && is_nan(value))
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

/// Makes the copies of one stored payload.
struct Storage {
    copy: fn(&dyn Any) -> Option<Box<dyn Stored>>,
    write: fn(&dyn Any, &mut fmt::Formatter<'_>) -> fmt::Result,
    /// Copies that are no longer in use, so that a warm frame allocates none.
    spares: RefCell<Vec<Box<dyn Stored>>>,
}

/// A copy of a payload, which becomes a spare when it is dropped.
pub(crate) struct Kept(Box<dyn Stored>, Rc<Storage>);

impl Kept {
    pub fn value(&self) -> &dyn Stored {
        &*self.0
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.1.spares.borrow_mut().push(mem::replace(&mut self.0, Box::new(())));
    }
}

/// A payload type under its name in the files.
pub(crate) struct PayloadType<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub value_type: ValueType,
    /// Set if it was registered as a [`StoredPayload`].
    storage: OnceCell<Rc<Storage>>,
    pub new_signal: fn(Rc<str>) -> Box<dyn PlainSignal<C>>,
}

impl<C: Context + ?Sized> PayloadType<C> {
    fn plain<T: Payload>(name: &str) -> Self {
        Self {
            name: name.into(),
            value_type: ValueType::of::<T>(),
            storage: OnceCell::new(),
            new_signal: |name| Box::new(Signal::<T, C>::named(name)),
        }
    }

    pub fn stored<T: StoredPayload>(name: &str) -> Self {
        let copy = |value: &dyn Any| value.downcast_ref::<T>().map(Stored::copy);
        let storage = Rc::new(Storage { copy, write: write::<T>, spares: RefCell::default() });
        Self { storage: storage.into(), ..Self::plain::<T>(name) }
    }

    pub fn is_stored(&self) -> bool {
        self.storage.get().is_some()
    }

    /// A copy of `value`, which must be of this type. `None` unless it is a stored one.
    pub fn keep(&self, value: &dyn Any) -> Option<Kept> {
        let storage = self.storage.get()?;
        let spare = storage.spares.borrow_mut().pop();
        let copy = match spare {
            Some(mut spare) => {
                spare.assign(value);
                spare
            }
            None => (storage.copy)(value)?,
        };
        Some(Kept(copy, storage.clone()))
    }

    pub fn decode_stored(&self, literal: &Literal) -> Result<Box<dyn Stored>, Error> {
        let value = (self.value_type.decode)(literal)?;
        let copy = self.storage.get().and_then(|storage| (storage.copy)(&*value));
        copy.ok_or_else(|| Error::NotStored(self.name.to_string()))
    }

    /// A value of this type as a file would write it, or else by its `Debug`.
    pub fn show(&self, value: &dyn Any) -> impl fmt::Display {
        let write = self.storage.get().map_or(self.value_type.debug, |storage| storage.write);
        fmt::from_fn(move |f| write(value, f))
    }
}

fn write<T: StoredPayload>(value: &dyn Any, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Some(value) = value.downcast_ref::<T>() else { return Ok(()) };
    match ron::ser::to_writer_pretty(&mut *f, value, PrettyConfig::new().depth_limit(0)) {
        Ok(()) => Ok(()),
        Err(ron::Error::Fmt) => Err(fmt::Error),
        Err(_) => value.fmt(f),
    }
}

pub(crate) type PayloadTypes<C> = HashMap<Rc<str>, Rc<PayloadType<C>>>;

pub(crate) fn built_in_payloads<C: Context + ?Sized>() -> PayloadTypes<C> {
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
            Some(old) => {
                new.storage.into_inner().into_iter().for_each(|it| _ = old.storage.set(it))
            }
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

    /// An action may take a type that no signal can carry, which then goes by its Rust name.
    pub fn name_of(&self, value_type: ValueType) -> Rc<str> {
        self.payload_of(value_type)
            .map_or_else(|_| value_type.rust_name.into(), |it| it.name.clone())
    }
}
