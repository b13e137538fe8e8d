//! Lists that are called as one: a phase's, or those of the timers that ring between phases.

use alloc::{rc::Rc, vec::Vec};
use core::{
    any::{Any, TypeId},
    cell::{Cell, RefCell},
};

use callback_core::Context;
use callback_list::{List, Rank};

use crate::{
    callbacks::Turn,
    engine::Common,
    lists::{AnyList, Kind, LoopList, LoopRules},
};

/// It has one list of each kind, made when first needed, so a game compiles only those that it uses.
pub(crate) struct Stage<C: Context + ?Sized>(RefCell<Vec<Member<C>>>);

struct Member<C: Context + ?Sized> {
    kind: TypeId,
    list: Rc<dyn AnyList<C>>,
    /// The rank of its next callback in the run under way.
    next: Cell<Option<Rank>>,
}

impl<C: Context + ?Sized> Stage<C> {
    /// The list of kind `K`, which `new` makes if there is none.
    #[inline]
    pub fn list<K: Kind<Context = C>>(
        &self,
        common: &Rc<Common>,
        new: impl FnOnce() -> K,
    ) -> Rc<LoopList<K>> {
        let found = self.find(TypeId::of::<K>()).and_then(|list| list.downcast().ok());
        found.unwrap_or_else(|| {
            let (held, called) = Default::default();
            let list = List::new(LoopRules { common: common.clone(), held, called, kind: new() });
            self.add(TypeId::of::<K>(), list.clone());
            list
        })
    }

    #[inline]
    fn find(&self, kind: TypeId) -> Option<Rc<dyn Any>> {
        Some(self.0.borrow().iter().find(|member| member.kind == kind)?.list.clone())
    }

    fn add(&self, kind: TypeId, list: Rc<dyn AnyList<C>>) {
        self.0.borrow_mut().push(Member { kind, list, next: Cell::new(None) });
    }

    /// The lists. The caller may run user code, which may add more.
    #[inline]
    pub fn lists(&self) -> impl Iterator<Item = Rc<dyn AnyList<C>>> {
        (0..).map_while(|index| Some(self.0.borrow().get(index)?.list.clone()))
    }

    /// Calls what the lists had when they were held, by rank.
    #[inline]
    pub fn run(&self, turn: &Turn<C>, context: &mut C::Of<'_>) {
        self.0.borrow().iter().for_each(|member| member.next.set(member.list.begin(turn)));
        while let Some((index, end)) = self.earliest() {
            let list = self.0.borrow()[index].list.clone();
            let next = list.call_before(end, turn, context);
            self.0.borrow()[index].next.set(next);
        }
    }

    /// Which list is next, and the rank at which another takes over.
    #[inline]
    fn earliest(&self) -> Option<(usize, Rank)> {
        let (mut earliest, mut first, mut second) = (None, Rank::LAST, Rank::LAST);
        for (index, member) in self.0.borrow().iter().enumerate() {
            match member.next.get() {
                Some(rank) if rank < first => {
                    (earliest, first, second) = (Some(index), rank, first)
                }
                Some(rank) => second = second.min(rank),
                None => {}
            }
        }
        Some((earliest?, second))
    }
}

impl<C: Context + ?Sized> Default for Stage<C> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}
