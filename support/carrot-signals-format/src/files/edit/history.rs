//! Undo that goes back past another program's change without reverting it.

use std::{
    path::PathBuf,
    rc::{Rc, Weak},
};

use super::{
    Side,
    merge::{Versions, move_file},
};
use crate::{Document, Documents, files::documents::Files};

/// The text of every file at one moment, for undo. It shares the files that do not change.
#[derive(Clone, Debug)]
pub struct Snapshot {
    files: Files,
    era: Rc<Era>,
}

/// The time between two changes from outside.
#[derive(Debug, Default)]
struct Era;

/// What another program did to one file.
#[derive(Clone)]
pub(super) enum Change {
    Written {
        path: PathBuf,
        before: Option<Rc<Document>>,
        after: Option<Rc<Document>>,
        /// Who prevails where a snapshot collides with it.
        winner: Side,
    },
    Moved {
        from: PathBuf,
        to: PathBuf,
    },
}

impl Change {
    fn touches(&self, file: &PathBuf) -> bool {
        match self {
            Self::Written { path, .. } => path == file,
            Self::Moved { from, to } => from == file || to == file,
        }
    }
}

/// The changes from outside that some snapshot has not seen.
#[derive(Clone, Default)]
pub(in crate::files) struct History {
    /// Each with the era that it ended.
    changes: Vec<(Weak<Era>, Change)>,
    era: Rc<Era>,
}

impl History {
    pub(super) fn push(&mut self, change: Change) {
        self.changes.push((Rc::downgrade(&std::mem::take(&mut self.era)), change));
        let unneeded = self.changes.iter().take_while(|(era, _)| era.upgrade().is_none()).count();
        self.changes.drain(..unneeded);
    }

    /// Joins a file's successive changes, so that one that was emptied and filled again loses nothing.
    fn since(&self, era: &Rc<Era>) -> Vec<Change> {
        let address = |file: &Option<Rc<Document>>| file.as_ref().map(Rc::as_ptr);
        let mut joined = Vec::new();
        for (_, change) in self.changes.iter().skip_while(|(it, _)| it.as_ptr() != Rc::as_ptr(era))
        {
            if let Change::Written { path, before, after, winner } = change
                && let Some(Change::Written { after: last, winner: last_winner, .. }) =
                    joined.iter_mut().rfind(|it: &&mut Change| it.touches(path))
                && (address(last), *last_winner) == (address(before), *winner)
            {
                last.clone_from(after);
            } else {
                joined.push(change.clone());
            }
        }
        joined
    }
}

/// # Undo
impl Documents {
    /// The present text, to [`restore`](Self::restore) later.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { files: self.files.clone(), era: self.history.era.clone() }
    }

    /// Goes back to `snapshot`, as an unsaved edit. What was [merged](Self::merge_from_disk) since
    /// then stays. A file that was created and saved since is emptied, since a save never deletes.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.files = snapshot.files.clone();
        for change in self.history.since(&snapshot.era) {
            match change {
                Change::Written { path, before, after, winner } => {
                    let mine = self.files.get(&path).cloned();
                    let versions = Versions { base: before, mine, theirs: after };
                    self.put_or_remove(&path, versions.merge(winner).0);
                }
                Change::Moved { from, to } => move_file(&mut self.files, &from, &to),
            }
        }
        for (path, saved) in &self.saved {
            let emptied = || Document::new(path.clone(), saved.source.with_text(String::new()));
            self.files.entry(path.clone()).or_insert_with(|| emptied().into());
        }
        self.touch();
    }
}
