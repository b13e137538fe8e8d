//! Every asset as plain data, rebuilt only when its source changes, so that a frame costs what is
//! on screen. It holds no handles, which would keep a game object's listener alive.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

pub(crate) use carrot_signals_assets::probe::AssetId;
use carrot_signals_assets::probe::CodedAsset;
use carrot_signals_assets::{Documents, Kind, Literal, ResponseDef};

use crate::draft::Draft;
use crate::game::Game;
use crate::state::State;
use crate::wiring::Wiring;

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

    fn coded(coded: &CodedAsset) -> Self {
        let CodedAsset { id, target, description, is_missing } = coded.clone();
        let source = if is_missing { Source::Missing } else { Source::Code };
        let plain = Self::new(id.kind, id.name.clone(), source, target);
        Self { id, description, ..plain }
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
    pub fn update(&mut self, game: &Game, draft: &Draft, state: &mut State) -> bool {
        let files = &draft.documents;
        let files_changed = self.authored.revision != Some(files.revision());
        if files_changed {
            self.authored = Layer::new(files.revision(), authored_assets(files));
            self.groups = files.listeners().filter_map(|listener| listener.group.clone()).collect();
        }
        let has_changed = files_changed || self.coded.revision != Some(game.coded_revision);
        if has_changed {
            let coded =
                game.coded.iter().filter(|it| !self.authored.positions.contains_key(&it.id));
            self.coded = Layer::new(game.coded_revision, coded.map(Asset::coded).collect());
            self.wiring = None;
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
        has_changed
    }

    pub fn update_wiring(&mut self, game: &Game, draft: &Draft, state: &State) {
        let signal = self.selected_signal(state);
        let shown = self.wiring.as_ref().filter(|it| it.revision == game.listeners_revision);
        if signal.is_none() || signal != shown.map(|wiring| &wiring.signal) {
            self.wiring = signal.map(|signal| Wiring::new(signal, self, draft, game));
        }
    }

    /// The selected signal, or the signal of the selected listener or emitter.
    pub fn selected_signal(&self, state: &State) -> Option<&Rc<str>> {
        let asset = self.get(state.selection.as_ref()?)?;
        Some(if asset.id.kind == Kind::Signal { &asset.id.name } else { &asset.target })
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
