//! What every edit goes through: finding the text to change, and refusing a result that is unsound.

use std::{path::Path, rc::Rc};

use super::splice::Splice;
use crate::{
    Code, Diagnostic, Document, Documents, Error, Kind, Literal, MAX_FILE_BYTES,
    files::Head,
    quote,
    syntax::{Item, Tree},
    text::shown,
};

impl Documents {
    pub(super) fn put(&mut self, file: Document) {
        let file = Rc::new(file);
        self.put_or_remove(file.path(), Some(file.clone()));
    }

    pub(super) fn put_or_remove(&mut self, path: &Path, file: Option<Rc<Document>>) {
        match file {
            Some(file) => self.files.insert(path.into(), file),
            None => self.files.remove(path),
        };
        self.touch();
    }

    /// Makes one edit of several, whole or not at all.
    pub(super) fn at_once(
        &mut self,
        edit: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut edited = self.clone();
        edit(&mut edited)?;
        *self = edited;
        Ok(())
    }

    /// The name as a file spells it.
    pub(super) fn free_name(&self, kind: Kind, name: &str) -> Result<String, Error> {
        match self.names(kind).any(|taken| taken == name) {
            true => Err(Error::NameTaken(kind, name.into())),
            false => name_text(name),
        }
    }

    /// An asset that has an entry to itself, and so can be edited.
    pub(super) fn find_written(
        &self,
        kind: Kind,
        name: &str,
    ) -> Result<(&Document, Head<'_>), Error> {
        let (file, head) = self.find(kind, name)?;
        let Some(row) = head.row else { return Ok((file, head)) };
        let reason = format!("the {kind} {} is made from this row", shown(name));
        Err(Error::InTemplate(file.locate(row.at).into(), reason))
    }

    /// Lends `edit` the asset's list and its entry there.
    pub(super) fn edit_entry(
        &mut self,
        kind: Kind,
        name: &str,
        edit: impl FnOnce(&mut Splice, &Item, &Item) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (file, head) = self.find_written(kind, name)?;
        let edited = rewrite(file, |splice| {
            let (list, entry) = find_entry(splice.tree, &head);
            edit(splice, &list, &entry)
        })?;
        if edited.text() != file.text() {
            self.put(edited);
        }
        Ok(())
    }
}

/// An asset's list, and its entry there.
pub(super) fn find_entry(tree: &Tree, head: &Head) -> (Item, Item) {
    let find = || {
        let root = tree.top_level().flatten().next()?;
        let list = tree.without_some(tree.field(&root, head.kind.list())?);
        Some((list, tree.inside(&list).flatten().find(|it| it.value.end > head.name_at.start)?))
    };
    find().expect("the entry was read from this text")
}

pub(super) fn rewrite(
    file: &Document,
    edit: impl FnOnce(&mut Splice) -> Result<(), Error>,
) -> Result<Document, Error> {
    if let Some(problem) = obstacle(file) {
        return Err(Error::MendFirst(problem.clone().into()));
    }
    let tree = Tree::new(file.text()).map_err(|flaw| Error::BadValue(flaw.message))?;
    let mut splice = Splice::new(&tree, file.contents.is_template);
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

/// A problem that leaves the file's structure in doubt.
pub(super) fn obstacle(file: &Document) -> Option<&Diagnostic> {
    let is_harmless = |code| {
        matches!(code, Code::UnknownField | Code::Duplicate | Code::MissingField | Code::WrongType)
    };
    file.contents.problems.iter().find(|problem| !is_harmless(problem.code))
}

pub(super) fn name_text(name: &str) -> Result<String, Error> {
    if name.is_empty() { Err(Error::EmptyName) } else { Ok(quote(name)) }
}

pub(super) fn value_text(ron: Option<&str>) -> Result<Option<String>, Error> {
    ron.map(|ron| Ok(Literal::new(ron)?.text().into())).transpose()
}

pub(super) fn seconds_text(time: Option<std::time::Duration>) -> Option<String> {
    time.map(|time| format!("{:?}", time.as_nanos() as f64 / 1e9))
}
