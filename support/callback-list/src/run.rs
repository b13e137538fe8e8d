//! Up to 64 neighbours of one type, stored by value and called in one inlined loop.

use alloc::vec::Vec;
use core::{any::TypeId, cell::Cell, ops::Range};

use callback_core::Key;

use crate::{
    Bits, Outcome, Site,
    body::{AnyBody, AnyBox, Change},
    mark::Mark,
    store::Label,
};

/// Fewer neighbours than this are quicker to call singly.
pub(crate) const SHORTEST: usize = 8;

/// What a callback in a run has in place of a label.
pub(crate) struct Member {
    pub serial: u64,
    pub mark: Cell<Mark>,
    /// Kept here too, since exclusive members cannot be asked while they run.
    pub site: Site,
}

/// What the list knows of a run. The callbacks are in the box at the run's position.
pub(crate) struct Run {
    pub members: Vec<Member>,
    /// The members that are not blocked.
    pub awake: Cell<Bits>,
    /// Those that wait to be dropped.
    pub removed: Cell<Bits>,
    /// A box for a member to leave in, so that removing one does not allocate.
    pub exit: Option<AnyBox>,
    /// The type of such a box.
    pub box_type: TypeId,
    /// Whether its type of callback is bound to an owner.
    pub has_owners: bool,
}

impl Run {
    pub fn new(box_type: TypeId, has_owners: bool) -> Self {
        let (members, awake, removed, exit) = Default::default();
        Self { members, awake, removed, exit, box_type, has_owners }
    }

    /// Moves the callback in `single` to the end of `callbacks`.
    #[inline]
    pub fn push(&mut self, callbacks: &mut dyn AnyBody, single: &mut dyn AnyBody, label: &Label) {
        let (mark, mut site) = (label.mark.get(), Site::default());
        if size_of::<Site>() > 0 {
            single.about(0, &mut |about| site = about.site);
        }
        self.awake.update(|awake| awake.with(self.members.len(), !mark.is_blocked()));
        self.members.push(Member { serial: label.rank().serial, mark: Cell::new(mark), site });
        callbacks.change(Change::Push(single));
    }

    /// Moves a member out of `callbacks`, into the exit box if that is there.
    #[inline]
    pub fn remove(&mut self, callbacks: &mut dyn AnyBody, index: usize) -> (AnyBox, Mark) {
        self.awake.update(|awake| awake.closing_up(index));
        let mark = self.members.remove(index).mark.get();
        let single = callbacks.change(Change::Remove(index, &mut self.exit));
        (single.expect("a run gives up its members"), mark)
    }

    /// Takes all the members of `other`, but not their callbacks.
    pub fn append(&mut self, other: &mut Self) {
        self.awake.update(|awake| awake.joined(self.members.len(), other.awake.take()));
        self.members.append(&mut other.members);
    }

    /// Adds a block to each of these members, or takes one away.
    #[inline]
    pub fn set_blocked(&self, members: Range<usize>, is_blocked: bool) {
        let mut awake = self.awake.get().filled(members.clone(), !is_blocked);
        for (index, member) in members.clone().zip(&self.members[members]) {
            member.mark.update(|mark| mark.blocked(is_blocked));
            if !is_blocked && member.mark.get().is_blocked() {
                core::hint::cold_path();
                awake = awake.with(index, false);
            }
        }
        self.awake.set(awake);
    }

    /// How many members have a lower serial.
    #[inline]
    pub fn count_before(&self, serial: u64) -> usize {
        self.members.partition_point(|member| member.serial < serial)
    }

    /// How many live members in a row, from `start` on, have the first of `keys`.
    #[inline]
    pub fn count_matches(&self, start: usize, priority: i32, keys: &[Key]) -> usize {
        let end = self.removed.get().within(start, Bits::LEN).first().min(self.members.len());
        let pairs = self.members[start..end].iter().zip(keys);
        pairs.take_while(|(member, key)| **key == Key { priority, serial: member.serial }).count()
    }

    /// Whether it could take all of `other` without more memory. Small vectors of large callbacks
    /// grow in smaller steps than `members` does.
    pub fn has_room_for(&self, other: &Self) -> bool {
        let capacity = self.members.capacity().min(Bits::LEN);
        SHORTEST.max(self.members.len() + other.members.len()) <= capacity
            && self.box_type == other.box_type
    }
}

/// Which of a run's members to call, and how far that got.
pub(crate) struct Calls<'a> {
    pub todo: Bits,
    /// A change here ends the calls.
    pub awake: &'a Cell<Bits>,
    /// The member that was called last, also if it panicked.
    pub last: &'a mut usize,
}

/// Writes the index out on any way of leaving, so that the loop can keep it in a register.
struct Progress<'a>(usize, &'a mut usize);

impl Drop for Progress<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.1 = self.0;
    }
}

impl Calls<'_> {
    /// `call` calls one of `len` members.
    #[inline(always)]
    pub fn make(self, len: usize, mut call: impl FnMut(usize) -> Outcome) -> Outcome {
        let (awake, mut progress) = (self.awake.get(), Progress(0, self.last));
        macro_rules! call_or_stop {
            ($index:expr) => {
                progress.0 = $index;
                let outcome = call(progress.0);
                if !matches!(outcome, Outcome::Passed) || self.awake.get().0 != awake.0 {
                    core::hint::cold_path();
                    return outcome;
                }
            };
        }
        // Most runs have nobody blocked. The compiler does not unroll a loop with several exits.
        let mut next = self.todo.first();
        let end = len.min(next + self.todo.first_stretch());
        while next + 3 < end {
            call_or_stop!(next);
            call_or_stop!(next + 1);
            call_or_stop!(next + 2);
            call_or_stop!(next + 3);
            next += 4;
        }
        if next < len {
            for index in self.todo.starting_at(next) {
                call_or_stop!(index);
            }
        }
        Outcome::Passed
    }
}
