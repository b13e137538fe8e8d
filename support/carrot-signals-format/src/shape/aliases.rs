//! Telling a field's or a variant's own name from its aliases.
//!
//! serde lists them together, in alphabetical order. The own name is the one that `Debug` prints.

use foldhash::HashSet;

use super::{FieldShape, ShapeContents, ValueShape, bracketed, field, identifier};

pub(super) fn set_own_name(field: &mut FieldShape, name: &str) {
    if let Some(alias) = field.aliases.iter_mut().find(|it| *it == name) {
        std::mem::swap(alias, &mut field.name);
    }
}

/// Prints a value of the whole type that has this RON at the place in hand.
type Print<'a> = &'a dyn Fn(String) -> Option<String>;

pub(super) fn choose_own_names(shape: &mut ValueShape, print: Print) {
    match shape {
        ValueShape::Option(inner)
        | ValueShape::Omittable(inner)
        | ValueShape::Custom { form: Some(inner), .. } => choose_own_names(inner, print),
        ValueShape::List(inner) => choose_own_names(inner, &|it| print(format!("[{it}]"))),
        ValueShape::Map(key, value) => {
            choose_own_names(key, &|it| print(format!("{{{it}: {}}}", value.starting_value()?)));
            choose_own_names(value, &|it| print(format!("{{{}: {it}}}", key.starting_value()?)));
        }
        ValueShape::Tuple(parts) => in_tuple(parts, print),
        ValueShape::Struct(_, contents) => in_contents(contents, print),
        ValueShape::Enum(_, variants, aliases) => {
            for (name, contents) in variants {
                let others = aliases.iter().filter(|(_, variant)| *variant == name).map(|it| it.0);
                if let Some(own) = printed(others, || print(contents.starting_value(name)?)) {
                    aliases.remove(&own);
                    aliases.insert(name.clone(), name.clone());
                    aliases
                        .values_mut()
                        .filter(|it| *it == name)
                        .for_each(|it| it.clone_from(&own));
                    *name = own;
                }
                in_contents(contents, &|it| print(identifier(name) + &it));
            }
        }
        _ => {}
    }
}

fn in_contents(contents: &mut ShapeContents, print: Print) {
    let whole = contents.starting_value("");
    match contents {
        ShapeContents::Unit => {}
        ShapeContents::Newtype(inner) => choose_own_names(inner, &|it| print(format!("({it})"))),
        ShapeContents::Tuple(parts) => in_tuple(parts, print),
        ShapeContents::Fields(fields) => {
            let plain = |it: &FieldShape| Some(field(&it.name, &it.shape.starting_value()?));
            let needed =
                Vec::from_iter(fields.iter().map(|it| (!it.is_optional).then(|| plain(it))));
            for (at, it) in fields.iter_mut().enumerate() {
                // A field that is needed has given its own name already, in being missed.
                let aliases = it.aliases.iter().filter(|_| it.is_optional);
                if let Some(own) = printed(aliases, || print(whole.clone()?)) {
                    set_own_name(it, &own);
                }
                choose_own_names(&mut it.shape, &|value| {
                    let mut given = needed.clone();
                    given[at] = Some(Some(field(&it.name, &value)));
                    print(bracketed(given.into_iter().flatten())?)
                });
            }
        }
    }
}

fn in_tuple(parts: &mut [ValueShape], print: Print) {
    let plain = Vec::from_iter(parts.iter().map(ValueShape::starting_value));
    for (at, part) in parts.iter_mut().enumerate() {
        choose_own_names(part, &|value| {
            let mut given = plain.clone();
            given[at] = Some(value);
            print(bracketed(given)?)
        });
    }
}

/// The one of `names` that is a word of the printed text, in whatever case serde has put it.
fn printed<'a>(
    names: impl Iterator<Item = &'a String>,
    print: impl Fn() -> Option<String>,
) -> Option<String> {
    let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let mut names = names.peekable();
    let text = names.peek().and_then(|_| print())?;
    let words: HashSet<_> =
        text.split(|it: char| !it.is_alphanumeric() && it != '_').map(plain).collect();
    names.find(|name| words.contains(&plain(name))).cloned()
}
