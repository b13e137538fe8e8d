//! What the game-shaped workloads share: a lent context, and callbacks that each have their own code.

use std::{cell::RefCell, rc::Rc};

use harness::report;

const TOTALS: usize = 64;

/// The lent context: a resource to bevy, and a lone component to evenio.
#[derive(bevy_ecs::prelude::Resource, evenio::prelude::Component)]
pub struct Stats([u64; TOTALS]);

impl Stats {
    /// Counts `amount` in one of the totals.
    #[inline]
    pub fn add(&mut self, total: u64, amount: u64) {
        let total = &mut self.0[total as usize % TOTALS];
        *total = total.wrapping_add(amount);
    }
}

impl Default for Stats {
    fn default() -> Self {
        Self([0; TOTALS])
    }
}

impl Drop for Stats {
    fn drop(&mut self) {
        self.0.into_iter().for_each(report);
    }
}

/// A handler that every peer accepts.
pub trait Handler<E>: Fn(&E, &mut Stats) + Send + Sync + 'static {}

impl<E, F: Fn(&E, &mut Stats) + Send + Sync + 'static> Handler<E> for F {}

/// A copy-on-write list: a dispatch walks a snapshot, so its handlers may change the list.
pub struct SafeList<E>(RefCell<Snapshot<E>>);

pub(crate) type Snapshot<E> = Rc<Vec<Rc<dyn Fn(&E, &mut Stats)>>>;

impl<E> SafeList<E> {
    /// Adds `handler` last.
    pub fn add(&self, handler: impl Handler<E>) {
        Rc::make_mut(&mut self.0.borrow_mut()).push(Rc::new(handler));
    }

    /// Calls the handlers that are there now.
    #[inline]
    pub fn dispatch(&self, event: &E, stats: &mut Stats) {
        let snapshot = self.0.borrow().clone();
        snapshot.iter().for_each(|handler| handler(event, stats));
    }
}

impl<E> Default for SafeList<E> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

/// A bevy world that holds the context.
pub(crate) fn bevy_world() -> bevy_ecs::world::World {
    let mut world = bevy_ecs::world::World::new();
    world.init_resource::<Stats>();
    world
}

/// An evenio world that holds the context.
pub(crate) fn evenio_world() -> evenio::world::World {
    let mut world = evenio::world::World::new();
    let holder = world.spawn();
    world.insert(holder, Stats::default());
    world
}

/// An array of `$body`, with the constant `$name` set to each of 0 to 39.
macro_rules! forty {
    ($name:ident => $body:expr) => {
        forty!($name => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25
            26 27 28 29 30 31 32 33 34 35 36 37 38 39)
    };
    ($name:ident => $body:expr; $($kind:literal)*) => {
        [$({
            const $name: u64 = $kind;
            $body
        }),*]
    };
}
pub(crate) use forty;
