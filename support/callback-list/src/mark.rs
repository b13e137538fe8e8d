/// What stands between a callback and a plain call, in one word so that a dispatch tests it once.
///
/// The low four bits are flags, and the rest count blocks. A negative mark stands for a run, whose
/// members have marks of their own, and counts down through the runs instead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mark(i32);

const IS_ONCE: i32 = 1;
const IS_REMOVED: i32 = 1 << 1;
const IS_DROPPED: i32 = 1 << 2;
const ONE: i32 = 1 << 4;

impl Mark {
    pub const PLAIN: Self = Self(0);
    pub const ONCE: Self = Self(IS_ONCE);
    /// A position whose callback has been dropped, or has moved.
    pub const HOLE: Self = Self(IS_REMOVED | IS_DROPPED | ONE);

    /// Stands for the run with this index.
    pub fn of_run(index: usize) -> Self {
        Self(!(index as i32) * ONE)
    }

    #[inline(always)]
    pub fn run(self) -> Option<usize> {
        if self.0 < 0 { Some((!self.0 as u32 / ONE as u32) as usize) } else { None }
    }

    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn is_blocked(self) -> bool {
        self.0 >= ONE
    }

    #[inline]
    pub fn is_once(self) -> bool {
        self.0 & IS_ONCE != 0
    }

    #[inline]
    pub fn is_removed(self) -> bool {
        self.0 & IS_REMOVED != 0
    }

    #[inline]
    pub fn is_hole(self) -> bool {
        self.0 & IS_DROPPED != 0
    }

    /// Whether it is a live, single callback of a kind that runs take.
    pub fn can_join(self) -> bool {
        self.0 >= 0 && self.0 % ONE == 0
    }

    pub fn removed(self) -> Self {
        Self(self.0 | IS_REMOVED)
    }

    /// With one block more, or one fewer.
    #[inline]
    pub fn blocked(self, is_blocked: bool) -> Self {
        let mark = self.0.checked_add(if is_blocked { ONE } else { -ONE });
        Self(mark.expect("a callback has under 2^27 blocks"))
    }
}

#[cfg(test)]
mod tests {
    use super::Mark;

    #[test]
    fn a_run_keeps_its_index_and_has_no_flags() {
        for mark in [0, 1, 5000].map(Mark::of_run) {
            let flags =
                [Mark::is_plain, Mark::is_blocked, Mark::is_once, Mark::is_removed, Mark::is_hole];
            assert!(!flags.iter().any(|flag| flag(mark)) && !mark.can_join());
        }
        assert_eq!([0, 5000].map(|index| Mark::of_run(index).run()), [Some(0), Some(5000)]);
    }

    #[test]
    fn blocks_are_counted_beside_the_flags() {
        let twice = Mark::ONCE.blocked(true).blocked(true);
        assert!(twice.blocked(false).is_blocked() && twice.is_once() && twice.run().is_none());
        assert!(twice.blocked(false).blocked(false) == Mark::ONCE);
    }
}
