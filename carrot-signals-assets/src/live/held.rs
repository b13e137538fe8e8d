//! What new files would do to the things that the game is holding.

use std::rc::Rc;

use callback_core::Context;
use foldhash::HashSet;

use super::{handle::Asset, library::Core, registry::Registry, signal::LiveSignal};
use crate::{
    Code, Diagnostic, Document, Documents, Kind, Origin, Severity, SignalDef, Subject, text::shown,
};

impl<C: Context + ?Sized> Core<C> {
    pub fn check_held(&self, documents: &Documents) -> Vec<Diagnostic> {
        let signals = self.signals.borrow();
        let held = signals.values().filter(|signal| signal.is_needed());
        let mut held: HashSet<_> = held.map(|signal| signal.name.clone()).collect();
        let mut out = Vec::new();
        for file in documents.files().filter(|_| !held.is_empty()) {
            let defs = file.signals().iter().filter(|def| held.contains(&def.name));
            out.extend(defs.filter_map(|def| changed(&signals[&def.name], def, file)));
        }
        held.retain(|name| signals[name].origin.get() != Origin::Code);
        if documents.files().all(|file| !file.is_partial()) {
            let listeners = held_names(&self.listeners.borrow(), |it| &it.name);
            let emitters = held_names(&self.emitters.borrow(), |it| &it.name);
            for (kind, names) in Kind::ALL.into_iter().zip([held, listeners, emitters]) {
                out.extend(missing(documents, kind, names));
            }
        }
        out
    }
}

fn changed<C: Context + ?Sized>(
    signal: &LiveSignal<C>,
    def: &SignalDef,
    file: &Document,
) -> Option<Diagnostic> {
    let (name, payload) = (shown(&def.name), &signal.payload.name);
    let (message, at) = if *payload != def.payload && !def.payload.is_empty() {
        if signal.origin.get() == Origin::Code {
            // The checks that tools share have reported it.
            return None;
        }
        (format!("the game is using {name} with the payload {}", shown(payload)), def.payload_at)
    } else if signal.is_read.get() && def.initial.is_none() {
        (format!("the game is reading the value of {name}, which needs an `initial`"), def.name_at)
    } else {
        return None;
    };
    let problem = Diagnostic::error(Code::Retyped, message)
        .at(file.locate(at))
        .help("change it back, or change the game's code and restart it");
    Some(problem.about(Subject::new(Kind::Signal, &def.name)))
}

fn held_names<T: Asset>(registry: &Registry<T>, name_of: fn(&T) -> &Rc<str>) -> HashSet<Rc<str>> {
    registry.known().filter(|it| it.is_held()).map(|it| name_of(it).clone()).collect()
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
