//! What new files would do to the things that the game is holding.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::{library::Core, listener::Role, registry::Registry, slot::Slot};
use crate::{Code, Diagnostic, Documents, Kind, Origin, Severity, Subject, text::shown};

/// The library's own share of a signal's handles and handlers. Any more are the game's.
#[derive(Clone, Copy, Default)]
struct Share {
    handles: usize,
    handlers: usize,
}

impl<C> Core<C> {
    /// The signals that code made, has a handle to, subscribes to or has pointed a listener at.
    pub fn held_signals(&self) -> HashSet<Rc<str>> {
        let mut shares = HashMap::<*const (), Share>::default();
        let mut count = |slot: &Rc<Slot<C>>, handles, handlers| {
            let share = shares.entry(Rc::as_ptr(slot).cast()).or_default();
            (share.handles, share.handlers) = (share.handles + handles, share.handlers + handlers);
        };
        for (_, listener) in self.listeners.borrow().known() {
            let current = listener.signal.borrow();
            match &*listener.role.borrow() {
                Role::Authored { signal, .. } if Rc::ptr_eq(signal, &current) => {
                    count(signal, 2, usize::from(listener.is_connected()));
                }
                Role::Authored { signal, .. } => count(signal, 1, 0),
                _ => count(&current, 1, 0),
            }
        }
        self.emitters.borrow().known().for_each(|(_, it)| count(&it.signal.borrow(), 1, 0));

        let is_held = |slot: &&Rc<Slot<C>>| {
            let share = shares.get(&Rc::as_ptr(slot).cast()).copied().unwrap_or_default();
            slot.origin.get() == Origin::Code
                || Rc::strong_count(slot) > 1 + share.handles
                || slot.signal.handle_count() > 1
                || slot.listener_count() > share.handlers
        };
        self.signals.borrow().values().filter(is_held).map(|slot| slot.name.clone()).collect()
    }

    pub fn check_held(&self, documents: &Documents, held: &HashSet<Rc<str>>) -> Vec<Diagnostic> {
        let signals = self.signals.borrow();
        let is_from_files = |name: &&Rc<str>| signals[*name].origin.get() != Origin::Code;
        let held: HashSet<_> = held.iter().filter(is_from_files).cloned().collect();
        let mut out = Vec::new();
        for file in documents.files().filter(|_| !held.is_empty()) {
            for def in file.signals().iter().filter(|def| held.contains(&def.name)) {
                let payload = &signals[&def.name].payload.name;
                if *payload != def.payload && !def.payload.is_empty() {
                    let (name, payload) = (shown(&def.name), shown(payload));
                    let message = format!("the game is using {name} with the payload {payload}");
                    let problem = Diagnostic::error(Code::Retyped, message)
                        .at(file.locate(def.payload_at))
                        .help("change it back, or change the game's code and restart it");
                    out.push(problem.about(Subject::new(Kind::Signal, &def.name)));
                }
            }
        }
        if documents.files().all(|file| !file.contents.is_partial) {
            let listeners = held_names(&self.listeners.borrow());
            let emitters = held_names(&self.emitters.borrow());
            for (kind, names) in Kind::ALL.into_iter().zip([held, listeners, emitters]) {
                out.extend(missing(documents, kind, names));
            }
        }
        out
    }
}

fn held_names<T>(registry: &Registry<T>) -> HashSet<Rc<str>> {
    // One handle is the iterator's, and the registry has another unless the asset is missing.
    let is_held =
        |name, it| Rc::strong_count(&it) > 1 + usize::from(registry.positions.contains_key(name));
    registry.known().filter_map(|(name, it)| is_held(name, it).then(|| name.clone())).collect()
}

fn missing(documents: &Documents, kind: Kind, mut held: HashSet<Rc<str>>) -> Vec<Diagnostic> {
    if !held.is_empty() {
        documents.names(kind).for_each(|name| _ = held.remove(name));
    }
    let mut names = Vec::from_iter(held);
    names.sort_unstable();
    let help = match kind {
        Kind::Signal => "it keeps its subscribers for when a file does",
        Kind::Listener | Kind::Emitter => "it does nothing until a file does",
    };
    let warn = |name: &Rc<str>| {
        let message = format!("the game holds the {kind} {}, which no file declares", shown(name));
        let problem = Diagnostic::error(Code::Missing, message).severity(Severity::Warning);
        problem.help(help).about(Subject::new(kind, name))
    };
    names.iter().map(warn).collect()
}
