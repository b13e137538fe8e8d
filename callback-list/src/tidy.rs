//! Moving callbacks about, which can be done only while none is running.

use core::any::TypeId;

use callback_core::Key;

use crate::{
    Bits,
    body::{AnyBox, Change},
    items,
    mark::Mark,
    order,
    run::{self, Run},
    store::{self, Extras, HOLE, Label, Place, Records, SHORT, Store},
};

/// A pass over all the positions waits until it has one change to make for this many of them.
const POSITIONS_PER_CHANGE: usize = 4;

/// A removed callback that is out of the list, and the way back for its box.
pub(crate) struct Leaver {
    pub body: AnyBox,
    position: usize,
    run: Option<usize>,
}

impl Store {
    fn extras_mut(&mut self) -> &mut Extras {
        self.extras();
        self.extras.get_mut().expect("just made")
    }

    fn records(&mut self) -> &mut Records {
        self.extras_mut().records.get_mut()
    }

    fn mark(&self, position: usize) -> Mark {
        self.labels[position].mark.get()
    }

    fn swap(&mut self, first: usize, second: usize, count: usize) {
        items::swap(&mut self.labels, first, second, count);
        self.items.swap(first, second, count);
    }

    /// Takes a box out, and leaves a hole.
    fn take(&mut self, position: usize) -> AnyBox {
        self.labels[position].mark.set(Mark::HOLE);
        self.items.take(position)
    }

    fn push_hole(&mut self, rank: Key) -> usize {
        self.labels.push(Label::new(rank, Mark::HOLE));
        self.items.make_room(self.labels.len());
        self.labels.len() - 1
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

    /// Lets the callback that has just been put last, in order, join a run.
    pub fn join_last(&mut self) {
        let len = self.labels.len();
        if self.extras.get().is_some() || len > SHORT || self.can_start_run(len) {
            let end = self.join_newcomer(len);
            self.labels.truncate(end);
            self.records().reserve(end);
        }
    }

    /// Puts what waits after the other labels, at the positions that it had.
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
        let run = self.labels[position].mark.get().run();
        let mut removed = run.map_or(Bits::below(1), |run| extras.runs[run].removed.get());
        let member = removed.next()?;
        if removed.is_empty() {
            records.removed.pop_front();
        }
        Some(Leaver { body: self.take_callback(Place { position, member }).0, position, run })
    }

    /// Takes a callback out, whether it is single or in a run.
    fn take_callback(&mut self, Place { position, member }: Place) -> (AnyBox, Mark) {
        let mark = self.mark(position);
        self.records().waste += if mark.run().is_some() { 1 } else { HOLE };
        let (Some(index), Some(extras)) = (mark.run(), self.extras.get_mut()) else {
            return (self.take(position), mark);
        };
        let (body, member) = extras.runs[index].remove(self.items.body_mut(position), member);
        if extras.runs[index].members.is_empty() {
            self.retire_run(position, index);
        }
        (body, member.mark.get())
    }

    fn retire_run(&mut self, position: usize, index: usize) {
        let body = self.take(position);
        let records = self.records();
        records.waste += HOLE;
        records.spare_runs.push((index, body));
    }

    /// Keeps the box of a callback that has been dropped.
    pub fn put_back(&mut self, Leaver { body, position, run }: Leaver) {
        match (self.extras.get_mut(), run) {
            (Some(extras), Some(run)) => extras.runs[run].exit = Some(body),
            (Some(extras), None) => extras.records.get_mut().spares.put(body),
            (None, _) => self.items.put(position, body),
        }
    }

    /// Whether so many additions and moves wait that they are worth a pass.
    pub fn is_worth_admitting(&self) -> bool {
        self.pending() * POSITIONS_PER_CHANGE >= self.labels.len()
    }

    /// Closes holes, if that is worth a pass by now. Returns the first position that changed.
    pub fn compact(&mut self) -> Option<usize> {
        let len = self.labels.len();
        let Some(extras) = self.extras.get_mut() else {
            let is_useless =
                |at: &usize| self.mark(*at).is_hole() && !self.items.body(*at).is_allocated();
            let position = (0..len).find(is_useless)?;
            self.remove_hole(position);
            self.compact();
            return Some(position);
        };
        if extras.records.get_mut().waste * POSITIONS_PER_CHANGE <= len * HOLE {
            return None;
        }
        let changed = self.close_up(0, Self::join_run);
        self.records().waste = 0;
        changed
    }

    /// Puts the newcomers and the moves in order. Returns the first position that changed.
    pub fn admit(&mut self) -> usize {
        let mut unmoved = self.labels.len() - self.extras().newcomers.get();
        self.make_moves();
        self.extras().newcomers.set(0);
        let mut rows = self.spare_rows();
        let live = (unmoved..self.labels.len()).filter(|position| !self.mark(*position).is_hole());
        rows.extend(live.map(|position| (self.labels[position].rank(), Place::at(position))));
        store::sort(&mut rows);

        // Parks the rows past the room that they need, and then merges from the back.
        let (parked, end) = (self.labels.len(), unmoved + rows.len());
        for (rank, place) in &rows {
            let position = self.push_hole(*rank);
            self.swap(place.position, position, 1);
        }
        for (index, (rank, _)) in rows.iter().enumerate() {
            let position = self.labels[..unmoved].partition_point(|it| it.rank() < *rank);
            let shift = rows.len() - index;
            self.swap(position, position + shift, unmoved - position);
            self.swap(position + shift - 1, parked + index, 1);
            unmoved = position;
        }
        self.labels.truncate(end);

        let oldest = rows.iter().map(|(rank, _)| order::count(*rank)).min().unwrap_or(0);
        self.recycle(rows);
        let joined = self.close_up(unmoved, |store, len| match store.labels[len - 1].rank() {
            rank if order::count(rank) >= oldest => store.join_newcomer(len),
            _ => len,
        });
        let positions = self.labels.len();
        self.records().reserve(positions);
        self.forget_moves();
        joined.map_or(unmoved, |joined| joined.min(unmoved))
    }

    /// Makes a newcomer of each callback that is to move.
    fn make_moves(&mut self) {
        let (mut moves, len) = (core::mem::take(&mut self.records().moves), self.labels.len());
        let mut labels = core::mem::take(&mut self.records().moving);
        // Last first: a key's earlier moves then find it gone. The new labels stay out of the list
        // until all have been found, since a search needs the newcomers in the order that they came.
        for (key, rank) in moves.drain(..).rev() {
            let Some(place) = self.find(key).map(|entry| entry.place) else { continue };
            labels.push(Label::new(rank, self.move_item(place, len + labels.len())));
            self.records().moved.insert(key, rank);
        }
        self.labels.extend(labels.drain(..));
        let records = self.records();
        (records.moves, records.moving) = (moves, labels);
    }

    /// Moves a callback to `position`, and returns its mark.
    fn move_item(&mut self, place: Place, position: usize) -> Mark {
        self.items.make_room(position + 1);
        let Some(run) = self.mark(place.position).run() else {
            self.items.swap(place.position, position, 1);
            return self.take_callback(place).1;
        };
        // It leaves in a spare, or else in a new box, since the run must keep its exit.
        let Extras { runs, records, .. } = self.extras_mut();
        let spare = records.get_mut().spares.take(runs[run].box_type);
        let exit = core::mem::replace(&mut runs[run].exit, spare);
        let (body, mark) = self.take_callback(place);
        self.extras_mut().runs[run].exit = exit;
        self.items.put(position, body);
        mark
    }

    /// Forgets where removed callbacks had moved to, once they are most of that record.
    fn forget_moves(&self) {
        let records = &self.extras().records;
        if records.borrow().moved.len() > 2 * self.len() + SHORT {
            records.borrow_mut().moved.retain(|_, rank| self.find_rank(*rank).is_some());
        }
    }

    /// Drops the holes from `start` on. `join` may fold the last of so many positions into those
    /// before it, and returns how many are left. Returns the first position that changed.
    fn close_up(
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

    /// The type of the single callback at `position`, if it could be in a run with the one at `last`.
    fn joinable_type(&self, position: usize, last: usize) -> Option<TypeId> {
        let is_grouped = order::are_grouped(self.labels[position].rank(), self.labels[last].rank());
        let body =
            (is_grouped && self.mark(position).can_join()).then(|| self.items.body(position))?;
        body.is_allocated().then(|| body.box_type())
    }

    /// Whether the last few of `len` positions are single callbacks that could be one run.
    fn can_start_run(&self, len: usize) -> bool {
        len >= run::SHORTEST
            && self.items.forms_runs()
            && self.joinable_type(len - 1, len - 1).is_some_and(|box_type| {
                (len - run::SHORTEST..len - 1)
                    .all(|it| self.joinable_type(it, len - 1) == Some(box_type))
            })
    }

    /// Moves the last of `len` positions into the run before it, or starts a run with its neighbours.
    fn join_newcomer(&mut self, len: usize) -> usize {
        if let [.., before, last] = &self.labels[..len]
            && let Some(run) =
                self.run(before.mark.get()).filter(|run| run.members.len() < Bits::LEN)
            && order::are_grouped(before.rank(), last.rank())
            && self.joinable_type(len - 1, len - 1) == Some(run.box_type)
        {
            self.move_into_run(len - 1, len - 2);
            return len - 1;
        }
        if !self.can_start_run(len) {
            return len;
        }
        let first = len - run::SHORTEST;
        let Some((index, mut body)) = self.empty_run(first) else { return len };
        let (serial, mark) = (self.labels[first].rank().serial, self.mark(first));
        let mut single = self.take(first);
        let Extras { runs, records, .. } = self.extras_mut();
        runs[index].push(&mut *body, &mut *single, serial, mark);
        runs[index]
            .exit
            .replace(single)
            .into_iter()
            .for_each(|it| records.get_mut().spares.put(it));
        self.items.put(first, body);
        self.labels[first].mark.set(Mark::of_run(index));
        (first + 1..len).for_each(|position| self.move_into_run(position, first));
        first + 1
    }

    /// A run for the type of the callback at `position`, unless that forms none.
    fn empty_run(&mut self, position: usize) -> Option<(usize, AnyBox)> {
        let box_type = self.items.body(position).box_type();
        let Extras { runs, records, .. } = self.extras_mut();
        let spares = &mut records.get_mut().spare_runs;
        if let Some(spare) = spares.iter().rposition(|(index, _)| runs[*index].box_type == box_type)
        {
            return Some(spares.swap_remove(spare));
        }
        let body = self.items.body_mut(position).change(Change::NewRun)?;
        let Extras { runs, records, .. } = self.extras_mut();
        runs.push(Run::new(box_type));
        records.get_mut().spare_runs.reserve(runs.len());
        Some((runs.len() - 1, body))
    }

    fn move_into_run(&mut self, single: usize, position: usize) {
        let (serial, mark) = (self.labels[single].rank().serial, self.mark(single));
        let mut body = self.take(single);
        if let (Some(index), Some(extras)) = (self.mark(position).run(), self.extras.get_mut()) {
            extras.runs[index].push(self.items.body_mut(position), &mut *body, serial, mark);
            extras.records.get_mut().spares.put(body);
        }
    }

    /// Folds the last of `len` positions into the one before, if both are runs and one has room for all.
    fn join_run(&mut self, len: usize) -> usize {
        if let [.., before, last] = &self.labels[..len]
            && let (Some(first), Some(second)) = (before.mark.get().run(), last.mark.get().run())
            && order::are_grouped(before.rank(), last.rank())
            && let Some(extras) = self.extras.get_mut()
            && let Ok([to, from]) = extras.runs.get_disjoint_mut([first, second])
            && to.has_room_for(from)
        {
            while !from.members.is_empty() {
                let (mut single, member) = from.remove(self.items.body_mut(len - 1), 0);
                to.push(
                    self.items.body_mut(len - 2),
                    &mut *single,
                    member.serial,
                    member.mark.get(),
                );
                from.exit = Some(single);
            }
            self.retire_run(len - 1, second);
            return len - 1;
        }
        len
    }
}
