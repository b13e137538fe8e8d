//! Heap bytes for each callback. The `memory` program counts them, since its allocator would slow
//! the timed rows.

use harness::Row;
use peers::crowd::{Crowd, Shape};
use xshell::{Shell, cmd};

pub fn rows(rows: &mut Vec<Row>) {
    for (list, noun) in [("signal", "handler"), ("bus", "handler"), ("tick", "service")] {
        for size in [1024, 10_000] {
            let name = Crowd::new(size, Shape::Uniform).name(&format!("bytes each, {list}"), noun);
            let row = Row::bytes(name, (list, size), "plain loop", bytes);
            if list == "tick" { row } else { row.at_most(32.0) }.add_to(rows);
        }
    }
}

fn bytes(case: &str, (list, size): (&str, usize)) -> f64 {
    let (sh, memory) = (Shell::new().unwrap(), env!("CARGO_BIN_EXE_memory"));
    let size = size.to_string();
    cmd!(sh, "{memory} {case} {list} {size}").read().unwrap().parse().unwrap()
}
