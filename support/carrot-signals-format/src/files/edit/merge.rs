//! Taking up what other programs have written, without losing unsaved edits.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    rc::Rc,
};

use similar::{MergeResolution, TextMerge};

use super::{history::Change, splice::line_end};
use crate::{
    Document, Documents, Error, Kind,
    files::{Source, documents::Files, folder},
    syntax::unix_newlines,
};

/// One of the two parties to a [`Conflict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The unsaved edits.
    Mine,
    /// The program that changed the file on the disk.
    Theirs,
}

/// A line of a merged file. Where the sides collide, it says whose it is.
type Line = (Option<Side>, String);

/// One file as it was last read, as it is edited, and as it is on the disk. It may be absent from each.
#[derive(Clone, Debug)]
pub(super) struct Versions {
    pub base: Option<Rc<Document>>,
    pub mine: Option<Rc<Document>>,
    pub theirs: Option<Rc<Document>>,
}

impl Versions {
    /// The merged file, and whether `winner` had to decide anything.
    pub fn merge(&self, winner: Side) -> (Option<Rc<Document>>, bool) {
        let [base, mine, theirs] =
            [&self.base, &self.mine, &self.theirs].map(|it| it.as_ref().map(|it| &it.source));
        if mine == base || mine == theirs {
            return (self.theirs.clone(), false);
        }
        if theirs == base {
            return (self.mine.clone(), false);
        }
        let Some(theirs) = self.theirs.as_ref().filter(|_| self.are_both_text()) else {
            return (if winner == Side::Mine { &self.mine } else { &self.theirs }.clone(), true);
        };
        let lines = self.lines();
        let kept = lines.iter().filter(|(side, _)| side.is_none_or(|it| it == winner));
        let text = String::from_iter(kept.map(|(_, line)| &**line));
        let source = theirs.source.with_text(text.replace('\n', line_end(theirs.text())));
        let has_collided = lines.iter().any(|(side, _)| side.is_some());
        (Some(Document::new(theirs.path().into(), source).into()), has_collided)
    }

    /// A file that is gone or cannot be read collides as a whole.
    fn are_both_text(&self) -> bool {
        [&self.mine, &self.theirs]
            .iter()
            .all(|file| file.as_ref().is_some_and(|it| it.source.failure.is_none()))
    }

    fn lines(&self) -> Vec<Line> {
        // Version control may have changed every line end, which is no edit.
        let [base, mine, theirs] = [&self.base, &self.mine, &self.theirs]
            .map(|file| unix_newlines(file.as_ref().map_or("", |it| it.text())));
        let line = |side, text: &str| (side, text.to_owned());
        if !self.are_both_text() {
            let whole = [(Side::Theirs, &theirs), (Side::Mine, &mine)].into_iter();
            return whole
                .flat_map(|(side, text)| text.lines().map(move |it| line(Some(side), it)))
                .collect();
        }
        let (merge, mut lines) = (TextMerge::from_lines(&*base, &*mine, &*theirs), Vec::new());
        for region in merge.regions() {
            let mine = region.ours_range().filter_map(|at| merge.ours_line(at));
            let theirs = region.theirs_range().filter_map(|at| merge.theirs_line(at));
            match region.resolution() {
                MergeResolution::Conflict => {
                    lines.extend(theirs.map(|it| line(Some(Side::Theirs), it)));
                    lines.extend(mine.map(|it| line(Some(Side::Mine), it)));
                }
                MergeResolution::Theirs => lines.extend(theirs.map(|it| line(None, it))),
                _ => lines.extend(mine.map(|it| line(None, it))),
            }
        }
        lines
    }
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

    /// Whether the file is no longer on the disk.
    pub fn is_gone(&self) -> bool {
        self.versions.theirs.is_none()
    }

    /// What the choice decides: each line that only one side would have, and with `None` the two
    /// lines around them. A `…` stands for the rest.
    pub fn difference(&self) -> Vec<(Option<Side>, String)> {
        const AROUND: usize = 2;
        let lines = self.versions.lines();
        let mut shown = Vec::new();
        for (at, (side, line)) in lines.iter().enumerate() {
            let mut near =
                lines[at.saturating_sub(AROUND)..].iter().take(AROUND.min(at) + 1 + AROUND);
            match near.any(|(side, _)| side.is_some()) {
                true => shown.push((*side, line.trim_end_matches('\n').into())),
                false if shown.last().is_some_and(|(_, it)| it == "…") => {}
                false => shown.push((None, "…".into())),
            }
        }
        shown
    }
}

/// # Changes by other programs
impl Documents {
    /// Reads the folder again and takes up what has changed there, keeping unsaved edits.
    ///
    /// Files are merged by lines, as git does. Where both sides have changed the same or adjacent
    /// lines, the file stays as edited and is returned: it cannot be saved until that is
    /// [`resolve`](Self::resolve)d. Edits to a file that was moved follow it.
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
        self.follow_moves(&listing.sources);
        let mut conflicts = Vec::new();
        for path in BTreeSet::from_iter(listing.sources.keys().chain(self.saved.keys()).cloned()) {
            if listing.sources.get(&path) == self.saved_source(&path) {
                continue;
            }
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
        let (merged, _) = versions.merge(winner);
        self.take_up(conflict.path.clone(), versions, merged, Side::Mine);
    }

    /// An edited file that has gone was moved to the new file that has the most of its assets, if any has.
    fn follow_moves(&mut self, on_disk: &BTreeMap<PathBuf, Source>) {
        let assets = |file: &Document| {
            let heads = Kind::ALL.into_iter().flat_map(|kind| file.heads(kind));
            BTreeSet::from_iter(heads.map(|it| (it.kind, it.name.to_owned())))
        };
        for from in self.modified_files().into_iter().filter(|it| !on_disk.contains_key(it)) {
            let Some(old) = self.saved.get(&from).map(|it| assets(it)) else { continue };
            let new = on_disk.iter().filter(|(path, _)| !self.files.contains_key(*path));
            let shared = new.map(|(path, source)| {
                (
                    assets(&Document::new(path.clone(), source.clone())).intersection(&old).count(),
                    path,
                )
            });
            if let Some((1.., to)) = shared.max() {
                move_file(&mut self.saved, &from, to);
                move_file(&mut self.files, &from, to);
                self.history.push(Change::Moved { from, to: to.clone() });
                self.touch();
            }
        }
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
        self.history.push(Change::Written { path, before, after, winner });
    }
}

pub(super) fn move_file(files: &mut Files, from: &Path, to: &Path) {
    if let Some(file) = files.remove(from) {
        files.insert(to.into(), Document::new(to.into(), file.source.clone()).into());
    }
}
