//! The checks that look across entries and files, and at the game.
//!
//! A load runs the same checks as a tool does with the game's catalogue, so the two agree.

mod conditions;
mod dangling;
mod dead;
mod depth;
mod entries;
mod game;
mod interference;
mod look_alikes;
mod loops;
mod names;
mod relays;
mod responses;
mod values;

use foldhash::HashSet;
pub use game::{Game, Knowledge, Reader};
use names::{Declaration, Names};
use relays::Relays;
use values::Unchecked;

use crate::{
    BUILT_IN_ACTIONS, Code, Diagnostic, Document, Documents, Kind, Location, Severity, SignalDef,
    Subject, files::Head, syntax::Span,
};

/// Every problem of `documents` in this game.
pub fn run(documents: &Documents, game: &Game) -> Vec<Diagnostic> {
    let mut out = documents.problems.clone();
    out.extend(documents.files().flat_map(|file| file.contents.problems.iter().cloned()));
    let actions = game.actions.keys().map(|it| &**it).chain(BUILT_IN_ACTIONS.map(|(it, _)| it));
    let unread = documents.files().filter(|file| file.is_partial());
    let mut checker = Checker {
        documents,
        game,
        assets: Kind::ALL.map(|kind| Names::declared(documents, kind, &mut out)),
        code_signals: game.signals.keys().map(|name| (&**name, ())).collect(),
        payloads: game.payloads.iter().map(|name| (&**name, ())).collect(),
        actions: actions.map(|name| (name, ())).collect(),
        unread_names: unread.flat_map(|file| file.text().split('"')).collect(),
        unchecked: Unchecked::default(),
        out,
    };
    checker.entries();
    checker.missing_for_the_game();
    checker.look_alikes();
    checker.shared_earlier_names();
    let relays = Relays::new(&checker);
    let loops = loops::find(&relays);
    if loops.iter().all(|it| it.severity != Severity::Error) {
        checker.out.extend(depth::find(&relays, game.max_depth));
    }
    checker.out.extend(loops);
    // One mistake can leave much wiring dead.
    if checker.out.iter().all(|it| it.severity != Severity::Error) {
        checker.idle_listeners();
        checker.dead_wiring();
        checker.interference();
    }
    checker.note_unchecked();
    // A mistake in a template's entry is the same for each row.
    let mut seen = HashSet::default();
    checker.out.retain(|it| {
        let place = it.template.as_ref().and(it.location.as_ref());
        place.is_none_or(|at| seen.insert((at.path.clone(), at.span, it.message.clone())))
    });
    checker.out
}

/// An empty name or value stands for one that the parser has complained of already.
struct Checker<'a> {
    documents: &'a Documents,
    game: &'a Game<'a>,
    assets: [Names<'a, Declaration<'a>>; 3],
    code_signals: Names<'a, ()>,
    payloads: Names<'a, ()>,
    actions: Names<'a, ()>,
    /// Whatever is in quotes in a file that could not be read whole, and so may be declared there.
    unread_names: HashSet<&'a str>,
    unchecked: Unchecked<'a>,
    out: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    fn declared(&self, kind: Kind, name: &str) -> Option<Declaration<'a>> {
        self.assets[kind as usize].map.get(name).copied()
    }

    fn declared_signal(&self, name: &str) -> Option<&'a SignalDef> {
        self.declared(Kind::Signal, name).map(|it| &it.file.signals()[it.index as usize])
    }
}

/// The asset being checked.
#[derive(Clone, Copy)]
struct Site<'a> {
    file: &'a Document,
    head: Head<'a>,
    response: Option<usize>,
}

impl<'a> Site<'a> {
    fn new(file: &'a Document, head: Head<'a>) -> Self {
        Self { file, head, response: None }
    }

    /// What tells it from other assets: its name, or the row that made it.
    fn location(&self) -> Location {
        self.file.locate(self.head.row.map_or(self.head.name_at, |row| row.at))
    }

    fn error(&self, span: Span, code: Code, message: impl Into<String>) -> Diagnostic {
        let Head { kind, name, row, .. } = self.head;
        let subject = Subject { response: self.response, ..Subject::new(kind, name) };
        self.file.place(Diagnostic::error(code, message), span, row).about(subject)
    }

    fn warning(&self, span: Span, code: Code, message: impl Into<String>) -> Diagnostic {
        self.error(span, code, message).severity(Severity::Warning)
    }
}
