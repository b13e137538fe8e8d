//! Putting newcomers and moved callbacks in order, many in one pass.

use callback_core::Key;

use crate::{
    mark::Mark,
    order,
    store::{self, Extras, Label, Place, Records, SHORT, Store},
    tidy::POSITIONS_PER_CHANGE,
};

impl Store {
    /// Whether so many additions and moves wait that they are worth a pass.
    pub fn is_worth_admitting(&self) -> bool {
        self.pending() * POSITIONS_PER_CHANGE >= self.labels.len()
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
        let mark = self.mark(place.position);
        let Some(run) = mark.run() else {
            self.items.swap(place.position, position, 1);
            self.take_single(place.position);
            return mark;
        };
        // It leaves in a spare, or else in a new box, since the run must keep its exit.
        let Extras { runs, records, .. } = self.extras_mut();
        let spare = records.get_mut().spares.take(runs[run].box_type);
        let exit = core::mem::replace(&mut runs[run].exit, spare);
        let (body, mark) = self.take_member(place, run);
        self.extras_mut().runs[run].exit = exit;
        self.items.put(position, body);
        mark
    }

    /// Forgets where removed callbacks had moved to, once they are most of that record.
    fn forget_moves(&self) {
        let Records { moved, moves, .. } = &mut *self.extras().records.borrow_mut();
        if moved.len() > 2 * self.len() + SHORT {
            // `retain` would leave tombstones, and the table's growth would depend on its hashes.
            moves.extend(moved.drain().filter(|(_, rank)| self.find_rank(*rank).is_some()));
            moved.extend(moves.drain(..));
        }
    }

    fn push_hole(&mut self, rank: Key) -> usize {
        self.labels.push(Label::new(rank, Mark::HOLE));
        self.items.make_room(self.labels.len());
        self.labels.len() - 1
    }
}
