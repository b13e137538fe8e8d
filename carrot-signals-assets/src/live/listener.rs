//! A listener's switches, and connecting it as they stand.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use callback_core::Context;
use carrot_signals::Subscription;

use super::{
    group::Group,
    handle::{Asset, Handle},
    library::Core,
    plan::Plan,
    run::Run,
    slot::Slot,
    tracer::Tracer,
};

pub(super) struct Listener<C: Context + ?Sized> {
    pub name: Rc<str>,
    pub library: Weak<Core<C>>,
    pub tracer: Rc<Tracer>,
    pub plan: RefCell<Rc<Plan<C>>>,
    pub declared: RefCell<Declared<C>>,
    /// Its key in the registry, if it was made in code.
    pub key: Option<u64>,
    /// Set while the files lack it.
    pub is_absent: Cell<bool>,

    /// The signal that the game has pointed it at.
    pub moved_to: RefCell<Option<Handle<Slot<C>>>>,
    pub is_enabled: Cell<bool>,
    pub is_spent: Cell<bool>,
    /// The clock's time at which its cooldown ends.
    pub ready_at: Cell<u64>,
    pub priority: Cell<Option<i32>>,
    /// How many of its own guards are blocked.
    pub blocks: Cell<u32>,
    /// By those, by its group's guards, or by the library's being suspended.
    pub is_blocked: Cell<bool>,

    /// The turn in which it was connected, or 0. A signal still calls a removed handler in the
    /// dispatches under way, and a listener responds only to the handler of this turn.
    pub turn: Cell<u64>,
    /// Its handler, unless it is in a batch.
    alone: RefCell<Subscription>,
    /// What that handler does. Kept, so that being switched in every frame allocates nothing; it
    /// holds the listener until [`retire`](Self::retire).
    run: RefCell<Option<Rc<dyn Run<C>>>>,
    handles: Cell<usize>,
}

/// What its file says, which the game may since have overridden.
pub(super) struct Declared<C: Context + ?Sized> {
    pub signal: Rc<Slot<C>>,
    pub is_enabled: bool,
    pub group: Option<Rc<Group<C>>>,
}

impl<C: Context + ?Sized> Clone for Declared<C> {
    fn clone(&self) -> Self {
        Self { signal: self.signal.clone(), is_enabled: self.is_enabled, group: self.group.clone() }
    }
}

impl<C: Context + ?Sized> Listener<C> {
    pub fn new(
        library: &Rc<Core<C>>,
        name: Rc<str>,
        key: Option<u64>,
        declared: Declared<C>,
        plan: Plan<C>,
    ) -> Rc<Self> {
        let listener = Rc::new(Self {
            name,
            library: Rc::downgrade(library),
            tracer: library.tracer.clone(),
            plan: Rc::new(plan).into(),
            is_enabled: declared.is_enabled.into(),
            declared: declared.into(),
            key,
            is_absent: false.into(),
            moved_to: None.into(),
            is_spent: false.into(),
            ready_at: 0.into(),
            priority: None.into(),
            blocks: 0.into(),
            is_blocked: false.into(),
            turn: 0.into(),
            alone: RefCell::default(),
            run: None.into(),
            handles: 0.into(),
        });
        listener.plan().attach(&listener);
        listener
    }

    #[inline]
    pub fn plan(&self) -> Rc<Plan<C>> {
        self.plan.borrow().clone()
    }

    pub fn signal(&self) -> Rc<Slot<C>> {
        let moved_to = self.moved_to.borrow();
        moved_to.as_deref().unwrap_or(&self.declared.borrow().signal).clone()
    }

    pub fn group(&self) -> Option<Rc<Group<C>>> {
        self.declared.borrow().group.clone()
    }

    pub fn is_alone(&self) -> bool {
        self.alone.borrow().is_active()
    }

    /// Whether being enabled has put it after the listeners that its file has it among.
    pub fn was_enabled_late(&self) -> bool {
        self.is_alone() && !self.is_set_apart()
    }

    fn is_set_apart(&self) -> bool {
        self.moved_to.borrow().is_some() || self.chosen_priority().is_some()
    }

    pub fn is_connected(&self) -> bool {
        self.turn.get() != 0 && (self.is_alone() || self.signal().batches.has(self.turn.get()))
    }

    /// Whether it is in the files, in play mode, with its group on.
    pub fn is_in_play(&self, library: &Core<C>) -> bool {
        library.is_playing.get()
            && !self.is_absent.get()
            && self.declared.borrow().group.as_ref().is_none_or(|group| group.is_on())
    }

    /// Whether anything would be lost if it were made anew from its file.
    pub fn has_state(&self, library: &Core<C>) -> bool {
        self.is_spent.get()
            || self.is_enabled.get() != self.declared.borrow().is_enabled
            || self.moved_to.borrow().is_some()
            || self.ready_at.get() > library.clock.now()
            || self.plan().pending_delays() > 0
    }

    pub fn set_enabled(self: &Rc<Self>, is_enabled: bool) {
        self.is_enabled.set(is_enabled);
        self.is_spent.update(|is_spent| is_spent && !is_enabled);
        self.library.upgrade().iter().for_each(|library| self.connect_alone(library));
    }

    /// Disconnects it if it should not respond, and returns whether it should.
    fn is_wanted(&self, library: &Core<C>) -> bool {
        let is_wanted = self.is_enabled.get() && self.is_in_play(library);
        if !is_wanted {
            self.disconnect();
        }
        is_wanted
    }

    fn chosen_priority(&self) -> Option<i32> {
        self.priority.get().or_else(|| self.group()?.priority.get())
    }

    /// Connects it after its signal's other handlers, unless it is connected or should not be.
    pub fn connect_alone(self: &Rc<Self>, library: &Core<C>) {
        if self.is_wanted(library) && !self.is_connected() {
            self.turn.set(library.next_number());
            let (run, handler) = self.signal().signal.connect(self.turn.get(), self.run.take());
            if run.is_empty() {
                run.push(self);
            }
            self.run.replace(Some(run));
            self.chosen_priority().into_iter().for_each(|priority| handler.set_priority(priority));
            drop(self.alone.replace(handler));
        }
    }

    pub fn set_plan(self: &Rc<Self>, plan: Plan<C>) {
        plan.attach(self);
        self.plan.replace(plan.into());
        if let Some(run) = self.run.take() {
            run.take();
            run.push(self);
            self.run.replace(Some(run));
        }
    }

    /// Connects it in the turn of its group or library, if it should be and nothing sets it apart.
    /// It must not be in that turn's batch already.
    pub fn connect_in_turn(self: &Rc<Self>, library: &Core<C>) {
        self.update_blocked(library);
        if self.is_set_apart() {
            if !self.is_alone() {
                self.disconnect();
            }
            self.connect_alone(library);
        } else if self.is_wanted(library) && !self.is_alone() {
            let first = library.turn.get();
            self.turn.set(self.group().map_or(first, |group| group.turn.get().max(first)));
            self.signal().join_batch(self.turn.get(), self.turn.get() == first, self);
        }
    }

    /// Moves it to the end of the priority that it or its group has just been given.
    pub fn reorder(self: &Rc<Self>, library: &Core<C>) {
        if self.is_alone() {
            self.alone.borrow().set_priority(self.chosen_priority().unwrap_or(0));
        } else if self.is_connected() {
            self.disconnect();
            self.connect_alone(library);
        }
    }

    pub fn disconnect(&self) {
        self.turn.set(0);
        self.alone.take().unsubscribe();
    }

    /// Disconnects it, for a while or for good.
    pub fn retire(&self) {
        self.disconnect();
        self.run.take();
    }

    /// Also lets its delayed responses go on, if they were held back.
    pub fn update_blocked(&self, library: &Core<C>) {
        let by_group = self.group().is_some_and(|group| group.blocks.get() > 0);
        self.is_blocked.set(by_group || self.blocks.get() > 0 || library.is_suspended.get());
        self.plan().delays().for_each(|(_, delay)| library.clock.schedule(&delay.queue));
    }

    /// Disconnects it, and forgets what has happened to it but for a move to another signal.
    pub fn restart(&self, library: &Core<C>) {
        self.disconnect();
        self.is_enabled.set(self.declared.borrow().is_enabled);
        self.is_spent.set(false);
        self.ready_at.set(0);
        self.plan().known_delays().for_each(|delay| delay.queue.retain(&library.clock, |_| false));
    }

    /// Disconnects it, and puts it back as its file has it, if it has one.
    pub fn reset(&self, library: &Core<C>) {
        self.disconnect();
        if self.key.is_none() {
            self.restart(library);
            self.moved_to.take();
        }
    }
}

impl<C: Context + ?Sized> Asset for Listener<C> {
    fn handles(&self) -> &Cell<usize> {
        &self.handles
    }

    fn release(&self) {
        if let (Some(key), Some(library)) = (self.key, self.library.upgrade()) {
            self.retire();
            library.listeners.borrow_mut().coded.remove(&key);
            library.touch();
        }
    }
}
