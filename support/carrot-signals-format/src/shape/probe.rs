//! Walking into a type's `Deserialize` along one path, to ask one question at its end.
//!
//! No value is ever finished: the answer comes back as the error.

use std::{any::type_name, fmt, mem};

use ron::extensions::Extensions;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
    value::StrDeserializer,
};

use crate::{
    Integer, ValueShape,
    literal::{self, Names},
};

/// The way from a value to one of its parts.
pub(super) enum Step {
    /// Into what holds values, past these. A map's keys count as values.
    Past(Vec<String>),
    /// To a field or a variant.
    Named(&'static str),
    /// No further than the name of one, to ask what the type takes that for.
    NameOnly(&'static str),
}

/// What a type asks its deserializer for. A variant's contents ask as a struct with no name.
#[derive(Debug)]
pub(super) enum Request {
    Plain(ValueShape),
    Option,
    List,
    Map,
    Tuple(usize),
    UnitStruct(&'static str),
    Newtype(&'static str),
    TupleStruct(&'static str, usize),
    Struct(&'static str, Names),
    Enum(&'static str, Names),
}

#[derive(Debug)]
pub(super) enum Answer {
    /// `read_as` is another type than `rust_name` if the value is converted once it is read.
    Asks {
        request: Request,
        rust_name: &'static str,
        read_as: &'static str,
    },
    Tried(Result<(), ron::Error>),
    /// This is the same for a name and its aliases.
    Identity(String),
    /// The type does something that cannot be followed.
    Lost,
}

#[derive(Clone, Copy)]
pub(super) struct Probe<'de> {
    path: &'de [Step],
    /// A value to try at the end of the path. With none, the question is what the type asks for.
    attempt: Option<&'de str>,
    rust_name: &'static str,
}

impl<'de> Probe<'de> {
    pub fn new(path: &'de [Step], attempt: Option<&'de str>) -> Self {
        Self { path, attempt, rust_name: "" }
    }

    pub fn enter<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Answer> {
        match (self.path, self.attempt) {
            ([], Some(attempt)) => Err(Answer::Tried(read(attempt, seed).map(drop))),
            _ => seed.deserialize(Self { rust_name: type_name::<S::Value>(), ..self }),
        }
    }

    fn asks<T>(self, request: Request) -> Answer {
        Answer::Asks { request, rust_name: self.rust_name, read_as: type_name::<T>() }
    }

    /// Takes the next step into a `T`, unless the path ends here.
    fn step<T>(self, request: Request) -> Result<Part<'de>, Answer> {
        let (step, path) = self.path.split_first().ok_or_else(|| self.asks::<T>(request))?;
        Ok(Part { step, handed: 0, probe: Self { path, ..self } })
    }
}

fn read<'de, S: DeserializeSeed<'de>>(ron: &'de str, seed: S) -> Result<S::Value, ron::Error> {
    literal::read(ron, Extensions::empty(), seed)
}

macro_rules! plain {
    ($($method:ident => $shape:expr,)+) => {
        $(fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Answer> {
            Err(self.asks::<V::Value>(Request::Plain($shape)))
        })+
    };
}

impl<'de> Deserializer<'de> for Probe<'de> {
    type Error = Answer;

    plain! {
        deserialize_unit => ValueShape::Unit,
        deserialize_bool => ValueShape::Bool,
        deserialize_i8 => ValueShape::Int(Integer::I8),
        deserialize_i16 => ValueShape::Int(Integer::I16),
        deserialize_i32 => ValueShape::Int(Integer::I32),
        deserialize_i64 => ValueShape::Int(Integer::I64),
        deserialize_u8 => ValueShape::Int(Integer::U8),
        deserialize_u16 => ValueShape::Int(Integer::U16),
        deserialize_u32 => ValueShape::Int(Integer::U32),
        deserialize_u64 => ValueShape::Int(Integer::U64),
        deserialize_f32 => ValueShape::F32,
        deserialize_f64 => ValueShape::F64,
        deserialize_char => ValueShape::Char,
        deserialize_str => ValueShape::String,
        deserialize_string => ValueShape::String,
    }

    serde::forward_to_deserialize_any!(bytes byte_buf identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Answer> {
        Err(Answer::Lost)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        _: V,
    ) -> Result<V::Value, Answer> {
        Err(self.asks::<V::Value>(Request::UnitStruct(name)))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Answer> {
        self.step::<V::Value>(Request::Option)?.probe.enter(Present(visitor))
    }

    /// As a tuple of one, since only that way does the inner type give its name.
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Answer> {
        visitor.visit_seq(self.step::<V::Value>(Request::Newtype(name))?)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Answer> {
        visitor.visit_seq(self.step::<V::Value>(Request::List)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Answer> {
        visitor.visit_seq(self.step::<V::Value>(Request::Tuple(len))?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Answer> {
        visitor.visit_seq(self.step::<V::Value>(Request::TupleStruct(name, len))?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Answer> {
        visitor.visit_map(self.step::<V::Value>(Request::Map)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Answer> {
        visitor.visit_map(self.step::<V::Value>(Request::Struct(name, fields))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Answer> {
        visitor.visit_enum(self.step::<V::Value>(Request::Enum(name, variants))?)
    }
}

impl<'de> VariantAccess<'de> for Probe<'de> {
    type Error = Answer;

    fn unit_variant(self) -> Result<(), Answer> {
        Err(self.asks::<()>(Request::UnitStruct("")))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Answer> {
        self.step::<S::Value>(Request::Newtype(""))?.probe.enter(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Answer> {
        self.deserialize_tuple_struct("", len, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Answer> {
        self.deserialize_struct("", fields, visitor)
    }
}

/// The value in an option.
struct Present<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Present<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, inside: D) -> Result<V::Value, D::Error> {
        self.0.visit_some(inside)
    }
}

/// Hands a visitor what one step says, and then the rest of the path.
struct Part<'de> {
    step: &'de Step,
    handed: usize,
    probe: Probe<'de>,
}

impl<'de> Part<'de> {
    fn next<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Answer> {
        self.handed += 1;
        match self.step {
            Step::Named(name) if self.handed == 1 => seed.deserialize(StrDeserializer::new(name)),
            Step::NameOnly(name) => {
                // A derived `Deserialize` reads names into an enum, with one variant for each.
                let read = seed.deserialize(StrDeserializer::new(name))?;
                Err(match type_name::<S::Value>().contains("__Field") {
                    true => Answer::Identity(format!("{:?}", mem::discriminant(&read))),
                    false => Answer::Lost,
                })
            }
            Step::Past(values) if self.handed <= values.len() => {
                read(&values[self.handed - 1], seed).map_err(|_| Answer::Lost)
            }
            _ => self.probe.enter(seed),
        }
    }
}

impl<'de> SeqAccess<'de> for Part<'de> {
    type Error = Answer;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Answer> {
        self.next(seed).map(Some)
    }
}

impl<'de> MapAccess<'de> for Part<'de> {
    type Error = Answer;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Answer> {
        self.next(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Answer> {
        self.next(seed)
    }
}

impl<'de> EnumAccess<'de> for Part<'de> {
    type Error = Answer;
    type Variant = Probe<'de>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        mut self,
        seed: S,
    ) -> Result<(S::Value, Probe<'de>), Answer> {
        Ok((self.next(seed)?, self.probe))
    }
}

impl de::Error for Answer {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Lost
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for Answer {}
