//! The words for an asset's fields, which `list` and `graph` share.

use carrot_signals_assets::{EmitterDef, ListenerDef, ResponseDef, SignalDef};

pub fn initial(signal: &SignalDef) -> Option<String> {
    signal.initial.as_ref().map(|value| format!("initially {}", value.text()))
}

/// What decides how often it responds, and how.
pub fn limits(listener: &ListenerDef) -> impl Iterator<Item = String> {
    let cooldown = listener.cooldown.map(|time| format!("cooldown {} s", time.as_secs_f64()));
    let random = listener.random.then(|| "at random".into());
    listener.once.then(|| "once".into()).into_iter().chain(cooldown).chain(random)
}

pub fn delay(response: &ResponseDef) -> Option<String> {
    response.delay.map(|time| format!("after {} s", time.as_secs_f64()))
}

pub fn from(response: &ResponseDef) -> Option<String> {
    response.from.as_ref().map(|signal| format!("from {signal}"))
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
