//! How a payload type is written, as data that a catalogue can carry.

mod aliases;
mod fit;
mod probe;
mod trace;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{BUILT_IN_PAYLOADS, text::listed};

/// How the values of a type are written. Tools check values against it, and build forms from it.
///
/// ```
/// # use carrot_signals_format::ValueShape;
/// let shape = ValueShape::built_in("vec2").unwrap();
/// assert_eq!(shape.starting_value().unwrap(), "(0.0, 0.0)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValueShape {
    /// `()`
    Unit,
    /// `true` or `false`
    Bool,
    /// A whole number.
    Int(Integer),
    /// A 32-bit float.
    F32,
    /// A 64-bit float.
    F64,
    /// `'c'`
    Char,
    /// `"text"`
    String,
    /// `None`, or the value with or without `Some(..)`.
    Option(Box<Self>),
    /// `[a, b]`
    List(Box<Self>),
    /// `{key: value}`
    Map(Box<Self>, Box<Self>),
    /// `(a, b)`, which is also how an array is written.
    Tuple(Vec<Self>),
    /// A struct, whose name may be written before its brackets.
    Struct(String, ShapeContents),
    /// An enum, with each variant's name and contents, and the variant that each alias stands for.
    Enum(
        String,
        Vec<(String, ShapeContents)>,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")] BTreeMap<String, String>,
    ),
    /// A part of a tuple struct or variant that may be left off its end.
    Omittable(Box<Self>),
    /// The struct or enum of this name that this is a part of, in a recursive type.
    Outer(String),
    /// A type that may read itself by rules of its own, which only the game can apply.
    Custom {
        /// A shape that all its values have, though not everything of that shape is one.
        form: Option<Box<Self>>,
        /// A value that it accepts, as RON.
        example: Option<String>,
    },
}

/// What a struct or an enum's variant holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShapeContents {
    /// Nothing.
    Unit,
    /// `(value)`
    Newtype(Box<ValueShape>),
    /// `(a, b)`
    Tuple(Vec<ValueShape>),
    /// `(field: value)`
    Fields(Vec<FieldShape>),
}

/// A named field of a struct or a variant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FieldShape {
    /// Its name.
    pub name: String,
    /// How its value is written.
    pub shape: ValueShape,
    /// Whether it may be left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_optional: bool,
    /// Other names that it answers to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
}

impl FieldShape {
    /// Whether `name` is its name or one of its aliases.
    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.aliases.iter().any(|it| it == name)
    }
}

/// One of Rust's integer types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is its Rust type")]
pub enum Integer {
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
}

impl ValueShape {
    /// The shape of one of the [`BUILT_IN_PAYLOADS`].
    pub fn built_in(payload: &str) -> Option<Self> {
        let vector = |axes| Self::Tuple(vec![Self::F32; axes]);
        let (int, entity) = (Self::Int(Integer::I32), Self::Int(Integer::U64));
        let shapes =
            [Self::Unit, int, Self::F32, Self::String, Self::Bool, entity, vector(2), vector(3)];
        BUILT_IN_PAYLOADS.into_iter().zip(shapes).find(|(name, _)| *name == payload).map(|it| it.1)
    }

    /// The plainest valid value, as RON: zero, empty, the first variant, and no optional fields.
    /// A [`Custom`](Self::Custom) part may leave it with none.
    pub fn starting_value(&self) -> Option<String> {
        Some(match self {
            Self::Unit => "()".into(),
            Self::Bool => "false".into(),
            Self::Int(_) => "0".into(),
            Self::F32 | Self::F64 => "0.0".into(),
            Self::Char => "'a'".into(),
            Self::String => "\"\"".into(),
            Self::Option(_) => "None".into(),
            Self::List(_) => "[]".into(),
            Self::Map(..) => "{}".into(),
            Self::Tuple(parts) => bracketed(parts.iter().map(Self::starting_value))?,
            Self::Struct(_, ShapeContents::Unit) => "()".into(),
            Self::Struct(_, contents) => contents.starting_value("")?,
            Self::Enum(_, variants, _) => {
                variants.iter().find_map(|(name, contents)| contents.starting_value(name))?
            }
            Self::Omittable(inner) => inner.starting_value()?,
            Self::Outer(_) => return None,
            Self::Custom { example, .. } => example.clone()?,
        })
    }

    /// Whether it has no [`Custom`](Self::Custom) part, so that the game accepts whatever fits it.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Option(inner) | Self::List(inner) | Self::Omittable(inner) => inner.is_complete(),
            Self::Map(key, value) => key.is_complete() && value.is_complete(),
            Self::Tuple(parts) => parts.iter().all(Self::is_complete),
            Self::Struct(_, contents) => contents.is_complete(),
            Self::Enum(_, variants, _) => variants.iter().all(|(_, it)| it.is_complete()),
            Self::Custom { .. } => false,
            _ => true,
        }
    }
}

impl ShapeContents {
    /// [`ValueShape::starting_value`] for the variant called `variant`, which holds this.
    pub fn starting_value(&self, variant: &str) -> Option<String> {
        let brackets = match self {
            Self::Unit => String::new(),
            Self::Newtype(inner) => bracketed([inner.starting_value()])?,
            Self::Tuple(parts) => bracketed(parts.iter().map(ValueShape::starting_value))?,
            Self::Fields(fields) => {
                let required = fields.iter().filter(|it| !it.is_optional);
                bracketed(required.map(|it| Some(field(&it.name, &it.shape.starting_value()?))))?
            }
        };
        Some(identifier(variant) + &brackets)
    }

    fn is_complete(&self) -> bool {
        match self {
            Self::Unit => true,
            Self::Newtype(inner) => inner.is_complete(),
            Self::Tuple(parts) => parts.iter().all(ValueShape::is_complete),
            Self::Fields(fields) => fields.iter().all(|it| it.shape.is_complete()),
        }
    }
}

fn bracketed(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    Some(format!("({})", listed(parts.into_iter().collect::<Option<Vec<_>>>()?)))
}

fn field(name: &str, value: &str) -> String {
    format!("{}: {value}", identifier(name))
}

/// A field's or a variant's name as RON. One that serde has changed, as to `kebab-case`, is written raw.
pub fn identifier(name: &str) -> String {
    let is_raw = name.contains(['-', '.', '+']) || name.starts_with(|it: char| it.is_ascii_digit());
    format!("{}{name}", if is_raw { "r#" } else { "" })
}
