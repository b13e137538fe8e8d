//! Futures that the loop resumes in their own turn.

mod loans;
mod task;
mod waits;
mod waker;

use alloc::{boxed::Box, rc::Rc};
use core::{
    any::{Any, type_name},
    cell::{Cell, RefCell},
    fmt, future,
    pin::{Pin, pin},
    task::Poll,
    time::Duration,
};

use callback_core::Context;
use callback_list::Site;

use crate::{
    Phase, Registration, TickService, Time, Wait,
    alarm::Instant,
    callbacks::AnyService,
    sleepers::{Alarm, Sleeper, Sleepers},
};
use loans::Loans;
pub(crate) use task::Scripts;
use task::Task;
use waits::Waits;
use waker::ScriptWaker;

/// A running script's way to wait and to reach the context. See [`TickService::spawn`].
///
/// Only that script may await its futures.
pub struct Script<C: Context + ?Sized + 'static = ()>(Rc<State<Loans<C>>>);

/// What a script shares with the loop. Its alarm needs only the waits.
pub(crate) struct State<L: ?Sized = dyn Any> {
    pub waits: Waits,
    type_name: &'static str,
    /// The moment at which an `until` last ended.
    met_at: Cell<(u64, u64)>,
    loans: L,
}

impl<C: Context + ?Sized> TickService<C> {
    /// Runs `body` from the next tick, in the update phase, until it ends or its guard is dropped.
    ///
    /// Its time counts from this call. While it is paused, blocked or locked, it is not resumed and its
    /// waits stand still, so gate it by a locker other than one that it holds. Dropping the guard drops
    /// the future, and so all that it holds.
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
        self.spawn_in(Phase::Update, body)
    }

    /// [`spawn`](Self::spawn), in any phase. In the fixed phase a script sees the same steps, and so
    /// does the same, at any frame rate.
    #[cfg_attr(any(feature = "call-sites", feature = "tracing"), track_caller)]
    pub fn spawn_in<F: AsyncFnOnce(Script<C>) + 'static>(
        &self,
        phase: Phase,
        body: F,
    ) -> Registration {
        let (site, script) = (Site::of(&body), self.new_script(phase, type_name::<F>()));
        let state = script.0.clone();
        let body = RefCell::new(Box::pin(async move { body(script).await }) as _);
        self.add_task(phase, Task { body, state }, site)
    }

    fn new_script(&self, phase: Phase, type_name: &'static str) -> Script<C> {
        let list = self.0.sleepers(phase);
        let scripts = list.rules.kind.scripts.get_or_init(Rc::default);
        let waker = ScriptWaker::new(scripts.woken.clone());
        let waits = Waits::new(&self.0.common, phase == Phase::Fixed, waker);
        Script(Rc::new(State {
            waits,
            type_name,
            met_at: Cell::default(),
            loans: Loans::new(scripts),
        }))
    }

    fn add_task(&self, phase: Phase, task: Task<C>, site: Site) -> Registration {
        let (list, state) = (self.0.sleepers(phase), task.state.clone());
        let (service, alarm) = (AnyService::new(task), Alarm::Script(state.clone()));
        let key = Sleepers::add(&list, Sleeper { service, alarm }, site, 0);
        state.waits.waker.start(key);
        Registration::new(&list, key)
    }
}

impl<C: Context + ?Sized> Script<C> {
    /// Ends once `wait` has passed. One that begins as another ends counts from that one's deadline, so
    /// a loop keeps its beat, and catches up within a frame. A wait of zero lasts until the next turn.
    pub fn wait(&self, wait: impl Into<Wait>) -> impl Future<Output = ()> + Unpin + '_ {
        self.0.waits.after(wait.into())
    }

    /// Ends when game time [has reached](Time::elapsed) `deadline`, which may be at once. A
    /// script whose deadline is kept in the world can go on after a load.
    pub fn wait_until(&self, deadline: Duration) -> impl Future<Output = ()> + Unpin + '_ {
        self.0.waits.until(deadline.as_nanos() as Instant)
    }

    /// Ends when `holds` does. It is asked once in each of the script's turns, from this one.
    pub async fn until(&self, mut holds: impl FnMut(&mut C::Of<'_>) -> bool + 'static) {
        let next_turn = || self.wait(Wait::RealTime(Duration::ZERO));
        // A loop around one that holds must not spin.
        if self.0.met_at.get() == self.0.waits.moment() {
            next_turn().await;
        }
        while let Some(again) = self.with(move |context| (!holds(context)).then_some(holds)).await {
            holds = again;
            next_turn().await;
        }
        self.0.met_at.set(self.0.waits.moment());
    }

    /// Awaits a future that never wakes its caller, as macroquad's do not, by polling it in each turn.
    pub async fn poll_each_turn<F: IntoFuture>(&self, future: F) -> F::Output {
        let mut future = pin!(future.into_future());
        future::poll_fn(|context| {
            let poll = future.as_mut().poll(context);
            if poll.is_pending() {
                context.waker().wake_by_ref();
            }
            poll
        })
        .await
    }

    /// What `future` gives, or `None` if `wait` passes first. If both end at once, `future` wins.
    ///
    /// ```
    /// # use corekit_ticking::Script;
    /// # use std::time::Duration;
    /// // `answer` might be `answers.next()`, which gives an `Option` of its own.
    /// async fn choose(script: &Script, answer: impl Future<Output = Option<usize>>) -> usize {
    ///     script.timeout(Duration::from_secs(10), answer).await.flatten().unwrap_or(0)
    /// }
    /// ```
    pub fn timeout<F: IntoFuture>(
        &self,
        wait: impl Into<Wait>,
        future: F,
    ) -> impl Future<Output = Option<F::Output>> {
        let (mut deadline, future) = (self.0.waits.after(wait.into()), future.into_future());
        async move {
            let mut future = pin!(future);
            future::poll_fn(|context| match future.as_mut().poll(context) {
                Poll::Ready(output) => Poll::Ready(Some(output)),
                // It may need only the context to end.
                Poll::Pending if self.0.loans.is_any_waiting() => {
                    context.waker().wake_by_ref();
                    Poll::Pending
                }
                Poll::Pending => Pin::new(&mut deadline).poll(context).map(|()| None),
            })
            .await
        }
    }

    /// Lends the context to `body`, and gives what that returns, all in the same frame.
    ///
    /// `body` cannot borrow from the script: `move` what it needs.
    pub async fn with<R: 'static>(&self, body: impl FnOnce(&mut C::Of<'_>) -> R + 'static) -> R {
        self.0.waits.assert_own_turn();
        self.0.loans.lend(body, &self.0.waits.waker).await
    }

    /// The frame or step that is under way, with `elapsed` at the moment that the script has reached.
    pub fn time(&self) -> Time {
        self.0.waits.time()
    }
}

impl<C: Context + ?Sized> fmt::Debug for Script<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Script")
    }
}
