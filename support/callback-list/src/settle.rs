//! Making the changes that had to wait for the list to be idle.

use callback_core::{Scope, unwind};

use crate::{
    AnyList,
    any::Parts,
    body::{AnyBody, Change},
    order,
    store::{self, Entry, Place, Rows, SHORT},
    tidy::Leaver,
};

impl dyn AnyList {
    /// Drops the removed callbacks, unless the list is busy: then whoever is using it will.
    pub fn settle(&self) {
        self.settle_with(&self.parts(), false);
    }

    #[inline]
    pub(crate) fn settle_with(&self, parts: &Parts, must_admit: bool) {
        if parts.state.is_changed.get() && !parts.state.is_busy(parts.store) {
            let _scope = Scope::new(parts.hook);
            self.make_changes(parts, must_admit);
        }
    }

    /// Removes and drops a member of a run, in an idle list where no change waits.
    #[inline]
    pub(crate) fn remove_member(&self, parts: &Parts, place: Place, run: usize) {
        let _scope = Scope::new(parts.hook);
        let leaver = parts.store.borrow_mut().take_live(place, run);
        self.see_off(parts, leaver);
        // In this scope, since an inner one would tell the hook of its faults ahead of earlier ones.
        if parts.state.is_changed.get() || parts.store.borrow_mut().is_worth_compacting() {
            parts.state.is_changed.set(true);
            self.make_changes(parts, false);
        }
    }

    /// The list is not borrowed while a callback is dropped, but is settling, so that whatever the
    /// `Drop` does waits for the caller and cannot recurse.
    #[inline(always)]
    fn see_off(&self, parts: &Parts, mut leaver: Leaver) {
        unwind::unless_nested(&parts.state.is_settling, || self.drop_callback(&mut *leaver.body));
        parts.store.borrow_mut().put_back(leaver);
    }

    fn make_changes(&self, parts: &Parts, must_admit: bool) {
        let Parts { store, state, .. } = *parts;
        let take_removed = || store.borrow_mut().take_removed();
        while let Some(leaver) = take_removed() {
            self.see_off(parts, leaver);
        }
        let mut has_pending = store.borrow().pending() > 0;
        if has_pending && (must_admit || store.borrow().is_worth_admitting()) {
            self.write_ranks(parts);
            self.on_shift(store.borrow_mut().admit());
            has_pending = false;
        }
        let mut store = store.borrow_mut();
        // Holes among newcomers wait to be closed with them, and count as changes meanwhile.
        if !has_pending && let Some(position) = store.compact() {
            self.on_shift(position);
        }
        state.is_changed.set(has_pending);
        if store.len() == 0 {
            self.on_empty(store.labels.capacity() <= SHORT);
        }
    }

    /// Makes the moves of the callbacks that keep their rank in their data.
    fn write_ranks(&self, parts: &Parts) {
        let store = parts.store.borrow();
        let mut moves = core::mem::take(&mut store.extras().records.borrow_mut().moves);
        moves.retain(|(key, rank)| {
            let Some(Entry { place, .. }) = store.find(*key) else { return false };
            let Some(old) = self.rank(place.position, None) else { return true };
            self.rank(place.position, Some(order::in_batch_of(old, *rank)));
            false
        });
        store.extras().records.borrow_mut().moves = moves;
    }

    #[inline]
    fn drop_callback(&self, body: &mut dyn AnyBody) {
        if let Err(panic) = unwind::catch(|| _ = body.change(Change::Clear)) {
            let mut type_name = None;
            body.about(0, &mut |about| type_name = about.type_name);
            self.report(type_name, panic);
        }
    }

    /// Drops the callbacks one by one, since two panics in one drop would abort the process.
    pub(crate) fn drop_all(&self) {
        let Parts { store, hook, .. } = self.parts();
        if store.borrow().extras.get().is_some_and(|it| !it.runs.is_empty() || it.waiting.len() > 0)
        {
            return self.remove_all(crate::Which::All);
        }
        let (_scope, len) = (Scope::new(hook), store.borrow().labels.len());
        for position in 0..len {
            let mut body = store.borrow_mut().items.take(position);
            self.drop_callback(&mut *body);
        }
    }

    /// Brings the positions up to date. If the list is busy, returns a snapshot to call in their place.
    #[cold]
    pub(crate) fn catch_up(&self) -> Option<Rows> {
        let parts = self.parts();
        self.settle_with(&parts, true);
        let has_pending = parts.store.borrow().pending() > 0;
        (has_pending || parts.calls_removed && parts.state.is_changed.get())
            .then(|| self.snapshot())
    }

    /// The live callbacks, last first, as they will stand once all that waits has been put in order.
    pub(crate) fn snapshot(&self) -> Rows {
        let store = self.parts().store.borrow();
        let mut rows = store.spare_rows();
        let rank = |entry: &Entry| self.rank(entry.place.position, None).unwrap_or(entry.rank);
        rows.extend(store.live().map(|entry| (rank(&entry), entry.place)));
        for (key, rank) in &store.extras().records.borrow().moves {
            let Some(Entry { place, .. }) = store.find(*key) else { continue };
            let row = rows.partition_point(|(_, it)| *it < place);
            rows[row].0 = order::in_batch_of(rows[row].0, *rank);
        }
        store::sort(&mut rows);
        rows
    }
}
