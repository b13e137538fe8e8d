//! The switches over many listeners at once: play mode and groups.

use std::rc::{Rc, Weak};

use carrot_signals::Subscription;

use crate::SignalLibrary;

impl<C> SignalLibrary<C> {
    /// Whether it is in play mode, as it is at first.
    pub fn is_playing(&self) -> bool {
        self.0.is_playing.get()
    }

    /// Enters play mode, which connects the listeners, or leaves it.
    ///
    /// Leaving removes every handler from every signal, those added in code too, and puts each
    /// listener back as its file has it. Actions and groups stay.
    pub fn set_playing(&self, is_playing: bool) {
        if self.0.is_playing.replace(is_playing) == is_playing {
            return;
        }
        self.0.touch();
        let listeners = self.0.listeners.borrow().all();
        listeners.iter().for_each(|listener| listener.refresh(&self.0));
        if !is_playing {
            listeners.iter().for_each(|listener| listener.reset());
            self.0.clear_signals();
        }
    }

    /// Switches on the listeners of `group`, such as a scene, until the guard is dropped.
    ///
    /// Guards count. When the last one goes, the listeners are put back as their files have them, so
    /// that the scene starts afresh next time. The group need not be in the files yet.
    pub fn enable_group(&self, group: &str) -> Subscription {
        let group = Rc::<str>::from(group);
        self.count_guard(&group, 1);
        let library = self.downgrade();
        Subscription::on_drop(move || {
            library.upgrade().iter().for_each(|it| it.count_guard(&group, -1))
        })
    }

    fn count_guard(&self, group: &Rc<str>, change: isize) {
        let mut groups = self.0.groups.borrow_mut();
        let before = groups.remove(group).unwrap_or(0);
        let after = before.saturating_add_signed(change);
        groups.extend((after > 0).then(|| (group.clone(), after)));
        drop(groups);
        if before > 0 && after > 0 {
            return;
        }
        self.0.touch();
        let members = self.0.members.borrow().get(group).cloned().unwrap_or_default();
        for listener in members.iter().filter_map(Weak::upgrade) {
            if after == 0 {
                listener.reset();
            }
            listener.refresh(&self.0);
        }
    }
}
