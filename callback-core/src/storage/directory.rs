//! Containers found by label when something is added, and by index when it is called.

use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};
use core::{
    any::TypeId,
    ops::{Deref, DerefMut},
};

/// What a container holds: a rank, such as a priority, and a type.
pub type Label = (i64, TypeId);

/// Most lists need no more containers than this, and find them by a scan with no map.
const SCANNED: usize = 8;

/// A container that a [`Directory`] may replace once nothing refers to it.
pub trait Vacancy {
    /// Whether it holds nothing, not even holes.
    fn is_vacant(&self) -> bool;
}

/// A slice of containers, each with a [`Label`] and an index that lasts while it is in use.
///
/// Vacant containers keep their capacity, until so many labels have come and gone that their
/// indices are given to new ones.
#[derive(Debug)]
pub struct Directory<V> {
    items: Vec<V>,
    labels: Labels,
}

#[derive(Debug, Default)]
struct Labels {
    /// Each with its container's [cursor](Directory::with_cursor).
    by_index: Vec<(Label, u32)>,
    overflow: Option<Box<Overflow>>,
}

#[derive(Debug, Default)]
struct Overflow {
    by_label: BTreeMap<Label, usize>,
    spare: Vec<usize>,
    purge_at: usize,
}

impl<V> Default for Directory<V> {
    fn default() -> Self {
        Self { items: Vec::new(), labels: Labels::default() }
    }
}

impl<V: Vacancy> Directory<V> {
    /// The index of the container for `label`, made if there is none.
    #[inline(always)]
    pub fn find_or_insert(&mut self, label: Label, make: &mut dyn FnMut() -> V) -> usize {
        self.labels.find(label).unwrap_or_else(|| self.insert(label, make))
    }

    #[cold]
    fn insert(&mut self, label: Label, make: &mut dyn FnMut() -> V) -> usize {
        let item = make();
        let index = self.labels.insert(label, &|index| self.items[index].is_vacant());
        match self.items.get_mut(index) {
            Some(vacant) => *vacant = item,
            None => self.items.push(item),
        }
        index
    }

    /// The rank in the label of the container at `index`.
    #[inline]
    pub fn rank(&self, index: usize) -> i64 {
        self.labels.by_index[index].0.0
    }

    /// A container and a scratch number of its own, so that compaction need not allocate.
    #[inline]
    pub fn with_cursor(&mut self, index: usize) -> (&mut V, &mut u32) {
        (&mut self.items[index], &mut self.labels.by_index[index].1)
    }
}

impl Labels {
    #[inline]
    fn find(&self, label: Label) -> Option<usize> {
        let scanned = self.by_index.iter().take(SCANNED).position(|it| it.0 == label);
        scanned.or_else(|| self.find_in_overflow(label))
    }

    #[inline(never)]
    fn find_in_overflow(&self, label: Label) -> Option<usize> {
        self.overflow.as_ref()?.by_label.get(&label).copied()
    }

    fn insert(&mut self, label: Label, is_vacant: &dyn Fn(usize) -> bool) -> usize {
        let mut index = self.by_index.len();
        if index >= SCANNED {
            let Overflow { by_label, spare, purge_at } =
                &mut **self.overflow.get_or_insert_default();
            if by_label.len() >= *purge_at {
                by_label.retain(|_, index| {
                    let is_spare = is_vacant(*index);
                    spare.extend(is_spare.then_some(*index));
                    !is_spare
                });
                *purge_at = 2 * by_label.len() + 128;
            }
            index = spare.pop().unwrap_or(index);
            by_label.insert(label, index);
        }
        match self.by_index.get_mut(index) {
            Some(old) => old.0 = label,
            None => self.by_index.push((label, 0)),
        }
        index
    }
}

impl<V> Deref for Directory<V> {
    type Target = [V];

    #[inline(always)]
    fn deref(&self) -> &[V] {
        &self.items
    }
}

impl<V> DerefMut for Directory<V> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [V] {
        &mut self.items
    }
}
