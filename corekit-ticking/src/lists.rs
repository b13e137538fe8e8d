//! What all the lists of a loop have in common, and how the loop and a registration reach one.

use core::{
    any::{Any, type_name},
    cell::Cell,
};

use alloc::rc::Rc;
use callback_core::{Context, FaultHook, Key, Source};
use callback_list::{About, Item, List, Rank, Rules, Site, Which, trace};

use crate::{
    AccessError, TickService, Wait,
    callbacks::{IS_TRACED, Turn},
    engine::Common,
};

/// How one kind of list picks the callbacks to call: all of them, or those that are due.
pub(crate) trait Kind: Sized + 'static {
    type Context: Context + ?Sized;
    type Item: Item;

    const IS_ORDERED: bool;

    /// At one priority, lower batches are called first.
    fn batch(&self, item: &Self::Item) -> u16;

    /// Picks the callbacks for this run of the phase, and returns the rank of the first.
    fn begin(list: &LoopList<Self>, turn: &Turn<Self::Context>) -> Option<Rank>;

    /// Calls those that rank before `end`, and returns the rank of the next.
    fn call_before(
        list: &LoopList<Self>,
        end: Rank,
        turn: &Turn<Self::Context>,
        context: &mut <Self::Context as Context>::Of<'_>,
    ) -> Option<Rank>;

    fn on_switch(&self, _slot: u32, _item: &Self::Item, _is_on: bool) {}

    fn remaining(&self, _item: &Self::Item) -> Option<Wait> {
        None
    }

    fn set_remaining(&self, _slot: u32, _item: &Self::Item, _: Wait) -> Result<(), AccessError> {
        Err(AccessError::WrongWait)
    }
}

pub(crate) type LoopList<K> = List<LoopRules<K>>;

pub(crate) struct LoopRules<K> {
    pub common: Rc<Common>,
    /// How many entries the frame or step began with. What joins after that waits for the next.
    pub held: Cell<usize>,
    /// How many of those that were picked have had their call.
    pub called: Cell<usize>,
    pub kind: K,
}

impl<K: Kind> Rules for LoopRules<K> {
    type Item = K::Item;

    const IS_ORDERED: bool = K::IS_ORDERED;
    const HAS_OWNERS: bool = false;

    #[inline(always)]
    fn span(site: Site) -> trace::Span {
        trace::service(IS_TRACED, site)
    }

    fn type_name(&self) -> &'static str {
        type_name::<TickService<K::Context>>()
    }

    fn item_name(item: &K::Item) -> Option<&'static str> {
        item.about().type_name
    }

    fn hook(&self) -> Option<&FaultHook> {
        Some(&self.common.hook)
    }

    /// The batch is in the top 16 bits.
    fn next_serial(&self, _: u64, item: &K::Item) -> u64 {
        let serials = &self.common.serials;
        u64::from(self.kind.batch(item)) << 48 | serials.replace(serials.get() + 1)
    }

    fn take_leaving(&self) -> bool {
        self.common.is_leaving.take()
    }

    #[inline]
    fn on_switch(&self, slot: u32, item: &K::Item, is_on: bool) {
        self.kind.on_switch(slot, item, is_on);
    }
}

/// A list of any kind, as the loop sees it.
pub(crate) trait AnyList<C: Context + ?Sized>: Any {
    fn hold(&self);

    fn begin(&self, turn: &Turn<C>) -> Option<Rank>;

    fn call_before(&self, end: Rank, turn: &Turn<C>, context: &mut C::Of<'_>) -> Option<Rank>;

    fn release(&self);

    fn len(&self) -> usize;

    fn is_busy(&self) -> bool;

    fn mark_all_removed(&self);

    fn settle(&self);

    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> alloc::vec::Vec<(Rank, crate::CallSite)>;
}

impl<C: Context + ?Sized, K: Kind<Context = C>> AnyList<C> for LoopList<K> {
    fn hold(&self) {
        self.rules.held.set(self.hold());
    }

    fn begin(&self, turn: &Turn<C>) -> Option<Rank> {
        self.rules.called.set(0);
        K::begin(self, turn)
    }

    fn call_before(&self, end: Rank, turn: &Turn<C>, context: &mut C::Of<'_>) -> Option<Rank> {
        K::call_before(self, end, turn, context)
    }

    fn release(&self) {
        self.release();
    }

    fn len(&self) -> usize {
        self.len()
    }

    fn is_busy(&self) -> bool {
        self.is_busy()
    }

    fn mark_all_removed(&self) {
        self.mark_removed(Which::All);
    }

    fn settle(&self) {
        self.settle();
    }

    #[cfg(feature = "call-sites")]
    fn call_sites(&self) -> alloc::vec::Vec<(Rank, crate::CallSite)> {
        self.call_sites()
    }
}

/// A list of any kind, as a registration sees it.
pub(crate) trait Control: Source {
    /// Does not call `ask` if the callback is gone.
    fn inspect(&self, key: Key, ask: &mut dyn FnMut(About));

    fn remaining(&self, key: Key) -> Option<Wait>;

    fn set_remaining(&self, key: Key, wait: Wait) -> Result<(), AccessError>;
}

impl<K: Kind> Control for LoopList<K> {
    fn inspect(&self, key: Key, ask: &mut dyn FnMut(About)) {
        self.with(key, &mut |item| ask(item.about()));
    }

    fn remaining(&self, key: Key) -> Option<Wait> {
        let mut wait = None;
        self.with(key, &mut |item| wait = self.rules.kind.remaining(item));
        wait
    }

    fn set_remaining(&self, key: Key, wait: Wait) -> Result<(), AccessError> {
        let mut result = Err(AccessError::Gone);
        self.with(key, &mut |item| result = self.rules.kind.set_remaining(key.slot, item, wait));
        result
    }
}
