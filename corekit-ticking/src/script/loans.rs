//! Lending the context to a script. A future cannot be handed a borrow, so it leaves a closure for
//! the loop to call, and is polled again straight after.

use alloc::rc::Rc;
use core::{
    any::TypeId,
    cell::{Cell, RefCell},
    future,
    task::{Poll, Waker},
};

use callback_core::{Context, unwind::Finally};
use smallvec::SmallVec;

use super::{Scripts, waker::ScriptWaker};

trait Borrower<C: Context + ?Sized> {
    fn call(&self, context: &mut C::Of<'_>);
}

struct Loan<F, R> {
    body: Cell<Option<F>>,
    result: Cell<Option<R>>,
    waker: Cell<Option<Waker>>,
}

impl<C: Context + ?Sized, F: FnOnce(&mut C::Of<'_>) -> R, R> Borrower<C> for Loan<F, R> {
    fn call(&self, context: &mut C::Of<'_>) {
        self.result.set(self.body.take().map(|body| body(context)));
        self.waker.take().into_iter().for_each(Waker::wake);
    }
}

/// One script's requests for the context.
pub(super) struct Loans<C: Context + ?Sized> {
    waiting: RefCell<SmallVec<[Rc<dyn Borrower<C>>; 1]>>,
    scripts: Rc<Scripts>,
}

impl<C: Context + ?Sized> Loans<C> {
    pub fn new(scripts: &Rc<Scripts>) -> Self {
        Self { waiting: RefCell::default(), scripts: scripts.clone() }
    }

    pub async fn lend<F, R: 'static>(&self, body: F, own: &ScriptWaker) -> R
    where
        F: FnOnce(&mut C::Of<'_>) -> R + 'static,
    {
        let (loan, spares) = (self.spare::<F, R>(), &self.scripts.spare_loans);
        let _done = Finally(|| {
            // A loan that was given up is still waiting, and so cannot be used again.
            let (body, _rest) = (loan.body.take(), (loan.result.take(), loan.waker.take()));
            if body.is_none() {
                spares
                    .borrow_mut()
                    .entry(TypeId::of::<Loan<F, R>>())
                    .or_default()
                    .push(loan.clone());
            }
        });
        loan.body.set(Some(body));
        self.waiting.borrow_mut().push(loan.clone());
        future::poll_fn(|context| {
            loan.result.take().map(Poll::Ready).unwrap_or_else(|| {
                loan.waker.set(own.unless_own(context.waker()));
                Poll::Pending
            })
        })
        .await
    }

    fn spare<F: 'static, R: 'static>(&self) -> Rc<Loan<F, R>> {
        let mut spares = self.scripts.spare_loans.borrow_mut();
        let spare = spares.get_mut(&TypeId::of::<Loan<F, R>>()).and_then(|spares| spares.pop());
        let new = || {
            Rc::new(Loan { body: Cell::new(None), result: Cell::new(None), waker: Cell::new(None) })
        };
        spare.and_then(|spare| spare.downcast().ok()).unwrap_or_else(new)
    }

    #[inline]
    pub fn is_any_waiting(&self) -> bool {
        !self.waiting.borrow().is_empty()
    }

    /// Calls the closure that has waited longest. Returns whether there was one.
    #[inline]
    pub fn grant(&self, context: &mut C::Of<'_>) -> bool {
        let next = self.is_any_waiting().then(|| self.waiting.borrow_mut().remove(0));
        next.map(|borrower| borrower.call(context)).is_some()
    }
}
