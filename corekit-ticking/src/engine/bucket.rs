//! The services of one phase, priority and batch, in registration order.

use core::{cell::RefCell, mem};

use callback_core::storage::{Place, Pools, Vacancy, Waste};

use super::{NONE, calls::Ticks, roster::Roster};

pub(super) struct Bucket<C: 'static> {
    pub roster: Roster,
    pub pools: RefCell<Pools<dyn Ticks<C>>>,
    pub waste: Waste,
    /// Whether it is in the order of its layout.
    pub is_listed: bool,
}

impl<C> Default for Bucket<C> {
    fn default() -> Self {
        Self {
            roster: Roster::default(),
            pools: RefCell::default(),
            waste: Waste::default(),
            is_listed: false,
        }
    }
}

impl<C> Vacancy for Bucket<C> {
    fn is_vacant(&self) -> bool {
        self.roster.seats.is_empty()
    }
}

impl<C> Bucket<C> {
    /// Leaves a hole at `position`, and returns where its service is for the caller to take.
    #[inline]
    pub fn vacate(&mut self, position: u32) -> Place {
        self.roster.set_awake(position, false);
        self.waste.add(1);
        let seat = &mut self.roster.seats[position as usize];
        seat.id = NONE;
        seat.place
    }

    /// Notes a frame. Holes among sleepers, such as timers, slow nothing down.
    pub fn charge(&mut self) {
        if 2 * self.roster.awake_chunks.get() >= self.roster.chunks.len() {
            self.waste.charge(self.roster.seats.len());
        }
    }

    /// Closes the holes at the end, which moves nobody.
    #[inline]
    pub fn trim(&mut self) {
        while let Some(place) = self.roster.pop_hole() {
            self.pools.get_mut()[place.pool as usize].truncate(place.index);
            self.waste.remove_one();
        }
    }

    #[inline]
    pub fn needs_compacting(&self) -> bool {
        self.waste.is_due(self.roster.seats.len())
    }

    /// Closes the holes, and tells `moved` each service's id and new position.
    pub fn compact(&mut self, mut moved: impl FnMut(u32, u32)) {
        let pools = self.pools.get_mut();
        self.roster.compact(|seat, position| {
            let (_, cursor) = pools.with_cursor(seat.place.pool as usize);
            seat.place.index = mem::replace(cursor, *cursor + 1);
            moved(seat.id, position);
        });
        (0..pools.len()).for_each(|pool| *pools.with_cursor(pool).1 = 0);
        pools.compact();
        self.waste = Waste::default();
    }
}
