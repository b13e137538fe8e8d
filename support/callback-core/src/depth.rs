//! How deeply dispatches are nested.

use core::cell::Cell;

/// How deeply dispatches may nest at first. That many fit in 1 MB of stack, even in a debug build.
pub const DEFAULT_MAX_DEPTH: u32 = 256;

/// How many dispatches may be refused before all are. One chain that is too long then costs only
/// its tail, while handlers that trigger each other twice over still stop promptly.
const MAX_REFUSALS: u32 = 256;

#[derive(Debug)]
pub(crate) struct Counter {
    pub depth: Cell<u32>,
    max: Cell<u32>,
    /// `max`, or zero while all dispatches are refused.
    limit: Cell<u32>,
    /// Since the outermost dispatch began.
    refusals: Cell<u32>,
}

impl Counter {
    const fn new() -> Self {
        let max = DEFAULT_MAX_DEPTH;
        Self {
            depth: Cell::new(0),
            max: Cell::new(max),
            limit: Cell::new(max),
            refusals: Cell::new(0),
        }
    }

    /// Ends a runaway, once the outermost dispatch has.
    pub fn recover(&self) {
        if self.depth.get() == 0 {
            self.limit.set(self.max.get());
            self.refusals.set(0);
        }
    }
}

#[cfg(feature = "std")]
std::thread_local! {
    pub(crate) static COUNTER: Counter = const { Counter::new() };
}

/// How many dispatches are under way on this thread, across every bus and signal.
#[cfg(feature = "std")]
pub fn depth() -> u32 {
    COUNTER.with(|counter| counter.depth.get())
}

/// How deeply dispatches may nest on this thread.
pub fn max_depth() -> u32 {
    Depth::new().with(|counter| counter.max.get())
}

/// Changes that from [`DEFAULT_MAX_DEPTH`], to 1 or more. Allow the thread 4 KB of stack for each level.
#[cfg(feature = "std")]
pub fn set_max_depth(max: u32) {
    COUNTER.with(|counter| {
        counter.max.set(max.max(1));
        counter.limit.set(max.max(1));
    });
}

/// A list's view of the depth: the thread's count, or without `std` a count of its own.
#[derive(Debug)]
#[non_exhaustive]
pub struct Depth {
    #[cfg(not(feature = "std"))]
    counter: Counter,
}

impl Depth {
    /// The depth of a list that is not dispatching.
    #[inline]
    pub const fn new() -> Self {
        Self {
            #[cfg(not(feature = "std"))]
            counter: Counter::new(),
        }
    }

    #[inline(always)]
    fn with<R>(&self, body: impl FnOnce(&Counter) -> R) -> R {
        #[cfg(feature = "std")]
        return COUNTER.with(body);
        #[cfg(not(feature = "std"))]
        body(&self.counter)
    }

    /// Whether a dispatch that began now would go ahead.
    #[inline]
    pub fn has_room(&self) -> bool {
        self.with(|counter| counter.depth.get() < counter.limit.get())
    }

    /// Counts a dispatch if there is room, and returns whether there was.
    #[inline(always)]
    pub fn enter(&self) -> bool {
        self.with(|counter| {
            let depth = counter.depth.get();
            let has_room = depth < counter.limit.get();
            if has_room {
                counter.depth.set(depth + 1);
            }
            has_room
        })
    }

    /// Undoes [`enter`](Self::enter). True if a [`Scope`](crate::Scope) must now be ended, to pass
    /// on what went wrong meanwhile.
    #[inline(always)]
    pub fn leave(&self) -> bool {
        self.with(|counter| {
            counter.depth.set(counter.depth.get() - 1);
            #[cfg(not(feature = "std"))]
            counter.recover();
        });
        crate::scope::has_faults()
    }

    /// Notes a dispatch that had no room. True for the first of a runaway, which is the one to report.
    #[cold]
    pub fn refuse(&self) -> bool {
        // So that the end of the outermost dispatch recovers.
        #[cfg(feature = "std")]
        crate::scope::note_fault();
        self.with(|counter| {
            let refusals = counter.refusals.get().saturating_add(1);
            counter.refusals.set(refusals);
            if refusals >= MAX_REFUSALS {
                counter.limit.set(0);
            }
            refusals == 1
        })
    }
}

impl Default for Depth {
    fn default() -> Self {
        Self::new()
    }
}
