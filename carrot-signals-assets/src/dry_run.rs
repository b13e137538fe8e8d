//! Running the wiring without the game.

use std::{cell::RefCell, mem, rc::Rc};

use carrot_signals::Subscription;
use foldhash::{HashMap, HashSet};

use crate::{
    Catalogue, Documents, Origin, Report, SignalLibrary,
    live::PayloadType,
    payload::{Opaque, ValueType, canonical},
};

/// Plays the part of the game for an ordinary library, so that tools can run the wiring.
///
/// It offers every action that the files name, as one that does nothing, and carries the game's own
/// payloads as text. An [observer](SignalLibrary::observe) sees what is called.
///
/// ```
/// use carrot_signals_assets::{Documents, DryRun};
///
/// let file = r#"(
///     signals: [(name: "struck", payload: "hit")],
///     listeners: [(name: "hurt", signal: "struck", responses: [(action: "player.hurt")])],
/// )"#;
/// let run = DryRun::new(None);
/// run.load(&Documents::from_strs([("combat.signals.ron", file)]))?;
/// let _log = run.library().observe(|line| println!("{line}"));
/// run.library().any_signal("struck").unwrap().dispatch_text("(amount: 5)", &mut ())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct DryRun {
    library: SignalLibrary,
    /// What is known of the game. A new one counts from the next load.
    pub catalogue: Option<Catalogue>,
    actions: RefCell<Vec<Subscription>>,
    /// Each action that has been called, with its value as RON. `None` unless they are recorded.
    calls: Rc<RefCell<Option<Vec<Call>>>>,
}

type Call = (Rc<str>, String);

impl DryRun {
    /// A run with no files yet.
    pub fn new(catalogue: Option<Catalogue>) -> Self {
        let library = SignalLibrary::new();
        // So that the log has times.
        library.clock();
        Self { library, catalogue, actions: RefCell::default(), calls: Rc::default() }
    }

    /// The library, to dispatch, observe and advance. Give it files through [`load`](Self::load).
    pub fn library(&self) -> &SignalLibrary {
        &self.library
    }

    /// Loads `documents` if they [check](Documents::check) against the catalogue without errors.
    ///
    /// # Errors
    /// Every problem. The wiring is then as it was.
    pub fn load(&self, documents: &Documents) -> Result<Report, Report> {
        let report = documents.check(self.catalogue.as_ref());
        if !report.has_errors() {
            documents.signals().for_each(|signal| drop(self.payload(&signal.payload)));
            self.make_signals();
            self.offer_actions(documents);
        }
        self.library.0.load_checked(documents, report)
    }

    pub(crate) fn record_calls(&self) {
        self.calls.replace(Some(Vec::new()));
    }

    pub(crate) fn take_calls(&self) -> Vec<Call> {
        self.calls.borrow_mut().as_mut().map(mem::take).unwrap_or_default()
    }

    fn payload(&self, name: &str) -> Rc<PayloadType<()>> {
        let (mut payloads, name) = (self.library.0.payloads.borrow_mut(), canonical(name));
        let as_text = || PayloadType::stored::<Opaque>(name).into();
        payloads.entry(name.into()).or_insert_with(as_text).clone()
    }

    fn make_signals(&self) {
        let core = &self.library.0;
        for signal in core.signals_where(|signal| signal.origin.get() == Origin::Code) {
            signal.origin.set(Origin::Files);
        }
        for made in self.catalogue.iter().flat_map(|catalogue| &catalogue.signals) {
            let payload = self.payload(&made.payload);
            let existing = core.signals.borrow().get(&*made.name).cloned();
            match existing.filter(|signal| signal.payload.name == payload.name) {
                Some(signal) => signal.origin.set(Origin::Code),
                None => drop(core.add_signal(&made.name, payload, Origin::Code)),
            }
        }
    }

    fn offer_actions(&self, documents: &Documents) {
        let listed = self.catalogue.iter().flat_map(|catalogue| &catalogue.actions);
        let takes: HashMap<_, _> = listed.map(|it| (&*it.name, &it.payload)).collect();
        let responses = documents.listeners().flat_map(|listener| &listener.responses);
        let names: HashSet<_> =
            responses.filter(|it| it.target().is_none()).map(|it| &it.action).collect();
        let offer = |name: &Rc<str>| {
            let takes = takes.get(&**name).map(|payload| self.payload(payload).value_type);
            let takes = takes.unwrap_or(ValueType::of::<Opaque>());
            let (action, calls, library) =
                (name.clone(), self.calls.clone(), self.library.downgrade());
            self.library.0.add_function(name, takes, move |value, ()| {
                if let (Some(calls), Some(library)) = (&mut *calls.borrow_mut(), library.upgrade())
                {
                    calls.push((action.clone(), library.0.show(value, Some(takes)).to_string()));
                }
                true
            })
        };
        self.actions.take();
        self.actions.replace(names.into_iter().map(offer).collect());
    }
}
