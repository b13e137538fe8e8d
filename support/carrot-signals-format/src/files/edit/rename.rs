//! Renaming an asset.

use super::rewrite::rewrite;
use crate::{Diagnostic, Document, Documents, Error, Kind, Severity, syntax::Span};

/// # Renaming
impl Documents {
    /// Renames an asset and every reference to it. Returns how many references there were.
    ///
    /// This is also refused while any file has a mistake that could hide a reference. A tool that
    /// knows the game asks [`Catalogue::check_rename`](crate::Catalogue::check_rename) first.
    pub fn rename(&mut self, kind: Kind, old: &str, new: &str) -> Result<usize, Error> {
        let own_problems = self.files().flat_map(|file| &file.contents.problems);
        let is_error = |it: &&Diagnostic| it.severity == Severity::Error;
        if let Some(problem) = self.problems.iter().chain(own_problems).find(is_error) {
            return Err(Error::MendFirst(problem.clone().into()));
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
}

/// Where `file` declares or refers to an asset.
pub(super) fn mentions(file: &Document, kind: Kind, name: &str) -> Vec<Span> {
    let declared = file.heads(kind).filter(|head| head.name == name).map(|head| head.name_at);
    declared.chain(file.references().filter(|it| it.to == (kind, name)).map(|it| it.at)).collect()
}
