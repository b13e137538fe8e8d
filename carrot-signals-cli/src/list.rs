//! `carrot list`: one line for each asset, starting with its kind so that it can be filtered.

use carrot_signals_assets::{
    Documents, EmitterDef, Kind, ListenerDef, ResponseDef, SignalDef, printable, quote,
};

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
    match &*signal.description {
        "" => signal.payload.to_string(),
        description => format!("{:6}  {}", signal.payload, quote(description)),
    }
}

fn listener(listener: &ListenerDef) -> String {
    let group = listener.group.as_ref().map(|it| format!(", in group {it}")).unwrap_or_default();
    let state = if listener.enabled { "" } else { ", disabled" };
    let responses: Vec<_> = listener.responses.iter().map(response).collect();
    let responses = if responses.is_empty() { "no responses".into() } else { responses.join(", ") };
    format!("on {}{group}{state}: {responses}", listener.signal)
}

fn response(response: &ResponseDef) -> String {
    let with = response.with.as_ref().map(|it| format!(" with {}", it.text())).unwrap_or_default();
    format!("{}{with}", response.action)
}

fn emitter(emitter: &EmitterDef) -> String {
    let value = emitter.value.as_ref().map(|it| format!(": {}", it.text())).unwrap_or_default();
    format!("to {}{value}", emitter.signal)
}
