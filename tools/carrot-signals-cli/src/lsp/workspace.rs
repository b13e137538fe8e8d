//! The editor's buffers, and the asset folders that they are part of.

use std::{
    collections::BTreeMap,
    path::{self, Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use carrot_signals_format::{Catalogue, Document, Documents, Error, Kind, Span};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Handler, positions::Positions};
use crate::folder::asset_folder;

/// All that the editor has said. A clone is cheap, and can go to another thread.
#[derive(Clone, Default)]
pub struct Editor {
    pub buffers: BTreeMap<PathBuf, Buffer>,
    asset_folders: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Buffer {
    text: Arc<str>,
    version: Option<i64>,
}

impl Editor {
    pub fn configure(&mut self, params: &Value) -> Result<()> {
        let setting = &params["initializationOptions"]["assetFolders"];
        let folders = Option::<Vec<PathBuf>>::deserialize(setting)
            .context("the setting `assetFolders` must be a list of paths")?;
        let project = path_of(&params["rootUri"]).unwrap_or_default();
        let resolve = |folder: &PathBuf| {
            // Reading it back as a URI takes out each `..`, as the editor does for its files.
            path_of(&uri_of(&path::absolute(project.join(folder)).ok()?))
        };
        self.asset_folders = folders.iter().flatten().filter_map(resolve).collect();
        self.asset_folders.iter().try_for_each(|it| {
            ensure!(it.is_dir(), "`assetFolders` names {}, which is not a folder", it.display());
            Ok(())
        })
    }

    /// Takes in a notification. Returns whether any file may have changed.
    pub fn hear(&mut self, method: &str, params: &Value) -> Result<bool> {
        let document = &params["textDocument"];
        let text = match (method, params["contentChanges"].as_array().and_then(|it| it.last())) {
            ("textDocument/didOpen", _) => Some(&document["text"]),
            ("textDocument/didChange", Some(change)) => Some(&change["text"]),
            ("textDocument/didClose", _) => None,
            ("textDocument/didSave" | "workspace/didChangeWatchedFiles", _) => return Ok(true),
            _ => return Ok(false),
        };
        let Some(path) = path_of(&document["uri"]) else { return Ok(false) };
        match text.map(|it| it.as_str().context("the editor sent no text")).transpose()? {
            Some(text) => {
                // A byte-order mark in a buffer takes up a column, but reading would drop it.
                let unmarked = text.strip_prefix('\u{feff}').map(|rest| format!(" {rest}"));
                let text = unmarked.as_deref().unwrap_or(text).into();
                self.buffers.insert(path, Buffer { text, version: document["version"].as_i64() })
            }
            None => self.buffers.remove(&path),
        };
        Ok(true)
    }

    pub fn version(&self, file: &Path) -> Option<i64> {
        self.buffers.get(file)?.version
    }

    /// The asset folder of `file`, if that is a signal file.
    pub fn root_of<'a>(&'a self, file: &'a Path) -> Option<&'a Path> {
        let chosen = file.ancestors().find(|it| self.asset_folders.iter().any(|root| root == it));
        let root = chosen.or_else(|| file.parent().map(asset_folder))?;
        Documents::is_signal_path(file.strip_prefix(root).ok()?).then_some(root)
    }
}

/// An asset folder as it is on disk now, with the buffers in place of their files.
pub struct Folder {
    pub root: PathBuf,
    pub documents: Documents,
    pub catalogue: Result<Option<Catalogue>, Error>,
}

impl Folder {
    pub fn catalogue(&self) -> Option<&Catalogue> {
        self.catalogue.as_ref().ok()?.as_ref()
    }

    pub fn uri(&self, file: &Path) -> Value {
        uri_of(&self.root.join(file))
    }
}

/// Each folder as it was last read, which spares parsing the files that have not changed.
#[derive(Default)]
pub struct Folders(BTreeMap<PathBuf, Documents>);

impl Folders {
    pub fn read(&mut self, editor: &Editor, root: &Path) -> Result<Folder> {
        let buffers = editor.buffers.iter();
        let unsaved = buffers.filter_map(|(at, it)| Some((at.strip_prefix(root).ok()?, &*it.text)));
        let last = self.0.entry(root.into()).or_default();
        *last = last.reopen(root, unsaved).context("cannot read the asset folder")?;
        let catalogue = Catalogue::in_folder(root);
        Ok(Folder { root: root.into(), documents: last.clone(), catalogue })
    }

    /// Answers a request about a file. For any but a signal file there is nothing to say.
    pub fn ask(&mut self, editor: &Editor, params: &Value, handler: Handler) -> Result<Value> {
        let path = path_of(&params["textDocument"]["uri"]).unwrap_or_default();
        let Some(root) = editor.root_of(&path) else { return Ok(Value::Null) };
        let folder = &self.read(editor, root)?;
        let file = folder.documents.files().find(|it| root.join(it.path()) == path);
        let file = file.with_context(|| format!("{} is not there", path.display()))?;
        handler(&Query { editor, folder, file, positions: Positions::new(file.text()), params })
    }
}

/// A request, with the file that it is about.
pub struct Query<'a> {
    pub editor: &'a Editor,
    pub folder: &'a Folder,
    pub file: &'a Document,
    pub positions: Positions<'a>,
    pub params: &'a Value,
}

impl Query<'_> {
    pub fn offset(&self) -> Result<usize> {
        self.positions.offset(&self.params["position"])
    }

    /// The files of scenarios that name an asset, with the places.
    pub fn scenarios_naming(&self, kind: Kind, name: &str) -> Vec<(Document, Vec<Span>)> {
        let unsaved =
            |file: &Path| Some(&*self.editor.buffers.get(&self.folder.root.join(file))?.text);
        self.folder.documents.scenarios_naming(kind, name, unsaved)
    }

    /// Edits to one file, which the editor refuses if its buffer has changed since.
    pub fn change<'a>(
        &self,
        file: &Document,
        edits: impl IntoIterator<Item = (Span, &'a str)>,
    ) -> Value {
        let (path, positions) = (self.folder.root.join(file.path()), Positions::new(file.text()));
        let edit =
            |(at, text): (Span, _)| json!({"range": positions.range(at.range()), "newText": text});
        json!({
            "textDocument": {"uri": uri_of(&path), "version": self.editor.version(&path)},
            "edits": Value::from_iter(edits.into_iter().map(edit)),
        })
    }
}

/// Other schemes stand for texts that are not on disk, such as the old side of a diff.
fn path_of(uri: &Value) -> Option<PathBuf> {
    Url::parse(uri.as_str()?).ok().filter(|it| it.scheme() == "file")?.to_file_path().ok()
}

pub fn uri_of(path: &Path) -> Value {
    Url::from_file_path(path).ok().map(String::from).into()
}
