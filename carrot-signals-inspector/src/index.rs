//! Every asset as plain data, rebuilt only when its source changes, so that a frame costs what is
//! on screen. It holds no handles, which would keep a game object's listener alive.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use carrot_signals_assets::{
    AnySignal, Diagnostic, Documents, Kind, Literal, Origin, ResponseDef, SignalEmitter,
    SignalLibrary, SignalListener,
};

use crate::draft::Draft;
use crate::state::State;
use crate::wiring::Wiring;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AssetId {
    pub kind: Kind,
    pub name: Rc<str>,
    /// The signal of a listener or emitter made in code, whose name is only a label. Those that
    /// share both, as a crowd of enemies would, count as one asset.
    pub coded_on: Option<Rc<str>>,
}

impl AssetId {
    pub fn new(kind: Kind, name: impl Into<Rc<str>>) -> Self {
        Self { kind, name: name.into(), coded_on: None }
    }

    pub fn blamed_by(problem: &Diagnostic) -> Option<Self> {
        problem.subject.as_ref().map(|subject| Self::new(subject.kind, &*subject.name))
    }

    fn is_coded_as(&self, name: &str, signal: &AnySignal<impl Sized>) -> bool {
        *self.name == *name && self.coded_on.as_deref() == Some(signal.name())
    }
}

#[derive(Clone)]
pub(crate) enum Source {
    File(Rc<str>),
    Code,
    /// A signal that the game holds and the files lack.
    Missing,
}

pub(crate) struct Asset {
    pub id: AssetId,
    pub source: Source,
    /// A signal's payload, or the signal of a listener or emitter.
    pub target: Rc<str>,
    pub description: Option<Rc<str>>,
    pub is_enabled: bool,
    pub group: Option<Rc<str>>,
    pub responses: Vec<ResponseDef>,
    pub value: Option<Literal>,
}

impl Asset {
    fn new(kind: Kind, name: Rc<str>, source: Source, target: Rc<str>) -> Self {
        Self {
            id: AssetId::new(kind, name),
            source,
            target,
            description: None,
            is_enabled: true,
            group: None,
            responses: Vec::new(),
            value: None,
        }
    }

    fn coded(kind: Kind, name: &str, signal: &str) -> Self {
        let mut asset = Self::new(kind, name.into(), Source::Code, signal.into());
        asset.id.coded_on = Some(asset.target.clone());
        asset
    }

    pub fn is_authored(&self) -> bool {
        matches!(self.source, Source::File(_))
    }

    fn matches(&self, words: &[&str]) -> bool {
        let texts = [Some(&self.id.name), Some(&self.target), self.description.as_ref()];
        let texts = texts.into_iter().flatten().chain(&self.group);
        let texts = texts.chain(self.responses.iter().map(|response| &response.action));
        words.iter().all(|word| texts.clone().any(|text| text.to_lowercase().contains(word)))
    }
}

/// The assets from one source. A game may make and drop listeners every frame, which must not
/// rebuild what came from the files.
#[derive(Default)]
struct Layer {
    revision: Option<u64>,
    assets: Vec<Asset>,
    positions: HashMap<AssetId, usize>,
    counts: [usize; Kind::ALL.len()],
    search: Option<String>,
    found: [Vec<usize>; Kind::ALL.len()],
}

impl Layer {
    fn new(revision: u64, mut assets: Vec<Asset>) -> Self {
        assets.sort_by(|a, b| a.id.name.cmp(&b.id.name));
        let mut layer = Self { revision: Some(revision), ..Self::default() };
        for (position, asset) in assets.iter().enumerate() {
            layer.positions.entry(asset.id.clone()).or_insert(position);
            layer.counts[slot(asset.id.kind)] += 1;
        }
        Self { assets, ..layer }
    }

    fn search(&mut self, search: &str) {
        if self.search.as_deref() == Some(search) {
            return;
        }
        self.search = Some(search.to_owned());
        let search = search.to_lowercase();
        let words: Vec<&str> = search.split_whitespace().collect();
        self.found.iter_mut().for_each(Vec::clear);
        for (position, asset) in self.assets.iter().enumerate() {
            if asset.matches(&words) {
                self.found[slot(asset.id.kind)].push(position);
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Index {
    authored: Layer,
    coded: Layer,
    pub groups: BTreeSet<Rc<str>>,
    /// Around the selected signal, or the signal of the selected listener or emitter.
    pub wiring: Option<Wiring>,
}

impl Index {
    /// Returns whether any asset may have changed.
    pub fn update<C>(
        &mut self,
        library: &SignalLibrary<C>,
        draft: &Draft,
        state: &mut State,
    ) -> bool {
        let files = &draft.documents;
        let files_changed = self.authored.revision != Some(files.revision());
        if files_changed {
            self.authored = Layer::new(files.revision(), authored_assets(files));
            self.groups = files.listeners().filter_map(|listener| listener.group.clone()).collect();
        }
        let has_changed = files_changed || self.coded.revision != Some(library.revision());
        if has_changed {
            let mut assets = coded_assets(library);
            let mut seen = HashSet::new();
            assets.retain(|it| {
                !self.authored.positions.contains_key(&it.id) && seen.insert(it.id.clone())
            });
            self.coded = Layer::new(library.revision(), assets);
        }
        self.authored.search(&state.search);
        self.coded.search(&state.search);

        if let Some(id) = state.selection.as_mut().filter(|id| self.get(id).is_none()) {
            // The game may have moved it to another signal.
            let mut coded = self.coded.assets.iter().map(|asset| &asset.id);
            coded
                .find(|it| (it.kind, &it.name) == (id.kind, &id.name))
                .inspect(|it| id.clone_from(it));
        }
        let selected = state.selection.as_ref().and_then(|id| self.get(id));
        let signal = selected.map(|asset| match asset.id.kind {
            Kind::Signal => &asset.id.name,
            Kind::Listener | Kind::Emitter => &asset.target,
        });
        if has_changed || signal != self.wiring.as_ref().map(|wiring| &wiring.signal) {
            self.wiring = signal.map(|signal| Wiring::new(signal, self, draft, library));
        }
        has_changed
    }

    pub fn get(&self, id: &AssetId) -> Option<&Asset> {
        self.layers().into_iter().find_map(|layer| Some(&layer.assets[*layer.positions.get(id)?]))
    }

    pub fn payload_of(&self, signal: &Rc<str>) -> Option<&Rc<str>> {
        self.get(&AssetId::new(Kind::Signal, signal.clone())).map(|signal| &signal.target)
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &Asset> {
        let assets = self.layers().into_iter().flat_map(|layer| &layer.assets);
        assets.filter(move |asset| asset.id.kind == kind)
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.layers().iter().map(|layer| layer.counts[slot(kind)]).sum()
    }

    /// The assets that match the search.
    pub fn found(&self, kind: Kind) -> impl Iterator<Item = &Asset> {
        let [authored, coded] = self
            .layers()
            .map(|layer| layer.found[slot(kind)].iter().map(|&position| &layer.assets[position]));
        authored.chain(coded)
    }

    pub fn found_count(&self, kind: Kind) -> usize {
        self.layers().iter().map(|layer| layer.found[slot(kind)].len()).sum()
    }

    fn layers(&self) -> [&Layer; 2] {
        [&self.authored, &self.coded]
    }
}

pub(crate) fn live_listeners<C>(
    library: &SignalLibrary<C>,
    id: &AssetId,
) -> Vec<SignalListener<C>> {
    if id.coded_on.is_none() {
        return library.listener(&id.name).into_iter().collect();
    }
    let mut all = library.listeners();
    all.retain(|it| !it.is_authored() && id.is_coded_as(it.name(), &it.signal()));
    all
}

/// The oldest, if several share the id.
pub(crate) fn live_emitter<C>(
    library: &SignalLibrary<C>,
    id: &AssetId,
) -> Option<SignalEmitter<C>> {
    if id.coded_on.is_none() {
        return library.emitter(&id.name).ok();
    }
    let mut all = library.emitters().into_iter();
    all.find(|it| !it.is_authored() && id.is_coded_as(it.name(), &it.signal()))
}

fn slot(kind: Kind) -> usize {
    kind as usize
}

fn authored_assets(documents: &Documents) -> Vec<Asset> {
    let mut assets = Vec::new();
    for file in documents.files() {
        let source = Source::File(file.path().to_string_lossy().into());
        let asset = |kind, name: &Rc<str>, target: &Rc<str>| {
            Asset::new(kind, name.clone(), source.clone(), target.clone())
        };
        assets.extend(file.signals().iter().map(|signal| Asset {
            description: Some(signal.description.clone()),
            ..asset(Kind::Signal, &signal.name, &signal.payload)
        }));
        assets.extend(file.listeners().iter().map(|listener| Asset {
            is_enabled: listener.enabled,
            group: listener.group.clone(),
            responses: listener.responses.clone(),
            ..asset(Kind::Listener, &listener.name, &listener.signal)
        }));
        assets.extend(file.emitters().iter().map(|emitter| Asset {
            value: emitter.value.clone(),
            ..asset(Kind::Emitter, &emitter.name, &emitter.signal)
        }));
    }
    assets
}

fn coded_assets<C>(library: &SignalLibrary<C>) -> Vec<Asset> {
    let signals = library.signals().into_iter().filter_map(|signal| {
        let source = match signal.origin() {
            Origin::Files => return None,
            Origin::Code => Source::Code,
            Origin::Missing => Source::Missing,
        };
        let asset = Asset::new(Kind::Signal, signal.name().into(), source, signal.payload().into());
        Some(Asset { description: Some(signal.description()), ..asset })
    });
    let listeners = library.listeners().into_iter().filter(|it| !it.is_authored());
    let listeners = listeners.map(|it| Asset::coded(Kind::Listener, it.name(), it.signal().name()));
    let emitters = library.emitters().into_iter().filter(|it| !it.is_authored());
    let emitters = emitters.map(|it| Asset::coded(Kind::Emitter, it.name(), it.signal().name()));
    signals.chain(listeners).chain(emitters).collect()
}
