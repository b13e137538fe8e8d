use std::time::Duration;

use corekit_ticking::{Registration, Schedule, Tick, TickService, Tickable};

/// What services are lent.
#[derive(Default)]
pub struct World {
    pub log: Vec<String>,
    pub registrations: Vec<Registration>,
}

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// A service that logs its name. Each `TYPE` is stored apart from the others.
pub struct Named<const TYPE: usize = 0>(pub String, pub i32, pub Schedule);

impl<const TYPE: usize> Tickable<World> for Named<TYPE> {
    fn tick(&mut self, tick: &mut Tick<World>) {
        tick.context.log.push(self.0.clone());
    }

    fn priority(&self) -> i32 {
        self.1
    }

    fn schedule(&self) -> Schedule {
        self.2
    }
}

pub fn named(name: impl ToString) -> Named {
    Named(name.to_string(), 0, Schedule::UPDATE)
}

/// Logs a name with the call's game and real deltas, in milliseconds.
pub fn timed(name: &'static str) -> impl Fn(&mut Tick<World>) {
    move |tick| {
        let line = format!("{name} {}/{}", tick.delta().as_millis(), tick.real_delta().as_millis());
        tick.context.log.push(line);
    }
}

#[derive(Default)]
pub struct Rig {
    pub ticker: TickService<World>,
    pub world: World,
}

impl Rig {
    /// Registers a service, with its registration where other services can reach it.
    pub fn add(&mut self, service: impl Tickable<World>) {
        self.world.registrations.push(self.ticker.register(service));
    }

    /// Adds a service that runs `body` in the next update, and then leaves.
    pub fn once(&self, body: impl FnOnce(&mut Tick<World>) + 'static) {
        let mut body = Some(body);
        let service = move |tick: &mut Tick<World>| {
            tick.unregister();
            body.take().expect("it has left")(tick);
        };
        self.ticker.register_fn(service).detach();
    }

    pub fn frame(&mut self, millis: u64) -> Vec<String> {
        self.ticker.tick_with(ms(millis), &mut self.world);
        std::mem::take(&mut self.world.log)
    }

    /// How many lines each frame logs.
    pub fn calls<const N: usize>(&mut self, frames: [u64; N]) -> [usize; N] {
        frames.map(|millis| self.frame(millis).len())
    }
}
