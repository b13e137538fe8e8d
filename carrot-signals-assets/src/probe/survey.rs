//! Reading a library's state into plain data.

use std::{collections::BTreeMap, rc::Rc};

use callback_core::Context;
use foldhash::{HashMap, HashSet};

use super::{
    AssetId, CodedAsset, ListenerStatus, Place, SignalStatus, Subscribers, Watch,
    narrator::write_clipped,
};
use crate::{AnySignal, Kind, Origin, SignalLibrary, SignalListener};

pub(super) fn coded<C: Context + ?Sized>(
    library: &SignalLibrary<C>,
    signals: &[AnySignal<C>],
) -> Vec<CodedAsset> {
    let signals = signals.iter().filter(|it| it.origin() != Origin::Files);
    let signals = signals.map(|signal| CodedAsset {
        id: AssetId::new(Kind::Signal, signal.name()),
        target: signal.payload().into(),
        description: Some(signal.description()),
        is_missing: signal.origin() == Origin::Missing,
    });
    let on_signal = |kind, name: &str, signal: AnySignal<C>| {
        let target = Rc::<str>::from(signal.name());
        let id = AssetId { coded_on: Some(target.clone()), ..AssetId::new(kind, name) };
        CodedAsset { id, target, description: None, is_missing: false }
    };
    let listeners = library.listeners().into_iter().filter(|it| !it.is_authored());
    let listeners = listeners.map(|it| on_signal(Kind::Listener, it.name(), it.signal()));
    let emitters = library.emitters().into_iter().filter(|it| !it.is_authored());
    let emitters = emitters.map(|it| on_signal(Kind::Emitter, it.name(), it.signal()));
    let mut seen = HashSet::default();
    signals.chain(listeners).chain(emitters).filter(|it| seen.insert(it.id.clone())).collect()
}

pub(super) fn values<C: Context + ?Sized>(
    library: &SignalLibrary<C>,
    signals: &[Rc<str>],
) -> Vec<(Rc<str>, String)> {
    let value = |name: &Rc<str>| {
        let mut text = String::new();
        write_clipped(&mut text, format_args!("{}", library.any_signal(name)?.value_text()?));
        Some((name.clone(), text))
    };
    signals.iter().filter_map(value).collect()
}

/// The payload that a test value was tried as, and why it was refused. It is kept because trying runs
/// the game's own `Deserialize`.
pub(super) struct Verdict {
    payload: Rc<str>,
    refusal: Option<String>,
}

pub(super) fn signal<C: Context + ?Sized>(
    library: &SignalLibrary<C>,
    watch: &Watch,
    verdict: &mut Option<Verdict>,
) -> Option<SignalStatus> {
    let signal = library.any_signal(&watch.signal)?;
    verdict.take_if(|it| *it.payload != *signal.payload());
    let verdict = verdict.get_or_insert_with(|| Verdict {
        payload: signal.payload().into(),
        refusal: signal.check_text(&watch.test_value).err().map(|error| error.to_string()),
    });
    let mut places = BTreeMap::<_, (usize, usize)>::new();
    for site in signal.call_sites() {
        let (count, blocked) = places.entry(Place::of(site.location)).or_default();
        *count += 1;
        *blocked += usize::from(site.is_blocked);
    }
    let subscribers =
        places.into_iter().map(|(place, (count, blocked))| Subscribers { place, count, blocked });
    Some(SignalStatus {
        name: watch.signal.clone(),
        payload: verdict.payload.clone(),
        listener_count: signal.listener_count(),
        subscribers: subscribers.collect(),
        refusal: verdict.refusal.clone(),
    })
}

/// Who listens to one signal. It holds no handle, which would keep a game object's listener alive.
#[derive(Default)]
pub(super) struct Audience {
    /// The library's revision, and the signal.
    found_for: Option<(u64, Rc<str>)>,
    /// By name, so that a frame need not walk the whole library for them.
    authored: Vec<Rc<str>>,
    has_coded: bool,
}

impl Audience {
    pub fn survey<C: Context + ?Sized>(
        &mut self,
        library: &SignalLibrary<C>,
        signal: &Rc<str>,
    ) -> Vec<ListenerStatus> {
        let is_on_signal = |it: &SignalListener<C>| *it.signal().name() == **signal;
        let now = Some((library.revision(), signal.clone()));
        if self.found_for != now {
            let documents = library.documents();
            let written = documents.listeners().filter(|it| it.signal == *signal);
            let written: HashSet<_> = written.map(|it| &*it.name).collect();
            let mut all = library.listeners();
            all.retain(|it| is_on_signal(it) || it.is_authored() && written.contains(it.name()));
            let authored = all.iter().filter(|it| it.is_authored()).map(|it| it.name().into());
            let has_coded = all.iter().any(|it| !it.is_authored());
            *self = Self { found_for: now, authored: authored.collect(), has_coded };
            return tally(all.iter());
        }
        let authored = self.authored.iter().filter_map(|name| library.any_listener(name));
        let all = if self.has_coded { library.listeners() } else { Vec::new() };
        let coded = all.into_iter().filter(|it| !it.is_authored() && is_on_signal(it));
        tally(Vec::from_iter(authored.chain(coded)).iter())
    }
}

/// One status for each id.
fn tally<'a, C: Context + ?Sized>(
    listeners: impl Iterator<Item = &'a SignalListener<C>>,
) -> Vec<ListenerStatus> {
    let (mut statuses, mut positions) = (Vec::new(), HashMap::default());
    for listener in listeners {
        let key = (listener.is_authored(), listener.name());
        let position = *positions.entry(key).or_insert_with(|| {
            let signal = Rc::<str>::from(listener.signal().name());
            let coded_on = (!listener.is_authored()).then(|| signal.clone());
            statuses.push(ListenerStatus {
                id: AssetId { coded_on, ..AssetId::new(Kind::Listener, listener.name()) },
                signal,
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
