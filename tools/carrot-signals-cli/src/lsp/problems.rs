//! The format crate's problems, as diagnostics and quick fixes.

use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    sync::mpsc::Receiver,
};

use anyhow::Result;
use carrot_signals_format::{Code, Diagnostic, Location, Severity, Span};
use serde_json::{Value, json};

use super::{
    guarded, notify,
    positions::Positions,
    workspace::{Editor, Folder, Folders, Query, uri_of},
};

/// By file. Those under `None` have no place in any text.
type Problems = BTreeMap<Option<PathBuf>, Vec<Value>>;

/// Checks each folder that has a file open, again after each change, until the server ends.
pub fn publish(changes: &Receiver<Editor>) {
    let (mut folders, mut shown) = (Folders::default(), BTreeMap::new());
    while let Ok(editor) = changes.recv() {
        // Keystrokes that came during the last check share the next.
        let editor = changes.try_iter().last().unwrap_or(editor);
        let mut found = check_all(&editor, &mut folders);
        found.retain(|file, it| !it.is_empty() || editor.buffers.contains_key(file));
        let found = BTreeMap::from_iter(found.into_iter().map(|(file, diagnostics)| {
            let version = editor.version(&file);
            (file, (version, diagnostics))
        }));
        for file in BTreeSet::from_iter(shown.keys().chain(found.keys())) {
            if shown.get(file) != found.get(file) {
                let (version, diagnostics) = found.get(file).cloned().unwrap_or_default();
                let mut params = json!({"uri": uri_of(file), "diagnostics": diagnostics});
                version.inspect(|version| params["version"] = json!(version));
                notify("textDocument/publishDiagnostics", params);
            }
        }
        shown = found;
    }
}

fn check_all(editor: &Editor, folders: &mut Folders) -> BTreeMap<PathBuf, Vec<Value>> {
    let mut open = BTreeMap::<&Path, Vec<&PathBuf>>::new();
    for file in editor.buffers.keys() {
        editor.root_of(file).inspect(|root| open.entry(root).or_default().push(file));
    }
    let mut all = BTreeMap::new();
    // A folder inside another comes later, and so has the last word on its files.
    for (root, open) in open {
        let mut found = guarded(|| Ok(check(&folders.read(editor, root)?)))
            .unwrap_or_else(|error| [(None, vec![failure(format!("{error:#}"))])].into());
        let placeless = found.remove(&None).unwrap_or_default();
        all.extend(found.into_iter().filter_map(|(file, it)| Some((root.join(file?), it))));
        for file in open {
            all.entry(file.clone()).or_default().extend(placeless.iter().cloned());
        }
    }
    all
}

fn check(folder: &Folder) -> Problems {
    let files = folder.documents.files();
    let mut found = Problems::from_iter(files.clone().map(|it| (Some(it.path().into()), vec![])));
    let positions = BTreeMap::from_iter(
        files.map(|it| (it.path(), (it.text(), LazyCell::new(|| Positions::new(it.text()))))),
    );
    let range = |at: &Location| positions[&*at.path].1.range(at.span.range());
    for problem in folder.documents.check(folder.catalogue()).diagnostics() {
        let mut shown = unplaced(problem);
        let related = problem.template.iter().chain(&problem.related).map(|(caption, at)| {
            json!({"message": caption, "location": {"uri": folder.uri(&at.path), "range": range(at)}})
        });
        shown["relatedInformation"] = related.collect();
        if let Some(at) = &problem.location {
            shown["range"] = range(at);
            if let Some(fix) = &problem.fix {
                shown["data"] = json!({"old": positions[&*at.path].0[at.span.range()], "new": fix});
            }
        }
        found.entry(problem.location.as_ref().map(|at| at.path.clone())).or_default().push(shown);
    }
    if let Err(error) = &folder.catalogue {
        found.entry(None).or_default().push(failure(error.to_string()));
    }
    found
}

fn failure(message: String) -> Value {
    unplaced(&Diagnostic::error(Code::Unreadable, message))
}

/// A diagnostic at the start of a file.
fn unplaced(Diagnostic { severity, code, message, help, .. }: &Diagnostic) -> Value {
    let severity = match severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    };
    let message = help.as_ref().map_or(message.clone(), |help| format!("{message}\n{help}"));
    let start = json!({"line": 0, "character": 0});
    json!({
        "range": {"start": start, "end": start},
        "severity": severity,
        "code": format!("{code:?}"),
        "source": "carrot",
        "message": message,
    })
}

/// The editor hands back the diagnostics at the cursor, each with its fix.
pub fn quick_fixes(query: &Query) -> Result<Value> {
    let action = |diagnostic: &Value| {
        let (range, data) = (&diagnostic["range"], &diagnostic["data"]);
        let [start, end] = ["start", "end"].map(|it| query.positions.offset(&range[it]).ok());
        // Typing may have moved the slip since it was reported.
        query.file.text().get(start?..end?).filter(|written| data["old"] == *written)?;
        let new = data["new"].as_str()?;
        Some(json!({
            "title": format!("Change to {new}"),
            "kind": "quickfix",
            "isPreferred": true,
            "diagnostics": [diagnostic],
            "edit": {"documentChanges": [query.change(query.file, [(Span::new(start?, end?), new)])]},
        }))
    };
    let diagnostics = query.params["context"]["diagnostics"].as_array();
    Ok(diagnostics.into_iter().flatten().filter_map(action).collect())
}
