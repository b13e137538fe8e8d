//! Signals and properties.

use std::env;

use anyhow::Result;
use carrot_signals::{Property, Signal};
use peers::{
    Case,
    common::{Stats, counting},
    entities::{self, Entities, Workload, flash, hurt},
    property, short_list,
};
use xshell::{Shell, cmd};

use super::Lending;
use crate::{row::Row, table::Unit};

pub fn rows(rows: &mut Vec<Row>) {
    Row::new("signal, one handler", (), one_handler).target(0.7, short_list::SAFE).add_to(rows);
    Row::new("signal, add 8 once-handlers and dispatch", 8, once)
        .target(0.27, short_list::ONCE)
        .add_to(rows);

    let owned = |workload| entities::case(workload, Lending::<()>::default());
    Row::new("signal, dispatch one of 50,000", Workload::Hit(50_000), owned)
        .peer(entities::SAFE)
        .target(3.0, entities::BEVY)
        .add_to(rows);
    Row::new("signal, replace one of 50,000", Workload::Replace(50_000), owned)
        .target(1.0, entities::SAFE)
        .add_to(rows);
    Row::once("signal, bytes with 2 handlers", Unit::Bytes, || bytes("signal"))
        .beside("safe list", None, || bytes("safe-list"))
        .add_to(rows);

    Row::new("property, set with 2 observers", (), setting)
        .target(1.0, property::QUEUED)
        .add_to(rows);
}

fn one_handler((): ()) -> Case {
    let signal = Signal::new();
    signal.add(counting(0)).detach();
    Case::new(1, (signal, 1), |(signal, amount)| signal.dispatch(amount))
}

fn once(handlers: u64) -> Case {
    Case::new(handlers, (Signal::new(), 1), move |(signal, amount)| {
        (0..handlers).for_each(|_| signal.once(counting(0)).detach());
        signal.dispatch(amount);
    })
}

/// Asks the `memory` program, which is built beside this one.
fn bytes(list: &str) -> Result<f64> {
    let (sh, memory) = (Shell::new()?, env::current_exe()?.with_file_name("memory"));
    Ok(cmd!(sh, "{memory} {list}").read()?.parse()?)
}

/// Each entity holds a signal.
impl Entities for Lending<()> {
    type Entity = Signal<u64, Stats>;

    fn spawn(&mut self, id: u64) -> Self::Entity {
        let signal = Signal::<u64, Stats>::default();
        signal.add_with(hurt(id)).detach();
        signal.add_with(flash(id)).detach();
        signal
    }

    #[inline]
    fn hit(&mut self, signal: &Self::Entity, amount: u64) {
        signal.dispatch_with(&amount, &mut self.1);
    }
}

fn setting((): ()) -> Case {
    let health = Property::<u64, Stats>::default();
    health.observe_with(&mut Stats::default(), hurt(0)).detach();
    health.observe_with(&mut Stats::default(), flash(0)).detach();
    property::counting_up(health, |health, value, stats| health.set_with(value, stats))
}
