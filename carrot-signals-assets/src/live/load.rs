//! Making the wiring match a set of files, all at once or not at all.

use std::{path::Path, rc::Rc};

use callback_core::Context;
use foldhash::{HashMapExt, HashSet};

use super::{
    definition::Definition,
    emitter::Emitter,
    handle::Asset,
    library::{Core, Renames, Signals},
    listener::{Listener, Source},
    memory::Memory,
    signal::LiveSignal,
};
use crate::{
    Documents, EmitterDef, Kind, ListenerDef, Origin, Report, SignalDef, SignalLibrary, check,
};

/// # Loading
///
/// Each load replaces what the last one wired. `Ok` holds the warnings, such as an action that is
/// not registered yet. `Err` holds every problem, and the wiring is then as it was.
///
/// Handles and code subscribers survive a load. So does the state of each signal and listener that
/// keeps its name, or lists the old one in `was`. A signal that the game has looked up stays even
/// if the files lose it, and cannot be given another payload.
impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Loads every `*.signals.ron` under `folder`, of which there must be one.
    ///
    /// ```no_run
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// match library.load_dir("assets") {
    ///     Ok(warnings) => eprint!("{warnings}"),
    ///     Err(errors) => panic!("{errors}"),
    /// }
    /// ```
    pub fn load_dir(&self, folder: impl AsRef<Path>) -> Result<Report, Report> {
        self.load(&Documents::read(folder)?)
    }

    /// Loads files that are given as a name and a text, as from `include_str!`.
    pub fn load_strs(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<str>)>,
    ) -> Result<Report, Report> {
        self.load(&Documents::from_strs(files))
    }

    /// Loads `documents`, saved or not.
    pub fn load(&self, documents: &Documents) -> Result<Report, Report> {
        self.0.note_first_load();
        self.0.load_checked(documents, self.check_documents(documents))
    }

    /// Removes all that the files wired, its state, and every handler of every signal. Signals that
    /// code still has handles to keep their names, so those work again after the next load.
    pub fn unload(&self) {
        self.0.reset_state();
        self.0.clear_handlers();
        for signal in self.0.signals.borrow().values().filter(|signal| !signal.is_held()) {
            signal.is_looked_up.set(false);
            signal.is_read.set(false);
            signal.origin.set(Origin::Missing);
        }
        self.0.documents.take();
        self.0.is_current.set(true);
        self.0.wire(&Documents::default());
    }

    /// What [`load`](Self::load) would report, without loading.
    pub fn check_documents(&self, documents: &Documents) -> Report {
        let mut diagnostics = check::run(documents, &self.0.game());
        diagnostics.extend(self.0.check_held(documents));
        Report::new(documents.root(), diagnostics)
    }

    /// The files that were last given to it, also if they had errors.
    pub fn documents(&self) -> Documents {
        self.0.documents.borrow().clone()
    }

    /// Whether the wiring is that of [`documents`](Self::documents), rather than the last good one.
    pub fn is_current(&self) -> bool {
        self.0.is_current.get()
    }
}

impl<C: Context + ?Sized> Core<C> {
    /// Loads `documents` unless `report`, which is their check, has errors.
    pub fn load_checked(
        self: &Rc<Self>,
        documents: &Documents,
        report: Report,
    ) -> Result<Report, Report> {
        self.documents.replace(documents.clone());
        self.is_current.set(!report.has_errors());
        self.touch();
        if report.has_errors() {
            return Err(report);
        }
        self.wire(documents);
        self.refresh_listeners();
        Ok(report)
    }

    fn wire(self: &Rc<Self>, documents: &Documents) {
        let before = self.renames.take();
        self.renames.replace(renames_in(documents, &before));
        self.wire_signals(documents, &before);
        self.wire_listeners(documents, &before);
        let emitters = documents.emitters().map(|def| self.emitter_for(def)).collect();
        let gone = self.emitters.borrow_mut().replace(emitters, |it| &it.name);
        gone.iter().for_each(|emitter| drop(emitter.value.take()));
        self.delays.sweep();
        self.touch();
    }

    /// The names whose state goes to the asset that is now called `name`.
    fn old_names<'a>(
        &'a self,
        kind: Kind,
        name: &'a Rc<str>,
        was: &'a [Rc<str>],
        before: &'a Renames,
    ) -> impl Iterator<Item = &'a Rc<str>> {
        let undone = before.get(&(kind, name.clone()));
        was.iter().chain(undone).filter(move |old| self.present_name(kind, old) == *name)
    }

    fn wire_signals(self: &Rc<Self>, documents: &Documents, before: &Renames) {
        let old = self.signals.take();
        let mut new = Signals::with_capacity(documents.signals().count());
        for def in documents.signals() {
            new.insert(def.name.clone(), self.signal_for(def, &old, before));
        }
        for (name, signal) in old {
            signal.listeners.take();
            if signal.is_needed() && !new.contains_key(&name) {
                signal.origin.update(|it| if it == Origin::Code { it } else { Origin::Missing });
                signal.memory.borrow_mut().take_if(|_| !signal.is_read.get());
                new.insert(name, signal);
            }
        }
        self.signals.replace(new);
        self.signal_names.take();
    }

    fn signal_for(
        self: &Rc<Self>,
        def: &SignalDef,
        old: &Signals<C>,
        before: &Renames,
    ) -> Rc<LiveSignal<C>> {
        let find = |name: &Rc<str>| old.get(name).filter(|it| it.payload.name == def.payload);
        let signal = find(&def.name).cloned().unwrap_or_else(|| {
            LiveSignal::new(self, def.name.clone(), self.payloads.borrow()[&def.payload].clone())
        });
        let is_new = signal.origin.get() == Origin::Missing;
        signal.origin.update(|it| if is_new { Origin::Files } else { it });
        signal.description.replace(def.description.clone());
        let Some(initial) = &def.initial else {
            signal.memory.take();
            return signal;
        };
        let initial = signal.payload.decode_stored(initial).expect("the check has read it");
        let memory = signal.memory().unwrap_or_else(|| Memory::new(initial.copy()));
        memory.set_initial(initial);
        let mut former = self.old_names(Kind::Signal, &def.name, &def.was, before).filter_map(find);
        let former = former.find(|it| it.origin.get() == Origin::Files).and_then(|it| it.memory());
        if let Some(former) = former.filter(|it| is_new && it.is_set.get() && !memory.is_observed())
        {
            memory.set(&*former.value());
        }
        signal.memory.replace(Some(memory));
        signal
    }

    fn wire_listeners(self: &Rc<Self>, documents: &Documents, before: &Renames) {
        let defs = documents.listeners().enumerate();
        let listeners =
            defs.map(|(position, def)| self.listener_for(position, def, before)).collect();
        let gone = self.listeners.borrow_mut().replace(listeners, |it| &it.name);
        for listener in gone {
            listener.source.set(Source::Missing);
            listener.reset(self);
        }
        self.fill_groups();
    }

    fn listener_for(
        self: &Rc<Self>,
        position: usize,
        def: &ListenerDef,
        before: &Renames,
    ) -> Rc<Listener<C>> {
        let (new, listeners) = (Rc::new(Definition::new(self, def)), self.listeners.borrow());
        let listener = listeners.get(&def.name).unwrap_or_else(|| {
            let held = listeners.missing.get(&def.name).cloned();
            let listener = held
                .unwrap_or_else(|| Listener::new(def.name.clone(), Source::Missing, new.clone()));
            let mut former = self.old_names(Kind::Listener, &def.name, &def.was, before);
            former.find_map(|it| listeners.get(it)).iter().for_each(|it| listener.take_over(it));
            listener
        });
        listener.source.set(Source::Files(position));
        listener.redefine(self, new);
        Rc::make_mut(&mut listener.signal().listeners.borrow_mut()).push(listener.clone());
        listener
    }

    fn emitter_for(&self, def: &EmitterDef) -> Rc<Emitter<C>> {
        let signal = self.declared_signal(&def.signal);
        let existing = self.emitters.borrow().get_or_missing(&def.name);
        let emitter = existing.unwrap_or_else(|| Emitter::new(def.name.clone(), &signal, None));
        emitter.define(def, signal);
        emitter
    }
}

/// The present name for each old one that no asset has now. The first to list a name gets it.
///
/// Undoing a rename leaves no `was` behind, so the renames from `before` count too, in both directions.
fn renames_in(documents: &Documents, before: &Renames) -> Renames {
    let signals = documents.signals().map(|it| (Kind::Signal, &it.name, &it.was));
    let listeners = documents.listeners().map(|it| (Kind::Listener, &it.name, &it.was));
    let emitters = documents.emitters().map(|it| (Kind::Emitter, &it.name, &it.was));
    let assets = Vec::from_iter(signals.chain(listeners).chain(emitters));
    let mut renames = Renames::new();
    for (kind, name, was) in assets.iter().rev() {
        renames.extend(was.iter().map(|old| ((*kind, old.clone()), Rc::clone(name))));
    }
    let declared = HashSet::from_iter(assets.iter().map(|(kind, name, _)| (*kind, &***name)));
    let mut before = Vec::from_iter(before.iter().map(|((kind, old), new)| (*kind, old, new)));
    before.sort_unstable_by_key(|(_, old, _)| *old);
    for &(kind, old, new) in before.iter().filter(|(kind, old, _)| declared.contains(&(*kind, old)))
    {
        renames.entry((kind, new.clone())).or_insert_with(|| old.clone());
    }
    renames.retain(|(kind, old), _| !declared.contains(&(*kind, old)));
    for (kind, old, new) in before {
        let present = renames.get(&(kind, new.clone())).unwrap_or(new).clone();
        if declared.contains(&(kind, &present)) && !declared.contains(&(kind, old)) {
            renames.entry((kind, old.clone())).or_insert(present);
        }
    }
    renames
}
