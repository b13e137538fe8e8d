//! What distinct callback types add to a stripped release program, and to its build.

use std::{fs, time::Instant};

use anyhow::{Result, ensure};

use crate::project::{Project, ours};

const TYPES: u64 = 500;

/// A list's name, and the code that makes it, adds a closure that runs `CALL` on the lent `total`,
/// and runs it.
const LISTS: [[&str; 4]; 4] = [
    [
        "plain loop",
        "Vec::<Box<dyn Fn(&Hit, &mut u64)>>::new()",
        "list.push(Box::new(move |_, total| CALL))",
        "black_box(&list).iter().for_each(|call| call(&Hit, &mut total))",
    ],
    [
        "signal",
        "Signal::<Hit, u64>::default()",
        "list.add_with(move |_, total| CALL).detach()",
        "list.dispatch_with(&Hit, &mut total)",
    ],
    [
        "bus",
        "EventBus::<u64>::default()",
        "list.subscribe_with(move |_: &Hit, total| CALL).detach()",
        "list.fire_with(&Hit, &mut total)",
    ],
    [
        "tick",
        "TickService::<u64>::default()",
        "list.register_fn(move |tick| { let total = &mut *tick.context; CALL }).detach()",
        "list.tick_with(Default::default(), &mut total)",
    ],
];

/// What the closures capture, and the targets for them.
struct Closures {
    name: &'static str,
    /// An expression whose value is 1.
    one: &'static str,
    most_bytes_each: f64,
    /// As a multiple of the plain loop's.
    longest_build: Option<f64>,
}

const CLOSURES: [Closures; 2] = [
    Closures { name: "no captures", one: "1", most_bytes_each: 700.0, longest_build: Some(2.0) },
    Closures { name: "a capture", one: "captured", most_bytes_each: 2000.0, longest_build: None },
];

pub fn table() -> Result<String> {
    let project = Project::new(&ours("corekit-game"), "")?;
    project.sh.set_var("CARGO_PROFILE_RELEASE_STRIP", "symbols");
    let mut table = format!(
        "| {TYPES} closure types | Each further type | Target | Release build | Against the plain loop | Target |\n\
         |---|--:|---|--:|--:|---|\n"
    );
    let verdict = |figure: f64, limit: Option<f64>, unit| match limit {
        Some(limit) if figure <= limit => format!("≤ {limit}{unit}: met"),
        Some(limit) => format!("≤ {limit}{unit}: **missed**"),
        None => String::new(),
    };
    for closures in CLOSURES {
        let mut plain_seconds = None;
        for list in LISTS {
            let (one, _) = build(&project, list, closures.one, 1)?;
            let (all, seconds) = build(&project, list, closures.one, TYPES)?;
            let (each, is_ours) = ((all - one) / (TYPES - 1) as f64, plain_seconds.is_some());
            let ratio = seconds / *plain_seconds.get_or_insert(seconds);
            table += &format!(
                "| {}, {} | {each:.0} B | {} | {seconds:.1} s | {ratio:.1}x | {} |\n",
                list[0],
                closures.name,
                verdict(each, is_ours.then_some(closures.most_bytes_each), " B"),
                verdict(ratio, closures.longest_build.filter(|_| is_ours), "x"),
            );
        }
    }
    Ok(table)
}

/// The program's bytes, and the seconds that it took to build.
fn build(project: &Project, list: [&str; 4], one: &str, types: u64) -> Result<(f64, f64)> {
    let [name, new, add, run] = list;
    // Each type adds another amount, or the compiler would merge their code.
    let call = |kind| format!("*total += {one} + {kind}");
    let adds: String = (0..types).map(|kind| add.replace("CALL", &call(kind)) + ";\n").collect();
    let main = format!(
        "#![allow(unused)]
        use std::hint::black_box;
        use corekit_game::prelude::*;
        struct Hit;
        impl Event for Hit {{}}
        fn main() {{
            let (mut total, captured) = (0_u64, black_box(1_u64));
            let mut list = {new};
            {adds}
            {run};
            println!(\"{{total}}\");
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
