//! The deadlines of timers and interval services, kept sorted so that waiting costs nothing.

use callback_core::storage::Slab;

use super::{
    deadlines::Deadlines,
    layout::{LANES, Lane},
};
use crate::{Time, Wait};

/// What a wait is measured in, as an index: nanoseconds of either time, or runs of the lane.
const GAME: usize = 0;
const REAL: usize = 1;
const FRAMES: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Paused, or not joined yet. Its times are relative to when it stopped.
    Stopped,
    /// Stopped while ringing. It rings on when started, so that a brief lock costs it no turn.
    Muted,
    /// Among the deadlines, under this ticket.
    Set(u64),
    Ringing,
}

struct Alarm {
    service: u32,
    lane: usize,
    measure: usize,
    period: i128,
    due: i128,
    /// Game and real time at the last call.
    last_call: [i128; 2],
    serial: u64,
    state: State,
}

/// Ordered by deadline, then registration. Stopping an alarm leaves this behind, stale.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Deadline {
    due: i128,
    serial: u64,
    ticket: u64,
    alarm: u32,
}

#[derive(Default)]
struct Timeline {
    now: i128,
    deadlines: Deadlines<Deadline>,
    stale: usize,
}

#[derive(Default)]
pub(super) struct Alarms {
    alarms: Slab<Alarm>,
    timelines: [[Timeline; 3]; LANES],
    /// Serials and tickets both come from here, so a stale deadline never matches a new alarm.
    counter: u64,
}

impl Alarms {
    /// Adds a stopped alarm for `service`.
    pub fn add(&mut self, service: u32, lane: Lane, wait: Wait) -> u32 {
        let (measure, period) = match wait {
            Wait::Time(time) => (GAME, time.as_nanos() as i128),
            Wait::RealTime(time) => (REAL, time.as_nanos() as i128),
            Wait::Frames(count) => (FRAMES, count.into()),
        };
        self.counter += 1;
        let (lane, serial, state) = (lane as usize, self.counter, State::Stopped);
        let alarm =
            Alarm { service, lane, measure, period, due: period, last_call: [0; 2], serial, state };
        self.alarms.insert(alarm).id
    }

    /// Only for a stopped alarm.
    pub fn remove(&mut self, id: u32) {
        self.alarms.retire(id);
        self.alarms.reclaim();
    }

    #[inline]
    pub fn is_ringing(&self, id: u32) -> bool {
        self.alarms[id].state == State::Ringing
    }

    /// Starts or stops the countdown, and returns whether the alarm is ringing.
    pub fn set_running(&mut self, id: u32, is_running: bool) -> bool {
        let alarm = &mut self.alarms[id];
        if is_running == matches!(alarm.state, State::Stopped | State::Muted) {
            let (timelines, sign) = (&self.timelines[alarm.lane], if is_running { 1 } else { -1 });
            alarm.due += sign * timelines[alarm.measure].now;
            alarm.last_call[GAME] += sign * timelines[GAME].now;
            alarm.last_call[REAL] += sign * timelines[REAL].now;
            match alarm.state {
                State::Stopped => self.set(id),
                State::Set(_) => self.stop(id),
                State::Ringing => alarm.state = State::Muted,
                State::Muted => alarm.state = State::Ringing,
            }
        }
        self.is_ringing(id)
    }

    #[inline]
    fn set(&mut self, id: u32) {
        self.counter += 1;
        let alarm = &mut self.alarms[id];
        alarm.state = State::Set(self.counter);
        let deadline =
            Deadline { due: alarm.due, serial: alarm.serial, ticket: self.counter, alarm: id };
        self.timelines[alarm.lane][alarm.measure].deadlines.push(deadline);
    }

    fn stop(&mut self, id: u32) {
        let alarm = &mut self.alarms[id];
        let timeline = &mut self.timelines[alarm.lane][alarm.measure];
        timeline.stale += 1;
        alarm.state = State::Stopped;
        if timeline.stale > timeline.deadlines.len() / 2 {
            let alarms = &self.alarms;
            timeline.deadlines.retain(|it| alarms[it.alarm].state == State::Set(it.ticket));
            timeline.stale = 0;
        }
    }

    /// Moves a lane's clocks on by one run, and returns whether there are any alarms.
    #[inline]
    pub fn advance(&mut self, lane: Lane, time: &Time, is_paused: bool) -> bool {
        // Only differences matter, so the clocks may stand still while nothing reads them.
        if self.alarms.is_empty() {
            return false;
        }
        let timelines = &mut self.timelines[lane as usize];
        timelines[GAME].now += i128::from(time.delta);
        timelines[REAL].now += i128::from(time.real_delta);
        timelines[FRAMES].now += i128::from(!is_paused);
        true
    }

    /// Sets the next alarm that is due ringing, and returns its service.
    #[inline]
    pub fn next_due(&mut self, lane: Lane, is_paused: bool) -> Option<u32> {
        let timelines = self.timelines[lane as usize].iter_mut().enumerate();
        for (_, timeline) in timelines.filter(|(measure, _)| !is_paused || *measure == REAL) {
            while let Some(deadline) = timeline.deadlines.pop_if(|next| next.due <= timeline.now) {
                let alarm = &mut self.alarms[deadline.alarm];
                if alarm.state == State::Set(deadline.ticket) {
                    alarm.state = State::Ringing;
                    return Some(alarm.service);
                }
                timeline.stale -= 1;
            }
        }
        None
    }

    /// Takes one interval off a ringing alarm, and returns the game and real time that it covers.
    /// The alarm rings on if another has passed, unless this `is_last`.
    #[inline]
    pub fn answer(&mut self, id: u32, is_last: bool) -> Option<(u64, u64)> {
        let alarm = Some(&mut self.alarms[id]).filter(|alarm| alarm.state == State::Ringing)?;
        let timelines = &self.timelines[alarm.lane];
        let now = timelines[alarm.measure].now;
        // Skipped intervals are added to the last call's, so that no time is lost.
        let intervals = if is_last { (now - alarm.due) / alarm.period + 1 } else { 1 };
        alarm.due += intervals * alarm.period;
        let mut cover = |measure: usize| {
            let since = timelines[measure].now - alarm.last_call[measure];
            let covered = if measure == alarm.measure { intervals * alarm.period } else { since };
            alarm.last_call[measure] += covered;
            covered.try_into().unwrap_or(u64::MAX)
        };
        let deltas = (cover(GAME), cover(REAL));
        if alarm.due > now {
            self.set(id);
        }
        Some(deltas)
    }
}
