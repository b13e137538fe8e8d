//! The lists of one event type: one for any target, and one for each target that has handlers.

use alloc::{
    rc::{Rc, Weak},
    vec::Vec,
};
use core::{
    any::type_name,
    cell::{Cell, RefCell},
    marker::PhantomData,
};

use callback_core::{Context, FaultHook};
use callback_list::{List, Rules, Serials, Signature, Which};
use hashbrown::HashMap;

/// How many emptied lists an event type keeps, so that steady spawning does not allocate.
const SPARE_LISTS: usize = 64;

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

pub(crate) struct BusRules<S: Signature> {
    serials: Serials,
    hook: Rc<FaultHook>,
    /// Where a target's list is filed, so that it can leave once it is empty.
    home: Weak<RefCell<Targets<S>>>,
    target: Cell<u64>,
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
        if let Some(home) = self.home.upgrade() {
            home.borrow_mut().forget(self, is_small);
        }
    }
}

struct Targets<S: Signature> {
    lists: HashMap<u64, Rc<BusList<S>>>,
    spares: Vec<Rc<BusList<S>>>,
}

impl<S: Signature> Targets<S> {
    /// Whoever emptied the list still has a handle to it, so it is not dropped here.
    fn forget(&mut self, rules: &BusRules<S>, is_small: bool) {
        let hashbrown::hash_map::Entry::Occupied(entry) = self.lists.entry(rules.target.get())
        else {
            return;
        };
        if !core::ptr::eq(&entry.get().rules, rules) {
            return;
        }
        let list = entry.remove();
        if is_small && self.spares.len() < SPARE_LISTS {
            self.spares.push(list);
        }
        // `capacity` falls as entries are removed, so it cannot tell how big the table is.
        let needed = 2 * (self.lists.len() + SPARE_LISTS);
        if self.lists.allocation_size() > 4 * needed * size_of::<(u64, Rc<BusList<S>>)>() {
            self.lists.shrink_to(needed);
        }
    }
}

impl<S: Signature> Drop for Targets<S> {
    fn drop(&mut self) {
        // The order of drops must not depend on hashes.
        Vec::from_iter(self.lists.drain()).sort_unstable_by_key(|(target, _)| *target);
    }
}

pub(crate) struct Lists<S: Signature> {
    pub general: Rc<BusList<S>>,
    targets: Rc<RefCell<Targets<S>>>,
}

impl<S: Signature> Lists<S> {
    pub fn new(hook: Rc<FaultHook>) -> Self {
        let targets = Targets { lists: HashMap::new(), spares: Vec::new() };
        Self { general: new_list(hook, Weak::new()), targets: Rc::new(targets.into()) }
    }

    #[inline]
    fn of_target(&self, target: u64) -> Option<Rc<BusList<S>>> {
        self.targets.borrow().lists.get(&target).cloned()
    }

    /// The list that a subscription at `target` goes in.
    pub fn list(&self, target: Option<u64>) -> Rc<BusList<S>> {
        let Some(target) = target else { return self.general.clone() };
        let Targets { lists, spares } = &mut *self.targets.borrow_mut();
        let list = lists.entry(target).or_insert_with(|| {
            let hook = || self.general.rules.hook.clone();
            let list =
                spares.pop().unwrap_or_else(|| new_list(hook(), Rc::downgrade(&self.targets)));
            list.rules.target.set(target);
            list
        });
        list.clone()
    }

    /// How many callbacks there are in all.
    pub fn len(&self) -> usize {
        self.general.len() + self.targets.borrow().lists.values().map(|it| it.len()).sum::<usize>()
    }

    /// How many callbacks were subscribed at `target`.
    pub fn len_at(&self, target: Option<u64>) -> usize {
        target.map_or(self.general.len(), |it| self.of_target(it).map_or(0, |list| list.len()))
    }

    /// Whether an event about `target` would meet any callback.
    pub fn applies_to(&self, target: Option<u64>) -> bool {
        let has_any = |list: &BusList<S>| list.has_any(Which::All);
        has_any(&self.general)
            || target.and_then(|it| self.of_target(it)).is_some_and(|it| has_any(&it))
    }

    /// Returns whether a callback consumed the value.
    #[inline(always)]
    pub fn dispatch(
        &self,
        target: Option<u64>,
        value: &S::Value<'_>,
        context: &mut S::Context<'_>,
    ) -> bool {
        match target.and_then(|target| self.of_target(target)) {
            None => self.general.dispatch(value, context),
            Some(list) if self.general.is_empty() => list.dispatch(value, context),
            Some(list) => self.general.dispatch_along(&list, value, context),
        }
    }

    /// Adds the list of `target`, or with `None` every list.
    pub fn collect(&self, target: Option<u64>, lists: &mut AnyLists) {
        let erased = |list| list as Rc<dyn AnyList>;
        match target {
            Some(target) => lists.extend(self.of_target(target).map(erased)),
            None => {
                lists.push(self.general.clone());
                let start = lists.len();
                lists.extend(self.targets.borrow().lists.values().cloned().map(erased));
                lists[start..].sort_unstable_by_key(|list| list.target());
            }
        }
    }
}

fn new_list<S: Signature>(hook: Rc<FaultHook>, home: Weak<RefCell<Targets<S>>>) -> Rc<BusList<S>> {
    Rc::new(List::new(BusRules { serials: Serials::default(), hook, home, target: Cell::new(0) }))
}

pub(crate) type AnyLists = Vec<Rc<dyn AnyList>>;

/// A list of any event type.
pub(crate) trait AnyList {
    fn target(&self) -> u64;

    fn has_any(&self, which: Which) -> bool;

    fn mark_removed(&self, which: Which);

    fn settle(&self);

    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> Vec<(&'static str, crate::CallSite)>;
}

impl<S: Signature> AnyList for BusList<S> {
    fn target(&self) -> u64 {
        self.rules.target.get()
    }

    fn has_any(&self, which: Which) -> bool {
        self.has_any(which)
    }

    fn mark_removed(&self, which: Which) {
        self.mark_removed(which);
    }

    fn settle(&self) {
        self.settle();
    }

    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> Vec<(&'static str, crate::CallSite)> {
        self.call_sites().into_iter().map(|(_, site)| (S::type_name(), site)).collect()
    }
}
