//! Who is in a list: the same callbacks in the same order for every implementation.

use fastrand::Rng;

/// The seeded source of every random choice.
pub fn rng() -> Rng {
    Rng::with_seed(0x5EED)
}

/// The callbacks' types. Unless named, there is one, which captures its counter by value.
/// [`by_shape!`](crate::by_shape) has the types.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Uniform,
    Shuffled,
    Context,
    ShuffledContext,
    Physics,
    Opaque,
}

/// A list of callbacks.
#[derive(Clone, Copy)]
pub struct Crowd {
    pub size: usize,
    pub shape: Shape,
    /// The share of them, picked at random, that is locked or blocked.
    pub locked_percent: usize,
}

/// One callback of a [`Crowd`].
#[derive(Clone, Copy)]
pub struct Member {
    pub kind: u64,
    pub is_locked: bool,
}

impl Crowd {
    /// A crowd with nobody locked.
    pub fn new(size: usize, shape: Shape) -> Self {
        Self { size, shape, locked_percent: 0 }
    }

    /// The same with `locked_percent` locked.
    pub fn locked(self, locked_percent: usize) -> Self {
        Self { locked_percent, ..self }
    }

    /// Its members, in the order that they join.
    pub fn members(self) -> Vec<Member> {
        let is_shuffled = matches!(self.shape, Shape::Shuffled | Shape::ShuffledContext);
        let member = |index| Member {
            kind: if is_shuffled { index as u64 % 8 } else { 0 },
            is_locked: index * 100 < self.size * self.locked_percent,
        };
        let mut members: Vec<_> = (0..self.size).map(member).collect();
        rng().shuffle(&mut members);
        members
    }

    /// What one pass adds to the counters, when each open member is given `amount`.
    pub fn work(self, amount: u64) -> u64 {
        self.members().iter().filter(|it| !it.is_locked).map(|it| amount + it.kind).sum()
    }

    /// A row's name, such as "bus, 1,024 handlers, context".
    pub fn name(self, subject: &str, noun: &str) -> String {
        let size = match self.size {
            1 => format!("1 {noun}"),
            size @ ..1000 => format!("{size} {noun}s"),
            size => format!("{},{:03} {noun}s", size / 1000, size % 1000),
        };
        let shape = match self.shape {
            Shape::Uniform => "",
            Shape::Shuffled => ", 8 types shuffled",
            Shape::Context => ", context",
            Shape::ShuffledContext => ", 8 types shuffled, context",
            Shape::Physics => ", physics body",
            Shape::Opaque => ", body not inlined",
        };
        match self.locked_percent {
            0 => format!("{subject}, {size}{shape}"),
            percent => format!("{subject}, {size}{shape}, {percent}% locked"),
        }
    }
}

/// Makes a `fn(Crowd) -> Case` of `build::<Body, IS_SHUFFLED>`.
#[macro_export]
macro_rules! by_shape {
    ($build:ident) => {
        |crowd: $crate::crowd::Crowd| {
            use ::harness::Counter;
            use $crate::{body::*, crowd::Shape};
            match crowd.shape {
                Shape::Uniform => $build::<Counter, false>(crowd),
                Shape::Shuffled => $build::<Counter, true>(crowd),
                Shape::Context => $build::<InWorld, false>(crowd),
                Shape::ShuffledContext => $build::<InWorld, true>(crowd),
                Shape::Physics => $build::<Physics, false>(crowd),
                Shape::Opaque => $build::<Opaque, false>(crowd),
            }
        }
    };
}

/// Evaluates `$body` with the constant `$name` set to `$kind`, which gives each kind its own
/// types. Unless `$is_shuffled`, only the first kind is compiled.
#[macro_export]
macro_rules! by_kind {
    ($is_shuffled:expr, $kind:expr, $name:ident => $body:expr) => {
        $crate::by_kind!($is_shuffled, $kind, $name => $body; 1 2 3 4 5 6 7)
    };
    ($is_shuffled:expr, $kind:expr, $name:ident => $body:expr; $($other:literal)*) => {
        $(if const { $is_shuffled } && $kind == $other {
            const $name: u64 = $other;
            $body
        } else)* {
            const $name: u64 = 0;
            $body
        }
    };
}

/// Evaluates `$body` 16 times, with the constant `$name` set to each of 0 to 15.
#[macro_export]
macro_rules! sixteen_times {
    ($name:ident => $body:expr) => {
        $crate::sixteen_times!($name => $body; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    ($name:ident => $body:expr; $($kind:literal)*) => {
        $({
            const $name: u64 = $kind;
            $body;
        })*
    };
}
