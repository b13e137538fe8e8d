use core::ops::Range;

/// A set of the numbers below 64, which iterates from the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits(pub u64);

impl Bits {
    /// How many numbers there are to choose from.
    pub const LEN: usize = 64;

    /// The numbers below `end`.
    #[inline(always)]
    pub fn below(end: usize) -> Self {
        Self(if end < Self::LEN { (1 << end) - 1 } else { u64::MAX })
    }

    /// Whether it has no members.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The lowest member, or 64.
    #[inline(always)]
    pub fn first(self) -> usize {
        self.0.trailing_zeros() as usize
    }

    /// Takes out the lowest member and returns it, or else 64.
    #[inline(always)]
    pub fn pop(&mut self) -> usize {
        let first = self.first();
        self.0 &= self.0.wrapping_sub(1);
        first
    }

    /// How many members follow each other without a gap, from the lowest.
    #[inline(always)]
    pub fn first_stretch(self) -> usize {
        self.0.unbounded_shr(self.0.trailing_zeros()).trailing_ones() as usize
    }

    /// The members from `start` up to, but not including, `end`.
    #[inline(always)]
    pub fn within(self, start: usize, end: usize) -> Self {
        Self(self.0 & !Self::below(start).0 & Self::below(end).0)
    }

    /// The members from `start` on, which is below 64.
    #[inline(always)]
    pub fn starting_at(self, start: usize) -> Self {
        Self(self.0 & u64::MAX << start)
    }

    /// With `number` in or out.
    #[inline(always)]
    pub fn with(self, number: usize, is_member: bool) -> Self {
        Self(self.0 & !(1 << number) | u64::from(is_member) << number)
    }

    /// With all of `numbers` in or out.
    #[inline]
    pub fn filled(self, numbers: Range<usize>, are_members: bool) -> Self {
        let numbers = Self(u64::MAX).within(numbers.start, numbers.end).0;
        Self(if are_members { self.0 | numbers } else { self.0 & !numbers })
    }

    /// With the members of `other` raised by `len`, which is below 64, as after `Vec::append`.
    #[inline]
    pub fn joined(self, len: usize, other: Self) -> Self {
        Self(self.0 | other.0 << len)
    }

    /// Without `number`, and with the members above it one lower, as after `Vec::remove`.
    #[inline]
    pub fn closing_up(self, number: usize) -> Self {
        let above = u64::MAX << number;
        Self(self.0 & !above | self.0 >> 1 & above)
    }
}

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.is_empty() { None } else { Some(self.pop()) }
    }
}

#[cfg(test)]
mod tests {
    use super::Bits;

    const SOME: Bits = Bits(1 << 63 | 0b1011_1000);

    #[test]
    fn members_come_lowest_first() {
        assert!(SOME.eq([3, 4, 5, 7, 63]));
        assert!(SOME.with(0, true).with(63, false).eq([0, 3, 4, 5, 7]));
    }

    #[test]
    fn ranges_leave_out_their_ends() {
        assert!(SOME.within(4, 63).eq([4, 5, 7]));
        assert!(SOME.within(63, 64).eq([63]) && SOME.starting_at(5).eq([5, 7, 63]));
        assert!(SOME.within(64, 64).is_empty() && Bits::below(64).eq(0..64));
    }

    #[test]
    fn a_stretch_ends_at_the_first_gap() {
        assert_eq!([SOME, Bits(0), Bits::below(64)].map(Bits::first_stretch), [3, 0, 64]);
    }

    #[test]
    fn stretches_are_filled_emptied_and_joined() {
        assert!(SOME.filled(5..7, true).filled(7..64, false).eq(3..7));
        assert!(Bits(0b01).joined(3, Bits(0b101)).eq([0, 3, 5]));
    }

    #[test]
    fn closing_up_lowers_only_the_later_members() {
        assert!(SOME.closing_up(4).eq([3, 4, 6, 62]));
        assert!(SOME.closing_up(63).eq([3, 4, 5, 7]));
    }
}
