//! Who emits one signal and who listens to it.

use std::collections::HashSet;
use std::rc::Rc;

use carrot_signals_assets::{Kind, SignalLibrary};

use crate::index::{Asset, AssetId, Index};

pub(crate) struct Wiring {
    pub signal: Rc<str>,
    pub emitters: Vec<AssetId>,
    pub listeners: Vec<WiredListener>,
}

pub(crate) struct WiredListener {
    pub id: AssetId,
    pub is_authored: bool,
    pub actions: Vec<Rc<str>>,
}

impl Wiring {
    pub fn new<C>(signal: &Rc<str>, index: &Index, library: &SignalLibrary<C>) -> Self {
        let on_signal = |asset: &&Asset| asset.target == *signal;
        let emitters = index.all(Kind::Emitter).filter(on_signal).map(|it| it.id.clone()).collect();

        let authored = index.all(Kind::Listener).filter(on_signal).filter(|it| it.is_authored());
        let mut listeners: Vec<_> = authored
            .map(|asset| WiredListener {
                id: asset.id.clone(),
                is_authored: true,
                actions: asset.responses.iter().map(|response| response.action.clone()).collect(),
            })
            .collect();

        // The game adds its own, and those that it pointed here since they were loaded.
        let listed: HashSet<_> = listeners.iter().map(|it| it.id.name.clone()).collect();
        for live in library.listeners() {
            let is_authored = live.is_authored();
            if *live.signal().name() == **signal && !(is_authored && listed.contains(live.name())) {
                let id = AssetId { kind: Kind::Listener, name: live.name().into() };
                listeners.push(WiredListener { id, is_authored, actions: live.actions() });
            }
        }
        Self { signal: signal.clone(), emitters, listeners }
    }
}
