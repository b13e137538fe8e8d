//! Finding an event type's topic through `&self`, with no borrow flag or reference count touched.

use alloc::boxed::Box;
use core::{
    any::{Any, TypeId},
    cell::OnceCell,
    hash::{Hash, Hasher},
};

const ROOT_BITS: u32 = 7;
const BRANCH_BITS: u32 = 2;

/// An append-only set with one value of each type: a search tree on the bits of the `TypeId`.
///
/// Those are known at compile time, so the first probe is at a constant offset.
pub(crate) struct TypeTable([OnceCell<Node>; 1 << ROOT_BITS]);

struct Node {
    value: Box<dyn Any>,
    branches: Box<[OnceCell<Node>; 1 << BRANCH_BITS]>,
}

impl Default for TypeTable {
    fn default() -> Self {
        Self([const { OnceCell::new() }; _])
    }
}

impl TypeTable {
    #[inline(always)]
    pub fn get<V: 'static>(&self) -> Option<&V> {
        self.root::<V>().get()?.value.downcast_ref().or_else(|| self.probe().ok())
    }

    /// Does nothing if there is a `V` already.
    pub fn insert<V: 'static>(&self, value: V) {
        if let Err(vacant) = self.probe::<V>() {
            vacant.get_or_init(|| Node { value: Box::new(value), branches: Box::default() });
        }
    }

    /// The `V`, or the cell where it belongs.
    #[cold]
    #[inline(never)]
    fn probe<V: 'static>(&self) -> Result<&V, &OnceCell<Node>> {
        let mut cell = self.root::<V>();
        let mut path = bits_of::<V>().rotate_right(ROOT_BITS);
        loop {
            let Some(node) = cell.get() else { return Err(cell) };
            if let Some(value) = node.value.downcast_ref() {
                return Ok(value);
            }
            cell = &node.branches[path as usize % node.branches.len()];
            path = path.rotate_right(BRANCH_BITS);
        }
    }

    #[inline(always)]
    fn root<V: 'static>(&self) -> &OnceCell<Node> {
        &self.0[bits_of::<V>() as usize % self.0.len()]
    }
}

#[inline(always)]
fn bits_of<V: 'static>() -> u64 {
    let mut bits = TypeBits(0);
    TypeId::of::<V>().hash(&mut bits);
    bits.0
}

/// A `TypeId` is a hash already, so this only passes it on.
struct TypeBits(u64);

impl Hasher for TypeBits {
    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |bits, byte| bits.rotate_left(8) ^ u64::from(*byte));
    }

    #[inline(always)]
    fn write_u64(&mut self, bits: u64) {
        self.0 ^= bits;
    }
}
