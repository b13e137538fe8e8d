//! Saving the events that wait, and restoring them.

use alloc::{
    boxed::Box,
    rc::Rc,
    string::{String, ToString},
    vec::Vec,
};
use core::{
    any::{Any, TypeId, type_name},
    fmt,
    time::Duration,
};

use callback_core::Context;
use callback_list::trace::Cause;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    Event, EventBus, MAX_DELAY,
    shared::Shared,
    topic::Topic,
    waiting::{AnyWaiting, Write, Written},
};

/// A bus's queued and delayed events as plain data, from [`EventBus::state`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BusState {
    queued: Vec<SavedEvent>,
    delayed: Vec<(Duration, SavedEvent)>,
}

/// The value is RON, so that any format can hold it, self-describing or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct SavedEvent {
    name: String,
    value: String,
}

/// Why a bus's events could not be saved or restored. Nothing changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// An event of this type is waiting, and has no [`save_as`](EventBus::save_as).
    Unnamed(&'static str),
    /// The state has an event of this name, which no `save_as` has given.
    Unknown(String),
    /// A delayed event is being delivered, so the bus, and a game's fixed step, are halfway through.
    Advancing,
    /// An event could not be written, or read as its type.
    Invalid {
        /// The name that it is saved as.
        name: &'static str,
        /// What went wrong.
        reason: String,
    },
}

/// Puts an event that has been read on a bus: in the queue, or with a due time.
type Place<C> = Box<dyn FnOnce(&Shared<C>, Option<u128>)>;

type Read<C> = dyn Fn(&str) -> Result<Place<C>, String>;

/// How one type is saved under one name.
pub(crate) struct Format<C: Context + ?Sized> {
    name: &'static str,
    id: TypeId,
    write: Write,
    read: Box<Read<C>>,
}

fn write<E: Event + Serialize + DeserializeOwned>(event: &dyn Any) -> Written {
    let text = ron::to_string(event.downcast_ref::<E>().expect("chosen by its type"));
    let text = text.map_err(|error| error.to_string())?;
    // Better to fail now than when the save is all that is left.
    read::<E>(&text).map(|_| text)
}

fn read<E: DeserializeOwned>(text: &str) -> Result<E, String> {
    ron::from_str(text)
        .map_err(|error| alloc::format!("{text:?} is no `{}`: {error}", type_name::<E>()))
}

impl<C: Context + ?Sized> EventBus<C> {
    /// Lets [`state`](Self::state) save waiting events of type `E`, under a name that outlasts
    /// changes to the code. A type may have several: all are read, and the last is written.
    ///
    /// # Panics
    /// If another type has that name.
    #[track_caller]
    pub fn save_as<E: Event + Serialize + DeserializeOwned>(&self, name: &'static str) {
        self.save_as_mapped(name, |_: &mut E| {});
    }

    /// [`save_as`](Self::save_as), where `map` changes each event as it is restored, as an engine needs
    /// whose entities get new ids.
    ///
    /// # Panics
    /// If another type has that name.
    #[track_caller]
    pub fn save_as_mapped<E: Event + Serialize + DeserializeOwned>(
        &self,
        name: &'static str,
        map: impl Fn(&mut E) + 'static,
    ) {
        let (id, cause) = (TypeId::of::<E>(), Cause::here());
        let is_taken = self.format(|it| it.name == name && it.id != id).is_some();
        assert!(!is_taken, "`{}` cannot be saved as {name:?}: another type is", type_name::<E>());
        let read = Box::new(move |text: &str| {
            let mut event = read::<E>(text)?;
            map(&mut event);
            Ok(Box::new(move |bus: &Shared<C>, due| match due {
                Some(due) => bus.delay(due, event, cause),
                None => bus.topic::<E>().force_enqueue(&bus.queue, event, cause),
            }) as Place<C>)
        });
        let mut formats = self.bus.formats.take();
        formats.retain(|it| it.name != name);
        formats.push(Rc::new(Format { name, id, write: write::<E>, read }));
        self.bus.formats.replace(formats);
    }

    fn format(&self, is_wanted: impl Fn(&Format<C>) -> bool) -> Option<Rc<Format<C>>> {
        self.bus.formats.borrow().iter().rfind(|it| is_wanted(it)).cloned()
    }

    /// The queued and delayed events. Those still on their way from senders are not among them.
    ///
    /// ```
    /// # use corekit_events::{Event, EventBus};
    /// # use std::time::Duration;
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Exploded(u32);
    /// impl Event for Exploded {}
    ///
    /// let [bus, loaded] = [EventBus::new(), EventBus::new()];
    /// [&bus, &loaded].map(|bus| bus.save_as::<Exploded>("exploded"));
    /// bus.enqueue_after(Duration::from_secs(3), Exploded(7))?;
    /// loaded.restore(&bus.state()?)?;
    /// assert_eq!(loaded.delayed_len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If one has no [`save_as`](Self::save_as), or could not be read back, or if this is inside an
    /// advance.
    pub fn state(&self) -> Result<BusState, SaveError> {
        if self.bus.delays.delivering.get().is_some() {
            return Err(SaveError::Advancing);
        }
        let topics = self.bus.topics.borrow().clone();
        let (mut state, mut seen) = (BusState::default(), alloc::vec![0; topics.len()]);
        for index in self.bus.queue.topics.borrow().iter().map(|index| *index as usize) {
            state
                .queued
                .push(self.save(&topics[index], |it, write| it.save_queued(seen[index], write))?);
            seen[index] += 1;
        }
        for ticket in self.bus.delayed() {
            let left = ticket.due().saturating_sub(self.bus.delays.end.get());
            let event = self
                .save(&topics[ticket.topic as usize], |it, write| it.save_delayed(ticket, write))?;
            state.delayed.push((Duration::from_nanos_u128(left), event));
        }
        Ok(state)
    }

    fn save(
        &self,
        topic: &Topic<C>,
        pick: impl FnOnce(&dyn AnyWaiting<C>, Write) -> Written,
    ) -> Result<SavedEvent, SaveError> {
        let format = self.format(|it| it.id == topic.id).ok_or(SaveError::Unnamed(topic.name))?;
        let value = pick(topic.any_waiting(), format.write);
        let value = value.map_err(|reason| SaveError::Invalid { name: format.name, reason })?;
        Ok(SavedEvent { name: format.name.into(), value })
    }

    /// Replaces the queued and delayed events with those of `state`, whatever the queue's capacity.
    ///
    /// # Errors
    /// If one has no [`save_as`](Self::save_as), or no longer parses. Nothing changes.
    pub fn restore(&self, state: &BusState) -> Result<(), SaveError> {
        let queued = state.queued.iter().map(|event| (None, event));
        let delayed = state
            .delayed
            .iter()
            .map(|(delay, event)| (Some(MAX_DELAY.min(*delay).as_nanos()), event));
        let read = queued.chain(delayed).map(|(due, SavedEvent { name, value })| {
            let format = self.format(|it| it.name == name);
            let format = format.ok_or_else(|| SaveError::Unknown(name.clone()))?;
            let invalid = |reason| SaveError::Invalid { name: format.name, reason };
            Ok((due, (format.read)(value).map_err(invalid)?))
        });
        let events: Vec<_> = read.collect::<Result<_, SaveError>>()?;
        let (_old, delays) = (self.bus.take_waiting(), &self.bus.delays);
        delays.end.set(0);
        delays.delivering.update(|due| due.map(|_| 0));
        events.into_iter().for_each(|(due, place)| place(&self.bus, due));
        Ok(())
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unnamed(it) => {
                write!(f, "a `{it}` is waiting on the bus; call `save_as` for its type")
            }
            Self::Unknown(it) => {
                write!(f, "no event is saved as {it:?}; call `save_as` before `restore`")
            }
            Self::Advancing => {
                f.write_str("a delayed event's callback cannot save; `enqueue` an event that does")
            }
            Self::Invalid { name, reason } => {
                write!(f, "an event saved as {name:?} is invalid: {reason}")
            }
        }
    }
}

impl core::error::Error for SaveError {}
