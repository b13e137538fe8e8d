//! The lists of one event type: one for any target, and one for each target that has callbacks.

use alloc::rc::{Rc, Weak};
use core::cell::Cell;

use callback_core::{Context, FaultHook};
use callback_list::{AnyRef, Callback, Handler, List, Pass, Rank, Rules, Site, trace};
use smallvec::SmallVec;

use crate::targets::Targets;

pub(crate) const IS_TRACED: bool = cfg!(feature = "tracing");

/// What all the lists of a bus share.
#[derive(Default)]
pub(crate) struct Common {
    pub hook: FaultHook,
    serials: Cell<u64>,
}

pub(crate) type BusList<C> = List<BusRules<C>>;

pub(crate) struct BusRules<C: Context + ?Sized> {
    common: Rc<Common>,
    pub event: &'static str,
    /// Where a target's list is filed, and while it is, under what.
    home: Weak<Targets<C>>,
    pub target: Cell<Option<u64>>,
}

impl<C: Context + ?Sized> Rules for BusRules<C> {
    type Item = Handler<C>;

    #[inline(always)]
    fn span(site: Site) -> trace::Span {
        trace::handler(IS_TRACED, site)
    }

    fn type_name(&self) -> &'static str {
        self.event
    }

    #[inline]
    fn hook(&self) -> Option<&FaultHook> {
        Some(&self.common.hook)
    }

    fn next_serial(&self, _: u64, _: &Handler<C>) -> u64 {
        self.common.serials.replace(self.common.serials.get() + 1)
    }

    fn on_empty(&self, is_small: bool) {
        if let (Some(target), Some(home)) = (self.target.take(), self.home.upgrade()) {
            home.forget(target, is_small);
        }
    }
}

/// An event type's handlers, or its modifiers.
pub(crate) struct Lists<C: Context + ?Sized> {
    pub general: Rc<BusList<C>>,
    pub targets: Rc<Targets<C>>,
}

impl<C: Context + ?Sized> Lists<C> {
    pub fn new(common: Rc<Common>, event: &'static str) -> Self {
        let rules = BusRules { common, event, home: Weak::new(), target: Cell::new(None) };
        Self { general: List::new(rules), targets: Rc::default() }
    }

    /// The list that a subscription at `target` goes in.
    pub fn list(&self, target: Option<u64>) -> Rc<BusList<C>> {
        let Some(id) = target else { return self.general.clone() };
        let list = self.targets.get_or_add(id, || {
            let BusRules { common, event, .. } = &self.general.rules;
            let (common, home) = (common.clone(), Rc::downgrade(&self.targets));
            List::new(BusRules { common, event, home, target: Cell::new(None) })
        });
        list.rules.target.set(target);
        list
    }

    /// How many callbacks were subscribed at `target`.
    pub fn len_at(&self, target: Option<u64>) -> usize {
        match target {
            None => self.general.len(),
            Some(target) => self.targets.get(target).map_or(0, |list| list.len()),
        }
    }

    /// Calls the handlers of an event about `target`. Returns whether one consumed it.
    #[inline(never)]
    pub fn deliver(&self, event: AnyRef, target: Option<u64>, context: &mut C::Of<'_>) -> bool {
        let own = target.and_then(|target| self.targets.get(target));
        if own.is_some() && !self.general.is_empty() {
            return self.merge(event, |_| target, context);
        }
        own.as_ref().unwrap_or(&self.general).dispatch(event, context)
    }

    /// Calls modifiers, which may change the event's target. Returns whether one cancelled it.
    #[inline(never)]
    pub fn modify(
        &self,
        event: AnyRef,
        target_of: fn(AnyRef) -> Option<u64>,
        context: &mut C::Of<'_>,
    ) -> bool {
        if self.targets.is_empty() {
            return self.general.dispatch(event, context);
        }
        self.merge(event, target_of, context)
    }

    /// Calls the general list and the current target's as one, by priority, the general first on a tie.
    #[inline(never)]
    fn merge(
        &self,
        mut event: AnyRef,
        target_of: impl Fn(AnyRef) -> Option<u64>,
        context: &mut C::Of<'_>,
    ) -> bool {
        let Some(_level) = self.general.enter() else { return false };
        let (mut general, mut priority) = (self.general.pass(), i32::MIN);
        let too_new = self.general.rules.common.serials.get();
        // How far each target had got when the event left it, so that nothing is called twice.
        let mut left = SmallVec::<[(Option<u64>, Option<Rank>); 4]>::new();
        loop {
            let target = target_of(event.reborrow());
            let list = target.and_then(|target| self.targets.get(target));
            let mut own = list.as_deref().map(List::pass);
            let mut called = left.iter().rfind(|it| it.0 == target).and_then(|it| it.1);
            while target_of(event.reborrow()) == target {
                let has_passed =
                    |it: Rank| it.priority < priority || Some(it) <= called || it.serial >= too_new;
                let own = own.as_mut().and_then(|pass| Some((skip_while(pass, has_passed)?, pass)));
                let call = |it: &Handler<C>| it.call(event.reborrow(), context);
                let is_consumed = match (general.next_rank(), own) {
                    (first, Some((rank, own)))
                        if first.is_none_or(|it| it.priority > rank.priority) =>
                    {
                        (priority, called) = (rank.priority, Some(rank));
                        own.call_next(call)
                    }
                    (Some(rank), _) => {
                        priority = rank.priority;
                        general.call_next(call)
                    }
                    (None, _) => return false,
                };
                if is_consumed {
                    return true;
                }
            }
            left.push((target, called));
        }
    }
}

/// Returns the rank that it stops at.
#[inline(always)]
fn skip_while<R: Rules>(pass: &mut Pass<R>, is_skipped: impl Fn(Rank) -> bool) -> Option<Rank> {
    while is_skipped(pass.next_rank()?) {
        pass.skip();
    }
    pass.next_rank()
}
