//! What the workloads share.

use std::{
    cell::RefCell,
    rc::Rc,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use crate::{Counter, report};

/// A 64th of a second, which is exact in an `f32`.
pub const FRAME: Duration = Duration::from_micros(15_625);

/// What a service counts for a delta: it must read the delta, and pay no more for that.
#[inline]
pub fn amount(delta_secs: f32) -> u64 {
    delta_secs.to_bits().into()
}

/// The seeded source of every random choice.
pub fn rng() -> fastrand::Rng {
    fastrand::Rng::with_seed(0x5EED)
}

/// A handler that needs no context, and counts its payloads on from `count`.
#[inline]
pub fn counting(count: u64) -> impl Fn(&u64) + 'static {
    let counter = Counter::at(count);
    move |amount| counter.add(*amount)
}

/// A counter for bevy, which needs `Sync`. It compiles to the same plain loads and stores.
#[derive(Default)]
pub(crate) struct SyncCounter(pub AtomicU64);

impl SyncCounter {
    pub fn get_mut(&mut self) -> &mut u64 {
        self.0.get_mut()
    }

    pub fn add(&self, amount: u64) {
        self.0.store(self.0.load(Relaxed).wrapping_add(amount), Relaxed);
    }
}

impl Drop for SyncCounter {
    fn drop(&mut self) {
        report(*self.0.get_mut());
    }
}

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
#[macro_export]
macro_rules! forty {
    ($name:ident => $body:expr) => {
        $crate::forty!($name => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25
            26 27 28 29 30 31 32 33 34 35 36 37 38 39)
    };
    ($name:ident => $body:expr; $($kind:literal)*) => {
        [$({
            const $name: u64 = $kind;
            $body
        }),*]
    };
}
