//! Making the changes that had to wait for the list to be idle.

use core::{hint::cold_path, mem};

use callback_core::{
    Fault,
    unwind::{self, Panic},
};

use crate::{
    Entry, List, Rank, Rules,
    index::{self, Index, Rows},
    list::SHORT,
    room::Entries,
};

/// Settles a list when dropped.
pub(crate) struct Settle<'a, R: Rules>(pub &'a List<R>);

impl<R: Rules> Drop for Settle<'_, R> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0.is_changed.get() {
            cold_path();
            self.0.settle();
        }
    }
}

impl<R: Rules> List<R> {
    #[inline(always)]
    pub(crate) fn settle_after(&self) -> Settle<'_, R> {
        Settle(self)
    }

    /// Drops what was removed, unless the list is busy: then whoever is using it will.
    #[inline(never)]
    pub fn settle(&self) {
        if !self.is_changed.get() || self.is_busy() {
            return;
        }
        let _scope = self.scope();
        // Nothing is borrowed during a drop, and what it removes waits for this loop.
        unwind::unless_nested(&self.is_held, || {
            while let Some(item) = self.take_removed() {
                self.drop_item(item);
            }
        });
        self.tidy(false);
        if self.is_empty() {
            self.rules.on_empty(self.room.entries.borrow().capacity() <= SHORT);
        }
    }

    #[inline]
    fn take_removed(&self) -> Option<R::Item> {
        let Some(index) = self.index.get() else {
            let entries = &mut *self.room.entries.borrow_mut();
            return entries.remove(entries.iter().position(|it| !it.is_live())?).item;
        };
        self.room.gather();
        let position = index.borrow_mut().removed.pop_front()?;
        self.room.entries.borrow_mut()[position as usize].take().item
    }

    #[inline]
    fn drop_item(&self, item: R::Item) {
        let type_name = R::item_name(&item);
        unwind::catch(|| drop(item)).unwrap_or_else(|panic| self.report(type_name, panic));
    }

    #[cold]
    pub(crate) fn report(&self, type_name: Option<&'static str>, panic: Panic) {
        self.raise(Fault::panicked(type_name.unwrap_or(self.rules.type_name()), panic));
    }

    /// Rearranges a settled list if it `is_called` next and needs that, or if much has piled up.
    #[inline]
    fn tidy(&self, is_called: bool) {
        let Some(index) = self.index.get() else { return self.is_changed.set(false) };
        let (index, entries) = (&mut *index.borrow_mut(), &mut *self.room.entries.borrow_mut());
        let live = index.positions.len();
        if !R::IS_ORDERED && is_called {
            Self::make_moves(entries, index);
        }
        // Stepping over a hole costs about as much as moving two entries.
        let holes = entries.len() - live;
        index.holes_passed += if R::IS_ORDERED && is_called { holes } else { 0 };
        let is_due = is_called && index.misplaced() > 0 || 2 * index.holes_passed > live;
        if is_due || holes + index.moves.len() > live {
            self.rearrange(entries, index);
        }
        self.is_changed.set(index.misplaced() > 0 || R::IS_ORDERED && entries.len() > live);
    }

    /// Makes the moves, merges the unordered entries into the rest, and closes the holes.
    #[inline(never)]
    fn rearrange(&self, entries: &mut Entries<R::Item>, index: &mut Index) {
        let mut ordered = entries.len() - mem::take(&mut index.unordered);
        Self::make_moves(entries, index);
        if R::IS_ORDERED && ordered < entries.len() {
            ordered = self.merge(entries, ordered, index);
        }
        let all = &mut entries[..];
        let unmoved = all[..ordered].iter().take_while(|entry| entry.is_live()).count();
        let mut kept = unmoved;
        for position in unmoved..all.len() {
            if all[position].is_live() {
                index.positions[all[position].slot as usize] = kept as u32;
                all.swap(kept, position);
                kept += 1;
            }
        }
        entries.truncate(kept);
        index.holes_passed = 0;
    }

    /// Gives entries their new ranks. In an ordered list, they join the unordered ones at the end.
    #[inline]
    fn make_moves(entries: &mut Entries<R::Item>, index: &mut Index) {
        for (key, Rank { priority, serial }) in index.moves.drain(..) {
            let position = index.positions.get_mut(key.slot as usize);
            let Some(at) = position.filter(|at| entries[**at as usize].key() == key) else {
                continue;
            };
            if R::IS_ORDERED {
                let entry = entries[*at as usize].take();
                *at = entries.len() as u32;
                entries.push(entry);
            }
            (entries[*at as usize].priority, entries[*at as usize].serial) = (priority, serial);
        }
    }

    /// Merges the entries from `ordered` on into those before. Returns how many have not moved.
    #[cold]
    fn merge(
        &self,
        entries: &mut [Entry<R::Item>],
        mut ordered: usize,
        index: &mut Index,
    ) -> usize {
        let (mut rows, waiting) = (index.take_rows(), &mut *self.room.next().entries.borrow_mut());
        let newcomers = (ordered..entries.len()).filter(|at| entries[*at].is_live());
        rows.extend(newcomers.map(|at| (entries[at].rank(), at as u32)));
        index::sort(&mut rows);
        waiting.extend(rows.iter().map(|(_, at)| entries[*at as usize].take()));
        index.give_back(rows);
        // Backwards, so that the holes which the newcomers left travel to where they belong.
        let mut end = entries.len();
        while let Some(newcomer) = waiting.pop() {
            while ordered > 0 && entries[ordered - 1].rank() > newcomer.rank() {
                (ordered, end) = (ordered - 1, end - 1);
                entries.swap(ordered, end);
            }
            end -= 1;
            entries[end] = newcomer;
        }
        ordered
    }

    /// Puts a changed list in order or, if it is busy, returns the order that it should have.
    #[inline(never)]
    pub(crate) fn catch_up(&self) -> Option<Rows> {
        self.settle();
        if self.is_busy() {
            let rows = self.index().borrow_mut().take_rows();
            return Some(self.order_to_come(rows));
        }
        self.tidy(true);
        None
    }

    /// Fills `rows` with the live entries, as they will stand once all that waits is in its place.
    #[cold]
    pub(crate) fn order_to_come(&self, mut rows: Rows) -> Rows {
        rows.extend(self.live().map(|(position, entry)| (entry.rank(), position as u32)));
        if let Some(index) = self.index.get() {
            for (key, rank) in &index.borrow().moves {
                let Some((position, _)) = self.find(*key) else { continue };
                let row = rows.partition_point(|(_, at)| (*at as usize) < position);
                rows[row].0 = *rank;
            }
        }
        index::sort(&mut rows);
        rows
    }
}

impl<R: Rules> Drop for List<R> {
    /// One at a time, since two panics in one drop would abort the process.
    fn drop(&mut self) {
        let _scope = self.scope();
        for item in self.room.entries.borrow_mut().iter_mut().filter_map(|it| it.item.take()) {
            self.drop_item(item);
        }
    }
}
