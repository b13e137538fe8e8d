//! Scripts: what each is awaiting, and when it goes on.

use corekit_game::ticking::{Phase, Wait};

use super::countdown::Countdown;
use super::{Model, Outcome};
use crate::op::{Home, Id, Kind, Object, Source};
use crate::trace::{Cue, Ending};

#[derive(Clone, Copy, Default)]
pub struct Script {
    source: Option<Source>,
    /// Whether the source has its answer.
    is_ready: bool,
    is_woken: bool,
    /// Whether it may be polled with no cause, as it is after stopping itself.
    is_restless: bool,
}

impl Model {
    fn script(&mut self, id: Id) -> &mut Script {
        self.callback(id).script.as_mut().expect("a script")
    }

    /// It starts as if woken at the end of a wait.
    pub(super) fn spawn(&mut self, id: Id) {
        let callback = self.add(id, Home::Sleepers(Phase::Update), Kind::Every);
        callback.countdown = Some(Countdown::new(Wait::Frames(0)));
        callback.script = Some(Script { is_woken: true, ..Script::default() });
    }

    pub(super) fn begin_await(&mut self, id: Id, wait: Option<Wait>, source: Option<Source>) {
        self.callback(id).countdown = wait.map(Countdown::new);
        *self.script(id) = Script { source, ..Script::default() };
        if let Some(Source::Next(listener, home)) = source {
            self.add(listener, home, Kind::Next(id));
        }
    }

    pub(super) fn wake(&mut self, id: Id) {
        if let Some(script) = self.callbacks.get_mut(&id).and_then(|it| it.script.as_mut()) {
            (script.is_ready, script.is_woken) = (true, true);
        }
    }

    pub(super) fn is_woken(&self, id: Id) -> bool {
        self.is_awake(id) && self.callbacks[&id].script.is_some_and(|it| it.is_woken)
    }

    /// Drops the `next()` that a script is awaiting, if there is one.
    pub(super) fn stop_listening(&mut self, id: Id) {
        let source = self.callback(id).script.as_mut().and_then(|it| it.source.take());
        if let Some(Source::Next(listener, _)) = source {
            self.forget(listener);
        }
    }

    pub(super) fn resume(&mut self, id: Id, was_due: bool) -> Outcome {
        if !(was_due || self.script(id).is_restless && self.is_next(id)) {
            return Ok(());
        }
        // Only now, since a wait never ends in the turn that began it.
        let mut is_over = self.callback(id).countdown.is_some_and(|it| it.left <= 0);
        loop {
            let Script { source, is_ready, .. } = *self.script(id);
            if std::mem::take(&mut is_over) || is_ready {
                let given = is_ready.then(|| match source {
                    Some(Source::Next(listener, _)) => self.callback(listener).last_heard,
                    _ => Some(id),
                });
                self.stop_listening(id);
                let ending = self.run(id, Cue::Resumed(given));
                if ending.stops || ending.panics {
                    let panics = self.run(id, Cue::Drop).panics | ending.panics;
                    self.forget(id);
                    return self.raise_panic(Object::Loop, id, Ending { panics, ..ending });
                }
                self.replay_ops();
            } else if source == Some(Source::Context) && self.is_awake(id) {
                let ending = self.run(id, Cue::Loan);
                self.wake(id);
                if ending.panics {
                    self.remove(id);
                }
                if !self.is_awake(id) {
                    return self.raise_panic(Object::Loop, id, ending);
                }
            } else {
                let is_stopped = !self.is_awake(id);
                let script = self.script(id);
                (script.is_woken, script.is_restless) =
                    (source == Some(Source::Context), is_stopped);
                return Ok(());
            }
        }
    }
}
