//! A stream of the values that a handler is given.

use alloc::{collections::VecDeque, rc::Rc};
use core::{
    any::{Any, type_name},
    cell::{Cell, OnceCell, RefCell},
    fmt, future, iter,
    pin::Pin,
    task::{Context, Poll, Waker},
};

use futures_core::Stream;

use crate::{Fault, FaultHook, FaultKind, Subscription};

/// How many values a queue or an [`Inbox`] holds by default: plenty for a frame, yet one that nobody
/// empties soon shows.
pub const DEFAULT_QUEUE_CAPACITY: usize = 65_536;

/// How many values an unused inbox keeps the memory for.
const KEPT_VALUES: usize = 256;

/// Every value that a bus, signal or property has had since `listen`, for a script to await.
///
/// It is a [`Stream`], and dropping it stops listening. A value that finds it full is lost, with a
/// [fault](FaultKind::Overflow).
#[must_use = "dropping an inbox stops listening"]
pub struct Inbox<T: 'static> {
    shared: Rc<Shared<T>>,
    spares: Rc<Spares<T>>,
    _handler: Subscription,
}

struct Shared<T> {
    values: RefCell<VecDeque<T>>,
    waker: Cell<Option<Waker>>,
    capacity: Cell<usize>,
    has_both_ends: Cell<bool>,
}

type Spares<T> = RefCell<VecDeque<Rc<Shared<T>>>>;

/// Makes the inboxes of one source, and uses their memory again, so that listening does not allocate.
#[derive(Debug, Default)]
pub struct Inboxes(OnceCell<Rc<dyn Any>>);

impl Inboxes {
    /// An inbox for what the handler that `subscribe` adds will post. `T` must always be the same.
    pub fn open<T>(
        &self,
        capacity: usize,
        subscribe: impl FnOnce(Poster<T>) -> Subscription,
    ) -> Inbox<T> {
        let spares = self.0.get_or_init(|| Rc::new(Spares::<T>::default())).clone();
        let spares: Rc<Spares<T>> = spares.downcast().expect("a source has one type of value");
        // A removed handler keeps its poster until its list is idle, so the oldest is likeliest to be free.
        let spare = spares.borrow_mut().pop_front_if(|it| Rc::strong_count(it) == 1);
        let shared = spare.unwrap_or_else(|| {
            let (values, waker, capacity, has_both_ends) = Default::default();
            Rc::new(Shared { values, waker, capacity, has_both_ends })
        });
        shared.capacity.set(capacity);
        shared.has_both_ends.set(true);
        Inbox { _handler: subscribe(Poster(shared.clone())), shared, spares }
    }
}

impl<T> Inbox<T> {
    /// The oldest value that has not been taken, once there is one. `None` after the last, once the
    /// source has been cleared or dropped.
    #[expect(clippy::should_implement_trait, reason = "as on a stream, with no trait to import")]
    pub fn next(&mut self) -> impl Future<Output = Option<T>> + Unpin {
        future::poll_fn(|context| Pin::new(&mut *self).poll_next(context))
    }
}

impl<T> Stream for Inbox<T> {
    type Item = T;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context) -> Poll<Option<T>> {
        let value = self.shared.values.borrow_mut().pop_front();
        if value.is_some() || !self.shared.has_both_ends.get() {
            return Poll::Ready(value);
        }
        self.shared.waker.set(Some(context.waker().clone()));
        Poll::Pending
    }
}

impl<T> Drop for Inbox<T> {
    fn drop(&mut self) {
        let Shared { values, waker, has_both_ends, .. } = &*self.shared;
        has_both_ends.set(false);
        waker.take();
        iter::from_fn(|| values.borrow_mut().pop_front()).for_each(drop);
        values.borrow_mut().shrink_to(KEPT_VALUES);
        self.spares.borrow_mut().push_back(self.shared.clone());
    }
}

/// A handler's end of an [`Inbox`]. Dropping it ends the stream.
pub struct Poster<T>(Rc<Shared<T>>);

impl<T: Clone> Poster<T> {
    /// Leaves a clone of `value`, and wakes whoever waits for it.
    pub fn post(&self, value: &T) {
        if self.0.values.borrow().len() >= self.0.capacity.get() {
            FaultHook::raise(None, Fault::new(FaultKind::Overflow, type_name::<T>()));
        } else if self.0.has_both_ends.get() {
            let value = value.clone();
            self.0.values.borrow_mut().push_back(value);
            self.0.waker.take().into_iter().for_each(Waker::wake);
        }
    }
}

impl<T> Drop for Poster<T> {
    fn drop(&mut self) {
        self.0.has_both_ends.set(false);
        self.0.waker.take().into_iter().for_each(Waker::wake);
    }
}

impl<T> fmt::Debug for Inbox<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inbox").field("len", &self.shared.values.borrow().len()).finish()
    }
}

impl<T> fmt::Debug for Poster<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Poster")
    }
}
