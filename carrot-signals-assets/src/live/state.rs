//! What has happened to the wiring, as plain data for a saved game.

use std::{collections::BTreeMap, rc::Rc, time::Duration};

use callback_core::Context;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    delays::{Carried, Pending},
    library::Core,
    listener::Listener,
    response::{Argument, Work},
};
use crate::{Error, SignalLibrary, quote};

/// How the wiring differs from its files. Made by [`SignalLibrary::state`], and stored with serde.
///
/// Everything goes by name, so it can be restored after the files have changed. The default is the
/// state that the files start in. Which groups are on is the game's to save.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Saved", try_from = "Saved")]
#[non_exhaustive]
pub struct WiringState {
    /// The value of each remembering signal that has left its `initial`, as RON.
    pub values: BTreeMap<String, String>,
    /// The listeners that something has happened to, in the files' order.
    pub listeners: Vec<ListenerState>,
    /// The signal of each listener that the game has pointed elsewhere.
    pub moved: BTreeMap<String, String>,
    /// Where the generator behind `chance` and `random` stands, once it has been seeded or used.
    pub generator: Option<(u64, u64)>,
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
    /// Its responses that are waiting out a delay.
    pub delayed: Vec<ResponseState>,
}

/// One response with a `delay`, in a [`WiringState`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ResponseState {
    /// Its action.
    pub action: String,
    /// Its `with`, or the name that a built-in action works on, as RON.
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
    /// Of two that fall due together, the lower runs first.
    pub order: usize,
    /// Any other value that it passes on, as RON.
    pub payload: Option<String>,
}

/// A state as it is stored. Formats such as bincode have no field names, so no field can be added
/// here or to its parts. [`Extras`] go among the values instead, under a name that no signal has.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename = "WiringState")]
struct Saved {
    values: BTreeMap<String, String>,
    listeners: Vec<ListenerState>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Extras {
    moved: BTreeMap<String, String>,
    generator: Option<(u64, u64)>,
}

impl From<WiringState> for Saved {
    fn from(WiringState { mut values, listeners, moved, generator }: WiringState) -> Self {
        let extras = Extras { moved, generator };
        if extras != Extras::default() {
            values.insert(String::new(), ron::to_string(&extras).expect("plain data serialises"));
        }
        Self { values, listeners }
    }
}

impl TryFrom<Saved> for WiringState {
    type Error = ron::error::SpannedError;

    fn try_from(Saved { mut values, listeners }: Saved) -> Result<Self, Self::Error> {
        let Extras { moved, generator } =
            ron::from_str(values.remove("").as_deref().unwrap_or("()"))?;
        Ok(Self { values, listeners, moved, generator })
    }
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// The remembered values, switched, moved and spent listeners, cooldowns, pending delays, and the
    /// generator behind `chance`.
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
        let generator = self.0.chance.state.get();
        let mut state = WiringState { generator, ..WiringState::default() };
        for signal in self.0.signals_where(|signal| signal.memory().is_some()) {
            if let Some(memory) = signal.memory().filter(|memory| memory.is_set.get()) {
                state.values.insert(signal.name.to_string(), memory.value().to_ron()?);
            }
        }
        let mut delayed = self.0.delayed_by_listener()?;
        for listener in &self.0.listeners.borrow().authored {
            let delayed = delayed.remove(&listener.name).unwrap_or_default();
            state.listeners.extend(self.0.state_of(listener, delayed));
            if let Some(signal) = &*listener.moved_to.borrow() {
                state.moved.insert(listener.name.to_string(), signal.name.to_string());
            }
        }
        Ok(state)
    }
}

impl<C: Context + ?Sized> Core<C> {
    /// `None` if nothing has happened to it.
    fn state_of(
        &self,
        listener: &Listener<C>,
        delayed: Vec<ResponseState>,
    ) -> Option<ListenerState> {
        let is_enabled = listener.is_enabled.get();
        let state = ListenerState {
            name: String::new(),
            is_enabled: (is_enabled != listener.definition().is_enabled).then_some(is_enabled),
            is_spent: listener.is_spent(),
            cooldown_left: listener.time().cooldown_left(&self.delays),
            delayed,
        };
        (state != ListenerState::default())
            .then(|| ListenerState { name: listener.name.to_string(), ..state })
    }

    fn delayed_by_listener(&self) -> Result<HashMap<Rc<str>, Vec<ResponseState>>, Error> {
        let (mut delayed, mut order) = (HashMap::<_, Vec<ResponseState>>::default(), 0);
        self.delays.try_for_each(|pending| {
            let (with, payload) = saved_arguments(pending)?;
            let run = PendingDelay { remaining: pending.remaining(&self.delays), order, payload };
            let action = &*pending.response.action;
            let responses = delayed.entry(pending.time.listener.borrow().clone()).or_default();
            match responses.iter_mut().find(|it| it.action == action && it.with == with) {
                Some(response) => response.pending.push(run),
                None => responses.push(ResponseState {
                    action: action.into(),
                    with,
                    pending: vec![run],
                }),
            }
            order += 1;
            Ok::<_, Error>(())
        })?;
        Ok(delayed)
    }
}

/// Its [`ResponseState::with`] and its [`PendingDelay::payload`].
fn saved_arguments<C: Context + ?Sized>(
    pending: &Pending<C>,
) -> Result<(Option<String>, Option<String>), Error> {
    let text = |argument: &Argument| Some(argument.literal.as_ref()?.text().to_owned());
    let written = pending.response.with.as_deref().and_then(text);
    let carried = match &pending.carried {
        Carried::Nothing => None,
        Carried::Value(kept) => Some(kept.value().to_ron()?),
        Carried::Text(argument) => text(argument),
    };
    Ok(match &pending.response.work {
        Work::Call(_) => (written, carried),
        Work::BuiltIn(_, target) => (Some(quote(target)), written.or(carried)),
    })
}
