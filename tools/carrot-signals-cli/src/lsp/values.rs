//! Following brackets into a value of one of the game's types.

use carrot_signals_format::{ShapeContents, ValueShape, identifier};

use super::{completion::Wanted, cursor::Bracket};

/// What can be written inside `brackets`, in a value of this shape.
pub fn wanted(shape: &ValueShape, brackets: &[Bracket]) -> Option<Wanted> {
    descend(shape, brackets, &mut Vec::new())
}

/// `outer` has the structs and enums around it, which a recursive type refers to.
fn descend<'a>(
    shape: &'a ValueShape,
    brackets: &[Bracket],
    outer: &mut Vec<(&'a str, &'a ValueShape)>,
) -> Option<Wanted> {
    use ValueShape::*;
    // A recursive type would follow any number of brackets, to the end of the stack.
    const DEEPEST: usize = 64;
    if let Struct(name, _) | Enum(name, ..) = shape {
        outer.push((name, shape));
    }
    let (part, rest) = match (shape, brackets) {
        _ if brackets.len() > DEEPEST => return None,
        (Option(inner), [bracket, rest @ ..]) if bracket.after == "Some" => (&**inner, rest),
        (Option(inner) | Omittable(inner) | Custom { form: Some(inner), .. }, _) => {
            (&**inner, brackets)
        }
        (Outer(name), _) => (outer.iter().rfind(|(it, _)| it == name)?.1, brackets),
        (Bool, []) => return Some(Wanted::Words(vec!["true".into(), "false".into()])),
        (Enum(_, variants, _), []) => {
            return Some(Wanted::Words(variants.iter().map(|(it, _)| identifier(it)).collect()));
        }
        (List(item), [_, rest @ ..]) => (&**item, rest),
        (Map(key, value), [at, rest @ ..]) => (&**if at.key.is_some() { value } else { key }, rest),
        (Tuple(parts), [bracket, rest @ ..]) => (parts.get(bracket.index)?, rest),
        (_, [bracket, rest @ ..]) => match (contents(shape, bracket.after)?, bracket.key) {
            (ShapeContents::Unit, _) => return None,
            (ShapeContents::Newtype(inner), _) => (&**inner, rest),
            (ShapeContents::Tuple(parts), _) => (parts.get(bracket.index)?, rest),
            (ShapeContents::Fields(fields), Some(key)) => {
                (&fields.iter().find(|it| it.answers_to(key.trim_start_matches("r#")))?.shape, rest)
            }
            (ShapeContents::Fields(fields), None) => {
                let names = fields.iter().map(|it| identifier(&it.name));
                return rest.is_empty().then(|| Wanted::fields(names, bracket));
            }
        },
        (_, []) => return None,
    };
    descend(part, rest, outer)
}

fn contents<'a>(shape: &'a ValueShape, variant: &str) -> Option<&'a ShapeContents> {
    match shape {
        ValueShape::Struct(_, contents) => Some(contents),
        ValueShape::Enum(_, variants, _) => {
            variants.iter().find(|(name, _)| identifier(name) == variant).map(|(_, it)| it)
        }
        _ => None,
    }
}
