//! Taking callbacks out and closing their holes, which can be done only while none is running.

use core::any::TypeId;

use crate::{
    body::AnyBox,
    items,
    mark::Mark,
    store::{Extras, HOLE, Label, Place, Records, Store},
};

/// A pass over all the positions waits until it has one change to make for this many of them.
pub(crate) const POSITIONS_PER_CHANGE: usize = 4;

/// A removed callback that is out of the list, and the way back for its box.
pub(crate) struct Leaver {
    pub body: AnyBox,
    position: usize,
    run: Option<usize>,
}

impl Store {
    #[inline]
    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras();
        self.extras.get_mut().expect("just made")
    }

    #[inline]
    pub fn records(&mut self) -> &mut Records {
        self.extras_mut().records.get_mut()
    }

    #[inline]
    pub fn mark(&self, position: usize) -> Mark {
        self.labels[position].mark.get()
    }

    pub fn swap(&mut self, first: usize, second: usize, count: usize) {
        items::swap(&mut self.labels, first, second, count);
        self.items.swap(first, second, count);
    }

    /// Takes a box out, and leaves a hole.
    pub fn take(&mut self, position: usize) -> AnyBox {
        self.labels[position].mark.set(Mark::HOLE);
        self.items.take(position)
    }

    /// A short list keeps its spare boxes in their holes. Returns one, and where it was.
    pub fn reuse_hole(&mut self, box_type: TypeId) -> Option<(usize, AnyBox)> {
        let fits =
            |at: &usize| self.mark(*at).is_hole() && self.items.body(*at).box_type() == box_type;
        let position = (0..self.labels.len()).find(fits)?;
        Some((position, self.remove_hole(position)))
    }

    fn remove_hole(&mut self, position: usize) -> AnyBox {
        (position + 1..self.labels.len()).for_each(|next| self.swap(next - 1, next, 1));
        self.labels.pop();
        self.items.take(self.labels.len())
    }

    /// Puts what waits after the other labels, at the positions that it had.
    #[inline]
    pub fn take_waiting(&mut self) {
        if let Some(extras) = self.extras.get_mut().filter(|extras| extras.waiting.len() > 0) {
            self.items.take_waiting(&mut *extras.later, self.labels.len());
            extras.waiting.drain(|label| self.labels.push(label));
        }
    }

    /// Takes out a callback that is to be dropped.
    pub fn take_removed(&mut self) -> Option<Leaver> {
        self.take_waiting();
        let Some(extras) = self.extras.get_mut() else {
            let waits = |it: &Label| it.mark.get().is_removed() && !it.mark.get().is_hole();
            let position = self.labels.iter().position(waits)?;
            return Some(Leaver { body: self.take(position), position, run: None });
        };
        let records = extras.records.get_mut();
        let position = *records.removed.front()? as usize;
        let Some(index) = self.labels[position].mark.get().run() else {
            records.removed.pop_front();
            return Some(Leaver { body: self.take_single(position), position, run: None });
        };
        let removed = extras.runs[index].removed.get_mut();
        let member = removed.first();
        *removed = removed.closing_up(member);
        if removed.is_empty() {
            records.removed.pop_front();
        }
        let (body, _) = self.take_member(Place { position, member }, index);
        Some(Leaver { body, position, run: Some(index) })
    }

    /// Takes out a live member of a run, when nothing else waits to be.
    #[inline]
    pub fn take_live(&mut self, place: Place, run: usize) -> Leaver {
        *self.extras_mut().len.get_mut() -= 1;
        Leaver { body: self.take_member(place, run).0, position: place.position, run: Some(run) }
    }

    pub fn take_single(&mut self, position: usize) -> AnyBox {
        self.records().waste += HOLE;
        self.take(position)
    }

    #[inline(always)]
    pub fn take_member(&mut self, place: Place, index: usize) -> (AnyBox, Mark) {
        let extras = self.extras.get_mut().expect("runs are among the extras");
        extras.records.get_mut().waste += 1;
        let run = &mut extras.runs[index];
        let taken = run.remove(self.items.body_mut(place.position), place.member);
        if run.members.is_empty() {
            self.retire_run(place.position, index);
        }
        taken
    }

    #[cold]
    pub fn retire_run(&mut self, position: usize, index: usize) {
        let body = self.take_single(position);
        self.records().spare_runs.push((index, body));
    }

    /// Keeps the box of a callback that has been dropped.
    #[inline]
    pub fn put_back(&mut self, Leaver { body, position, run }: Leaver) {
        match (self.extras.get_mut(), run) {
            (Some(extras), Some(run)) => extras.runs[run].exit = Some(body),
            (Some(extras), None) => extras.records.get_mut().spares.put(body),
            (None, _) => self.items.put(position, body),
        }
    }

    /// Whether so much has left a long list that closing up is worth a pass. It is once all has.
    #[inline]
    pub fn is_worth_compacting(&mut self) -> bool {
        self.records().waste * POSITIONS_PER_CHANGE > self.labels.len() * HOLE
    }

    /// Closes holes, if that is worth a pass by now. Returns the first position that changed.
    pub fn compact(&mut self) -> Option<usize> {
        if self.extras.get().is_none() {
            let is_useless =
                |at: &usize| self.mark(*at).is_hole() && !self.items.body(*at).is_allocated();
            let position = (0..self.labels.len()).find(is_useless)?;
            self.remove_hole(position);
            self.compact();
            return Some(position);
        } else if !self.is_worth_compacting() {
            return None;
        }
        let changed = self.close_up(0, Self::join_run);
        self.records().waste = 0;
        changed
    }

    /// Drops the holes from `start` on. `join` may fold the last of so many positions into those
    /// before it, and returns how many are left. Returns the first position that changed.
    pub fn close_up(
        &mut self,
        start: usize,
        join: impl Fn(&mut Self, usize) -> usize,
    ) -> Option<usize> {
        let (mut end, mut changed) = (start, None);
        for next in start..self.labels.len() {
            if self.mark(next).is_hole() {
                let body = self.items.take(next);
                self.records().spares.put(body);
            } else {
                if end < next {
                    self.swap(end, next, 1);
                }
                end = join(self, end + 1);
            }
            if end <= next {
                changed = Some(changed.map_or(end, |changed: usize| changed.min(end)));
            }
        }
        self.labels.truncate(end);
        changed
    }
}
