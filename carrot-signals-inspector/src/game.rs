//! The game as the panels see it: plain data, kept up by a probe's updates.

use std::collections::HashMap;

use carrot_signals_assets::probe::{
    AssetId, CodedAsset, ListenerStatus, SignalStatus, Status, Update,
};

#[derive(Default)]
pub(crate) struct Game {
    pub status: Status,
    pub coded: Vec<CodedAsset>,
    /// Those of the watched signal.
    pub listeners: Vec<ListenerStatus>,
    /// Each changes whenever its list does.
    pub coded_revision: u64,
    pub listeners_revision: u64,
    positions: HashMap<AssetId, usize>,
}

impl Game {
    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Status(status) => self.status = status,
            Update::Coded(coded) => {
                self.coded = coded;
                self.coded_revision += 1;
            }
            Update::Listeners(listeners) => {
                self.positions = listeners.iter().map(|it| it.id.clone()).zip(0..).collect();
                self.listeners = listeners;
                self.listeners_revision += 1;
            }
        }
    }

    pub fn is_playing(&self) -> bool {
        self.status.is_playing
    }

    /// Known only for the signal of the selected asset.
    pub fn signal(&self, name: &str) -> Option<&SignalStatus> {
        self.status.signal.as_ref().filter(|signal| *signal.name == *name)
    }

    /// Known only for the listeners of that signal.
    pub fn listener(&self, id: &AssetId) -> Option<&ListenerStatus> {
        self.positions.get(id).map(|&position| &self.listeners[position])
    }
}
