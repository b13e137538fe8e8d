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

pub(crate) struct Group<C: Context + ?Sized> {
    pub name: Rc<str>,
    /// Whether it has a guard, unless a tool has switched it since.
    pub is_on: Cell<bool>,
    /// How many of its guards are blocked.
    pub blocks: Cell<u32>,
    guards: Cell<usize>,
    members: RefCell<Vec<Weak<Listener<C>>>>,
}

impl<C: Context + ?Sized> Group<C> {
    fn is_unused(&self) -> bool {
        !self.is_on.get() && self.guards.get() == 0 && self.members.borrow().is_empty()
    }

    /// `visit` must not run the game's code.
    fn for_each_member(&self, visit: impl Fn(&Rc<Listener<C>>)) {
        self.members.borrow().iter().filter_map(Weak::upgrade).for_each(|member| visit(&member));
    }

    fn switch(&self, library: &Core<C>, is_on: bool) {
        match (self.is_on.replace(is_on), is_on) {
            (false, true) => self.for_each_member(|member| member.refresh(library)),
            (true, false) => self.for_each_member(|member| member.reset(library)),
            _ => {}
        }
        if self.is_unused() {
            library.groups.borrow_mut().remove(&self.name);
        }
    }
}

struct GroupGuard<C: Context + ?Sized> {
    group: Rc<Group<C>>,
    library: Weak<Core<C>>,
}

impl<C: Context + ?Sized> Guarded for GroupGuard<C> {
    fn set_blocked(&self, is_blocked: bool) {
        count_block(&self.group.blocks, is_blocked);
        if let Some(library) = self.library.upgrade() {
            self.group.for_each_member(|member| member.refresh_time(&library));
        }
    }
}

impl<C: Context + ?Sized> Drop for GroupGuard<C> {
    fn drop(&mut self) {
        self.group.guards.update(|count| count - 1);
        if let Some(library) = self.library.upgrade().filter(|_| self.group.guards.get() == 0) {
            self.group.switch(&library, false);
        }
    }
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Keeps the listeners of `group`, such as a scene, on while any guard lives. When the last
    /// goes, the group is [reset](Self::reset_group). It need not be in the files yet.
    ///
    /// While a guard is blocked or gated, the listeners are silent and their time stands still.
    /// A priority does nothing to it: the files decide the order.
    ///
    /// ```
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let [first, second] = ["cave"; 2].map(|group| library.enable_group(group));
    /// drop(first); // the second player is still in there
    /// assert_eq!(library.groups(), [("cave".into(), true)]);
    /// ```
    pub fn enable_group(&self, group: &str) -> Subscription {
        self.declare_group(group);
        let group = self.0.group(group);
        group.guards.update(|count| count + 1);
        group.switch(&self.0, true);
        self.0.guards.add(GroupGuard { group, library: Rc::downgrade(&self.0) })
    }

    /// Puts the listeners of `group` back as their files have them: not switched, moved, spent or
    /// cooling down, and with no delays pending. Remembered values stay.
    pub fn reset_group(&self, group: &str) {
        if let Some(group) = self.0.groups.borrow().get(group) {
            group.for_each_member(|member| member.reset(&self.0));
        }
    }

    /// Says in the [catalogue](Self::catalogue) that the game enables `group` at some point.
    pub fn declare_group(&self, group: &str) {
        self.0.note(|uses| &mut uses.groups, group);
    }

    /// Switches a group whatever its guards say, until the game next enables it or drops its last
    /// guard. It is for tools, and leaves the catalogue alone.
    pub fn set_group_enabled(&self, group: &str, is_on: bool) {
        self.0.group(group).switch(&self.0, is_on);
    }

    /// The groups that have listeners or are on, sorted by name, each with whether it is on.
    pub fn groups(&self) -> Vec<(Rc<str>, bool)> {
        let groups = self.0.groups.borrow();
        let mut groups =
            Vec::from_iter(groups.values().map(|it| (it.name.clone(), it.is_on.get())));
        groups.sort_unstable();
        groups
    }
}

impl<C: Context + ?Sized> Core<C> {
    pub fn group(&self, name: &str) -> Rc<Group<C>> {
        let mut groups = self.groups.borrow_mut();
        groups.get(name).cloned().unwrap_or_else(|| {
            let group = Rc::new(Group {
                name: name.into(),
                is_on: false.into(),
                blocks: 0.into(),
                guards: 0.into(),
                members: RefCell::default(),
            });
            groups.insert(group.name.clone(), group.clone());
            group
        })
    }

    /// Call it when the listeners have been loaded.
    pub fn fill_groups(&self) {
        let mut groups = self.groups.borrow_mut();
        groups.values().for_each(|group| group.members.borrow_mut().clear());
        for listener in &self.listeners.borrow().authored {
            if let Some(group) = &listener.definition().group {
                group.members.borrow_mut().push(Rc::downgrade(listener));
            }
        }
        groups.retain(|_, group| !group.is_unused());
    }
}
