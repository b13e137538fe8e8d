//! What a game offers to its files, for tools that run without it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Kind, ValueShape,
    files::Source,
    payload::canonical,
    syntax::{Tree, conflict_markers, unix_newlines},
};

/// What a game offers to its files and needs from them, each sorted by name. Made by
/// `SignalLibrary::catalogue`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalogue {
    /// The [`VERSION`](Self::VERSION) that it was written in.
    pub version: u32,
    /// The game's own payload types.
    pub payloads: Vec<String>,
    /// The actions, each with the payload that it takes.
    pub actions: Vec<CatalogueEntry>,
    /// The signals that the game makes in code, which files may use without declaring them.
    pub signals: Vec<CatalogueEntry>,
    /// What each action does, for those that the game has described.
    pub descriptions: BTreeMap<String, String>,
    /// How each of the game's own types is written, whether signals carry it or only actions take it.
    pub shapes: BTreeMap<String, ValueShape>,
    /// The game's own payloads that wiring can delay, remember and compare.
    pub storable: BTreeSet<String>,
    /// How deeply the game lets dispatches nest.
    pub max_depth: Option<usize>,
    /// What the game's code asks of the files. A catalogue of version 1 does not say.
    pub uses: Option<Uses>,
}

/// What a game's code has asked of its files, in a [`Catalogue`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Uses {
    /// The signals that it looks up, each with its payload.
    pub signals: BTreeMap<String, String>,
    /// The signals that it reserves, and so can start without, each with its payload.
    pub reserved: BTreeMap<String, String>,
    /// The signals whose remembered value it reads, which need an `initial`.
    pub remembered: BTreeSet<String>,
    /// The signals that it makes only after it has loaded, which files can neither use nor declare.
    pub made_late: BTreeSet<String>,
    /// The listeners that it looks up.
    pub listeners: BTreeSet<String>,
    /// The emitters that it looks up.
    pub emitters: BTreeSet<String>,
    /// The groups that it enables or declares.
    pub groups: BTreeSet<String>,
    /// Whether it takes the clock before it loads, which `delay` and `cooldown` need.
    pub clock: bool,
}

/// An action or a signal in a [`Catalogue`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CatalogueEntry {
    /// Its name.
    pub name: String,
    /// Its payload's name: `none` if it has none.
    pub payload: String,
}

impl Catalogue {
    /// What the tools look for in an asset folder.
    pub const FILE_NAME: &str = "signals.catalogue.ron";

    /// The newest version of a catalogue that this release reads, and the one that it writes.
    pub const VERSION: u32 = 3;

    /// How a payload is written, whether it is built in or the game's own.
    pub fn shape(&self, payload: &str) -> Option<ValueShape> {
        ValueShape::built_in(canonical(payload)).or_else(|| self.shapes.get(payload).cloned())
    }

    /// Whether the game's code looks this asset up. `None` if the catalogue is too old to say.
    pub fn asks_for(&self, kind: Kind, name: &str) -> Option<bool> {
        let uses = self.uses.as_ref()?;
        Some(match kind {
            Kind::Signal => uses.signals.contains_key(name) || uses.reserved.contains_key(name),
            Kind::Listener => uses.listeners.contains(name),
            Kind::Emitter => uses.emitters.contains(name),
        })
    }

    /// Whether an asset may be renamed to `new` in this game's files.
    ///
    /// # Errors
    /// If the game makes a signal of that name: the two could never be told apart again.
    pub fn check_rename(&self, kind: Kind, new: &str) -> Result<(), Error> {
        match kind == Kind::Signal
            && (self.signals.iter().any(|it| it.name == new)
                || self.uses.as_ref().is_some_and(|it| it.made_late.contains(new)))
        {
            true => Err(Error::MadeByGame(new.into())),
            false => Ok(()),
        }
    }

    /// Reads a catalogue file.
    ///
    /// # Errors
    /// If it cannot be read, is malformed, or is from a newer release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let refuse = |reason| Error::BadCatalogue(path.into(), reason);
        let source = Source::read(path);
        match source.failure {
            Some((_, reason)) => Err(refuse(reason)),
            None => Self::from_ron(&source.text).map_err(|error| refuse(error.to_string())),
        }
    }

    /// The catalogue that lies in `folder` under [`FILE_NAME`](Self::FILE_NAME), if one does.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn in_folder(folder: impl AsRef<Path>) -> Result<Option<Self>, Error> {
        let path = folder.as_ref().join(Self::FILE_NAME);
        path.symlink_metadata().is_ok().then(|| Self::open(path)).transpose()
    }

    /// Reads what [`to_ron`](Self::to_ron) wrote.
    ///
    /// # Errors
    /// If it is malformed, or is from a newer release.
    pub fn from_ron(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        #[serde(rename = "Catalogue")]
        struct Header {
            version: u32,
        }
        let text = &*unix_newlines(text);
        // ron counts several levels for each of a shape's.
        let ron = ron::Options::default().with_recursion_limit(300);
        if let Ok(Header { version }) = ron.from_str(text)
            && version > Self::VERSION
        {
            return Err(Error::NewerCatalogue(version));
        }
        ron.from_str(text).map_err(|error| {
            let cause = match Tree::new(text) {
                _ if !conflict_markers(text).is_empty() => "it has a merge conflict".into(),
                _ if text.trim().is_empty() => "it is empty".into(),
                Err(flaw) => flaw.message,
                Ok(_) => error.to_string(),
            };
            Error::BadValue(format!("not a catalogue: {cause}; export it again from the game"))
        })
    }

    /// The text of a catalogue file.
    pub fn to_ron(&self) -> String {
        let layout = PrettyConfig::new().depth_limit(2).new_line("\n");
        let ron = ron::Options::default().without_recursion_limit();
        let body = ron.to_string_pretty(self, layout).expect("strings and lists serialise");
        format!("// Exported by the game. Edits here are lost on the next export.\n{body}\n")
    }

    /// Writes the catalogue to `path`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        fs::write(&path, self.to_ron()).map_err(Error::at(path.as_ref()))
    }
}

impl Default for Catalogue {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            payloads: vec![],
            actions: vec![],
            signals: vec![],
            descriptions: BTreeMap::new(),
            shapes: BTreeMap::new(),
            storable: BTreeSet::new(),
            max_depth: None,
            uses: None,
        }
    }
}
