//! How a signal's list behaves.

use alloc::{boxed::Box, rc::Rc};
use core::{cell::OnceCell, marker::PhantomData};

use callback_core::{Context, Inboxes};
use callback_list::{Handler, List, Rules, Site, trace};

pub(crate) const IS_TRACED: bool = cfg!(feature = "tracing");

pub(crate) type Handlers<C> = List<SignalRules<C>>;

pub(crate) struct SignalRules<C: ?Sized> {
    /// A function is half the size of the name that it gives.
    payload: fn() -> &'static str,
    extra: OnceCell<Box<Extra>>,
    context: PhantomData<fn(&C)>,
}

/// What few signals need.
#[derive(Default)]
pub(crate) struct Extra {
    pub name: OnceCell<Rc<str>>,
    pub inboxes: Inboxes,
}

impl<C: Context + ?Sized> SignalRules<C> {
    /// The list in `cell`, which is made when it is first needed.
    pub fn list(
        cell: &OnceCell<Rc<Handlers<C>>>,
        payload: fn() -> &'static str,
    ) -> &Rc<Handlers<C>> {
        cell.get_or_init(|| {
            List::new(Self { payload, extra: OnceCell::new(), context: PhantomData })
        })
    }

    pub fn extra(&self) -> &Extra {
        self.extra.get_or_init(Box::default)
    }
}

impl<C: Context + ?Sized> Rules for SignalRules<C> {
    type Item = Handler<C>;

    const CATCHES_PANICS: bool = false;
    const CALLS_REMOVED: bool = true;

    #[inline(always)]
    fn span(site: Site) -> trace::Span {
        trace::handler(IS_TRACED, site)
    }

    fn type_name(&self) -> &'static str {
        (self.payload)()
    }

    fn name(&self) -> Option<&str> {
        self.extra.get()?.name.get().map(|name| &**name)
    }
}
