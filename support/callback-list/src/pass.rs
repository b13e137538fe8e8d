//! Calling a list's callbacks a stretch at a time, so that several lists can share one order.

use core::{cell::Ref, fmt, hint::cold_path};

use callback_core::{
    Key,
    unwind::{self, Panic},
};

use crate::{
    List, Outcome, Rules, Signature,
    items::{Item, Items},
    list::{erased, item},
    order,
    run::{Calls, Run},
    store::{Label, Place, Rows, Store},
};

pub(crate) type Value<'a, R> = <<R as Rules>::Signature as Signature>::Value<'a>;
pub(crate) type Context<'a, R> = <<R as Rules>::Signature as Signature>::Context<'a>;

/// Keeps the positions as they are. Changes made meanwhile are applied as the last hold is dropped.
pub struct Hold<'a, R: Rules> {
    pub(crate) store: Ref<'a, Store<Items<R>>>,
    /// After `store`, so that it is dropped once that is released.
    list: Settle<'a, R>,
}

struct Settle<'a, R: Rules>(&'a List<R>);

impl<R: Rules> Drop for Settle<'_, R> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0.state.is_changed.get() {
            cold_path();
            self.0.settle();
        }
    }
}

/// One walk over the callbacks that a list had when the walk began.
pub(crate) struct Pass<'a, R: Rules> {
    hold: Hold<'a, R>,
    next: Place,
    /// Called in place of the positions when those are out of date and cannot be changed.
    snapshot: Option<Rows>,
}

impl<R: Rules> List<R> {
    #[inline(always)]
    pub(crate) fn hold(&self) -> Hold<'_, R> {
        Hold { store: self.store.borrow(), list: Settle(self) }
    }

    /// Holds the callbacks that are there now, in order. The list must not be busy.
    #[inline(always)]
    pub fn hold_in_order(&self) -> Hold<'_, R> {
        if self.state.is_changed.get() {
            assert!(self.catch_up().is_none(), "a busy list cannot be put in order");
        }
        self.hold()
    }

    /// Begins a walk. It does not count as a dispatch towards the depth.
    #[inline]
    pub(crate) fn pass(&self) -> Pass<'_, R> {
        let snapshot = if self.state.is_changed.get() { self.catch_up() } else { None };
        Pass { hold: self.hold(), next: Place::default(), snapshot }
    }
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
            Some(rows) => rows.last().map(|(rank, _)| *rank),
            None => self.hold.rank_at(&self.next),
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
        match &mut self.snapshot {
            None => self.hold.walk(&mut self.next, end, value, context),
            Some(rows) => self.hold.walk_snapshot(rows, end, value, context),
        }
    }
}

impl<R: Rules> Hold<'_, R> {
    /// No later than the rank of the callback at `place`, and of the same priority.
    #[inline]
    pub fn rank_at(&self, place: &Place) -> Option<Key> {
        self.store.labels.get(place.position).map(Label::rank)
    }

    /// Calls all from `next` on. Returns whether a callback consumed the value.
    #[inline]
    pub fn walk_to_end(
        &self,
        next: &mut Place,
        value: &Value<R>,
        context: &mut Context<R>,
    ) -> bool {
        self.walk(next, order::END, value, context)
    }

    /// The list's rules.
    #[inline]
    pub fn rules(&self) -> &R {
        &self.list.0.rules
    }

    /// The callbacks by position, for a list with data.
    #[inline]
    pub fn positions(&self) -> Positions<'_, R> {
        let labels = &self.store.labels[..];
        Positions { hold: self, labels, items: &self.store.items.all()[..labels.len()] }
    }
}

/// The callbacks of a hold, for a module that chooses which to call.
pub struct Positions<'a, R: Rules> {
    hold: &'a Hold<'a, R>,
    labels: &'a [Label],
    items: &'a [Item<R>],
}

impl<'a, R: Rules> Positions<'a, R> {
    /// One past the last position. Holes count.
    #[inline]
    pub fn end(&self) -> usize {
        self.items.len()
    }

    /// The data at `position`, which is the default in a hole.
    #[inline]
    pub fn data(&self, position: usize) -> &'a R::Data {
        &self.items[position].data
    }

    /// Calls the callback at `position`, unless it is blocked or gone.
    #[inline(always)]
    pub fn call(&self, position: usize, value: &Value<R>, context: &mut Context<R>) {
        if !self.labels[position].mark.get().is_plain() {
            cold_path();
            self.hold.call_one(Place::at(position), value, context);
            return;
        }
        match attempt::<R>(|| self.items[position].body.call(value, context)) {
            Ok(Outcome::Passed) => {}
            Ok(outcome) => self.conclude(position, Ok(outcome)),
            Err(panic) => self.conclude(position, Err(panic)),
        }
    }

    #[cold]
    fn conclude(&self, position: usize, ending: Result<Outcome, Panic>) {
        self.hold.list.0.conclude(Place::at(position), ending);
    }
}

impl<R: Rules> fmt::Debug for Positions<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Positions").field("end", &self.end()).finish_non_exhaustive()
    }
}

impl<R: Rules> Hold<'_, R> {
    /// Calls from `next` up to the rank `end`. Returns whether a callback consumed the value.
    #[inline(never)]
    pub fn walk(
        &self,
        next: &mut Place,
        end: Key,
        value: &Value<R>,
        context: &mut Context<R>,
    ) -> bool {
        loop {
            // Apart from `next` and each other, so that the position can stay in a register.
            let Place { mut position, mut member } = *next;
            let ending = attempt::<R>(|| {
                self.call_positions(&mut position, &mut member, end, value, context)
            });
            *next = Place { position, member };
            if let Ok(Outcome::Passed) = ending {
                return false;
            } else if self.step_past(next, ending) {
                return true;
            }
        }
    }

    /// Deals with how the callback at `next` ended, and moves on. Returns whether it consumed the value.
    #[inline(never)]
    pub(crate) fn step_past(&self, next: &mut Place, ending: Result<Outcome, Panic>) -> bool {
        let place = *next;
        match self.store.labels[place.position].mark.get().run() {
            Some(_) => next.member += 1,
            None => next.position += 1,
        }
        self.list.0.conclude(place, ending)
    }

    /// Calls from `position` and `member` up to the position `end`, and stops early at a callback that
    /// is once-only or removed. Stops on one that has been called if the outcome is not `Passed`.
    #[inline(always)]
    pub(crate) fn call_plain(
        &self,
        position: &mut usize,
        member: &mut usize,
        end: usize,
        value: &Value<R>,
        context: &mut Context<R>,
    ) -> Outcome {
        let (labels, items): (&[Label], _) = (&self.store.labels, self.store.items.all());
        assert!(end <= labels.len() && end <= items.len());
        while *position < end {
            let (mark, item) = (labels[*position].mark.get(), &items[*position]);
            let outcome = if mark.is_plain() {
                item.body.call(value, context)
            } else if mark.is_blocked() {
                cold_path();
                Outcome::Passed
            } else {
                cold_path();
                let Some(run) = self.store.run(mark) else { break };
                call_run(run, item, member, value, context)
            };
            if !matches!(outcome, Outcome::Passed) {
                cold_path();
                return outcome;
            }
            *position += 1;
        }
        Outcome::Passed
    }

    /// Stops at `end`, or on a callback that did not pass.
    #[inline(always)]
    fn call_positions(
        &self,
        position: &mut usize,
        member: &mut usize,
        end: Key,
        value: &Value<R>,
        context: &mut Context<R>,
    ) -> Outcome {
        let store = &*self.store;
        let (whole, part) = match end {
            order::END => (store.labels.len(), 0),
            _ => erased(store).place_of(*position, end),
        };
        loop {
            let mut outcome = self.call_plain(position, member, whole, value, context);
            if outcome != Outcome::Passed {
                return outcome;
            } else if *position == whole {
                break;
            }
            if store.labels[*position].mark.get().is_once() {
                self.list.0.spend(Place::at(*position));
            }
            outcome = store.items.all()[*position].body.call(value, context);
            if outcome != Outcome::Passed {
                return outcome;
            }
            *position += 1;
        }
        match store.labels.get(whole).filter(|_| part > 0).and_then(|it| store.run(it.mark.get())) {
            Some(run) => call_members(run, &store.items.all()[whole], member, part, value, context),
            None => Outcome::Passed,
        }
    }

    #[cold]
    fn walk_snapshot(
        &self,
        rows: &mut Rows,
        end: Key,
        value: &Value<R>,
        context: &mut Context<R>,
    ) -> bool {
        core::iter::from_fn(|| rows.pop_if(|(rank, _)| *rank < end))
            .any(|(_, place)| self.call_one(place, value, context))
    }

    /// Returns whether the callback consumed the value.
    #[inline(never)]
    fn call_one(&self, place: Place, value: &Value<R>, context: &mut Context<R>) -> bool {
        let (entry, item) = (erased(&self.store).entry(place), item(&self.store, place.position));
        if entry.mark.get().is_blocked() {
            return false;
        } else if entry.mark.get().is_once() {
            self.list.0.spend(place);
        }
        let ending = attempt::<R>(|| match entry.run {
            Some(run) => {
                call_members(run, item, &mut { place.member }, place.member + 1, value, context)
            }
            None => item.body.call(value, context),
        });
        self.list.0.conclude(place, ending)
    }
}

impl Store {
    /// The first position from `start` on that has a callback which ranks at or after `end`, and how
    /// many members of its run rank before that.
    fn place_of(&self, start: usize, end: Key) -> (usize, usize) {
        let after = start + self.labels[start..].iter().take_while(|it| it.rank() < end).count();
        let last = self.labels[start..after].last().filter(|it| it.rank().priority == end.priority);
        let run = last.and_then(|label| self.run(label.mark.get()));
        match run.map(|run| (run.count_before(end.serial), run.members.len())) {
            Some((count, len)) if count < len => (after - 1, count),
            _ => (after, 0),
        }
    }
}

/// Calls a run from the member `next` on. Leaves that at 0, or on a member that did not pass.
#[inline(always)]
fn call_run<R: Rules>(
    run: &Run,
    item: &Item<R>,
    next: &mut usize,
    value: &Value<R>,
    context: &mut Context<R>,
) -> Outcome {
    let outcome = call_members(run, item, next, run.members.len(), value, context);
    if let Outcome::Passed = outcome {
        *next = 0;
    }
    outcome
}

/// Calls the awake members from `next` up to `end`. Stops with `next` on one that did not pass.
#[inline(never)]
fn call_members<R: Rules>(
    run: &Run,
    item: &Item<R>,
    next: &mut usize,
    end: usize,
    value: &Value<R>,
    context: &mut Context<R>,
) -> Outcome {
    while *next < end {
        let mut todo = run.awake.get();
        if *next > 0 || end < run.members.len() {
            cold_path();
            todo = todo.within(*next, end);
        }
        if todo.is_empty() {
            *next = end;
            break;
        }
        match item.body.call_members(Calls { todo, awake: &run.awake, last: next }, value, context)
        {
            Outcome::Passed => *next += 1,
            outcome => return outcome,
        }
    }
    Outcome::Passed
}

impl<R: Rules> Drop for Pass<'_, R> {
    #[inline]
    fn drop(&mut self) {
        if let Some(rows) = self.snapshot.take() {
            erased(&self.hold.store).recycle(rows);
        }
    }
}

impl<R: Rules> fmt::Debug for Hold<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Hold")
    }
}
