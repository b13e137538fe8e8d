//! A callback in its box, with its type erased. This and `run` are all that is compiled for each type.

use alloc::{boxed::Box, vec::Vec};
use core::{
    any::{Any, TypeId},
    cell::RefCell,
    fmt, mem,
};

use crate::{About, Callback, Outcome, Signature, mark::Mark, run::Members};

pub(crate) type Boxed<S> = Box<dyn Body<S>>;

pub(crate) trait Body<S: Signature>: Any {
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome;

    fn about(&self) -> About<'_>;

    /// Drops the callback, and leaves the box for another of its type.
    fn clear(&mut self) {}

    /// Storage for a run of this type, if it forms runs.
    fn new_members(&self) -> Option<Box<dyn Members<S>>> {
        None
    }
}

impl<S: Signature> dyn Body<S> {
    #[inline]
    pub fn box_type(&self) -> TypeId {
        (self as &dyn Any).type_id()
    }

    /// Whether it has memory of its own, and so is worth keeping for reuse.
    #[inline]
    pub fn is_allocated(&self) -> bool {
        size_of_val(self) > 0
    }
}

impl<S: Signature, F: Callback<S>> Body<S> for Option<F> {
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        match self {
            Some(callback) => callback.call(value, context),
            None => Outcome::Passed,
        }
    }

    fn about(&self) -> About<'_> {
        F::about(self.as_ref())
    }

    fn clear(&mut self) {
        *self = None;
    }

    fn new_members(&self) -> Option<Box<dyn Members<S>>> {
        if const { !F::FORMS_RUNS } {
            return None;
        }
        Some(Box::new(RefCell::new(Vec::<F>::new())))
    }
}

/// A callback that captures nothing. It needs no memory, and gains nothing from a run.
struct Stateless<F>(F);

impl<S: Signature, F: Callback<S>> Body<S> for Stateless<F> {
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        self.0.call(value, context)
    }

    fn about(&self) -> About<'_> {
        F::about(Some(&self.0))
    }
}

/// Stands in a slot whose box has been taken.
pub(crate) struct Nothing;

impl<S: Signature> Body<S> for Nothing {
    fn call(&self, _: &S::Value<'_>, _: &mut S::Context<'_>) -> Outcome {
        Outcome::Passed
    }

    fn about(&self) -> About<'_> {
        About::default()
    }
}

/// The callback's place in a box of its own type.
#[inline(always)]
pub(crate) fn contents<S: Signature, F: 'static>(body: &mut dyn Body<S>) -> &mut Option<F> {
    match (body as &mut dyn Any).downcast_mut() {
        Some(contents) => contents,
        None => wrong_box(),
    }
}

#[cold]
fn wrong_box() -> ! {
    unreachable!("boxes are matched by type")
}

/// Puts `callback` in `spare`, or in a new box.
#[inline(never)]
pub(crate) fn fill<S: Signature, F: Callback<S>>(spare: Option<Boxed<S>>, callback: F) -> Boxed<S> {
    let Some(mut spare) = spare else { return Box::new(Some(callback)) };
    // A spare is empty, and saying so leaves out the code to drop its contents.
    mem::forget(contents(&mut *spare).replace(callback));
    spare
}

/// A boxed callback on its way into a list.
pub struct Newcomer<S: Signature> {
    pub(crate) body: Boxed<S>,
    pub(crate) mark: Mark,
}

/// A [`List`](crate::List) under any rules, so that the code to box a callback is compiled once.
pub trait Recycles<S: Signature> {
    /// An empty box of this type, if the list has kept one.
    fn spare(&self, box_type: TypeId) -> Option<Newcomer<S>>;
}

impl<S: Signature> Newcomer<S> {
    /// Boxes `callback`, in one of `list`'s spare boxes if it has one of the type.
    #[inline(always)]
    pub fn new<F: Callback<S>>(callback: F, list: &dyn Recycles<S>) -> Self {
        let body: Boxed<S> = if const { size_of::<F>() == 0 && !mem::needs_drop::<F>() } {
            Box::new(Stateless(callback))
        } else {
            fill(list.spare(const { TypeId::of::<Option<F>>() }).map(|it| it.body), callback)
        };
        Self { body, mark: if F::IS_ONCE { Mark::ONCE } else { Mark::PLAIN } }
    }
}

impl<S: Signature> fmt::Debug for Newcomer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Newcomer")
    }
}
