//! Making the wiring match a set of files, all at once or not at all.

use std::{path::Path, rc::Rc};

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{
    action::Action,
    emitter::Emitter,
    library::Core,
    listener::{Listener, Role},
    response::Step,
    slot::{PayloadType, Slot},
};
use crate::{
    Documents, EmitterDef, Kind, ListenerDef, Origin, Report, SignalLibrary, check,
    payload::{Opaque, Value, canonical},
};

type Slots<C> = HashMap<Rc<str>, Rc<Slot<C>>>;

/// # Loading
///
/// Each load replaces what the last one wired. `Ok` holds the warnings, such as an action that is
/// not registered yet. `Err` holds every problem, and the wiring is then as it was.
///
/// Handles and code subscribers survive a load. A signal that the game holds stays even if the files
/// lose it, and cannot be given another payload.
impl<C> SignalLibrary<C> {
    /// Loads every `*.signals.ron` under `folder`, of which there must be one.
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
        let held = self.0.held_signals();
        let report = self.0.check(documents, &held);
        self.0.documents.replace(documents.clone());
        self.0.is_current.set(!report.has_errors());
        self.0.touch();
        if report.has_errors() {
            return Err(report);
        }
        self.0.wire(documents, &held);
        Ok(report)
    }

    /// Removes all that the files wired, and every handler of every signal. Signals that code still
    /// has handles to keep their names, so those handles work again after the next load.
    pub fn unload(&self) {
        self.0.clear_signals();
        self.load(&Documents::default()).expect("no files have no errors");
        // Like any load, that connected the listeners that were made in code.
        self.listeners().iter().for_each(|listener| listener.0.disconnect());
    }

    /// What [`load`](Self::load) would report, without loading.
    pub fn check_documents(&self, documents: &Documents) -> Report {
        self.0.check(documents, &self.0.held_signals())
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

impl<C> Core<C> {
    fn check(&self, documents: &Documents, held: &HashSet<Rc<str>>) -> Report {
        let mut diagnostics = check::run(documents, &self.game());
        diagnostics.extend(self.check_held(documents, held));
        Report::new(documents.root(), diagnostics)
    }

    /// `documents` must have no errors.
    fn wire(self: &Rc<Self>, documents: &Documents, held: &HashSet<Rc<str>>) {
        let slots = self.slots_for(documents, held);
        let listeners =
            documents.listeners().map(|def| self.listener_for(def, &slots[&def.signal]));
        let listeners: Vec<_> = listeners.collect();
        let emitters = documents.emitters().map(|def| self.emitter_for(def, &slots[&def.signal]));
        let emitters = emitters.collect();

        let mut members = HashMap::<_, Vec<_>>::new();
        for (def, listener) in documents.listeners().zip(&listeners) {
            if let Some(group) = &def.group {
                members.entry(group.clone()).or_default().push(Rc::downgrade(listener));
            }
        }

        self.members.replace(members);
        let _dropped_last = self.signals.replace(slots);
        let gone = self.emitters.borrow_mut().replace(emitters, |it| &it.name);
        gone.iter().for_each(|emitter| drop(emitter.value.take()));
        let gone = self.listeners.borrow_mut().replace(listeners, |it| &it.script.name);
        for listener in gone {
            listener.role.replace(Role::Missing);
            listener.disconnect();
        }

        // Such as a misspelling that has been mended.
        let is_unused = |it: &Rc<Action<C>>| Rc::strong_count(it) == 1 && it.takes().is_none();
        self.actions.borrow_mut().retain(|_, action| !is_unused(action));

        // A listener keeps its place among its signal's handlers unless that would put it out of the
        // files' order.
        let listeners = self.listeners.borrow().all();
        for listener in listeners {
            let slot = listener.signal.borrow().clone();
            let is_authored = matches!(*listener.role.borrow(), Role::Authored { .. });
            if is_authored && listener.script.connection.get() < slot.in_order_until.get() {
                listener.disconnect();
            }
            listener.refresh(self);
            slot.in_order_until.update(|until| until.max(listener.script.connection.get()));
        }
    }

    fn slots_for(self: &Rc<Self>, documents: &Documents, held: &HashSet<Rc<str>>) -> Slots<C> {
        let old = self.signals.borrow();
        let mut slots = Slots::with_capacity(documents.count(Kind::Signal) + held.len());
        for slot in old.values() {
            slot.in_order_until.set(0);
            if held.contains(&slot.name) {
                slot.origin.update(|it| if it == Origin::Code { it } else { Origin::Missing });
                slots.insert(slot.name.clone(), slot.clone());
            }
        }
        let mut declare = |name: Rc<str>, payload: &str, description: Rc<str>, origin| {
            let slot = match old.get(&name).filter(|slot| *slot.payload.name == *payload) {
                Some(slot) => {
                    slot.origin.update(|it| if it == Origin::Code { it } else { origin });
                    slot.description.replace(description);
                    slot.clone()
                }
                None => {
                    self.new_slot(name.clone(), self.payload_named(payload), description, origin)
                }
            };
            slots.insert(name, slot);
        };
        for def in documents.signals() {
            declare(def.name.clone(), &def.payload, def.description.clone(), Origin::Files);
        }
        if let Some(catalogue) = self.dry_run.as_ref().and_then(|it| it.catalogue.as_ref()) {
            let in_files: HashSet<_> = documents.names(Kind::Signal).collect();
            for coded in catalogue.signals.iter().filter(|it| !in_files.contains(&*it.name)) {
                declare(
                    coded.name.as_str().into(),
                    canonical(&coded.payload),
                    Rc::default(),
                    Origin::Code,
                );
            }
        }
        slots
    }

    /// Only a dry run lets an unregistered type through the check.
    fn payload_named(&self, name: &str) -> Rc<PayloadType<C>> {
        self.payloads.borrow().get(name).cloned().unwrap_or_else(|| PayloadType::of::<Opaque>(name))
    }

    fn listener_for(self: &Rc<Self>, def: &ListenerDef, slot: &Rc<Slot<C>>) -> Rc<Listener<C>> {
        let steps = def.responses.iter().map(|response| Step::authored(self, response)).collect();
        let existing = self.listeners.borrow().get_or_missing(&def.name);
        let listener = match existing {
            Some(listener) => {
                listener.script.steps.replace(steps);
                listener
            }
            None => Listener::new(self, def.name.clone(), slot.clone(), steps).into(),
        };
        let role = Role::Authored {
            signal: slot.clone(),
            is_enabled: def.enabled,
            group: def.group.clone(),
        };
        // What the game overrode stays, unless the designer has changed that very field.
        let (keeps_signal, keeps_switch) = match listener.role.replace(role) {
            Role::Authored { signal, is_enabled, .. } => {
                (Rc::ptr_eq(&signal, slot), is_enabled == def.enabled)
            }
            _ => (false, false),
        };
        if !keeps_signal {
            listener.point_at(slot);
        }
        if !keeps_switch {
            listener.is_enabled.set(def.enabled);
        }
        listener
    }

    fn emitter_for(&self, def: &EmitterDef, slot: &Rc<Slot<C>>) -> Rc<Emitter<C>> {
        let existing = self.emitters.borrow().get_or_missing(&def.name);
        let emitter = existing.unwrap_or_else(|| Emitter::new(def.name.clone(), slot, None));
        let value = match &def.value {
            Some(literal) => (slot.payload.value_type.decode)(literal).ok(),
            None => Some(Rc::new(()) as Rc<dyn Value>),
        };
        emitter.signal.replace(slot.clone());
        emitter.value.replace(value);
        emitter
    }
}
