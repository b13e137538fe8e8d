//! What the running game offers to its files, and needs from them.

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use callback_core::Context;
use foldhash::HashSet;

use super::library::Core;
use crate::{
    BUILT_IN_PAYLOADS, Catalogue, CatalogueEntry, Documents, Kind, Origin, SignalLibrary, Uses,
    check::{Game, Knowledge, Reader},
};

/// What files can count on when the game starts. Whatever comes later is there only for a reload.
pub(crate) struct Offer {
    payloads: HashSet<Rc<str>>,
    signals: HashSet<Rc<str>>,
    has_clock: bool,
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Says what an action does, for tools to show beside its name.
    pub fn describe_action(&self, name: &str, description: &str) {
        self.0.descriptions.borrow_mut().insert(name.into(), description.into());
        self.0.touch();
    }

    /// What the game offers to its files and has asked of them so far, for tools that run without it.
    /// Files that [check](Documents::check) without errors against it load, and have all that was asked.
    ///
    /// Export it once the game has registered its actions and looked up what it needs.
    ///
    /// ```
    /// # use carrot_signals_assets::{Documents, SignalLibrary};
    /// let library = SignalLibrary::new();
    /// library.load_strs([("a", r#"(signals: [(name: "hurt", payload: "int")])"#)])?;
    /// let hurt = library.signal::<i32>("hurt")?;
    ///
    /// let edited = Documents::from_strs([("a", r#"(signals: [(name: "ouch", payload: "int")])"#)]);
    /// assert!(edited.check(Some(&library.catalogue())).has_errors());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn catalogue(&self) -> Catalogue {
        let readers = self.0.game().readers;
        let own = readers.iter().filter(|(name, _)| is_own(name));
        let shapes = own.map(|(name, reader)| (name.to_string(), reader.shape())).collect();
        Catalogue { shapes, ..self.catalogue_without_shapes() }
    }

    /// The [catalogue](Self::catalogue) as tools get it from a running game. Working out the shapes
    /// of the game's types runs their `Deserialize` on made-up values, which only an export should do.
    pub fn catalogue_without_shapes(&self) -> Catalogue {
        let (game, offer) = (self.0.game(), self.0.offer());
        let payloads = BTreeSet::from_iter(
            offer.payloads.iter().filter(|it| is_own(it)).map(|it| it.to_string()),
        );
        let (signals, late): (Vec<_>, Vec<_>) =
            game.signals.iter().partition(|(name, _)| offer.signals.contains(*name));
        Catalogue {
            version: Catalogue::VERSION,
            storable: payloads
                .iter()
                .filter(|it| !game.unstorable.contains(it.as_str()))
                .cloned()
                .collect(),
            payloads: payloads.into_iter().collect(),
            actions: entries(&game.actions),
            signals: entries(signals),
            shapes: BTreeMap::new(),
            descriptions: self.0.descriptions.borrow().clone(),
            max_depth: Some(game.max_depth),
            uses: Some(Uses {
                made_late: late.into_iter().map(|(name, _)| name.to_string()).collect(),
                clock: offer.has_clock,
                ..self.0.uses.borrow().clone()
            }),
        }
    }
}

fn is_own(payload: &str) -> bool {
    !BUILT_IN_PAYLOADS.contains(&payload)
}

fn entries<'a>(pairs: impl IntoIterator<Item = (&'a Rc<str>, &'a Rc<str>)>) -> Vec<CatalogueEntry> {
    let entry = |(name, payload): (&Rc<str>, &Rc<str>)| CatalogueEntry {
        name: name.to_string(),
        payload: payload.to_string(),
    };
    BTreeSet::from_iter(pairs.into_iter().map(entry)).into_iter().collect()
}

impl<C: Context + ?Sized> Core<C> {
    pub fn game(&self) -> Game<'_> {
        let (payloads, signals) = (self.payloads.borrow(), self.signals.borrow());
        let actions = self.registered_actions();
        let taken = actions.iter().map(|(_, it)| (self.name_of(*it), *it));
        let types = payloads.values().map(|it| (it.name.clone(), it.value_type)).chain(taken);
        let coded = signals.values().filter(|signal| signal.origin.get() == Origin::Code);
        Game {
            knowledge: Knowledge::Running,
            payloads: payloads.keys().cloned().collect(),
            unstorable: payloads
                .values()
                .filter(|it| !it.is_stored())
                .map(|it| it.name.clone())
                .collect(),
            readers: types
                .map(|(name, it)| (name, Reader::Rust { check: it.check, shape: it.shape }))
                .collect(),
            actions: actions.iter().map(|(name, it)| (name.clone(), self.name_of(*it))).collect(),
            signals: coded
                .map(|signal| (signal.name.clone(), signal.payload.name.clone()))
                .collect(),
            has_clock: Some(self.uses.borrow().clock),
            max_depth: callback_core::max_depth() as usize,
            uses: None,
        }
    }

    /// Call it before each load.
    pub fn note_first_load(&self) {
        self.first_offer.get_or_init(|| self.present_offer());
    }

    fn present_offer(&self) -> Offer {
        let Game { payloads, signals, has_clock, .. } = self.game();
        Offer {
            payloads,
            signals: signals.into_keys().collect(),
            has_clock: has_clock == Some(true),
        }
    }

    /// A game that loads in stages may well offer something later. It shows that by having loaded files
    /// that depend on it.
    fn offer(&self) -> Offer {
        let mut offer = self.present_offer();
        let Some(first) = self.first_offer.get() else { return offer };
        let documents = if self.is_current.get() {
            self.documents.borrow().clone()
        } else {
            Documents::default()
        };
        let named = documents.files().flat_map(|file| file.references()).map(|it| it.to);
        let named: HashSet<_> =
            named.chain(documents.names(Kind::Signal).map(|it| (Kind::Signal, it))).collect();
        offer
            .signals
            .retain(|it| first.signals.contains(it) || named.contains(&(Kind::Signal, &**it)));
        offer.payloads.retain(|it| {
            first.payloads.contains(it) || documents.signals().any(|signal| signal.payload == *it)
        });
        offer.has_clock &= first.has_clock
            || documents.listeners().any(|it| {
                it.cooldown.is_some() || it.responses.iter().any(|it| it.delay.is_some())
            });
        offer
    }
}
