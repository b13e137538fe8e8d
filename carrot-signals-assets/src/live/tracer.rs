//! Telling observers what happens. While there are any, each signal has a first and a last handler
//! that report here.

use std::{
    cell::{Cell, RefCell},
    fmt::Debug,
    panic::Location,
    rc::{Rc, Weak},
    time::Duration,
};

use callback_core::{Context, depth};
use carrot_signals::Subscription;

use super::{
    callbacks::{Added, Callback, Callbacks, Owner},
    library::Core,
};
use crate::{SignalLibrary, Silence, Trace};

type Observer = dyn Fn(&Trace<'_>);

#[derive(Default)]
pub(super) struct Tracer {
    observers: Callbacks<Observer>,
    is_on: Cell<bool>,
    dispatches: RefCell<Vec<Dispatch>>,
    /// The listener that is responding, in the innermost dispatch or after a delay.
    listener: Cell<Option<Rc<str>>>,
    last_id: Cell<u64>,
    /// Who is sending the dispatch that is about to begin.
    emitter: Cell<Option<Rc<str>>>,
    location: Cell<Option<&'static Location<'static>>>,
}

/// One that is under way, unless a panic has cut it short.
struct Dispatch {
    id: u64,
    depth: u32,
    /// The listener that was responding when it began.
    listener: Option<Rc<str>>,
}

impl Tracer {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    /// Says who sends the dispatch that is about to begin.
    #[inline]
    pub fn sent_by(&self, emitter: Option<&Rc<str>>, location: Option<&'static Location<'static>>) {
        if self.is_on() {
            self.set_sender(emitter, location);
        }
    }

    #[cold]
    fn set_sender(&self, emitter: Option<&Rc<str>>, location: Option<&'static Location<'static>>) {
        self.emitter.set(emitter.cloned());
        self.location.set(location);
    }

    pub fn begin_dispatch(&self, signal: &Rc<str>, value: &dyn Debug) {
        self.last_id.update(|id| id + 1);
        self.end_dispatch();
        let (id, parent) = (self.last_id.get(), self.dispatch());
        let (emitter, listener) = (self.emitter.take(), self.listener.take());
        self.dispatches.borrow_mut().push(Dispatch {
            id,
            depth: depth(),
            listener: listener.clone(),
        });
        let (emitter, listener, location) =
            (emitter.as_ref(), listener.as_ref(), self.location.take());
        self.tell(&Trace::Dispatch { id, parent, signal, value, emitter, listener, location });
    }

    /// Ends whatever began at the present depth.
    pub fn end_dispatch(&self) {
        self.unwind_to(depth().saturating_sub(1));
    }

    fn unwind_to(&self, depth: u32) {
        while let Some(ended) = self.dispatches.borrow_mut().pop_if(|it| it.depth > depth) {
            self.listener.set(ended.listener);
        }
    }

    #[inline]
    pub fn action(&self, listener: &Rc<str>, action: &Rc<str>, value: &dyn Debug, called: bool) {
        if self.is_on() {
            self.unwind_to(depth());
            self.listener.set(Some(listener.clone()));
            self.tell(&Trace::Action {
                dispatch: self.dispatch(),
                listener,
                action,
                value,
                called,
            });
        }
    }

    #[inline]
    pub fn delayed(&self, listener: &Rc<str>, action: &Rc<str>, delay: Duration) {
        if self.is_on() {
            self.tell(&Trace::Delayed { dispatch: self.dispatch(), listener, action, delay });
        }
    }

    #[inline]
    pub fn silent(&self, listener: &Rc<str>, reason: Silence<'_>) {
        if self.is_on() {
            self.tell(&Trace::Silent { dispatch: self.dispatch(), listener, reason });
        }
    }

    #[inline]
    pub fn end_response(&self) {
        if self.is_on() {
            std::hint::cold_path();
            self.listener.set(None);
        }
    }

    fn dispatch(&self) -> Option<u64> {
        self.dispatches.borrow().last().map(|it| it.id)
    }

    #[cold]
    fn tell(&self, trace: &Trace<'_>) {
        for observer in self.observers.snapshot().iter().filter(|it| !it.is_blocked.get()) {
            (observer.function)(trace);
        }
    }
}

struct Observed<C: Context + ?Sized>(Rc<Tracer>, Weak<Core<C>>);

impl<C: Context + ?Sized> Owner for Observed<C> {
    type Function = Observer;

    fn callbacks(&self) -> &Callbacks<Observer> {
        &self.0.observers
    }

    fn changed(&self) {
        let Self(tracer, library) = self;
        let is_on = !tracer.observers.is_empty();
        if tracer.is_on.replace(is_on) != is_on {
            tracer.dispatches.borrow_mut().clear();
            tracer.listener.set(None);
            let Some(library) = library.upgrade() else { return };
            library
                .actions
                .borrow()
                .values()
                .filter_map(Weak::upgrade)
                .for_each(|it| it.update_direct());
            library.slots(|_| true).iter().for_each(|slot| slot.renew_helpers());
        }
    }
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Calls `observer` before each dispatch and each response, and when a listener stays silent,
    /// until the guard is dropped.
    ///
    /// The first observer adds handlers to every signal and the last takes them away, so a library
    /// that nobody observes pays only for testing a flag.
    pub fn observe(&self, observer: impl Fn(&Trace<'_>) + 'static) -> Subscription {
        let owner = Observed(self.0.tracer.clone(), Rc::downgrade(&self.0));
        self.0.guards.add(Added::new(owner, Callback::<Observer>::new(Rc::new(observer))))
    }
}
