//! Logging why listeners stay silent, without pushing out what matters.

use std::{cell::RefCell, fmt, rc::Rc};

use callback_core::Context;
use foldhash::HashMap;

use super::{
    condition::LiveCondition,
    listener::{Dispatch, Listener},
};
use crate::log::{Event, write_clipped};

/// Why a listener does not respond.
pub(super) enum Silence<'a, C: Context + ?Sized> {
    Off,
    Suspended,
    Blocked,
    Spent,
    Overtaken,
    CoolingDown,
    Unregistered,
    NoCase,
    Condition(&'a LiveCondition<C>),
}

/// For each listener, its last reason for silence and how many times in a row it has had that.
#[derive(Default)]
pub(super) struct Repeats(RefCell<HashMap<Rc<str>, (String, u64)>>);

impl Repeats {
    fn count(&self, listener: &Rc<str>, reason: &str) -> u64 {
        let mut all = self.0.borrow_mut();
        let (last, times) = all.entry(listener.clone()).or_default();
        *times = if last == reason { *times + 1 } else { 1 };
        reason.clone_into(last);
        *times
    }

    pub fn forget(&self, listener: &str) {
        self.0.borrow_mut().remove(listener);
    }

    pub fn forget_all(&self) {
        self.0.take();
    }
}

impl<C: Context + ?Sized> Dispatch<'_, C> {
    /// If several `listeners` are for another payload, logs one line for them all and returns true.
    #[cold]
    pub fn log_others(&self, listeners: &[Rc<Listener<C>>]) -> bool {
        let count = listeners.iter().filter(|it| it.definition().is_for_another(self)).count();
        if count > 1 {
            let reason = format!("they are for other values of {}", self.signal.name);
            // Counted by the reason, which names the signal: another may have as many listeners.
            self.log_folded(&reason.as_str().into(), &format!("{count} listeners").into(), &reason);
        }
        count > 1
    }

    #[inline]
    pub fn log_silence(&self, listener: &Listener<C>, silence: Silence<'_, C>) {
        if self.library.log.is_on() {
            self.explain(listener, silence);
        }
    }

    #[cold]
    fn explain(&self, listener: &Listener<C>, silence: Silence<'_, C>) {
        let definition = listener.definition();
        if !self.library.is_playing.get() || self.hides_others && definition.is_for_another(self) {
            return;
        }
        let reason = fmt::from_fn(|f| match silence {
            Silence::Off => match definition.group.as_ref().filter(|group| !group.is_on.get()) {
                Some(group) => write!(f, "its group {} is off", group.name),
                None if listener.is_enabled.get() => f.write_str("switched during this dispatch"),
                None => f.write_str("disabled"),
            },
            Silence::Suspended => f.write_str("suspended"),
            Silence::Blocked => f.write_str("blocked"),
            Silence::Spent => f.write_str("has responded once already"),
            Silence::Overtaken => write!(f, "{} has been sent a newer value", self.signal.name),
            Silence::CoolingDown => f.write_str("cooling down"),
            Silence::Unregistered => f.write_str("none of its actions is registered"),
            Silence::NoCase => f.write_str("none of its cases holds"),
            Silence::Condition(condition) => condition.explain(self, f),
        });
        let mut text = String::new();
        write_clipped(&mut text, reason);
        self.log_folded(&listener.name, &listener.name, &text);
    }

    /// A tool that dispatches is always told why nothing came of it.
    fn log_folded(&self, key: &Rc<str>, listener: &Rc<str>, reason: &str) {
        let log = &self.library.log;
        let times = if log.is_requested() { 1 } else { log.repeats.count(key, reason) };
        let count = match times {
            ..3 => String::new(),
            3 => " (3 times in a row; more are folded)".into(),
            _ if times == 10_u64.pow(times.ilog10()) => format!(" ({times} times in a row)"),
            _ => return,
        };
        self.library.tell(listener, format_args!("{reason}{count}"), Event::Silent);
    }
}
