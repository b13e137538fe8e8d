//! Who emits one signal and who listens to it.

use std::collections::HashSet;
use std::rc::Rc;

use carrot_signals_assets::{Comparison, ConditionDef, Kind, ListenerDef, ResponseDef};

use crate::draft::Draft;
use crate::game::Game;
use crate::index::{AssetId, Index};

pub(crate) struct Wiring {
    pub signal: Rc<str>,
    /// That of the game's listeners when this was made.
    pub revision: u64,
    /// Then the listeners that send it.
    pub emitters: Vec<AssetId>,
    /// In the order of the files, which is that of their responses, and then the game's.
    pub listeners: Vec<WiredListener>,
}

pub(crate) struct WiredListener {
    pub id: AssetId,
    pub lines: Vec<ActionLine>,
}

/// A line of what a listener does.
pub(crate) enum ActionLine {
    /// The conditions of the actions below it.
    Caption(String),
    Action {
        /// Its position among the listener's responses.
        response: usize,
        text: String,
        /// What it works on, if it is built in.
        target: Option<AssetId>,
    },
}

impl Wiring {
    pub fn new(signal: &Rc<str>, index: &Index, draft: &Draft, game: &Game) -> Self {
        let emitters = index.all(Kind::Emitter).filter(|it| it.target == *signal);
        let sends = |it: &ResponseDef| it.target() == Some((Kind::Signal, signal));
        let relays = index.all(Kind::Listener).filter(|it| it.responses.iter().any(sends));
        let emitters = emitters.chain(relays).map(|it| it.id.clone()).collect();
        let authored = draft.documents.listeners().filter(|it| it.signal == *signal);
        let mut listeners: Vec<_> = authored.map(WiredListener::authored).collect();

        // The game adds its own, and those that it pointed here since they were loaded.
        let listed: HashSet<_> = listeners.iter().map(|it| it.id.clone()).collect();
        for live in game.listeners.iter().filter(|it| it.signal == *signal) {
            if !listed.contains(&live.id) {
                let line = |(response, name): (_, &Rc<str>)| ActionLine::Action {
                    response,
                    text: name.to_string(),
                    target: None,
                };
                let lines = live.actions.iter().enumerate().map(line).collect();
                listeners.push(WiredListener { id: live.id.clone(), lines });
            }
        }
        Self { signal: signal.clone(), revision: game.listeners_revision, emitters, listeners }
    }
}

impl WiredListener {
    fn authored(listener: &ListenerDef) -> Self {
        let action = |response: usize| {
            let def = &listener.responses[response];
            let target = def.target().map(|(kind, name)| AssetId::new(kind, name));
            ActionLine::Action { response, text: describe(def), target }
        };
        let mut lines = Vec::from_iter(caption("when", &listener.when, &listener.signal));
        if listener.cases.is_empty() {
            lines.extend((0..listener.responses.len()).map(action));
        }
        for (at, case) in listener.cases.iter().enumerate() {
            let [word, alone] = match (listener.random, at) {
                (true, _) => ["at random, if", "at random"],
                (false, 0) => ["if", "always"],
                (false, _) => ["else if", "otherwise"],
            };
            lines.push(
                caption(word, &case.when, &listener.signal)
                    .unwrap_or_else(|| ActionLine::Caption(alone.into())),
            );
            lines.extend(case.responses.clone().map(action));
        }
        Self { id: AssetId::new(Kind::Listener, listener.name.clone()), lines }
    }
}

/// `heard` is the signal whose payload is tested.
fn caption(word: &str, when: &[ConditionDef], heard: &str) -> Option<ActionLine> {
    let describe =
        |it: &ConditionDef| match it.signal.is_none() && it.comparison != Comparison::Chance {
            true => format!("{heard} {it}"),
            false => it.to_string(),
        };
    let conditions = Vec::from_iter(when.iter().map(describe)).join(", ");
    (!when.is_empty()).then(|| ActionLine::Caption(format!("{word} {conditions}")))
}

/// As in `+2 s add step(1)`.
fn describe(response: &ResponseDef) -> String {
    let wait = response.delay.map(|it| format!("+{} s ", it.as_secs_f32())).unwrap_or_default();
    let action = match response.target() {
        Some((_, target)) => format!("{} {target}", response.action.trim_start_matches("carrot.")),
        None => response.action.to_string(),
    };
    let takes_value = response.built_in().is_none_or(|(it, _)| it.takes_value());
    match (&response.from, response.with.as_ref().filter(|_| takes_value)) {
        (Some(from), _) => format!("{wait}{action} from {from}"),
        (None, Some(with)) => format!("{wait}{action}({})", with.text()),
        (None, None) => wait + &action,
    }
}
