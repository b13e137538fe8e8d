//! Values of many types, stored by value with others of their type.

use alloc::{boxed::Box, vec::Vec};
use core::{
    any::{Any, TypeId, type_name},
    cell::RefMut,
    fmt, mem,
    ops::Range,
};

use super::{Directory, Vacancy};

/// Runs are stepped in groups of this size, which the compiler unrolls if the callback is small.
pub const GROUP: usize = 4;

/// Where a value is in its [`Pools`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// Which column.
    pub pool: u32,
    /// Where in that column.
    pub index: u32,
}

/// Takes a value out of a column, releases the borrow and only then drops the value, so that its
/// `Drop` may use the container.
pub type Discard = fn(RefMut<'_, dyn Any>, u32);

/// A `Vec<Option<V>>` of unknown `V`. Removal leaves a hole, so that indices stay put.
pub trait Column: Any {
    /// How many values and holes there are.
    fn extent(&self) -> u32;

    /// Moves the values in `from` down over any holes, to start at `to`, and returns where they end.
    fn shift(&mut self, from: Range<u32>, to: u32) -> u32;

    /// Cuts off the holes from `extent` on.
    fn truncate(&mut self, extent: u32);

    /// Moves one value to the end of a column of the same type, and returns its new index.
    fn move_to(&mut self, index: u32, other: &mut dyn Any) -> u32;

    /// The function that drops one of this column's values.
    fn discard(&self) -> Discard;

    /// The name of `V`.
    fn item_name(&self) -> &'static str;
}

#[inline(always)]
fn typed<V: 'static>(column: &mut dyn Any) -> &mut Vec<Option<V>> {
    column.downcast_mut().expect("a column is labelled with its own type")
}

#[inline(always)]
fn append<V: 'static>(column: &mut dyn Any, value: Option<V>) -> u32 {
    let column = typed(column);
    column.push(value);
    column.len() as u32 - 1
}

impl<V: 'static> Column for Vec<Option<V>> {
    fn extent(&self) -> u32 {
        self.len() as u32
    }

    fn shift(&mut self, from: Range<u32>, mut to: u32) -> u32 {
        // Holes fall at random, so swapping every place is cheaper than a branch.
        for index in from {
            let is_value = self[index as usize].is_some();
            self.swap(to as usize, index as usize);
            to += u32::from(is_value);
        }
        to
    }

    fn truncate(&mut self, extent: u32) {
        Vec::truncate(self, extent as usize);
    }

    fn move_to(&mut self, index: u32, other: &mut dyn Any) -> u32 {
        append(other, self[index as usize].take())
    }

    fn discard(&self) -> Discard {
        |mut column, index| {
            let value = typed::<V>(&mut *column)[index as usize].take();
            drop(column);
            drop(value);
        }
    }

    fn item_name(&self) -> &'static str {
        type_name::<V>()
    }
}

/// A trait object over [`Column`]s that also knows how to call their values.
pub trait Family: Column {
    /// An empty column of the same type.
    fn empty(&self) -> Box<Self>;

    /// The column behind the trait object.
    fn as_any(&mut self) -> &mut dyn Any;
}

impl<K: Family + ?Sized> Vacancy for Box<K> {
    fn is_vacant(&self) -> bool {
        self.extent() == 0
    }
}

/// A value on its way into [`Pools`], with its type erased so that the way is compiled only once.
pub struct Newcomer<'a, K: ?Sized> {
    type_id: TypeId,
    new_column: fn() -> Box<K>,
    append: &'a mut dyn FnMut(&mut dyn Any, u32) -> u32,
}

impl<K: ?Sized> Newcomer<'_, K> {
    /// Lends `admit` a newcomer whose value `make` builds from an id. `new_column` must create an
    /// empty `Vec<Option<V>>`.
    #[inline(always)]
    pub fn lend<V: 'static, R>(
        make: impl FnOnce(u32) -> V,
        new_column: fn() -> Box<K>,
        admit: impl FnOnce(Newcomer<'_, K>) -> R,
    ) -> R {
        let mut make = Some(make);
        let append = &mut |column: &mut dyn Any, id| append(column, make.take().map(|it| it(id)));
        admit(Newcomer { type_id: TypeId::of::<Vec<Option<V>>>(), new_column, append })
    }
}

impl<K: ?Sized> fmt::Debug for Newcomer<'_, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Newcomer").finish_non_exhaustive()
    }
}

/// One column for each rank and type, with values in the order that they were added.
pub type Pools<K> = Directory<Box<K>>;

impl<K: Family + ?Sized> Pools<K> {
    /// Appends a value to its column for `rank`, made from `id`.
    #[inline]
    pub fn push(&mut self, rank: i64, id: u32, newcomer: Newcomer<'_, K>) -> Place {
        let (pool, column) = self.column(rank, newcomer.type_id, &mut { newcomer.new_column });
        Place { pool, index: (newcomer.append)(column, id) }
    }

    /// Moves the value at `place` to the end of its column for `rank` in `other`.
    pub fn transfer(&mut self, place: Place, other: &mut Self, rank: i64) -> Place {
        let from = &mut *self[place.pool as usize];
        let type_id = (*from.as_any()).type_id();
        let (pool, column) = other.column(rank, type_id, &mut || from.empty());
        Place { pool, index: from.move_to(place.index, column) }
    }

    #[inline(always)]
    fn column(
        &mut self,
        rank: i64,
        type_id: TypeId,
        make: &mut dyn FnMut() -> Box<K>,
    ) -> (u32, &mut dyn Any) {
        let pool = self.find_or_insert((rank, type_id), make);
        (pool as u32, self[pool].as_any())
    }

    /// Drops the value at `place`, after releasing `pools`.
    #[inline]
    pub fn discard(pools: RefMut<'_, Self>, place: Place) {
        let discard = pools[place.pool as usize].discard();
        discard(RefMut::map(pools, |pools| pools[place.pool as usize].as_any()), place.index);
    }

    /// Closes the holes in every column.
    pub fn compact(&mut self) {
        for pool in 0..self.len() {
            let extent = self[pool].extent();
            self.shift(pool as u32, 0..extent);
        }
    }

    /// Closes the holes in `range` of a column, and returns where its values now are. A column's
    /// ranges must come in order and cover it; the last one cuts off the holes that are left.
    #[inline]
    pub fn shift(&mut self, pool: u32, range: Range<u32>) -> Range<u32> {
        let (column, cursor) = self.with_cursor(pool as usize);
        let (start, is_last) = (mem::take(cursor), range.end == column.extent());
        let end = column.shift(range, start);
        if is_last {
            column.truncate(end);
        } else {
            *cursor = end;
        }
        start..end
    }
}
