#![cfg(feature = "scripts")]

use std::cell::Cell;
use std::future::{pending, poll_fn};
use std::rc::Rc;
use std::task::Poll;

use allocation_counter::measure;
use corekit_ticking::{Script, TickService, Wait};
use futures_channel::oneshot;
use futures_util::{StreamExt, stream::FuturesUnordered};

use crate::support::{Rig, World, ms, named};

async fn say(script: &Script<World>, line: impl ToString) {
    let line = line.to_string();
    script.with(|world| world.log.push(line)).await;
}

fn say_after(rig: &Rig, wait: impl Into<Wait>) -> corekit_ticking::Registration {
    let wait = wait.into();
    rig.ticker.spawn(async move |script| {
        script.wait(wait).await;
        say(&script, "done").await;
    })
}

#[test]
fn a_script_starts_in_the_next_tick_and_runs_in_its_own_turn() {
    let mut rig = Rig::default();
    rig.add(named("before"));
    let script = rig.ticker.spawn(async |script| {
        let lines = script.with(|world| world.log.len()).await;
        say(&script, lines).await;
        script.wait(ms(0)).await;
        say(&script, script.time().frame()).await;
    });
    rig.add(named("after"));
    rig.once(|tick| {
        tick.ticker().spawn(async |script| say(&script, "new").await).with_priority(-1).detach()
    });
    assert_eq!(rig.frame(16), ["before", "1", "after"]);
    assert_eq!(rig.frame(16), ["new", "before", "2", "after"]);
    assert_eq!((script.is_active(), rig.ticker.len()), (false, 2));
}

#[test]
fn waits_follow_the_scale_and_only_real_time_goes_on_in_a_pause() {
    let mut rig = Rig::default();
    let _scripts =
        [ms(20).into(), Wait::RealTime(ms(20)), Wait::Frames(1)].map(|it| say_after(&rig, it));
    rig.ticker.set_time_scale(0.5).unwrap();
    rig.ticker.set_paused(true);
    assert_eq!(rig.calls([10, 9, 1, 100]), [0, 0, 1, 0]);
    rig.ticker.set_paused(false);
    assert_eq!(rig.calls([20, 19, 1]), [1, 0, 1]);
}

#[test]
fn a_blocked_script_is_not_resumed_and_its_wait_stands_still() {
    let (mut rig, (sender, receiver)) = (Rig::default(), oneshot::channel::<&str>());
    let woken = rig.ticker.spawn(async |script| say(&script, receiver.await.unwrap()).await);
    let waiting = say_after(&rig, ms(30));
    rig.calls([5, 10]);
    let blocks = [woken.block(), waiting.block()];
    sender.send("woken").unwrap();
    assert_eq!(rig.calls([100; 3]), [0; 3]);
    drop(blocks);
    assert_eq!([rig.frame(14), rig.frame(1)], [["woken"], ["done"]]);
}

#[test]
fn a_timeout_gives_the_value_from_another_thread_or_none() {
    let (mut rig, (sender, receiver)) = (Rig::default(), oneshot::channel());
    let _script = rig.ticker.spawn(async |script| {
        say(&script, format!("{:?}", script.timeout(ms(50), receiver).await)).await;
        let late = script.timeout(Wait::RealTime(ms(50)), script.wait(ms(60))).await;
        say(&script, format!("{late:?}")).await;
    });
    assert_eq!(rig.calls([10, 10]), [0, 0]);
    std::thread::spawn(|| sender.send(7)).join().unwrap().unwrap();
    assert_eq!([rig.frame(10), rig.frame(49), rig.frame(1)].concat(), ["Some(Ok(7))", "None"]);
}

#[test]
fn dropping_the_guard_drops_the_future_even_from_inside_it() {
    let (mut rig, held) = (Rig::default(), Rc::new(()));
    let [first, second] = [held.clone(), held.clone()];
    let waiting = rig.ticker.spawn(async move |_| drop((pending::<()>().await, first)));
    let cancelled = rig.ticker.spawn(async move |script| {
        let _held = second;
        script.with(|world| world.registrations.clear()).await;
        say(&script, "too late").await;
    });
    rig.world.registrations.extend([waiting, cancelled]);
    assert!(rig.frame(16).is_empty());
    assert_eq!((Rc::strong_count(&held), rig.ticker.len()), (1, 0));
}

#[test]
fn a_panic_ends_the_script_and_is_a_fault_and_the_others_run() {
    let (mut rig, (faults, reported)) = (Rig::default(), std::sync::mpsc::channel());
    rig.ticker.set_fault_hook(move |fault| faults.send(fault.to_string()).unwrap());
    let scripts = [
        rig.ticker.spawn(async |_| panic!("own")),
        rig.ticker.spawn(async |script| script.with(|_| panic!("lent")).await),
    ];
    rig.add(named("fine"));
    assert_eq!(rig.calls([16, 16]), [1, 1]);
    assert!(!scripts.iter().any(|script| script.is_active()));
    let faults = Vec::from_iter(reported.try_iter());
    assert!(matches!(&faults[..], [own, lent] if own.ends_with("own") && lent.ends_with("lent")));
    assert!(faults[0].contains("a_panic_ends_the_script"), "{faults:?}");
}

#[test]
fn waits_and_loans_work_inside_a_combinator_with_wakers_of_its_own() {
    let (mut rig, polls) = (Rig::default(), Rc::new(Cell::new(0)));
    let counted = polls.clone();
    let _script = rig.ticker.spawn(async move |script| {
        let line = async |millis: u64| {
            script.wait(ms(millis)).await;
            say(&script, millis).await;
        };
        let mut lines = FuturesUnordered::from_iter([300, 100, 200].map(line)).count();
        poll_fn(|context| {
            counted.update(|polls| polls + 1);
            std::pin::Pin::new(&mut lines).poll(context)
        })
        .await;
    });
    assert_eq!(Vec::from_iter((0..=300).flat_map(|_| rig.frame(1))), ["100", "200", "300"]);
    assert!(rig.ticker.is_empty() && polls.get() < 20, "{polls:?}");
}

#[test]
fn waiting_scripts_are_not_polled_and_running_ones_do_not_allocate() {
    let (ticker, polls, mut total) = (TickService::<u32>::default(), Rc::new(Cell::new(0)), 0);
    for _ in 0..1000 {
        let polls = polls.clone();
        let count = poll_fn(move |_| {
            polls.update(|polls| polls + 1);
            Poll::<()>::Pending
        });
        ticker.spawn(async |script| _ = script.timeout(ms(3_600_000), count).await).detach();
    }
    let _busy = ticker.spawn(async |script| {
        for round in 0.. {
            script.with(move |total| *total = round).await;
            script.wait(Wait::Frames(1)).await;
            let mut is_first = true;
            poll_fn(|context| {
                context.waker().wake_by_ref();
                if std::mem::take(&mut is_first) { Poll::Pending } else { Poll::Ready(()) }
            })
            .await;
        }
    });
    let mut frames = || (0..100).for_each(|_| ticker.tick_with(ms(16), &mut total));
    frames();
    assert_eq!((measure(frames).count_total, polls.get()), (0, 1000));
    assert_eq!(total, 99);
}
