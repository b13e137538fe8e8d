//! Telling tools what happens. A signal is tapped by one more handler, and only while it is observed.

use std::{
    cell::{Cell, RefCell},
    fmt::Debug,
    rc::Rc,
};

use carrot_signals::{SignalGroup, Subscription};

use crate::SignalLibrary;

/// Something that is about to happen in a library. See [`SignalLibrary::observe`].
#[derive(Clone, Copy, Debug)]
pub enum Trace<'a> {
    /// A signal is being dispatched.
    Dispatch {
        /// Numbers the dispatches of one library.
        id: u64,
        /// The dispatch that this one is nested in.
        parent: Option<u64>,
        /// The signal's name.
        signal: &'a Rc<str>,
        /// The payload.
        value: &'a dyn Debug,
        /// The emitter that sent it.
        emitter: Option<&'a Rc<str>>,
        /// The listener whose response led to it.
        listener: Option<&'a Rc<str>>,
    },
    /// A listener has come to one of its responses.
    Action {
        /// The dispatch that it responds to.
        dispatch: Option<u64>,
        /// The listener's name.
        listener: &'a Rc<str>,
        /// The action's name.
        action: &'a Rc<str>,
        /// What the action receives.
        value: &'a dyn Debug,
        /// False if the game has no action that fits, as in a dry run.
        called: bool,
    },
}

type Observer = Rc<dyn Fn(&Trace<'_>)>;

/// A dispatch that may still be under way.
struct Frame {
    depth: u32,
    id: u64,
    listener: Option<Rc<str>>,
}

#[derive(Default)]
pub(super) struct Tracer {
    pub group: SignalGroup,
    /// A `Signal` cannot carry a borrowing type. Copied on write, as observers may come and go in a call.
    observers: RefCell<Rc<[Observer]>>,
    is_on: Cell<bool>,
    frames: RefCell<Vec<Frame>>,
    last_id: Cell<u64>,
    pub emitter: Cell<Option<Rc<str>>>,
}

impl Tracer {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.is_on.get()
    }

    pub fn dispatch(&self, signal: &Rc<str>, value: &dyn Debug) {
        let (depth, id) = (self.group.depth(), self.last_id.get() + 1);
        self.last_id.set(id);
        let enclosing = self.in_frame(depth - 1, |frame| (frame.id, frame.listener.clone()));
        let (parent, listener) = enclosing.unzip();
        self.frames.borrow_mut().push(Frame { depth, id, listener: None });
        let (emitter, listener) = (self.emitter.take(), listener.flatten());
        let (emitter, listener) = (emitter.as_ref(), listener.as_ref());
        self.tell(&Trace::Dispatch { id, parent, signal, value, emitter, listener });
    }

    #[cold]
    pub fn action(&self, listener: &Rc<str>, action: &Rc<str>, value: &dyn Debug, called: bool) {
        let dispatch = self.in_frame(self.group.depth(), |frame| {
            frame.listener = Some(listener.clone());
            frame.id
        });
        self.tell(&Trace::Action { dispatch, listener, action, value, called });
    }

    #[cold]
    pub fn end_listener(&self) {
        self.in_frame(self.group.depth(), |frame| frame.listener = None);
    }

    /// Nothing says when a dispatch ends, but any that is deeper than `depth` has.
    fn in_frame<R>(&self, depth: u32, body: impl FnOnce(&mut Frame) -> R) -> Option<R> {
        let mut frames = self.frames.borrow_mut();
        while frames.pop_if(|frame| frame.depth > depth).is_some() {}
        frames.last_mut().filter(|frame| frame.depth == depth).map(body)
    }

    fn tell(&self, trace: &Trace<'_>) {
        let observers = self.observers.borrow().clone();
        observers.iter().for_each(|observer| observer(trace));
    }
}

impl<C> SignalLibrary<C> {
    /// Calls `observer` before each dispatch and each response, until the guard is dropped.
    ///
    /// The first observer adds a handler to every signal and the last takes them away, so a library
    /// that nobody observes pays nothing.
    pub fn observe(&self, observer: impl Fn(&Trace<'_>) + 'static) -> Subscription {
        let observer: Observer = Rc::new(observer);
        let (library, ours) = (self.downgrade(), Rc::downgrade(&observer));
        self.change_observers(|observers| observers.push(observer));
        Subscription::on_drop(move || {
            if let Some(library) = library.upgrade() {
                library.change_observers(|all| all.retain(|it| !Rc::downgrade(it).ptr_eq(&ours)));
            }
        })
    }

    fn change_observers(&self, change: impl FnOnce(&mut Vec<Observer>)) {
        let tracer = &self.0.tracer;
        let mut observers = tracer.observers.borrow().to_vec();
        change(&mut observers);
        let is_on = !observers.is_empty();
        let _dropped_last = tracer.observers.replace(observers.into());
        if tracer.is_on.replace(is_on) != is_on {
            tracer.frames.borrow_mut().clear();
            self.0.slots(|_| true).iter().for_each(|slot| slot.update_tap(tracer));
        }
    }
}
