//! What a list stores.

use alloc::boxed::Box;
use core::{any::Any, fmt};

use smallbox::{SmallBox, smallbox};

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Later callbacks run too.
    Passed,
    /// The dispatch stops here.
    Consumed,
    /// The callback is to be removed, and later ones run.
    Finished,
}

/// The `Rc` that a callback is bound to.
#[derive(Clone, Copy, Debug)]
pub struct Owner {
    pub(crate) address: usize,
    pub(crate) is_alive: bool,
}

/// What can be asked of an item whose type is not known.
#[derive(Clone, Copy, Debug, Default)]
pub struct About<'a> {
    /// Its type, as its user knows it.
    pub type_name: Option<&'static str>,
    /// The object whose life bounds its own.
    pub owner: Option<Owner>,
    /// What it offers to whoever holds its guard.
    pub state: Option<&'a dyn Any>,
}

/// Something that a [`List`](crate::List) keeps.
pub trait Item: 'static {
    /// Describes it. Must not run user code.
    fn about(&self) -> About<'_> {
        About::default()
    }
}

/// What a family of callbacks is given.
pub trait Signature: 'static {
    /// What the call is about.
    type Value<'a>;
    /// Lent to each callback in turn.
    type Context<'a>;
}

/// An item that can be called.
pub trait Callback<S: Signature>: Item {
    /// Runs the callback.
    fn call(&self, value: S::Value<'_>, context: &mut S::Context<'_>) -> Outcome;
}

/// A callback of any type, which is kept in place if it fits in `WORDS` words.
pub struct Boxed<S: Signature, const WORDS: usize>(SmallBox<dyn Callback<S>, [usize; WORDS]>);

impl<S: Signature, const WORDS: usize> Boxed<S, WORDS> {
    /// Allocates only for a callback that does not fit.
    #[inline(always)]
    pub fn new<T: Callback<S>>(callback: T) -> Self {
        if const {
            size_of::<T>() <= size_of::<[usize; WORDS]>() && align_of::<T>() <= align_of::<usize>()
        } {
            Self(smallbox!(callback))
        } else {
            // smallbox would leak its own allocation if the callback's `Drop` panicked.
            Self(smallbox!(Box::new(callback)))
        }
    }
}

impl<T: Item> Item for Box<T> {
    fn about(&self) -> About<'_> {
        T::about(self)
    }
}

impl<S: Signature, T: Callback<S>> Callback<S> for Box<T> {
    fn call(&self, value: S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        T::call(self, value, context)
    }
}

impl<S: Signature, const WORDS: usize> Item for Boxed<S, WORDS> {
    #[inline]
    fn about(&self) -> About<'_> {
        self.0.about()
    }
}

impl<S: Signature, const WORDS: usize> Callback<S> for Boxed<S, WORDS> {
    #[inline(always)]
    fn call(&self, value: S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        self.0.call(value, context)
    }
}

impl<S: Signature, const WORDS: usize> fmt::Debug for Boxed<S, WORDS> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Boxed")
    }
}
