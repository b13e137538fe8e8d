//! Finding the callbacks that are bound to one owner, without passing all the others.

use alloc::vec::Vec;

use crate::storage::Key;

const END: u32 = u32::MAX;

/// A chained hash table from an owner's address to its callbacks.
///
/// Other removals leave their keys behind, stale, so that they cost nothing. Once full it takes no
/// more, and its list refills it when it is next needed.
#[derive(Default)]
pub(super) struct OwnerIndex {
    /// The first link of each chain. There are at most as many links as chains.
    chains: Vec<u32>,
    links: Vec<Link>,
}

#[derive(Clone, Copy)]
struct Link {
    address: *const (),
    key: Key,
    next: u32,
}

impl OwnerIndex {
    /// Whether it may have missed a callback.
    pub fn is_full(&self) -> bool {
        self.links.len() == self.chains.len()
    }

    /// Empties it, with room for `callbacks` and as many again.
    pub fn reset(&mut self, callbacks: usize) {
        self.links.clear();
        self.chains.clear();
        self.chains.resize(2 * callbacks + 1, END);
    }

    pub fn insert(&mut self, address: *const (), key: Key) {
        if !self.is_full() {
            let chain = self.chain_of(address);
            self.links.push(Link { address, key, next: self.chains[chain] });
            self.chains[chain] = self.links.len() as u32 - 1;
        }
    }

    /// Hands over the keys under `address`, and forgets them.
    pub fn take(&mut self, address: *const (), mut found: impl FnMut(Key)) {
        let chain = self.chain_of(address);
        let (mut at, mut kept) = (self.chains[chain], END);
        while let Some(link) = self.links.get_mut(at as usize) {
            let next = link.next;
            if link.address == address {
                found(link.key);
            } else {
                (link.next, kept) = (kept, at);
            }
            at = next;
        }
        self.chains[chain] = kept;
    }

    /// Fibonacci hashing, which spreads out the evenly spaced addresses that an allocator gives.
    fn chain_of(&self, address: *const ()) -> usize {
        let hash = (address.addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        hash as usize % self.chains.len()
    }
}
