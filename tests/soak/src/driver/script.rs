//! The body of every script.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

use corekit_game::prelude::*;

use super::Driver;
use super::actors::{Actor, Ping, enact};
use crate::op::{Home, Id, Op, Source};
use crate::trace::{Answer, Cue};

type Awaited<'a> = Pin<Box<dyn Future<Output = Option<u64>> + 'a>>;

/// Awaits one thing after another, until it chooses to stop or panic.
pub async fn act(actor: Actor, script: Script) {
    let (id, mut given) = (actor.id, None);
    while !actor.act(Cue::Resumed(given)) {
        let (wait, future) = actor.driver().begin_await(id, &script);
        given = match (wait, future) {
            (Some(wait), Some(future)) => script.timeout(wait, future).await,
            (None, Some(future)) => Some(future.await),
            (wait, None) => {
                script.wait(wait.expect("one or the other is chosen")).await;
                None
            }
        };
        actor.driver().bells.borrow_mut().remove(&id);
    }
}

impl Driver {
    fn begin_await<'a>(&self, id: Id, script: &'a Script) -> (Option<Wait>, Option<Awaited<'a>>) {
        let source = match self.below(8) {
            0 => Some(Source::Context),
            1 => Some(Source::Bell),
            2 => Some(Source::Next(self.new_id(), Home::Signal(self.below(2)))),
            3 | 4 => {
                Some(Source::Next(self.new_id(), Home::Handlers(self.below(2), self.target())))
            }
            _ => None,
        };
        let has_wait = source.is_none_or(|it| it != Source::Context && self.one_in(2));
        let (wait, mut future) = (has_wait.then(|| self.wait()), None);
        self.perform_as(Op::Await(id, wait, source), || {
            future = source.map(|source| self.future(id, source, script));
            Answer::Nothing
        });
        (wait, future)
    }

    fn future<'a>(&self, id: Id, source: Source, script: &'a Script) -> Awaited<'a> {
        let this = self.this.clone();
        let driver = move || this.upgrade().expect("scripts run in the driver's ticks");
        match source {
            Source::Next(_, Home::Signal(at)) => {
                let mut inbox = self.signals[at].listen();
                Box::pin(async move { inbox.next().await })
            }
            Source::Next(_, home @ Home::Handlers(0, _)) => self.next::<0>(home),
            Source::Next(_, home) => self.next::<1>(home),
            Source::Context => Box::pin(script.with(move |()| {
                enact(id, driver().improvise(id, Cue::Loan));
                Some(id)
            })),
            Source::Bell => {
                let mut is_first_poll = true;
                Box::pin(poll_fn(move |context| {
                    let earlier = driver().bells.borrow_mut().insert(id, context.waker().clone());
                    let is_rung = !std::mem::take(&mut is_first_poll) && earlier.is_none();
                    if is_rung { Poll::Ready(Some(id)) } else { Poll::Pending }
                }))
            }
        }
    }

    fn next<const TOPIC: usize>(&self, home: Home) -> Awaited<'static> {
        let mut inbox = self.handlers(home.target()).listen::<Ping<TOPIC>>();
        Box::pin(async move { Some(inbox.next().await?.value) })
    }
}
