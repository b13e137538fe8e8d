//! What has happened to the wiring, as plain data for a saved game.

use std::{collections::BTreeMap, rc::Rc, time::Duration};

use callback_core::{Context, NoContext};
use serde::{Deserialize, Serialize};

use super::{
    clock::nanos,
    delay::{Queue, pair_up},
    library::Core,
    listener::Listener,
    memory::Memory,
    stored::{PayloadType, Stored},
};
use crate::{
    Code, Diagnostic, Error, Kind, Literal, Report, Severity, SignalLibrary, Subject, text::shown,
};

/// How the wiring differs from its files. Made by [`SignalLibrary::state`], and stored with serde.
///
/// Everything goes by name, so it can be restored after the files have changed. The default is the
/// state that the files start in. Which groups are on is the game's to save.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct WiringState {
    /// The value of each remembering signal that has been dispatched, as RON.
    pub values: BTreeMap<String, String>,
    /// The listeners that something has happened to, in the order that they were connected.
    pub listeners: Vec<ListenerState>,
}

/// One listener in a [`WiringState`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ListenerState {
    /// Its name.
    pub name: String,
    /// How it has been switched, if it has.
    pub is_enabled: Option<bool>,
    /// Whether it has `once` and has responded.
    pub is_spent: bool,
    /// How much of its cooldown is left.
    pub cooldown_left: Duration,
    /// All its responses that have a `delay`, if any is pending.
    pub delayed: Vec<ResponseState>,
}

/// One response with a `delay`, in a [`WiringState`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ResponseState {
    /// Its action.
    pub action: String,
    /// Its `with`, as written.
    pub with: Option<String>,
    /// Its runs that are waiting.
    pub pending: Vec<PendingDelay>,
}

/// One run of a response that is waiting, in a [`WiringState`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PendingDelay {
    /// How long it has yet to wait.
    pub remaining: Duration,
    /// Of two that have equally long to wait, the lower runs first.
    pub order: usize,
    /// The payload as RON, if the response passes it on.
    pub payload: Option<String>,
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Puts the wiring in a saved state. See [`restore_with`](Self::restore_with).
    pub fn restore(&self, state: &WiringState) -> Report
    where
        (): NoContext<C>,
    {
        self.restore_with(state, &mut <()>::nothing())
    }

    /// The remembered values, switched and spent listeners, cooldowns and pending delays.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let file = r#"(signals: [(name: "keys", payload: "int", initial: 0)])"#;
    /// library.load_strs([("keys.signals.ron", file)]).unwrap();
    /// let keys = library.property::<i32>("keys").unwrap();
    ///
    /// keys.set(2);
    /// let checkpoint = library.state().unwrap();
    /// keys.set(3);
    /// eprint!("{}", library.restore(&checkpoint));
    /// assert_eq!(keys.get(), 2);
    /// ```
    ///
    /// # Errors
    /// If the `Serialize` of one of the game's own payloads fails.
    pub fn state(&self) -> Result<WiringState, Error> {
        let mut values = BTreeMap::new();
        for (name, memory) in self.0.memories().iter().filter(|(_, it)| it.is_set.get()) {
            values.insert(name.to_string(), memory.value().to_ron()?);
        }
        let mut listeners = Vec::from_iter(self.0.listeners.borrow().known().cloned());
        listeners.retain(|it| it.has_state(&self.0) || it.was_enabled_late());
        listeners.sort_by_key(|it| it.was_enabled_late().then(|| it.turn.get()));
        let mut order = Vec::new();
        for plan in listeners.iter().map(|listener| listener.plan()) {
            for delay in plan.known_delays() {
                order.extend(delay.queue.pending().iter().map(|it| (it.due, it.number)));
            }
        }
        order.sort_unstable();
        let listeners = listeners.iter().map(|listener| self.0.state_of(listener, &order));
        Ok(WiringState { values, listeners: listeners.collect::<Result<_, _>>()? })
    }

    /// Puts the loaded wiring in a saved state, and all that `state` does not mention as the files
    /// have it. No listener responds to this; the observers of a value that changes hear of it.
    ///
    /// The report warns of each part that the files no longer have a place for, which is left out.
    pub fn restore_with(&self, state: &WiringState, context: &mut C::Of<'_>) -> Report {
        let mut warnings = Vec::new();
        let memories = self.0.memories();
        self.0.absent_memories.borrow().values().for_each(|memory| memory.reset());
        memories.values().for_each(|memory| memory.reset());
        for (name, ron) in &state.values {
            let outcome = self.0.restore_value(name, ron, memories.get(name.as_str()));
            warnings.extend(outcome.err().map(|cause| left_out(Kind::Signal, name, &cause)));
        }
        self.0.restore_listeners(&state.listeners, &mut warnings);
        self.0.touch();
        for memory in memories.values().filter(|memory| memory.observers.borrow().is_some()) {
            let value = memory.value().copy();
            memory.tell_observers(&*value, context);
        }
        Report::new(None, warnings)
    }
}

/// A pending response on its way back into its queue.
struct Resumed<'a, C: Context + ?Sized> {
    saved: &'a PendingDelay,
    queue: Rc<Queue<C>>,
    kept: Option<Box<dyn Stored>>,
}

impl<C: Context + ?Sized> Core<C> {
    /// Every remembered value by its signal's name, also those that the files lack for now.
    fn memories(&self) -> BTreeMap<Rc<str>, Rc<Memory<C>>> {
        let mut all = BTreeMap::from_iter(self.absent_memories.borrow().clone());
        let signals = self.signals.borrow();
        all.extend(signals.values().filter_map(|slot| Some((slot.name.clone(), slot.memory()?))));
        all
    }

    /// `order` is the due time and number of everything that is pending, sorted.
    fn state_of(
        &self,
        listener: &Listener<C>,
        order: &[(u64, u64)],
    ) -> Result<ListenerState, Error> {
        let (plan, mut delayed) = (listener.plan(), Vec::new());
        let has_pending = plan.pending_delays() > 0;
        for delay in plan.known_delays() {
            let (action, with) = delay.key();
            let mut pending = Vec::new();
            for it in &*delay.queue.pending() {
                pending.push(PendingDelay {
                    remaining: self.clock.until(it.due),
                    order: order.partition_point(|other| *other < (it.due, it.number)),
                    payload: it.kept.as_ref().map(|kept| kept.to_ron()).transpose()?,
                });
            }
            let (action, with) = (action.into(), with.map(Into::into));
            delayed.extend(has_pending.then_some(ResponseState { action, with, pending }));
        }
        let is_enabled = listener.is_enabled.get();
        let is_switched =
            listener.was_enabled_late() || is_enabled != listener.declared.borrow().is_enabled;
        Ok(ListenerState {
            name: listener.name.to_string(),
            is_enabled: is_switched.then_some(is_enabled),
            is_spent: listener.is_spent.get(),
            cooldown_left: self.clock.until(listener.ready_at.get()),
            delayed,
        })
    }

    fn restore_value(
        &self,
        name: &str,
        ron: &str,
        memory: Option<&Rc<Memory<C>>>,
    ) -> Result<(), Error> {
        let Some(memory) = memory else {
            return self.find_signal(name).and(Err(Error::NoInitial(name.into())));
        };
        memory.set(&*decode(&self.payload_named(&memory.payload), ron)?);
        Ok(())
    }

    fn restore_listeners(&self, saved: &[ListenerState], warnings: &mut Vec<Diagnostic>) {
        let known = Vec::from_iter(self.listeners.borrow().known().cloned());
        known.iter().for_each(|listener| listener.restart(self));
        self.connect_listeners();
        let mut resumed = Vec::new();
        for state in saved {
            let absent = self.listeners.borrow().absent.get(state.name.as_str()).cloned();
            let found = absent
                .map_or_else(|| self.listeners.borrow().find(Kind::Listener, &state.name), Ok);
            let outcome = found.and_then(|it| self.restore_listener(&it, state, &mut resumed));
            warnings
                .extend(outcome.err().map(|cause| left_out(Kind::Listener, &state.name, &cause)));
        }
        resumed.sort_by_key(|it| (it.saved.remaining, it.saved.order));
        for Resumed { saved, queue, kept } in resumed {
            queue.push(&self.clock, self.clock.now().saturating_add(nanos(saved.remaining)), kept);
        }
    }

    /// Restores all that it can, and returns why it could not restore the rest.
    fn restore_listener<'a>(
        &self,
        listener: &Rc<Listener<C>>,
        state: &'a ListenerState,
        resumed: &mut Vec<Resumed<'a, C>>,
    ) -> Result<(), Error> {
        if let Some(is_enabled) = state.is_enabled {
            listener.disconnect();
            listener.set_enabled(is_enabled);
        }
        let (plan, signal, mut outcome) = (listener.plan(), listener.signal(), Ok(()));
        plan.limit(listener, self.clock.now(), state.is_spent, state.cooldown_left);
        let keys = Vec::from_iter(state.delayed.iter().map(|it| (&*it.action, it.with.as_deref())));
        let delays = Vec::from_iter(plan.delays());
        for (response, heir) in state.delayed.iter().zip(pair_up(&keys, &plan.delay_keys())) {
            let resume = |saved: &'a PendingDelay| {
                let gone = || Error::NoSuchDelay(response.action.clone());
                let (heir, ron) = (heir.ok_or_else(gone)?, saved.payload.as_deref());
                let (delay, ron) = match delays.get(heir).map(|(at, it)| (*it, &plan.steps[*at])) {
                    None => (&plan.absent[heir - delays.len()], ron),
                    Some((delay, step)) if ron.is_some() => {
                        (delay, ron.filter(|_| step.passes_payload()))
                    }
                    Some((delay, step)) => (delay, step.surely_passes_payload().then_some("()")),
                };
                let kept = ron.map(|ron| decode(&signal.payload, ron));
                Ok(Resumed { saved, queue: delay.queue.clone(), kept: kept.transpose()? })
            };
            for saved in &response.pending {
                match resume(saved) {
                    Ok(ready) => resumed.push(ready),
                    Err(error) => outcome = Err(error),
                }
            }
        }
        outcome
    }
}

fn decode<C: Context + ?Sized>(
    payload: &PayloadType<C>,
    ron: &str,
) -> Result<Box<dyn Stored>, Error> {
    payload.decode_stored(&Literal::new(ron)?)
}

fn left_out(kind: Kind, name: &str, cause: &Error) -> Diagnostic {
    let code = if matches!(cause, Error::BadValue(_)) { Code::WrongType } else { Code::Missing };
    // A suggestion for each of many names would take long, and nobody has mistyped them.
    let cause = match cause {
        Error::NotFound { .. } => "no file declares it".into(),
        other => other.to_string(),
    };
    let message = format!("the saved {kind} {} is not fully restored: {cause}", shown(name));
    Diagnostic::error(code, message).severity(Severity::Warning).about(Subject::new(kind, name))
}
