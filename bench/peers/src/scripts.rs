//! Scripts on futures' single-threaded executor.

use std::{
    cell::{Cell, RefCell},
    future::poll_fn,
    rc::Rc,
    task::{Poll, Waker},
};

use futures_executor::LocalPool;
use futures_task::LocalSpawn;

use crate::{Case, Counter, Peer};

/// That many tasks each count and then wait again, for ever. A step wakes and runs them all.
pub const POOL: Peer<u64> = ("futures LocalPool", waking);

/// A frame, as the least that tasks can wait on: a count and a list of wakers.
#[derive(Default)]
struct Frames {
    count: Cell<u64>,
    waiting: RefCell<Vec<Waker>>,
}

impl Frames {
    async fn next(&self) {
        let start = self.count.get();
        poll_fn(|task| {
            if self.count.get() > start {
                return Poll::Ready(());
            }
            self.waiting.borrow_mut().push(task.waker().clone());
            Poll::Pending
        })
        .await
    }

    fn advance(&self) {
        self.count.update(|count| count + 1);
        self.waiting.borrow_mut().drain(..).for_each(Waker::wake);
    }
}

fn waking(tasks: u64) -> Case {
    let (mut pool, frames) = (LocalPool::new(), Rc::new(Frames::default()));
    for _ in 0..tasks {
        let (frames, counter) = (frames.clone(), Counter::default());
        let task = async move {
            loop {
                frames.next().await;
                counter.add(1);
            }
        };
        pool.spawner().spawn_local_obj(Box::new(task).into()).unwrap();
    }
    pool.run_until_stalled();
    Case::new(tasks, (pool, frames), |(pool, frames)| {
        frames.advance();
        pool.run_until_stalled();
    })
}
