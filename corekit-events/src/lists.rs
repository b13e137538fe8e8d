//! The lists of one event type: one for any target, and one for each target that has handlers.

use alloc::rc::{Rc, Weak};
use core::{
    any::{Any, type_name},
    cell::{Cell, RefCell},
    marker::PhantomData,
};

use callback_core::{Context, FaultHook};
use callback_list::{AnyList, List, Rules, Serials, Signature};

use crate::targets::{AnyLists, Targets};

/// Handlers are given a `&E`. Modifiers, if `MODIFIES`, share a `&mut E`.
pub(crate) struct Given<E, C: ?Sized, const MODIFIES: bool>(PhantomData<fn(&E, &C)>);

pub(crate) type Handle<E, C> = Given<E, C, false>;
pub(crate) type Modify<E, C> = Given<E, C, true>;

impl<E: 'static, C: Context + ?Sized> Signature for Handle<E, C> {
    type Value<'a> = E;
    type Context<'a> = C::Of<'a>;

    const IS_TRACED: bool = cfg!(feature = "tracing");

    fn type_name() -> &'static str {
        type_name::<E>()
    }
}

impl<E: 'static, C: Context + ?Sized> Signature for Modify<E, C> {
    type Value<'a> = RefCell<&'a mut E>;
    type Context<'a> = C::Of<'a>;

    const IS_TRACED: bool = cfg!(feature = "tracing");

    fn type_name() -> &'static str {
        type_name::<E>()
    }
}

pub(crate) type BusList<S> = List<BusRules<S>>;

pub(crate) struct BusRules<S> {
    serials: Serials,
    hook: Rc<FaultHook>,
    /// Where a target's list is filed, and while it is, under what.
    home: Weak<Targets>,
    target: Cell<Option<u64>>,
    signature: PhantomData<S>,
}

impl<S: Signature> Rules for BusRules<S> {
    type Signature = S;
    type Data = ();
    type Extra = ();

    #[inline]
    fn serials(&self) -> &Serials {
        &self.serials
    }

    #[inline]
    fn hook(&self) -> Option<&FaultHook> {
        Some(&self.hook)
    }

    fn on_empty(&self, is_small: bool) {
        if let (Some(target), Some(home)) = (self.target.take(), self.home.upgrade()) {
            home.forget(target, is_small);
        }
    }
}

pub(crate) struct Lists<S: Signature> {
    pub general: Rc<BusList<S>>,
    targets: Rc<Targets>,
}

impl<S: Signature> Lists<S> {
    pub fn new(hook: Rc<FaultHook>) -> Self {
        Self { general: new_list(hook, Weak::new()), targets: Rc::default() }
    }

    /// The list that a subscription at `target` goes in.
    pub fn list(&self, target: Option<u64>) -> Rc<BusList<S>> {
        let Some(id) = target else { return self.general.clone() };
        let new =
            || new_list::<S>(self.general.rules.hook.clone(), Rc::downgrade(&self.targets)) as _;
        let list = typed::<S>(self.targets.get_or_add(id, &new));
        list.rules.target.set(target);
        list
    }

    /// Returns whether a callback consumed the value.
    #[inline(always)]
    pub fn dispatch(
        &self,
        target: Option<u64>,
        value: &S::Value<'_>,
        context: &mut S::Context<'_>,
    ) -> bool {
        let Some(list) = target.and_then(|target| self.targets.get(target)) else {
            return self.general.dispatch(value, context);
        };
        match typed::<S>(list) {
            list if self.general.is_empty() => list.dispatch(value, context),
            list => self.general.dispatch_along(&list, value, context),
        }
    }

    #[inline(never)]
    pub fn erased(&self) -> ErasedLists<'_> {
        ErasedLists { general: self.general.clone(), targets: &self.targets }
    }
}

#[inline(always)]
fn typed<S: Signature>(list: Rc<dyn AnyList>) -> Rc<BusList<S>> {
    (list as Rc<dyn Any>)
        .downcast()
        .unwrap_or_else(|_| unreachable!("a topic's lists are of one type"))
}

#[inline(never)]
fn new_list<S: Signature>(hook: Rc<FaultHook>, home: Weak<Targets>) -> Rc<BusList<S>> {
    let (serials, target, signature) = Default::default();
    Rc::new(List::new(BusRules { serials, hook, home, target, signature }))
}

/// [`Lists`] of any event type.
pub(crate) struct ErasedLists<'a> {
    pub general: Rc<dyn AnyList>,
    targets: &'a Targets,
}

impl ErasedLists<'_> {
    /// How many callbacks there are in all.
    pub fn len(&self) -> usize {
        self.general.len() + self.targets.len()
    }

    /// How many callbacks were subscribed at `target`.
    pub fn len_at(&self, target: Option<u64>) -> usize {
        target.map_or(self.general.len(), |it| self.targets.get(it).map_or(0, |list| list.len()))
    }

    /// Whether an event about `target` would meet any callback.
    pub fn applies_to(&self, target: Option<u64>) -> bool {
        !self.general.is_empty() || self.len_at(target) > 0
    }

    /// Adds the list of `target`, or with `None` every list.
    pub fn collect(&self, target: Option<u64>, found: &mut AnyLists) {
        found.extend(target.is_none().then(|| (None, self.general.clone())));
        self.targets.collect(target, found);
    }
}
