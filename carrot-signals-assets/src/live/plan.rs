//! What a listener does about a dispatch. A load gives it a new plan, and never changes one.

use std::{rc::Rc, time::Duration};

use callback_core::Context;

use super::{
    clock::nanos,
    condition::Condition,
    delay::{Delay, ResponseKey, pair_up},
    library::{Core, Slots},
    listener::Listener,
    step::Step,
    stored::PayloadType,
};
use crate::{ListenerDef, Silence, payload::Value};

pub(super) struct Plan<C: Context + ?Sized> {
    pub steps: Box<[Step<C>]>,
    /// `None` for a listener that responds to every dispatch.
    filter: Option<Box<Filter<C>>>,
    /// Responses that the files lack for now, whose pending runs wait for them to return.
    pub absent: Box<[Delay<C>]>,
}

struct Filter<C: Context + ?Sized> {
    conditions: Box<[Condition<C>]>,
    is_once: bool,
    cooldown: Option<Duration>,
}

impl<C: Context + ?Sized> Plan<C> {
    pub fn of_steps(steps: Box<[Step<C>]>) -> Self {
        Self { steps, filter: None, absent: Box::default() }
    }

    /// `def` must have passed the check.
    pub fn authored(library: &Rc<Core<C>>, def: &ListenerDef, slots: &Slots<C>) -> Self {
        let steps = def.responses.iter().map(|it| Step::authored(library, it, slots)).collect();
        let filter = (def.once || def.cooldown.is_some() || !def.when.is_empty()).then(|| {
            let conditions = def.when.iter().map(|it| Condition::new(it, &def.signal, slots));
            Filter { conditions: conditions.collect(), is_once: def.once, cooldown: def.cooldown }
        });
        Self { steps, filter: filter.map(Box::new), absent: Box::default() }
    }

    /// Its responses, after one part for the filter if it has that. Never 0, so that a listener can
    /// be counted by its first.
    pub fn part_count(&self) -> usize {
        (self.steps.len() + usize::from(self.filter.is_some())).max(1)
    }

    #[inline]
    pub fn step_of(&self, part: usize) -> Option<&Step<C>> {
        self.steps.get(part.checked_sub(self.filter.is_some().into())?)
    }

    /// Whether the listener responds. If so it is spent or cooling down from now on, so that its
    /// own responses cannot set it off again.
    #[inline]
    pub fn admit(&self, listener: &Listener<C>, payload: &dyn Value) -> bool {
        self.filter.is_none() && !listener.is_blocked.get()
            || self.admit_carefully(listener, payload)
    }

    #[inline(never)]
    fn admit_carefully(&self, listener: &Listener<C>, payload: &dyn Value) -> bool {
        let refuse = |reason| {
            listener.tracer.silent(&listener.name, reason);
            false
        };
        let Some(filter) = self.filter.as_ref().filter(|_| !listener.is_blocked.get()) else {
            let is_suspended = listener.library.upgrade().is_some_and(|it| it.is_suspended.get());
            return refuse(if is_suspended { Silence::Suspended } else { Silence::Blocked });
        };
        if listener.is_spent.get() {
            return refuse(Silence::Spent);
        }
        if let Some(failed) = filter.conditions.iter().find(|it| !it.holds(payload)) {
            if listener.tracer.is_on() {
                failed.explain(listener, payload);
            }
            return false;
        }
        if (filter.is_once || filter.cooldown.is_some()) && self.can_do_nothing(listener) {
            return refuse(Silence::Unregistered);
        }
        if let Some(cooldown) = filter.cooldown
            && let Some(library) = listener.library.upgrade()
        {
            if library.clock.now() < listener.ready_at.get() {
                return refuse(Silence::CoolingDown(library.clock.until(listener.ready_at.get())));
            }
            listener.ready_at.set(library.clock.now().saturating_add(nanos(cooldown)));
        }
        listener.is_spent.set(filter.is_once);
        true
    }

    /// Whether it has responses and would skip them all. A dry run stands in for every action.
    fn can_do_nothing(&self, listener: &Listener<C>) -> bool {
        !self.steps.is_empty()
            && self.steps.iter().all(Step::is_unregistered)
            && listener.library.upgrade().is_some_and(|library| library.dry_run.is_none())
    }

    /// Gives `listener` as much of this state as the plan allows for.
    pub fn limit(&self, listener: &Listener<C>, now: u64, is_spent: bool, cooldown_left: Duration) {
        let filter = self.filter.as_ref();
        let cooldown = filter.and_then(|it| it.cooldown).unwrap_or_default();
        listener.is_spent.set(is_spent && filter.is_some_and(|it| it.is_once));
        listener.ready_at.set(now.saturating_add(nanos(cooldown_left.min(cooldown))));
    }

    /// Whether it works on a signal of `new`, given that it does on one of `old`.
    pub fn can_move(&self, old: &PayloadType<C>, new: &PayloadType<C>) -> bool {
        let mut conditions = self.filter.iter().flat_map(|filter| &filter.conditions);
        old.name == new.name
            || !conditions.any(Condition::tests_payload)
                && self.steps.iter().all(|step| step.accepts(new))
    }

    /// The delayed responses, each with its position.
    pub fn delays(&self) -> impl Iterator<Item = (usize, &Delay<C>)> {
        self.steps.iter().enumerate().filter_map(|(at, step)| Some((at, step.delay.as_deref()?)))
    }

    /// Those of [`delays`](Self::delays), and then the absent ones.
    pub fn known_delays(&self) -> impl Iterator<Item = &Delay<C>> {
        self.delays().map(|(_, delay)| delay).chain(&self.absent)
    }

    pub fn delay_keys(&self) -> Vec<ResponseKey<'_>> {
        self.known_delays().map(Delay::key).collect()
    }

    pub fn pending_delays(&self) -> usize {
        self.known_delays().map(|delay| delay.queue.len()).sum()
    }

    /// Tells the queues whose they are.
    pub fn attach(&self, listener: &Rc<Listener<C>>) {
        self.delays().for_each(|(at, delay)| delay.queue.attach(Rc::downgrade(listener), at));
    }

    /// Takes over the queues of `old`'s delayed responses. Those that it lacks become absent.
    pub fn inherit(&mut self, old: &Self, library: &Core<C>, payload: &PayloadType<C>) {
        if old.known_delays().next().is_none() {
            return;
        }
        let positions = Vec::from_iter(self.delays().map(|(at, _)| at));
        let (old_keys, keys) = (old.delay_keys(), self.delay_keys());
        let mut heirs = pair_up(&old_keys, &keys);
        // An absent response waits for itself, not for any later one that has its action.
        for (heir, key) in heirs.iter_mut().zip(&old_keys).skip(old.delays().count()) {
            heir.take_if(|heir| keys[*heir] != *key);
        }
        let mut absent = Vec::new();
        for (old, heir) in old.known_delays().zip(heirs) {
            let Some(step) = heir.map(|heir| &mut self.steps[positions[heir]]) else {
                old.queue.detach();
                absent.extend((old.queue.len() > 0).then(|| old.clone()));
                continue;
            };
            old.queue.retain(&library.clock, |pending| step.can_resume(pending.payload(), payload));
            step.delay.iter_mut().for_each(|delay| delay.queue = old.queue.clone());
        }
        self.absent = absent.into();
    }
}
