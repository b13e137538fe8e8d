//! What refers to one asset.

use carrot_signals_assets::{BuiltIn, Kind};

use crate::draft::Draft;
use crate::index::{AssetId, Index};

#[derive(Default)]
pub(crate) struct Users {
    /// Each with what it does, as in "tests it".
    pub assets: Vec<(AssetId, &'static str)>,
    /// Whether the game's code asks for it by name.
    pub is_looked_up: bool,
}

/// What a signal's listeners and emitters do to it.
pub(crate) const WIRED: &str = "is wired to it";

impl Users {
    pub fn of(id: &AssetId, index: &Index, draft: &Draft) -> Self {
        let wanted = (id.kind, &*id.name);
        let references = draft.documents.files().flat_map(|file| file.references());
        let mut users: Vec<_> = references.filter(|it| it.to == wanted).map(|it| it.from).collect();
        users.dedup();
        let mut assets = Vec::new();
        for user in
            users.into_iter().filter_map(|(kind, name)| index.get(&AssetId::new(kind, name)))
        {
            let is_signal = id.kind == Kind::Signal;
            let mut verbs = Vec::from_iter((is_signal && user.target == id.name).then_some(WIRED));
            let is_tested = user.conditions().any(|it| it.signal.as_ref() == Some(&id.name));
            verbs.extend((is_signal && is_tested).then_some("tests it"));
            let is_read = user.responses.iter().any(|it| it.from.as_ref() == Some(&id.name));
            verbs.extend((is_signal && is_read).then_some("passes its value"));
            let responses = user.responses.iter().filter(|it| it.target() == Some(wanted));
            verbs.extend(responses.flat_map(|it| it.built_in()).map(|(action, _)| match action {
                BuiltIn::Emit => "fires it",
                BuiltIn::Enable => "enables it",
                BuiltIn::Disable => "disables it",
                BuiltIn::Forward => "forwards to it",
                BuiltIn::Send => "sends it",
                BuiltIn::Add => "adds to it",
                BuiltIn::Toggle => "toggles it",
                BuiltIn::Cancel => "cancels its delays",
            }));
            verbs.dedup();
            assets.extend(verbs.into_iter().map(|verb| (user.id.clone(), verb)));
        }
        let is_looked_up = draft.catalogue.asks_for(id.kind, &id.name) == Some(true);
        Self { assets, is_looked_up }
    }

    /// Those that deleting `id` would leave dangling.
    pub fn others(&self, id: &AssetId) -> Vec<String> {
        let others = self.assets.iter().filter(|(user, _)| user != id);
        let others = others.map(|(user, _)| format!("the {} {}", user.kind, user.name));
        let game = self.is_looked_up.then(|| "the game's code".to_owned());
        let mut names: Vec<_> = game.into_iter().chain(others).collect();
        names.dedup();
        names
    }
}
