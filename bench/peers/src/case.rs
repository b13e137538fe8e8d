//! One implementation of a workload, and the proof that it did the work.

use std::{cell::Cell, hint::black_box};

/// A peer's name, and how it sets up a workload described by `S`.
pub type Peer<S> = (&'static str, fn(S) -> Case);

thread_local!(static TOTAL: Cell<u64> = const { Cell::new(0) });

/// Adds to the total that the running case must reach.
#[inline]
pub fn report(work: u64) {
    TOTAL.set(TOTAL.get().wrapping_add(work));
}

/// A callback's own count. It is reported on drop, so the check costs the timed loop nothing.
#[derive(Default)]
pub struct Counter(Cell<u64>);

impl Counter {
    /// A counter that has already counted `count`.
    #[inline]
    pub fn at(count: u64) -> Self {
        Self(Cell::new(count))
    }

    /// Counts `amount`.
    #[inline]
    pub fn add(&self, amount: u64) {
        self.0.set(self.0.get().wrapping_add(amount));
    }
}

impl Drop for Counter {
    #[inline]
    fn drop(&mut self) {
        report(self.0.get());
    }
}

/// Some state, and a step to repeat on it.
pub struct Case {
    body: Box<dyn Steps>,
    steps: u64,
}

impl Case {
    /// A case whose every step adds `work` to the counters that `state` owns.
    pub fn new<S: 'static>(work: u64, state: S, step: impl FnMut(&mut S) + 'static) -> Self {
        Self::expecting(state, step, move |_, steps| work.wrapping_mul(steps))
    }

    /// A case whose counters must add up to what `total` gives for the number of steps made.
    /// `total` is not timed, and may use the state.
    pub fn expecting<S: 'static>(
        state: S,
        step: impl FnMut(&mut S) + 'static,
        total: impl FnOnce(&mut S, u64) -> u64 + 'static,
    ) -> Self {
        Self { body: Box::new(Parts { state, step, total }), steps: 0 }
    }

    /// Makes `steps` steps before any timing, to reach a steady state.
    pub fn warmed(mut self, steps: u64) -> Self {
        self.run(steps);
        self
    }

    /// Makes `steps` steps.
    pub fn run(&mut self, steps: u64) {
        self.steps += steps;
        self.body.run(steps);
    }

    /// Panics unless the steps so far did the work that they should.
    pub fn check(self) {
        let expected = self.body.finish(self.steps);
        let counted = TOTAL.take();
        assert!(counted == expected, "counted {counted} in {} steps, not {expected}", self.steps);
    }
}

trait Steps {
    fn run(&mut self, steps: u64);
    fn finish(self: Box<Self>, steps: u64) -> u64;
}

struct Parts<S, F, T> {
    state: S,
    step: F,
    total: T,
}

impl<S, F: FnMut(&mut S), T: FnOnce(&mut S, u64) -> u64> Steps for Parts<S, F, T> {
    fn run(&mut self, steps: u64) {
        for _ in 0..steps {
            (self.step)(black_box(&mut self.state));
        }
    }

    fn finish(mut self: Box<Self>, steps: u64) -> u64 {
        (self.total)(&mut self.state, steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic = "counted 6 in 3 steps, not 9"]
    fn a_case_fails_unless_it_did_the_work_that_it_claims() {
        Case::new(3, Counter::default(), |counter| counter.add(2)).warmed(3).check();
    }
}
