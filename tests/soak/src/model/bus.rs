//! The bus: targets, modifiers and the queue.

use std::collections::VecDeque;

use corekit_game::events::DEFAULT_QUEUE_CAPACITY;

use super::{Model, Outcome};
use crate::op::{BusOp, Delivery, Home, Message, Object, SENDER_CAPACITY, Target, Which};
use crate::trace::{Answer, Cue, Trouble};

const BUS: Option<Object> = Some(Object::Bus);

#[derive(Default)]
pub struct Queue {
    events: VecDeque<Message>,
    sent: Vec<Message>,
    capacity: Option<usize>,
    /// How many events the flush under way has yet to deliver.
    due: usize,
    is_flushing: bool,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.events.len()
    }

    pub fn capacity(&self) -> usize {
        self.capacity.unwrap_or(DEFAULT_QUEUE_CAPACITY)
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.sent.clear();
        self.due = 0;
    }
}

/// The general list, and then that of the message's target.
fn homes(list: fn(usize, Target) -> Home, Message { topic, target, .. }: Message) -> Vec<Home> {
    [None].into_iter().chain(target.map(Some)).map(|target| list(topic, target)).collect()
}

impl Model {
    pub(super) fn use_bus(&mut self, op: BusOp) -> Outcome<Answer> {
        match op {
            BusOp::Post { message, delivery, .. } => return self.post(message, delivery),
            BusOp::Flush => self.flush(false)?,
            BusOp::FlushAll => self.flush(true)?,
            BusOp::Advance(delta) => self.advance_bus(delta)?,
            BusOp::Reload if self.delays.delivering.is_some() => return Ok(Answer::Flag(false)),
            BusOp::Reload => {
                // A flush under way does not go on to the restored events.
                self.queue.due = 0;
                self.delays.reload();
                return Ok(Answer::Flag(true));
            }
            BusOp::ClearQueue => self.clear_queue(),
            BusOp::SetCapacity(capacity) => self.queue.capacity = Some(capacity),
            BusOp::Count(topic, target) => {
                return Ok(Answer::Count(self.lists.len(Home::Handlers(topic, Some(target)))));
            }
        }
        Ok(Answer::Nothing)
    }

    fn clear_queue(&mut self) {
        self.queue.clear();
        self.delays.events.clear();
    }

    pub(super) fn clear_bus(&mut self, target: Target) -> Outcome {
        if target.is_none() {
            self.clear_queue();
        }
        self.within(BUS, |model| {
            model.remove_all(Object::Bus, target, Which::All)?;
            let mut all =
                if target.is_none() { std::mem::take(&mut model.kept) } else { Vec::new() };
            while let Some((_, id)) = all.pop().or_else(|| {
                let newest = model.kept.iter().rposition(|(at, _)| Some(*at) == target)?;
                Some(model.kept.remove(newest))
            }) {
                model.remove(id);
                model.drop_removed(|_| true)?;
            }
            model.delays.events.retain(|(_, it)| target.is_none() || it.target != target);
            Ok(())
        })
    }

    fn post(&mut self, message: Message, delivery: Delivery) -> Outcome<Answer> {
        let queue = &mut self.queue;
        Ok(Answer::Flag(match delivery {
            Delivery::Propose => return self.propose(message),
            Delivery::Fire => self.within(BUS, |model| {
                if !model.lists.snapshot(&homes(Home::Modifiers, message)).is_empty() {
                    model.raise(BUS, Trouble::Unmodified)?;
                }
                model.deliver(message)
            })?,
            Delivery::Enqueue => {
                let fits = queue.len() < queue.capacity();
                queue.events.extend(fits.then_some(message));
                fits
            }
            Delivery::Delay(delay) => {
                let fits = self.delays.events.len() < queue.capacity();
                if fits {
                    self.delays.add(delay, message);
                }
                fits
            }
            Delivery::Send => {
                let fits = queue.sent.len() < SENDER_CAPACITY;
                queue.sent.extend(fits.then_some(message));
                fits
            }
        }))
    }

    fn deliver(&mut self, message: Message) -> Outcome<bool> {
        let mut cue = Cue::Value(message.value, message.target);
        self.dispatch(&homes(Home::Handlers, message), &mut cue)
    }

    pub(super) fn propose(&mut self, message: Message) -> Outcome<Answer> {
        self.within(BUS, |model| {
            let mut cue = Cue::Value(message.value, message.target);
            let is_cancelled = model.modify(message.topic, &mut cue)?;
            let Cue::Value(value, target) = cue else { unreachable!("it is still an event") };
            let is_consumed =
                is_cancelled || model.deliver(Message { value, target, ..message })?;
            Ok(Answer::Proposed(is_consumed, value, target))
        })
    }

    /// Calls the general modifiers, and among them those of whatever the target is by then.
    fn modify(&mut self, topic: usize, cue: &mut Cue) -> Outcome<bool> {
        let target_of = |cue: &Cue| if let Cue::Value(_, target) = cue { *target } else { None };
        let general = [Home::Modifiers(topic, None)];
        self.one_level_deeper(Object::Bus, |model| {
            model.using(&general, |model| {
                let mut generals = VecDeque::from(model.lists.snapshot(&general));
                let (newest, mut priority, mut called) =
                    (model.lists.arrivals, i32::MIN, Vec::new());
                loop {
                    let target = target_of(cue);
                    let own = Vec::from_iter(target.map(|_| Home::Modifiers(topic, target)));
                    let is_cancelled = model.using(&own, |model| {
                        let mut owns = VecDeque::from(model.lists.snapshot(&own));
                        owns.retain(|(rank, id)| {
                            rank.priority >= priority
                                && rank.arrival <= newest
                                && !called.contains(id)
                        });
                        while target_of(cue) == target {
                            let lists = [&mut generals, &mut owns].into_iter();
                            let first =
                                lists.filter(|it| !it.is_empty()).min_by_key(|it| it[0].0.priority);
                            let Some((rank, id)) = first.and_then(VecDeque::pop_front) else {
                                return Ok(Some(false));
                            };
                            priority = rank.priority;
                            called.push(id);
                            if model.call(id, cue)? {
                                return Ok(Some(true));
                            }
                        }
                        Ok(None)
                    })?;
                    if let Some(is_cancelled) = is_cancelled {
                        return Ok(is_cancelled);
                    }
                }
            })
        })
    }

    /// A runaway stops a flush, and leaves the rest queued.
    pub(super) fn flush(&mut self, is_until_empty: bool) -> Outcome {
        let queue = &mut self.queue;
        if std::mem::replace(&mut queue.is_flushing, true) {
            return Ok(());
        }
        if queue.len() <= queue.capacity() {
            queue.events.extend(queue.sent.drain(..));
        }
        queue.due = queue.len();
        self.within(BUS, |model| {
            while (is_until_empty || model.queue.due > 0)
                && model.queue.len() > 0
                && !model.refuses(BUS)?
                && let Some(message) = model.queue.events.pop_front()
            {
                model.queue.due = model.queue.due.saturating_sub(1);
                model.propose(message)?;
            }
            model.queue.is_flushing = false;
            Ok(())
        })
    }
}
