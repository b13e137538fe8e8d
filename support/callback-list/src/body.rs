//! A callback, or a run of them, in its box. This is all that is compiled for each callback type.

use alloc::{boxed::Box, vec::Vec};
use core::{
    any::{Any, TypeId},
    cell::RefCell,
    fmt,
    marker::PhantomData,
    mem,
};

use crate::{About, Callback, Outcome, Signature, mark::Mark, run::Calls};

pub(crate) type Boxed<S> = Box<dyn Body<S>>;
pub(crate) type AnyBox = Box<dyn AnyBody>;

/// One method serves all of these, since each would cost every callback type a hundred bytes.
pub(crate) enum Change<'a> {
    /// Drop a single callback, and leave the box for another of its type.
    Clear,
    /// Return an empty run of a single callback's type, if that forms runs.
    NewRun,
    /// Move a single callback to the end of this run.
    Push(&'a mut dyn AnyBody),
    /// Move all the callbacks of another run to the end of this one.
    Append(&'a mut dyn AnyBody),
    /// Return a run's member, in the spare box if there is one.
    Remove(usize, &'a mut Option<AnyBox>),
}

pub(crate) trait AnyBody: Any {
    /// Does not call `ask` while a run is exclusively borrowed.
    fn about(&self, _member: usize, _ask: &mut dyn FnMut(About)) {}

    fn change(&mut self, _change: Change) -> Option<AnyBox> {
        None
    }

    /// Puts the box in `typed`, which is a [`Boxed`].
    fn restore(self: Box<Self>, _typed: &mut dyn Any) {}
}

pub(crate) trait Body<S: Signature>: AnyBody {
    /// Calls a single callback.
    fn call(&self, _: &S::Value<'_>, _: &mut S::Context<'_>) -> Outcome {
        Outcome::Passed
    }

    /// Calls members of a run, and stops after one that does not pass.
    fn call_members(&self, _: Calls, _: &S::Value<'_>, _: &mut S::Context<'_>) -> Outcome {
        Outcome::Passed
    }
}

impl dyn AnyBody {
    pub fn box_type(&self) -> TypeId {
        (self as &dyn Any).type_id()
    }

    /// Whether it has memory of its own, and so is worth keeping for reuse.
    pub fn is_allocated(&self) -> bool {
        size_of_val(self) > 0
    }
}

#[inline(never)]
fn restore<S: Signature>(body: Boxed<S>, typed: &mut dyn Any) {
    *typed.downcast_mut().expect("a box goes back to the list that it came from") = body;
}

#[inline(always)]
fn cast<T: Any>(body: &mut dyn AnyBody) -> &mut T {
    let Some(typed) = (body as &mut dyn Any).downcast_mut() else { wrong_box() };
    typed
}

#[cold]
fn wrong_box() -> ! {
    unreachable!("boxes are matched by type")
}

/// Stands where there is no callback.
pub(crate) struct Nothing;

impl AnyBody for Nothing {}

impl<S: Signature> Body<S> for Nothing {}

/// A callback that captures nothing. It needs no memory, and gains nothing from a run.
struct Stateless<S, F>(F, PhantomData<S>);

impl<S: Signature, F: Callback<S>> AnyBody for Stateless<S, F> {
    fn about(&self, _: usize, ask: &mut dyn FnMut(About)) {
        ask(F::about(Some(&self.0)));
    }
}

impl<S: Signature, F: Callback<S>> Body<S> for Stateless<S, F> {
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        self.0.call(value, context)
    }
}

struct Single<S, F>(Option<F>, PhantomData<S>);

impl<S: Signature, F: Callback<S>> Single<S, F> {
    /// Puts `callback` in `spare`, or in a new box.
    #[inline(never)]
    fn fill(spare: Option<AnyBox>, callback: F) -> Boxed<S> {
        let Some(spare) = spare else { return Box::new(Self(Some(callback), PhantomData)) };
        // The spare is empty and of this type. Saying so leaves out the code to drop what is not there.
        match (spare as Box<dyn Any>).downcast::<Self>() {
            Ok(mut single) => {
                mem::forget(single.0.replace(callback));
                single
            }
            Err(other) => {
                mem::forget((other, callback));
                wrong_box()
            }
        }
    }
}

impl<S: Signature, F: Callback<S>> AnyBody for Single<S, F> {
    fn about(&self, _: usize, ask: &mut dyn FnMut(About)) {
        ask(F::about(self.0.as_ref()));
    }

    fn change(&mut self, change: Change) -> Option<AnyBox> {
        if let Change::Clear = change {
            self.0 = None;
        } else if const { F::FORMS_RUNS } {
            let members: Boxed<S> =
                Box::new(Members::<S, F>(RefCell::new(Vec::new()), PhantomData));
            return Some(members);
        }
        None
    }

    fn restore(self: Box<Self>, typed: &mut dyn Any) {
        restore::<S>(self, typed);
    }
}

impl<S: Signature, F: Callback<S>> Body<S> for Single<S, F> {
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        match &self.0 {
            Some(callback) => callback.call(value, context),
            None => Outcome::Passed,
        }
    }
}

// These three are kept apart so that callback types with one layout share their code.

#[inline(never)]
fn push<F>(members: &mut Vec<F>, single: &mut Option<F>) {
    members.extend(single.take());
}

#[inline(never)]
fn append<F>(members: &mut Vec<F>, other: &mut Vec<F>) {
    members.append(other);
}

#[inline(never)]
fn remove<F>(members: &mut Vec<F>, member: usize) -> F {
    members.remove(member)
}

/// The callbacks of a run.
struct Members<S, F>(RefCell<Vec<F>>, PhantomData<S>);

impl<S: Signature, F: Callback<S>> AnyBody for Members<S, F> {
    fn about(&self, member: usize, ask: &mut dyn FnMut(About)) {
        if let Ok(members) = self.0.try_borrow() {
            ask(F::about(members.get(member)));
        }
    }

    fn change(&mut self, change: Change) -> Option<AnyBox> {
        let members = self.0.get_mut();
        match change {
            Change::Push(single) => push(members, &mut cast::<Single<S, F>>(single).0),
            Change::Append(other) => append(members, cast::<Self>(other).0.get_mut()),
            Change::Remove(member, spare) => {
                let callback = remove(members, member);
                return Some(Single::<S, F>::fill(spare.take(), callback));
            }
            Change::Clear | Change::NewRun => {}
        }
        None
    }

    fn restore(self: Box<Self>, typed: &mut dyn Any) {
        restore::<S>(self, typed);
    }
}

impl<S: Signature, F: Callback<S>> Body<S> for Members<S, F> {
    fn call_members(
        &self,
        calls: Calls,
        value: &S::Value<'_>,
        context: &mut S::Context<'_>,
    ) -> Outcome {
        if const { F::IS_EXCLUSIVE } {
            call_exclusive(&mut self.0.borrow_mut(), calls, value, context)
        } else {
            let members = &self.0.borrow()[..];
            calls.make(members.len(), |index| members[index].call(value, context))
        }
    }
}

/// As a parameter of a function that is not inlined, `members` is known not to overlap the awake
/// set. The compiler then drops the recheck after a callback that writes only to itself.
#[inline(never)]
fn call_exclusive<S: Signature, F: Callback<S>>(
    members: &mut [F],
    calls: Calls,
    value: &S::Value<'_>,
    context: &mut S::Context<'_>,
) -> Outcome {
    calls.make(members.len(), |index| members[index].call_mut(value, context))
}

/// A boxed callback on its way into a list.
pub struct Newcomer<S: Signature> {
    pub(crate) body: Boxed<S>,
    pub(crate) mark: Mark,
}

impl<S: Signature> Newcomer<S> {
    /// Boxes `callback`, in one of `list`'s spare boxes if it has one of the type.
    #[inline(always)]
    pub fn new<F: Callback<S>>(callback: F, list: &dyn crate::AnyList) -> Self {
        let body: Boxed<S> = if const { size_of::<F>() == 0 && !mem::needs_drop::<F>() } {
            Box::new(Stateless::<S, F>(callback, PhantomData))
        } else {
            Single::<S, F>::fill(list.spare(const { TypeId::of::<Single<S, F>>() }), callback)
        };
        Self { body, mark: if F::IS_ONCE { Mark::ONCE } else { Mark::PLAIN } }
    }
}

impl<S: Signature> fmt::Debug for Newcomer<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Newcomer")
    }
}
