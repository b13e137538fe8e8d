//! corekit-bevy against plain Bevy. The apps are in `bench/bevy`.

use bevy_apps::{Threads, Workload};
use peers::{Case, Peer, report};

use crate::row::Row;

pub fn rows(rows: &mut Vec<Row>) {
    let plugins = |threads| case(2, bevy_apps::idle_plugins(threads));
    let empty: Peer<Threads> =
        ("two empty exclusive systems", |it| case(2, bevy_apps::idle_exclusive_systems(it)));
    Row::new("bevy plugins, an idle frame", Threads::Many, plugins).target(1.0, empty).add_to(rows);
    Row::new("bevy plugins, an idle frame on one thread", Threads::One, plugins)
        .peer(empty)
        .add_to(rows);

    Row::new("bevy plugins, propose to 3 modifiers and a handler", (), |()| {
        case(4, bevy_apps::proposal())
    })
    .target(1.0, ("four observers", |()| case(4, bevy_apps::four_observers())))
    .add_to(rows);
}

fn case(work: u64, workload: Workload) -> Case {
    Case::expecting(workload, Workload::step, move |workload, steps| {
        report(workload.total());
        work * steps
    })
}
