//! The Markdown table.

use crate::{Row, row::Target};

pub const HEADER: &str = "| Workload | Ours | Peer | Peer's | Ratio | Target | Result |\n\
                          |---|--:|---|--:|--:|--:|---|";

/// A peer that no target names gets a line if it needs under this share of the named peers' best.
const CLEARLY_BETTER: f64 = 0.9;

/// What a figure measures.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Nanos,
    Instructions,
    Bytes,
    Count,
}

impl Unit {
    pub(crate) fn show(self, figure: f64) -> String {
        let (figure, unit) = match self {
            Self::Count => return figure.to_string(),
            Self::Bytes => (figure, "B"),
            Self::Instructions => (figure, "instr."),
            Self::Nanos if figure >= 1e6 => (figure / 1e6, "ms"),
            Self::Nanos if figure >= 1e3 => (figure / 1e3, "µs"),
            Self::Nanos => (figure, "ns"),
        };
        format!("{} {unit}", three_digits(figure))
    }
}

fn three_digits(figure: f64) -> String {
    let decimals = [10.0, 100.0].into_iter().filter(|&limit| figure < limit).count();
    format!("{figure:.decimals$}")
}

pub struct Line {
    pub text: String,
    pub is_met: Option<bool>,
}

/// A line for each of the row's targets, and one for its best peer if they hide that.
pub fn lines(row: &Row, unit: Unit, figures: &[f64]) -> Vec<Line> {
    let ours = figures[0];
    let peers = row.entrants.iter().map(|entrant| entrant.name).zip(figures.iter().copied());
    let best = peers.clone().skip(1).min_by(|a, b| a.1.total_cmp(&b.1));
    let line = |peer: Option<(&str, f64)>, target: String, is_met: Option<bool>| {
        let peer = peer.map_or(" | | ".into(), |(name, figure)| {
            format!("{name} | {} | {}x", unit.show(figure), three_digits(figure / ours))
        });
        let result = is_met.map_or("", |is_met| if is_met { "met" } else { "**missed**" });
        let text = format!("| {} | {} | {peer} | {target} | {result} |", row.name, unit.show(ours));
        Line { text, is_met }
    };

    let (mut lines, mut best_shown) = (Vec::new(), f64::INFINITY);
    for &target in &row.targets {
        let (peer, target, is_met) = match target {
            Target::Ratio(name, ratio) => {
                let peer = peers.clone().find(|peer| peer.0 == name).expect("added with it");
                let shown = (ratio * 100.0).round() / 100.0;
                (Some(peer), format!("{shown}x"), peer.1 / ours >= ratio)
            }
            Target::AtMost(_) if unit == Unit::Instructions => continue,
            Target::AtMost(limit) => (best, format!("≤ {}", unit.show(limit)), ours <= limit),
        };
        best_shown = peer.map_or(best_shown, |peer| best_shown.min(peer.1));
        lines.push(line(peer, target, Some(is_met)));
    }
    if lines.is_empty() || best.is_some_and(|best| best.1 < best_shown * CLEARLY_BETTER) {
        lines.push(line(best, String::new(), None));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Case;

    #[test]
    fn each_target_is_marked_and_a_faster_peer_is_not_hidden() {
        let unused = |()| -> Case { unreachable!("a table sets nothing up") };
        let row = Row::new("fire", (), unused).target(4.0, ("a", unused));
        let row = row.target(2.0, ("b", unused)).peers(&[("c", unused)]);
        let lines = lines(&row, Unit::Nanos, &[500.0, 1990.0, 1000.0, 250.0]);
        assert_eq!(
            lines.iter().map(|line| &line.text).collect::<Vec<_>>(),
            [
                "| fire | 500 ns | a | 1.99 µs | 3.98x | 4x | **missed** |",
                "| fire | 500 ns | b | 1.00 µs | 2.00x | 2x | met |",
                "| fire | 500 ns | c | 250 ns | 0.50x |  |  |",
            ]
        );
    }
}
