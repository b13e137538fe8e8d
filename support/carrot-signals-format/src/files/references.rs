//! Where one asset names another.

use crate::{Document, Documents, Error, Kind, suggestion::Names, syntax::Span};

/// One place where a listener or an emitter names an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference<'a> {
    /// The listener or emitter that it is written in.
    pub from: (Kind, &'a str),
    /// The asset that it names, which may not exist.
    pub to: (Kind, &'a str),
    /// The name, with its quotes.
    pub(crate) at: Span,
}

impl Document {
    /// Every name of an asset in its `signal` fields, conditions and built-in responses.
    pub fn references(&self) -> impl Iterator<Item = Reference<'_>> {
        let in_listeners = self.listeners().iter().flat_map(|listener| {
            let heard = ((Kind::Signal, &*listener.signal), listener.signal_at);
            let tested = listener
                .when
                .iter()
                .filter_map(|it| Some(((Kind::Signal, it.signal.as_deref()?), it.signal_at)));
            let targets =
                listener.responses.iter().filter_map(|it| Some((it.target()?, it.with_at)));
            let from = (Kind::Listener, &*listener.name);
            [heard].into_iter().chain(tested).chain(targets).map(move |(to, at)| Reference {
                from,
                to,
                at,
            })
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
        let found = self.heads(kind).find(|(_, head)| head.name == name);
        found.map(|(file, _)| file).ok_or_else(|| self.not_found(kind, name))
    }

    pub(super) fn not_found(&self, kind: Kind, name: &str) -> Error {
        Names::new(self.names(kind)).not_found(kind, name)
    }
}
