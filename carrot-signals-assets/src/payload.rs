//! The types that signal assets can carry.

use std::{
    any::{Any, TypeId, type_name},
    fmt::{self, Debug},
    panic::{self, AssertUnwindSafe},
    rc::Rc,
};

use callback_core::Fault;
pub(crate) use carrot_signals_format::host::canonical;
use ron::value::RawValue;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Error, Literal, ValueShape, printable};

/// What a signal asset can carry: any type that serde can read and that `Debug` can show.
#[diagnostic::on_unimplemented(note = "a payload needs `#[derive(Debug, serde::Deserialize)]`")]
pub trait Payload: Debug + DeserializeOwned + 'static {}

impl<T: Debug + DeserializeOwned + 'static> Payload for T {}

/// The `entity` payload: an id that only the game interprets, written as a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EntityId(pub u64);

/// Stands in for a game's own type where the game is not running.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Opaque(Box<RawValue>);

impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| Literal::new(it.0.get_ron()).ok());
        ours.zip(theirs).is_some_and(|(ours, theirs)| are_alike(&ours, &theirs))
    }
}

/// Whether two values are the same, as far as can be told without their type.
pub(crate) fn are_alike(a: &Literal, b: &Literal) -> bool {
    fn compare<T: DeserializeOwned + PartialEq>(a: &Literal, b: &Literal) -> Option<bool> {
        Some(a.parse::<T>().ok()? == b.parse().ok()?)
    }
    let by_parts = || {
        let [mut a, mut b] = [a.parts()?, b.parts()?];
        [&mut a, &mut b].into_iter().for_each(|it| it.items.sort_by(|a, b| a.0.cmp(&b.0)));
        // A struct's name may be left out.
        let is_named_alike =
            a.name == b.name || !a.items.is_empty() && (a.name.is_empty() || b.name.is_empty());
        let mut pairs = a.items.iter().zip(&b.items);
        Some(
            is_named_alike
                && a.items.len() == b.items.len()
                && pairs.all(|(a, b)| a.0 == b.0 && are_alike(&a.1, &b.1)),
        )
    };
    let by_spelling = || {
        let [a, b] = [a, b].map(|it| it.text().chars().filter(|it| !it.is_whitespace()));
        a.eq(b)
    };
    // As `f32`, since a `float` that is written with more digits comes back rounded.
    let by_type = compare::<u64>(a, b)
        .or_else(|| compare::<i64>(a, b))
        .or_else(|| compare::<f32>(a, b))
        .or_else(|| compare::<String>(a, b));
    by_type.or_else(by_parts).unwrap_or_else(by_spelling)
}

impl Debug for Opaque {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.get_ron())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ValueType {
    pub id: TypeId,
    pub rust_name: &'static str,
    pub decode: fn(&Literal) -> Result<Rc<dyn Any>, Error>,
    pub check: fn(&Literal) -> Result<(), Error>,
    pub shape: fn() -> ValueShape,
    pub debug: fn(&dyn Any, &mut fmt::Formatter<'_>) -> fmt::Result,
}

impl ValueType {
    pub fn of<T: Payload>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            rust_name: type_name::<T>(),
            decode: decode::<T>,
            check: |literal| decode::<T>(literal).map(drop),
            shape: ValueShape::of::<T>,
            debug: |value, f| value.downcast_ref::<T>().map_or(Ok(()), |value| value.fmt(f)),
        }
    }

    /// A dry run does not know what most actions take, so those take anything.
    pub fn accepts(&self, value: &dyn Any) -> bool {
        self.id == value.type_id() || self.is::<Opaque>()
    }

    pub fn is<T: 'static>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }
}

/// A game's `Deserialize` may panic on a value that a designer typed, which must not end the game.
fn decode<T: Payload>(literal: &Literal) -> Result<Rc<dyn Any>, Error> {
    match panic::catch_unwind(AssertUnwindSafe(|| literal.parse::<T>())) {
        Ok(value) => Ok(Rc::new(value?)),
        Err(panic) => {
            let fault = Fault::panicked(type_name::<T>(), panic);
            let message = printable(fault.message().unwrap_or("no message"));
            Err(Error::BadValue(format!("the game's type panicked on this value: {message}")))
        }
    }
}
