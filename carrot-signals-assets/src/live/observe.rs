//! Telling observers what happens, a line at a time.

use std::{
    any::Any,
    cell::{Cell, RefCell},
    fmt::{self, Display},
    panic::Location,
    rc::Rc,
    time::Duration,
};

use callback_core::{Context, depth, unwind};
use carrot_signals::Subscription;

use super::{
    callbacks::{Added, Callbacks, Owner},
    condition::LiveCondition,
    library::Core,
    listener::Dispatch,
    response::{LiveResponse, Work},
    signal::LiveSignal,
};
use crate::{
    SignalLibrary,
    log::{Cause, Event, Line, Place, write_clipped},
};

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Calls `observer` before each dispatch and each response, and when a listener stays silent,
    /// until the guard is dropped. What an observer itself dispatches is not logged.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let _log = library.observe(|line| println!("{line}"));
    /// library.create_signal::<i32>("hp", "").unwrap().dispatch(&35); // hp(35) from src/main.rs:3
    /// ```
    pub fn observe(&self, observer: impl Fn(&Line) + 'static) -> Subscription {
        self.0.guards.add(Added::new(self.0.log.clone(), Box::new(observer)))
    }
}

/// Who dispatches a signal.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sender<'a> {
    pub emitter: Option<&'a Rc<str>>,
    pub location: Option<&'static Location<'static>>,
    pub is_tool: bool,
}

impl Sender<'_> {
    pub const TOOL: Self = Self { emitter: None, location: None, is_tool: true };

    pub fn at(location: &'static Location<'static>) -> Self {
        Self { location: Some(location), ..Self::default() }
    }
}

/// Why a listener does not respond.
pub(super) enum Silence<'a, C: Context + ?Sized> {
    Suspended,
    Blocked,
    Spent,
    CoolingDown,
    Unregistered,
    NoCase,
    Condition(&'a LiveCondition<C>),
}

#[derive(Default)]
pub(crate) struct Log {
    observers: Callbacks<dyn Fn(&Line)>,
    is_on: Cell<bool>,
    is_telling: Cell<bool>,
    /// The signal of each dispatch under way, and the thread's depth while its handlers run.
    dispatches: RefCell<Vec<(Rc<str>, u32)>>,
    /// The listener that is responding, in the innermost dispatch or after a delay.
    listener: RefCell<Option<Rc<str>>>,
    /// Lent to each line in turn, so that none allocates.
    text: Cell<String>,
}

impl Owner for Log {
    type Function = dyn Fn(&Line);

    fn callbacks(&self) -> &Callbacks<Self::Function> {
        &self.observers
    }

    fn changed(&self) {
        self.is_on.set(!self.observers.is_empty());
    }
}

impl Log {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    fn tell(&self, name: &Rc<str>, value: impl Display, event: Event) {
        unwind::unless_nested(&self.is_telling, || {
            let (mut text, depth) = (self.text.take(), self.dispatches.borrow().len());
            write_clipped(&mut text, value);
            let line = Line { depth, name: name.clone(), value: text, event };
            self.observers.for_each(|observer| observer(&line));
            self.text.set(line.value);
        });
    }

    fn enter(&self, listener: Option<Rc<str>>) -> Entered<'_> {
        let dispatches = self.dispatches.borrow().len();
        Entered { log: self, dispatches, listener: self.listener.replace(listener) }
    }
}

/// A dispatch or a response that is the cause of what is logged, until this is dropped.
pub(crate) struct Entered<'a> {
    log: &'a Log,
    dispatches: usize,
    listener: Option<Rc<str>>,
}

impl Drop for Entered<'_> {
    fn drop(&mut self) {
        self.log.dispatches.borrow_mut().truncate(self.dispatches);
        self.log.listener.replace(self.listener.take());
    }
}

impl<C: Context + ?Sized> LiveSignal<C> {
    /// Logs a dispatch that is about to begin.
    #[cold]
    pub fn log_sending(&self, value: &dyn Any, sender: Sender<'_>) -> Entered<'_> {
        self.log_dispatch(value, sender, depth() + 1)
    }

    /// Logs the dispatch under way if it came through the plain `Signal`, and so has not been.
    #[cold]
    pub(super) fn log_hearing(&self, value: &dyn Any) -> Option<Entered<'_>> {
        let is_this = |(signal, at): &(Rc<str>, u32)| *signal == self.name && *at == depth();
        let is_logged = self.log.dispatches.borrow().last().is_some_and(is_this);
        (!is_logged).then(|| self.log_dispatch(value, Sender::default(), depth()))
    }

    fn log_dispatch(&self, value: &dyn Any, sender: Sender<'_>, depth: u32) -> Entered<'_> {
        let entered = self.log.enter(None);
        let cause = Cause {
            emitter: sender.emitter.cloned(),
            listener: entered.listener.clone(),
            during: self.log.dispatches.borrow().last().map(|(signal, _)| signal.clone()),
            is_requested: sender.is_tool,
            place: sender.location.map(Place::of),
        };
        self.log.tell(&self.name, self.payload.show(value), Event::Dispatch(cause));
        self.log.dispatches.borrow_mut().push((self.name.clone(), depth));
        entered
    }
}

impl<C: Context + ?Sized> Core<C> {
    #[cold]
    pub fn log_response(
        &self,
        listener: &Rc<str>,
        response: &LiveResponse<C>,
        value: &dyn Any,
    ) -> Entered<'_> {
        let was_called = !matches!(&response.work, Work::Call(action) if !action.accepts(value));
        let event = Event::Action { listener: listener.clone(), was_called };
        self.log.tell(&response.action, self.show_arguments(response, value), event);
        self.log.enter(Some(listener.clone()))
    }

    pub fn log_delay(&self, listener: &Rc<str>, response: &LiveResponse<C>, delay: Duration) {
        if self.log.is_on() {
            let event = Event::Delayed { listener: listener.clone(), delay };
            self.log.tell(&response.action, "", event);
        }
    }

    fn show_arguments(&self, response: &LiveResponse<C>, value: &dyn Any) -> impl Display {
        fmt::from_fn(move |f| {
            let written = response.with.as_ref().and_then(|with| with.literal.as_ref());
            let payloads = self.payloads.borrow();
            let payload = payloads.values().find(|it| it.value_type.id == value.type_id());
            match (&response.work, written, payload) {
                (Work::BuiltIn(_, target), ..) => write!(f, "{target:?}"),
                (_, Some(literal), _) => f.write_str(literal.text()),
                (_, _, Some(payload)) => payload.show(value).fmt(f),
                _ => response.takes(self).map_or(Ok(()), |takes| (takes.debug)(value, f)),
            }
        })
    }
}

impl<C: Context + ?Sized> Dispatch<'_, C> {
    #[inline]
    pub fn log_silence(&self, listener: &Rc<str>, silence: Silence<'_, C>) {
        if self.library.log.is_on() {
            let reason = fmt::from_fn(|f| match silence {
                Silence::Suspended => f.write_str("suspended"),
                Silence::Blocked => f.write_str("blocked"),
                Silence::Spent => f.write_str("has responded once already"),
                Silence::CoolingDown => f.write_str("cooling down"),
                Silence::Unregistered => f.write_str("none of its actions is registered"),
                Silence::NoCase => f.write_str("none of its cases holds"),
                Silence::Condition(condition) => condition.explain(self, f),
            });
            self.library.log.tell(listener, reason, Event::Silent);
        }
    }
}
