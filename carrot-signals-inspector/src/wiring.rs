//! Who emits one signal and who listens to it.

use std::collections::HashSet;
use std::rc::Rc;

use carrot_signals_assets::{Kind, ListenerDef, SignalLibrary};

use crate::draft::Draft;
use crate::index::{AssetId, Index};

pub(crate) struct Wiring {
    pub signal: Rc<str>,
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
}

impl Wiring {
    pub fn new<C>(
        signal: &Rc<str>,
        index: &Index,
        draft: &Draft,
        library: &SignalLibrary<C>,
    ) -> Self {
        let emitters = index.all(Kind::Emitter).filter(|it| it.target == *signal);
        let emitters = emitters.map(|it| it.id.clone()).collect();
        let authored = draft.documents.listeners().filter(|it| it.signal == *signal);
        let mut listeners: Vec<_> = authored.map(WiredListener::authored).collect();

        // The game adds its own, and those that it pointed here since they were loaded.
        let mut listed: HashSet<_> = listeners.iter().map(|it| it.id.clone()).collect();
        for live in library.listeners().iter().filter(|it| *it.signal().name() == **signal) {
            let coded_on = (!live.is_authored()).then(|| signal.clone());
            let id = AssetId { coded_on, ..AssetId::new(Kind::Listener, live.name()) };
            if listed.insert(id.clone()) {
                let actions =
                    live.actions().into_iter().map(|name| WiredAction { name, target: None });
                listeners.push(WiredListener { id, actions: actions.collect() });
            }
        }
        Self { signal: signal.clone(), emitters, listeners }
    }
}

impl WiredListener {
    fn authored(listener: &ListenerDef) -> Self {
        let actions = listener.responses.iter().map(|response| WiredAction {
            name: response.action.clone(),
            target: response.target().map(|(kind, name)| AssetId::new(kind, name)),
        });
        Self { id: AssetId::new(Kind::Listener, listener.name.clone()), actions: actions.collect() }
    }
}
