use std::fmt::Debug;

use corekit_events::{Event, EventBus};

#[derive(Debug, PartialEq)]
pub struct Hit(pub u32);
impl Event for Hit {}

#[derive(Debug, PartialEq)]
pub struct Heal(pub u32);
impl Event for Heal {}

/// Handlers are lent a log.
pub type Log = Vec<String>;
pub type Bus = EventBus<Log>;

pub fn note<E: Debug>(name: &'static str) -> impl Fn(&E, &mut Log) {
    move |event, log| log.push(format!("{name}{event:?}"))
}

/// A bus that logs each `Hit` and `Heal`, before its other handlers run.
pub fn logging_bus() -> Bus {
    let bus = Bus::default();
    bus.subscribe_with::<Hit>(note("")).detach();
    bus.subscribe_with::<Heal>(note("")).detach();
    bus
}

/// Runs `body` on the next `Hit`, with a handle to the bus.
pub fn on_next_hit(bus: &Bus, body: impl FnOnce(&Bus, &mut Log) + 'static) {
    let weak = bus.downgrade();
    bus.once_with(move |_: &Hit, log| body(&weak.upgrade().unwrap(), log)).detach();
}

fn logged(body: impl FnOnce(&mut Log)) -> Log {
    let mut log = Log::new();
    body(&mut log);
    log
}

pub fn fired(bus: &Bus, event: impl Event) -> Log {
    logged(|log| bus.fire_with(&event, log))
}

pub fn flushed(bus: &Bus) -> Log {
    logged(|log| bus.flush_with(log))
}

/// Damage to a target.
#[derive(Clone, Debug, PartialEq)]
pub struct Blow(pub u64, pub u32);

impl Event for Blow {
    fn target(&self) -> Option<u64> {
        Some(self.0)
    }
}
