//! A callback's rank is a [`Key`]: its priority, then its batch, then when it was put there.

use core::cell::Cell;

use callback_core::Key;

/// A key's serial keeps its batch above this many bits.
const COUNT_BITS: u32 = 48;

/// Later than any callback.
pub(crate) const END: Key = Key { priority: i32::MAX, serial: u64::MAX };

/// Counts the callbacks that have been placed. Six bytes keep a signal small, and last nine years
/// at a million a second.
#[derive(Debug, Default)]
pub struct Serials(Cell<[u16; 3]>);

impl Serials {
    /// The last place in `batch` at `priority`.
    #[inline]
    pub(crate) fn next(&self, priority: i32, batch: u16) -> Key {
        let [low, middle, high] = self.0.get().map(u64::from);
        let count = (high << 32 | middle << 16 | low) + 1;
        self.0.set([count as u16, (count >> 16) as u16, (count >> 32) as u16]);
        Key { priority, serial: u64::from(batch) << COUNT_BITS | count }
    }
}

#[inline]
pub(crate) fn batch(rank: Key) -> u16 {
    (rank.serial >> COUNT_BITS) as u16
}

/// Greater for a rank that was given out later.
#[inline]
pub(crate) fn count(rank: Key) -> u64 {
    rank.serial % (1 << COUNT_BITS)
}

/// Whether no later callback can come between the two.
#[inline]
pub(crate) fn are_grouped(first: Key, second: Key) -> bool {
    (first.priority, batch(first)) == (second.priority, batch(second))
}

/// Sorts as the rank does, and is compared without a branch.
#[inline(always)]
pub fn sort_value(rank: Key) -> i128 {
    i128::from(rank.priority) << u64::BITS | i128::from(rank.serial)
}

/// `first <= second`, in a form that a binary search follows without a branch to mispredict.
#[inline(always)]
pub(crate) fn is_at_most(first: Key, second: Key) -> bool {
    let carry = i64::from(first.serial <= second.serial);
    i64::from(first.priority) < i64::from(second.priority) + carry
}

/// `rank`, in the batch of `old`.
pub(crate) fn in_batch_of(old: Key, rank: Key) -> Key {
    Key { serial: u64::from(batch(old)) << COUNT_BITS | count(rank), ..rank }
}
