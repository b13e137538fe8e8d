//! The functions of one action, or a library's observers.
//!
//! A `Signal` would not do: it counts as a level of nesting, and a panic ends its dispatch.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use super::guard::Guarded;

struct Callback<F: ?Sized> {
    is_blocked: Cell<bool>,
    priority: Cell<i32>,
    function: Box<F>,
}

/// Copied on write, since callbacks may come and go during a call.
pub(crate) struct Callbacks<F: ?Sized>(RefCell<Rc<[Rc<Callback<F>>]>>);

impl<F: ?Sized> Callbacks<F> {
    /// Visits those that are not blocked, in order.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(&F)) {
        let all = self.0.borrow().clone();
        all.iter().filter(|it| !it.is_blocked.get()).for_each(|it| visit(&it.function));
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn any_is_unblocked(&self) -> bool {
        self.0.borrow().iter().any(|it| !it.is_blocked.get())
    }

    /// Moves `callback` to the end of a priority, or takes it out.
    fn place(&self, callback: &Rc<Callback<F>>, priority: Option<i32>) {
        let mut all = self.0.borrow().to_vec();
        all.retain(|other| !Rc::ptr_eq(other, callback));
        if let Some(priority) = priority {
            callback.priority.set(priority);
            all.insert(all.partition_point(|it| it.priority.get() <= priority), callback.clone());
        }
        self.0.replace(all.into());
    }
}

impl<F: ?Sized> Default for Callbacks<F> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

/// What a list of callbacks belongs to.
pub(super) trait Owner {
    type Function: ?Sized;

    fn callbacks(&self) -> &Callbacks<Self::Function>;

    /// Called when one has come or gone.
    fn changed(&self);
}

/// Keeps a callback in its owner's list.
pub(super) struct Added<O: Owner> {
    owner: Rc<O>,
    callback: Rc<Callback<O::Function>>,
}

impl<O: Owner> Added<O> {
    pub fn new(owner: Rc<O>, function: Box<O::Function>) -> Self {
        let callback = Rc::new(Callback { is_blocked: false.into(), priority: 0.into(), function });
        owner.callbacks().place(&callback, Some(0));
        owner.changed();
        Self { owner, callback }
    }
}

impl<O: Owner> Guarded for Added<O> {
    fn set_blocked(&self, is_blocked: bool) {
        self.callback.is_blocked.set(is_blocked);
    }

    fn set_priority(&self, priority: i32) {
        self.owner.callbacks().place(&self.callback, Some(priority));
    }
}

impl<O: Owner> Drop for Added<O> {
    fn drop(&mut self) {
        self.owner.callbacks().place(&self.callback, None);
        self.owner.changed();
    }
}
