//! Catching panics where the build can, and staying whole where it cannot.

use alloc::boxed::Box;
use core::{any::Any, cell::Cell};

/// What a panic carries.
pub type Panic = Box<dyn Any + Send>;

/// Runs `body` and catches its panic. Without `std`, nothing is caught.
#[inline(always)]
pub fn catch<R>(body: impl FnOnce() -> R) -> Result<R, Panic> {
    #[cfg(feature = "std")]
    return std::panic::catch_unwind(core::panic::AssertUnwindSafe(body));
    #[cfg(not(feature = "std"))]
    Ok(body())
}

/// Carries on with a caught panic.
pub fn resume(panic: Panic) -> ! {
    #[cfg(feature = "std")]
    std::panic::resume_unwind(panic);
    #[cfg(not(feature = "std"))]
    panic!("{panic:?}")
}

/// Carries on with a caught panic, unless the thread is already unwinding, where that would abort
/// the process.
pub fn resume_from_drop(panic: Panic) {
    if !is_unwinding() {
        resume(panic);
    }
}

fn is_unwinding() -> bool {
    #[cfg(feature = "std")]
    return std::thread::panicking();
    #[cfg(not(feature = "std"))]
    false
}

/// Runs a closure when dropped, so that state is restored during a panic too.
#[derive(Debug)]
pub struct Finally<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for Finally<F> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Calls `step` until it returns false, going on past panics, which are given to `on_panic`.
///
/// The first panic out of `on_panic` goes to [`resume_from_drop`] at the end.
#[inline]
pub fn drain(mut step: impl FnMut() -> bool, on_panic: impl Fn(Panic)) {
    let mut first = None;
    while let Err(panic) = catch(|| while step() {}) {
        first = first.or(catch(|| on_panic(panic)).err());
    }
    if let Some(panic) = first {
        resume_from_drop(panic);
    }
}

/// Runs `body` with `flag` raised, unless it already is: turns recursion into the caller's loop.
#[inline]
pub fn unless_nested(flag: &Cell<bool>, body: impl FnOnce()) {
    if !flag.replace(true) {
        let _lower = Finally(|| flag.set(false));
        body();
    }
}
