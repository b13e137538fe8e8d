//! Futures that the loop resumes in their own turn.

mod loans;
mod task;
mod waits;

use alloc::{boxed::Box, rc::Rc};
use core::{any::Any, cell::RefCell, fmt, future, pin::pin, task::Poll};

use callback_core::Context;
use callback_list::Site;

use crate::{
    Phase, Registration, TickService, Time, Wait,
    callbacks::AnyService,
    sleepers::{Alarm, Sleeper, Sleepers},
};
use loans::Loans;
pub(crate) use task::Scripts;
use task::Task;
use waits::{Deadline, Waits};

/// A running script's way to wait and to reach the context. See [`TickService::spawn`].
///
/// Only that script may await its futures.
pub struct Script<C: Context + ?Sized + 'static = ()>(Rc<State<Loans<C>>>);

/// What a script shares with the loop. Its alarm needs only the waits.
pub(crate) struct State<L: ?Sized = dyn Any> {
    pub waits: Waits,
    type_name: core::cell::Cell<&'static str>,
    loans: L,
}

impl<C: Context + ?Sized> TickService<C> {
    /// Runs `body` from the next tick, in the update phase, until it ends or its guard is dropped.
    ///
    /// It may await any future. While it is paused, blocked or locked, it is not resumed and its
    /// waits stand still, so gate it by a locker other than one that it holds. Dropping the guard drops the future, and so all that it holds.
    ///
    /// ```
    /// # use corekit_ticking::{Script, TickService};
    /// # use std::time::Duration;
    /// let (ticker, mut said) = (TickService::<Vec<&str>>::default(), Vec::new());
    /// let _scene = ticker.spawn(async |script: Script<Vec<&str>>| {
    ///     script.with(|said| said.push("Who's there?")).await;
    ///     script.wait(Duration::from_secs(2)).await;
    ///     script.with(|said| said.push("Come in")).await;
    /// });
    /// (0..30).for_each(|_| ticker.tick_with(Duration::from_millis(100), &mut said));
    /// assert_eq!(said, ["Who's there?", "Come in"]);
    /// ```
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn spawn<F: AsyncFnOnce(Script<C>) + 'static>(&self, body: F) -> Registration {
        let (site, script) = (Site::of(&body), self.new_script());
        let (type_name, state) = (core::any::type_name::<F>, script.0.clone());
        let body = RefCell::new(Box::pin(async move { body(script).await }) as _);
        self.add_task(Task { body, state }, type_name, site)
    }

    fn new_script(&self) -> Script<C> {
        let list = self.0.sleepers(Phase::Update);
        let scripts = list.rules.kind.scripts.get_or_init(Rc::default);
        let waits = Waits::new(&self.0.common, scripts);
        Script(Rc::new(State { waits, loans: Loans::new(scripts), type_name: Default::default() }))
    }

    fn add_task(&self, task: Task<C>, type_name: fn() -> &'static str, site: Site) -> Registration {
        let (list, state) = (self.0.sleepers(Phase::Update), task.state.clone());
        state.type_name.set(type_name());
        let (service, alarm) = (AnyService::new(task), Alarm::Script(state.clone()));
        let key = Sleepers::add(&list, Sleeper { service, alarm }, site, 0);
        state.waits.name(key);
        Registration::new(&list, key)
    }
}

impl<C: Context + ?Sized> Script<C> {
    /// Ends in the first later frame by whose end `wait` has passed, counting from this call.
    pub fn wait(&self, wait: impl Into<Wait>) -> impl Future<Output = ()> + Unpin + '_ {
        let deadline = self.0.waits.after(wait.into());
        future::poll_fn(move |context| self.0.waits.poll(&deadline, context.waker()))
    }

    /// What `future` gives, or `None` if `wait` passes first. If both end at once, `future` wins.
    ///
    /// ```
    /// # use corekit_ticking::Script;
    /// # use std::time::Duration;
    /// // `answer` might be `bus.next()`, which gives an `Option` of its own.
    /// async fn choose(script: &Script, answer: impl Future<Output = Option<usize>>) -> usize {
    ///     script.timeout(Duration::from_secs(10), answer).await.flatten().unwrap_or(0)
    /// }
    /// ```
    pub fn timeout<F: IntoFuture>(
        &self,
        wait: impl Into<Wait>,
        future: F,
    ) -> impl Future<Output = Option<F::Output>> {
        let (deadline, future) = (self.0.waits.after(wait.into()), future.into_future());
        async move {
            let mut future = pin!(future);
            future::poll_fn(|context| match future.as_mut().poll(context) {
                Poll::Ready(output) => Poll::Ready(Some(output)),
                Poll::Pending => self.0.waits.poll(&deadline, context.waker()).map(|()| None),
            })
            .await
        }
    }

    /// Lends the context to `body`, and gives what that returns, all in the same frame.
    ///
    /// `body` cannot borrow from the script: `move` what it needs.
    pub async fn with<R: 'static>(&self, body: impl FnOnce(&mut C::Of<'_>) -> R + 'static) -> R {
        self.0.waits.assert_own_turn();
        self.0.loans.lend(body, |waker| self.0.waits.note_waker(Deadline::PASSED, waker)).await
    }

    /// The frame that is under way.
    pub fn time(&self) -> Time {
        self.0.waits.common.clock.borrow().time
    }
}

impl<C: Context + ?Sized> fmt::Debug for Script<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Script")
    }
}
