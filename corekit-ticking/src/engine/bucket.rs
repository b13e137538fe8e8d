//! The services of one phase, priority and batch, in registration order.

use alloc::vec::Vec;
use core::{
    cell::{Cell, RefCell},
    mem,
};

use callback_core::storage::{Place, Pools, Vacancy, Waste};

use super::{NONE, calls::Ticks};

pub(super) const CHUNK: u32 = u64::BITS;

#[derive(Clone, Copy, Default)]
pub(super) struct Seat {
    pub place: Place,
    /// `NONE` in a hole.
    pub id: u32,
}

/// Sixty-four seats, with one bit for each in every mask.
pub(super) struct Chunk {
    /// Should run now. This alone changes during a tick.
    pub awake: Cell<u64>,
    /// The next seat continues this one's run: it is the next service in the same column.
    pub runs_on: u64,
    /// Has an alarm, and so never joins a run.
    pub timed: u64,
    pub seats: [Seat; CHUNK as usize],
}

pub(super) struct Bucket<C: 'static> {
    pub chunks: Vec<Chunk>,
    /// One bit for each chunk in which any service is awake, and how many those are.
    summary: Vec<Cell<u64>>,
    pub awake_chunks: Cell<usize>,
    pub pools: RefCell<Pools<dyn Ticks<C>>>,
    /// Services and holes.
    pub extent: u32,
    pub waste: Waste,
    /// Scratch space for compaction, one number for each pool.
    cursors: Vec<u32>,
}

impl<C> Default for Bucket<C> {
    fn default() -> Self {
        Self {
            // Most priorities never need a second.
            chunks: Vec::with_capacity(1),
            summary: Vec::new(),
            awake_chunks: Cell::new(0),
            pools: RefCell::default(),
            extent: 0,
            waste: Waste::default(),
            cursors: Vec::new(),
        }
    }
}

impl<C> Vacancy for Bucket<C> {
    fn is_vacant(&self) -> bool {
        self.extent == 0
    }
}

/// A position's chunk, and its seat there.
#[inline]
pub(super) fn split(position: u32) -> (usize, usize) {
    ((position / CHUNK) as usize, (position % CHUNK) as usize)
}

impl<C> Bucket<C> {
    /// Seats a service, asleep, after all the others, and returns its position.
    #[inline]
    pub fn push(&mut self, id: u32, place: Place, is_timed: bool) -> u32 {
        let (index, bit) = split(self.extent);
        if index == self.chunks.len() {
            self.grow();
        }
        if place.pool as usize >= self.cursors.len() {
            self.cursors.resize(place.pool as usize + 1, 0);
        }
        let chunk = &mut self.chunks[index];
        chunk.seats[bit] = Seat { place, id };
        chunk.timed |= u64::from(is_timed) << bit;
        if let Some((index, bit)) = self.extent.checked_sub(1).map(split) {
            let chunk = &mut self.chunks[index];
            let is_same_pool = chunk.seats[bit].place.pool == place.pool;
            chunk.runs_on |= u64::from(is_same_pool & !is_timed & (chunk.timed >> bit == 0)) << bit;
        }
        self.extent += 1;
        self.extent - 1
    }

    #[cold]
    fn grow(&mut self) {
        let seats = [Seat::default(); _];
        self.chunks.push(Chunk { awake: Cell::new(0), runs_on: 0, timed: 0, seats });
        self.summary.resize(self.chunks.len().div_ceil(CHUNK as usize), Cell::new(0));
    }

    #[inline]
    pub fn seat(&self, position: u32) -> Seat {
        let (index, bit) = split(position);
        self.chunks[index].seats[bit]
    }

    /// The first chunk from `index` on in which any service is awake.
    #[inline]
    pub fn next_awake_chunk(&self, index: u32) -> Option<u32> {
        let (mut word, bit) = split(index);
        let mut todo = self.summary.get(word)?.get() & u64::MAX << bit;
        while todo == 0 {
            word += 1;
            todo = self.summary.get(word)?.get();
        }
        Some(word as u32 * CHUNK + todo.trailing_zeros())
    }

    #[inline]
    pub fn set_awake(&self, position: u32, is_awake: bool) {
        let (index, bit) = split(position);
        let awake = &self.chunks[index].awake;
        let (before, after) = (awake.get(), awake.get() & !(1 << bit) | u64::from(is_awake) << bit);
        awake.set(after);
        if (before == 0) != (after == 0) {
            let (word, bit) = split(index as u32);
            self.summary[word].update(|summary| summary ^ 1 << bit);
            self.awake_chunks.update(|count| if is_awake { count + 1 } else { count - 1 });
        }
    }

    /// Leaves a hole at `position`, and returns where its service is for the caller to take.
    #[inline]
    pub fn vacate(&mut self, position: u32) -> Place {
        self.set_awake(position, false);
        self.waste.add(1);
        let (index, bit) = split(position);
        let seat = &mut self.chunks[index].seats[bit];
        seat.id = NONE;
        seat.place
    }

    /// Notes a frame. Holes among sleepers, such as timers, slow nothing down.
    pub fn charge(&mut self) {
        if 2 * self.awake_chunks.get() >= self.chunks.len() {
            self.waste.charge(self.extent as usize);
        }
    }

    /// Closes the holes if that would pay, and tells `moved` each service's id and new position.
    #[inline]
    pub fn compact_if_due(&mut self, moved: impl FnMut(u32, u32)) {
        if self.waste.is_due(self.extent as usize) {
            self.compact(moved);
        }
    }

    #[inline(never)]
    fn compact(&mut self, mut moved: impl FnMut(u32, u32)) {
        let extent = mem::take(&mut self.extent) as usize;
        self.cursors.fill(0);
        self.summary.fill(Cell::new(0));
        self.awake_chunks.set(0);
        // Seats only move towards the front, so each is read before it is overwritten.
        for index in 0..self.chunks.len() {
            let chunk = &mut self.chunks[index];
            let (awake, timed) = (chunk.awake.take(), mem::take(&mut chunk.timed));
            chunk.runs_on = 0;
            for bit in 0..(extent - index * CHUNK as usize).min(CHUNK as usize) {
                let Seat { place: Place { pool, .. }, id } = self.chunks[index].seats[bit];
                if id != NONE {
                    let place = Place { pool, index: self.cursors[pool as usize] };
                    self.cursors[pool as usize] += 1;
                    let position = self.push(id, place, timed >> bit & 1 == 1);
                    self.set_awake(position, awake >> bit & 1 == 1);
                    moved(id, position);
                }
            }
        }
        self.chunks.truncate(self.extent.div_ceil(CHUNK) as usize);
        self.summary.truncate(self.chunks.len().div_ceil(CHUNK as usize));
        self.pools.get_mut().compact();
        self.waste = Waste::default();
    }
}
