//! `carrot list`: one line for each asset, starting with its kind so that it can be filtered.

use std::rc::Rc;

use carrot_signals_assets::{
    CaseDef, ConditionDef, Documents, EmitterDef, Kind, ListenerDef, ResponseDef, Row, SignalDef,
    printable, quote,
};

use crate::wording::{self, joined};

/// One long name must not widen every line.
const WIDEST_COLUMN: usize = 32;

pub fn render(documents: &Documents) -> String {
    let signals = documents.signals().map(|it| (Kind::Signal, &it.name, signal(it)));
    let listeners = documents.listeners().map(|it| (Kind::Listener, &it.name, listener(it)));
    let emitters = documents.emitters().map(|it| (Kind::Emitter, &it.name, emitter(it)));
    let rows: Vec<_> = signals.chain(listeners).chain(emitters).collect();
    let widths = rows.iter().map(|(_, name, _)| printable(name).chars().count());
    let width = widths.filter(|width| *width <= WIDEST_COLUMN).max().unwrap_or(0);
    let line = |(kind, name, rest): &(Kind, &Rc<str>, String)| {
        format!("{kind:8}  {:width$}  {}\n", printable(name), printable(rest))
    };
    rows.iter().map(line).collect()
}

fn signal(signal: &SignalDef) -> String {
    let notes = notes(&signal.was, signal.row, &signal.description);
    match joined([wording::initial(signal), notes], "  ") {
        Some(rest) => format!("{:6}  {rest}", signal.payload),
        None => signal.payload.to_string(),
    }
}

fn listener(listener: &ListenerDef) -> String {
    let group = listener.group.as_ref().map(|it| format!("in group {it}"));
    let state = (!listener.enabled).then(|| "disabled".into());
    let terms = [group, state, when(&listener.when)].into_iter().flatten();
    let terms: String =
        terms.chain(wording::limits(listener)).map(|it| format!(", {it}")).collect();
    let case = |case: &CaseDef| {
        let parts =
            [when(&case.when), Some(responses(&listener.responses[case.responses.clone()]))];
        joined(parts, ": ").map(|it| format!("[{it}]"))
    };
    let does = joined(listener.cases.iter().map(case), " or ");
    let does = does.unwrap_or_else(|| responses(&listener.responses));
    let notes = notes(&listener.was, listener.row, &listener.description);
    format!("on {}{terms}: {does}{}", listener.signal, after_gap(notes))
}

fn when(conditions: &[ConditionDef]) -> Option<String> {
    joined(conditions.iter().map(|it| Some(it.to_string())), " and ").map(|it| format!("when {it}"))
}

fn responses(responses: &[ResponseDef]) -> String {
    let response = |it: &ResponseDef| {
        let with = it.with.as_ref().map(|with| format!("with {}", with.text()));
        let signal = it.built_in().filter(|(action, _)| action.target_field() == "signal");
        let signal = signal.map(|(_, name)| name.to_string());
        joined(
            [Some(it.action.to_string()), signal, with, wording::from(it), wording::delay(it)],
            " ",
        )
    };
    joined(responses.iter().map(response), ", ").unwrap_or_else(|| "no responses".into())
}

fn emitter(emitter: &EmitterDef) -> String {
    let value = wording::sent(emitter).map(|it| format!(": {it}")).unwrap_or_default();
    let notes = notes(&[], emitter.row, &emitter.description);
    format!("to {}{value}{}", emitter.signal, after_gap(notes))
}

/// What does not change how an asset behaves.
fn notes(was: &[Rc<str>], row: Option<Row>, description: &str) -> Option<String> {
    let was = (!was.is_empty()).then(|| format!("(was {})", was.join(", ")));
    let row = row.map(|row| format!("(row {})", row.index + 1));
    joined([was, row, (!description.is_empty()).then(|| quote(description))], "  ")
}

fn after_gap(text: Option<String>) -> String {
    text.map(|it| format!("  {it}")).unwrap_or_default()
}
