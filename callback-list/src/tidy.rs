//! Changing the slots, which can be done only while no callback is running.

use alloc::boxed::Box;
use core::{any::TypeId, mem};

use callback_core::Key;

use crate::{
    Bits, Rules,
    body::{Boxed, Nothing},
    mark::Mark,
    order,
    run::{self, Run},
    spares::{Spares, Use},
    store::{Place, Records, SHORT, Slot, Store},
};

/// A pass over all the slots waits until it has one change to make for this many of them.
const SLOTS_PER_CHANGE: usize = 4;

impl<R: Rules> Store<R> {
    fn records(&mut self) -> Option<&mut Records<R>> {
        Some(self.extras.get_mut()?.records.get_mut())
    }

    /// A short list keeps its spare boxes in their holes. Returns one, and where it was.
    pub fn reuse_hole(&mut self, box_type: TypeId) -> Option<(usize, Boxed<R::Signature>)> {
        let fits = |slot: &Slot<R>| slot.mark.get().is_hole() && slot.body.box_type() == box_type;
        let position = self.slots.iter().position(fits)?;
        Some((position, self.slots.remove(position).body))
    }

    /// Adds a slot that comes after all the others.
    #[inline]
    pub fn push(&mut self, slot: Slot<R>) {
        self.slots.push(slot);
        if self.extras.get().is_some() || self.slots.len() >= run::SHORTEST {
            self.join_last();
        }
    }

    fn join_last(&mut self) {
        if self.slots.len() > SHORT || self.extras.get().is_none() && can_start_run(&self.slots) {
            self.extras();
        }
        if let Some(extras) = self.extras.get_mut() {
            let records = extras.records.get_mut();
            let end = join_newcomer(&mut self.slots, &mut records.spares);
            self.slots.drain(end..).for_each(|slot| records.spares.put(slot.body));
            records.reserve(self.slots.len());
        }
    }

    /// Takes out a callback that is to be dropped. Its box goes back through `put_back`.
    pub fn take_removed(&mut self) -> Option<(usize, Boxed<R::Signature>)> {
        let waits = |slot: &Slot<R>| slot.mark.get().is_removed() && !slot.mark.get().is_hole();
        let position = match self.records() {
            Some(records) => records.removed.pop_front()? as usize,
            None => self.slots.iter().position(waits)?,
        };
        let slot = self.slot_mut(position);
        let (body, has_more) = match slot.run_mut() {
            Some(run) => {
                let exit = run.exit.take();
                (run.remove(run.removed.get().first(), exit).0, !run.removed.get().is_empty())
            }
            None => (mem::replace(slot, Slot::hole(slot.rank())).body, false),
        };
        self.note_departure(position);
        if let Some(records) = self.records().filter(|_| has_more) {
            records.removed.push_front(position as u32);
        }
        Some((position, body))
    }

    fn note_departure(&mut self, position: usize) {
        let slot = self.slot_mut(position);
        if slot.run().is_some_and(|run| run.labels.is_empty()) {
            slot.mark.set(Mark::EMPTY_RUN);
        }
        self.records().into_iter().for_each(|records| records.departures += 1);
    }

    pub fn put_back(&mut self, position: usize, body: Boxed<R::Signature>) {
        if let Some(run) = self.slot_mut(position).run_mut() {
            run.exit = Some(body);
        } else if let Some(records) = self.records() {
            records.spares.put(body);
        } else {
            self.slots[position].body = body;
        }
    }

    /// Makes the additions and moves that wait, and closes holes, if either is worth a pass by now.
    /// Returns the first position that may have changed.
    pub fn tidy(&mut self, must_admit: bool) -> usize {
        let (len, pending, mut changed) = (self.slots.len(), self.pending(), usize::MAX);
        if pending > 0 && (must_admit || pending * SLOTS_PER_CHANGE >= len) {
            changed = self.admit();
        }
        let is_worth_it = |records: &mut Records<R>| records.departures * SLOTS_PER_CHANGE > len;
        if self.records().is_some_and(is_worth_it) {
            self.records().into_iter().for_each(|records| records.departures = 0);
            changed = changed.min(self.close_up(0, |slots, _| join_run(slots)));
        } else if self.extras.get().is_none() {
            self.slots.retain(|slot| !slot.mark.get().is_hole() || slot.body.is_allocated());
            changed = if self.slots.len() < len { 0 } else { changed };
        }
        changed
    }

    /// Merges the waiting room and the moves into the slots.
    fn admit(&mut self) -> usize {
        let mut incoming = mem::take(&mut self.extras().records.borrow_mut().incoming);
        // Last first: a key's earlier moves then find it gone.
        while let Some((key, rank)) = self.records().and_then(|records| records.moves.pop()) {
            if let Some(place) = self.find(key).map(|entry| entry.place) {
                incoming.push(self.extract(place, rank));
                self.extras().records.borrow_mut().moved.insert(key, rank);
            }
        }
        let extras = self.extras.get_mut().expect("only a list with extras has changes waiting");
        extras.waiting.drain(|slot| incoming.extend((!slot.mark.get().is_hole()).then_some(slot)));
        incoming.sort_unstable_by_key(Slot::rank);
        let oldest = incoming.iter().map(|slot| order::count(slot.rank())).min().unwrap_or(0);

        // From the back, so that each slot moves once.
        let mut unmoved = self.slots.len();
        self.slots.extend(incoming.iter().map(|slot| Slot::hole(slot.rank())));
        let slots = &mut self.slots[..];
        while let Some(slot) = incoming.pop() {
            let position = slots[..unmoved].partition_point(|it| it.rank() < slot.rank());
            (position..unmoved).rev().for_each(|it| slots.swap(it, it + incoming.len() + 1));
            (slots[position + incoming.len()], unmoved) = (slot, position);
        }
        extras.records.get_mut().incoming = incoming;

        let changed = self.close_up(unmoved, |slots, spares| match slots.last() {
            Some(last) if order::count(last.rank()) >= oldest => join_newcomer(slots, spares),
            _ => slots.len(),
        });
        self.extras().records.borrow_mut().reserve(self.slots.len());
        self.forget_moves();
        changed.min(unmoved)
    }

    /// Takes a callback out, to go to `rank`.
    fn extract(&mut self, place: Place, rank: Key) -> Slot<R> {
        let box_type = self.slot_mut(place.slot).run().map(|run| run.box_type);
        let spare = box_type.and_then(|it| self.records()?.spares.take(Use::Single(it)));
        let slot = self.slot_mut(place.slot);
        let (body, mark, data) = match slot.run_mut().map(|run| run.remove(place.member, spare)) {
            Some((body, _, mark)) => (body, mark, R::Data::default()),
            None => {
                let Slot { body, mark, data, .. } = mem::replace(slot, Slot::hole(slot.rank()));
                (body, mark.get(), data)
            }
        };
        self.note_departure(place.slot);
        Slot::new(rank, body, mark, data)
    }

    /// Forgets where removed callbacks had moved to, once they are most of that record.
    fn forget_moves(&self) {
        let records = &self.extras().records;
        if records.borrow().moved.len() > 2 * self.len() + SHORT {
            records.borrow_mut().moved.retain(|_, rank| self.find_rank(*rank).is_some());
        }
    }

    /// Drops the holes from `start` on. `join` may fold the last of the slots so far into those
    /// before it, and returns how many are left. Returns the first position that changed.
    fn close_up(
        &mut self,
        start: usize,
        join: impl Fn(&mut [Slot<R>], &mut Spares<R::Signature>) -> usize,
    ) -> usize {
        let Some(extras) = self.extras.get_mut() else { return usize::MAX };
        let (slots, spares) = (&mut self.slots[..], &mut extras.records.get_mut().spares);
        let (mut end, mut changed) = (start, usize::MAX);
        for next in start..slots.len() {
            if !slots[next].mark.get().is_hole() {
                slots.swap(end, next);
                end = join(&mut slots[..=end], spares);
            }
            if end <= next {
                changed = changed.min(end);
            }
        }
        self.slots.drain(end..).for_each(|slot| spares.put(slot.body));
        changed
    }
}

/// Whether the last few slots are single callbacks that could be one run.
fn can_start_run<R: Rules>(slots: &[Slot<R>]) -> bool {
    let Some([others @ .., last]) = slots.last_chunk::<{ run::SHORTEST }>() else { return false };
    let is_single = |slot: &Slot<R>| slot.mark.get().can_join() && slot.body.is_allocated();
    let is_like_last = |slot: &Slot<R>| {
        is_single(slot)
            && order::are_grouped(slot.rank(), last.rank())
            && slot.body.box_type() == last.body.box_type()
    };
    size_of::<R::Data>() == 0 && is_single(last) && others.iter().all(is_like_last)
}

/// Moves the last callback into the run before it, or starts a run with its neighbours.
fn join_newcomer<R: Rules>(slots: &mut [Slot<R>], spares: &mut Spares<R::Signature>) -> usize {
    let len = slots.len();
    if let [.., before, last] = slots
        && last.mark.get().can_join()
        && order::are_grouped(before.rank(), last.rank())
        && !before.mark.get().is_hole()
        && let Some(run) = before.run_mut().filter(|run| run.labels.len() < Bits::LEN)
        && run.box_type == last.body.box_type()
    {
        let (serial, mark) = (last.rank().serial, last.mark.get());
        run.push(&mut *last.body, serial, mark);
        return len - 1;
    }
    if !can_start_run(slots) {
        return len;
    }
    let (first, box_type) = (len - run::SHORTEST, slots[len - 1].body.box_type());
    let new_run = || Some(Box::new(Run::new(slots[first].body.new_members()?, box_type)) as _);
    let Some(body) = spares.take(Use::Run(box_type)).or_else(new_run) else { return len };
    let mut slot = Slot::new(slots[first].rank(), body, Mark::RUN, R::Data::default());
    let run = slot.run_mut().expect("just made");
    for single in &mut slots[first..] {
        let (serial, mark) = (single.rank().serial, single.mark.get());
        run.push(&mut *single.body, serial, mark);
    }
    let emptied = mem::replace(&mut slots[first].body, Box::new(Nothing));
    run.exit.replace(emptied).into_iter().for_each(|spare| spares.put(spare));
    slots[first] = slot;
    first + 1
}

/// Folds the last slot into the one before, if both are runs and one has room for all.
fn join_run<R: Rules>(slots: &mut [Slot<R>]) -> usize {
    if let [.., before, last] = slots
        && order::are_grouped(before.rank(), last.rank())
        && let Some(first) = before.run_mut()
        && let Some(second) = last.run_mut()
    {
        first.absorb(second);
        if second.labels.is_empty() {
            return slots.len() - 1;
        }
    }
    slots.len()
}
