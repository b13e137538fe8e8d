//! Reading a library's state into plain data.

use std::{collections::BTreeMap, rc::Rc};

use callback_core::Context;
use foldhash::{HashMap, HashSet};

use super::{AssetId, CodedAsset, ListenerStatus, SignalStatus, Subscribers};
use crate::{
    AnySignal, Kind, Origin, SignalLibrary, SignalListener,
    log::{Place, write_clipped},
};

pub(super) fn coded<C: Context + ?Sized>(library: &SignalLibrary<C>) -> Vec<CodedAsset> {
    let signals = library.0.signals_where(|it| it.origin.get() != Origin::Files);
    let signals = signals.iter().map(|signal| CodedAsset {
        id: AssetId::new(Kind::Signal, signal.name.clone()),
        target: signal.payload.name.clone(),
        description: Some(signal.description.borrow().clone()),
        is_missing: signal.origin.get() == Origin::Missing,
    });
    let on_signal = |kind, name: &Rc<str>, target: &Rc<str>| {
        let id = AssetId { coded_on: Some(target.clone()), ..AssetId::new(kind, name.clone()) };
        CodedAsset { id, target: target.clone(), description: None, is_missing: false }
    };
    let (listeners, emitters) = (library.0.listeners.borrow(), library.0.emitters.borrow());
    let listeners =
        listeners.coded.values().map(|it| on_signal(Kind::Listener, &it.name, &it.signal().name));
    let emitters = emitters
        .coded
        .values()
        .map(|it| on_signal(Kind::Emitter, &it.name, &it.signal.borrow().name));
    let mut seen = HashSet::default();
    signals.chain(listeners).chain(emitters).filter(|it| seen.insert(it.id.clone())).collect()
}

pub(super) fn values<C: Context + ?Sized>(library: &SignalLibrary<C>) -> Vec<(Rc<str>, String)> {
    let signals = library.0.signals_where(|signal| signal.memory().is_some());
    let values = signals.iter().filter_map(|signal| {
        let mut text = String::new();
        write_clipped(&mut text, signal.payload.show(&*signal.memory()?.value()));
        Some((signal.name.clone(), text))
    });
    values.collect()
}

pub(super) fn signal<C: Context + ?Sized>(
    signal: &AnySignal<C>,
    refusal: Option<String>,
) -> SignalStatus {
    let mut places = BTreeMap::<_, (usize, usize)>::new();
    for site in signal.call_sites() {
        let (count, blocked) = places.entry(Place::of(site.location)).or_default();
        *count += 1;
        *blocked += usize::from(site.is_blocked);
    }
    let subscribers =
        places.into_iter().map(|(place, (count, blocked))| Subscribers { place, count, blocked });
    SignalStatus {
        name: signal.name().into(),
        payload: signal.payload().into(),
        listener_count: signal.listener_count(),
        subscribers: subscribers.collect(),
        refusal,
    }
}

/// The listeners that are on `signal` or that their file puts there, with one status for each id.
pub(super) fn listeners<C: Context + ?Sized>(
    library: &SignalLibrary<C>,
    signal: &Rc<str>,
) -> Vec<ListenerStatus> {
    let (mut statuses, mut positions) = (Vec::new(), HashMap::default());
    for listener in library.0.listeners.borrow().all() {
        let heard = listener.signal().name.clone();
        if heard != *signal && (listener.is_coded() || listener.definition().signal.name != *signal)
        {
            continue;
        }
        let coded_on = listener.is_coded().then(|| heard.clone());
        let id = AssetId { coded_on, ..AssetId::new(Kind::Listener, listener.name.clone()) };
        let listener = SignalListener::of(listener.clone());
        let position = *positions.entry(id.clone()).or_insert_with(|| {
            statuses.push(ListenerStatus {
                id,
                signal: heard,
                group: listener.group(),
                actions: listener.actions(),
                is_enabled: false,
                count: 0,
                connected: 0,
                is_spent: listener.is_spent(),
                is_blocked: listener.is_blocked(),
                cooldown_left: listener.cooldown_left(),
                pending_delays: listener.pending_delays(),
            });
            statuses.len() - 1
        });
        let status = &mut statuses[position];
        status.is_enabled |= listener.is_enabled();
        status.count += 1;
        status.connected += usize::from(listener.is_connected());
    }
    statuses
}
