//! Every asset as plain data, rebuilt only when its source changes, so that a frame costs what is
//! on screen. It holds no handles, which would keep a game object's listener alive.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use carrot_signals_assets::Kind;
pub(crate) use carrot_signals_assets::probe::AssetId;

pub(crate) use crate::asset::{Asset, Source};
use crate::draft::Draft;
use crate::game::Game;
use crate::state::{ListFilter, State};
use crate::users::Users;
use crate::wiring::Wiring;

/// A line of the list.
#[derive(Clone, Copy)]
pub(crate) enum Row<A> {
    /// Names the source of this asset, and counts those found there.
    Heading(A, usize),
    Asset(A),
}

/// The assets from one source. A game may make and drop listeners every frame, which must not
/// rebuild what came from the files.
#[derive(Default)]
struct Layer {
    revision: Option<u64>,
    assets: Vec<Asset>,
    positions: HashMap<AssetId, usize>,
    counts: [usize; Kind::ALL.len()],
    filter: Option<ListFilter>,
    found: [usize; Kind::ALL.len()],
    rows: [Vec<Row<usize>>; Kind::ALL.len()],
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

    fn apply(&mut self, filter: &ListFilter) {
        if self.filter.as_ref() == Some(filter) {
            return;
        }
        self.filter = Some(filter.clone());
        let search = filter.search.to_lowercase();
        let words: Vec<&str> = search.split_whitespace().collect();
        for kind in Kind::ALL {
            let all = self.assets.iter().enumerate();
            let mut found: Vec<_> =
                all.filter(|(_, it)| it.id.kind == kind && it.matches(&words)).collect();
            found.sort_by_key(|(_, asset)| &asset.source);
            let mut rows = Vec::new();
            for group in found.chunk_by(|(_, a), (_, b)| a.source == b.source) {
                rows.push(Row::Heading(group[0].0, group.len()));
                if !filter.is_folded(&group[0].1.source) {
                    rows.extend(group.iter().map(|(position, _)| Row::Asset(*position)));
                }
            }
            (self.found[slot(kind)], self.rows[slot(kind)]) = (found.len(), rows);
        }
    }

    fn row(&self, row: &Row<usize>) -> Row<&Asset> {
        match *row {
            Row::Heading(position, count) => Row::Heading(&self.assets[position], count),
            Row::Asset(position) => Row::Asset(&self.assets[position]),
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
    /// Of the selected asset.
    pub users: Users,
    users_of: Option<(AssetId, (u64, u64))>,
}

impl Index {
    /// Returns whether any asset may have changed.
    pub fn update(&mut self, game: &Game, draft: &Draft, state: &mut State) -> bool {
        let files = &draft.documents;
        let files_changed = self.authored.revision != Some(files.revision());
        if files_changed {
            self.authored = Layer::new(files.revision(), Asset::all_in(files));
            self.groups = files.listeners().filter_map(|listener| listener.group.clone()).collect();
        }
        let has_changed = files_changed || self.coded.revision != Some(game.coded_revision);
        if has_changed {
            let coded =
                game.coded.iter().filter(|it| !self.authored.positions.contains_key(&it.id));
            self.coded = Layer::new(game.coded_revision, coded.map(Asset::coded).collect());
            self.wiring = None;
        }
        if let Some(asset) =
            state.selection.as_ref().filter(|_| state.reveals_selection).and_then(|id| self.get(id))
        {
            state.filter.folded.remove(&asset.source);
        }
        self.authored.apply(&state.filter);
        self.coded.apply(&state.filter);

        if let Some(id) = state.selection.as_mut().filter(|id| self.get(id).is_none()) {
            // The game may have moved it to another signal.
            let mut coded = self.coded.assets.iter().map(|asset| &asset.id);
            coded
                .find(|it| (it.kind, &it.name) == (id.kind, &id.name))
                .inspect(|it| id.clone_from(it));
        }
        let users_of = state.selection.clone().map(|id| (id, draft.revision()));
        if self.users_of != users_of {
            self.users =
                users_of.as_ref().map(|(id, _)| Users::of(id, self, draft)).unwrap_or_default();
            self.users_of = users_of;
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

    /// The assets that match the search, under their files.
    pub fn rows(&self, kind: Kind) -> impl Iterator<Item = Row<&Asset>> {
        let [authored, coded] =
            self.layers().map(|it| it.rows[slot(kind)].iter().map(|row| it.row(row)));
        authored.chain(coded)
    }

    /// Those of the rows that are assets.
    pub fn listed(&self, kind: Kind) -> impl Iterator<Item = &AssetId> {
        self.rows(kind)
            .filter_map(|row| if let Row::Asset(asset) = row { Some(&asset.id) } else { None })
    }

    pub fn row_count(&self, kind: Kind) -> usize {
        self.layers().iter().map(|layer| layer.rows[slot(kind)].len()).sum()
    }

    pub fn found_count(&self, kind: Kind) -> usize {
        self.layers().iter().map(|layer| layer.found[slot(kind)]).sum()
    }

    fn layers(&self) -> [&Layer; 2] {
        [&self.authored, &self.coded]
    }
}

fn slot(kind: Kind) -> usize {
    kind as usize
}
