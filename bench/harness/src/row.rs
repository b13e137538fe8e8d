//! A workload with its implementations and targets.

use crate::{Case, Unit};

pub(crate) const OURS: &str = "ours";

/// A peer's name, and how it sets up a workload described by `S`.
pub type Peer<S> = (&'static str, fn(S) -> Case);

pub(crate) enum Probe {
    Time(Box<dyn Fn() -> Case>),
    Count(Unit, Box<dyn Fn() -> f64>),
}

pub(crate) struct Entrant {
    pub name: &'static str,
    pub probe: Probe,
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// The named peer's figure, divided by ours, is at least this.
    Ratio(&'static str, f64),
    /// Our figure is at most this, in the row's unit.
    AtMost(f64),
}

/// A workload, described by an `S` that every implementation is given. Nothing is set up until it
/// is measured.
pub struct Row<S = ()> {
    pub(crate) name: String,
    /// Ours comes first.
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) targets: Vec<Target>,
    spec: S,
}

impl<S: Copy + 'static> Row<S> {
    /// A row that times `ours`.
    pub fn new(name: impl Into<String>, spec: S, ours: fn(S) -> Case) -> Self {
        Self::empty(name.into(), spec).peers(&[(OURS, ours)])
    }

    /// A row of figures other than times. `count` is given `"ours"` or one of `peers`.
    pub fn counting(
        name: String,
        unit: Unit,
        spec: S,
        peers: &[&'static str],
        count: fn(&str, S) -> f64,
    ) -> Self {
        let entrant = |&name| Entrant {
            name,
            probe: Probe::Count(unit, Box::new(move || count(name, spec))),
        };
        let entrants = [OURS].iter().chain(peers).map(entrant).collect();
        Self { entrants, ..Self::empty(name, spec) }
    }

    fn empty(name: String, spec: S) -> Self {
        Self { name, entrants: Vec::new(), targets: Vec::new(), spec }
    }

    /// Times these peers too, unless the row has them already.
    pub fn peers(mut self, peers: &[Peer<S>]) -> Self {
        let spec = self.spec;
        for &(name, build) in peers {
            if self.entrants.iter().all(|entrant| entrant.name != name) {
                let probe = Probe::Time(Box::new(move || build(spec)));
                self.entrants.push(Entrant { name, probe });
            }
        }
        self
    }

    /// Ours must be at least `ratio` times as fast as `peer`.
    pub fn target(mut self, ratio: f64, peer: Peer<S>) -> Self {
        self.targets.push(Target::Ratio(peer.0, ratio));
        self.peers(&[peer])
    }

    /// Ours must take at most `limit` nanoseconds, or of the row's own unit.
    pub fn at_most(mut self, limit: f64) -> Self {
        self.targets.push(Target::AtMost(limit));
        self
    }

    /// Adds the finished row to `rows`.
    pub fn add_to(self, rows: &mut Vec<Row>) {
        let Self { name, entrants, targets, .. } = self;
        assert!(rows.iter().all(|row| row.name != name), "two rows are named `{name}`");
        rows.push(Row { name, entrants, targets, spec: () });
    }
}
