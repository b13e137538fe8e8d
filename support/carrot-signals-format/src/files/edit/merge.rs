//! Taking up what other programs have written, without losing unsaved edits.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use similar::DiffTag;

use super::{Side, collisions, history::Change, rewrite::obstacle, splice::line_end};
use crate::{
    Document, Documents, Error, Kind,
    files::folder,
    syntax::{Tree, unix_newlines},
};

/// One file as it was last read, as it is edited, and as it is on the disk. It may be absent from each.
#[derive(Clone, Debug)]
pub(super) struct Versions {
    pub base: Option<Rc<Document>>,
    pub mine: Option<Rc<Document>>,
    pub theirs: Option<Rc<Document>>,
}

impl Versions {
    pub fn settle(&self, winner: Side) -> Option<Rc<Document>> {
        self.merge(winner).0
    }

    /// The merged file, and whether `winner` had to decide anything.
    fn merge(&self, winner: Side) -> (Option<Rc<Document>>, bool) {
        let [base, mine, theirs] =
            [&self.base, &self.mine, &self.theirs].map(|it| it.as_ref().map(|it| &it.source));
        if mine == base || mine == theirs {
            return (self.theirs.clone(), false);
        }
        if theirs == base {
            return (self.mine.clone(), false);
        }
        let whole = if winner == Side::Mine { &self.mine } else { &self.theirs };
        self.merge_text(winner).map_or((whole.clone(), true), |(file, it)| (Some(file.into()), it))
    }

    /// Fails where the result could not be trusted.
    fn merge_text(&self, winner: Side) -> Option<(Document, bool)> {
        let (mine, theirs) = (self.mine.as_ref()?, self.theirs.as_ref()?);
        // Version control may have changed every line end, which is no edit.
        let line_end = line_end(theirs.text());
        let [a, b, c] = [self.base.as_ref()?, mine, theirs].map(|it| unix_newlines(it.text()));
        let (text, has_collided) = collisions::merge(&a, &b, &c, winner);
        let source = theirs.source.with_text(text.replace('\n', line_end));
        let merged = Document::new(theirs.path().into(), source);

        let problems = |file: &Document| file.contents.problems.len();
        let is_sound = [theirs, &merged].into_iter().all(|it| obstacle(it).is_none());
        let is_sound = is_sound && problems(&merged) <= problems(mine) + problems(theirs);
        (is_sound && (has_collided || keeps_assets_apart([&a, &b, &c, &text])))
            .then_some((merged, has_collided))
    }
}

/// Whether each asset that one side left alone is as the other has it. Where entries look alike, a
/// comparison of lines may take one for another.
fn keeps_assets_apart(texts: [&str; 4]) -> bool {
    let [base, mine, theirs, merged] = texts.map(|text| entries(text).unwrap_or_default());
    mine.keys().chain(theirs.keys()).all(|key| {
        let [base, mine, theirs, merged] = [&base, &mine, &theirs, &merged].map(|it| it.get(key));
        (mine != base || merged == theirs) && (theirs != base || merged == mine)
    })
}

/// Each entry's text, by its kind and its name as written.
fn entries(text: &str) -> Option<BTreeMap<(Kind, &str), &str>> {
    let (tree, mut found) = (Tree::new(text).ok()?, BTreeMap::new());
    let root = tree.top_level().flatten().next()?;
    for kind in Kind::ALL {
        let list = tree.field(&root, kind.list()).map(|it| tree.without_some(it));
        for entry in list.iter().flat_map(|list| tree.inside(list).flatten()) {
            let name = tree.field(&entry, "name").map(|it| (kind, tree.slice(it.value)));
            found.extend(name.map(|name| (name, tree.slice(entry.value))));
        }
    }
    Some(found)
}

/// A file in which unsaved edits collide with what another program wrote.
#[derive(Clone, Debug)]
pub struct Conflict {
    path: PathBuf,
    versions: Versions,
}

impl Conflict {
    /// The file's path from the asset folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What the choice decides: each line that only one side would have, and with `None` the two
    /// lines around them. A `…` stands for the rest.
    pub fn difference(&self) -> Vec<(Option<Side>, String)> {
        const AROUND: usize = 2;
        let settled = [Side::Theirs, Side::Mine].map(|side| self.versions.settle(side));
        let texts =
            settled.each_ref().map(|it| unix_newlines(it.as_ref().map_or("", |it| it.text())));
        let [theirs, mine] = texts.each_ref().map(|text| Vec::from_iter(text.lines()));
        let mut shown = Vec::new();
        let mut show =
            |side, lines: &[&str]| shown.extend(lines.iter().map(|&it| (side, it.into())));
        for (tag, old, new) in collisions::compare(&theirs, &mine) {
            let head = if old.start + new.start == 0 { 0 } else { AROUND };
            let tail = if (old.end, new.end) == (theirs.len(), mine.len()) { 0 } else { AROUND };
            let (old, new) = (&theirs[old], &mine[new]);
            match tag {
                DiffTag::Equal if old.len() <= head + tail + 1 => show(None, old),
                DiffTag::Equal => {
                    show(None, &[&old[..head], &["…"], &old[old.len() - tail..]].concat())
                }
                _ => {
                    show(Some(Side::Theirs), old);
                    show(Some(Side::Mine), new);
                }
            }
        }
        shown
    }
}

/// # Changes by other programs
impl Documents {
    /// Reads the folder again and takes up what has changed there, keeping unsaved edits.
    ///
    /// Edits to different entries, fields or comments of a file are merged. Where they collide, the
    /// file stays as edited and is returned: it cannot be saved until that is
    /// [`resolve`](Self::resolve)d.
    ///
    /// ```no_run
    /// # use carrot_signals_format::{Documents, Side};
    /// # let mut files = Documents::open("assets")?;
    /// for conflict in files.merge_from_disk()? {
    ///     files.resolve(&conflict, Side::Theirs);
    /// }
    /// files.save()?;
    /// # Ok::<(), carrot_signals_format::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no folder, or it cannot be listed.
    pub fn merge_from_disk(&mut self) -> Result<Vec<Conflict>, Error> {
        let mut listing = folder::read(self.root().ok_or(Error::NoFolder)?)?;
        let mut conflicts = Vec::new();
        for path in self.differences(&listing.sources) {
            let theirs = listing.sources.remove(&path).map(|it| Document::new(path.clone(), it));
            let versions = self.versions(&path, theirs.map(Rc::new));
            match versions.merge(Side::Theirs) {
                (_, true) => conflicts.push(Conflict { path, versions }),
                (merged, false) => self.take_up(path, versions, merged, Side::Theirs),
            }
        }
        if self.problems != listing.problems {
            self.problems = listing.problems;
            self.touch();
        }
        Ok(conflicts)
    }

    /// Merges the conflict's file, with the edits of `winner` where the two collide. Restoring an
    /// earlier [`Snapshot`](crate::Snapshot) brings back any unsaved edits that this drops.
    pub fn resolve(&mut self, conflict: &Conflict, winner: Side) {
        let versions = self.versions(&conflict.path, conflict.versions.theirs.clone());
        let merged = versions.settle(winner);
        self.take_up(conflict.path.clone(), versions, merged, Side::Mine);
    }

    fn versions(&self, path: &Path, theirs: Option<Rc<Document>>) -> Versions {
        Versions {
            base: self.saved.get(path).cloned(),
            mine: self.files.get(path).cloned(),
            theirs,
        }
    }

    fn take_up(
        &mut self,
        path: PathBuf,
        versions: Versions,
        merged: Option<Rc<Document>>,
        winner: Side,
    ) {
        let Versions { base: before, theirs: after, .. } = versions;
        self.put_or_remove(&path, merged);
        match after.clone() {
            Some(file) => self.saved.insert(path.clone(), file),
            None => self.saved.remove(&path),
        };
        self.history.push(Change { path, before, after, winner });
    }
}
