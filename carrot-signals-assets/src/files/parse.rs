//! Reading one file's entries, and going on after each mistake.

use std::{borrow::Cow, rc::Rc, time::Duration};

use foldhash::HashSet;
use ron::extensions::Extensions;

use super::{BuiltIn, document::Contents};
use crate::{
    Code, Comparison, ConditionDef, Diagnostic, Document, EmitterDef, FORMAT_VERSION, Kind,
    ListenerDef, Literal, ResponseDef, SignalDef, Subject,
    diagnostic::Suggester,
    payload::{NO_PAYLOAD, canonical},
    syntax::{Flaw, Item, Shape, Span, Tree, conflict_markers, unix_newlines},
    text::{listed, printable, shown, shown_path},
};

/// Past this a file is hardly wiring at all, and its problems would take far more memory than it does.
const MOST_PROBLEMS: usize = 100_000;
/// Each problem names its asset, so this bounds their size too.
const MAX_NAME_BYTES: usize = 1024;
/// About 30 years, which leaves a clock in 64 bits of nanoseconds room to add it.
const MOST_SECONDS: f64 = 1e9;

pub(super) fn contents(file: &Document) -> Contents {
    // Both sides are in the text, so any other problem would only be a symptom.
    let conflict = |marker| {
        Diagnostic::error(
            Code::MergeConflict,
            "this marks a merge conflict that has not been resolved",
        )
        .at(file.locate(marker))
        .help(
            "keep the lines that you want, and delete the `<<<<<<<`, `=======` and `>>>>>>>` lines",
        )
    };
    let problems =
        Vec::from_iter(conflict_markers(file.text()).into_iter().take(MOST_PROBLEMS).map(conflict));
    if !problems.is_empty() {
        return Contents { problems, is_partial: true, ..Contents::default() };
    }
    match Tree::new(file.text()) {
        Ok(tree) => Parser::new(file, &tree).read(Parser::file),
        Err(flaw) => {
            let tree = Tree::salvage(if flaw.is_too_deep { "" } else { file.text() });
            Parser::new(file, &tree).read(|parser| parser.wreck(flaw))
        }
    }
}

fn diagnose(file: &Document, flaw: Flaw) -> Diagnostic {
    let code = if flaw.is_too_deep { Code::Limit } else { Code::Syntax };
    let related = flaw.cause.map(|(caption, span)| (caption, file.locate(span)));
    Diagnostic { related, ..Diagnostic::error(code, flaw.message).at(file.locate(flaw.span)) }
}

/// Where a field's value is, or `otherwise` if it was left out.
fn place(field: Option<Item>, otherwise: Span) -> Span {
    field.map_or(otherwise, |field| field.value)
}

struct Parser<'a> {
    file: &'a Document,
    tree: &'a Tree<'a>,
    extensions: Extensions,
    /// One copy of each payload, action and group name.
    shared: HashSet<Rc<str>>,
    out: Contents,
}

impl<'a> Parser<'a> {
    fn new(file: &'a Document, tree: &'a Tree<'a>) -> Self {
        let (extensions, shared) = (Extensions::empty(), HashSet::default());
        Self { file, tree, extensions, shared, out: Contents::default() }
    }

    fn read(mut self, read: impl FnOnce(&mut Self)) -> Contents {
        read(&mut self);
        if self.is_full() {
            let path = shown_path(self.file.path());
            let message = format!("{path} has too many problems to show them all");
            self.out.problems.push(Diagnostic::error(Code::Limit, message));
        }
        self.out
    }

    /// Reads the entries that `flaw` has left whole, so that it does not hide their problems.
    fn wreck(&mut self, flaw: Flaw) {
        self.sound(Err(flaw));
        self.out.is_partial = true;
        if let Some(Ok(root)) = self.tree.top_level().next() {
            self.extensions = self.extensions_before(&root).unwrap_or(Extensions::empty());
        }
        for (list, entry) in self.tree.whole_entries(&Kind::ALL.map(Kind::list)) {
            match Kind::ALL[list] {
                Kind::Signal => self.signal(&entry, 0).map(|it| self.out.signals.push(it)),
                Kind::Listener => self.listener(&entry, 0).map(|it| self.out.listeners.push(it)),
                Kind::Emitter => self.emitter(&entry, 0).map(|it| self.out.emitters.push(it)),
            };
        }
    }

    fn extensions_before(&self, root: &Item) -> Result<Extensions, ron::Error> {
        let head = unix_newlines(&self.tree.text[..root.span().start as usize]);
        ron::Deserializer::from_str(&head).map(|it| it.extensions()).map_err(|error| error.code)
    }

    fn file(&mut self) {
        let mut items = self.tree.top_level();
        let Some(root) = items.next().and_then(|root| self.sound(root)) else { return };
        match self.extensions_before(&root) {
            Ok(extensions) => self.extensions = extensions,
            Err(error) => {
                let message = format!("bad attribute: {}", printable(&error.to_string()));
                self.error(Code::Syntax, message, Span::new(0, root.span().start as usize));
            }
        }
        if root.key.is_some() || root.shape != Shape::Round {
            return self.expected("`(` around the whole file", root.span());
        }
        if self.is_newer(&root) {
            return;
        }
        let mut extras = items.map(|it| it.map_or_else(|flaw| flaw.span, |item| item.span()));
        if let Some(extra) = extras.find(|span| *span != root.value) {
            self.expected("the file to end after its `)`", extra);
        }
        let [_, signals, listeners, emitters] =
            self.fields(&root, ["version", "signals", "listeners", "emitters"], 0);
        self.out.signals = self.list(signals, Self::signal);
        self.out.listeners = self.list(listeners, Self::listener);
        self.out.emitters = self.list(emitters, Self::emitter);
    }

    /// A newer format may mean anything by the rest, so that goes unjudged.
    fn is_newer(&mut self, root: &Item) -> bool {
        let Some(field) = self.tree.field(root, "version") else { return false };
        let span = self.tree.without_some(field).value;
        match ron::from_str::<u64>(self.tree.slice(span)) {
            Ok(version) if version > FORMAT_VERSION.into() => {
                let message = format!(
                    "this file is of format version {version}, and this release reads up to {FORMAT_VERSION}"
                );
                let problem = Diagnostic::error(Code::NewerVersion, message);
                self.push(problem.help("update the game and its tools"), span);
                self.out.is_partial = true;
                return true;
            }
            Ok(1..) => {}
            _ => self.expected("a version such as `1`", span),
        }
        false
    }

    fn signal(&mut self, entry: &Item, _: usize) -> Option<SignalDef> {
        let first_problem = self.out.problems.len();
        let [name, payload, description, initial] =
            self.fields(entry, ["name", "payload", "description", "initial"], 1);
        let name = self.name(name);
        let (payload, payload_at) = match payload {
            Some(_) => self.name(payload).unwrap_or_default(),
            None => (NO_PAYLOAD.into(), entry.value),
        };
        let description = description.and_then(|it| self.string(&it)).unwrap_or_default();
        let description = if description.is_empty() { self.share("") } else { description.into() };
        let (name, name_at) = self.blame(Kind::Signal, name, first_problem)?;
        let payload = self.share(canonical(&payload));
        let (initial_at, initial) = (place(initial, name_at), self.literal(initial));
        Some(SignalDef { name, payload, description, initial, name_at, payload_at, initial_at })
    }

    fn listener(&mut self, entry: &Item, _: usize) -> Option<ListenerDef> {
        let first_problem = self.out.problems.len();
        let names = ["name", "signal", "enabled", "group", "when", "once", "cooldown", "responses"];
        let [name, signal, enabled, group, when, once, cooldown, responses] =
            self.fields(entry, names, 2);
        let [group_at, cooldown_at] = [group, cooldown].map(|it| place(it, entry.value));
        let name = self.name(name);
        let (signal, signal_at) = self.name(signal).unwrap_or_default();
        let enabled = enabled.is_none_or(|it| self.boolean(&it));
        let group = self.name(group).map(|(group, _)| self.share(&group));
        let when = self.list(when, Self::condition);
        let once = once.is_some_and(|it| self.boolean(&it));
        let cooldown = self.seconds(cooldown).filter(|it| !it.is_zero());
        let responses = self.list(responses, Self::response);
        let (name, name_at) = self.blame(Kind::Listener, name, first_problem)?;
        let signal = signal.into();
        Some(ListenerDef {
            name,
            signal,
            enabled,
            group,
            when,
            once,
            cooldown,
            responses,
            name_at,
            signal_at,
            group_at,
            cooldown_at,
        })
    }

    /// A faulty condition is kept, so that positions count as they do in the text.
    fn condition(&mut self, entry: &Item, _: usize) -> Option<ConditionDef> {
        let first_problem = self.out.problems.len();
        let [a, b, c, d, e, f] = Comparison::ALL.map(Comparison::field);
        let [signal, tests @ ..] = self.fields(entry, ["signal", a, b, c, d, e, f], 0);
        let mut tests =
            Comparison::ALL.into_iter().zip(tests).filter_map(|(it, at)| Some((it, at?)));
        let test = tests.next();
        if let Some((_, second)) = tests.next() {
            let problem = Diagnostic::error(Code::WrongType, "a condition makes one comparison");
            self.push(problem.help("write two, as in `[(above: 0), (below: 20)]`"), second.span());
        } else if test.is_none() && self.out.problems.len() == first_problem {
            let problem = Diagnostic::error(Code::MissingField, "this condition compares nothing");
            let fields = listed(Comparison::ALL.map(|it| shown(it.field())));
            self.push(problem.help(format!("add one of {fields}")), entry.value);
        }
        let (comparison, value) = test.unzip();
        Some(ConditionDef {
            signal: signal.map(|_| self.name(signal).unwrap_or_default().0.into()),
            comparison: comparison.unwrap_or(Comparison::Is),
            value: self.literal(value).unwrap_or_else(|| Literal::written("", self.extensions)),
            signal_at: place(signal, entry.value),
            value_at: place(value, entry.value),
        })
    }

    /// A faulty response is kept, so that positions count as they do in the text.
    fn response(&mut self, entry: &Item, position: usize) -> Option<ResponseDef> {
        let first_problem = self.out.problems.len();
        let [action, with, delay] = self.fields(entry, ["action", "with", "delay"], 1);
        let (action, action_at) = self.name(action).unwrap_or_default();
        let (delay_at, delay) = (place(delay, action_at), self.seconds(delay));
        let mut with_at = place(with, action_at);
        let built_in = BuiltIn::named(&action).and_then(|built_in| {
            let target = with.map(|with| self.tree.without_some(with))?;
            with_at = target.value;
            Some((built_in, self.read_string(&target).ok()?.into()))
        });
        for problem in &mut self.out.problems[first_problem..] {
            problem.subject =
                Some(Subject { response: Some(position), ..Subject::new(Kind::Listener, "") });
        }
        let (action, with) = (self.share(&action), self.literal(with));
        Some(ResponseDef { action, with, delay, built_in, action_at, with_at, delay_at })
    }

    fn emitter(&mut self, entry: &Item, _: usize) -> Option<EmitterDef> {
        let first_problem = self.out.problems.len();
        let [name, signal, value, add] = self.fields(entry, ["name", "signal", "value", "add"], 2);
        if let (Some(_), Some(add)) = (value, add) {
            let problem = Diagnostic::error(
                Code::WrongType,
                "an emitter has a `value` or an `add`, not both",
            );
            self.push(problem.help("remove one of them"), add.span());
        }
        let name = self.name(name);
        let (signal, signal_at) = self.name(signal).unwrap_or_default();
        let (name, name_at) = self.blame(Kind::Emitter, name, first_problem)?;
        let value_at = place(add.or(value), name_at);
        let (signal, value, add) = (signal.into(), self.literal(value), self.literal(add));
        Some(EmitterDef { name, signal, value, add, name_at, signal_at, value_at })
    }

    /// Lays the entry's problems at its door, now that its name is known.
    fn blame(
        &mut self,
        kind: Kind,
        name: Option<(Cow<str>, Span)>,
        first_problem: usize,
    ) -> Option<(Rc<str>, Span)> {
        for problem in &mut self.out.problems[first_problem..] {
            let response = problem.subject.take().and_then(|subject| subject.response);
            problem.subject =
                name.as_ref().map(|(name, _)| Subject { response, ..Subject::new(kind, name) });
        }
        self.out.is_partial |= name.is_none();
        name.map(|(name, span)| (name.into(), span))
    }

    fn list<D>(
        &mut self,
        list: Option<Item>,
        read: fn(&mut Self, &Item, usize) -> Option<D>,
    ) -> Vec<D> {
        let Some(list) = list else { return Vec::new() };
        if !list.is_list() {
            self.expected("a list in `[` and `]`", list.value);
            return Vec::new();
        }
        let mut defs = Vec::with_capacity(self.tree.inside(&list).count());
        for entry in self.tree.inside(&list) {
            match self.sound(entry) {
                Some(entry) if entry.key.is_none() && entry.shape == Shape::Round => {
                    defs.extend(read(self, &entry, defs.len()));
                }
                Some(other) => self.expected("an entry in `(` and `)`", other.span()),
                None => {}
            }
        }
        defs
    }

    /// The values of the fields called `names`, of which the first `required` must be there.
    fn fields<const N: usize>(
        &mut self,
        entry: &Item,
        names: [&'static str; N],
        required: usize,
    ) -> [Option<Item>; N] {
        let mut values = [None; N];
        let mut keys = [None; N];
        let mut misspelt = Vec::new();
        for field in self.tree.inside(entry) {
            let Some(field) = self.sound(field) else { continue };
            let Some(key) = field.key else {
                self.expected("`field: value`", field.value);
                let written = self.tree.slice(field.value);
                misspelt.extend(names.iter().filter(|name| written.starts_with(**name)));
                continue;
            };
            let name = self.tree.key(key);
            let Some(index) = names.iter().position(|it| *it == name) else {
                misspelt.extend(self.unknown_field(key, &names));
                continue;
            };
            if let Some(first) = keys[index] {
                let problem =
                    Diagnostic::error(Code::Duplicate, format!("`{name}` is given twice"));
                self.push(problem.related("first given here", self.file.locate(first)), key);
                self.out.is_partial = true;
                continue;
            }
            keys[index] = Some(key);
            // A game's own value may well be an `Option`, or a variant called `None`.
            values[index] = match name {
                "with" | "value" | "initial" | "is" | "is_not" => Some(field),
                _ if self.tree.slice(field.value) == "None" => None,
                _ => Some(self.tree.without_some(field)),
            };
        }
        for (name, value) in names.iter().zip(&values).take(required) {
            if value.is_none() && !misspelt.contains(name) {
                let message = format!("this entry needs the field `{name}`");
                self.error(Code::MissingField, message, entry.value);
            }
        }
        values
    }

    /// Returns the field that was probably meant.
    fn unknown_field(&mut self, key: Span, names: &[&'static str]) -> Option<&'static str> {
        let name = self.tree.slice(key);
        let meant = Suggester::new(names.iter().copied()).closest(name.trim_matches('"'));
        let problem =
            Diagnostic::error(Code::UnknownField, format!("unknown field {}", shown(name)));
        let known = format!("the fields here are {}", listed(names.iter().map(|it| shown(it))));
        self.push(problem.suggest(meant).help(known), key);
        self.out.is_partial |= names.contains(&"signals");
        meant
    }

    fn name(&mut self, item: Option<Item>) -> Option<(Cow<'a, str>, Span)> {
        let item = item?;
        let name = self.string(&item)?;
        if name.is_empty() {
            self.error(Code::WrongType, "a name cannot be empty".into(), item.value);
            return None;
        }
        if name.len() > MAX_NAME_BYTES {
            let message = format!("a name cannot be longer than {MAX_NAME_BYTES} bytes");
            self.error(Code::Limit, message, item.value);
            return None;
        }
        Some((name, item.value))
    }

    fn string(&mut self, item: &Item) -> Option<Cow<'a, str>> {
        self.read_string(item).map_err(|problem| self.push(*problem, item.value)).ok()
    }

    fn read_string(&self, item: &Item) -> Result<Cow<'a, str>, Box<Diagnostic>> {
        let written = self.tree.slice(item.value);
        if item.shape != Shape::String {
            let problem =
                Diagnostic::error(Code::WrongType, "expected text in straight double quotes");
            let quoted = format!("\"{}\"", written.trim_matches(['\'', '“', '”', '„', '‘', '’']));
            return Err(problem.suggest((item.shape == Shape::Word).then_some(&quoted)).into());
        }
        if written.starts_with('"') && !written.bytes().any(|byte| matches!(byte, b'\\' | b'\r')) {
            return Ok(written[1..written.len() - 1].into());
        }
        ron::from_str::<String>(&unix_newlines(written)).map(Cow::Owned).map_err(|error| {
            let problem = Diagnostic::error(Code::Syntax, printable(&error.code.to_string()));
            problem.help("write `\\\\` for a backslash").into()
        })
    }

    fn boolean(&mut self, item: &Item) -> bool {
        let written = self.tree.slice(item.value);
        written.parse().unwrap_or_else(|_| {
            let meant = Suggester::new(["true", "false"]).closest(written.trim_matches('"'));
            let problem = Diagnostic::error(Code::WrongType, "expected `true` or `false`");
            self.push(problem.suggest(meant), item.value);
            true
        })
    }

    fn seconds(&mut self, item: Option<Item>) -> Option<Duration> {
        let span = item?.value;
        let message = match ron::from_str::<f64>(self.tree.slice(span)) {
            Ok(seconds) if seconds < 0.0 => "a time cannot be negative",
            Ok(seconds) if seconds <= MOST_SECONDS => {
                return Some(Duration::from_secs_f64(seconds.abs()));
            }
            Ok(seconds) if seconds.is_infinite() => "a time cannot be infinite",
            Ok(seconds) if seconds.is_finite() => "a time cannot be over a billion seconds",
            _ => "expected a number of seconds",
        };
        self.push(
            Diagnostic::error(Code::WrongType, message)
                .help("a time is written like `2` or `0.25`"),
            span,
        );
        None
    }

    fn literal(&self, item: Option<Item>) -> Option<Literal> {
        item.map(|item| Literal::written(self.tree.slice(item.value), self.extensions))
    }

    fn share(&mut self, text: &str) -> Rc<str> {
        self.shared.get(text).cloned().unwrap_or_else(|| {
            let text = Rc::<str>::from(text);
            self.shared.insert(text.clone());
            text
        })
    }

    fn sound(&mut self, item: Result<Item, Flaw>) -> Option<Item> {
        match item {
            Ok(item) => return Some(item),
            Err(_) if self.is_full() => {}
            Err(flaw) => self.out.problems.push(diagnose(self.file, flaw)),
        }
        None
    }

    fn expected(&mut self, what: &str, found: Span) {
        self.out.is_partial = true;
        let mut problem = Diagnostic::error(Code::Syntax, format!("expected {what}"));
        problem.help = match self.tree.slice(found).as_bytes() {
            [b'#' | b';', ..] | [b'-', b'-', ..] => Some("a comment starts with `//`".into()),
            [b'0'..=b'9', ..] if what.contains("field") => {
                Some("a decimal is written like `0.5`, and a vector like `(1, 2)`".into())
            }
            _ => None,
        };
        self.push(problem, found);
    }

    fn error(&mut self, code: Code, message: String, span: Span) {
        self.push(Diagnostic::error(code, message), span);
    }

    fn push(&mut self, problem: Diagnostic, span: Span) {
        if !self.is_full() {
            self.out.problems.push(problem.at(self.file.locate(span)));
        }
    }

    fn is_full(&self) -> bool {
        self.out.problems.len() >= MOST_PROBLEMS
    }
}
