//! What the handles of one bus share: a topic for each event type, and the queue.

use alloc::{
    rc::{Rc, Weak},
    vec::Vec,
};
use core::{
    any::{TypeId, type_name},
    cell::{Cell, OnceCell, RefCell},
    hash::BuildHasher,
    iter, mem,
};

use callback_core::{Context, Fault, FaultHook, Key, Scope, Source, Subscription, unwind};
use callback_list::{MultiMap, Which};
use foldhash::fast::FixedState;

use crate::{
    Event,
    delays::Delays,
    lists::{BusList, Common},
    queue::Queue,
    topic::Topic,
};

/// Enough that few of a game's few dozen event types share one.
const BUCKETS: usize = 256;

pub(crate) struct Shared<C: Context + ?Sized> {
    /// The first topic of each bucket. Topics never leave or move, so finding one needs no borrow.
    table: [OnceCell<Rc<Topic<C>>>; BUCKETS],
    /// In order of first use.
    pub topics: RefCell<Vec<Rc<Topic<C>>>>,
    /// The topics that have had a subscription at a target.
    targeted: RefCell<Vec<Rc<Topic<C>>>>,
    /// The bound handlers, by their owner's address.
    bound: RefCell<MultiMap<(Weak<BusList<C>>, Key)>>,
    /// Empty between removals, and kept for its memory.
    lists: Cell<Vec<Rc<BusList<C>>>>,
    /// The guards that were kept with no target, and those kept at one.
    kept: [RefCell<MultiMap<Subscription>>; 2],
    pub queue: Queue,
    pub delays: Delays,
    #[cfg(feature = "serde")]
    pub formats: RefCell<Vec<Rc<crate::save::Format<C>>>>,
    pub common: Rc<Common>,
    #[cfg(feature = "std")]
    pub receivers: crate::sender::Receivers<C>,
}

impl<C: Context + ?Sized> Shared<C> {
    /// Where the topic of `id` is, or will be.
    #[inline(always)]
    fn cell(&self, id: TypeId) -> &OnceCell<Rc<Topic<C>>> {
        let mut cell = &self.table[FixedState::default().hash_one(id) as usize % BUCKETS];
        while let Some(other) = cell.get().filter(|topic| topic.id != id) {
            core::hint::cold_path();
            cell = &other.next;
        }
        cell
    }

    #[inline(always)]
    pub fn find<E: Event>(&self) -> Option<&Rc<Topic<C>>> {
        self.cell(const { TypeId::of::<E>() }).get()
    }

    #[inline(always)]
    pub fn topic<E: Event>(&self) -> &Rc<Topic<C>> {
        self.topic_of(const { &TypeId::of::<E>() }, type_name::<E>())
    }

    #[inline(never)]
    fn topic_of(&self, id: &TypeId, name: &'static str) -> &Rc<Topic<C>> {
        self.cell(*id).get_or_init(|| {
            let topics = &mut *self.topics.borrow_mut();
            let topic = Rc::new(Topic::new(*id, name, topics.len() as u32, self.common.clone()));
            topics.push(topic.clone());
            topic
        })
    }

    #[inline]
    pub fn topic_at(&self, index: u32) -> Rc<Topic<C>> {
        self.topics.borrow()[index as usize].clone()
    }

    /// Notes a topic as one to look in when a target is cleared.
    pub fn note_targeted(&self, topic: &Rc<Topic<C>>) {
        if !topic.is_targeted.replace(true) {
            self.targeted.borrow_mut().push(topic.clone());
        }
    }

    /// Notes a handler that is bound to the owner at `address`. A target that nobody fires at or
    /// clears would otherwise keep its orphans for ever, so this sweeps now and then.
    pub fn note_bound(&self, address: usize, list: &Rc<BusList<C>>, key: Key) {
        if self.bound.borrow_mut().insert(address as u64, (Rc::downgrade(list), key)) {
            self.remove(None, Which::Orphans);
        }
    }

    /// Adds the lists of `target`, or of the whole bus, that may have such callbacks.
    pub fn collect(&self, target: Option<u64>, which: Which, found: &mut Vec<Rc<BusList<C>>>) {
        if let Some(target) = target {
            for topic in self.targeted.borrow().iter() {
                topic.lists().for_each(|lists| found.extend(lists.targets.get(target)));
            }
        } else if let Which::BoundTo(address) = which {
            while let Some((list, _)) = self.bound.borrow_mut().pop(address as u64) {
                found.extend(list.upgrade());
            }
        } else {
            for lists in self.topics.borrow().iter().flat_map(|topic| topic.lists()) {
                found.push(lists.general.clone());
                lists.targets.collect(found);
            }
        }
    }

    /// Removes callbacks of `target`, or of the whole bus, before any is dropped, since a `Drop` may fire.
    pub fn remove(&self, target: Option<u64>, which: Which) {
        let _scope = Scope::new(Some(&self.common.hook));
        let mut lists = self.lists.take();
        self.collect(target, which, &mut lists);
        lists.iter().for_each(|list| list.mark_removed(which));
        if let (None, Which::All | Which::Orphans) = (target, which) {
            let cost = lists.iter().map(|list| list.len()).sum();
            self.bound.borrow_mut().sweep(cost, |_, (list, key)| {
                list.upgrade().is_none_or(|list| !list.contains(*key))
            });
        }
        lists.drain(..).for_each(|list| list.settle());
        // Sweeps recur by themselves, at about the same size.
        if which != Which::Orphans {
            lists.shrink_to(4 * self.topics.borrow().len() + 64);
            self.bound.borrow_mut().release_if_empty();
        }
        self.lists.set(lists);
    }

    pub fn keep(&self, target: Option<u64>, guard: Subscription) {
        let kept = &mut *self.kept[usize::from(target.is_some())].borrow_mut();
        if kept.insert(target.unwrap_or(0), guard) {
            // Dropping a spent guard could run a callback's `Drop`, while this is borrowed.
            kept.sweep(0, |_, guard| {
                (!guard.is_active()).then(|| mem::take(guard).detach()).is_some()
            });
        }
    }

    /// Removes the callbacks and guards of `target`, or of the whole bus, and a target's delayed events.
    pub fn clear(&self, target: Option<u64>) {
        let _scope = Scope::new(Some(&self.common.hook));
        self.remove(target, Which::All);
        let release = |guard: Subscription| self.catch(type_name::<Subscription>(), || drop(guard));
        if let Some(target) = target {
            iter::from_fn(|| self.kept[1].borrow_mut().pop(target)).for_each(release);
            self.drop_delayed(target);
        } else {
            self.kept.iter().flat_map(|kept| kept.take().into_values().rev()).for_each(release);
        }
    }

    /// Runs a `Drop` of the user's, whose panic is a fault.
    pub fn catch(&self, type_name: &'static str, body: impl FnOnce()) {
        if let Err(panic) = unwind::catch(body) {
            FaultHook::raise(Some(&self.common.hook), Fault::panicked(type_name, panic));
        }
    }

    /// The queued and delayed events, for the caller to drop once nothing is borrowed.
    pub fn take_waiting(&self) -> impl Sized + use<C> {
        self.queue.clear();
        self.delays.clear();
        Vec::from_iter(self.topics.borrow().iter().filter_map(|it| it.waiting.get()?.take_all()))
    }

    pub fn receive_sent(&self) {
        #[cfg(feature = "std")]
        self.receivers.drain_into(self);
    }
}

impl<C: Context + ?Sized> Default for Shared<C> {
    fn default() -> Self {
        let (topics, targeted, bound, lists, kept, queue, delays, common) = Default::default();
        Self {
            table: [const { OnceCell::new() }; _],
            topics,
            targeted,
            bound,
            lists,
            kept,
            queue,
            delays,
            #[cfg(feature = "serde")]
            formats: RefCell::default(),
            common,
            #[cfg(feature = "std")]
            receivers: crate::sender::Receivers::default(),
        }
    }
}

impl<C: Context + ?Sized> Drop for Shared<C> {
    fn drop(&mut self) {
        self.clear(None);
        // The topics then go in order of first use, and not by hash.
        self.table.fill(OnceCell::new());
    }
}
