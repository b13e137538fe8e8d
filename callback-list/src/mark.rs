/// What stands between a callback and a plain call, in one word so that a dispatch tests it once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mark(u32);

const IS_ONCE: u32 = 1;
const IS_RUN: u32 = 1 << 1;
const IS_REMOVED: u32 = 1 << 2;
const IS_DROPPED: u32 = 1 << 3;
/// The bits from here up count blocks.
const BLOCK: u32 = 1 << 4;

impl Mark {
    pub const PLAIN: Self = Self(0);
    pub const ONCE: Self = Self(IS_ONCE);
    /// A slot that holds a run, whose members have marks of their own.
    pub const RUN: Self = Self(IS_RUN);
    /// A slot whose callback has been dropped, or has moved.
    pub const HOLE: Self = Self(IS_REMOVED | IS_DROPPED | BLOCK);
    /// A hole that a run's last member left.
    pub const EMPTY_RUN: Self = Self(Self::HOLE.0 | IS_RUN);

    #[inline(always)]
    pub fn is_plain(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn is_blocked(self) -> bool {
        self.0 >= BLOCK
    }

    #[inline]
    pub fn is_once(self) -> bool {
        self.0 & IS_ONCE != 0
    }

    #[inline]
    pub fn is_run(self) -> bool {
        self.0 & IS_RUN != 0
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
    #[inline]
    pub fn can_join(self) -> bool {
        self.0.is_multiple_of(BLOCK)
    }

    #[inline]
    pub fn removed(self) -> Self {
        Self(self.0 | IS_REMOVED)
    }

    /// With one block more, or one fewer.
    #[inline]
    pub fn blocked(self, is_blocked: bool) -> Self {
        let mark = if is_blocked { self.0.checked_add(BLOCK) } else { self.0.checked_sub(BLOCK) };
        Self(mark.expect("a callback has under 2^28 blocks"))
    }
}
