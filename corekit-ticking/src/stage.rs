//! Lists that are called as one: a phase's, or those of the timers that ring between phases.

use alloc::{boxed::Box, rc::Rc};
use core::{
    any::{Any, TypeId},
    cell::{Cell, OnceCell},
    iter,
};

use callback_core::Context;
use callback_list::{List, Rank};

use crate::{
    callbacks::Turn,
    engine::Common,
    lists::{AnyList, Kind, LoopList, LoopRules},
};

/// It has one list of each kind, made when first needed, so a game compiles only those that it uses.
/// They form a chain, which can grow while it is being walked.
pub(crate) struct Stage<C: Context + ?Sized>(OnceCell<Box<Link<C>>>);

struct Link<C: Context + ?Sized> {
    kind: TypeId,
    list: Rc<dyn AnyList<C>>,
    /// The rank of its next callback in the run under way.
    waiting: Cell<Rank>,
    rest: Stage<C>,
}

impl<C: Context + ?Sized> Stage<C> {
    /// The list of kind `K`, which `new` makes if there is none.
    #[inline]
    pub fn list<K: Kind<Context = C>>(
        &self,
        common: &Rc<Common>,
        new: impl Fn() -> K,
    ) -> Rc<LoopList<K>> {
        let list = self.find_or_add(TypeId::of::<K>(), &|| {
            let (held, called) = Default::default();
            List::new(LoopRules { common: common.clone(), held, called, kind: new() })
        });
        list.downcast().unwrap_or_else(|_| unreachable!("it was found by its type"))
    }

    #[inline]
    fn find_or_add(&self, kind: TypeId, new: &dyn Fn() -> Rc<dyn AnyList<C>>) -> Rc<dyn Any> {
        let before = self.links().take_while(|link| link.kind != kind).last();
        let link = before.map_or(self, |link| &link.rest).0.get_or_init(|| {
            Box::new(Link { kind, list: new(), waiting: Rank::LAST.into(), rest: Self::default() })
        });
        link.list.clone()
    }

    #[inline]
    fn links(&self) -> impl Iterator<Item = &Link<C>> {
        iter::successors(self.0.get(), |link| link.rest.0.get()).map(|link| &**link)
    }

    #[inline]
    pub fn lists(&self) -> impl Iterator<Item = &dyn AnyList<C>> {
        self.links().map(|link| &*link.list)
    }

    /// Calls what the lists had when they were held, by rank.
    #[inline]
    pub fn run(&self, turn: &Turn<C>, context: &mut C::Of<'_>) {
        self.links().for_each(|link| link.waiting.set(link.list.begin(turn).unwrap_or(Rank::LAST)));
        while let Some((link, end)) = self.earliest() {
            link.waiting.set(link.list.call_before(end, turn, context).unwrap_or(Rank::LAST));
        }
    }

    /// Which list is next, and the rank at which another takes over.
    #[inline]
    fn earliest(&self) -> Option<(&Link<C>, Rank)> {
        let (mut earliest, mut first, mut second) = (None, Rank::LAST, Rank::LAST);
        for link in self.links() {
            match link.waiting.get() {
                rank if rank < first => (earliest, first, second) = (Some(link), rank, first),
                rank => second = second.min(rank),
            }
        }
        Some((earliest?, second))
    }
}

impl<C: Context + ?Sized> Default for Stage<C> {
    fn default() -> Self {
        Self(OnceCell::new())
    }
}
