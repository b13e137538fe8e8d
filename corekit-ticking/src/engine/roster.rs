//! Who sits where in a bucket, and who is awake.

use alloc::vec::Vec;
use core::{cell::Cell, mem};

use callback_core::storage::Place;

use super::NONE;

pub(super) const CHUNK: u32 = u64::BITS;

#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub place: Place,
    /// `NONE` in a hole.
    pub id: u32,
}

/// One bit for each of 64 seats in every mask.
#[derive(Default)]
pub(super) struct Chunk {
    /// Should run now. This alone changes during a tick.
    pub awake: Cell<u64>,
    /// The next seat continues this one's run: it is the next service in the same column.
    pub runs_on: u64,
    /// Has an alarm, and so never joins a run.
    pub timed: u64,
}

#[derive(Default)]
pub(super) struct Roster {
    /// Services and holes, in the order that they run.
    pub seats: Vec<Seat>,
    pub chunks: Vec<Chunk>,
    /// One bit for each chunk in which any service is awake, and how many those are.
    summary: Vec<Cell<u64>>,
    pub awake_chunks: Cell<usize>,
}

/// A position's chunk, and its bit there.
#[inline]
pub(super) fn split(position: u32) -> (usize, usize) {
    ((position / CHUNK) as usize, (position % CHUNK) as usize)
}

impl Roster {
    /// Seats a service, asleep, after all the others, and returns its position.
    #[inline(always)]
    pub fn push(&mut self, seat: Seat, is_timed: bool) -> u32 {
        let position = self.seats.len() as u32;
        let (index, bit) = split(position);
        if bit == 0 {
            self.resize(index + 1);
        }
        self.chunks[index].timed |= u64::from(is_timed) << bit;
        if let Some(last) = self.seats.last() {
            let (index, bit) = split(position - 1);
            let chunk = &mut self.chunks[index];
            let joins = (last.place.pool == seat.place.pool) & !is_timed;
            chunk.runs_on |= u64::from(joins) << bit & !chunk.timed;
        }
        self.seats.push(seat);
        position
    }

    /// Takes the last seat away if it is a hole, and returns its place.
    #[inline]
    pub fn pop_hole(&mut self) -> Option<Place> {
        let hole = self.seats.pop_if(|seat| seat.id == NONE)?;
        let position = self.seats.len() as u32;
        let (index, bit) = split(position);
        self.chunks[index].timed &= !(1 << bit);
        if let Some((index, bit)) = position.checked_sub(1).map(split) {
            self.chunks[index].runs_on &= !(1 << bit);
        }
        if bit == 0 {
            self.resize(index);
        }
        Some(hole.place)
    }

    #[cold]
    fn resize(&mut self, chunks: usize) {
        self.chunks.resize_with(chunks, Chunk::default);
        self.summary.resize(chunks.div_ceil(CHUNK as usize), Cell::new(0));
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
        self.set_all_awake(index, 1 << bit, is_awake);
    }

    /// Wakes the seats of chunk `index` that are in `mask`, or puts them to sleep.
    #[inline]
    pub fn set_all_awake(&self, index: usize, mask: u64, is_awake: bool) {
        let awake = &self.chunks[index].awake;
        let after = if is_awake { awake.get() | mask } else { awake.get() & !mask };
        if (awake.replace(after) == 0) != (after == 0) {
            let (word, bit) = split(index as u32);
            self.summary[word].update(|summary| summary ^ 1 << bit);
            self.awake_chunks.update(|count| if is_awake { count + 1 } else { count - 1 });
        }
    }

    /// Closes the holes. `moved` is given each seat and its new position, and renumbers its place.
    #[inline(never)]
    pub fn compact(&mut self, mut moved: impl FnMut(&mut Seat, u32)) {
        self.summary.fill(Cell::new(0));
        self.awake_chunks.set(0);
        // Seats only move towards the front, so each is read before it is overwritten.
        // Until it is installed, `filling.runs_on` marks the seats that join the one before.
        let (mut kept, mut filling, mut last_pool) = (0, Chunk::default(), NONE);
        for index in 0..self.chunks.len() {
            let old = mem::take(&mut self.chunks[index]);
            let start = index * CHUNK as usize;
            let seats = self.seats[start..].iter().take(CHUNK as usize).enumerate();
            let mut todo =
                seats.fold(0, |mask, (bit, seat)| mask | u64::from(seat.id != NONE) << bit);
            while todo != 0 {
                let from = todo.trailing_zeros() as usize;
                todo &= todo - 1;
                let mut seat = self.seats[start + from];
                moved(&mut seat, kept);
                self.seats[kept as usize] = seat;
                let (pool, (to_index, to)) = (seat.place.pool, split(kept));
                let is_timed = old.timed >> from & 1;
                let joins = u64::from(pool == last_pool) & !is_timed;
                last_pool = if is_timed == 1 { NONE } else { pool };
                if to == 0 && kept > 0 {
                    filling.runs_on = filling.runs_on >> 1 | joins << (CHUNK - 1);
                    self.install(to_index - 1, mem::take(&mut filling));
                }
                filling.runs_on |= joins << to;
                filling.timed |= is_timed << to;
                *filling.awake.get_mut() |= (old.awake.get() >> from & 1) << to;
                kept += 1;
            }
        }
        if let Some((index, _)) = kept.checked_sub(1).map(split) {
            filling.runs_on >>= 1;
            self.install(index, filling);
        }
        self.seats.truncate(kept as usize);
        self.resize(kept.div_ceil(CHUNK) as usize);
    }

    #[inline]
    fn install(&mut self, index: usize, chunk: Chunk) {
        let awake = chunk.awake.take();
        self.chunks[index] = chunk;
        self.set_all_awake(index, awake, true);
    }
}
