//! The game's share in an asset, counted apart from the library's own references.

use std::{cell::Cell, ops::Deref, rc::Rc};

pub(crate) trait Asset {
    /// How many [`Handle`]s it has.
    fn handles(&self) -> &Cell<usize>;

    /// Called when the last one is dropped.
    fn release(&self) {}

    fn is_held(&self) -> bool {
        self.handles().get() > 0
    }
}

pub(crate) struct Handle<T: Asset>(Rc<T>);

impl<T: Asset> Handle<T> {
    pub fn new(asset: Rc<T>) -> Self {
        asset.handles().update(|count| count + 1);
        Self(asset)
    }
}

impl<T: Asset> Deref for Handle<T> {
    type Target = Rc<T>;

    #[inline]
    fn deref(&self) -> &Rc<T> {
        &self.0
    }
}

impl<T: Asset> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self::new(self.0.clone())
    }
}

impl<T: Asset> Drop for Handle<T> {
    fn drop(&mut self) {
        self.0.handles().update(|count| count - 1);
        if !self.0.is_held() {
            self.0.release();
        }
    }
}
