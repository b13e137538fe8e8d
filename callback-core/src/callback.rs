//! The kinds of callback that a [`List`](crate::List) stores.

use alloc::rc::{Rc, Weak};
use core::cell::Cell;

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Later callbacks run too.
    Passed,
    /// The dispatch stops here.
    Consumed,
    /// The callback's owner is gone, so the list should remove it.
    Expired,
}

/// The object that a callback is bound to.
#[derive(Clone, Copy, Debug)]
pub struct Owner {
    pub(crate) address: *const (),
    is_alive: bool,
}

/// Which of a list's callbacks to remove.
#[derive(Clone, Copy, Debug)]
pub enum Doomed {
    /// Every one.
    All,
    /// Those whose owners are gone.
    Orphans,
    /// Those bound to the `Rc` whose contents are at this address.
    BoundTo(*const ()),
}

impl Doomed {
    pub(crate) fn covers(self, owner: Option<Owner>) -> bool {
        match self {
            Self::All => true,
            Self::Orphans => owner.is_some_and(|owner| !owner.is_alive),
            Self::BoundTo(address) => owner.is_some_and(|owner| owner.address == address),
        }
    }
}

/// Something to call with a `&T` and a lent `C`.
pub trait Callback<T: ?Sized, C>: 'static {
    /// Whether the list retires this callback just before calling it.
    const ONCE: bool = false;

    /// Runs the callback.
    fn call(&self, value: &T, context: &mut C) -> Outcome;

    /// The object whose life bounds this callback's.
    fn owner(&self) -> Option<Owner> {
        None
    }
}

/// A callback for every dispatch.
#[inline(always)]
pub fn every<T: ?Sized, C, F: Fn(&T, &mut C) + 'static>(handler: F) -> impl Callback<T, C> {
    Every(handler)
}

/// A callback that consumes the value by returning true.
#[inline(always)]
pub fn intercept<T: ?Sized, C, F>(handler: F) -> impl Callback<T, C>
where
    F: Fn(&T, &mut C) -> bool + 'static,
{
    Intercept(handler)
}

/// A callback for the next dispatch only.
#[inline(always)]
pub fn once<T: ?Sized, C, F: FnOnce(&T, &mut C) + 'static>(handler: F) -> impl Callback<T, C> {
    Once(Cell::new(Some(handler)))
}

/// A callback that is lent `owner`, without keeping it alive.
#[inline(always)]
pub fn bound<T: ?Sized, C, O, F>(owner: &Rc<O>, handler: F) -> impl Callback<T, C> + use<T, C, O, F>
where
    O: ?Sized + 'static,
    F: Fn(&O, &T, &mut C) + 'static,
{
    Bound(Rc::downgrade(owner), handler)
}

struct Every<F>(F);

impl<T: ?Sized, C, F: Fn(&T, &mut C) + 'static> Callback<T, C> for Every<F> {
    #[inline(always)]
    fn call(&self, value: &T, context: &mut C) -> Outcome {
        (self.0)(value, context);
        Outcome::Passed
    }
}

struct Intercept<F>(F);

impl<T: ?Sized, C, F: Fn(&T, &mut C) -> bool + 'static> Callback<T, C> for Intercept<F> {
    #[inline(always)]
    fn call(&self, value: &T, context: &mut C) -> Outcome {
        if (self.0)(value, context) { Outcome::Consumed } else { Outcome::Passed }
    }
}

struct Once<F>(Cell<Option<F>>);

impl<T: ?Sized, C, F: FnOnce(&T, &mut C) + 'static> Callback<T, C> for Once<F> {
    const ONCE: bool = true;

    #[inline(always)]
    fn call(&self, value: &T, context: &mut C) -> Outcome {
        if let Some(handler) = self.0.take() {
            handler(value, context);
        }
        Outcome::Passed
    }
}

struct Bound<O: ?Sized, F>(Weak<O>, F);

impl<T: ?Sized, C, O, F> Callback<T, C> for Bound<O, F>
where
    O: ?Sized + 'static,
    F: Fn(&O, &T, &mut C) + 'static,
{
    #[inline(always)]
    fn call(&self, value: &T, context: &mut C) -> Outcome {
        let Some(owner) = self.0.upgrade() else { return Outcome::Expired };
        (self.1)(&owner, value, context);
        Outcome::Passed
    }

    fn owner(&self) -> Option<Owner> {
        Some(Owner { address: self.0.as_ptr().cast(), is_alive: self.0.strong_count() > 0 })
    }
}
