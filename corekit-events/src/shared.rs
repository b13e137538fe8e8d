//! What the handles of one bus share: a topic for each event type, and the queue.

use alloc::{rc::Rc, vec::Vec};
use core::{
    any::{Any, TypeId},
    cell::{Cell, OnceCell, RefCell},
    hash::{Hash, Hasher},
};

use anymap3::{TypeIdHasher, hashbrown::AnyMap};
use callback_core::{Context, FaultHook, Scope};
use callback_list::{Owners, Which};

use crate::{
    Event,
    queue::Queue,
    targets::AnyLists,
    topic::{AnyTopic, Topic},
};

/// Enough that few of a game's few dozen event types collide.
const SHORTCUTS: usize = 256;

#[inline(always)]
fn shortcut<E: Event>() -> usize {
    let mut hasher = TypeIdHasher::default();
    TypeId::of::<E>().hash(&mut hasher);
    hasher.finish() as usize % SHORTCUTS
}

pub(crate) struct Shared<C: Context + ?Sized> {
    by_type: RefCell<AnyMap>,
    /// The first topic to hash to each place. One that is here needs no borrow and no handle.
    shortcuts: [OnceCell<Rc<dyn Any>>; SHORTCUTS],
    /// The topics that have had a subscription at a target.
    targeted: RefCell<Vec<Rc<dyn AnyTopic<C>>>>,
    /// In order of first use. After the other tables, so that this is the order of drops.
    pub topics: RefCell<Vec<Rc<dyn AnyTopic<C>>>>,
    /// The targets at which each owner has had bound handlers.
    owners: RefCell<Owners<u64>>,
    /// Empty between removals, and kept for its memory.
    lists: Cell<AnyLists>,
    pub queue: Queue,
    pub hook: Rc<FaultHook>,
    #[cfg(feature = "std")]
    pub inboxes: crate::sender::Inboxes<C>,
}

impl<C: Context + ?Sized> Shared<C> {
    /// The topic, which may be kept in `handle`, so that the table can grow while its handlers run.
    #[inline(always)]
    pub fn find<'a, E: Event>(
        &'a self,
        handle: &'a mut Option<Rc<Topic<E, C>>>,
    ) -> Option<&'a Topic<E, C>> {
        let topic = self.shortcuts[shortcut::<E>()].get()?.downcast_ref();
        if topic.is_some() {
            return topic;
        }
        core::hint::cold_path();
        *handle = self.look_up();
        handle.as_deref()
    }

    #[inline(never)]
    pub fn look_up<E: Event>(&self) -> Option<Rc<Topic<E, C>>> {
        self.by_type.borrow().get().cloned()
    }

    #[inline(always)]
    pub fn topic<E: Event>(&self) -> Rc<Topic<E, C>> {
        self.look_up().unwrap_or_else(|| self.add_topic())
    }

    #[cold]
    fn add_topic<E: Event>(&self) -> Rc<Topic<E, C>> {
        let mut topics = self.topics.borrow_mut();
        let topic = Rc::new(Topic::<E, C>::new(topics.len(), self.hook.clone()));
        topics.push(topic.clone());
        self.by_type.borrow_mut().insert(topic.clone());
        _ = self.shortcuts[shortcut::<E>()].set(topic.clone());
        topic
    }

    /// The topic, noted as one to look in when a target is cleared.
    pub fn topic_at<E: Event>(&self, target: Option<u64>) -> Rc<Topic<E, C>> {
        let topic = self.topic::<E>();
        if target.is_some() && !topic.is_targeted.replace(true) {
            self.targeted.borrow_mut().push(topic.clone());
        }
        topic
    }

    /// Notes that `owner` has a handler at `target`. A target that nobody fires at or clears would
    /// otherwise keep its orphans for ever, so this sweeps now and then.
    pub fn note_owner(&self, owner: usize, target: u64) {
        if self.owners.borrow_mut().add(owner, target) {
            self.remove(None, Which::Orphans);
        }
    }

    /// Adds the lists of `target`, or with `None` every list.
    fn collect(&self, target: Option<u64>, lists: &mut AnyLists) {
        let topics = if target.is_some() { &self.targeted } else { &self.topics };
        topics
            .borrow()
            .iter()
            .flat_map(|topic| topic.lists())
            .for_each(|it| it.collect(target, lists));
    }

    /// Removes callbacks of `target`, or of the whole bus, before any is dropped, since a `Drop` may fire.
    pub fn remove(&self, target: Option<u64>, which: Which) {
        let _scope = Scope::new(Some(&self.hook));
        let mut lists = self.lists.take();
        match (target, which) {
            (None, Which::BoundTo(owner)) => {
                lists.extend(self.topics.borrow().iter().map(|it| (None, it.handlers().general)));
                self.owners
                    .borrow_mut()
                    .take(owner)
                    .for_each(|it| self.collect(Some(it), &mut lists));
            }
            _ => self.collect(target, &mut lists),
        }
        lists.iter().for_each(|(_, list)| list.mark_removed(which));
        if let (None, Which::All | Which::Orphans) = (target, which) {
            self.forget_owners(&mut lists);
        }
        lists.drain(..).for_each(|(_, list)| list.settle());
        // Sweeps recur by themselves, at about the same size.
        if which != Which::Orphans {
            lists.shrink_to(4 * self.topics.borrow().len() + 64);
        }
        self.lists.set(lists);
    }

    /// Borrows the end of `lists`, which are all that the sweep had to pass.
    fn forget_owners(&self, lists: &mut AnyLists) {
        let (swept, cost) = (lists.len(), lists.iter().map(|(_, list)| list.len()).sum());
        self.owners.borrow_mut().retain(cost, |owner, target| {
            self.collect(Some(*target), lists);
            lists.drain(swept..).any(|(_, list)| list.has_any(Which::BoundTo(owner)))
        });
    }

    pub fn receive_sent(&self) {
        #[cfg(feature = "std")]
        self.inboxes.drain_into(self);
    }
}

impl<C: Context + ?Sized> Default for Shared<C> {
    fn default() -> Self {
        let (by_type, topics, targeted, owners, lists, queue, hook) = Default::default();
        Self {
            by_type,
            shortcuts: [const { OnceCell::new() }; _],
            topics,
            targeted,
            owners,
            lists,
            queue,
            hook,
            #[cfg(feature = "std")]
            inboxes: crate::sender::Inboxes::default(),
        }
    }
}
