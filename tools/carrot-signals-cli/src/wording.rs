//! The words for an asset's fields, which `list` and `graph` share.

use carrot_signals_assets::{EmitterDef, ListenerDef, ResponseDef, SignalDef};

pub fn initial(signal: &SignalDef) -> Option<String> {
    signal.initial.as_ref().map(|value| format!("initially {}", value.text()))
}

/// What limits how often it responds.
pub fn limits(listener: &ListenerDef) -> impl Iterator<Item = String> {
    let cooldown = listener.cooldown.map(|time| format!("cooldown {} s", time.as_secs_f64()));
    listener.once.then(|| "once".into()).into_iter().chain(cooldown)
}

pub fn delay(response: &ResponseDef) -> Option<String> {
    response.delay.map(|time| format!("after {} s", time.as_secs_f64()))
}

pub fn sent(emitter: &EmitterDef) -> Option<String> {
    let added = emitter.add.as_ref().map(|amount| format!("add {}", amount.text()));
    added.or_else(|| emitter.value.as_ref().map(|value| value.text().into()))
}

/// The parts that there are, or `None` if there are none.
pub fn joined(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> Option<String> {
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(separator))
}
