//! How a signal's list behaves.

use alloc::rc::Rc;
use core::{
    any::{Any, type_name},
    cell::OnceCell,
    marker::PhantomData,
};

use callback_core::Context;
use callback_list::{List, Rules, Serials, Signature};

pub(crate) type Handlers<T, C> = List<SignalRules<T, C>>;

/// Handlers are given a `&T`, and lent a `C`.
pub(crate) struct Given<T: ?Sized, C: ?Sized>(PhantomData<fn(&T, &C)>);

impl<T: ?Sized + 'static, C: Context + ?Sized> Signature for Given<T, C> {
    type Value<'a> = T;
    type Context<'a> = C::Of<'a>;

    const IS_TRACED: bool = cfg!(feature = "tracing");

    fn type_name() -> &'static str {
        type_name::<T>()
    }
}

pub(crate) struct SignalRules<T: ?Sized, C: ?Sized>(Serials, PhantomData<Given<T, C>>);

#[derive(Default)]
pub(crate) struct Extra {
    pub name: OnceCell<Rc<str>>,
    /// A `Mailboxes<T>`, which cannot be named here since `T` may be unsized.
    pub mailboxes: OnceCell<Rc<dyn Any>>,
}

impl<T: ?Sized + 'static, C: Context + ?Sized> Rules for SignalRules<T, C> {
    type Signature = Given<T, C>;
    type Data = ();
    type Extra = Extra;

    const CATCHES_PANICS: bool = false;
    const CALLS_REMOVED: bool = true;

    #[inline]
    fn serials(&self) -> &Serials {
        &self.0
    }

    fn name(extra: &Extra) -> Option<&str> {
        extra.name.get().map(|name| &**name)
    }
}

#[inline(never)]
pub(crate) fn new_list<T: ?Sized + 'static, C: Context + ?Sized>() -> Rc<Handlers<T, C>> {
    Rc::new(List::new(SignalRules(Serials::default(), PhantomData)))
}
