//! `carrot list`: one line for each asset, starting with its kind so that it can be filtered.

use carrot_signals_assets::{
    Documents, EmitterDef, Kind, ListenerDef, ResponseDef, SignalDef, printable, quote,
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
    let line = |(kind, name, rest): &(Kind, &std::rc::Rc<str>, String)| {
        format!("{kind:8}  {:width$}  {}\n", printable(name), printable(rest))
    };
    rows.iter().map(line).collect()
}

fn signal(signal: &SignalDef) -> String {
    let description = (!signal.description.is_empty()).then(|| quote(&signal.description));
    match joined([wording::initial(signal), description], "  ") {
        Some(rest) => format!("{:6}  {rest}", signal.payload),
        None => signal.payload.to_string(),
    }
}

fn listener(listener: &ListenerDef) -> String {
    let group = listener.group.as_ref().map(|it| format!("in group {it}"));
    let state = (!listener.enabled).then(|| "disabled".into());
    let when = joined(listener.when.iter().map(|it| Some(it.to_string())), " and ")
        .map(|it| format!("when {it}"));
    let terms = [group, state, when].into_iter().flatten().chain(wording::limits(listener));
    let terms: String = terms.map(|term| format!(", {term}")).collect();
    let responses = joined(listener.responses.iter().map(response), ", ");
    format!("on {}{terms}: {}", listener.signal, responses.as_deref().unwrap_or("no responses"))
}

fn response(response: &ResponseDef) -> Option<String> {
    let with = response.with.as_ref().map(|it| format!("with {}", it.text()));
    joined([Some(response.action.to_string()), with, wording::delay(response)], " ")
}

fn emitter(emitter: &EmitterDef) -> String {
    let value = wording::sent(emitter).map(|it| format!(": {it}")).unwrap_or_default();
    format!("to {}{value}", emitter.signal)
}
