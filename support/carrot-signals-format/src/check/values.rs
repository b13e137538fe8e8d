//! Whether a value is of its type, whether the game can keep it, and what could not be told.

use std::collections::BTreeSet;

use super::{Checker, Knowledge, Reader, Site};
use crate::{
    Code, Diagnostic, Literal, Severity,
    payload::{NO_PAYLOAD, example, is_number},
    syntax::Span,
    text::{listed, shown},
};

#[derive(Default)]
pub(super) struct Unchecked<'a> {
    pub actions: BTreeSet<&'a str>,
    pub payloads: BTreeSet<&'a str>,
    /// The fields that need the clock.
    times: BTreeSet<&'a str>,
}

impl<'a> Checker<'a> {
    /// Returns whether nothing was found wrong with it.
    pub(super) fn value(
        &mut self,
        site: Site,
        value: &Literal,
        span: Span,
        payload: &'a str,
    ) -> bool {
        let Some(reader) = self.game.readers.get(payload) else {
            let before = self.out.len();
            self.unchecked.payloads.insert(payload);
            self.syntax(site, value, span);
            return self.out.len() == before;
        };
        if matches!(reader, Reader::Shape(shape) if !shape.is_complete()) {
            self.unchecked.payloads.insert(payload);
        }
        let Err(error) = reader.check(value) else { return true };
        self.out.push(if payload == NO_PAYLOAD {
            site.error(span, Code::WrongType, "no value is taken here").help("remove it")
        } else {
            let message = format!("this is not a value of type {}: {error}", shown(payload));
            let example = example(payload).map(String::from).or_else(|| match reader {
                Reader::Shape(shape) => shape.starting_value(),
                Reader::Rust { .. } => None,
            });
            let help = example.map(|example| format!("one is written like {}", shown(&example)));
            let fix = match reader {
                Reader::Shape(shape) => shape.respelt(value, &site.file.text()[span.range()]),
                Reader::Rust { .. } => None,
            };
            Diagnostic { help, fix, ..site.error(span, Code::WrongType, message) }
        });
        false
    }

    pub(super) fn syntax(&mut self, site: Site, value: &Literal, span: Span) {
        if let Err(error) = value.check_syntax() {
            self.out.push(site.error(span, Code::Syntax, format!("this is not a value: {error}")));
        }
    }

    pub(super) fn needs_storing(&mut self, site: Site, span: Span, payload: &str, to_be: &str) {
        if self.game.unstorable.contains(payload) {
            let message = format!("a value of type {} cannot be {to_be}", shown(payload));
            let help = "the game must register the type with `register_stored_payload`, \
                        which needs `Clone`, `PartialEq` and `Serialize`";
            self.out.push(site.error(span, Code::NotStorable, message).help(help));
        }
    }

    pub(super) fn needs_memory(&mut self, site: Site, span: Span, signal: &str, reader: &str) {
        if self.declared_signal(signal).is_none_or(|it| it.initial.is_none()) {
            let message =
                format!("{reader} needs the value of {}, which has no `initial`", shown(signal));
            let help = "declare the signal with an `initial`, so that it remembers its value";
            self.out.push(site.error(span, Code::NotRemembered, message).help(help));
        }
    }

    /// Returns whether `signal` carries a number.
    pub(super) fn can_add(
        &mut self,
        site: Site,
        span: Span,
        signal: &str,
        payload: &str,
        adder: &str,
    ) -> bool {
        if is_number(payload) {
            self.needs_memory(site, span, signal, adder);
            return true;
        }
        let (signal, payload) = (shown(signal), shown(payload));
        let message = format!(
            "{adder} needs an `int` or a `float`, but the payload of {signal} is {payload}"
        );
        self.out.push(site.error(span, Code::WrongType, message));
        false
    }

    pub(super) fn amount(&mut self, site: Site, amount: &Literal, span: Span, payload: &'a str) {
        let is_finite = || payload != "float" || amount.parse().is_ok_and(f32::is_finite);
        if self.value(site, amount, span, payload) && !is_finite() {
            let message = "adding needs a finite number, or the value is lost for good";
            self.out.push(site.error(span, Code::WrongType, message));
        }
    }

    /// Only the first place is reported, since one line of the game mends them all.
    pub(super) fn needs_clock(&mut self, site: Site, span: Span, field: &'static str) {
        if self.game.has_clock == Some(false) && self.unchecked.times.is_empty() {
            let message = format!("`{field}` needs time, and the game has not taken the clock");
            let help =
                "the game must call `library.clock()` before it loads, and advance that each frame";
            self.out.push(site.error(span, Code::NoClock, message).help(help));
        }
        self.unchecked.times.insert(field);
    }

    pub(super) fn note_unchecked(&mut self) {
        const SHOWN: usize = 8;
        let (payloads, help) = match self.game.knowledge {
            Knowledge::Running => return,
            Knowledge::Catalogue => (
                "all the rules of these types",
                "they read themselves in their own way; the game checks them as it loads",
            ),
            Knowledge::OldCatalogue => {
                let help = "export the game's catalogue again to have them checked";
                let note = Diagnostic::error(Code::Unchecked, "could not check the game's lookups");
                self.out.push(note.severity(Severity::Note).help(help));
                ("the values of these types", help)
            }
            Knowledge::Nothing => {
                ("these payload types", "export the game's catalogue to have them checked")
            }
        };
        let Unchecked { actions, payloads: types, times } = &self.unchecked;
        let times =
            self.game.has_clock.is_none().then_some(("that the game has the clock for", times));
        for (what, names) in
            [("these actions", actions), (payloads, types)].into_iter().chain(times)
        {
            let more = (names.len() > SHOWN).then(|| format!("and {} more", names.len() - SHOWN));
            let list = listed(names.iter().take(SHOWN).map(|name| shown(name)).chain(more));
            let note =
                Diagnostic::error(Code::Unchecked, format!("could not check {what}: {list}"));
            self.out.extend((!names.is_empty()).then(|| note.severity(Severity::Note).help(help)));
        }
    }
}
