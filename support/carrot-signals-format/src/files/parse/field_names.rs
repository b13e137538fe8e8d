//! The fields of each kind of entry, with the required ones first.

use crate::Comparison;

pub(super) const FILE: [&str; 5] = ["version", "for_each", "signals", "listeners", "emitters"];
pub(super) const SIGNAL: [&str; 5] = ["name", "was", "payload", "description", "initial"];
pub(super) const EMITTER: [&str; 6] = ["name", "signal", "was", "description", "value", "add"];
pub(super) const LISTENER: [&str; 12] = [
    "name",
    "signal",
    "was",
    "description",
    "enabled",
    "group",
    "when",
    "once",
    "cooldown",
    "responses",
    "cases",
    "random",
];
pub(super) const CASE: [&str; 2] = ["when", "responses"];
pub(super) const RESPONSE: [&str; 5] = ["action", "with", "from", "signal", "delay"];

pub(super) fn condition() -> [&'static str; 8] {
    let [a, b, c, d, e, f, g] = Comparison::ALL.map(Comparison::field);
    ["signal", a, b, c, d, e, f, g]
}

/// The fields that an entry may have in the list called `list`, or with `""` those of a file.
///
/// ```
/// assert_eq!(carrot_signals_format::entry_fields("cases").unwrap(), ["when", "responses"]);
/// ```
pub fn entry_fields(list: &str) -> Option<Vec<&'static str>> {
    Some(match list {
        "" => FILE.into(),
        "signals" => SIGNAL.into(),
        "emitters" => EMITTER.into(),
        "listeners" => LISTENER.into(),
        "cases" => CASE.into(),
        "responses" => RESPONSE.into(),
        "when" => condition().into(),
        _ => return None,
    })
}
