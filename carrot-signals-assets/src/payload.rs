//! The types that signal assets can carry.

use std::{
    any::{Any, TypeId, type_name},
    fmt::{self, Debug},
    panic::{self, AssertUnwindSafe},
    rc::Rc,
};

use callback_core::Fault;
use ron::value::RawValue;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Error, Literal, ValueShape, printable};

/// The payloads that need no registering. In Rust they are `()`, `i32`, `f32`, `String`, `bool`,
/// [`EntityId`], [`Vec2`](crate::Vec2) and [`Vec3`](crate::Vec3).
pub const BUILT_IN_PAYLOADS: [&str; 8] =
    [NO_PAYLOAD, "int", "float", "string", "bool", "entity", "vec2", "vec3"];

/// The name of the payload of a signal that carries nothing.
pub const NO_PAYLOAD: &str = "none";

/// What a signal asset can carry: any type that serde can read and that `Debug` can show.
#[diagnostic::on_unimplemented(note = "a payload needs `#[derive(Debug, serde::Deserialize)]`")]
pub trait Payload: Debug + DeserializeOwned + 'static {}

impl<T: Debug + DeserializeOwned + 'static> Payload for T {}

/// The `entity` payload: an id that only the game interprets, written as a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct EntityId(pub u64);

/// A payload whose type is known only at run time.
pub(crate) trait Value: Any + Debug {}

impl<T: Any + Debug> Value for T {}

/// Stands in for a game's own type where the game is not running.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Opaque(Box<RawValue>);

/// Without the type, the most that can be done is to compare spellings.
impl PartialEq for Opaque {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.0.get_ron().chars().filter(|it| !it.is_whitespace()));
        ours.eq(theirs)
    }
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
    pub decode: fn(&Literal) -> Result<Rc<dyn Value>, Error>,
    pub shape: fn() -> ValueShape,
}

impl ValueType {
    pub fn of<T: Payload>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            rust_name: type_name::<T>(),
            decode: decode::<T>,
            shape: ValueShape::of::<T>,
        }
    }

    pub fn is<T: 'static>(&self) -> bool {
        self.id == TypeId::of::<T>()
    }
}

/// A game's `Deserialize` may panic on a value that a designer typed, which must not end the game.
fn decode<T: Payload>(literal: &Literal) -> Result<Rc<dyn Value>, Error> {
    match panic::catch_unwind(AssertUnwindSafe(|| literal.parse::<T>())) {
        Ok(value) => Ok(Rc::new(value?)),
        Err(panic) => {
            let fault = Fault::panicked(type_name::<T>(), panic);
            let message = printable(fault.message().unwrap_or("no message"));
            Err(Error::BadValue(format!("the game's type panicked on this value: {message}")))
        }
    }
}

/// Built-in names ignore letter case; a game's own do not.
pub(crate) fn canonical(payload: &str) -> &str {
    BUILT_IN_PAYLOADS.into_iter().find(|it| it.eq_ignore_ascii_case(payload)).unwrap_or(payload)
}

pub(crate) fn is_number(payload: &str) -> bool {
    matches!(payload, "int" | "float")
}

/// How a built-in payload is written.
pub(crate) fn example(payload: &str) -> Option<&'static str> {
    let examples = ["()", "25", "0.5", "\"text\"", "true", "7", "(1.0, 2.0)", "(1.0, 2.0, 3.0)"];
    BUILT_IN_PAYLOADS.iter().position(|it| *it == payload).map(|index| examples[index])
}
