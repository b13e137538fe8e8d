//! Takes the figures. Each time comes from a process of its own, so that the heap which one case
//! leaves behind cannot slow the next, and a filtered run agrees with a full one.

use std::{
    env,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use peers::Case;
use xshell::{Shell, cmd};

use crate::row::{Probe, Row};

const ROUNDS: usize = 5;
const WARM_UP: Duration = Duration::from_millis(15);
const SAMPLE: Duration = Duration::from_millis(5);
const SAMPLES: usize = 11;
/// A round of a slow case takes no more samples after this long.
const ROUND_LIMIT: Duration = Duration::from_millis(300);

/// One figure for each entrant: its best round, since noise only adds time. They take turns, so
/// that a busy spell on the machine spoils a round and not an entrant.
pub fn figures(row: &Row) -> Result<Vec<f64>> {
    let (sh, suite, name) = (Shell::new()?, env::current_exe()?, row.name);
    let mut best = vec![f64::INFINITY; row.entrants.len()];
    for round in 0..ROUNDS {
        for (entrant, best) in row.entrants.iter().zip(&mut best) {
            let case = entrant.name;
            let figure = match &entrant.probe {
                Probe::Timed(_) => cmd!(sh, "{suite} --case {name} {case}").read()?.parse()?,
                Probe::Once(take) if round == 0 => take().context(name)?,
                Probe::Once(_) => continue,
            };
            *best = best.min(figure);
        }
    }
    Ok(best)
}

/// Times a step of `case` in this process, and checks its work.
pub fn median_nanos(mut case: Case) -> f64 {
    let mut nanos_each = |steps: u64| {
        let start = Instant::now();
        case.run(steps);
        start.elapsed().as_nanos() as f64 / steps as f64
    };

    let start = Instant::now();
    let (mut steps, mut estimate) = (1, nanos_each(1));
    while start.elapsed() < WARM_UP {
        steps *= 2;
        estimate = nanos_each(steps);
    }

    let steps = (SAMPLE.as_nanos() as f64 / estimate).ceil() as u64;
    let mut samples = vec![nanos_each(steps)];
    while samples.len() < SAMPLES && start.elapsed() < ROUND_LIMIT {
        samples.push(nanos_each(steps));
    }
    case.check();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
