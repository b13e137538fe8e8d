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

/// Runs a closure when dropped, so that state is restored during a panic too.
#[derive(Debug)]
pub struct Finally<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for Finally<F> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.0)();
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
