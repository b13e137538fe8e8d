//! Heap use. The `memory` program counts it, since its allocator would slow the timed rows.

use harness::{Row, Unit};
use peers::crowd::{Crowd, Shape};
use xshell::{Shell, cmd};

type Spec = (Unit, &'static str, usize);

pub fn rows(rows: &mut Vec<Row>) {
    for (list, noun) in [("signal", "handler"), ("tick", "service")] {
        for size in [1024, 10_000] {
            let name = Crowd::new(size, Shape::Uniform).name(&format!("bytes each, {list}"), noun);
            let row = row(name, Unit::Bytes, list, size, &["plain loop"]);
            if list == "tick" { row } else { row.at_most(32.0) }.add_to(rows);
        }
    }
}

/// A row of the bytes or allocations for each of `size` items of `subject`.
pub fn row(
    name: String,
    unit: Unit,
    subject: &'static str,
    size: usize,
    peers: &[&'static str],
) -> Row<Spec> {
    Row::counting(name, unit, (unit, subject, size), peers, count)
}

fn count(case: &str, (unit, subject, size): Spec) -> f64 {
    let (sh, memory) = (Shell::new().unwrap(), env!("CARGO_BIN_EXE_memory"));
    let size = size.to_string();
    let figures = cmd!(sh, "{memory} {case} {subject} {size}").read().unwrap();
    let (bytes, allocations) = figures.split_once(' ').unwrap();
    if unit == Unit::Bytes { bytes } else { allocations }.parse().unwrap()
}
