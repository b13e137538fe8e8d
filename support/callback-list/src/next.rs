//! A future for the next value that a list is given.

use alloc::{rc::Rc, vec::Vec};
use core::{
    cell::RefCell,
    fmt, future, mem,
    task::{Poll, Waker},
};

use callback_core::Subscription;

/// Where handlers leave values for futures. Mailboxes are used again, so waiting does not allocate.
pub struct Mailboxes<T>(RefCell<Boxes<T>>);

struct Boxes<T> {
    all: Vec<Mailbox<T>>,
    free: Vec<usize>,
}

struct Mailbox<T> {
    value: Option<T>,
    waker: Option<Waker>,
    has_both_ends: bool,
}

/// The handler's or the future's end of one mailbox.
pub struct End<T>(Rc<Mailboxes<T>>, usize);

impl<T> Mailboxes<T> {
    /// The two ends of an empty mailbox: one for a once-handler to send to, and one to wait on.
    pub fn open(self: Rc<Self>) -> (End<T>, End<T>) {
        let index = self.0.borrow_mut().open();
        (End(self.clone(), index), End(self, index))
    }
}

impl<T> Boxes<T> {
    fn open(&mut self) -> usize {
        let index = self.free.pop().unwrap_or_else(|| {
            self.all.push(Mailbox { value: None, waker: None, has_both_ends: true });
            self.free.reserve(self.all.len());
            self.all.len() - 1
        });
        self.all[index].has_both_ends = true;
        index
    }
}

impl<T> End<T> {
    /// Leaves `value` for the future, and wakes it.
    pub fn send(self, value: T) {
        self.0.0.borrow_mut().all[self.1].value = Some(value);
    }

    /// A future for what the other end sends, or for `None` if that is dropped first. Dropping the
    /// future drops the handler's `guard`.
    pub fn guarded_by(self, guard: Subscription) -> impl Future<Output = Option<T>> + Unpin {
        // This end goes first, and takes the waker with it, so that giving up wakes nobody.
        let ends = (Reader(self), guard);
        future::poll_fn(move |context| {
            let both = &ends;
            both.0.0.poll(context.waker())
        })
    }

    fn poll(&self, waker: &Waker) -> Poll<Option<T>> {
        let mut boxes = self.0.0.borrow_mut();
        let mailbox = &mut boxes.all[self.1];
        if !mailbox.has_both_ends {
            return Poll::Ready(mailbox.value.take());
        }
        let _earlier = mailbox.waker.replace(waker.clone());
        drop(boxes);
        Poll::Pending
    }
}

struct Reader<T>(End<T>);

impl<T> Drop for Reader<T> {
    fn drop(&mut self) {
        let _waker = self.0.0.0.borrow_mut().all[self.0.1].waker.take();
    }
}

impl<T> Drop for End<T> {
    fn drop(&mut self) {
        let mut boxes = self.0.0.borrow_mut();
        let mailbox = &mut boxes.all[self.1];
        let (waker, is_first) = (mailbox.waker.take(), mem::take(&mut mailbox.has_both_ends));
        let _unread = if is_first { None } else { mailbox.value.take() };
        boxes.free.extend((!is_first).then_some(self.1));
        drop(boxes);
        waker.into_iter().for_each(Waker::wake);
    }
}

impl<T> Default for Mailboxes<T> {
    fn default() -> Self {
        Self(RefCell::new(Boxes { all: Vec::new(), free: Vec::new() }))
    }
}

impl<T> fmt::Debug for Mailboxes<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Mailboxes")
    }
}

impl<T> fmt::Debug for End<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("End")
    }
}
