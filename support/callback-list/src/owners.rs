use hashbrown::HashMap;
use smallvec::SmallVec;

/// Where each owner's callbacks are, so that removing one owner's does not pass all the others.
///
/// Places are not taken out as their callbacks go. They are forgotten in bulk, when that is due.
#[derive(Debug)]
pub struct Owners<P> {
    places: HashMap<usize, SmallVec<[P; 1]>>,
    /// How many more may be added before a sweep is due.
    allowance: usize,
}

/// Sweeps come no closer together than this.
const LEAST_ALLOWANCE: usize = 8;

impl<P: Ord> Owners<P> {
    /// Notes a place of the owner at `address`. Returns whether a sweep is due.
    pub fn add(&mut self, address: usize, place: P) -> bool {
        self.places.entry(address).or_default().push(place);
        self.allowance = self.allowance.saturating_sub(1);
        self.allowance == 0
    }

    /// Forgets an owner, and returns its places.
    pub fn take(&mut self, address: usize) -> impl Iterator<Item = P> + use<P> {
        self.places.remove(&address).unwrap_or_default().into_iter()
    }

    /// Ends a sweep by forgetting the places that are no longer in use. The next is due after `cost`
    /// additions, or as many as there are places.
    pub fn retain(&mut self, cost: usize, mut is_used: impl FnMut(usize, &P) -> bool) {
        let mut kept = 0;
        self.places.retain(|address, places| {
            places.sort_unstable();
            places.dedup();
            places.retain(|place| is_used(*address, place));
            kept += places.len();
            !places.is_empty()
        });
        self.allowance = LEAST_ALLOWANCE.max(kept).max(cost);
    }
}

impl<P> Default for Owners<P> {
    fn default() -> Self {
        Self { places: HashMap::new(), allowance: LEAST_ALLOWANCE }
    }
}
