//! Whether a listener's conditions fit what they test, and can hold together.

use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};

use super::{Checker, Site};
use crate::{
    Code, Comparison, ConditionDef, Literal,
    payload::{NO_PAYLOAD, is_number},
    text::shown,
};

impl<'a> Checker<'a> {
    pub(super) fn conditions(
        &mut self,
        site: Site<'a>,
        when: &'a [ConditionDef],
        own: Option<&'a str>,
    ) {
        // By the signal tested, with the first condition on it. `None` once they have been reported.
        let mut tested = HashMap::default();
        for condition in when.iter().filter(|it| !it.value.text().is_empty()) {
            if condition.comparison == Comparison::Chance {
                self.chance(site, condition);
                continue;
            }
            let Some(payload) = self.tested_type(site, condition, own) else { continue };
            let entry = tested.entry(condition.signal.as_deref());
            let so_far = entry.or_insert_with(|| Some((condition, Candidates::of(payload))));
            let Some((first, candidates)) = so_far else { continue };
            if candidates.narrow(payload, condition.comparison, &condition.value) {
                continue;
            }
            let (span, text) = (condition.value_at, shown(&condition.to_string()));
            self.out.push(if std::ptr::eq(*first, condition) {
                site.error(span, Code::NeverHolds, format!("no {} is ever {text}", shown(payload)))
            } else {
                site.error(
                    span,
                    Code::NeverHolds,
                    format!("{text} can never hold together with the conditions before it"),
                )
                .related("the first on the same value is here", site.file.locate(first.value_at))
                .help("all of them must hold; for \"either\", write two cases")
            });
            *so_far = None;
        }
    }

    fn chance(&mut self, site: Site, condition: &ConditionDef) {
        if condition.chance().is_none() {
            let message = "a chance is a number from 0 to 1";
            let problem = site.error(condition.value_at, Code::WrongType, message);
            self.out.push(problem.help("write `0.3` for 30%"));
        }
    }

    /// The payload that a sound condition tests.
    fn tested_type(
        &mut self,
        site: Site<'a>,
        condition: &'a ConditionDef,
        own: Option<&'a str>,
    ) -> Option<&'a str> {
        let (span, field) = (condition.value_at, condition.comparison.field());
        let payload = match &condition.signal {
            Some(signal) => self.payload_of(site, signal, condition.signal_at),
            None => own,
        };
        let Some(payload) = payload else {
            self.syntax(site, &condition.value, span);
            return None;
        };
        if payload == NO_PAYLOAD {
            let problem =
                site.error(span, Code::WrongType, "this signal has no payload to compare");
            self.out.push(
                problem.help("to test a remembering signal, write `(signal: \"its_name\", is: …)`"),
            );
            return None;
        }
        match &condition.signal {
            Some(signal) => self.needs_memory(site, condition.signal_at, signal, "this condition"),
            None => self.needs_storing(site, span, payload, "compared"),
        }
        if condition.comparison.needs_number() && !is_number(payload) {
            let message = format!(
                "`{field}` compares an `int` or a `float`, but this tests {}",
                shown(payload)
            );
            self.out.push(site.error(span, Code::WrongType, message).help("use `is` or `is_not`"));
            return None;
        }
        self.value(site, &condition.value, span, payload).then_some(payload)
    }
}

/// The values that pass the conditions so far, each as a number. Floats are numbered in their order,
/// so that there is no room between two neighbours, and unordered values as they turn up.
struct Candidates {
    range: RangeInclusive<i64>,
    except: HashSet<i64>,
    numbers: HashMap<String, i64>,
}

impl Candidates {
    fn of(payload: &str) -> Self {
        let range = match payload {
            "bool" => 0..=1,
            "int" => i32::MIN.into()..=i32::MAX.into(),
            "float" => rank(f32::NEG_INFINITY)..=rank(f32::INFINITY),
            _ => 0..=i64::MAX - 1,
        };
        Self { range, except: HashSet::default(), numbers: HashMap::default() }
    }

    /// Returns whether any are left.
    fn narrow(&mut self, payload: &str, comparison: Comparison, value: &Literal) -> bool {
        if payload == "float" && value.parse().is_ok_and(f32::is_nan) {
            return comparison == Comparison::IsNot;
        }
        let Some(number) = self.number(payload, value) else { return true };
        let (mut low, mut high) = self.range.clone().into_inner();
        match comparison {
            Comparison::Is => (low, high) = (low.max(number), high.min(number)),
            Comparison::IsNot => _ = self.except.insert(number),
            Comparison::Below => high = high.min(number - 1),
            Comparison::AtMost => high = high.min(number),
            Comparison::Above => low = low.max(number + 1),
            Comparison::AtLeast => low = low.max(number),
            Comparison::Chance => {}
        }
        while self.except.contains(&low) {
            low += 1;
        }
        self.range = low..=high;
        !self.range.is_empty()
    }

    /// `None` for a value of the game's that could equal one which is written differently.
    fn number(&mut self, payload: &str, value: &Literal) -> Option<i64> {
        let ranks = |axes: &[f32]| format!("{:?}", Vec::from_iter(axes.iter().copied().map(rank)));
        let text = value.text();
        let identity = match payload {
            "bool" => return value.parse::<bool>().ok().map(Into::into),
            "int" => return value.parse::<i32>().ok().map(Into::into),
            "float" => return value.parse().ok().map(rank),
            "string" => value.parse().ok()?,
            "entity" => value.parse::<u64>().ok()?.to_string(),
            "vec2" => ranks(&value.parse::<[f32; 2]>().ok()?),
            "vec3" => ranks(&value.parse::<[f32; 3]>().ok()?),
            _ if text.starts_with(char::is_alphabetic)
                && text.chars().all(|it| it.is_alphanumeric() || it == '_') =>
            {
                text.into()
            }
            _ => return None,
        };
        let next = self.numbers.len() as i64;
        Some(*self.numbers.entry(identity).or_insert(next))
    }
}

/// Both zeros are 0, and each next float is one more.
fn rank(float: f32) -> i64 {
    let magnitude = i64::from(float.abs().to_bits());
    if float < 0.0 { -magnitude } else { magnitude }
}
