//! Carrying faults outwards, to an enclosing call that has a hook or else to the outermost.

use crate::FaultHook;

/// A call that runs callbacks, such as a tick or a flush. As it is dropped, its hook is given the
/// faults that nothing inside it took. The outermost one panics with the first that is left.
#[derive(Debug)]
#[must_use]
pub struct Scope<'a>(Option<&'a FaultHook>);

impl<'a> Scope<'a> {
    /// Begins a call whose faults go to `hook`.
    #[inline]
    pub fn new(hook: Option<&'a FaultHook>) -> Self {
        count_scope(1);
        Self(hook)
    }

    /// Ends a dispatch, which is a scope too, when [`Depth::leave`](crate::Depth::leave) says to.
    #[cold]
    pub fn end(hook: Option<&FaultHook>) {
        pass_on(hook);
    }
}

impl Drop for Scope<'_> {
    #[inline]
    fn drop(&mut self) {
        count_scope(-1);
        if has_faults() {
            Self::end(self.0);
        }
    }
}

#[cfg(feature = "std")]
pub(crate) use kept::note_fault;
use kept::{count_scope, pass_on};
pub(crate) use kept::{has_faults, keep};

#[cfg(feature = "std")]
mod kept {
    use alloc::vec::Vec;
    use core::cell::{Cell, RefCell};

    use crate::{
        Fault, FaultHook, FaultKind, Scope,
        depth::{COUNTER, Counter},
    };

    struct Kept {
        fault: Fault,
        /// How many calls enclose it. Only those may take it, not one that begins beside it.
        level: u32,
        /// Whether a hook has had it already, and panicked.
        is_rethrown: bool,
    }

    std::thread_local! {
        static SCOPES: Cell<u32> = const { Cell::new(0) };
        /// From a fault to the end of the outermost call.
        static HAS_FAULTS: Cell<bool> = const { Cell::new(false) };
        static KEPT: RefCell<Vec<Kept>> = const { RefCell::new(Vec::new()) };
    }

    fn level() -> u32 {
        SCOPES.get() + crate::depth()
    }

    #[inline]
    pub fn count_scope(change: i32) {
        SCOPES.with(|scopes| scopes.set(scopes.get().wrapping_add_signed(change)));
    }

    #[inline(always)]
    pub fn has_faults() -> bool {
        HAS_FAULTS.with(Cell::get)
    }

    pub fn note_fault() {
        HAS_FAULTS.set(true);
    }

    pub fn keep(fault: Fault, is_rethrown: bool) {
        note_fault();
        let mut unkept = Some(Kept { fault, level: level(), is_rethrown });
        _ = KEPT.try_with(|kept| kept.borrow_mut().extend(unkept.take()));
        // The thread is ending, and a panic now would abort the process.
        unkept.into_iter().for_each(|it| it.fault.report());
    }

    fn take(choose: impl FnOnce(&mut Vec<Kept>) -> Vec<Kept>) -> Vec<Kept> {
        KEPT.try_with(|kept| choose(&mut kept.borrow_mut())).unwrap_or_default()
    }

    pub fn pass_on(hook: Option<&FaultHook>) {
        let (level, has_hook) = (level(), hook.is_some_and(FaultHook::is_set));
        COUNTER.with(Counter::recover);
        let ours = take(|kept| {
            let inner = kept.partition_point(|it| it.level <= level);
            kept[inner..].iter_mut().for_each(|it| it.level = level);
            kept.extract_if(inner.., |it| has_hook && !it.is_rethrown).collect()
        });
        if !ours.is_empty() {
            let _scope = Scope::new(None);
            ours.into_iter().for_each(|it| FaultHook::raise(hook, it.fault));
        } else if level == 0 {
            throw_first();
        }
    }

    fn throw_first() {
        HAS_FAULTS.set(false);
        let mut faults = take(core::mem::take).into_iter().map(|it| it.fault);
        let first = if std::thread::panicking() { None } else { faults.next() };
        // A panic was printed as it happened, but nothing has told of the others.
        faults.filter(|it| it.kind() != FaultKind::Panic).for_each(Fault::report);
        first.into_iter().for_each(Fault::rethrow);
    }
}

/// There is nowhere to keep a fault, so it is a panic at once.
#[cfg(not(feature = "std"))]
mod kept {
    pub fn count_scope(_: i32) {}

    pub fn has_faults() -> bool {
        false
    }

    pub fn keep(fault: crate::Fault, _: bool) {
        fault.rethrow();
    }

    pub fn pass_on(_: Option<&crate::FaultHook>) {}
}
