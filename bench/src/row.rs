//! A workload with its implementations and targets.

use anyhow::Result;
use peers::{Case, Peer};

use crate::table::Unit;

pub enum Probe {
    /// Sets up a case to time.
    Timed(Box<dyn Fn() -> Case>),
    /// Takes the figure itself.
    Once(fn() -> Result<f64>),
}

pub struct Entrant {
    pub name: &'static str,
    pub probe: Probe,
    /// The least that this peer's figure, divided by ours, should be.
    pub target: Option<f64>,
}

/// A workload, described by an `S` that every implementation is given. Nothing is set up until it
/// is measured.
pub struct Row<S = ()> {
    pub name: &'static str,
    pub unit: Unit,
    /// Ours comes first.
    pub entrants: Vec<Entrant>,
    /// The most that our figure should be.
    pub limit: Option<f64>,
    spec: S,
}

impl Row {
    /// A row whose figures come from functions, each called once.
    pub fn once(name: &'static str, unit: Unit, ours: fn() -> Result<f64>) -> Self {
        let ours = Entrant { name: "ours", probe: Probe::Once(ours), target: None };
        Self { name, unit, entrants: vec![ours], limit: None, spec: () }
    }

    /// Adds a peer to such a row.
    pub fn beside(
        mut self,
        name: &'static str,
        target: Option<f64>,
        take: fn() -> Result<f64>,
    ) -> Self {
        self.entrants.push(Entrant { name, probe: Probe::Once(take), target });
        self
    }
}

impl<S: Copy + 'static> Row<S> {
    /// A row that times `ours`.
    pub fn new(name: &'static str, spec: S, ours: fn(S) -> Case) -> Self {
        let row = Self { name, unit: Unit::Nanos, entrants: Vec::new(), limit: None, spec };
        row.peer(("ours", ours))
    }

    /// Times `peer` too.
    pub fn peer(self, peer: Peer<S>) -> Self {
        self.timing(peer, None)
    }

    /// Ours should be at least `ratio` times as fast as `peer`.
    pub fn target(self, ratio: f64, peer: Peer<S>) -> Self {
        self.timing(peer, Some(ratio))
    }

    fn timing(mut self, (name, set_up): Peer<S>, target: Option<f64>) -> Self {
        let spec = self.spec;
        let probe = Probe::Timed(Box::new(move || set_up(spec)));
        self.entrants.push(Entrant { name, probe, target });
        self
    }

    /// Ours should take at most `nanos`. This applies to the lines of peers with no target.
    pub fn at_most(self, nanos: f64) -> Self {
        Self { limit: Some(nanos), ..self }
    }

    /// Adds the finished row to `rows`.
    pub fn add_to(self, rows: &mut Vec<Row>) {
        let Self { name, unit, entrants, limit, .. } = self;
        assert!(entrants.len() > 1, "`{name}` needs a peer");
        assert!(rows.iter().all(|row| row.name != name), "two rows are named `{name}`");
        rows.push(Row { name, unit, entrants, limit, spec: () });
    }
}
