//! Counting what a run exercised, so that a test can tell when the driver stops reaching something.

use crate::trace::{Cue, Step, Trouble};

/// How much a run exercised.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Calls to the libraries.
    pub operations: u64,
    /// Those that came from inside a callback, hook, disposal or `Drop`.
    pub nested_operations: u64,
    /// Those that ended in a panic.
    pub unwound_operations: u64,
    /// The most handlers that an event type or a signal had.
    pub longest_list: usize,
    /// Calls to handlers, modifiers, observers, services and timers, and loans.
    pub calls: Runs,
    /// Scripts started or resumed.
    pub resumptions: Runs,
    /// Calls to fault hooks, other than for runaways.
    pub faults: Runs,
    /// Calls to fault hooks for runaways.
    pub runaways: Runs,
    /// Calls to `dispose`.
    pub disposals: Runs,
    /// Callbacks and services dropped.
    pub drops: Runs,
}

/// How often one kind of user code ran.
#[derive(Clone, Copy, Debug, Default)]
pub struct Runs {
    /// All runs.
    pub total: u64,
    /// Those that ended in an injected panic.
    pub panicked: u64,
}

impl Tally {
    /// `running` is the innermost user code under way.
    pub(super) fn count(&mut self, step: &Step, running: Option<Cue>) {
        match (step, running) {
            (Step::Done(answer, census), _) => {
                self.operations += 1;
                self.nested_operations += u64::from(running.is_some());
                self.unwound_operations += u64::from(answer.is_err());
                let lens = census.subscribers.into_iter().chain(census.listeners);
                self.longest_list = lens.fold(self.longest_list, usize::max);
            }
            (Step::Leave(ending), Some(cue)) => {
                let runs = match cue {
                    Cue::Resumed(_) => &mut self.resumptions,
                    Cue::Fault(_, Trouble::Runaway) => &mut self.runaways,
                    Cue::Fault(..) => &mut self.faults,
                    Cue::Dispose => &mut self.disposals,
                    Cue::Drop => &mut self.drops,
                    _ => &mut self.calls,
                };
                runs.total += 1;
                runs.panicked += u64::from(ending.panics);
            }
            _ => {}
        }
    }
}
