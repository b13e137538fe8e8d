//! What the callbacks are given, and what they do.

use std::cell::Cell;

use harness::Counter;

/// An event of 8 bytes.
#[derive(Clone, Copy)]
pub struct Payload([u8; 8]);

impl Payload {
    /// A payload whose amount is 1.
    pub const ONE: Self = Self([1; 8]);

    /// Reads both ends.
    #[inline]
    pub fn amount(&self) -> u64 {
        u64::from(self.0[0] & self.0[7])
    }
}

/// A callback's captured state. Every body adds `amount` to a counter of its own.
pub trait Body: 'static {
    /// What the caller lends.
    type Context: Default + 'static;

    /// A body with a new counter.
    fn new(context: &mut Self::Context) -> Self;

    /// One call.
    fn run(&self, amount: u64, context: &mut Self::Context);
}

/// A body that needs no context.
pub trait Alone: Default + 'static {
    /// One call.
    fn count(&self, amount: u64);
}

impl<A: Alone> Body for A {
    type Context = ();

    #[inline]
    fn new((): &mut ()) -> Self {
        Self::default()
    }

    #[inline]
    fn run(&self, amount: u64, (): &mut ()) {
        self.count(amount);
    }
}

impl Alone for Counter {
    #[inline]
    fn count(&self, amount: u64) {
        self.add(amount);
    }
}

/// The counter is behind a pointer, as with a captured `Rc`.
impl Alone for Box<Counter> {
    #[inline]
    fn count(&self, amount: u64) {
        self.add(amount);
    }
}

/// Moves a particle on a spring: 64 bytes of state and some float arithmetic.
#[derive(Default)]
pub struct Physics(Counter, [Cell<(f32, f32)>; 7]);

impl Alone for Physics {
    #[inline]
    fn count(&self, amount: u64) {
        self.0.add(amount);
        let rest = amount as f32;
        for axis in &self.1[..3] {
            axis.update(|(position, speed)| {
                let speed = speed + (rest - position) * 0.01;
                (position + speed * 0.01, speed)
            });
        }
    }
}

/// Calls a function that cannot be inlined, as a large handler would.
#[derive(Default)]
pub struct Opaque(Counter);

impl Alone for Opaque {
    #[inline(never)]
    fn count(&self, amount: u64) {
        self.0.add(amount);
    }
}

/// The lent context.
#[derive(Default)]
pub struct World(Vec<Counter>);

/// The counter is in the lent [`World`].
pub struct InWorld(usize);

impl Body for InWorld {
    type Context = World;

    fn new(world: &mut World) -> Self {
        world.0.push(Counter::default());
        Self(world.0.len() - 1)
    }

    #[inline]
    fn run(&self, amount: u64, world: &mut World) {
        world.0[self.0].add(amount);
    }
}

/// A handler of kind `KIND`. Kinds add different amounts, or the compiler would merge their code.
pub fn handler<B: Body, const KIND: u64>(
    context: &mut B::Context,
) -> impl Fn(&Payload, &mut B::Context) + use<B, KIND> {
    let body = B::new(context);
    move |payload, context| body.run(payload.amount() + KIND, context)
}

/// The usual handler, which counts on from `count`.
#[inline]
pub fn counting(count: u64) -> impl Fn(&Payload) + Send + 'static {
    let counter = Counter::at(count);
    move |payload| counter.add(payload.amount())
}
