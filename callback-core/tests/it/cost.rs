//! How much work an operation does, counted in visits to callbacks.

use std::cell::Cell;
use std::rc::Rc;

use callback_core::callback::{self, Callback, Outcome, Owner};
use callback_core::storage::{Key, Slab};
use callback_core::{Doomed, Latch, List, Site, Source, Subscription};

type Handlers = List<(), Vec<usize>, true>;

const MANY: usize = 2000;

thread_local! {
    static VISITS: Cell<usize> = const { Cell::new(0) };
}

/// Counts how often it is asked for its owner.
struct Watched<F>(F);

impl<F: Callback<(), Vec<usize>>> Callback<(), Vec<usize>> for Watched<F> {
    fn call(&self, value: &(), log: &mut Vec<usize>) -> Outcome {
        self.0.call(value, log)
    }

    fn owner(&self) -> Option<Owner> {
        VISITS.set(VISITS.get() + 1);
        self.0.owner()
    }
}

fn bind(list: &Rc<Handlers>, owner: &Rc<usize>) -> Subscription {
    let note = |owner: &usize, _: &(), log: &mut Vec<usize>| log.push(*owner);
    list.add(Site::of(&note), Watched(callback::bound(owner, note)))
}

fn unbind(list: &Handlers, owner: &Rc<usize>) {
    list.remove_all(Doomed::BoundTo(Rc::as_ptr(owner).cast()));
}

fn heard(list: &Handlers) -> Vec<usize> {
    let mut log = Vec::new();
    list.dispatch(&(), &mut log);
    log
}

#[test]
fn removing_each_owner_in_turn_does_not_pass_all_the_others() {
    let (list, owners) = (Handlers::new(Rc::default()), Vec::from_iter((0..MANY).map(Rc::new)));
    owners.iter().chain(&owners).for_each(|owner| bind(&list, owner).detach());
    VISITS.set(0);
    owners.iter().filter(|owner| ***owner != 7).for_each(|owner| unbind(&list, owner));
    assert_eq!(heard(&list), [7, 7]);
    assert!(VISITS.get() <= 2 * MANY, "{VISITS:?}");
}

#[test]
fn owners_are_still_found_after_many_have_come_and_gone() {
    let (list, resident) = (Handlers::new(Rc::default()), Rc::new(0));
    (0..100).for_each(|_| bind(&list, &resident).detach());
    for number in 1..MANY {
        let (owner, bystander) = (Rc::new(number), Rc::new(number));
        // Leaves a stale key under `owner`, whose id the bystander then takes.
        drop(bind(&list, &owner));
        let kept = bind(&list, &bystander);
        let removed = bind(&list, &owner).with_priority(-1);
        unbind(&list, &owner);
        assert_eq!((kept.is_active(), removed.is_active()), (true, false));
    }
    assert_eq!(heard(&list), [0; 100]);
    assert!(VISITS.get() < 10 * MANY, "{VISITS:?}");
}

#[test]
fn an_owner_is_removed_from_a_long_list_while_its_callbacks_wait_to_join() {
    let (list, resident) = (Handlers::new(Rc::default()), Rc::new(0));
    (0..100).for_each(|_| bind(&list, &resident).detach());
    let (inner, owners) = (list.clone(), [1, 2, 3].map(Rc::new));
    let [first, second, kept] = owners.clone();
    let churn = move |_: &(), _: &mut Vec<usize>| {
        for owner in [first, second] {
            [&owner, &kept].into_iter().for_each(|it| bind(&inner, it).detach());
            unbind(&inner, &owner);
        }
    };
    list.add(Site::of(&churn), callback::once(churn)).detach();
    heard(&list);
    unbind(&list, &resident);
    assert_eq!(heard(&list), [3, 3]);
}

#[test]
fn a_gate_stops_visiting_members_that_are_gone() {
    struct Emptied(Cell<bool>);

    impl Source for Emptied {
        fn contains(&self, _: Key) -> bool {
            !self.0.get()
        }

        fn remove(&self, _: Key) {}

        fn block(&self, keys: &[Key], _: bool) {
            VISITS.set(VISITS.get() + keys.len());
        }
    }

    let (source, latch, mut keys) =
        (Rc::new(Emptied(false.into())), Latch::default(), Slab::default());
    for _ in 0..MANY {
        Subscription::new(Rc::<Emptied>::downgrade(&source), keys.insert(()))
            .gated_by(&latch)
            .detach();
    }
    let visits = |turns: usize| {
        (0..turns).for_each(|_| latch.set_closed(!latch.is_closed()));
        VISITS.take()
    };
    assert_eq!(visits(300), 300 * MANY);
    source.0.set(true);
    visits(300);
    assert_eq!(visits(2), 0);
}
