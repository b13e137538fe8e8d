//! What a list stores.

use core::any::Any;

use crate::Site;

/// What the callbacks of a list are given.
pub trait Signature: 'static {
    /// Shared among the callbacks.
    type Value<'a>: ?Sized;
    /// Lent to each in turn.
    type Context<'a>;

    /// Whether the module that owns the list has its `tracing` feature on.
    const IS_TRACED: bool = false;

    /// What a fault calls these callbacks, unless they have a name of their own.
    fn type_name() -> &'static str;
}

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

/// The object that a callback is bound to.
#[derive(Clone, Copy, Debug)]
pub struct Owner {
    pub(crate) address: usize,
    pub(crate) is_alive: bool,
}

/// What can be asked of a callback whose type is not known.
#[derive(Clone, Copy, Debug, Default)]
pub struct About<'a> {
    /// What a fault calls it.
    pub type_name: Option<&'static str>,
    /// Where it was added.
    pub site: Site,
    /// The object whose life bounds its own.
    pub owner: Option<Owner>,
    /// What it offers to whoever inspects it.
    pub state: Option<&'a dyn Any>,
}

impl About<'_> {
    /// A callback with a name of its own, and a site unless it has been dropped.
    #[inline(always)]
    pub fn named(type_name: &'static str, site: Option<Site>) -> Self {
        Self {
            type_name: Some(type_name),
            site: site.unwrap_or_default(),
            owner: None,
            state: None,
        }
    }
}

/// Something for a [`List`](crate::List) to call.
pub trait Callback<S: Signature>: Sized + 'static {
    /// Whether the list removes it just before calling it.
    const IS_ONCE: bool = false;

    /// Whether neighbours of its type are stored together. That is no use to one with no state.
    const FORMS_RUNS: bool = !Self::IS_ONCE && size_of::<Self>() > 0;

    /// Whether it is never re-entered, so that a run of them can use [`call_mut`](Self::call_mut).
    const IS_EXCLUSIVE: bool = false;

    /// Runs the callback.
    fn call(&self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome;

    /// Runs it where nothing else can reach it.
    #[inline(always)]
    fn call_mut(&mut self, value: &S::Value<'_>, context: &mut S::Context<'_>) -> Outcome {
        self.call(value, context)
    }

    /// Describes a callback, or with `None` one that has been dropped.
    fn about(this: Option<&Self>) -> About<'_>;
}
