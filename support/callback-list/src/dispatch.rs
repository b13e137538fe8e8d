//! Calling a whole list, one level deeper.
//!
//! The loops are inlined only in a release build. In a debug one, that would cost stack and build time.

use core::hint::cold_path;

use callback_core::{
    Context, Fault, FaultKind, Scope,
    unwind::{self, Panic},
};

use crate::{AnyRef, Callback, Entry, Handler, List, Outcome, Rules, entry::ONCE};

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

    /// Calls the handlers that are there now, in order. Returns whether one consumed the value.
    #[inline(always)]
    pub fn dispatch<C: Context + ?Sized>(&self, value: AnyRef, context: &mut C::Of<'_>) -> bool
    where
        R: Rules<Item = Handler<C>>,
    {
        self.dispatch_while(value, context, || true)
    }

    /// A [`dispatch`](Self::dispatch) that stops as soon as the value is no longer `is_wanted`.
    ///
    /// The loop is inlined, so that each caller has its own indirect call to predict.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dispatch_while<C: Context + ?Sized>(
        &self,
        mut value: AnyRef,
        context: &mut C::Of<'_>,
        is_wanted: impl Fn() -> bool,
    ) -> bool
    where
        R: Rules<Item = Handler<C>>,
    {
        let Some(_level) = self.enter() else { return false };
        if self.is_changed.get() {
            return self.dispatch_changed(value, context, is_wanted);
        }
        let _settle = self.settle_after();
        self.walk(&self.room.entries.borrow(), |handler| match is_wanted() {
            true => handler.call(value.reborrow(), context),
            false => Outcome::Consumed,
        })
    }

    #[cold]
    fn dispatch_changed<C: Context + ?Sized>(
        &self,
        mut value: AnyRef,
        context: &mut C::Of<'_>,
        is_wanted: impl Fn() -> bool,
    ) -> bool
    where
        R: Rules<Item = Handler<C>>,
    {
        let mut pass = self.pass();
        while pass.next_rank().is_some() {
            if !is_wanted() || pass.call_next(|handler| handler.call(value.reborrow(), context)) {
                return true;
            }
        }
        false
    }

    /// Calls those of this list's `entries` that are not blocked. Returns whether one consumed the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn walk(
        &self,
        entries: &[Entry<R::Item>],
        mut call: impl FnMut(&R::Item) -> Outcome,
    ) -> bool {
        for entry in entries {
            if entry.mark.get() != 0 {
                cold_path();
                if entry.is_blocked() {
                    continue;
                } else if entry.mark.get() & ONCE != 0 {
                    self.spend(entry);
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
                Ok(Outcome::Finished) => self.spend(entry),
                Err(panic) => self.recover(entry, panic),
            }
        }
        false
    }

    #[cold]
    fn spend(&self, entry: &Entry<R::Item>) {
        self.rules.take_leaving();
        self.retire(entry, true);
    }

    #[cold]
    fn recover(&self, entry: &Entry<R::Item>, panic: Panic) {
        if self.rules.take_leaving() {
            self.spend(entry);
        }
        self.report(entry.item().and_then(R::item_name), panic);
    }
}
