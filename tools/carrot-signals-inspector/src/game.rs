//! The game as the panels see it: plain data, kept up by a probe's updates.

use std::collections::HashMap;
use std::rc::Rc;

use carrot_signals_assets::probe::{
    AssetId, CodedAsset, ListenerStatus, SignalStatus, Status, Update,
};

#[derive(Default)]
pub(crate) struct Game {
    /// `None` unless the inspector looks for a game in another process.
    pub link: Option<Link>,
    pub status: Status,
    pub values: Vec<(Rc<str>, String)>,
    pub coded: Vec<CodedAsset>,
    /// Those of the watched signal.
    pub listeners: Vec<ListenerStatus>,
    /// Each changes whenever its list has other assets.
    pub coded_revision: u64,
    pub listeners_revision: u64,
    positions: HashMap<AssetId, usize>,
}

pub(crate) struct Link {
    pub is_attached: bool,
    /// Why no game is answering.
    pub problem: Option<String>,
}

impl Game {
    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Status(status) => self.status = status,
            Update::Values(values) => self.values = values,
            Update::Coded(coded) => {
                self.coded = coded;
                self.coded_revision += 1;
            }
            Update::Listeners(listeners) => {
                // A cooldown changes them in every frame.
                let is_same = |(a, b): (&ListenerStatus, &ListenerStatus)| {
                    (&a.id, &a.signal, &a.actions) == (&b.id, &b.signal, &b.actions)
                };
                if listeners.len() != self.listeners.len()
                    || !listeners.iter().zip(&self.listeners).all(is_same)
                {
                    self.positions = listeners.iter().map(|it| it.id.clone()).zip(0..).collect();
                    self.listeners_revision += 1;
                }
                self.listeners = listeners;
            }
        }
    }

    pub fn is_playing(&self) -> bool {
        self.status.is_playing
    }

    /// Whether it runs in another process, and so runs the files as they were last saved.
    pub fn is_attached(&self) -> bool {
        self.link.as_ref().is_some_and(|link| link.is_attached)
    }

    pub fn is_group_on(&self, group: &str) -> bool {
        find(&self.status.groups, group).is_some_and(|is_on| *is_on)
    }

    /// What a signal remembers.
    pub fn value(&self, signal: &str) -> Option<&str> {
        find(&self.values, signal).map(String::as_str)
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

fn find<'a, T>(sorted: &'a [(Rc<str>, T)], name: &str) -> Option<&'a T> {
    sorted.binary_search_by(|(it, _)| (**it).cmp(name)).ok().map(|position| &sorted[position].1)
}
