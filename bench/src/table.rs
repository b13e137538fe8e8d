//! The Markdown table.

use crate::row::{Entrant, Row};

pub const HEADER: &str = "| Workload | Ours | Peer | Peer's | Ratio | Target | Result |\n\
                          |---|--:|---|--:|--:|--:|---|";

/// What a figure measures.
#[derive(Clone, Copy)]
pub enum Unit {
    Nanos,
    Bytes,
}

impl Unit {
    fn show(self, figure: f64) -> String {
        let (figure, unit) = match self {
            Self::Bytes if figure >= 1e3 => (figure / 1e3, "KB"),
            Self::Bytes => (figure, "B"),
            Self::Nanos if figure >= 1e9 => (figure / 1e9, "s"),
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

/// A line for each of the row's peers.
pub fn lines(row: &Row, figures: &[f64]) -> Vec<Line> {
    let (ours, unit) = (figures[0], row.unit);
    let line = |(peer, &figure): (&Entrant, &f64)| {
        let ratio = figure / ours;
        let (target, is_met) = match (peer.target, row.limit) {
            (Some(least), _) => (format!("{least}x"), Some(ratio >= least)),
            (None, Some(most)) => (format!("≤ {}", unit.show(most)), Some(ours <= most)),
            (None, None) => (String::new(), None),
        };
        let result = is_met.map_or("", |is_met| if is_met { "met" } else { "**missed**" });
        let (ours, figure, ratio) = (unit.show(ours), unit.show(figure), three_digits(ratio));
        let cells = [row.name, &ours, peer.name, &figure, &format!("{ratio}x"), &target, result];
        Line { text: format!("| {} |", cells.join(" | ")), is_met }
    };
    row.entrants.iter().zip(figures).skip(1).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_peer_has_a_line_and_each_target_a_result() {
        let unused = |()| -> peers::Case { unreachable!("a table sets nothing up") };
        let row = Row::new("fire", (), unused).target(4.0, ("a", unused));
        let row = row.target(2.0, ("b", unused)).peer(("c", unused));
        let lines = lines(&row, &[500.0, 1990.0, 1000.0, 250.0]);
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
