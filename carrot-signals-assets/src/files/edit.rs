//! The edits that tools make.

use std::path::Path;

use super::{Source, folder, splice::Splice};
use crate::{
    Code, Diagnostic, Document, Documents, Error, FORMAT_VERSION, Kind, Literal, MAX_FILE_BYTES,
    payload::{NO_PAYLOAD, canonical},
    quote,
    syntax::{Item, Span, Tree},
};

/// A field with its new value, for [`Documents::set`]. Setting the default removes the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field<'a> {
    /// A signal's payload.
    Payload(&'a str),
    /// A signal's description.
    Description(&'a str),
    /// The signal of a listener or an emitter.
    Signal(&'a str),
    /// Whether a listener starts enabled.
    Enabled(bool),
    /// A listener's group.
    Group(Option<&'a str>),
    /// An emitter's value, as RON.
    Value(Option<&'a str>),
}

/// # Editing
///
/// An edit is refused if it names something that is not there, takes a name that is, or would touch
/// a file whose syntax is broken. It may leave wiring that [`check`](Self::check) objects to, since
/// a tool needs several steps to get from one sound state to the next.
impl Documents {
    /// Adds a signal at the end of `file`, a path from the folder. The file is made if need be.
    pub fn add_signal(
        &mut self,
        file: impl AsRef<Path>,
        name: &str,
        payload: &str,
    ) -> Result<(), Error> {
        let rest = payload_text(payload)?.map(|it| format!(", payload: {it}")).unwrap_or_default();
        self.add(file.as_ref(), Kind::Signal, name, &rest)
    }

    /// Adds a listener with no responses, as [`add_signal`](Self::add_signal) does a signal.
    pub fn add_listener(
        &mut self,
        file: impl AsRef<Path>,
        name: &str,
        signal: &str,
    ) -> Result<(), Error> {
        self.add(file.as_ref(), Kind::Listener, name, &format!(", signal: {}", name_text(signal)?))
    }

    /// Adds an emitter with no value, as [`add_signal`](Self::add_signal) does a signal.
    pub fn add_emitter(
        &mut self,
        file: impl AsRef<Path>,
        name: &str,
        signal: &str,
    ) -> Result<(), Error> {
        self.add(file.as_ref(), Kind::Emitter, name, &format!(", signal: {}", name_text(signal)?))
    }

    /// Removes an asset. What refers to it is left as it is.
    pub fn remove(&mut self, kind: Kind, name: &str) -> Result<(), Error> {
        self.edit_entry(kind, name, |splice, list, entry| {
            splice.remove(list, entry);
            Ok(())
        })
    }

    /// Sets one field of an asset.
    pub fn set(&mut self, kind: Kind, name: &str, field: Field<'_>) -> Result<(), Error> {
        let (key, value) = match (kind, field) {
            (Kind::Signal, Field::Payload(payload)) => ("payload", payload_text(payload)?),
            (Kind::Signal, Field::Description(text)) => {
                ("description", (!text.is_empty()).then(|| quote(text)))
            }
            (Kind::Listener | Kind::Emitter, Field::Signal(signal)) => {
                ("signal", Some(name_text(signal)?))
            }
            (Kind::Listener, Field::Enabled(is_on)) => {
                ("enabled", (!is_on).then(|| "false".into()))
            }
            (Kind::Listener, Field::Group(group)) => ("group", group.map(name_text).transpose()?),
            (Kind::Emitter, Field::Value(ron)) => ("value", value_text(ron)?),
            _ => return Err(Error::NoSuchField(kind, format!("{field:?}"))),
        };
        self.edit_entry(kind, name, |splice, _, entry| {
            splice.set_field(entry, key, value.as_deref());
            Ok(())
        })
    }

    /// Gives a listener one more response. `with` is RON.
    pub fn add_response(
        &mut self,
        listener: &str,
        action: &str,
        with: Option<&str>,
    ) -> Result<(), Error> {
        let with = value_text(with)?.map(|it| format!(", with: {it}")).unwrap_or_default();
        let response = format!("(action: {}{with})", name_text(action)?);
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            splice.push(entry, "responses", &response, false);
            Ok(())
        })
    }

    /// Changes a listener's response at `position`, counted from 0. `with` is RON.
    pub fn set_response(
        &mut self,
        listener: &str,
        position: usize,
        action: &str,
        with: Option<&str>,
    ) -> Result<(), Error> {
        let mut edited = self.clone();
        for (key, value) in [("action", Some(name_text(action)?)), ("with", value_text(with)?)] {
            edited.edit_entry(Kind::Listener, listener, |splice, _, entry| {
                let (_, response) = response(splice.tree, entry, position)?;
                splice.set_field(&response, key, value.as_deref());
                Ok(())
            })?;
        }
        *self = edited;
        Ok(())
    }

    /// Removes a listener's response at `position`.
    pub fn remove_response(&mut self, listener: &str, position: usize) -> Result<(), Error> {
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            let (list, response) = response(splice.tree, entry, position)?;
            splice.remove(&list, &response);
            Ok(())
        })
    }

    /// Exchanges two of a listener's responses.
    pub fn swap_responses(&mut self, listener: &str, a: usize, b: usize) -> Result<(), Error> {
        self.edit_entry(Kind::Listener, listener, |splice, _, entry| {
            let tree = splice.tree;
            let (first, second) = (response(tree, entry, a)?.1, response(tree, entry, b)?.1);
            if a != b {
                splice.swap(&first, &second);
            }
            Ok(())
        })
    }

    /// Renames an asset and every reference to it. Returns how many references there were.
    ///
    /// This is also refused while any file has a mistake that could hide a reference.
    pub fn rename(&mut self, kind: Kind, old: &str, new: &str) -> Result<usize, Error> {
        let own_problems = self.files().flat_map(|file| &file.contents.problems);
        if let Some(problem) = self.problems.iter().chain(own_problems).next() {
            return Err(mend_first(problem));
        }
        match self.names(kind).filter(|name| *name == old).count() {
            0 => return Err(self.not_found(kind, old)),
            1 => {}
            _ => return Err(Error::Ambiguous(kind, old.into())),
        }
        let text = self.free_name(kind, new)?;
        let (mut edited, mut count) = (self.clone(), 0);
        for file in self.files() {
            let spans = mentions(file, kind, old);
            count += spans.len();
            if !spans.is_empty() {
                edited.put(rewrite(file, |splice| {
                    spans.iter().for_each(|span| splice.replace(*span, &text));
                    Ok(())
                })?);
            }
        }
        *self = edited;
        Ok(count - 1)
    }

    fn free_name(&self, kind: Kind, name: &str) -> Result<String, Error> {
        match self.names(kind).any(|taken| taken == name) {
            true => Err(Error::NameTaken(kind, name.into())),
            false => name_text(name),
        }
    }

    fn add(&mut self, path: &Path, kind: Kind, name: &str, rest: &str) -> Result<(), Error> {
        let entry = format!("(name: {}{rest})", self.free_name(kind, name)?);
        let file = match self.files.get(path) {
            Some(file) => file.clone(),
            None if folder::is_signal_path(path) => {
                Document::new(path.into(), Source::default()).into()
            }
            None => return Err(Error::NotASignalPath(path.into())),
        };
        self.put(rewrite(&file, |splice| {
            let (text, list) = (splice.tree.text, kind.list());
            match splice.tree.top_level().flatten().next() {
                Some(root) => splice.push(&root, list, &entry, true),
                None => {
                    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
                    let body = format!("    {list}: [\n        {entry},\n    ],\n");
                    splice.insert(
                        text.len(),
                        format!("{gap}(\n    version: {FORMAT_VERSION},\n{body})\n"),
                    );
                }
            }
            Ok(())
        })?);
        Ok(())
    }

    /// Lends `edit` the asset's list and its entry there.
    fn edit_entry(
        &mut self,
        kind: Kind,
        name: &str,
        edit: impl FnOnce(&mut Splice, &Item, &Item) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let found = self.heads(kind).find(|(_, head)| head.name == name);
        let (file, head) = found.ok_or_else(|| self.not_found(kind, name))?;
        let edited = rewrite(file, |splice| {
            let tree = splice.tree;
            let find = || {
                let root = tree.top_level().flatten().next()?;
                let list = tree.without_some(tree.field(&root, kind.list())?);
                Some((
                    list,
                    tree.inside(&list).flatten().find(|it| it.value.end > head.name_at.start)?,
                ))
            };
            let (list, entry) = find().expect("the entry was read from this text");
            edit(splice, &list, &entry)
        })?;
        if edited.text() != file.text() {
            self.put(edited);
        }
        Ok(())
    }
}

fn rewrite(
    file: &Document,
    edit: impl FnOnce(&mut Splice) -> Result<(), Error>,
) -> Result<Document, Error> {
    check_editable(file)?;
    let tree = Tree::new(file.text()).map_err(|flaw| Error::BadValue(flaw.message))?;
    let mut splice = Splice::new(&tree);
    edit(&mut splice)?;
    let source = file.source.with_text(splice.finish());
    if source.encode().len() > MAX_FILE_BYTES {
        return Err(Error::FileTooLarge(file.path().into()));
    }
    let edited = Document::new(file.path().into(), source);
    match obstacle(&edited) {
        Some(it) => Err(Error::WouldBreak(file.path().into(), it.clone().into())),
        None => Ok(edited),
    }
}

fn check_editable(file: &Document) -> Result<(), Error> {
    obstacle(file).map_or(Ok(()), |problem| Err(mend_first(problem)))
}

/// A problem that leaves the file's structure in doubt.
fn obstacle(file: &Document) -> Option<&Diagnostic> {
    let is_harmless =
        |code| matches!(code, Code::UnknownField | Code::MissingField | Code::WrongType);
    file.contents.problems.iter().find(|problem| !is_harmless(problem.code))
}

fn mend_first(problem: &Diagnostic) -> Error {
    Error::MendFirst(problem.clone().into())
}

/// Where `file` declares or refers to an asset.
fn mentions(file: &Document, kind: Kind, name: &str) -> Vec<Span> {
    let declared = file.heads(kind).map(|head| (kind, head.name, head.name_at));
    let heard = file.listeners().iter().map(|it| (Kind::Signal, &*it.signal, it.signal_at));
    let emitted = file.emitters().iter().map(|it| (Kind::Signal, &*it.signal, it.signal_at));
    let responses = file.listeners().iter().flat_map(|listener| &listener.responses);
    let targeted =
        responses.filter_map(|it| it.target().map(|(kind, name)| (kind, name, it.with_at)));
    let all = declared.chain(heard).chain(emitted).chain(targeted);
    all.filter(|it| (it.0, it.1) == (kind, name)).map(|(.., span)| span).collect()
}

/// A listener's list of responses, and the one at `position`.
fn response(tree: &Tree, listener: &Item, position: usize) -> Result<(Item, Item), Error> {
    let list = tree.field(listener, "responses").map(|field| tree.without_some(field));
    list.and_then(|list| Some((list, tree.inside(&list).flatten().nth(position)?)))
        .ok_or(Error::NoSuchResponse(position))
}

fn name_text(name: &str) -> Result<String, Error> {
    if name.is_empty() { Err(Error::EmptyName) } else { Ok(quote(name)) }
}

fn payload_text(payload: &str) -> Result<Option<String>, Error> {
    (canonical(payload) != NO_PAYLOAD).then(|| name_text(payload)).transpose()
}

fn value_text(ron: Option<&str>) -> Result<Option<String>, Error> {
    ron.map(|ron| Ok(Literal::new(ron)?.text().into())).transpose()
}
