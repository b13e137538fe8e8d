//! Where one asset names another.

use super::Head;
use crate::{Document, Documents, Error, Kind, suggestion::Names, syntax::Span};

/// One place where a listener or an emitter names an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// The listener or emitter that it is written in.
    pub from: (Kind, &'a str),
    /// The asset that it names, which may not exist.
    pub to: (Kind, &'a str),
    /// Where the name is written, with its quotes. In a template that may be in a row, or be a
    /// string with placeholders that stands for another name in each row.
    pub at: Span,
}

impl Document {
    /// Every name of an asset in its `signal` fields, conditions, `from`s and built-in responses.
    pub fn references(&self) -> impl Iterator<Item = Reference<'_>> {
        let signal = |name, at| ((Kind::Signal, name), at);
        let in_listeners = self.listeners().iter().flat_map(move |listener| {
            let heard = signal(&*listener.signal, listener.signal_at);
            let tested = listener
                .conditions()
                .filter_map(move |it| Some(signal(it.signal.as_deref()?, it.signal_at)));
            let in_responses = listener.responses.iter().flat_map(move |it| {
                let read = it.from.as_deref().map(|from| signal(from, it.from_at));
                it.target().map(|target| (target, it.target_at)).into_iter().chain(read)
            });
            let from = (Kind::Listener, &*listener.name);
            let named = [heard].into_iter().chain(tested).chain(in_responses);
            named.map(move |(to, at)| Reference { from, to, at })
        });
        in_listeners.chain(self.emitters().iter().map(|it| Reference {
            from: (Kind::Emitter, &it.name),
            to: (Kind::Signal, &it.signal),
            at: it.signal_at,
        }))
    }
}

impl Documents {
    /// The file that declares an asset.
    ///
    /// # Errors
    /// If none does.
    pub fn file_of(&self, kind: Kind, name: &str) -> Result<&Document, Error> {
        Ok(self.find(kind, name)?.0)
    }

    pub(super) fn find(&self, kind: Kind, name: &str) -> Result<(&Document, Head<'_>), Error> {
        let found = self.heads(kind).find(|(_, head)| head.name == name);
        found.ok_or_else(|| self.not_found(kind, name))
    }

    pub(super) fn not_found(&self, kind: Kind, name: &str) -> Error {
        Names::new(self.names(kind)).not_found(kind, name)
    }
}
