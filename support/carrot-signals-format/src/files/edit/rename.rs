//! Renaming an asset.

use std::path::{Path, PathBuf};

use super::{
    rewrite::{find_entry, name_text, rewrite},
    splice::Splice,
};
use crate::{
    Catalogue, Diagnostic, Document, Documents, Error, Kind, Severity,
    files::{
        Head, Source, folder, parse,
        scenarios::{self, StepDef},
    },
    quote,
    syntax::{Span, unquote},
    text::listed,
};

/// What a rename changed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Renamed {
    /// How many references there were.
    pub references: usize,
    /// The changes, which do not overlap. Their places are in the text as it was before.
    pub edits: Vec<TextEdit>,
}

/// One change to a file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    /// The file, from the asset folder.
    pub path: PathBuf,
    /// What is replaced.
    pub span: Span,
    /// What replaces it.
    pub text: String,
}

/// # Renaming
impl Documents {
    /// Renames an asset and every reference to it. Returns how many references there were.
    ///
    /// An asset that can hold state gets its old name in `was`. If the asset has the new name
    /// already, as after a save that was cut off, this renames the references that are left.
    ///
    /// It is refused while any file has a mistake that could hide a reference. It follows references
    /// into templates and their rows, but not where that would change anything else.
    pub fn rename(&mut self, kind: Kind, old: &str, new: &str) -> Result<usize, Error> {
        Ok(self.rename_with(kind, old, new, None)?.references)
    }

    /// [`rename`](Self::rename), for a tool that knows the game or needs the changes to the text.
    /// Whatever the game looks up can hold state, and a signal that it makes has its name taken.
    pub fn rename_with(
        &mut self,
        kind: Kind,
        old: &str,
        new: &str,
        catalogue: Option<&Catalogue>,
    ) -> Result<Renamed, Error> {
        let own_problems = self.files().flat_map(|file| &file.contents.problems);
        let is_error = |it: &&Diagnostic| it.severity == Severity::Error;
        if let Some(problem) = self.problems.iter().chain(own_problems).find(is_error) {
            return Err(Error::MendFirst(problem.clone().into()));
        }
        catalogue.map_or(Ok(()), |it| it.check_rename(kind, new))?;
        let uses = self.files().flat_map(Document::references).filter(|it| it.to == (kind, old));
        let mut renamed = Renamed { references: uses.count(), edits: Vec::new() };
        let count = |name| self.names(kind).filter(|it| *it == name).count();
        let is_made_by_game = catalogue.is_some_and(|it| it.check_rename(kind, old).is_err());
        let text = match (count(old), count(new)) {
            (0, 1) if renamed.references > 0 && !is_made_by_game => name_text(new)?,
            (0, _) => return Err(self.not_found(kind, old)),
            (1, _) => self.find_written(kind, old).and_then(|_| self.free_name(kind, new))?,
            _ => return Err(Error::Ambiguous(kind, old.into())),
        };
        let is_asked_for = catalogue.and_then(|it| it.asks_for(kind, old)) == Some(true);
        let has_state = count(old) == 1
            && (is_asked_for && kind != Kind::Emitter || self.can_hold_state(kind, old, new));

        let mut edited = self.clone();
        for file in self.files() {
            let mut spans = mentions(file, kind, old);
            spans.sort();
            let new_was = |head| Some((head, earlier_names(head, old, new, has_state)?));
            let lists = Vec::from_iter(file.heads(kind).filter_map(new_was));
            if spans.is_empty() && lists.is_empty() {
                continue;
            }
            edited.put(rewrite(file, |splice| {
                for same in spans.chunk_by(|a, b| a == b) {
                    let text = replacement(file, splice, same, old, &text)?;
                    splice.replace(same[0], &text);
                }
                for (head, names) in &lists {
                    self.find_written(kind, head.name)?;
                    let (_, entry) = find_entry(splice.tree, head);
                    let list = format!("[{}]", listed(names.iter().map(|it| quote(it))));
                    splice.set_field(&entry, "was", (!names.is_empty()).then_some(&list));
                }
                let edit = |(span, text)| TextEdit { path: file.path().into(), span, text };
                renamed.edits.extend(splice.changes().map(edit));
                Ok(())
            })?);
        }
        *self = edited;
        Ok(renamed)
    }

    /// Whether the wiring can leave anything under this name in a running game or a saved one.
    fn can_hold_state(&self, kind: Kind, name: &str, new: &str) -> bool {
        let responses = self.listeners().flat_map(|it| &it.responses);
        // A rename that was cut off has changed some references already.
        let is_it = |target| target == (kind, name) || target == (kind, new);
        let mut targeting = responses.filter(|it| it.target().is_some_and(is_it));
        match kind {
            Kind::Signal => {
                self.signal(name).is_some_and(|it| it.initial.is_some())
                    || targeting.any(|it| it.delay.is_some())
            }
            Kind::Listener => self.listener(name).is_some_and(|it| {
                let waits = it.responses.iter().any(|it| it.delay.is_some());
                it.once
                    || it.cooldown.is_some()
                    || waits
                    || !it.enabled
                    || targeting.next().is_some()
            }),
            Kind::Emitter => targeting.any(|it| it.delay.is_some()),
        }
    }
}

/// What to write for `new` at the one place that all of `mentions` are, unless a template forbids it.
fn replacement(
    file: &Document,
    splice: &Splice,
    mentions: &[Span],
    old: &str,
    new: &str,
) -> Result<String, Error> {
    let (span, cells) = (mentions[0], &file.contents.cells);
    let cell = cells.get(cells.partition_point(|(cell, _)| cell.end <= span.start));
    let written = splice.unescaped(splice.tree.slice(span));
    let reason = match cell.filter(|(cell, _)| cell.contains(span)) {
        Some((_, uses)) if *uses == mentions.len() => return Ok(new.into()),
        Some(_) => "this value names it, but the template uses the value for something else too",
        None if unquote(&written).is_ok_and(|it| it == old) => return Ok(splice.escaped(new)),
        None => "its name is put together here, from a row",
    };
    Err(Error::InTemplate(file.locate(span).into(), reason.into()))
}

/// An asset's `was` after a rename, if that changes. An old name belongs to its latest owner.
fn earlier_names<'a>(
    head: Head<'a>,
    old: &'a str,
    new: &str,
    has_state: bool,
) -> Option<Vec<&'a str>> {
    let is_renamed = head.name == old;
    let was = || head.was.iter().map(|it| &**it);
    let is_dropped = |it: &str| it == old && has_state || it == new && is_renamed;
    let added = (is_renamed && has_state).then_some(old);
    let names = Vec::from_iter(was().filter(|it| !is_dropped(it)).chain(added));
    (!was().eq(names.iter().copied())).then_some(names)
}

/// Where `file` declares or refers to an asset.
pub(super) fn mentions(file: &Document, kind: Kind, name: &str) -> Vec<Span> {
    let declared = file.heads(kind).filter(|head| head.name == name).map(|head| head.name_at);
    declared.chain(file.references().filter(|it| it.to == (kind, name)).map(|it| it.at)).collect()
}

impl Documents {
    /// Each file of scenarios in the folder that names an asset, with the places, in order. `unsaved`
    /// may give a text editor's text for a path from the folder.
    pub fn scenarios_naming<'a>(
        &self,
        kind: Kind,
        name: &str,
        unsaved: impl Fn(&Path) -> Option<&'a str>,
    ) -> Vec<(Document, Vec<Span>)> {
        let Some(root) = self.root() else { return Vec::new() };
        let search = |place: &Path| {
            let path = place.strip_prefix(root).ok()?;
            let source = unsaved(path).map(|text| Source::decode(text.as_bytes()));
            let file =
                Document::unparsed(path.into(), source.unwrap_or_else(|| Source::read(place)));
            let (scenarios, _) = parse::scenarios(&file);
            let steps = scenarios.iter().flat_map(|it| &it.steps);
            let names = steps.filter_map(|step| match (&step.value, kind) {
                (StepDef::Send(it) | StepDef::Remembers(it), Kind::Signal) => Some(&it.name),
                (StepDef::Emit(name), Kind::Emitter) => Some(name),
                _ => None,
            });
            let spans = Vec::from_iter(names.filter(|it| &*it.value == name).map(|it| it.at.span));
            (!spans.is_empty()).then_some((file, spans))
        };
        let files = folder::walk(root)
            .flatten()
            .filter(|it| folder::ends_with(it.path(), scenarios::SUFFIX));
        files.filter_map(|it| search(it.path())).collect()
    }
}
