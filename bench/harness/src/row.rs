//! A workload with its implementations and targets.

use crate::Case;

pub(crate) const OURS: &str = "ours";

/// A peer's name, and how it sets up a workload described by `S`.
pub type Peer<S> = (&'static str, fn(S) -> Case);

pub(crate) enum Probe {
    Time(Box<dyn Fn() -> Case>),
    Bytes(Box<dyn Fn() -> f64>),
}

pub(crate) struct Entrant {
    pub name: &'static str,
    pub probe: Probe,
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    /// The named peer's figure, divided by ours, is at least this.
    Ratio(&'static str, f64),
    /// Our figure is at most this, in nanoseconds or bytes.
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

    /// A row of sizes. `bytes` is given `"ours"` or `peer`.
    pub fn bytes(name: String, spec: S, peer: &'static str, bytes: fn(&str, S) -> f64) -> Self {
        let entrant =
            |name| Entrant { name, probe: Probe::Bytes(Box::new(move || bytes(name, spec))) };
        Self { entrants: [OURS, peer].map(entrant).into(), ..Self::empty(name, spec) }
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

    /// Ours must take at most `limit` nanoseconds, or bytes.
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
