//! Forming runs, and adding to them.

use core::any::TypeId;

use crate::{
    Bits,
    body::{AnyBody, AnyBox, Change},
    mark::Mark,
    order,
    run::{self, Run},
    store::{Extras, Label, Place, SHORT, Store},
};

impl Store {
    /// Moves a new callback straight into the run at the end, if it belongs there and has no owner
    /// to note. Returns whether it did.
    pub fn extend_last_run(&mut self, label: &Label, single: &mut dyn AnyBody) -> bool {
        if let ([earlier @ .., last], Some(extras)) = (&self.labels[..], self.extras.get_mut())
            && let Some(run) = last.mark.get().run().map(|index| &mut extras.runs[index])
            && run.members.len() < Bits::LEN
            && !run.has_owners
            && order::are_grouped(last.rank(), label.rank())
            && single.box_type() == run.box_type
        {
            run.push(self.items.body_mut(earlier.len()), single, label);
            *extras.len.get_mut() += 1;
            return true;
        }
        false
    }

    /// Keeps an empty box for reuse.
    pub fn keep(&mut self, spare: AnyBox) {
        self.records().spares.put(spare);
    }

    /// Lets the callback that has just been put last, in order, join a run.
    pub fn join_last(&mut self) {
        let len = self.labels.len();
        if self.extras.get().is_some() || len > SHORT || self.run_start(len).is_some() {
            let end = self.join_newcomer(len);
            self.labels.truncate(end);
            self.records().reserve(end);
        }
    }

    /// The type of the single callback at `position`, if it could be in a run with the one at `last`.
    fn joinable_type(&self, position: usize, last: usize) -> Option<TypeId> {
        let is_grouped = order::are_grouped(self.labels[position].rank(), self.labels[last].rank());
        let body =
            (is_grouped && self.mark(position).can_join()).then(|| self.items.body(position))?;
        body.is_allocated().then(|| body.box_type())
    }

    /// Where the run would start that the last of `len` positions belongs in. That is the run before
    /// it, itself if that one is full, or the first of enough single callbacks like it.
    fn run_start(&self, len: usize) -> Option<usize> {
        let (last, before) = (len - 1, len.checked_sub(2).filter(|_| self.items.forms_runs())?);
        if let Some(run) = self.run(self.mark(before)) {
            let start = if run.members.len() < Bits::LEN { before } else { last };
            return (self.joinable_type(last, before)? == run.box_type).then_some(start);
        }
        let (first, box_type) = (len.checked_sub(run::SHORTEST)?, self.joinable_type(last, last)?);
        (first..last).all(|it| self.joinable_type(it, last) == Some(box_type)).then_some(first)
    }

    /// Moves the last of `len` positions into a run, if it belongs in one. Returns how many are left.
    pub fn join_newcomer(&mut self, len: usize) -> usize {
        let Some(first) = self.run_start(len) else { return len };
        let Some(index) = self.mark(first).run().or_else(|| self.start_run(first)) else {
            return len;
        };
        for position in first + 1..len {
            let (label, single) = (self.labels[position].clone(), self.take(position));
            self.push_member(first, index, &label, single);
        }
        first + 1
    }

    /// Makes a run of the callback at `position`, unless its type forms none. Returns the run's index.
    fn start_run(&mut self, position: usize) -> Option<usize> {
        let (index, body) = self.empty_run(position)?;
        let (label, single) = (self.labels[position].clone(), self.take(position));
        self.items.put(position, body);
        self.labels[position].mark.set(Mark::of_run(index));
        self.push_member(position, index, &label, single);
        Some(index)
    }

    fn empty_run(&mut self, position: usize) -> Option<(usize, AnyBox)> {
        let box_type = self.items.body(position).box_type();
        let Extras { runs, records, .. } = self.extras_mut();
        let spares = &mut records.get_mut().spare_runs;
        if let Some(spare) = spares.iter().rposition(|(index, _)| runs[*index].box_type == box_type)
        {
            return Some(spares.swap_remove(spare));
        }
        let body = self.items.body_mut(position).change(Change::NewRun)?;
        let has_owners = self.owner(Place::at(position)).is_some();
        let Extras { runs, records, .. } = self.extras_mut();
        runs.push(Run::new(box_type, has_owners));
        records.get_mut().spare_runs.reserve(runs.len());
        Some((runs.len() - 1, body))
    }

    /// The emptied box becomes the run's exit if it has none, or else a spare.
    fn push_member(&mut self, position: usize, index: usize, label: &Label, mut single: AnyBox) {
        let run = &mut self.extras.get_mut().expect("runs are among the extras").runs[index];
        run.push(self.items.body_mut(position), &mut *single, label);
        run.exit.replace(single).into_iter().for_each(|spare| self.keep(spare));
    }

    /// Folds the last of `len` positions into the one before, if both are runs and one has room for all.
    pub fn join_run(&mut self, len: usize) -> usize {
        if let [.., before, last] = &self.labels[..len]
            && let (Some(first), Some(second)) = (before.mark.get().run(), last.mark.get().run())
            && order::are_grouped(before.rank(), last.rank())
            && let Some(extras) = self.extras.get_mut()
            && let Ok([to, from]) = extras.runs.get_disjoint_mut([first, second])
            && to.has_room_for(from)
        {
            to.append(from);
            let mut emptied = self.take(len - 1);
            self.items.body_mut(len - 2).change(Change::Append(&mut *emptied));
            self.records().spare_runs.push((second, emptied));
            return len - 1;
        }
        len
    }
}
