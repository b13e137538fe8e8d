//! The runs of one response that are waiting out its delay.
//!
//! They all wait equally long, so they fall due in the order that they came. The clock then needs
//! only the first of each queue, however many there are.

use std::{
    cell::{Cell, Ref, RefCell},
    collections::VecDeque,
    rc::{Rc, Weak},
    time::Duration,
};

use callback_core::Context;
use foldhash::HashMap;

use super::{clock::Clock, listener::Listener, step::Step, stored::Stored};
use crate::{Literal, payload::Value};

pub(super) struct Delay<C: Context + ?Sized> {
    /// Handed on from plan to plan.
    pub queue: Rc<Queue<C>>,
    time: Duration,
    action: Rc<str>,
    with: Option<Literal>,
}

impl<C: Context + ?Sized> Delay<C> {
    pub fn new(time: Duration, action: Rc<str>, with: Option<Literal>) -> Self {
        let queue = Queue {
            owner: None.into(),
            pending: RefCell::default(),
            spare: RefCell::default(),
            scheduled: 0.into(),
        };
        Self { queue: queue.into(), time, action, with }
    }

    pub fn key(&self) -> ResponseKey<'_> {
        (&self.action, self.with.as_ref().map(Literal::text))
    }

    #[inline(never)]
    pub fn start(&self, listener: &Listener<C>, step: &Step<C>, payload: &dyn Value) {
        let Some(library) = listener.library.upgrade() else { return };
        if self.queue.owner.borrow().is_none() {
            return;
        }
        if library.clock.is_full() {
            return library.clock.overflow(&listener.name);
        }
        let keep = || {
            let spare = self.queue.spare.borrow_mut().pop();
            let reused = spare.and_then(|mut it| it.assign(payload).then_some(it));
            reused.or_else(|| listener.signal().payload.store(payload))
        };
        let kept = step.passes_payload().then(keep).flatten();
        self.queue.push(&library.clock, library.clock.due_after(self.time), kept);
        listener.tracer.delayed(&listener.name, &step.action, self.time);
    }
}

impl<C: Context + ?Sized> Clone for Delay<C> {
    fn clone(&self) -> Self {
        let Self { queue, time, action, with } = self;
        Self { queue: queue.clone(), time: *time, action: action.clone(), with: with.clone() }
    }
}

pub(super) struct Pending {
    /// The clock's time at which it runs.
    pub due: u64,
    /// Among a library's pending responses, the earlier started has the lower number.
    pub number: u64,
    pub kept: Option<Box<dyn Stored>>,
}

impl Pending {
    pub fn payload(&self) -> &dyn Value {
        self.kept.as_deref().map_or(&(), |kept| kept)
    }
}

pub(super) struct Queue<C: Context + ?Sized> {
    /// The listener, and the response's position in its plan. `None` while the plan lacks it.
    owner: RefCell<Option<(Weak<Listener<C>>, usize)>>,
    pending: RefCell<VecDeque<Pending>>,
    /// Boxes that have held payloads, so that a warm queue allocates nothing.
    spare: RefCell<Vec<Box<dyn Stored>>>,
    /// The number that the clock knows it by, or 0 if the clock is not waiting for it.
    pub scheduled: Cell<u64>,
}

impl<C: Context + ?Sized> Queue<C> {
    pub fn len(&self) -> usize {
        self.pending.borrow().len()
    }

    pub fn pending(&self) -> Ref<'_, VecDeque<Pending>> {
        self.pending.borrow()
    }

    pub fn owner(&self) -> Option<(Rc<Listener<C>>, usize)> {
        let owner = self.owner.borrow();
        owner.as_ref().and_then(|(listener, position)| Some((listener.upgrade()?, *position)))
    }

    pub fn attach(&self, listener: Weak<Listener<C>>, position: usize) {
        self.owner.replace(Some((listener, position)));
    }

    pub fn detach(&self) {
        self.owner.take();
    }

    pub fn push(self: &Rc<Self>, clock: &Clock<C>, due: u64, kept: Option<Box<dyn Stored>>) {
        let (mut pending, new) =
            (self.pending.borrow_mut(), Pending { due, number: clock.add(), kept });
        if pending.back().is_none_or(|last| last.due <= due) {
            pending.push_back(new);
        } else {
            // A reload has shortened the delay.
            let position = pending.partition_point(|it| it.due <= due);
            pending.insert(position, new);
        }
        drop(pending);
        clock.schedule(self);
    }

    pub fn pop(self: &Rc<Self>, clock: &Clock<C>) -> Option<Pending> {
        let first = self.pending.borrow_mut().pop_front()?;
        clock.remove(1);
        clock.schedule(self);
        Some(first)
    }

    pub fn recycle(&self, done: Pending) {
        self.spare.borrow_mut().extend(done.kept);
    }

    /// Leaves it unscheduled if that drops anything.
    pub fn retain(&self, clock: &Clock<C>, keeps: impl FnMut(&Pending) -> bool) {
        let mut pending = self.pending.take();
        let before = pending.len();
        pending.retain(keeps);
        if pending.len() < before {
            clock.remove(before - pending.len());
            self.scheduled.set(0);
        }
        self.pending.replace(pending);
    }
}

/// A response's action and `with`, by which it is known again after the files have changed.
pub(super) type ResponseKey<'a> = (&'a str, Option<&'a str>);

/// For each of `old`, the one of `new` that it has become: the same, or else one with its action.
pub(super) fn pair_up<'a>(old: &[ResponseKey<'a>], new: &[ResponseKey<'a>]) -> Vec<Option<usize>> {
    let (mut heirs, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    for is_exact in [true, false] {
        let blur = |(action, with): ResponseKey<'a>| (action, with.filter(|_| is_exact));
        let mut free = HashMap::<_, Vec<usize>>::default();
        for position in (0..new.len()).rev().filter(|position| !is_taken[*position]) {
            free.entry(blur(new[position])).or_default().push(position);
        }
        for (key, heir) in old.iter().zip(&mut heirs).filter(|(_, heir)| heir.is_none()) {
            *heir = free.get_mut(&blur(*key)).and_then(Vec::pop);
            heir.iter().for_each(|position| is_taken[*position] = true);
        }
    }
    heirs
}
