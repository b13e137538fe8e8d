//! The listeners that a scene switches together.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use callback_core::Context;
use carrot_signals::Subscription;

use super::{
    guard::{Guarded, count_block},
    library::Core,
    listener::Listener,
};
use crate::SignalLibrary;

pub(super) struct Group<C: Context + ?Sized> {
    pub name: Rc<str>,
    /// The turn in which it went on, or 0 while it is off.
    pub turn: Cell<u64>,
    /// How many of its guards are blocked.
    pub blocks: Cell<u32>,
    pub priority: Cell<Option<i32>>,
    /// In the files' order, then those that the files lack for now.
    pub members: RefCell<Vec<Weak<Listener<C>>>>,
    guards: Cell<usize>,
}

impl<C: Context + ?Sized> Group<C> {
    pub fn is_on(&self) -> bool {
        self.turn.get() != 0
    }

    pub fn is_unused(&self) -> bool {
        !self.is_on() && self.guards.get() == 0 && self.members.borrow().is_empty()
    }

    fn members(&self) -> Vec<Rc<Listener<C>>> {
        self.members.borrow().iter().filter_map(Weak::upgrade).collect()
    }

    /// Ends the turn that it is in, if it is on, and then starts another if `is_on`.
    fn switch(&self, library: &Core<C>, is_on: bool) {
        let ended = self.turn.replace(if is_on { library.next_number() } else { 0 });
        for listener in self.members() {
            if ended != 0 {
                listener.reset(library);
                listener.signal().batches.retain(|turn| turn != ended);
            }
            listener.connect_in_turn(library);
        }
        if self.is_unused() {
            library.groups.borrow_mut().remove(&self.name);
        }
        library.touch();
    }
}

struct GroupGuard<C: Context + ?Sized> {
    group: Rc<Group<C>>,
    library: Weak<Core<C>>,
}

impl<C: Context + ?Sized> Guarded for GroupGuard<C> {
    fn set_blocked(&self, is_blocked: bool) {
        count_block(&self.group.blocks, is_blocked);
        let Some(library) = self.library.upgrade() else { return };
        let members = self.group.members.borrow();
        members.iter().filter_map(Weak::upgrade).for_each(|it| it.update_blocked(&library));
    }

    fn set_priority(&self, priority: i32) {
        self.group.priority.set(Some(priority));
        let Some(library) = self.library.upgrade() else { return };
        self.group.members().iter().for_each(|listener| listener.reorder(&library));
    }
}

impl<C: Context + ?Sized> Drop for GroupGuard<C> {
    fn drop(&mut self) {
        self.group.guards.update(|count| count - 1);
        if let Some(library) = self.library.upgrade().filter(|_| self.group.guards.get() == 0) {
            self.group.priority.set(None);
            self.group.switch(&library, false);
        }
    }
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Starts the listeners of `group`, such as a scene, and keeps them on while any guard lives.
    ///
    /// When the last guard goes, or this is called again, they are put back as their files have
    /// them: no longer spent or cooling down, and with no delays pending. Blocking the guard, gating
    /// it or giving it a priority does so to all of them. The group need not be in the files yet.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let mut level = library.enable_group("cave");
    /// level = library.enable_group("cave"); // the player died: start it afresh
    /// drop(level);
    /// ```
    pub fn enable_group(&self, group: &str) -> Subscription {
        self.declare_group(group);
        let group = self.0.group(group);
        group.guards.update(|count| count + 1);
        group.switch(&self.0, true);
        self.0.guards.add(GroupGuard { group, library: Rc::downgrade(&self.0) })
    }

    /// Says in the [catalogue](Self::catalogue) that the game enables `group` at some point.
    pub fn declare_group(&self, group: &str) {
        self.0.uses.borrow_mut().groups.insert(group.into());
    }

    /// Switches a group whatever its guards say, until the game next enables it or drops its last
    /// guard. It is for tools, and leaves the catalogue alone.
    pub fn set_group_enabled(&self, group: &str, is_on: bool) {
        let group = self.0.group(group);
        if group.is_on() != is_on {
            group.switch(&self.0, is_on);
        }
    }

    /// The groups that have listeners or are on, sorted by name, each with whether it is on.
    pub fn groups(&self) -> Vec<(Rc<str>, bool)> {
        let groups = self.0.groups.borrow();
        let used = groups.values().filter(|group| !group.is_unused());
        let mut used = Vec::from_iter(used.map(|group| (group.name.clone(), group.is_on())));
        used.sort_unstable();
        used
    }
}

impl<C: Context + ?Sized> Core<C> {
    pub fn group(&self, name: &str) -> Rc<Group<C>> {
        let mut groups = self.groups.borrow_mut();
        groups.get(name).cloned().unwrap_or_else(|| {
            let group = Rc::new(Group {
                name: name.into(),
                turn: 0.into(),
                blocks: 0.into(),
                priority: None.into(),
                members: RefCell::default(),
                guards: 0.into(),
            });
            groups.insert(group.name.clone(), group.clone());
            group
        })
    }
}
