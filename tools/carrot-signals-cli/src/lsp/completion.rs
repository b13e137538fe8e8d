//! What can be written at the cursor.

use std::collections::HashSet;

use anyhow::Result;
use carrot_signals_format::{
    BuiltIn, Catalogue, Documents, Kind, ValueShape, entry_fields, printable, quote,
};
use serde_json::{Value, json};

use super::{
    cursor::{Bracket, Cursor, Quotes},
    offers::{Names, Offer, offers, payloads},
    values,
    workspace::Query,
};

/// Past this the editor asks again as the user types on.
const MOST_ITEMS: usize = 200;

#[derive(PartialEq)]
pub enum Wanted {
    Names(Names),
    Fields(Vec<String>),
    Words(Vec<String>),
}

impl Wanted {
    /// Those of `names` that `bracket` does not have yet.
    pub fn fields(names: impl Iterator<Item = String>, bracket: &Bracket) -> Self {
        Self::Fields(names.filter(|it| !bracket.has(it)).collect())
    }
}

pub fn complete(query: &Query) -> Result<Value> {
    let (text, offset) = (query.file.text(), query.offset()?);
    let Some(cursor) = Cursor::new(text, offset) else { return Ok(Value::Null) };
    // An unclosed bracket or quote hides all that this file declares.
    let balanced = query.file.is_partial().then(|| ("", cursor.balanced_text()));
    let files = [&query.folder.documents, &Documents::from_strs(balanced)];
    let game = query.folder.catalogue().cloned().unwrap_or_default();

    let plain = |words: Vec<String>| Vec::from_iter(words.iter().map(|it| Offer::new(it, "", "")));
    let has_colon = text[cursor.typed.end..].trim_start().starts_with(':');
    // The numbers choose the editor's icon.
    let (mut found, icon, ending) = match (wanted(&cursor, &files, &game), cursor.quotes) {
        (Some(Wanted::Names(names)), _) => (offers(names, &files, &game), 18, None),
        (Some(Wanted::Fields(names)), Quotes::None) => {
            (plain(names), 5, Some(if has_colon { "" } else { ": " }))
        }
        (Some(Wanted::Words(words)), Quotes::None) => (plain(words), 20, Some("")),
        _ => return Ok(Value::Null),
    };
    let mut seen = HashSet::from([String::new()]);
    found.retain(|it| seen.insert(it.name.clone()));
    let is_cut = found.len() > MOST_ITEMS;
    if is_cut {
        let typed = text[cursor.typed.start..offset].to_lowercase();
        found.sort_by_cached_key(|it| it.name.to_lowercase().find(&typed).unwrap_or(usize::MAX));
        found.truncate(MOST_ITEMS);
    }
    let range = query.positions.range(cursor.typed.clone());
    let items = found.iter().map(|Offer { name, detail, description }| {
        let written = ending.map_or_else(|| string(name, &cursor), |it| format!("{name}{it}"));
        json!({
            "label": printable(name),
            "kind": icon,
            "detail": detail,
            "documentation": description,
            "textEdit": {"range": range, "newText": written},
        })
    });
    Ok(json!({"isIncomplete": is_cut, "items": Value::from_iter(items)}))
}

/// `name` with the quotes that are not there yet.
fn string(name: &str, cursor: &Cursor) -> String {
    let is_template = cursor.brackets.first().is_some_and(|file| file.has("for_each"));
    let quoted = match is_template {
        true => quote(&name.replace('{', "{{").replace('}', "}}")),
        false => quote(name),
    };
    let start = usize::from(cursor.quotes != Quotes::None);
    quoted[start..quoted.len() - usize::from(cursor.quotes == Quotes::Closed)].into()
}

pub fn wanted(cursor: &Cursor, files: &[&Documents], game: &Catalogue) -> Option<Wanted> {
    let (mut entry, mut inside) = cursor.brackets.split_first()?;
    let mut fields = entry_fields("")?;
    while let ([_list, inner, rest @ ..], Some(its)) = (inside, entry.key.and_then(entry_fields)) {
        (entry, inside, fields) = (inner, rest, its);
    }
    let Some(key) = entry.key else {
        return inside
            .is_empty()
            .then(|| Wanted::fields(fields.into_iter().map(Into::into), entry));
    };
    let names = |names| inside.iter().all(|it| it.after == "Some").then_some(Wanted::Names(names));
    let of_signal =
        |entry: &Bracket| Some(payloads(files, game).get(&*entry.string("signal")?)?.to_string());
    let payload = match key {
        _ if !fields.contains(&key) => return None,
        "signal" | "from" => return names(Names::Assets(Kind::Signal)),
        "action" => return names(Names::Actions),
        "group" => return names(Names::Groups),
        "payload" => return names(Names::Payloads),
        "enabled" | "once" | "random" => return values::wanted(&ValueShape::Bool, inside),
        "initial" => entry.string("payload")?,
        "value" => of_signal(entry)?,
        // The third bracket is the listener's.
        "is" | "is_not" if !entry.has("signal") => of_signal(cursor.brackets.get(2)?)?,
        "is" | "is_not" => of_signal(entry)?,
        "with" => {
            let action = entry.string("action")?;
            match BuiltIn::named(&action) {
                Some(it) if it.target_field() == key => {
                    return names(Names::Assets(it.target_kind()));
                }
                Some(_) => of_signal(entry)?,
                None => game.actions.iter().find(|it| it.name == action)?.payload.clone(),
            }
        }
        _ => return None,
    };
    values::wanted(&game.shape(&payload)?, inside)
}
