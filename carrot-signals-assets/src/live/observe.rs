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
    library::Core,
    response::{LiveResponse, Work},
    signal::LiveSignal,
    silence::Repeats,
};
use crate::{
    SignalLibrary,
    log::{Cause, Event, Line, Place, write_clipped},
    payload::ValueType,
    quote,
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

#[derive(Default)]
pub(crate) struct Log {
    observers: Callbacks<dyn Fn(&Line)>,
    is_on: Cell<bool>,
    is_telling: Cell<bool>,
    dispatches: RefCell<Vec<UnderWay>>,
    /// The listener that is responding, in the innermost dispatch or after a delay.
    listener: RefCell<Option<Rc<str>>>,
    /// Lent to each line in turn, so that none allocates.
    text: Cell<String>,
    pub(super) repeats: Repeats,
}

/// A dispatch that has been logged and has not ended.
struct UnderWay {
    signal: Rc<str>,
    /// The thread's, while its handlers run.
    depth: u32,
    is_from_tool: bool,
}

impl Owner for Log {
    type Function = dyn Fn(&Line);

    fn callbacks(&self) -> &Callbacks<Self::Function> {
        &self.observers
    }

    fn changed(&self) {
        self.is_on.set(!self.observers.is_empty());
        self.repeats.forget_all();
    }
}

impl Log {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    /// Whether a tool has asked for what is happening.
    pub fn is_requested(&self) -> bool {
        self.dispatches.borrow().iter().any(|dispatch| dispatch.is_from_tool)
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
        let is_this = |it: &UnderWay| it.signal == self.name && it.depth == depth();
        let is_logged = self.log.dispatches.borrow().last().is_some_and(is_this);
        (!is_logged).then(|| self.log_dispatch(value, Sender::default(), depth()))
    }

    fn log_dispatch(&self, value: &dyn Any, sender: Sender<'_>, depth: u32) -> Entered<'_> {
        let entered = self.log.enter(None);
        let cause = Cause {
            emitter: sender.emitter.cloned(),
            listener: entered.listener.clone(),
            during: self.log.dispatches.borrow().last().map(|it| it.signal.clone()),
            is_requested: sender.is_tool,
            place: sender.location.map(Place::of),
        };
        if let Some(library) = self.library.upgrade() {
            library.tell(&self.name, self.payload.show(value), Event::Dispatch(cause));
        }
        let (signal, is_from_tool) = (self.name.clone(), sender.is_tool);
        self.log.dispatches.borrow_mut().push(UnderWay { signal, depth, is_from_tool });
        entered
    }
}

impl<C: Context + ?Sized> Core<C> {
    pub(super) fn tell(&self, name: &Rc<str>, value: impl Display, event: Event) {
        let log = &self.log;
        unwind::unless_nested(&log.is_telling, || {
            let (mut text, depth) = (log.text.take(), log.dispatches.borrow().len());
            write_clipped(&mut text, value);
            let time = self.uses.borrow().clock.then(|| self.delays.now());
            let line = Line { time, depth, name: name.clone(), value: text, event };
            log.observers.for_each(|observer| observer(&line));
            log.text.set(line.value);
        });
    }

    #[cold]
    pub fn log_response(
        &self,
        listener: &Rc<str>,
        response: &LiveResponse<C>,
        value: &dyn Any,
    ) -> Entered<'_> {
        let was_called = !matches!(&response.work, Work::Call(action) if !action.accepts(value));
        let event =
            Event::Action { listener: listener.clone(), response: response.position, was_called };
        self.log.repeats.forget(listener);
        self.tell(&response.action, self.show_arguments(response, value), event);
        self.log.enter(Some(listener.clone()))
    }

    #[cold]
    pub fn log_delay(
        &self,
        listener: &Rc<str>,
        response: &LiveResponse<C>,
        value: &dyn Any,
        delay: Duration,
    ) {
        let event = Event::Delayed { listener: listener.clone(), delay };
        self.log.repeats.forget(listener);
        self.tell(&response.action, self.show_arguments(response, value), event);
    }

    /// What a built-in action works on, and the value that the response passes.
    fn show_arguments(&self, response: &LiveResponse<C>, payload: &dyn Any) -> impl Display {
        fmt::from_fn(move |f| {
            let takes = response.takes(self);
            if let Work::BuiltIn(built_in, target) = &response.work {
                f.write_str(&quote(target))?;
                if !built_in.takes_value() || takes.is_none_or(|takes| takes.is::<()>()) {
                    return Ok(());
                }
                f.write_str(", ")?;
            }
            match response.with.as_ref().and_then(|with| with.literal.as_ref()) {
                Some(literal) => f.write_str(literal.text()),
                None if takes.is_some_and(|takes| takes.is::<()>()) => f.write_str("()"),
                None => self.show(payload, takes).fmt(f),
            }
        })
    }

    /// A value of any payload, or else of the type that an action `takes`.
    pub fn show(&self, value: &dyn Any, takes: Option<ValueType>) -> impl Display {
        fmt::from_fn(move |f| {
            match self.payloads.borrow().values().find(|it| it.value_type.id == value.type_id()) {
                Some(payload) => payload.show(value).fmt(f),
                None => takes.map_or(Ok(()), |takes| (takes.debug)(value, f)),
            }
        })
    }
}
