//! Calling a list's callbacks.

use alloc::boxed::Box;
use core::any::type_name;

use super::{List, Store, calls::Calls, ledger::Ledger, order::Run};
use crate::{
    Fault, FaultKind,
    unwind::{self, Finally, Panic},
};

impl<T: ?Sized, C, const ISOLATED: bool> List<T, C, ISOLATED> {
    /// Calls the callbacks in order, and returns whether one consumed `value`.
    #[inline(always)]
    pub fn dispatch(&self, value: &T, context: &mut C) -> bool {
        if self.ledger.scope.has_room() && !self.ledger.is_untidy.get() {
            self.walk(value, context)
        } else {
            self.dispatch_carefully(value, context)
        }
    }

    #[cold]
    #[inline(never)]
    fn dispatch_carefully(&self, value: &T, context: &mut C) -> bool {
        let ledger = &self.ledger;
        if !ledger.scope.admits() {
            if ledger.scope.trip() {
                let fault = Fault::new(FaultKind::Runaway, type_name::<T>(), None);
                if ISOLATED { ledger.scope.hook.raise(fault) } else { fault.rethrow() }
            }
            return false;
        }
        if let Ok(mut store) = self.store.try_borrow_mut() {
            store.order.prepare();
        }
        // A tidy list has no removals on its clock, so the fast path can skip this.
        let enclosing = ledger.removals_at_start.replace(ledger.removals.get());
        let _restore = Finally(|| ledger.removals_at_start.set(enclosing));
        self.walk(value, context)
    }

    #[inline(always)]
    fn walk(&self, value: &T, context: &mut C) -> bool {
        let ledger = &self.ledger;
        let depth = &ledger.scope.depth;
        let outer_depth = depth.replace(depth.get() + 1);
        let _leave = Finally(|| {
            depth.set(outer_depth);
            if ledger.is_untidy.get() {
                core::hint::cold_path();
                self.settle();
            }
        });
        let store = self.store.borrow();
        match &store.order.sole {
            Run { len: 0, .. } => call_runs(&store, value, context, ledger),
            run => call(&store.pools, run, value, context, ledger),
        }
    }
}

#[inline(never)]
fn call_runs<T: ?Sized + 'static, C: 'static, const ISOLATED: bool>(
    store: &Store<dyn Calls<T, C, ISOLATED>>,
    value: &T,
    context: &mut C,
    ledger: &Ledger,
) -> bool {
    let pools = &store.pools[..];
    store.order.runs.iter().any(|run| call(pools, run, value, context, ledger))
}

#[inline(always)]
fn call<T: ?Sized + 'static, C: 'static, const ISOLATED: bool>(
    pools: &[Box<dyn Calls<T, C, ISOLATED>>],
    run: &Run,
    value: &T,
    context: &mut C,
    ledger: &Ledger,
) -> bool {
    let column = &*pools[run.pool as usize];
    let mut call = || match run.len {
        1 => column.call_one(value, context, ledger, run.start),
        _ => column.call_run(value, context, ledger, run.start, run.len),
    };
    if !ISOLATED {
        call();
        return false;
    }
    unwind::catch(call).unwrap_or_else(|panic| recover(panic, column, run, value, context, ledger))
}

/// Reports a callback's panic, and calls the rest of its run.
#[cold]
#[inline(never)]
fn recover<T: ?Sized + 'static, C: 'static, const ISOLATED: bool>(
    mut panic: Panic,
    column: &dyn Calls<T, C, ISOLATED>,
    run: &Run,
    value: &T,
    context: &mut C,
    ledger: &Ledger,
) -> bool {
    if run.len == 1 {
        ledger.report_panic(type_name::<T>(), panic);
        return false;
    }
    loop {
        let next = ledger.entries.borrow()[ledger.panicked.get()].place().index + 1;
        ledger.report_panic(type_name::<T>(), panic);
        let len = run.start + run.len - next;
        match unwind::catch(|| column.call_run(value, context, ledger, next, len)) {
            Ok(is_consumed) => return is_consumed,
            Err(another) => panic = another,
        }
    }
}
