//! The tick loop, with a countdown in every service in place of heaps and masks.

use std::mem::take;
use std::time::Duration;

use corekit_game::ticking::{DEFAULT_FIXED_STEP, DEFAULT_MAX_FRAME, Phase, Wait};

use super::roster::Callback;
use super::{Model, Outcome};
use crate::trace::{Answer, Cue, Home, Id, Kind, LoopOp, Plan, Unwound};

pub struct Clock {
    scale: f64,
    step: Duration,
    leftover: Duration,
    batched_shapes: Vec<usize>,
}

impl Default for Clock {
    fn default() -> Self {
        let (leftover, batched_shapes) = Default::default();
        Self { scale: 1.0, step: DEFAULT_FIXED_STEP, leftover, batched_shapes }
    }
}

/// What one run of a phase covers.
#[derive(Clone, Copy)]
struct Pass {
    phase: Option<Phase>,
    delta: Duration,
    real_delta: Duration,
    is_frozen: bool,
}

#[derive(Default)]
pub struct Timing {
    pub batch: usize,
    phase: Option<Phase>,
    wait: Option<Wait>,
    /// The game time, real time and frames that no call has covered yet.
    game: Duration,
    real: Duration,
    frames: u32,
    is_due: bool,
}

impl Timing {
    /// If the wait is over: its kind's place in the ringing order, and how much of it is left.
    fn deadline(&self) -> Option<(u8, i128)> {
        let left = |wait: Duration, had: Duration| wait.as_nanos() as i128 - had.as_nanos() as i128;
        let deadline = match self.wait? {
            Wait::Time(wait) => (0, left(wait, self.game)),
            Wait::RealTime(wait) => (1, left(wait, self.real)),
            Wait::Frames(wait) => (2, i128::from(wait) - i128::from(self.frames)),
            _ => unreachable!("the driver chooses no other wait"),
        };
        (deadline.1 <= 0).then_some(deadline)
    }

    fn can_ring(&self, pass: Pass) -> bool {
        self.deadline().is_some()
            && (!pass.is_frozen || matches!(self.wait, Some(Wait::RealTime(_))))
    }

    fn count_down(&mut self, pass: Pass) {
        self.game += pass.delta;
        self.real += pass.real_delta;
        self.frames += u32::from(!pass.is_frozen);
        self.is_due |= self.can_ring(pass);
    }

    /// Takes one interval off a service that is due.
    fn take_interval(&mut self) -> Option<Cue> {
        let (mut delta, mut real_delta) = (self.game, self.real);
        match self.wait.filter(|_| take(&mut self.is_due))? {
            Wait::Time(wait) => delta = wait,
            Wait::RealTime(wait) => real_delta = wait,
            Wait::Frames(wait) => self.frames -= wait,
            _ => unreachable!("the driver chooses no other wait"),
        }
        self.game -= delta;
        self.real -= real_delta;
        self.is_due = self.deadline().is_some();
        Some(Cue::Time { delta, real_delta })
    }
}

impl Model {
    pub(super) fn register(&mut self, id: Id, shape: usize, plan: Plan) {
        let shapes = &mut self.clock.batched_shapes;
        if plan.is_batched && !shapes.contains(&shape) {
            shapes.push(shape);
        }
        let batch = shapes.iter().position(|it| plan.is_batched && *it == shape);
        let mut callback = Callback::new(Home::Loop, Kind::Every);
        callback.gates = std::array::from_fn(|at| plan.locker == Some(at));
        callback.timing = Timing {
            batch: batch.map_or(0, |index| index + 1),
            phase: plan.phase,
            wait: plan.wait,
            ..Timing::default()
        };
        self.add(id, callback, plan.priority);
    }

    pub(super) fn lend(&mut self, id: Id) -> Outcome<Answer> {
        self.using(Home::Loop, |model| match model.run(id, Cue::Loan).panics {
            true => Err(Unwound),
            false => Ok(Answer::Flag(true)),
        })
    }

    pub(super) fn use_loop(&mut self, op: LoopOp) -> Outcome {
        match op {
            LoopOp::Tick(delta) => self.tick(delta)?,
            LoopOp::Advance(delta) => self.tick(delta).and_then(|()| self.flush())?,
            LoopOp::SetScale(scale) => self.clock.scale = scale,
            LoopOp::SetStep(step) => self.clock.step = step,
        }
        Ok(())
    }

    fn tick(&mut self, reported: Duration) -> Outcome {
        if !self.rosters[Home::Loop.index()].is_idle() {
            return self.fault(false);
        }
        let Clock { scale, step, leftover, .. } = &mut self.clock;
        let (real_delta, is_frozen) = (reported.min(DEFAULT_MAX_FRAME), *scale == 0.0);
        let frame = Pass { phase: None, delta: real_delta.mul_f64(*scale), real_delta, is_frozen };
        let mut passes = Vec::new();
        *leftover += frame.delta;
        while !is_frozen && leftover >= step {
            *leftover -= *step;
            let (phase, real_delta) = (Some(Phase::Fixed), step.div_f64(*scale));
            passes.push(Pass { phase, delta: *step, real_delta, is_frozen });
        }
        passes.extend(
            [None, Some(Phase::Update), Some(Phase::Late)].map(|phase| Pass { phase, ..frame }),
        );
        self.using(Home::Loop, |model| passes.into_iter().try_for_each(|it| model.run_pass(it)))
    }

    fn run_pass(&mut self, pass: Pass) -> Outcome {
        let mut ids = self.order(Home::Loop);
        ids.retain(|id| self.callbacks[id].timing.phase == pass.phase);
        for id in &ids {
            if let Some(timing) = self.awake_timing(*id) {
                timing.count_down(pass);
            }
        }
        let cue = Cue::Time { delta: pass.delta, real_delta: pass.real_delta };
        if pass.phase.is_none() {
            return self.ring_timers(&ids, pass, cue);
        }
        for id in ids {
            if self.awake_timing(id).is_some_and(|timing| timing.wait.is_none()) {
                self.call_service(id, cue)?;
            }
            while let Some(cue) = self.awake_timing(id).and_then(Timing::take_interval) {
                self.call_service(id, cue)?;
            }
        }
        if pass.phase == Some(Phase::Fixed) {
            self.admit_if(Home::Loop, |timing| timing.phase == pass.phase);
        }
        Ok(())
    }

    fn awake_timing(&mut self, id: Id) -> Option<&mut Timing> {
        let is_awake = self.is_awake(id);
        self.live(id).filter(|_| is_awake).map(|callback| &mut callback.timing)
    }

    fn call_service(&mut self, id: Id, cue: Cue) -> Outcome {
        let ending = self.run(id, cue);
        if ending.stops {
            self.remove(id);
        }
        self.handle(Home::Loop, ending)
    }

    /// Ids rise with registration order, so they break ties.
    fn ring_timers(&mut self, ids: &[Id], pass: Pass, cue: Cue) -> Outcome {
        loop {
            let due = ids.iter().filter_map(|id| {
                let timing = self.awake_timing(*id).filter(|timing| timing.can_ring(pass))?;
                Some((timing.deadline(), *id))
            });
            let Some((_, id)) = due.min() else { return Ok(()) };
            let ending = self.run_once(id, cue);
            self.handle(Home::Loop, ending)?;
        }
    }
}
