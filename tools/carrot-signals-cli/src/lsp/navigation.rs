//! Hover, definition, references, rename and symbols: all that starts from a name.

use std::{cell::LazyCell, collections::BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use carrot_signals_format::{Document, Kind, Span, printable, quote};
use serde_json::{Value, json};

use super::{
    completion::{Wanted, wanted},
    cursor::Cursor,
    offers::{Names, offers},
    positions::Positions,
    workspace::Query,
};

type Asset<'a> = (Kind, &'a str);

fn declarations(file: &Document) -> impl Iterator<Item = (Asset<'_>, Span)> {
    let signals = file.signals().iter().map(|it| ((Kind::Signal, &*it.name), it.name_at));
    let listeners = file.listeners().iter().map(|it| ((Kind::Listener, &*it.name), it.name_at));
    let emitters = file.emitters().iter().map(|it| ((Kind::Emitter, &*it.name), it.name_at));
    signals.chain(listeners).chain(emitters)
}

fn uses(file: &Document) -> impl Iterator<Item = (Asset<'_>, Span)> {
    file.references().map(|it| (it.to, it.at))
}

/// What is named at the cursor. In a table, one string may name an asset for each row.
fn named<'a>(query: &Query<'a>) -> Result<Vec<(Asset<'a>, Span)>> {
    let (offset, all) = (query.offset()?, declarations(query.file).chain(uses(query.file)));
    Ok(all.filter(|(_, at)| at.range().contains(&offset)).collect())
}

/// As plain text, so that no description is taken for Markdown.
pub fn hover(query: &Query) -> Result<Value> {
    let (files, text) = ([&query.folder.documents], query.file.text());
    let game = query.folder.catalogue().cloned().unwrap_or_default();
    let offer = match named(query)?.first() {
        Some(((kind, name), _)) => {
            offers(Names::Assets(*kind), &files, &game).into_iter().find(|it| it.name == *name)
        }
        None => Cursor::new(text, query.offset()?).and_then(|cursor| {
            let Wanted::Names(names) = wanted(&cursor, &files, &game)? else { return None };
            let written = format!("\"{}\"", &text[cursor.typed]);
            offers(names, &files, &game).into_iter().find(|it| quote(&it.name) == written)
        }),
    };
    Ok(offer.map_or(Value::Null, |it| {
        let words = format!("{}: {}\n\n{}", printable(&it.name), it.detail, it.description);
        json!({"contents": {"kind": "plaintext", "value": words.trim_end()}})
    }))
}

pub fn definition(query: &Query) -> Result<Value> {
    locations(query, true, false)
}

pub fn references(query: &Query) -> Result<Value> {
    locations(query, query.params["context"]["includeDeclaration"] == true, true)
}

fn locations(query: &Query, with_declarations: bool, with_uses: bool) -> Result<Value> {
    let assets = BTreeSet::from_iter(named(query)?.into_iter().map(|(asset, _)| asset));
    let mut found = Vec::new();
    let mut add = |file: &Document, spans: BTreeSet<Span>| {
        let positions = LazyCell::new(|| Positions::new(file.text()));
        let ranges = spans.into_iter().map(|at| positions.range(at.range()));
        found.extend(ranges.map(|it| json!({"uri": query.folder.uri(file.path()), "range": it})));
    };
    for file in query.folder.documents.files() {
        let declared = declarations(file).filter(|_| with_declarations);
        let all = declared.chain(uses(file).filter(|_| with_uses));
        add(file, all.filter(|it| assets.contains(&it.0)).map(|it| it.1).collect());
    }
    // Not for each row of a table, which would read the scenarios as many times.
    if let (true, 1, Some((kind, name))) = (with_uses, assets.len(), assets.first()) {
        for (file, spans) in query.scenarios_naming(*kind, name) {
            add(&file, BTreeSet::from_iter(spans));
        }
    }
    Ok(found.into())
}

fn to_rename<'a>(query: &Query<'a>) -> Result<(Asset<'a>, Span)> {
    let named = named(query)?;
    let &(asset @ (kind, name), at) = named.first().context(match query.file.is_partial() {
        true => "mend this file's errors first",
        false => "only the name of a signal, a listener or an emitter can be renamed",
    })?;
    ensure!(named.iter().all(|it| it.0 == asset), "this names several assets; edit the table");
    if let Err(error) = &query.folder.catalogue {
        bail!("{error}");
    }
    ensure!(
        query.folder.catalogue().and_then(|it| it.asks_for(kind, name)) != Some(true),
        "the game's code asks for the {kind} `{}`; use `carrot rename --force`, and change that code",
        printable(name)
    );
    Ok((asset, at))
}

pub fn prepare_rename(query: &Query) -> Result<Value> {
    let ((_, name), at) = to_rename(query)?;
    Ok(json!({"range": query.positions.range(at.range()), "placeholder": name}))
}

pub fn rename(query: &Query) -> Result<Value> {
    let ((kind, old), _) = to_rename(query)?;
    let new = query.params["newName"].as_str().context("the editor sent no new name")?;
    let documents = &query.folder.documents;
    let edits = documents.clone().rename_with(kind, old, new, query.folder.catalogue())?.edits;
    let mut changes = Vec::new();
    for edits in edits.chunk_by(|a, b| a.path == b.path) {
        let file = documents.files().find(|it| it.path() == edits[0].path);
        changes
            .extend(file.map(|it| query.change(it, edits.iter().map(|it| (it.span, &*it.text)))));
    }
    let quoted = quote(new);
    for (file, spans) in query.scenarios_naming(kind, old) {
        changes.push(query.change(&file, spans.into_iter().map(|at| (at, &*quoted))));
    }
    Ok(json!({"documentChanges": changes}))
}

pub fn symbols(query: &Query) -> Result<Value> {
    let symbol = |((kind, name), at): (Asset, Span)| {
        // The protocol's event, function and constant.
        let (icon, range) = ([24, 12, 14][kind as usize], query.positions.range(at.range()));
        // An editor refuses the whole list if one name is blank.
        let name = if name.trim().is_empty() { quote(name) } else { printable(name).into() };
        let detail = kind.to_string();
        json!({"name": name, "detail": detail, "kind": icon, "range": range, "selectionRange": range})
    };
    Ok(declarations(query.file).map(symbol).collect())
}
