//! Where a callback was added.

#[cfg(any(feature = "call-sites", feature = "tracing"))]
use core::panic::Location;

/// A callback's origin. Empty unless `call-sites` or `tracing` is on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Site {
    #[cfg(any(feature = "call-sites", feature = "tracing"))]
    pub(crate) location: &'static Location<'static>,
    #[cfg(any(feature = "call-sites", feature = "tracing"))]
    pub(crate) type_name: &'static str,
}

impl Site {
    /// The caller's location, and the type of its callback.
    #[inline(always)]
    #[track_caller]
    pub fn of<F>(_callback: &F) -> Self {
        Self {
            #[cfg(any(feature = "call-sites", feature = "tracing"))]
            location: Location::caller(),
            #[cfg(any(feature = "call-sites", feature = "tracing"))]
            type_name: core::any::type_name::<F>(),
        }
    }

    /// This site as a row of a listing.
    #[cfg(feature = "call-sites")]
    pub fn describe(self, priority: i32, is_blocked: bool) -> CallSite {
        CallSite { location: self.location, type_name: self.type_name, priority, is_blocked }
    }
}

/// One handler or service in a listing.
#[cfg(feature = "call-sites")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallSite {
    /// The call that added it.
    pub location: &'static Location<'static>,
    /// The type of the closure or service.
    pub type_name: &'static str,
    /// Its priority; lower runs first.
    pub priority: i32,
    /// Whether it is blocked, paused or behind a locked locker.
    pub is_blocked: bool,
}

/// Lists callbacks as they will run once pending moves are made.
///
/// `rows` holds an id and a rank for each placement, in the order made; an id's last one counts.
#[cfg(feature = "call-sites")]
pub fn in_final_order<R: Ord + Copy, D>(
    mut rows: alloc::vec::Vec<(u32, R)>,
    describe: impl Fn(u32, R) -> Option<D>,
) -> alloc::vec::Vec<D> {
    let mut seen = alloc::collections::BTreeSet::new();
    rows.reverse();
    rows.retain(|(id, _)| seen.insert(*id));
    rows.reverse();
    rows.sort_by_key(|(_, rank)| *rank);
    rows.into_iter().filter_map(|(id, rank)| describe(id, rank)).collect()
}
