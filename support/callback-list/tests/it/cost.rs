//! How much work an operation does, counted in visits to callbacks.

use std::cell::Cell;
use std::rc::Rc;

use callback_core::{GateOwner, Key, Source, Subscription};
use callback_list::{About, AnyRef, Callback, Handler, Item, Outcome, Which, handler::AnyValue};

use crate::scene::{Hub, Ping, Scene, logging_owner, scenes};

const MANY: usize = 2000;

thread_local! {
    static VISITS: Cell<usize> = const { Cell::new(0) };
}

/// Counts how often it is asked about its owner.
struct Watched(Handler<Scene>);

impl Item for Watched {
    fn about(&self) -> About<'_> {
        VISITS.set(VISITS.get() + 1);
        self.0.about()
    }
}

impl Callback<AnyValue<Scene>> for Watched {
    fn call(&self, ping: AnyRef, scene: &mut Scene) -> Outcome {
        self.0.call(ping, scene)
    }
}

fn owner(number: usize) -> Rc<str> {
    number.to_string().into()
}

fn bind(list: &Hub, owner: &Rc<str>) -> Subscription {
    list.subscribe(Handler::new(Watched(logging_owner(owner))))
}

fn unbind(list: &Hub, owner: &Rc<str>) {
    list.remove_all(Which::bound_to(owner));
}

fn heard(list: &Hub) -> Vec<usize> {
    let mut scene = Scene { hub: list.clone(), log: Vec::new(), guards: Vec::new() };
    scene.fire(0);
    scene.log.iter().map(|owner| owner.parse().unwrap()).collect()
}

fn new_list() -> Hub {
    scenes().next().unwrap().hub
}

#[test]
fn removing_each_owner_in_turn_does_not_pass_all_the_others() {
    let (list, owners) = (new_list(), Vec::from_iter((0..MANY).map(owner)));
    owners.iter().chain(&owners).for_each(|owner| bind(&list, owner).detach());
    VISITS.set(0);
    owners.iter().filter(|owner| &***owner != "7").for_each(|owner| unbind(&list, owner));
    assert_eq!(heard(&list), [7, 7]);
    assert!(VISITS.get() <= 2 * MANY, "{VISITS:?}");
}

#[test]
fn owners_are_still_found_after_many_have_come_and_gone() {
    let (list, resident) = (new_list(), owner(0));
    (0..100).for_each(|_| bind(&list, &resident).detach());
    for number in 1..MANY {
        let (owner, bystander) = (owner(number), owner(number));
        // Leaves a stale key under `owner`.
        drop(bind(&list, &owner));
        let kept = bind(&list, &bystander);
        let removed = bind(&list, &owner).with_priority(-1);
        unbind(&list, &owner);
        assert_eq!((kept.is_active(), removed.is_active()), (true, false));
    }
    assert_eq!(heard(&list), [0; 100]);
    assert!(VISITS.get() < 13 * MANY, "{VISITS:?}");
}

#[test]
fn an_owner_is_removed_from_a_long_list_while_its_callbacks_wait_to_join() {
    let (list, resident) = (new_list(), owner(0));
    (0..100).for_each(|_| bind(&list, &resident).detach());
    let (inner, owners) = (list.clone(), [1, 2, 3].map(owner));
    let [first, second, kept] = owners.clone();
    let churn = move |_: &Ping, _: &mut Scene| {
        for owner in [first, second] {
            [&owner, &kept].into_iter().for_each(|it| bind(&inner, it).detach());
            unbind(&inner, &owner);
        }
    };
    list.once(churn).detach();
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

    let (source, gate) = (Rc::new(Emptied(false.into())), GateOwner::default());
    for serial in 0..MANY as u64 {
        Subscription::new(Rc::<Emptied>::downgrade(&source), Key::new(serial))
            .gated_by(&gate)
            .detach();
    }
    let visits = |turns: usize| {
        (0..turns).for_each(|_| gate.set_closed(!gate.is_closed()));
        VISITS.take()
    };
    assert_eq!(visits(300), 300 * MANY);
    source.0.set(true);
    visits(300);
    assert_eq!(visits(2), 0);
}
