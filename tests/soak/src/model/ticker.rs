//! The tick loop, with a countdown in every sleeper in place of deadlines and masks.

use std::time::Duration;

use corekit_game::ticking::{
    AccessError, DEFAULT_FIXED_STEP, DEFAULT_MAX_FRAME, Phase, SavedClock, Wait,
};

use super::countdown::Countdown;
use super::faults::unwind;
use super::lists::Rank;
use super::{Model, Outcome};
use crate::op::{Home, Id, Kind, LoopOp, Object, Plan};
use crate::trace::{Answer, Cue, Trouble};

pub struct Ticker {
    pub clock: SavedClock,
    /// How many fixed steps the frame has yet to begin.
    steps_left: u128,
    is_in_step: bool,
    is_advancing: bool,
    /// Whether the frame under way is the game's, and not the loop's alone.
    is_advancing_bus: bool,
    ticking: Option<Id>,
    batched_shapes: Vec<usize>,
}

impl Default for Ticker {
    fn default() -> Self {
        let clock = SavedClock {
            elapsed: Duration::ZERO,
            leftover: Duration::ZERO,
            frame: 0,
            time_scale: 1.0,
            is_paused: false,
            fixed_step: DEFAULT_FIXED_STEP,
            max_frame: DEFAULT_MAX_FRAME,
        };
        let (steps_left, is_in_step, is_advancing, ticking, batched_shapes) = Default::default();
        Self {
            clock,
            steps_left,
            is_in_step,
            is_advancing,
            is_advancing_bus: false,
            ticking,
            batched_shapes,
        }
    }
}

/// What one frame or fixed step covers.
#[derive(Clone, Copy)]
struct Span {
    delta: Duration,
    real_delta: Duration,
    elapsed: Duration,
    is_paused: bool,
}

impl Span {
    fn cue(self) -> Cue {
        Cue::Time { delta: self.delta, real_delta: self.real_delta, elapsed: self.elapsed }
    }
}

fn lists_of(phase: Phase) -> [Home; 3] {
    [Home::Services(phase), Home::Sleepers(phase), Home::Timers(phase)]
}

impl Model {
    pub(super) fn register(&mut self, id: Id, shape: usize, plan: Plan) {
        let shapes = &mut self.ticker.batched_shapes;
        if plan.is_batched && !shapes.contains(&shape) {
            shapes.push(shape);
        }
        let batch = shapes.iter().position(|it| plan.is_batched && *it == shape);
        let countdown = plan.interval.map(Countdown::new).filter(|it| it.left > 0);
        let list = if countdown.is_some() { Home::Sleepers } else { Home::Services };
        let callback = self.add(id, list(plan.phase), Kind::Every);
        callback.gates = std::array::from_fn(|at| plan.locker == Some(at));
        callback.countdown = countdown;
        self.send_to_back(id, plan.priority, batch.map_or(0, |index| index + 1));
    }

    pub(super) fn start_timer(&mut self, id: Id, wait: Wait) {
        let phase = match wait {
            Wait::FixedTime(_) | Wait::FixedFrames(_) => Phase::Fixed,
            Wait::Time(_) | Wait::Frames(_) if self.ticker.is_in_step => Phase::Fixed,
            _ => Phase::Update,
        };
        self.add(id, Home::Timers(phase), Kind::Once).countdown = Some(Countdown::new(wait));
    }

    pub(super) fn lend(&mut self, id: Id) -> Outcome<Result<(), AccessError>> {
        let Some(home) = self.live(id).map(|it| it.home) else {
            return Ok(Err(AccessError::Gone));
        };
        if self.ticker.ticking == Some(id) {
            return Ok(Err(AccessError::Busy));
        }
        self.using(&[home], |model| unwind(id, model.run(id, Cue::Loan)).map(Ok))
    }

    pub(super) fn use_loop(&mut self, op: LoopOp) -> Outcome<Answer> {
        let is_busy = self.lists.busy.iter().any(|home| home.object() == Object::Loop);
        let Ticker { clock, steps_left, is_advancing, .. } = &mut self.ticker;
        match op {
            LoopOp::Tick(_) if is_busy => self.raise(Some(Object::Loop), Trouble::NestedTick)?,
            LoopOp::Tick(delta) => self.tick(delta)?,
            LoopOp::Advance(_) if is_busy || *is_advancing => {
                self.raise(Some(Object::Game), Trouble::NestedTick)?;
            }
            LoopOp::Advance(delta) => self.within(Some(Object::Game), |model| {
                (model.ticker.is_advancing, model.ticker.is_advancing_bus) = (true, true);
                model.tick(delta)?;
                model.ticker.is_advancing_bus = false;
                model.flush(false)?;
                model.ticker.is_advancing = false;
                Ok(())
            })?,
            LoopOp::SetScale(scale) => clock.time_scale = scale,
            LoopOp::SetPaused(is_paused) => clock.is_paused = is_paused,
            LoopOp::SetStep(step) => clock.fixed_step = step,
            LoopOp::SetMaxFrame(max_frame) => clock.max_frame = max_frame,
            LoopOp::Save => return Ok(Answer::Clock(*clock)),
            LoopOp::Restore(saved) => (*clock, *steps_left) = (saved, 0),
        }
        Ok(Answer::Nothing)
    }

    fn tick(&mut self, reported: Duration) -> Outcome {
        let clock = &mut self.ticker.clock;
        let scale = if clock.is_paused { 0.0 } else { clock.time_scale };
        let real_delta = reported.min(clock.max_frame);
        let (delta, is_paused) = (real_delta.mul_f64(scale), scale == 0.0);
        clock.frame += 1;
        clock.elapsed += delta;
        clock.leftover += delta;
        let frame = Span { delta, real_delta, elapsed: clock.elapsed, is_paused };

        let homes = [Phase::Update, Phase::Late].map(lists_of).concat();
        let order = |homes: &[Home]| self.lists.snapshot(homes);
        let (update, timers, late) = (order(&homes[..2]), order(&homes[2..3]), order(&homes[3..]));
        self.pass_time(&homes, delta, reported, (!is_paused).into());
        self.within(Some(Object::Loop), |model| {
            model.using(&homes, |model| {
                if !is_paused {
                    model.run_steps(scale, reported - real_delta)?;
                }
                model.ring_timers(timers, frame)?;
                model.run_phase(update, frame)?;
                model.run_phase(late, frame)
            })
        })
    }

    fn run_steps(&mut self, scale: f64, dropped: Duration) -> Outcome {
        let (homes, step) = (lists_of(Phase::Fixed), self.ticker.clock.fixed_step);
        self.pass_time(&homes, Duration::ZERO, dropped, 0);
        self.ticker.steps_left = self.ticker.clock.leftover.as_nanos() / step.as_nanos();
        self.ticker.is_in_step = true;
        while let Ticker { clock, steps_left: left @ 1.., .. } = &mut self.ticker {
            *left -= 1;
            clock.leftover -= step;
            let (real_delta, elapsed) = (step.div_f64(scale), clock.elapsed - clock.leftover);
            let span = Span { delta: step, real_delta, elapsed, is_paused: false };
            self.pass_time(&homes, step, real_delta, 1);
            self.using(&homes, |model| {
                let timers = model.lists.snapshot(&homes[2..]);
                let services = model.lists.snapshot(&homes[..2]);
                if model.ticker.is_advancing_bus {
                    model.advance_bus(step)?;
                }
                model.run_phase(services, span)?;
                model.ring_timers(timers, span)
            })?;
        }
        self.ticker.is_in_step = false;
        Ok(())
    }

    fn pass_time(&mut self, homes: &[Home], game: Duration, real: Duration, frames: u32) {
        for (_, id) in self.lists.snapshot(homes) {
            self.running_wait(id).into_iter().for_each(|it| it.pass(game, real, frames));
        }
    }

    fn running_wait(&mut self, id: Id) -> Option<&mut Countdown> {
        self.is_awake(id).then(|| self.callback(id).countdown.as_mut())?
    }

    fn is_due(&mut self, id: Id, span: Span) -> bool {
        self.running_wait(id).is_some_and(|it| it.is_due(span.is_paused))
    }

    fn run_phase(&mut self, mut order: Vec<(Rank, Id)>, span: Span) -> Outcome {
        order.sort();
        let mut turns = Vec::new();
        for (_, id) in order {
            turns.push((id, self.is_due(id, span) || self.is_woken(id)));
        }
        for (id, was_due) in turns {
            if !self.is_awake(id) {
                continue;
            } else if self.callback(id).script.is_some() {
                self.resume(id, was_due, [span.delta, span.real_delta])?;
            } else if self.callback(id).countdown.is_none() {
                self.call_service(id, span)?;
            } else {
                while was_due && self.is_due(id, span) {
                    let (delta, real_delta) =
                        self.running_wait(id).expect("due").take_interval(span.real_delta);
                    self.call_service(id, Span { delta, real_delta, ..span })?;
                }
            }
        }
        Ok(())
    }

    fn call_service(&mut self, id: Id, span: Span) -> Outcome {
        self.ticker.ticking = Some(id);
        let ending = self.run(id, span.cue());
        self.ticker.ticking = None;
        if ending.stops {
            self.remove(id);
        }
        self.raise_panic(Object::Loop, id, ending)
    }

    fn ring_timers(&mut self, mut timers: Vec<(Rank, Id)>, span: Span) -> Outcome {
        timers.retain(|(_, id)| self.is_due(*id, span));
        timers.sort_by_key(|(rank, id)| {
            (rank.priority, self.callbacks[id].countdown.map(|it| (it.clock, it.left)), *rank)
        });
        for (_, id) in timers {
            if self.is_due(id, span) {
                let ending = self.run_once(id, span.cue());
                self.raise_panic(Object::Loop, id, ending)?;
            }
        }
        Ok(())
    }
}
