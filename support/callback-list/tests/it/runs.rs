//! Changes that take a short way when callbacks of one type stand together.

use allocation_counter::measure;
use callback_core::{GateOwner, Subscription, unwind::Finally};

use crate::scene::{Hub, Scene, scenes};

fn add(hub: &Hub, number: usize) -> Subscription {
    hub.add(move |_, scene| scene.log.push(number.to_string()))
}

fn line(numbers: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(" ")
}

#[test]
fn a_gate_leaves_other_blocks_and_other_callbacks_alone() {
    for mut scene in scenes() {
        let gate = GateOwner::default();
        let guards = (0..200).map(|number| match add(&scene.hub, number) {
            guard if number % 50 == 9 => guard,
            guard => guard.gated_by(&gate),
        });
        let mut guards = Vec::from_iter(guards);
        let _blocks = [0, 30, 63, 64].map(|number| guards[number].block());
        guards[100] = Subscription::default();
        gate.set_closed(true);
        assert_eq!(scene.heard(0), "9 59 109 159");
        gate.set_closed(false);
        assert_eq!(scene.heard(0), line((0..200).filter(|it| ![0, 30, 63, 64, 100].contains(it))));
    }
}

#[test]
fn runs_that_thin_out_merge_in_order_with_their_blocks_and_without_allocating() {
    for mut scene in scenes() {
        let mut guards = Vec::from_iter((0..1000).map(|number| Some(add(&scene.hub, number))));
        let _blocks = [70, 500, 990].map(|number| guards[number].as_ref().unwrap().block());
        let thin = || (0..1000).filter(|it| it % 10 > 0).for_each(|it| guards[it] = None);
        assert_eq!(measure(thin).count_total, 0);
        let kept = (0..1000).step_by(10).filter(|it| ![70, 500, 990].contains(it));
        assert_eq!(scene.heard(0), line(kept));
    }
}

#[test]
fn the_drop_of_a_member_may_add_remove_and_fire() {
    type OnDrop = Finally<Box<dyn FnMut()>>;

    fn add_owning(hub: &Hub, number: usize, owned: Option<OnDrop>) -> Subscription {
        hub.add(move |_, scene| {
            let _owned = &owned;
            scene.log.push(number.to_string());
        })
    }

    // The member at 64 is alone in its run.
    for (mut scene, last) in scenes().zip([20, 64]).chain(scenes().zip([64, 20])) {
        let mut guards = Vec::from_iter((0..last).map(|it| add_owning(&scene.hub, it, None)));
        let (hub, mut victim) = (scene.hub.clone(), Some(guards.remove(3)));
        let expected = line((0..last).filter(|it| *it != 3).chain([99]));
        let mut inner = Scene { hub: hub.clone(), log: Vec::new(), guards: Vec::new() };
        let wanted = expected.clone();
        let on_drop = move || {
            add_owning(&hub, 99, None).detach();
            drop(victim.take());
            assert_eq!(inner.heard(0), wanted);
        };
        drop(add_owning(&scene.hub, last, Some(Finally(Box::new(on_drop)))));
        assert_eq!((scene.heard(0), scene.hub.len()), (expected, last));
    }
}
