//! Telling from two loads that an asset was renamed, so that its state can follow it.
//!
//! An asset has been renamed if it has gone, and one that is written the same but for its name has
//! come to the same file.

use std::{path::Path, rc::Rc};

use callback_core::Context;
use foldhash::{HashMap, HashSet};

use super::{library::Core, listener::Listener, memory::Memory, plan::Plan};
use crate::{
    Code, Diagnostic, Documents, Kind, ListenerDef, Literal, Severity, Subject, text::shown,
};

/// An asset that only one of two loads has.
struct Changed<'a> {
    name: &'a Rc<str>,
    /// Its file, and its payload or signal. Assets that differ in these are not alike at all.
    outline: (&'a Path, &'a str),
    /// The rest of what is written of it.
    details: String,
}

impl<C: Context + ?Sized> Core<C> {
    /// Sets the state of each renamed asset aside under its new name, where the load then finds it.
    /// Returns a note for each, and a warning for each that may have been renamed.
    pub fn follow_renames(self: &Rc<Self>, new: &Documents) -> Vec<Diagnostic> {
        let (old, mut out) = (self.wired.borrow().clone(), Vec::new());
        let has_any_state = self.signals.borrow().keys().any(|it| self.has_state(Kind::Signal, it))
            || self.listeners.borrow().authored.iter().any(|it| it.has_state(self));
        if old.root() != new.root() || !has_any_state {
            return out;
        }
        let [before, after] = [&old, new].map(|documents| -> HashSet<_> {
            let of_kind = |kind| documents.names(kind).map(move |name| (kind, name));
            Kind::ALL.into_iter().flat_map(of_kind).collect()
        });
        for kind in [Kind::Signal, Kind::Listener] {
            let (gone, mut come) = (changed(&old, kind, &after), changed(new, kind, &before));
            // These are back after an absence, with state of their own.
            come.retain(|it| match kind {
                Kind::Signal => !self.has_state(kind, it.name) && !self.is_read(it.name),
                _ => !self.has_state(kind, it.name),
            });
            let alike: HashMap<_, _> = come.iter().map(|it| (it.outline, it.name)).collect();
            let (sources, heirs) = (lone_twins(&gone), lone_twins(&come));
            for asset in gone.iter().filter(|it| self.has_state(kind, it.name)) {
                let (key, name) = ((asset.outline, &*asset.details), shown(asset.name));
                let problem = if let (Some(_), Some(Some(heir))) = (sources[&key], heirs.get(&key))
                {
                    match kind {
                        Kind::Signal => self.pass_on_value(asset.name, heir),
                        _ => self.pass_on_switches(asset.name, heir),
                    }
                    let message = format!(
                        "the {kind} {name} is taken to be renamed {}, which goes on from its state",
                        shown(heir)
                    );
                    Diagnostic::error(Code::Renamed, message)
                        .severity(Severity::Note)
                        .help("games that were saved earlier still have the old name")
                } else if let Some(other) = alike.get(&asset.outline) {
                    let message = format!(
                        "the {kind} {name} has gone with its state, and {} starts afresh",
                        shown(other)
                    );
                    Diagnostic::error(Code::Renamed, message).severity(Severity::Warning).help(
                        "if this is a rename, undo it and rename one at a time, changing nothing else",
                    )
                } else {
                    continue;
                };
                out.push(problem.about(Subject::new(kind, asset.name)));
            }
        }
        out
    }

    fn has_state(&self, kind: Kind, name: &str) -> bool {
        match kind {
            Kind::Signal => self.memory_of(name).is_some_and(|it| it.is_set.get()),
            _ => self.listeners.borrow().get_or_absent(name).is_some_and(|it| it.has_state(self)),
        }
    }

    fn memory_of(&self, signal: &str) -> Option<Rc<Memory<C>>> {
        let present = self.signals.borrow().get(signal).and_then(|slot| slot.memory());
        present.or_else(|| self.absent_memories.borrow().get(signal).cloned())
    }

    fn pass_on_value(&self, from: &str, to: &Rc<str>) {
        let Some(old) = self.memory_of(from) else { return };
        let heir = Memory::new(old.payload.clone(), old.value().copy());
        heir.is_set.set(true);
        // One that the game has only looked up has kept its memory while it was absent.
        match self.signals.borrow().get(to).and_then(|slot| slot.memory()) {
            Some(kept) => kept.set(&**heir.value()),
            None => drop(self.absent_memories.borrow_mut().insert(to.clone(), heir)),
        }
        // A value that the game is reading also stays under the name that it reads.
        if !self.is_read(from) {
            old.reset();
        }
    }

    fn is_read(&self, signal: &str) -> bool {
        self.signals.borrow().get(signal).is_some_and(|slot| slot.is_read.get())
    }

    fn pass_on_switches(self: &Rc<Self>, from: &str, to: &Rc<str>) {
        let mut listeners = self.listeners.borrow_mut();
        let Some(old) = listeners.get(from) else { return };
        let declared = || old.declared.borrow().clone();
        let new = || Listener::new(self, to.clone(), None, declared(), Plan::of_steps([].into()));
        let heir = listeners.absent.entry(to.clone()).or_insert_with(new);
        heir.declared.replace(declared());
        heir.plan.swap(&old.plan);
        heir.moved_to.swap(&old.moved_to);
        heir.is_enabled.set(old.is_enabled.replace(declared().is_enabled));
        heir.is_spent.set(old.is_spent.take());
        heir.ready_at.set(old.ready_at.take());
    }
}

type Names<'a> = HashSet<(Kind, &'a str)>;

/// Those in `documents` that can have state and are not among `others`.
fn changed<'a>(documents: &'a Documents, kind: Kind, others: &Names) -> Vec<Changed<'a>> {
    let mut found = Vec::new();
    for file in documents.files() {
        let is_changed = |of, name: &str| of == kind && !others.contains(&(kind, name));
        for def in file.signals().iter().filter(|it| is_changed(Kind::Signal, &it.name)) {
            let Some(initial) = &def.initial else { continue };
            let details = format!("{:?}", (initial, &def.description));
            found.push(Changed { name: &def.name, outline: (file.path(), &def.payload), details });
        }
        for def in file.listeners().iter().filter(|it| is_changed(Kind::Listener, &it.name)) {
            let outline = (file.path(), lasting(Kind::Signal, &def.signal, others));
            found.push(Changed { name: &def.name, outline, details: details(def, others) });
        }
    }
    found
}

/// Blanks a name that only one of the loads has, since that may have been renamed too.
fn lasting<'a>(kind: Kind, name: &'a str, others: &Names) -> &'a str {
    if others.contains(&(kind, name)) { name } else { "" }
}

fn details(def: &ListenerDef, others: &Names) -> String {
    let when = Vec::from_iter(def.when.iter().map(|it| {
        let signal = it.signal.as_ref().map(|name| lasting(Kind::Signal, name, others));
        (signal, it.comparison, &it.value)
    }));
    let responses = Vec::from_iter(def.responses.iter().map(|it| {
        let target = it.target().map(|(kind, name)| lasting(kind, name, others));
        (&it.action, target.or(it.with.as_ref().map(Literal::text)), it.delay)
    }));
    format!("{:?}", (def.enabled, &def.group, def.once, def.cooldown, when, responses))
}

type Twins<'a> = HashMap<((&'a Path, &'a str), &'a str), Option<&'a Rc<str>>>;

/// For each way of writing an asset, its name if only one is written so.
fn lone_twins<'a>(assets: &'a [Changed]) -> Twins<'a> {
    let mut twins = Twins::default();
    for Changed { name, outline, details } in assets {
        twins.entry((*outline, details)).and_modify(|it| *it = None).or_insert(Some(name));
    }
    twins
}
