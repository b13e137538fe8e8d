//! The code that is compiled once for each type of callback, with the callback inlined.

use alloc::{boxed::Box, vec::Vec};
use core::{any::Any, mem};

use super::{ledger::Ledger, mark::Mark};
use crate::{
    callback::{Callback, Outcome, Owner},
    storage::{Column, Family, GROUP},
    trace,
    unwind::Finally,
};

pub(super) struct Slot<F> {
    pub mark: Mark,
    pub callback: F,
}

/// A column of callbacks. The calling methods return whether the value was consumed.
pub(super) trait Calls<T: ?Sized, C, const ISOLATED: bool>: Column {
    fn call_one(&self, value: &T, context: &mut C, ledger: &Ledger, index: u32) -> bool;
    fn call_run(&self, value: &T, context: &mut C, ledger: &Ledger, start: u32, len: u32) -> bool;
    fn mark(&self, index: u32) -> Option<&Mark>;
    fn owner(&self, index: u32) -> Option<Owner>;
    fn empty(&self) -> Box<dyn Calls<T, C, ISOLATED>>;
}

impl<T: ?Sized + 'static, C: 'static, const ISOLATED: bool> Family for dyn Calls<T, C, ISOLATED> {
    fn empty(&self) -> Box<Self> {
        Calls::empty(self)
    }

    #[inline]
    fn as_any(&mut self) -> &mut dyn Any {
        self
    }
}

pub(super) fn new_column<T: ?Sized, C, F: Callback<T, C>, const ISOLATED: bool>()
-> Box<dyn Calls<T, C, ISOLATED>> {
    Box::new(Vec::<Option<Slot<F>>>::new())
}

impl<T: ?Sized, C, F: Callback<T, C>, const ISOLATED: bool> Calls<T, C, ISOLATED>
    for Vec<Option<Slot<F>>>
{
    fn call_one(&self, value: &T, context: &mut C, ledger: &Ledger, index: u32) -> bool {
        let Some(Some(slot)) = self.get(index as usize) else { return false };
        slot.call::<T, C, ISOLATED>(value, context, ledger)
    }

    fn call_run(&self, value: &T, context: &mut C, ledger: &Ledger, start: u32, len: u32) -> bool {
        let start = start as usize;
        let Some(run) = self.get(start..start + len as usize) else { return false };
        let (groups, rest) = run.as_chunks::<GROUP>();
        for group in groups {
            if call_each::<T, C, F, ISOLATED>(group, value, context, ledger) {
                return true;
            }
        }
        call_each::<T, C, F, ISOLATED>(rest, value, context, ledger)
    }

    fn mark(&self, index: u32) -> Option<&Mark> {
        Some(&self.get(index as usize)?.as_ref()?.mark)
    }

    fn owner(&self, index: u32) -> Option<Owner> {
        self.get(index as usize)?.as_ref()?.callback.owner()
    }

    fn empty(&self) -> Box<dyn Calls<T, C, ISOLATED>> {
        new_column::<T, C, F, ISOLATED>()
    }
}

#[inline(always)]
fn call_each<T: ?Sized, C, F: Callback<T, C>, const ISOLATED: bool>(
    slots: &[Option<Slot<F>>],
    value: &T,
    context: &mut C,
    ledger: &Ledger,
) -> bool {
    for slot in slots {
        let Some(slot) = slot else {
            core::hint::cold_path();
            continue;
        };
        // The catch is the caller's, so that it is not compiled for each type of callback.
        let blame = Finally(|| {
            if ISOLATED {
                ledger.panicked.set(slot.mark.id());
            }
        });
        let is_consumed = slot.call::<T, C, ISOLATED>(value, context, ledger);
        mem::forget(blame);
        if is_consumed {
            return true;
        }
    }
    false
}

impl<F> Slot<F> {
    #[inline(always)]
    fn call<T: ?Sized, C, const ISOLATED: bool>(
        &self,
        value: &T,
        context: &mut C,
        ledger: &Ledger,
    ) -> bool
    where
        F: Callback<T, C>,
    {
        if !self.mark.is_live() {
            core::hint::cold_path();
            if ISOLATED || !self.mark.outlasts(ledger.removals_at_start.get()) {
                return false;
            }
        }
        if F::ONCE {
            ledger.retire(&self.mark, 0);
        }
        let outcome = {
            let _span = trace::handler(|| ledger.entries.borrow()[self.mark.id()].site);
            self.callback.call(value, context)
        };
        if outcome == Outcome::Expired {
            ledger.retire(&self.mark, 0);
        }
        outcome == Outcome::Consumed
    }
}
