//! Up to 64 neighbours of one type, stored by value and called in one inlined loop.

use alloc::{boxed::Box, vec::Vec};
use core::{
    any::TypeId,
    cell::{Cell, RefCell},
};

use crate::{
    About, Bits, Callback, Outcome, Signature, Site,
    body::{self, Body, Boxed},
    mark::Mark,
};

/// Fewer neighbours than this are quicker to call singly.
pub(crate) const SHORTEST: usize = 4;

/// What a member would otherwise have in its slot.
pub(crate) struct Label {
    pub serial: u64,
    pub mark: Cell<Mark>,
    /// Kept here too, since exclusive members cannot be asked while they run.
    pub site: Site,
}

pub(crate) struct Run<S: Signature> {
    pub members: Box<dyn Members<S>>,
    pub labels: Vec<Label>,
    /// The members that are not blocked.
    pub awake: Cell<Bits>,
    /// Those that wait to be dropped.
    pub removed: Cell<Bits>,
    /// A box for a member to leave in, so that removing one does not allocate.
    pub exit: Option<Boxed<S>>,
    /// The type of such a box.
    pub box_type: TypeId,
}

impl<S: Signature> Run<S> {
    pub fn new(members: Box<dyn Members<S>>, box_type: TypeId) -> Self {
        let (awake, removed) = Default::default();
        Self { members, labels: Vec::new(), awake, removed, exit: None, box_type }
    }

    /// Moves the callback out of `body`.
    pub fn push(&mut self, body: &mut dyn Body<S>, serial: u64, mark: Mark) {
        self.awake.update(|awake| awake.with(self.labels.len(), !mark.is_blocked()));
        let site = if size_of::<Site>() > 0 { body.about().site } else { Site::default() };
        self.labels.push(Label { serial, mark: Cell::new(mark), site });
        self.members.push(body);
    }

    /// Moves a member into `spare` or a new box, and returns that with its serial and mark.
    pub fn remove(&mut self, index: usize, spare: Option<Boxed<S>>) -> (Boxed<S>, u64, Mark) {
        self.awake.update(|awake| awake.closing_up(index));
        self.removed.update(|removed| removed.closing_up(index));
        let Label { serial, mark, .. } = self.labels.remove(index);
        (self.members.remove(index, spare), serial, mark.get())
    }

    /// Takes all the members of `other`, if that needs no more memory.
    pub fn absorb(&mut self, other: &mut Self) {
        let room = self.labels.capacity().min(Bits::LEN) - self.labels.len();
        while self.box_type == other.box_type && (1..=room).contains(&other.labels.len()) {
            let exit = other.exit.take();
            let (mut body, serial, mark) = other.remove(0, exit);
            self.push(&mut *body, serial, mark);
            other.exit = Some(body);
        }
    }
}

/// A run is boxed as a callback is, but its mark sends the list to its members.
impl<S: Signature> Body<S> for Run<S> {
    fn call(&self, _: &S::Value<'_>, _: &mut S::Context<'_>) -> Outcome {
        unreachable!("a run's members are called")
    }

    fn about(&self) -> About<'_> {
        About::default()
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

/// The callbacks of a run.
pub(crate) trait Members<S: Signature> {
    /// Stops after a member that does not pass.
    fn call(&self, calls: Calls, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome;

    /// Does not call `body` while the members are running and exclusive.
    fn about(&self, index: usize, body: &mut dyn FnMut(About));

    fn push(&mut self, body: &mut dyn Body<S>);

    fn remove(&mut self, index: usize, spare: Option<Boxed<S>>) -> Boxed<S>;
}

impl<S: Signature, F: Callback<S>> Members<S> for RefCell<Vec<F>> {
    fn call(&self, calls: Calls, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        if const { F::IS_EXCLUSIVE } {
            call_exclusive(&mut self.borrow_mut(), calls, value, context)
        } else {
            let members = &self.borrow()[..];
            calls.make(members.len(), |index| members[index].call(value, context))
        }
    }

    fn about(&self, index: usize, body: &mut dyn FnMut(About)) {
        if let Ok(members) = self.try_borrow() {
            body(F::about(members.get(index)));
        }
    }

    fn push(&mut self, body: &mut dyn Body<S>) {
        if let Some(callback) = body::contents(body).take() {
            self.get_mut().push(callback);
        }
    }

    fn remove(&mut self, index: usize, spare: Option<Boxed<S>>) -> Boxed<S> {
        body::fill(spare, self.get_mut().remove(index))
    }
}

/// As a parameter of a function that is not inlined, `members` is known not to overlap the awake
/// set. The compiler then drops the recheck after a callback that writes only to itself.
#[inline(never)]
fn call_exclusive<S: Signature, F: Callback<S>>(
    members: &mut [F],
    calls: Calls,
    value: &S::Value<'_>,
    context: &mut S::Context<'_>,
) -> Outcome {
    calls.make(members.len(), |index| members[index].call_mut(value, context))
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
    #[inline(always)]
    fn make(self, len: usize, mut call: impl FnMut(usize) -> Outcome) -> Outcome {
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
        for index in self.todo.within(next, len) {
            call_or_stop!(index);
        }
        Outcome::Passed
    }
}
