//! Scripts on futures' single-threaded executor.

use std::{
    cell::{Cell, RefCell},
    future::poll_fn,
    rc::Rc,
    task::{Poll, Waker},
};

use futures_executor::LocalPool;
use futures_task::LocalSpawn;
use harness::{Case, Counter, Peer};

/// That many tasks each count and then wait again, for ever. A step wakes and runs them all.
pub const POOL: Peer<u64> = ("futures LocalPool", waking);

/// A frame or an event, as the least that tasks can wait on: a list of wakers, and the latest value.
#[derive(Default)]
struct Occasion {
    times: Cell<u64>,
    amount: Cell<u64>,
    waiting: RefCell<Vec<Waker>>,
}

impl Occasion {
    async fn next(&self) -> u64 {
        let start = self.times.get();
        poll_fn(|task| {
            if self.times.get() > start {
                return Poll::Ready(self.amount.get());
            }
            self.waiting.borrow_mut().push(task.waker().clone());
            Poll::Pending
        })
        .await
    }

    fn happen(&self, amount: u64) {
        self.times.update(|times| times + 1);
        self.amount.set(amount);
        self.waiting.borrow_mut().drain(..).for_each(Waker::wake);
    }
}

fn waking(tasks: u64) -> Case {
    let (mut pool, occasion) = (LocalPool::new(), Rc::new(Occasion::default()));
    for _ in 0..tasks {
        let (occasion, counter) = (occasion.clone(), Counter::default());
        let task = async move {
            loop {
                counter.add(occasion.next().await);
            }
        };
        pool.spawner().spawn_local_obj(Box::new(task).into()).unwrap();
    }
    pool.run_until_stalled();
    Case::new(tasks, (pool, occasion), |(pool, occasion)| {
        occasion.happen(1);
        pool.run_until_stalled();
    })
}
