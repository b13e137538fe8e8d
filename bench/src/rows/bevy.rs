//! corekit-bevy against plain Bevy. The apps are in `bench/bevy`.

use bevy_apps::Workload;
use peers::{Case, report};

use crate::row::Row;

pub fn rows(rows: &mut Vec<Row>) {
    Row::new("bevy plugins, an idle frame", (), |()| case(2, bevy_apps::idle_plugins()))
        .target(
            1.0,
            ("two empty exclusive systems", |()| case(2, bevy_apps::idle_exclusive_systems())),
        )
        .peer(("the same, on one thread", |()| {
            case(2, bevy_apps::idle_exclusive_systems_on_one_thread())
        }))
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
