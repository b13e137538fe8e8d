//! Calling a list's callbacks a stretch at a time, so that several lists can share one order.

use core::{cell::Ref, fmt};

use callback_core::{
    Key,
    unwind::{self, Panic},
};

use crate::{
    Bits, List, Outcome, Rules, Signature, order,
    run::{Calls, Run},
    store::{Place, Slot, Snapshot, Store},
};

pub(crate) type Value<'a, R> = <<R as Rules>::Signature as Signature>::Value<'a>;
pub(crate) type Context<'a, R> = <<R as Rules>::Signature as Signature>::Context<'a>;

/// Keeps the slots as they are. Changes made meanwhile are applied as the last hold is dropped.
pub(crate) struct Hold<'a, R: Rules> {
    pub store: Ref<'a, Store<R>>,
    /// After `store`, so that it is dropped once that is released.
    list: Settle<'a, R>,
}

struct Settle<'a, R: Rules>(&'a List<R>);

impl<R: Rules> Drop for Settle<'_, R> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.settle();
    }
}

/// One walk over the callbacks that a list had when the walk began.
pub struct Pass<'a, R: Rules> {
    hold: Hold<'a, R>,
    /// The callback to call next, or the one that is running.
    pub(crate) next: Place,
    /// Taken in place of the slots when those are out of date and cannot be changed.
    snapshot: Option<Snapshot>,
}

impl<R: Rules> List<R> {
    #[inline(always)]
    pub(crate) fn hold(&self) -> Hold<'_, R> {
        Hold { store: self.store.borrow(), list: Settle(self) }
    }

    /// Begins a walk. It does not count as a dispatch towards the depth.
    #[inline]
    pub fn pass(&self) -> Pass<'_, R> {
        let snapshot = if self.is_changed.get() { self.catch_up() } else { None };
        Pass { hold: self.hold(), next: Place::default(), snapshot }
    }

    #[inline]
    pub(crate) fn pass_from(&self, slot: usize) -> Pass<'_, R> {
        Pass { hold: self.hold(), next: Place { slot, member: 0 }, snapshot: None }
    }

    #[cold]
    fn catch_up(&self) -> Option<Snapshot> {
        self.apply_changes(true);
        let store = self.store.borrow();
        let is_stale = store.pending() > 0 || R::CALLS_REMOVED && self.is_changed.get();
        is_stale.then(|| store.snapshot())
    }
}

/// Calls slots from `next` on until one needs more than a call or a skip. That one has been called
/// if the outcome is not `Passed`.
#[inline(always)]
pub(crate) fn call_plain<R: Rules>(
    slots: &[Slot<R>],
    next: &mut usize,
    value: &Value<R>,
    context: &mut Context<R>,
) -> Outcome {
    while *next < slots.len() {
        let slot = &slots[*next];
        let mark = slot.mark.get();
        if mark.is_plain() {
            let outcome = slot.body.call(value, context);
            if !matches!(outcome, Outcome::Passed) {
                return outcome;
            }
        } else if !mark.is_blocked() {
            break;
        }
        *next += 1;
    }
    Outcome::Passed
}

#[inline(always)]
pub(crate) fn attempt<R: Rules>(call: impl FnOnce() -> Outcome) -> Result<Outcome, Panic> {
    if R::CATCHES_PANICS { unwind::catch(call) } else { Ok(call()) }
}

impl<R: Rules> Pass<'_, R> {
    /// No later than the rank of the next callback, and of the same priority.
    #[inline]
    pub fn next_rank(&self) -> Option<Key> {
        match &self.snapshot {
            Some(rows) => rows.front().map(|(rank, _)| *rank),
            None => self.hold.store.slots.get(self.next.slot).map(Slot::rank),
        }
    }

    /// Calls all that are left. Returns whether one consumed the value.
    #[inline]
    pub fn call_rest(&mut self, value: &Value<R>, context: &mut Context<R>) -> bool {
        self.call_before(order::END, value, context)
    }

    /// Calls those that rank before `end`. Returns whether one consumed the value.
    #[inline]
    pub fn call_before(&mut self, end: Key, value: &Value<R>, context: &mut Context<R>) -> bool {
        self.next_rank().is_some_and(|rank| rank < end) && self.walk(end, value, context)
    }

    fn walk(&mut self, end: Key, value: &Value<R>, context: &mut Context<R>) -> bool {
        if self.snapshot.is_some() {
            return self.walk_snapshot(end, value, context);
        }
        loop {
            let (hold, next) = (&self.hold, &mut self.next);
            let ending = attempt::<R>(|| hold.call_slots(next, end, value, context));
            if let Ok(Outcome::Passed) = ending {
                return false;
            } else if self.step_past(ending) {
                return true;
            }
        }
    }

    #[cold]
    fn walk_snapshot(&mut self, end: Key, value: &Value<R>, context: &mut Context<R>) -> bool {
        while let Some((_, place)) =
            self.snapshot.as_mut().and_then(|rows| rows.pop_front_if(|(rank, _)| *rank < end))
        {
            if self.hold.call_one(place, value, context) {
                return true;
            }
        }
        false
    }

    /// Deals with how the running callback ended, and moves on. Returns whether it consumed the value.
    pub(crate) fn step_past(&mut self, ending: Result<Outcome, Panic>) -> bool {
        let Place { slot, member } = self.next;
        let is_in_run = self.hold.store.slots[slot].mark.get().is_run();
        self.next = if is_in_run {
            Place { slot, member: member + 1 }
        } else {
            Place { slot: slot + 1, member }
        };
        self.hold.conclude(Place { slot, member }, ending)
    }

    /// How many positions there are, holes included. The methods that take a position are for a
    /// list without runs, in a pass that began while it was not busy.
    #[inline]
    pub fn positions(&self) -> usize {
        self.hold.store.slots.len()
    }

    /// The list's rules.
    #[inline]
    pub fn rules(&self) -> &R {
        &self.hold.list.0.rules
    }

    /// The rank at `position`.
    #[inline]
    pub fn rank_at(&self, position: usize) -> Key {
        self.hold.store.slots[position].rank()
    }

    /// The rank and data at `position`, unless its callback is blocked or gone.
    #[inline]
    pub fn awake_at(&self, position: usize) -> Option<(Key, &R::Data)> {
        let slot = self.hold.store.slots.get(position)?;
        (!slot.mark.get().is_blocked()).then(|| (slot.rank(), &slot.data))
    }

    /// Calls the callback at `position`, which is awake.
    #[inline]
    pub fn call_at(&self, position: usize, value: &Value<R>, context: &mut Context<R>) {
        let (slot, place) = (&self.hold.store.slots[position], Place { slot: position, member: 0 });
        if !slot.mark.get().is_plain() {
            self.hold.call_one(place, value, context);
            return;
        }
        match attempt::<R>(|| slot.body.call(value, context)) {
            Ok(Outcome::Passed) => {}
            ending => _ = self.hold.conclude(place, ending),
        }
    }
}

impl<R: Rules> Hold<'_, R> {
    /// Stops at `end`, or with `next` on a callback that did not pass.
    #[inline(always)]
    fn call_slots(
        &self,
        next: &mut Place,
        end: Key,
        value: &Value<R>,
        context: &mut Context<R>,
    ) -> Outcome {
        let mut slots = &self.store.slots[..];
        if end != order::END {
            let rest = slots[next.slot..].iter().take_while(|slot| slot.rank() < end);
            slots = &slots[..next.slot + rest.count()];
        }
        loop {
            let mut outcome = call_plain(slots, &mut next.slot, value, context);
            let (Outcome::Passed, Some(slot)) = (outcome, slots.get(next.slot)) else {
                return outcome;
            };
            if let Some(run) = slot.run() {
                let mut count = run.labels.len();
                if slot.rank().priority == end.priority {
                    count = run.labels.partition_point(|label| label.serial < end.serial);
                }
                outcome = call_members(run, &mut next.member, count, value, context);
                if count < run.labels.len() {
                    return outcome;
                }
            } else {
                outcome = self.call_single(*next, slot, value, context);
            }
            if outcome != Outcome::Passed {
                return outcome;
            }
            *next = Place { slot: next.slot + 1, member: 0 };
        }
    }

    fn call_single(
        &self,
        place: Place,
        slot: &Slot<R>,
        value: &Value<R>,
        context: &mut Context<R>,
    ) -> Outcome {
        if slot.mark.get().is_once() {
            self.spend(place);
        }
        slot.body.call(value, context)
    }

    /// Returns whether the callback consumed the value.
    fn call_one(&self, place: Place, value: &Value<R>, context: &mut Context<R>) -> bool {
        let Some(entry) = self.store.entry(place).filter(|it| !it.mark.get().is_blocked()) else {
            return false;
        };
        let ending = attempt::<R>(|| match entry.run {
            Some(run) => call_members(run, &mut { place.member }, place.member + 1, value, context),
            None => self.call_single(place, entry.slot, value, context),
        });
        self.conclude(place, ending)
    }

    fn spend(&self, place: Place) {
        self.store.entry(place).inspect(|entry| self.list.0.retire(&self.store, entry, true));
    }

    /// Returns whether the callback at `place` consumed the value.
    fn conclude(&self, place: Place, ending: Result<Outcome, Panic>) -> bool {
        match ending {
            Ok(Outcome::Passed) => {}
            Ok(Outcome::Consumed) => return true,
            Ok(Outcome::Finished) => self.spend(place),
            Err(panic) => {
                if self.list.0.rules.on_panic() {
                    self.spend(place);
                }
                let name = self.store.entry(place).and_then(|it| it.about(|it| it.type_name)?);
                self.list.0.report(name, panic);
            }
        }
        false
    }
}

/// Calls the awake members from `next` up to `end`. Stops with `next` on one that did not pass.
#[inline(always)]
fn call_members<S: Signature>(
    run: &Run<S>,
    next: &mut usize,
    end: usize,
    value: &S::Value<'_>,
    context: &mut S::Context<'_>,
) -> Outcome {
    loop {
        let todo: Bits = run.awake.get().within(*next, end);
        if todo.is_empty() {
            *next = end.max(*next);
            return Outcome::Passed;
        }
        match run.members.call(Calls { todo, awake: &run.awake, last: next }, value, context) {
            Outcome::Passed => *next += 1,
            outcome => return outcome,
        }
    }
}

impl<R: Rules> Drop for Pass<'_, R> {
    #[inline]
    fn drop(&mut self) {
        if let Some(rows) = self.snapshot.take() {
            self.hold.store.recycle(rows);
        }
    }
}

impl<R: Rules> fmt::Debug for Pass<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pass").field("next_rank", &self.next_rank()).finish_non_exhaustive()
    }
}
