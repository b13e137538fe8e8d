//! Filling a form in from RON.

use carrot_signals_assets::{FieldShape, Literal, Parts, ShapeContents, ValueShape};

use super::{Part, Value};

impl Value {
    /// The plainest valid value. What has none is left blank.
    pub(super) fn start(shape: &ValueShape) -> Self {
        match shape.starting_value().and_then(|ron| Literal::new(&ron).ok()) {
            Some(literal) => Self::read(shape, &literal),
            None => Self::Ron(String::new()),
        }
    }

    /// What the form could not show whole is shown as it was written.
    pub(super) fn read(shape: &ValueShape, literal: &Literal) -> Self {
        Self::form(shape, literal).unwrap_or_else(|| Self::Ron(literal.text().into()))
    }

    fn form(shape: &ValueShape, literal: &Literal) -> Option<Self> {
        Some(match shape {
            ValueShape::Bool => Self::Bool(literal.parse().ok()?),
            ValueShape::Int(_) | ValueShape::F32 | ValueShape::F64 => {
                Self::Number(literal.text().into())
            }
            ValueShape::String => Self::Text(literal.parse().ok()?),
            ValueShape::Custom { form: Some(form), .. } | ValueShape::Omittable(form) => {
                Self::form(form, literal)?
            }
            ValueShape::Option(inner) => {
                let value = match literal.parts() {
                    _ if literal.text() == "None" => None,
                    Some(Parts { name, items }) if name == "Some" && items.len() == 1 => {
                        Some(items[0].1.clone())
                    }
                    None if literal.text().starts_with("Some") => return None,
                    _ => Some(literal.clone()),
                };
                let value = value.map(|it| Self::read(inner, &it).into());
                Self::Optional { shape: (**inner).clone(), value, is_omitted: false }
            }
            _ if shape.check(literal).is_err() => return None,
            ValueShape::List(element) if literal.text().starts_with('[') => {
                let items = literal.parts()?.items;
                Self::List(
                    (**element).clone(),
                    items.iter().map(|(_, it)| Self::read(element, it)).collect(),
                )
            }
            ValueShape::Tuple(shapes) => {
                Self::Parts(parts(&ShapeContents::Tuple(shapes.clone()), &bare(literal, "")?)?)
            }
            ValueShape::Struct(name, contents) => {
                Self::Parts(parts(contents, &bare(literal, name)?)?)
            }
            ValueShape::Enum(_, all, aliases) => {
                let written = literal.parts()?;
                let variant = aliases.get(&written.name).unwrap_or(&written.name);
                let chosen = all.iter().position(|(name, _)| name == variant)?;
                Self::Variant { all: all.clone(), chosen, parts: parts(&all[chosen].1, &written)? }
            }
            _ => return None,
        })
    }
}

/// The parts of a value that has nothing before its brackets but its type's name.
fn bare(literal: &Literal, name: &str) -> Option<Parts> {
    literal.parts().filter(|it| it.name.is_empty() || it.name == name)
}

/// The form for a variant that has just been chosen.
pub(super) fn starting_parts(contents: &ShapeContents) -> Vec<Part> {
    let plain = |shape| Part { field: None, value: Value::start(shape) };
    match contents {
        ShapeContents::Unit => Vec::new(),
        ShapeContents::Newtype(shape) => vec![plain(shape)],
        ShapeContents::Tuple(shapes) => shapes.iter().map(plain).collect(),
        ShapeContents::Fields(fields) => fields.iter().map(|it| field(it, None)).collect(),
    }
}

fn parts(contents: &ShapeContents, written: &Parts) -> Option<Vec<Part>> {
    let shapes = match contents {
        ShapeContents::Unit => &[],
        ShapeContents::Newtype(shape) => std::slice::from_ref(&**shape),
        ShapeContents::Tuple(shapes) => &shapes[..],
        ShapeContents::Fields(fields) => {
            let given = |field: &FieldShape| {
                let is_it = |key: &String| field.answers_to(key);
                written
                    .items
                    .iter()
                    .find(|(key, _)| key.as_ref().is_some_and(is_it))
                    .map(|it| &it.1)
            };
            let is_whole = fields.iter().filter_map(given).count() == written.items.len();
            return is_whole.then(|| fields.iter().map(|it| field(it, given(it))).collect());
        }
    };
    let read = |(shape, (key, literal)): (_, &(Option<_>, _))| {
        key.is_none().then(|| Part { field: None, value: Value::read(shape, literal) })
    };
    (shapes.len() == written.items.len())
        .then(|| shapes.iter().zip(&written.items).map(read).collect())?
}

fn field(field: &FieldShape, given: Option<&Literal>) -> Part {
    let value = match (&field.shape, given) {
        (shape, None) if !field.is_optional => Value::start(shape),
        (shape, Some(given)) if !field.is_optional || matches!(shape, ValueShape::Option(_)) => {
            Value::read(shape, given)
        }
        (shape, given) => {
            // One box is enough to tick for an `Option` that may be left out.
            let shape = if let ValueShape::Option(inner) = shape { inner } else { shape };
            let value = given.map(|it| Value::read(shape, it).into());
            Value::Optional { shape: shape.clone(), value, is_omitted: true }
        }
    };
    Part { field: Some(field.name.clone()), value }
}
