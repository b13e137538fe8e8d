//! What distinct callback types add to a stripped release program, and to its build.

use std::{fs, time::Instant};

use anyhow::{Result, ensure};

use crate::project::{Project, ours};

const TYPES: u64 = 500;

/// A list's name, and the code that makes it, adds the closure `CALL` to it and runs it.
const LISTS: [[&str; 4]; 4] = [
    [
        "plain loop",
        "Vec::<Box<dyn Fn(&Hit)>>::new()",
        "list.push(Box::new(move |_| CALL))",
        "black_box(&list).iter().for_each(|call| call(&Hit))",
    ],
    ["signal", "Signal::<Hit>::new()", "list.add(move |_| CALL).detach()", "list.dispatch(&Hit)"],
    ["bus", "EventBus::new()", "list.subscribe(move |_: &Hit| CALL).detach()", "list.fire(&Hit)"],
    [
        "tick",
        "TickService::new()",
        "list.register_fn(move |_| CALL).detach()",
        "list.tick(Default::default())",
    ],
];

pub fn table() -> Result<String> {
    let project = Project::new(&ours("corekit-game"), "")?;
    project.sh.set_var("CARGO_PROFILE_RELEASE_STRIP", "symbols");
    let mut table = format!(
        "| {TYPES} callback types | Program | Each further type | Against the plain loop | Release build |\n\
         |---|--:|--:|--:|--:|\n"
    );
    let mut plain = None;
    for list in LISTS {
        let ((one, _), (all, seconds)) = (build(&project, list, 1)?, build(&project, list, TYPES)?);
        let each = (all - one) / (TYPES - 1) as f64;
        let (name, kib, ratio) = (list[0], all / 1024.0, each / *plain.get_or_insert(each));
        table +=
            &format!("| {name} | {kib:.0} KiB | {each:.0} B | {ratio:.1}x | {seconds:.1} s |\n");
    }
    Ok(table)
}

/// The program's bytes, and the seconds that it took to build.
fn build(project: &Project, [name, new, add, run]: [&str; 4], types: u64) -> Result<(f64, f64)> {
    // Each type adds another amount, or the compiler would merge their code.
    let call = |kind| format!("count.set(count.get() + {kind})");
    let adds: String = (1..=types).map(|kind| add.replace("CALL", &call(kind)) + ";\n").collect();
    let main = format!(
        "#![allow(unused)]
        use std::{{cell::Cell, hint::black_box}};
        use corekit_game::prelude::*;
        struct Hit;
        impl Event for Hit {{}}
        fn main() {{
            let count: &Cell<u64> = Box::leak(Box::default());
            let mut list = {new};
            {adds}
            {run};
            println!(\"{{}}\", count.get());
        }}"
    );
    project.sh.write_file("src/main.rs", main)?;
    let start = Instant::now();
    project.cargo("build", "release").run()?;
    let seconds = start.elapsed().as_secs_f64();
    let count: u64 = project.sh.cmd(project.release_program()).read()?.parse()?;
    ensure!(count == (1..=types).sum::<u64>(), "the {name} program counted {count}");
    Ok((fs::metadata(project.release_program())?.len() as f64, seconds))
}
