//! Who emits one signal and who listens to it.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

use carrot_signals_assets::{Kind, ListenerDef, ResponseDef};

use crate::draft::Draft;
use crate::game::Game;
use crate::index::{AssetId, Index};

pub(crate) struct Wiring {
    pub signal: Rc<str>,
    /// That of the game's listeners when this was made.
    pub revision: u64,
    /// Then the listeners that forward to it.
    pub emitters: Vec<AssetId>,
    /// In the order of the files, which is that of their responses, and then the game's.
    pub listeners: Vec<WiredListener>,
}

pub(crate) struct WiredListener {
    pub id: AssetId,
    pub actions: Vec<WiredAction>,
}

pub(crate) struct WiredAction {
    pub name: Rc<str>,
    /// What it works on, if it is built in.
    pub target: Option<AssetId>,
    pub delay: Option<Duration>,
}

impl Wiring {
    pub fn new(signal: &Rc<str>, index: &Index, draft: &Draft, game: &Game) -> Self {
        let emitters = index.all(Kind::Emitter).filter(|it| it.target == *signal);
        let forwards = |it: &ResponseDef| it.target() == Some((Kind::Signal, signal));
        let relays = index.all(Kind::Listener).filter(|it| it.responses.iter().any(forwards));
        let emitters = emitters.chain(relays).map(|it| it.id.clone()).collect();
        let authored = draft.documents.listeners().filter(|it| it.signal == *signal);
        let mut listeners: Vec<_> = authored.map(WiredListener::authored).collect();

        // The game adds its own, and those that it pointed here since they were loaded.
        let listed: HashSet<_> = listeners.iter().map(|it| it.id.clone()).collect();
        for live in game.listeners.iter().filter(|it| it.signal == *signal) {
            if !listed.contains(&live.id) {
                let actions = live.actions.iter().cloned();
                let actions =
                    actions.map(|name| WiredAction { name, target: None, delay: None }).collect();
                listeners.push(WiredListener { id: live.id.clone(), actions });
            }
        }
        Self { signal: signal.clone(), revision: game.listeners_revision, emitters, listeners }
    }
}

impl WiredListener {
    fn authored(listener: &ListenerDef) -> Self {
        let actions = listener.responses.iter().map(|response| WiredAction {
            name: response.action.clone(),
            target: response.target().map(|(kind, name)| AssetId::new(kind, name)),
            delay: response.delay,
        });
        Self { id: AssetId::new(Kind::Listener, listener.name.clone()), actions: actions.collect() }
    }
}
