//! A priority queue that is a plain queue for as long as its items come in order.

use alloc::collections::{BinaryHeap, VecDeque};
use core::cmp::Reverse;

/// Alarms with the same wait come due in the order that they were set, and so skip the heap.
pub(super) struct Deadlines<T> {
    in_order: VecDeque<T>,
    others: BinaryHeap<Reverse<T>>,
}

impl<T: Ord> Default for Deadlines<T> {
    fn default() -> Self {
        Self { in_order: VecDeque::new(), others: BinaryHeap::new() }
    }
}

impl<T: Ord> Deadlines<T> {
    pub fn len(&self) -> usize {
        self.in_order.len() + self.others.len()
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        // Either may come to hold them all, in a frame that must not allocate.
        self.in_order.reserve(self.others.len() + 1);
        self.others.reserve(self.in_order.len() + 1);
        if self.in_order.back().is_none_or(|last| *last <= item) {
            self.in_order.push_back(item);
        } else {
            self.others.push(Reverse(item));
        }
    }

    /// Takes the least item, if it `is_due`.
    #[inline]
    pub fn pop_if(&mut self, is_due: impl Fn(&T) -> bool) -> Option<T> {
        match self.others.peek() {
            Some(Reverse(other)) if self.in_order.front().is_none_or(|first| other < first) => {
                is_due(other).then(|| self.others.pop())?.map(|Reverse(item)| item)
            }
            _ => self.in_order.pop_front_if(|first| is_due(first)),
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&T) -> bool) {
        self.in_order.retain(&keep);
        self.others.retain(|Reverse(item)| keep(item));
    }
}
