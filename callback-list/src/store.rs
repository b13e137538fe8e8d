//! Where the callbacks are, and how to find one.

use alloc::{boxed::Box, collections::VecDeque, vec::Vec};
use core::{
    any::Any,
    cell::{Cell, OnceCell, RefCell},
    iter,
};

use callback_core::Key;
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{
    About, Owner, Owners, Rules, Site,
    body::{Boxed, Nothing},
    mark::Mark,
    order,
    run::Run,
    spares::Spares,
    waiting::Waiting,
};

/// Up to this many slots, a list looks through them all rather than keep [`Extras`].
pub(crate) const SHORT: usize = 8;

/// One callback, a run of them, or a hole.
pub(crate) struct Slot<R: Rules> {
    pub body: Boxed<R::Signature>,
    pub mark: Cell<Mark>,
    // The rank is in two fields so that the mark can use its padding.
    priority: i32,
    serial: u64,
    pub data: R::Data,
}

impl<R: Rules> Slot<R> {
    #[inline]
    pub fn new(rank: Key, body: Boxed<R::Signature>, mark: Mark, data: R::Data) -> Self {
        Self { body, mark: Cell::new(mark), priority: rank.priority, serial: rank.serial, data }
    }

    #[inline]
    pub fn hole(rank: Key) -> Self {
        Self::new(rank, Box::new(Nothing), Mark::HOLE, R::Data::default())
    }

    /// For a run, that of its first member when it was formed.
    #[inline(always)]
    pub fn rank(&self) -> Key {
        Key { priority: self.priority, serial: self.serial }
    }

    #[inline]
    pub fn run(&self) -> Option<&Run<R::Signature>> {
        if self.mark.get().is_run() { (&*self.body as &dyn Any).downcast_ref() } else { None }
    }

    #[inline]
    pub fn run_mut(&mut self) -> Option<&mut Run<R::Signature>> {
        if self.mark.get().is_run() {
            (&mut *self.body as &mut dyn Any).downcast_mut()
        } else {
            None
        }
    }
}

/// A slot's position, counting on into the waiting room, and a member's within its run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub slot: usize,
    pub member: usize,
}

/// One callback, whether it has a slot or is in a run.
pub(crate) struct Entry<'a, R: Rules> {
    pub place: Place,
    pub rank: Key,
    pub mark: &'a Cell<Mark>,
    pub slot: &'a Slot<R>,
    pub run: Option<&'a Run<R::Signature>>,
}

impl<'a, R: Rules> Entry<'a, R> {
    #[inline]
    fn new(slot: &'a Slot<R>, run: Option<&'a Run<R::Signature>>, place: Place) -> Option<Self> {
        let (serial, mark) = match run {
            Some(run) if !run.labels.is_empty() => {
                run.labels.get(place.member).map(|label| (label.serial, &label.mark))?
            }
            _ => (slot.serial, &slot.mark),
        };
        Some(Self { place, rank: Key { serial, ..slot.rank() }, mark, slot, run })
    }

    #[inline]
    pub fn is_live(&self) -> bool {
        !self.mark.get().is_removed()
    }

    /// `None` while its run is exclusively borrowed.
    pub fn about<T>(&self, body: impl FnOnce(About) -> T) -> Option<T> {
        let Some(run) = self.run else { return Some(body(self.slot.body.about())) };
        let (mut body, mut result) = (Some(body), None);
        run.members.about(self.place.member, &mut |it| result = body.take().map(|body| body(it)));
        result
    }

    pub fn site(&self) -> Site {
        self.run
            .map_or_else(|| self.slot.body.about().site, |run| run.labels[self.place.member].site)
    }

    pub fn owner(&self) -> Option<Owner> {
        self.about(|about| about.owner)?
    }
}

pub(crate) struct Store<R: Rules> {
    /// In calling order.
    pub slots: SmallVec<[Slot<R>; 2]>,
    pub extras: OnceCell<Box<Extras<R>>>,
}

/// What only a long or changing list needs.
pub(crate) struct Extras<R: Rules> {
    /// Newcomers that could not go straight to the end of the slots, oldest first.
    pub waiting: Waiting<Slot<R>>,
    pub records: RefCell<Records<R>>,
    pub extra: R::Extra,
}

/// Never borrowed while user code runs.
pub(crate) struct Records<R: Rules> {
    pub len: usize,
    /// How many callbacks have left the slots since they were last compacted.
    pub departures: usize,
    /// The positions of the slots that have callbacks to drop.
    pub removed: VecDeque<u32>,
    /// Keys, and the ranks that they are to move to.
    pub moves: Vec<(Key, Key)>,
    /// The rank of each callback that is no longer at its key.
    pub moved: HashMap<Key, Key>,
    pub owners: Owners<Key>,
    pub spares: Spares<R::Signature>,
    // These two are empty between uses, and kept for their memory.
    pub incoming: Vec<Slot<R>>,
    pub snapshots: Vec<Snapshot>,
}

/// Callbacks in calling order.
pub(crate) type Snapshot = VecDeque<(Key, Place)>;

impl<R: Rules> Records<R> {
    /// Makes room for all that removing the callbacks of `slots` slots can need.
    #[inline]
    pub fn reserve(&mut self, slots: usize) {
        self.removed.reserve(slots.saturating_sub(self.removed.len()));
        self.spares.reserve(slots);
    }
}

impl<R: Rules> Store<R> {
    #[inline]
    pub fn new() -> Self {
        Self { slots: SmallVec::new(), extras: OnceCell::new() }
    }

    #[inline]
    pub fn extras(&self) -> &Extras<R> {
        self.extras.get_or_init(|| self.new_extras())
    }

    #[cold]
    fn new_extras(&self) -> Box<Extras<R>> {
        let mut records = Records {
            len: 0,
            departures: 0,
            removed: VecDeque::new(),
            moves: Vec::new(),
            moved: HashMap::new(),
            owners: Owners::default(),
            spares: Spares::default(),
            incoming: Vec::new(),
            snapshots: Vec::new(),
        };
        records.reserve(self.slots.len());
        for (position, slot) in (0..).zip(&self.slots) {
            if slot.mark.get().is_hole() {
                records.departures += 1;
            } else if slot.mark.get().is_removed() {
                records.removed.push_back(position);
            } else {
                records.len += 1;
                if let Some(owner) = slot.body.about().owner {
                    records.owners.add(owner.address, slot.rank());
                }
            }
        }
        let (waiting, extra) = Default::default();
        Box::new(Extras { waiting, records: records.into(), extra })
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self.extras.get() {
            Some(extras) => extras.records.borrow().len,
            None => self.slots.iter().filter(|slot| !slot.mark.get().is_removed()).count(),
        }
    }

    /// How many additions and moves wait to be made.
    #[inline]
    pub fn pending(&self) -> usize {
        self.extras.get().map_or(0, |it| it.waiting.len() + it.records.borrow().moves.len())
    }

    #[inline]
    fn slot(&self, position: usize) -> Option<&Slot<R>> {
        let waiting = || self.extras.get()?.waiting.get(position - self.slots.len());
        self.slots.get(position).or_else(waiting)
    }

    pub fn slot_mut(&mut self, position: usize) -> &mut Slot<R> {
        let Some(index) = position.checked_sub(self.slots.len()) else {
            return &mut self.slots[position];
        };
        let waiting = self.extras.get_mut().and_then(|extras| extras.waiting.get_mut(index));
        waiting.expect("positions last until the list is tidied")
    }

    #[inline]
    pub fn entry(&self, place: Place) -> Option<Entry<'_, R>> {
        let slot = self.slot(place.slot)?;
        Entry::new(slot, slot.run(), place)
    }

    #[inline]
    pub fn entry_after<'a>(&'a self, entry: &Entry<'a, R>) -> Option<Entry<'a, R>> {
        let Place { slot, member } = entry.place;
        let member = Place { slot, member: member + 1 };
        let run = entry.run.filter(|run| member.member < run.labels.len());
        let in_run = run.and_then(|run| Entry::new(entry.slot, Some(run), member));
        in_run.or_else(|| self.entry(Place { slot: slot + 1, member: 0 }))
    }

    /// The callbacks that have not been removed: those in the slots, then those that wait.
    pub fn live(&self) -> impl Iterator<Item = Entry<'_, R>> {
        iter::successors(self.entry(Place::default()), |entry| self.entry_after(entry))
            .filter(Entry::is_live)
    }

    /// The callback with this key, unless it has been removed.
    pub fn find(&self, key: Key) -> Option<Entry<'_, R>> {
        let moved = self.extras.get().and_then(|it| it.records.borrow().moved.get(&key).copied());
        self.find_rank(moved.unwrap_or(key))
    }

    /// [`find`](Self::find) for many keys, which is quicker where they are in calling order.
    #[inline]
    pub fn find_each(&self, keys: impl Iterator<Item = Key>, mut body: impl FnMut(&Entry<R>)) {
        let mut next: Option<Entry<R>> = None;
        for key in keys {
            let guess = next.take().filter(|next| next.rank == key && next.is_live());
            if let Some(entry) = guess.or_else(|| self.find(key)) {
                body(&entry);
                next = self.entry_after(&entry);
            }
        }
    }

    pub fn find_rank(&self, rank: Key) -> Option<Entry<'_, R>> {
        let at = |position: usize| {
            let slot = self.slot(position)?;
            let run = slot.run();
            let member =
                run.map_or(0, |run| run.labels.partition_point(|it| it.serial < rank.serial));
            let entry = Entry::new(slot, run, Place { slot: position, member });
            entry.filter(|entry| entry.rank == rank && entry.is_live())
        };
        let end = self.slots.partition_point(|slot| slot.rank() <= rank);
        end.checked_sub(1).and_then(at).or_else(|| at(self.waiting_position(rank)?))
    }

    fn waiting_position(&self, rank: Key) -> Option<usize> {
        let waiting = &self.extras.get()?.waiting;
        let (mut low, mut high) = (0, waiting.len());
        while low < high {
            let middle = low.midpoint(high);
            if order::count(waiting.get(middle)?.rank()) < order::count(rank) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Some(self.slots.len() + low)
    }

    /// The live callbacks, as they will stand once the additions and moves that wait are made.
    pub fn snapshot(&self) -> Snapshot {
        let records = &self.extras().records;
        let mut rows = Vec::from(records.borrow_mut().snapshots.pop().unwrap_or_default());
        rows.extend(self.live().map(|entry| (entry.rank, entry.place)));
        for (key, rank) in &records.borrow().moves {
            let Some(Entry { place, .. }) = self.find(*key) else { continue };
            let row = rows.partition_point(|(_, it)| *it < place);
            rows[row].0 = *rank;
        }
        rows.sort_unstable_by_key(|(rank, _)| *rank);
        rows.into()
    }

    #[cold]
    pub fn recycle(&self, mut rows: Snapshot) {
        rows.clear();
        self.extras().records.borrow_mut().snapshots.push(rows);
    }
}
