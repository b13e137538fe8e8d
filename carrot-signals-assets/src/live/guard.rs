//! Turning what the library hands out into a `Subscription` that can be blocked and reordered.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::{Rc, Weak},
};

use callback_core::{Key, Source, Subscription};

/// What a guard keeps in place. Dropping it undoes that.
pub(crate) trait Guarded {
    /// Calls alternate, starting with `true`. Must not run user code.
    fn set_blocked(&self, is_blocked: bool);

    fn set_priority(&self, _priority: i32) {}
}

/// Owns what a library's guards keep in place, so that a detached one lasts as long as the library.
#[derive(Default)]
pub(crate) struct Guards {
    all: RefCell<BTreeMap<u64, Rc<Guard>>>,
    last_number: Cell<u64>,
}

struct Guard {
    owner: Weak<Guards>,
    number: u64,
    blocks: Cell<usize>,
    target: Box<dyn Guarded>,
}

impl Guards {
    pub fn add(self: &Rc<Self>, target: impl Guarded + 'static) -> Subscription {
        self.last_number.update(|number| number + 1);
        let (owner, number) = (Rc::downgrade(self), self.last_number.get());
        let guard = Rc::new(Guard { owner, number, blocks: 0.into(), target: Box::new(target) });
        let source = Rc::downgrade(&guard);
        self.all.borrow_mut().insert(number, guard);
        Subscription::new(source, Key::new(0))
    }
}

/// Each guard is a source of one entry, so keys mean nothing to it.
impl Source for Guard {
    fn contains(&self, _: Key) -> bool {
        true
    }

    fn remove(&self, _: Key) {
        drop(self.owner.upgrade().and_then(|owner| owner.all.borrow_mut().remove(&self.number)));
    }

    fn block(&self, keys: &[Key], is_blocked: bool) {
        let before = self.blocks.get();
        self.blocks.set(if is_blocked { before + keys.len() } else { before - keys.len() });
        if (before > 0) != (self.blocks.get() > 0) {
            self.target.set_blocked(is_blocked);
        }
    }

    fn set_priority(&self, _: Key, priority: i32) {
        self.target.set_priority(priority);
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // A listener or a group can outlive one of its guards.
        if self.blocks.get() > 0 {
            self.target.set_blocked(false);
        }
    }
}

/// Counts one more blocked guard, or one fewer.
pub(super) fn count_block(blocks: &Cell<u32>, is_blocked: bool) {
    blocks.update(|count| if is_blocked { count + 1 } else { count - 1 });
}
