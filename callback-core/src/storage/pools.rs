//! Values of many types, stored by value with others of their type.

use alloc::{boxed::Box, vec::Vec};
use core::{
    any::{Any, TypeId, type_name},
    cell::RefMut,
};

use super::{Directory, Vacancy};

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

    /// Closes the holes.
    fn compact(&mut self);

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

    fn compact(&mut self) {
        self.retain(Option::is_some);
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

/// One column for each rank and type, with values in the order that they were added.
pub type Pools<K> = Directory<Box<K>>;

impl<K: Family + ?Sized> Pools<K> {
    /// Appends `value` to its column, which `make` creates as an empty `Vec<Option<V>>` if need be.
    #[inline]
    pub fn push<V: 'static>(&mut self, rank: i64, value: V, make: fn() -> Box<K>) -> Place {
        let (pool, column) = self.column(rank, TypeId::of::<Vec<Option<V>>>(), &mut { make });
        Place { pool, index: append(column, Some(value)) }
    }

    /// Moves the value at `place` to the end of its column for `rank` in `other`.
    pub fn transfer(&mut self, place: Place, other: &mut Self, rank: i64) -> Place {
        let from = &mut *self[place.pool as usize];
        let type_id = (*from.as_any()).type_id();
        let (pool, column) = other.column(rank, type_id, &mut || from.empty());
        Place { pool, index: from.move_to(place.index, column) }
    }

    #[inline(never)]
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
        self.iter_mut().for_each(|column| column.compact());
    }
}
