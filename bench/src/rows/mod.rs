//! Every row of the table, with our cases: a file for each crate, and one for the build.

mod assets;
#[cfg(feature = "bevy")]
mod bevy;
mod build;
mod delays;
mod events;
mod services;
mod signals;
mod ticking;

use peers::common::Stats;

use crate::row::Row;

pub fn all() -> Vec<Row> {
    let mut rows = Vec::new();
    events::rows(&mut rows);
    delays::rows(&mut rows);
    signals::rows(&mut rows);
    ticking::rows(&mut rows);
    services::rows(&mut rows);
    assets::rows(&mut rows);
    #[cfg(feature = "bevy")]
    bevy::rows(&mut rows);
    build::rows(&mut rows);
    rows
}

/// One of our types, and the context to lend it.
#[derive(Default)]
struct Lending<T>(T, Stats);
