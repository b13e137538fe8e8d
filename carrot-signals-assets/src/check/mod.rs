//! The checks that look across entries and files, and at the game.

mod game;
mod loops;
mod names;

use std::collections::BTreeSet;

use foldhash::HashSet;
pub(crate) use game::{Game, Knowledge};
use names::{Declaration, Names};

use crate::{
    BUILT_IN_ACTIONS, Code, Diagnostic, Document, Documents, EmitterDef, Kind, ListenerDef,
    Literal, ResponseDef, Severity, SignalDef, Subject,
    files::BuiltIn,
    payload::{NO_PAYLOAD, ValueType, example},
    syntax::Span,
    text::{listed, shown},
};

pub(crate) fn run(documents: &Documents, game: &Game) -> Vec<Diagnostic> {
    let mut out = documents.problems.clone();
    out.extend(documents.files().flat_map(|file| file.contents.problems.iter().cloned()));
    let partial = documents.files().filter(|file| file.contents.is_partial);
    let actions = game.actions.keys().map(|it| &**it).chain(BUILT_IN_ACTIONS.map(|(it, _)| it));
    let mut checker = Checker {
        game,
        assets: Kind::ALL.map(|kind| Names::declared(documents, kind, &mut out)),
        code_signals: game.signals.iter().map(|(name, payload)| (&**name, &**payload)).collect(),
        payloads: game.payloads.keys().map(|name| (&**name, ())).collect(),
        actions: actions.map(|name| (name, ())).collect(),
        maybe_declared: partial.flat_map(|file| possible_names(file.text())).collect(),
        unchecked: Default::default(),
        out,
    };
    for file in documents.files() {
        let at = |kind, name| Site { file, kind, name, response: None };
        file.signals().iter().for_each(|it| checker.signal(at(Kind::Signal, &it.name), it));
        file.listeners().iter().for_each(|it| checker.listener(at(Kind::Listener, &it.name), it));
        file.emitters().iter().for_each(|it| checker.emitter(at(Kind::Emitter, &it.name), it));
    }
    checker.note_unchecked();
    let Checker { assets, mut out, .. } = checker;
    out.extend(loops::find(documents, |kind, name| {
        let Declaration { file, index, .. } = assets[kind as usize].map.get(name)?;
        Some(match kind {
            Kind::Listener => &file.listeners()[*index as usize].signal,
            _ => &file.emitters()[*index as usize].signal,
        })
    }));
    out
}

/// What stands between two quotes and is not plainly a reference.
fn possible_names(text: &str) -> impl Iterator<Item = &str> {
    let is_reference =
        |before: &str| ["signal:", "with:"].iter().any(|it| before.trim_end().ends_with(it));
    let pieces = text.split('"');
    pieces
        .clone()
        .zip(pieces.skip(1))
        .filter(move |(before, _)| !is_reference(before))
        .map(|(_, it)| it)
}

/// The entry being checked.
#[derive(Clone, Copy)]
struct Site<'a> {
    file: &'a Document,
    kind: Kind,
    name: &'a str,
    response: Option<usize>,
}

impl Site<'_> {
    fn error(&self, span: Span, code: Code, message: String) -> Diagnostic {
        let subject = Subject { response: self.response, ..Subject::new(self.kind, self.name) };
        Diagnostic::error(code, message).at(self.file.locate(span)).about(subject)
    }
}

#[derive(Default)]
struct Unchecked<'a> {
    actions: BTreeSet<&'a str>,
    payloads: BTreeSet<&'a str>,
}

/// An empty name stands for one that the parser has complained of already.
struct Checker<'a> {
    game: &'a Game,
    assets: [Names<'a, Declaration<'a>>; 3],
    code_signals: Names<'a, &'a str>,
    payloads: Names<'a, ()>,
    actions: Names<'a, ()>,
    /// The strings of half-read files, so that one slip does not make all their names dangle.
    maybe_declared: HashSet<&'a str>,
    unchecked: Unchecked<'a>,
    out: Vec<Diagnostic>,
}

impl<'a> Checker<'a> {
    fn signal(&mut self, site: Site, signal: &'a SignalDef) {
        let (payload, span) = (&*signal.payload, signal.payload_at);
        if let Some(coded) = self.code_signals.map.get(site.name).filter(|it| **it != payload) {
            let message =
                format!("the game makes {} with the payload {}", shown(site.name), shown(coded));
            self.out.push(site.error(span, Code::Retyped, message));
        } else if payload.is_empty() || self.payloads.map.contains_key(payload) {
        } else if self.game.knowledge == Knowledge::Nothing {
            self.unchecked.payloads.insert(payload);
        } else {
            let message = format!("unknown payload type {}", shown(payload));
            let problem = site.error(span, Code::UnknownPayload, message);
            let problem = problem.suggest(self.payloads.closest(payload));
            self.out.push(problem.help("the game adds its own types with `register_payload`"));
        }
    }

    fn listener(&mut self, site: Site, listener: &'a ListenerDef) {
        let payload = self.payload_of(site, &listener.signal, listener.signal_at);
        for (position, response) in listener.responses.iter().enumerate() {
            let site = Site { response: Some(position), ..site };
            match BuiltIn::named(&response.action) {
                Some(built_in) => self.built_in(site, built_in, response),
                None => self.action(site, response, payload),
            }
            if response.target_of(BuiltIn::Disable) == Some(site.name)
                && position + 1 < listener.responses.len()
            {
                let message = "this disables its own listener, so the later responses never run";
                let problem = site.error(response.action_at, Code::Unreachable, message.into());
                self.out
                    .push(problem.severity(Severity::Warning).help("make it the last response"));
            }
        }
    }

    fn built_in(&mut self, site: Site, built_in: BuiltIn, response: &ResponseDef) {
        let (kind, span) = (built_in.target_kind(), response.with_at);
        match response.target() {
            Some((_, name)) if self.assets[kind as usize].map.contains_key(name) => {}
            Some((_, name)) => self.dangling(site, kind, name, span),
            None => {
                let message =
                    format!("`{}` needs the name of the {kind} to work on", built_in.name());
                let code =
                    if response.with.is_some() { Code::WrongType } else { Code::MissingField };
                self.out.push(
                    site.error(span, code, message).help(format!("write `with: \"my_{kind}\"`")),
                );
            }
        }
    }

    fn action(&mut self, site: Site, response: &'a ResponseDef, given: Option<&str>) {
        let (action, game) = (&*response.action, self.game);
        let Some((taken, value_type)) = game.actions.get(action) else {
            self.unknown_action(site, action, response.action_at);
            return response.with.iter().for_each(|with| self.syntax(site, with, response.with_at));
        };
        match (&response.with, given) {
            (Some(with), _) => self.value(site, with, response.with_at, taken, *value_type),
            (None, Some(given)) if **taken != *given && **taken != *NO_PAYLOAD => {
                let (action, taken, given) = (shown(action), shown(taken), shown(given));
                let message =
                    format!("{action} takes {taken}, but the signal's payload is {given}");
                let problem = site.error(response.action_at, Code::WrongType, message);
                self.out.push(problem.help("give it a fixed value, using `with:`"));
            }
            _ => {}
        }
    }

    fn unknown_action(&mut self, site: Site, action: &'a str, span: Span) {
        let severity = match self.game.knowledge {
            _ if action.is_empty() => return,
            Knowledge::Nothing if !action.starts_with("carrot.") => {
                self.unchecked.actions.insert(action);
                return;
            }
            Knowledge::Running if !action.starts_with("carrot.") => Severity::Warning,
            _ => Severity::Error,
        };
        let problem =
            site.error(span, Code::UnknownAction, format!("unknown action {}", shown(action)));
        let problem = problem.severity(severity).suggest(self.actions.closest(action));
        self.out.push(problem.help("the game adds actions with `register_action`"));
    }

    fn emitter(&mut self, site: Site, emitter: &'a EmitterDef) {
        let span = emitter.value_at;
        match (self.payload_of(site, &emitter.signal, emitter.signal_at), &emitter.value) {
            (Some(payload), Some(value)) => {
                self.value(site, value, span, payload, self.game.value_type(payload));
            }
            (None, Some(value)) => self.syntax(site, value, span),
            (Some(NO_PAYLOAD) | None, None) => {}
            (Some(payload), None) => {
                let message = format!("this emitter needs a `value` of type {}", shown(payload));
                let help = format!("add `value: {}`", example(payload).unwrap_or("…"));
                self.out.push(site.error(span, Code::MissingField, message).help(help));
            }
        }
    }

    fn value(
        &mut self,
        site: Site,
        value: &Literal,
        span: Span,
        payload: &'a str,
        of: Option<ValueType>,
    ) {
        let Some(value_type) = of else {
            self.unchecked.payloads.insert(payload);
            return self.syntax(site, value, span);
        };
        let Err(error) = (value_type.decode)(value) else { return };
        let problem = if payload == NO_PAYLOAD {
            site.error(span, Code::WrongType, "no value is taken here".into()).help("remove it")
        } else {
            let message = format!("this is not a value of type {}: {error}", shown(payload));
            let help = example(payload).map(|example| format!("one is written like `{example}`"));
            Diagnostic { help, ..site.error(span, Code::WrongType, message) }
        };
        self.out.push(problem);
    }

    /// All that can be said of a value whose type is not known.
    fn syntax(&mut self, site: Site, value: &Literal, span: Span) {
        if let Err(error) = value.check_syntax() {
            self.out.push(site.error(span, Code::Syntax, format!("this is not a value: {error}")));
        }
    }

    fn payload_of(&mut self, site: Site, signal: &str, span: Span) -> Option<&'a str> {
        let payload = match self.assets[Kind::Signal as usize].map.get(signal) {
            Some(declared) => Some(&*declared.file.signals()[declared.index as usize].payload),
            None => self.code_signals.map.get(signal).copied(),
        };
        if payload.is_none() && !signal.is_empty() {
            self.dangling(site, Kind::Signal, signal, span);
        }
        let may_exist =
            |it| self.game.knowledge == Knowledge::Nothing || self.payloads.map.contains_key(it);
        payload.filter(|payload| !payload.is_empty() && may_exist(*payload))
    }

    fn dangling(&mut self, site: Site, kind: Kind, name: &str, span: Span) {
        if self.maybe_declared.contains(name) {
            return;
        }
        let coded = || self.code_signals.closest(name).filter(|_| kind == Kind::Signal);
        let meant = self.assets[kind as usize].closest(name).or_else(coded);
        let problem =
            site.error(span, Code::Dangling, format!("there is no {kind} named {}", shown(name)));
        self.out.push(problem.suggest(meant).help(format!("declare it under `{}`", kind.list())));
    }

    fn note_unchecked(&mut self) {
        const SHOWN: usize = 8;
        let (payloads, help) = match self.game.knowledge {
            Knowledge::Running => return,
            Knowledge::Catalogue => {
                ("the values of these types", "the game checks them as it loads")
            }
            Knowledge::Nothing => {
                ("these payload types", "export the game's catalogue to have them checked")
            }
        };
        let Unchecked { actions, payloads: types } = &self.unchecked;
        for (what, names) in [("these actions", actions), (payloads, types)] {
            let more = (names.len() > SHOWN).then(|| format!("and {} more", names.len() - SHOWN));
            let list = listed(names.iter().take(SHOWN).map(|name| shown(name)).chain(more));
            let note =
                Diagnostic::error(Code::Unchecked, format!("could not check {what}: {list}"));
            self.out.extend((!names.is_empty()).then(|| note.severity(Severity::Note).help(help)));
        }
    }
}
