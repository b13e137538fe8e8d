//! Scripts: what each is awaiting, and when it goes on.

use std::time::Duration;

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
    has_started: bool,
    /// How far its game time, real time and frames are from the end of its turn.
    behind: [i128; 3],
}

impl Model {
    fn script(&mut self, id: Id) -> &mut Script {
        self.callback(id).script.as_mut().expect("a script")
    }

    /// It starts as if woken at the end of a wait.
    pub(super) fn spawn(&mut self, id: Id, phase: Phase) {
        let callback = self.add(id, Home::Sleepers(phase), Kind::Every);
        callback.countdown = Some(Countdown::new(Wait::Frames(0)));
        callback.script = Some(Script { is_woken: true, ..Script::default() });
    }

    pub(super) fn begin_await(&mut self, id: Id, wait: Option<Wait>, source: Option<Source>) {
        let behind = self.script(id).behind;
        let mut countdown = wait.map(Countdown::new);
        countdown.iter_mut().for_each(|it| it.left -= behind[it.clock as usize]);
        self.callback(id).countdown = countdown;
        *self.script(id) = Script { source, behind, has_started: true, ..Script::default() };
        if let Some(Source::Next(listener, home)) = source {
            let room =
                if home.object() == Object::Bus { self.queue.capacity() } else { usize::MAX };
            self.add(listener, home, Kind::Next(id)).room = room;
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

    /// Drops the inbox that a script is awaiting, if there is one.
    pub(super) fn stop_listening(&mut self, id: Id) {
        let source = self.callback(id).script.as_mut().and_then(|it| it.source.take());
        if let Some(Source::Next(listener, _)) = source {
            self.forget(listener);
        }
    }

    /// Moves a script's clocks to the end of its wait, if that is in this frame, or else to the frame's.
    fn catch_up(&mut self, id: Id, frame: [i128; 3]) -> bool {
        let before = self.script(id).behind;
        let wait = self.callback(id).countdown;
        let wait = wait.filter(|it| (0..before[it.clock as usize]).contains(&-it.left));
        let share =
            |clock: usize| wait.map_or(0, |it| -it.left * frame[clock] / frame[it.clock as usize]);
        self.script(id).behind = std::array::from_fn(share);
        wait.is_some()
    }

    pub(super) fn resume(&mut self, id: Id, was_due: bool, [game, real]: [Duration; 2]) -> Outcome {
        if !(was_due || self.script(id).is_restless && self.is_next(id)) {
            return Ok(());
        }
        let frame = [game.as_nanos() as i128, real.as_nanos() as i128, 0];
        self.script(id).behind = frame;
        if self.script(id).has_started {
            self.catch_up(id, frame);
        }
        // Only now, since a wait of zero lasts until the next turn.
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
            } else if self.is_awake(id) && self.catch_up(id, frame) {
                is_over = true;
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
