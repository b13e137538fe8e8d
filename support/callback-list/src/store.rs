//! Where the callbacks are.

use alloc::{boxed::Box, collections::VecDeque, vec::Vec};
use core::{
    cell::{Cell, OnceCell, RefCell},
    iter,
};

use callback_core::Key;
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{
    About, Owner, Owners, Site,
    body::{AnyBody, AnyBox},
    items::{AnyItems, AnyLater},
    mark::Mark,
    order,
    run::Run,
    spares::Spares,
    waiting::Waiting,
};

/// Up to this many positions, a list looks through them all rather than keep [`Extras`].
pub(crate) const SHORT: usize = 8;

/// How many members a run must lose to slow a dispatch as much as one hole does.
pub(crate) const HOLE: usize = 16;

/// Says what is at a position: one callback, a run of them, or a hole.
#[derive(Clone)]
pub(crate) struct Label {
    pub mark: Cell<Mark>,
    // The rank is in two fields so that the mark can use its padding.
    priority: i32,
    serial: u64,
}

impl Label {
    #[inline]
    pub fn new(rank: Key, mark: Mark) -> Self {
        Self { mark: Cell::new(mark), priority: rank.priority, serial: rank.serial }
    }

    /// For a run, that of its first member when it was formed.
    #[inline(always)]
    pub fn rank(&self) -> Key {
        Key { priority: self.priority, serial: self.serial }
    }
}

/// A position, counting on into the waiting room, and a member of the run there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub(crate) position: usize,
    pub(crate) member: usize,
}

impl Place {
    #[inline(always)]
    pub(crate) fn at(position: usize) -> Self {
        Self { position, member: 0 }
    }
}

/// One callback, whether it is single or in a run.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub place: Place,
    pub rank: Key,
    pub mark: &'a Cell<Mark>,
    pub run: Option<&'a Run>,
}

impl Entry<'_> {
    pub fn is_live(&self) -> bool {
        !self.mark.get().is_removed()
    }
}

pub(crate) struct Store<I: ?Sized = dyn AnyItems> {
    /// In calling order, but for any newcomers at the end.
    pub labels: SmallVec<[Label; 2]>,
    pub extras: OnceCell<Box<Extras>>,
    pub items: I,
}

/// What only a long or changing list needs.
pub(crate) struct Extras {
    pub runs: Vec<Run>,
    /// The labels of the callbacks that were added while others were running, oldest first.
    pub waiting: Waiting<Label>,
    pub later: Box<dyn AnyLater>,
    /// How many callbacks there are.
    pub len: Cell<usize>,
    /// How many of the last labels, with those that wait, have yet to be put in order.
    pub newcomers: Cell<usize>,
    pub records: RefCell<Records>,
}

/// Never borrowed while user code runs.
#[derive(Default)]
pub(crate) struct Records {
    /// What has left since holes were last closed: 1 for a run's member, and [`HOLE`] for a hole.
    pub waste: usize,
    /// The positions that have callbacks to drop.
    pub removed: VecDeque<u32>,
    /// Keys, and the ranks that they are to move to.
    pub moves: Vec<(Key, Key)>,
    /// The rank of each callback that is no longer at its key.
    pub moved: HashMap<Key, Key>,
    pub owners: Owners<Key>,
    pub spares: Spares,
    /// The runs that are empty, with their boxes.
    pub spare_runs: Vec<(usize, AnyBox)>,
    // These two are empty between uses, and kept for their memory.
    pub rows: Vec<Rows>,
    pub moving: Vec<Label>,
}

/// Ranks and places, to be sorted.
pub(crate) type Rows = Vec<(Key, Place)>;

impl Records {
    /// Makes room for all that removing the callbacks at `positions` positions can need.
    pub fn reserve(&mut self, positions: usize) {
        self.removed.reserve(positions.saturating_sub(self.removed.len()));
        self.spares.reserve(positions);
    }
}

impl<I: ?Sized> Store<I> {
    #[inline]
    pub fn len(&self) -> usize {
        self.extras.get().map_or_else(|| count_live(&self.labels), |extras| extras.len.get())
    }

    #[inline(always)]
    pub fn run(&self, mark: Mark) -> Option<&Run> {
        let index = mark.run()?;
        Some(&self.extras.get()?.runs[index])
    }
}

#[inline]
fn count_live(labels: &[Label]) -> usize {
    labels.iter().filter(|label| !label.mark.get().is_removed()).count()
}

impl Store {
    #[inline]
    pub fn extras(&self) -> &Extras {
        self.extras.get_or_init(|| self.new_extras())
    }

    #[cold]
    fn new_extras(&self) -> Box<Extras> {
        let mut records = Records::default();
        records.reserve(self.labels.len());
        for (position, label) in self.labels.iter().enumerate() {
            if label.mark.get().is_hole() {
                records.waste += HOLE;
            } else if label.mark.get().is_removed() {
                records.removed.push_back(position as u32);
            } else if let Some(owner) = self.owner(Place::at(position)) {
                records.owners.add(owner.address, label.rank());
            }
        }
        let (runs, waiting, newcomers) = Default::default();
        let (later, len) = (self.items.new_later(), count_live(&self.labels).into());
        Box::new(Extras { runs, waiting, later, len, newcomers, records: records.into() })
    }

    /// How many additions and moves wait to be put in order.
    #[inline]
    pub fn pending(&self) -> usize {
        self.extras.get().map_or(0, |it| it.newcomers.get() + it.records.borrow().moves.len())
    }

    /// How many positions there are, with those in the waiting room.
    #[inline]
    pub fn end(&self) -> usize {
        self.labels.len() + self.extras.get().map_or(0, |extras| extras.waiting.len())
    }

    #[inline]
    pub fn label(&self, position: usize) -> &Label {
        let waiting = || self.extras().waiting.get(position - self.labels.len());
        self.labels.get(position).unwrap_or_else(waiting)
    }

    fn body(&self, position: usize) -> &dyn AnyBody {
        match position.checked_sub(self.labels.len()) {
            Some(index) => self.extras().later.body(index),
            None => self.items.body(position),
        }
    }

    /// `None` while the callback's run is exclusively borrowed.
    pub fn about<T>(&self, place: Place, mut ask: impl FnMut(About) -> T) -> Option<T> {
        let mut answer = None;
        self.body(place.position).about(place.member, &mut |about| answer = Some(ask(about)));
        answer
    }

    pub fn owner(&self, place: Place) -> Option<Owner> {
        self.about(place, |about| about.owner)?
    }

    pub fn site(&self, entry: &Entry) -> Option<Site> {
        let of_member = entry.run.map(|run| run.members[entry.place.member].site);
        of_member.or_else(|| self.about(entry.place, |about| about.site))
    }

    #[inline]
    pub fn entry(&self, place: Place) -> Entry<'_> {
        let label = self.label(place.position);
        let (rank, run) = (label.rank(), self.run(label.mark.get()));
        match run.map(|run| &run.members[place.member]) {
            Some(it) => {
                Entry { place, rank: Key { serial: it.serial, ..rank }, mark: &it.mark, run }
            }
            None => Entry { place, rank, mark: &label.mark, run },
        }
    }

    #[inline]
    pub fn entry_after<'a>(&'a self, entry: &Entry<'a>) -> Option<Entry<'a>> {
        let Place { position, member } = entry.place;
        if let Some(next) = entry.run.and_then(|run| run.members.get(member + 1)) {
            let (place, rank) =
                (Place { position, member: member + 1 }, Key { serial: next.serial, ..entry.rank });
            return Some(Entry { place, rank, mark: &next.mark, run: entry.run });
        }
        (position + 1 < self.end()).then(|| self.entry(Place::at(position + 1)))
    }

    /// The callbacks that have not been removed, by place.
    pub fn live(&self) -> impl Iterator<Item = Entry<'_>> {
        let first = (self.end() > 0).then(|| self.entry(Place::default()));
        iter::successors(first, |entry| self.entry_after(entry)).filter(Entry::is_live)
    }

    pub fn spare_rows(&self) -> Rows {
        self.extras().records.borrow_mut().rows.pop().unwrap_or_default()
    }

    #[cold]
    pub fn recycle(&self, mut rows: Rows) {
        rows.clear();
        self.extras().records.borrow_mut().rows.push(rows);
    }
}

/// Last first, so that they can be popped in calling order.
#[inline(never)]
pub(crate) fn sort(rows: &mut Rows) {
    rows.sort_unstable_by_key(|(rank, _)| core::cmp::Reverse(order::sort_value(*rank)));
}
