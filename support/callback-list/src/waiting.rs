use alloc::{boxed::Box, vec::Vec};
use core::cell::{Cell, OnceCell};

/// A sequence that grows through a shared reference, so that it can while its items are running.
pub(crate) struct Waiting<T> {
    len: Cell<usize>,
    first: Chunk<T>,
}

/// Each is twice as long as the one before, but for the first, which is empty.
struct Chunk<T> {
    items: Vec<OnceCell<T>>,
    next: OnceCell<Box<Chunk<T>>>,
}

impl<T> Chunk<T> {
    fn new(len: usize) -> Self {
        Self { items: (0..len).map(|_| OnceCell::new()).collect(), next: OnceCell::new() }
    }

    #[inline(never)]
    fn cell(&self, index: usize) -> &OnceCell<T> {
        let len = self.items.len();
        self.items.get(index).unwrap_or_else(|| {
            self.next.get_or_init(|| Box::new(Self::new((2 * len).max(4)))).cell(index - len)
        })
    }
}

impl<T> Waiting<T> {
    pub fn len(&self) -> usize {
        self.len.get()
    }

    pub fn push(&self, item: T) {
        self.first.cell(self.len.replace(self.len() + 1)).get_or_init(|| item);
    }

    pub fn get(&self, index: usize) -> &T {
        self.first.cell(index).get().expect("an index below the length")
    }

    /// Hands over every item, oldest first, and keeps the memory.
    pub fn drain(&mut self, mut take: impl FnMut(T)) {
        let (mut chunk, mut left) = (Some(&mut self.first), self.len.take());
        while let Some(Chunk { items, next }) = chunk.filter(|_| left > 0) {
            let used = left.min(items.len());
            items[..used].iter_mut().filter_map(OnceCell::take).for_each(&mut take);
            (chunk, left) = (next.get_mut().map(Box::as_mut), left - used);
        }
    }
}

impl<T> Default for Waiting<T> {
    fn default() -> Self {
        Self { len: Cell::new(0), first: Chunk::new(0) }
    }
}
