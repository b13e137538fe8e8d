//! Adding and removing assets, and setting their fields.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    rewrite::{name_text, rewrite, seconds_text, value_text},
    splice::Layout,
};
use crate::{
    Document, Documents, Error, FORMAT_VERSION, Kind,
    files::Source,
    payload::{NO_PAYLOAD, canonical},
    quote,
};

/// A field with its new value, for [`Documents::set`]. Setting the default removes the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field<'a> {
    /// A signal's payload.
    Payload(&'a str),
    /// A description, of any kind of asset.
    Description(&'a str),
    /// The value that a signal starts with, as RON. With one, it remembers its last value.
    Initial(Option<&'a str>),
    /// The signal of a listener or an emitter.
    Signal(&'a str),
    /// Whether a listener starts enabled.
    Enabled(bool),
    /// A listener's group.
    Group(Option<&'a str>),
    /// Whether a listener responds only once.
    Once(bool),
    /// Whether a listener takes any of its cases that hold, rather than the first.
    Random(bool),
    /// How long a listener stays quiet after it has responded.
    Cooldown(Option<Duration>),
    /// An emitter's value, as RON. It takes the place of any `add`.
    Value(Option<&'a str>),
    /// What an emitter adds to its signal's value, as RON. It takes the place of any `value`.
    Add(Option<&'a str>),
}

/// # Editing
///
/// An edit is refused if it names something that is not there, takes a name that is, or would touch
/// a file whose syntax is broken or an asset that a template makes from a row.
/// It may leave wiring that [`check`](Self::check) objects to, since
/// a tool needs several steps to get from one sound state to the next.
///
/// ```
/// use carrot_signals_format::{Documents, Field, Kind};
///
/// let mut files = Documents::from_strs([("a.signals.ron", r#"(signals: [(name: "hp")]) // mine"#)]);
/// files.set(Kind::Signal, "hp", Field::Payload("int"))?;
/// let text = files.files().next().unwrap().text();
/// assert_eq!(text, r#"(signals: [(name: "hp", payload: "int")]) // mine"#);
/// # Ok::<(), carrot_signals_format::Error>(())
/// ```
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

    /// Removes an asset. What refers to it is left as it is. A new file that this leaves without
    /// assets is not made.
    pub fn remove(&mut self, kind: Kind, name: &str) -> Result<(), Error> {
        self.edit_entry(kind, name, |splice, list, entry| {
            splice.remove(list, entry);
            Ok(())
        })?;
        let has_assets = |file: &Document| Kind::ALL.iter().any(|it| file.heads(*it).len() > 0);
        let is_new = |path: &Path| !self.saved.contains_key(path);
        let has_comments = |file: &Document| file.text().contains('/');
        self.files.retain(|path, file| !is_new(path) || has_assets(file) || has_comments(file));
        Ok(())
    }

    /// Sets one field of an asset.
    pub fn set(&mut self, kind: Kind, name: &str, field: Field<'_>) -> Result<(), Error> {
        let (key, value) = match (kind, field) {
            (Kind::Signal, Field::Payload(payload)) => ("payload", payload_text(payload)?),
            (_, Field::Description(text)) => {
                ("description", (!text.is_empty()).then(|| quote(text)))
            }
            (Kind::Signal, Field::Initial(ron)) => ("initial", value_text(ron)?),
            (Kind::Listener | Kind::Emitter, Field::Signal(signal)) => {
                ("signal", Some(name_text(signal)?))
            }
            (Kind::Listener, Field::Enabled(is_on)) => {
                ("enabled", (!is_on).then(|| "false".into()))
            }
            (Kind::Listener, Field::Group(group)) => ("group", group.map(name_text).transpose()?),
            (Kind::Listener, Field::Once(is_on)) => ("once", is_on.then(|| "true".into())),
            (Kind::Listener, Field::Random(is_on)) => ("random", is_on.then(|| "true".into())),
            (Kind::Listener, Field::Cooldown(time)) => {
                ("cooldown", seconds_text(time.filter(|it| !it.is_zero())))
            }
            (Kind::Emitter, Field::Value(ron)) => ("value", value_text(ron)?),
            (Kind::Emitter, Field::Add(ron)) => ("add", value_text(ron)?),
            _ => return Err(Error::NoSuchField(kind, format!("{field:?}"))),
        };
        let rival = match field {
            Field::Value(Some(_)) => Some("add"),
            Field::Add(Some(_)) => Some("value"),
            _ => None,
        };
        let mut fields = [(key, value.as_deref())].into_iter().chain(rival.map(|it| (it, None)));
        self.at_once(|files| {
            fields.try_for_each(|(key, value)| {
                files.edit_entry(kind, name, |splice, _, entry| {
                    splice.set_field(entry, key, value);
                    Ok(())
                })
            })
        })
    }

    pub(super) fn add(
        &mut self,
        path: &Path,
        kind: Kind,
        name: &str,
        rest: &str,
    ) -> Result<(), Error> {
        let entry = format!("(name: {}{rest})", self.free_name(kind, name)?);
        let file = match self.files.get(path) {
            Some(file) => file.clone(),
            None if Self::is_signal_path(path) => {
                check_case(path, self.files.keys())?;
                Document::new(path.into(), Source::default()).into()
            }
            None => return Err(Error::NotASignalPath(path.into())),
        };
        self.put(rewrite(&file, |splice| {
            let (text, list) = (splice.tree.text, kind.list());
            match splice.tree.top_level().flatten().next() {
                Some(root) => splice.push(&root, list, &entry, Layout::Lines),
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
}

fn payload_text(payload: &str) -> Result<Option<String>, Error> {
    (canonical(payload) != NO_PAYLOAD).then(|| name_text(payload)).transpose()
}

/// Refuses on every disk what one that ignores letter case would confuse, since projects travel.
fn check_case<'a>(new: &Path, others: impl Iterator<Item = &'a PathBuf>) -> Result<(), Error> {
    let folded = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
    for other in others.flat_map(|other| other.ancestors()) {
        if let Some(ours) = new.ancestors().find(|it| *it != other && folded(it) == folded(other)) {
            return Err(Error::SameFile(ours.into(), other.into()));
        }
    }
    Ok(())
}
