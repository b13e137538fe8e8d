//! Making the wiring match a set of files, all at once or not at all.

use std::{path::Path, rc::Rc};

use callback_core::Context;
use foldhash::{HashMapExt, HashSet};

use super::{
    emitter::Emitter,
    handle::Asset,
    library::{Core, Slots},
    listener::{Declared, Listener},
    memory::Memory,
    plan::Plan,
    slot::Slot,
    stored::PayloadType,
};
use crate::{
    Documents, EmitterDef, Kind, ListenerDef, Literal, Origin, Report, SignalLibrary, check,
    payload::{Opaque, canonical},
};

/// # Loading
///
/// Each load replaces what the last one wired. `Ok` holds the warnings, such as an action that is
/// not registered yet. `Err` holds every problem, and the wiring is then as it was.
///
/// Handles, code subscribers, remembered values, spent listeners, cooldowns and pending delays
/// survive a load, and also a spell in which the files lack what they belong to. That state
/// also follows an asset that is renamed. A signal that the
/// game has looked up stays even if the files lose it, and cannot be given another payload.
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
        let report = self.check_documents(documents);
        self.0.documents.replace(documents.clone());
        self.0.is_current.set(!report.has_errors());
        self.0.touch();
        if report.has_errors() {
            return Err(report);
        }
        let renames = self.0.follow_renames(documents);
        self.0.wire(documents);
        Ok(report.with(renames))
    }

    /// Removes all that the files wired, its state, and every handler of every signal. Signals that
    /// code still has handles to keep their names, so those work again after the next load.
    pub fn unload(&self) {
        self.0.reset();
        for slot in self.0.signals.borrow().values().filter(|slot| !slot.is_held()) {
            slot.is_looked_up.set(false);
            slot.is_read.set(false);
        }
        self.0.documents.take();
        self.0.is_current.set(true);
        self.0.wire(&Documents::default());
        // Like any load, that connected the listeners that were made in code.
        self.0.reset();
        self.0.touch();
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
    /// `documents` must have no errors.
    fn wire(self: &Rc<Self>, documents: &Documents) {
        self.wired.replace(documents.clone());
        let slots = self.slots_for(documents);
        let listeners =
            Vec::from_iter(documents.listeners().map(|it| self.listener_for(it, &slots)));
        let emitters = Vec::from_iter(documents.emitters().map(|it| self.emitter_for(it, &slots)));
        self.replace_signals(slots);

        let gone = self.emitters.borrow_mut().replace(emitters, |it| &it.name, Asset::is_held);
        gone.iter().for_each(|emitter| drop(emitter.sender.take()));
        let is_worth_keeping = |it: &Listener<C>| it.is_held() || it.has_state(self);
        let gone = self.listeners.borrow_mut().replace(listeners, |it| &it.name, is_worth_keeping);
        for listener in gone {
            listener.is_absent.set(true);
            listener.retire();
        }

        self.fill_groups();
        self.connect_listeners();
        // Such as a misspelling that has been mended.
        self.actions.borrow_mut().retain(|_, action| action.upgrade().is_some());
    }

    fn slots_for(self: &Rc<Self>, documents: &Documents) -> Slots<C> {
        let old = self.signals.borrow();
        let mut slots = Slots::with_capacity(documents.signals().count());
        for slot in old.values().filter(|slot| slot.is_needed()) {
            slot.origin.update(|it| if it == Origin::Code { it } else { Origin::Missing });
            slots.insert(slot.name.clone(), slot.clone());
        }
        let mut declare = |name: Rc<str>, payload: &str, origin| {
            let kept = old.get(&name).filter(|slot| *slot.payload.name == *payload).cloned();
            let slot =
                kept.unwrap_or_else(|| Slot::new(self, name.clone(), self.payload_named(payload)));
            slot.origin.update(|it| if it == Origin::Code { it } else { origin });
            slots.insert(name, slot.clone());
            slot
        };
        for def in documents.signals() {
            let slot = declare(def.name.clone(), &def.payload, Origin::Files);
            slot.description.replace(def.description.clone());
            self.set_initial(&slot, def.initial.as_ref());
        }
        if let Some(catalogue) = self.dry_run.as_ref().and_then(|it| it.catalogue.as_ref()) {
            let in_files: HashSet<_> = documents.names(Kind::Signal).collect();
            for coded in catalogue.signals.iter().filter(|it| !in_files.contains(&*it.name)) {
                declare(coded.name.as_str().into(), canonical(&coded.payload), Origin::Code);
            }
        }
        slots
    }

    /// Only a dry run lets an unregistered type through the check.
    pub fn payload_named(&self, name: &str) -> Rc<PayloadType<C>> {
        let known = self.payloads.borrow().get(name).cloned();
        known.unwrap_or_else(|| PayloadType::stored::<Opaque>(name).into())
    }

    fn set_initial(&self, slot: &Rc<Slot<C>>, initial: Option<&Literal>) {
        let Some(initial) = initial else { return self.set_memory_aside(slot) };
        let initial = slot.payload.decode_stored(initial).expect("the check has read it");
        if slot.memory().is_none() {
            let absent = self.absent_memories.borrow_mut().remove(&slot.name);
            let memory = absent.filter(|memory| memory.payload == slot.payload.name);
            let new = || Memory::new(slot.payload.name.clone(), initial.copy());
            slot.memory.replace(Some(memory.unwrap_or_else(new)));
            slot.renew_helpers();
        }
        slot.memory().into_iter().zip([initial]).for_each(|(memory, it)| memory.set_initial(it));
    }

    fn set_memory_aside(&self, slot: &Rc<Slot<C>>) {
        if let Some(memory) = slot.memory.take() {
            slot.renew_helpers();
            if memory.is_set.get() {
                self.absent_memories.borrow_mut().insert(slot.name.clone(), memory);
            }
        }
    }

    fn replace_signals(&self, slots: Slots<C>) {
        let mut gone = Vec::from_iter(self.signals.replace(slots).into_values());
        self.signal_names.take();
        gone.retain(|old| {
            self.signals.borrow().get(&old.name).is_none_or(|it| !Rc::ptr_eq(it, old))
        });
        for slot in gone {
            self.set_memory_aside(&slot);
            slot.clear();
        }
    }

    fn listener_for(self: &Rc<Self>, def: &ListenerDef, slots: &Slots<C>) -> Rc<Listener<C>> {
        let (slot, mut plan) = (&slots[&def.signal], Plan::authored(self, def, slots));
        let group = def.group.as_ref().map(|name| self.group(name));
        let declared = Declared { signal: slot.clone(), is_enabled: def.enabled, group };
        let Some(listener) = self.listeners.borrow().get_or_absent(&def.name) else {
            return Listener::new(self, def.name.clone(), None, declared, plan);
        };
        let (heard, old) = (listener.signal(), listener.declared.replace(declared));
        listener.is_absent.set(false);

        // What the game overrode stays, unless the designer has changed that very field.
        if old.is_enabled != def.enabled {
            listener.is_enabled.set(def.enabled);
        }
        if old.signal.name != slot.name || !plan.can_move(&slot.payload, &heard.payload) {
            listener.moved_to.take();
        }
        if !Rc::ptr_eq(&heard, &listener.signal()) {
            listener.disconnect();
        }

        let cooldown_left = self.clock.until(listener.ready_at.get());
        plan.limit(&listener, self.clock.now(), listener.is_spent.get(), cooldown_left);
        plan.inherit(&listener.plan(), self, &listener.signal().payload);
        listener.set_plan(plan);
        listener
    }

    fn emitter_for(&self, def: &EmitterDef, slots: &Slots<C>) -> Rc<Emitter<C>> {
        let (existing, slot) =
            (self.emitters.borrow().get_or_absent(&def.name), &slots[&def.signal]);
        let emitter = existing.unwrap_or_else(|| Emitter::new(def.name.clone(), slot, None));
        emitter.define(def, slot);
        emitter
    }

    fn fill_groups(&self) {
        let mut groups = self.groups.borrow_mut();
        groups.values().for_each(|group| group.members.borrow_mut().clear());
        for listener in self.listeners.borrow().known() {
            if let Some(group) = listener.group() {
                group.members.borrow_mut().push(Rc::downgrade(listener));
            }
        }
        groups.retain(|_, group| !group.is_unused());
    }
}
