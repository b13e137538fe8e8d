//! Reading a value as its shape says, by asking ron for just what the game's type would.

use std::{cell::RefCell, collections::BTreeMap, fmt};

use foldhash::HashMap;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};

use super::{FieldShape, Integer, ShapeContents, ValueShape, identifier};
use crate::{
    Error, Literal,
    literal::{Identifier, Names},
    syntax::Tree,
};

impl ValueShape {
    /// Whether `value` has this shape. If the shape [is complete](Self::is_complete), that is whether
    /// the game can read it.
    ///
    /// ```
    /// # use carrot_signals_format::{Literal, ValueShape};
    /// assert!(ValueShape::Bool.check(&Literal::new("true")?).is_ok());
    /// assert!(ValueShape::F32.check(&Literal::new("1e39")?).is_err());
    /// # Ok::<(), carrot_signals_format::Error>(())
    /// ```
    ///
    /// # Errors
    /// Saying why not.
    pub fn check(&self, value: &Literal) -> Result<(), Error> {
        value.parse_seed(Fit { shape: self, outer: None })
    }

    /// `written`, the text of `value` in its file, with a misspelt field or variant put right.
    pub(crate) fn respelt(&self, value: &Literal, written: &str) -> Option<String> {
        let (slip, meant) = value.slip(Fit { shape: self, outer: None })?;
        let (tree, slip) = (Tree::new(written).ok()?, identifier(&slip));
        let mut places = tree.words().filter(|word| tree.slice(*word) == slip);
        // Of two, one may be right where it stands.
        let place = places.next().filter(|_| places.next().is_none())?.range();
        Some([&written[..place.start], &identifier(meant), &written[place.end..]].concat())
    }
}

#[derive(Clone, Copy)]
struct Fit<'a> {
    shape: &'a ValueShape,
    outer: Option<&'a Fit<'a>>,
}

impl Fit<'_> {
    fn part<'a>(&'a self, shape: &'a ValueShape) -> Fit<'a> {
        Fit { shape, outer: Some(self) }
    }

    fn enclosing(&self, wanted: &str) -> Option<Self> {
        std::iter::successors(self.outer, |it| it.outer).copied().find(|it| {
            matches!(it.shape, ValueShape::Struct(name, _) | ValueShape::Enum(name, ..) if name == wanted)
        })
    }
}

impl<'de> DeserializeSeed<'de> for Fit<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, ron: D) -> Result<(), D::Error> {
        fn read<'de, T: de::Deserialize<'de>, D: Deserializer<'de>>(
            ron: D,
        ) -> Result<(), D::Error> {
            T::deserialize(ron).map(drop)
        }
        match self.shape {
            ValueShape::Unit => read::<(), D>(ron),
            ValueShape::Bool => read::<bool, D>(ron),
            ValueShape::Int(Integer::I8) => read::<i8, D>(ron),
            ValueShape::Int(Integer::I16) => read::<i16, D>(ron),
            ValueShape::Int(Integer::I32) => read::<i32, D>(ron),
            ValueShape::Int(Integer::I64) => read::<i64, D>(ron),
            ValueShape::Int(Integer::U8) => read::<u8, D>(ron),
            ValueShape::Int(Integer::U16) => read::<u16, D>(ron),
            ValueShape::Int(Integer::U32) => read::<u32, D>(ron),
            ValueShape::Int(Integer::U64) => read::<u64, D>(ron),
            ValueShape::F32 => read::<f32, D>(ron),
            ValueShape::F64 => read::<f64, D>(ron),
            ValueShape::Char => read::<char, D>(ron),
            ValueShape::String => read::<String, D>(ron),
            ValueShape::Option(inner) => ron.deserialize_option(Inside::One(self.part(inner))),
            ValueShape::List(element) => ron.deserialize_seq(Inside::List(self.part(element))),
            ValueShape::Map(key, value) => {
                ron.deserialize_map(Inside::Map(self.part(key), self.part(value)))
            }
            ValueShape::Tuple(parts) => {
                ron.deserialize_tuple(parts.len(), Inside::Tuple(&self, parts))
            }
            ValueShape::Struct(name, contents) => {
                let name = lasting([name])[0];
                match contents {
                    ShapeContents::Unit => ron.deserialize_unit_struct(name, Inside::Nothing),
                    ShapeContents::Newtype(inner) => {
                        ron.deserialize_newtype_struct(name, Inside::One(self.part(inner)))
                    }
                    ShapeContents::Tuple(parts) => {
                        ron.deserialize_tuple_struct(name, parts.len(), Inside::Tuple(&self, parts))
                    }
                    ShapeContents::Fields(fields) => {
                        let names = field_names(fields);
                        ron.deserialize_struct(name, names, Inside::Fields(&self, fields, names))
                    }
                }
            }
            ValueShape::Enum(name, variants, aliases) => {
                let names = lasting(variants.iter().map(|(name, _)| name));
                let inside = Inside::Variants(&self, variants, aliases, names);
                ron.deserialize_enum(lasting([name])[0], names, inside)
            }
            ValueShape::Outer(name) => match self.enclosing(name) {
                Some(outer) => outer.deserialize(ron),
                None => Err(de::Error::custom("the catalogue is damaged; export it again")),
            },
            ValueShape::Custom { form: Some(form), .. } | ValueShape::Omittable(form) => {
                self.part(form).deserialize(ron)
            }
            ValueShape::Custom { form: None, .. } => read::<IgnoredAny, D>(ron),
        }
    }
}

/// What a value's brackets hold.
enum Inside<'a> {
    Nothing,
    One(Fit<'a>),
    List(Fit<'a>),
    Map(Fit<'a>, Fit<'a>),
    Tuple(&'a Fit<'a>, &'a [ValueShape]),
    Fields(&'a Fit<'a>, &'a [FieldShape], Names),
    Variants(&'a Fit<'a>, &'a [(String, ShapeContents)], &'a BTreeMap<String, String>, Names),
}

/// ron calls only the method that fits what it was asked for.
impl<'de> Visitor<'de> for Inside<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tuple(_, parts) => write!(f, "{} values", parts.len()),
            _ => f.write_str("another kind of value"),
        }
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, ron: D) -> Result<(), D::Error> {
        if let Self::One(inner) = self { inner.deserialize(ron) } else { Ok(()) }
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, ron: D) -> Result<(), D::Error> {
        self.visit_some(ron)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        match self {
            Self::List(element) => while values.next_element_seed(element)?.is_some() {},
            Self::Tuple(fit, parts) => {
                for (at, part) in parts.iter().enumerate() {
                    let is_given = values.next_element_seed(fit.part(part))?.is_some();
                    if !is_given && !matches!(part, ValueShape::Omittable(_)) {
                        return Err(de::Error::invalid_length(at, &self));
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        match self {
            Self::Map(key, value) => while entries.next_entry_seed(key, value)?.is_some() {},
            Self::Fields(fit, fields, names) => {
                let mut is_given = vec![false; fields.len()];
                while let Some(name) = entries.next_key_seed(Identifier)? {
                    let at = fields.iter().position(|it| it.answers_to(&name));
                    let at = at.ok_or_else(|| de::Error::unknown_field(&name, names))?;
                    if std::mem::replace(&mut is_given[at], true) {
                        return Err(de::Error::duplicate_field(names[at]));
                    }
                    entries.next_value_seed(fit.part(&fields[at].shape))?;
                }
                // What has no known form, as an enum's `content`, may be needed only sometimes.
                let is_needed = |field: &FieldShape| {
                    !field.is_optional
                        && !matches!(field.shape, ValueShape::Custom { form: None, .. })
                };
                if let Some(at) =
                    (0..fields.len()).find(|at| !is_given[*at] && is_needed(&fields[*at]))
                {
                    return Err(de::Error::missing_field(names[at]));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<(), A::Error> {
        let Self::Variants(fit, variants, aliases, names) = self else { return Ok(()) };
        let (name, ron) = variant.variant_seed(Identifier)?;
        let at = names.iter().position(|it| it == aliases.get(&name).unwrap_or(&name));
        let at = at.ok_or_else(|| de::Error::unknown_variant(&name, names))?;
        match &variants[at].1 {
            ShapeContents::Unit => ron.unit_variant(),
            ShapeContents::Newtype(inner) => ron.newtype_variant_seed(fit.part(inner)),
            ShapeContents::Tuple(parts) => ron.tuple_variant(parts.len(), Self::Tuple(fit, parts)),
            ShapeContents::Fields(fields) => {
                let names = field_names(fields);
                ron.struct_variant(names, Self::Fields(fit, fields, names))
            }
        }
    }
}

/// Each field's own name, in order, and then the aliases.
fn field_names(fields: &[FieldShape]) -> Names {
    lasting(fields.iter().map(|it| &it.name).chain(fields.iter().flat_map(|it| &it.aliases)))
}

/// serde takes only `'static` names, so each distinct list is leaked, once.
fn lasting<'a>(names: impl IntoIterator<Item = &'a String> + Clone) -> Names {
    thread_local!(static KNOWN: RefCell<HashMap<String, Names>> = RefCell::default());
    let key = names.clone().into_iter().flat_map(|name| [name.as_str(), "\0"]).collect();
    let leak = || &*Vec::from_iter(names.into_iter().map(|it| &*it.clone().leak())).leak();
    KNOWN.with_borrow_mut(|known| *known.entry(key).or_insert_with(leak))
}
