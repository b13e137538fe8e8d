//! Signals as cheap fields of game objects, and their handles.

use allocation_counter::measure;
use carrot_signals::{Signal, SignalView};
use std::rc::Rc;

use crate::{Logged, heard, note};

#[derive(Default)]
struct World {
    enemies: Vec<Signal<u32, World>>,
    score: u32,
}

#[test]
fn an_unused_signal_is_one_word() {
    let sizes = [size_of::<Signal>(), size_of::<Signal<str>>(), size_of::<Signal<u32, World>>()];
    assert_eq!(sizes, [size_of::<usize>(); 3]);
}

#[test]
fn an_unused_signal_owns_no_heap_whatever_is_asked_of_it() {
    let (mut world, owner) = (World { enemies: vec![Signal::default()], score: 0 }, Rc::new(()));
    let used = measure(|| {
        let signal = Signal::<str>::new();
        signal.dispatch("anyone?");
        signal.sweep();
        signal.remove_bound(&owner);
        signal.clear();
        assert_eq!((signal.listener_count(), signal.handle_count()), (0, 1));
        Signal::dispatch_in(&mut world, |world| &world.enemies[0], &1);
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn a_signal_inside_the_context_survives_a_handler_that_despawns_it() {
    let mut world = World { enemies: vec![Signal::default()], score: 0 };
    world.enemies[0].add_with(|_, world| world.enemies.clear()).detach();
    world.enemies[0].add_with(|points, world| world.score += points).detach();
    let used = measure(|| Signal::dispatch_in(&mut world, |world| &world.enemies[0], &5));
    assert_eq!((world.enemies.len(), world.score, used.count_total), (0, 5, 0));
}

#[test]
fn a_clone_shares_the_signal_even_if_it_was_unused() {
    let (original, other) = (Logged::default(), Logged::default());
    assert!(original.ptr_eq(&original) && !original.ptr_eq(&other));
    let copy = original.clone();
    let _guard = copy.add_with(note("shared"));
    assert_eq!(heard(&original, &1), ["shared 1"]);
    assert!(original.ptr_eq(&copy) && !other.ptr_eq(&copy));
    assert_eq!(original.handle_count(), 2);
}

#[test]
fn borrowed_and_owned_views_subscribe_to_the_signal() {
    let signal = Logged::default();
    let (owned, borrowed): (_, &SignalView<_, _>) = (signal.view(), &signal);
    let _guards = [owned.add_with(note("owned")), borrowed.once_with(note("borrowed"))];
    assert_eq!(heard(&signal, &1), ["owned 1", "borrowed 1"]);
    assert_eq!(owned.listener_count(), 1);
}

#[test]
fn a_weak_handle_does_not_keep_the_signal_alive() {
    let signal = Signal::<()>::new();
    let weak = signal.downgrade();
    assert!(weak.clone().upgrade().unwrap().ptr_eq(&signal));
    drop(signal);
    assert!(weak.upgrade().is_none());
}

#[test]
fn a_signal_with_two_unlike_handlers_takes_one_allocation() {
    let (signal, [first, second]) = (carrot_signals::Signal::<usize>::new(), [1, 2]);
    let used = allocation_counter::measure(|| {
        signal.add(move |value| assert_ne!(*value, first)).detach();
        signal.add(move |value| assert!(*value < second)).detach();
    });
    // Call sites add to each handler, and another crate's feature can turn them on.
    let sites = 2 * size_of::<callback_list::Site>() as u64;
    assert!(used.count_total == 1 && used.bytes_total <= 208 + sites, "{used:?}");
}
