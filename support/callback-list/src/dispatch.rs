//! Calling a whole list, one level deeper.
//!
//! The loops are inlined only in a release build. In a debug one, that would cost stack and build time.

use core::{hint::cold_path, slice};

use callback_core::{
    Context, Fault, FaultKind, Scope,
    unwind::{self, Panic},
};

use crate::{AnyRef, Callback, Entry, Handler, Item, List, Outcome, Rules, entry::ONCE};

/// One dispatch's share of the depth.
struct Level<'a, R: Rules>(&'a List<R>);

impl<R: Rules> Drop for Level<'_, R> {
    #[inline(always)]
    fn drop(&mut self) {
        if self.0.depth.leave() {
            Scope::end(self.0.rules.hook());
        }
    }
}

impl<R: Rules> List<R> {
    /// Counts a dispatch until the guard is dropped, or reports that there is no room for one.
    #[inline(always)]
    pub fn enter(&self) -> Option<impl Sized> {
        if self.depth.enter() {
            return Some(Level(self));
        }
        self.refuse();
        None
    }

    /// Whether a dispatch that began now would go ahead. If not, it is reported as refused.
    #[inline]
    pub fn check_depth(&self) -> bool {
        let has_room = self.depth.has_room();
        if !has_room {
            self.refuse();
        }
        has_room
    }

    #[cold]
    fn refuse(&self) {
        if self.depth.refuse() {
            self.raise(Fault::new(FaultKind::Runaway, self.rules.type_name()));
        }
    }

    /// Calls the items that are there now, in order. Returns whether one consumed the value.
    ///
    /// The loop is inlined, so that each caller has its own indirect call to predict.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dispatch(&self, mut call: impl FnMut(&R::Item) -> Outcome) -> bool {
        let Some(_level) = self.enter() else { return false };
        if self.is_changed.get() {
            return self.dispatch_changed(&mut call);
        }
        let _settle = self.settle_after();
        self.walk(&self.room.entries.borrow(), 0, call)
    }

    /// [`dispatch`](Self::dispatch) for a list of handlers, which is compiled once for any value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn offer<C: Context + ?Sized>(&self, mut value: AnyRef, context: &mut C::Of<'_>) -> bool
    where
        R: Rules<Item = Handler<C>>,
    {
        self.dispatch(|handler| handler.call(value.reborrow(), context))
    }

    #[cold]
    fn dispatch_changed(&self, call: &mut dyn FnMut(&R::Item) -> Outcome) -> bool {
        let mut pass = self.pass();
        while pass.next_rank().is_some() {
            if pass.call_next(&mut *call) {
                return true;
            }
        }
        false
    }

    /// Calls `entry`, which is at `position`, unless it is blocked. Returns whether it consumed the value.
    #[inline(always)]
    pub fn call(
        &self,
        entry: &Entry<R::Item>,
        position: usize,
        call: impl FnMut(&R::Item) -> Outcome,
    ) -> bool {
        self.walk(slice::from_ref(entry), position, call)
    }

    /// Calls `entries`, the first of which is at `start`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn walk(
        &self,
        entries: &[Entry<R::Item>],
        start: usize,
        mut call: impl FnMut(&R::Item) -> Outcome,
    ) -> bool {
        for (offset, entry) in entries.iter().enumerate() {
            if entry.mark.get() != 0 {
                cold_path();
                if entry.is_blocked() {
                    continue;
                } else if entry.mark.get() & ONCE != 0 {
                    self.spend(start + offset, entry);
                }
            }
            let Some(item) = &entry.item else { continue };
            let mut traced = || {
                let _span = R::span(entry.site);
                call(item)
            };
            match if R::CATCHES_PANICS { unwind::catch(traced) } else { Ok(traced()) } {
                Ok(Outcome::Passed) => {}
                Ok(Outcome::Consumed) => return true,
                Ok(Outcome::Finished) => self.spend(start + offset, entry),
                Err(panic) => self.recover(start + offset, entry, panic),
            }
        }
        false
    }

    #[cold]
    fn spend(&self, position: usize, entry: &Entry<R::Item>) {
        self.rules.take_leaving();
        self.retire(position, entry, true);
    }

    #[cold]
    fn recover(&self, position: usize, entry: &Entry<R::Item>, panic: Panic) {
        if self.rules.take_leaving() {
            self.spend(position, entry);
        }
        self.report(entry.item().and_then(|item| item.about().type_name), panic);
    }
}
