//! The usage examples of the Unity package, with the same outcomes.

use std::cell::Cell;
use std::rc::Rc;

use carrot_signals::{Signal, Subscription};

use crate::{Logged, heard, note};

#[test]
fn a_typed_signal_is_heard_until_unsubscribed() {
    let health_changed = Logged::default();
    let bar = health_changed.add_with(note("health"));
    assert_eq!(heard(&health_changed, &100), ["health 100"]);
    assert_eq!(heard(&health_changed, &75), ["health 75"]);
    bar.unsubscribe();
    assert!(heard(&health_changed, &50).is_empty());
}

#[test]
fn a_signal_needs_no_payload() {
    let (game_over, is_over): (Signal, _) = (Signal::new(), Rc::new(Cell::new(false)));
    let seen = is_over.clone();
    let _credits = game_over.add(move |()| seen.set(true));
    game_over.dispatch(&());
    assert!(is_over.get());
}

#[test]
fn a_health_bar_follows_an_enemy_while_it_is_enabled() {
    #[derive(Default)]
    struct Enemy {
        damage_taken: u32,
        on_damaged: Logged,
        on_death: Logged<()>,
    }

    impl Enemy {
        fn take_damage(&mut self, amount: u32) -> Vec<String> {
            self.damage_taken += amount;
            let mut log = heard(&self.on_damaged, &amount);
            if self.damage_taken >= 100 {
                self.on_death.dispatch_with(&(), &mut log);
            }
            log
        }
    }

    let mut enemy = Enemy::default();
    let bar = [
        enemy.on_damaged.add_with(note("redraw")),
        enemy.on_death.once_with(|(), log| log.push("hide".into())),
    ];
    assert_eq!(enemy.take_damage(60), ["redraw 60"]);
    assert_eq!(enemy.take_damage(40), ["redraw 40", "hide"]);
    assert_eq!(enemy.take_damage(5), ["redraw 5"]);
    drop(bar);
    assert!(enemy.take_damage(5).is_empty());
}

#[test]
fn a_handler_is_removed_by_its_owner_in_place_of_its_identity() {
    let (signal, hud) = (Logged::default(), Rc::new("hud"));
    signal.add_bound_with(&hud, |name, value, log| note(name)(value, log)).detach();
    assert_eq!(heard(&signal, &1), ["hud 1"]);
    signal.remove_bound(&hud);
    assert!(heard(&signal, &2).is_empty());
}

#[test]
fn clear_removes_every_handler() {
    let signal = Logged::default();
    let _guards = [signal.add_with(note("every")), signal.once_with(note("once"))];
    signal.clear();
    assert_eq!((signal.listener_count(), heard(&signal, &1)), (0, vec![]));
}

#[test]
fn a_once_handler_hears_only_the_first_dispatch() {
    let ready = Logged::default();
    ready.once_with(note("ready")).detach();
    assert_eq!(heard(&ready, &1), ["ready 1"]);
    assert!(heard(&ready, &2).is_empty());
}

#[test]
fn a_once_handler_can_be_cancelled_before_it_runs() {
    let ready = Logged::default();
    ready.once_with(note("ready")).unsubscribe();
    assert!(heard(&ready, &1).is_empty());
}

#[test]
fn a_late_joiner_hears_the_next_dispatch() {
    let signal = Logged::<str>::default();
    let view = signal.view();
    let _first = signal.add_with(move |text, log| {
        log.push(format!("first: {text}"));
        view.add_with(|text, log| log.push(format!("late: {text}"))).detach();
    });
    assert_eq!(heard(&signal, "hello"), ["first: hello"]);
    assert_eq!(heard(&signal, "world"), ["first: world", "late: world"]);
}

#[test]
fn a_handler_that_removes_itself_does_not_disturb_the_next() {
    let (signal, guard) = (Logged::default(), Rc::<Cell<Subscription>>::default());
    let own = guard.clone();
    guard.set(signal.add_with(move |_, log| {
        log.push("leaving".into());
        own.take().unsubscribe();
    }));
    let _second = signal.add_with(note("second"));
    assert_eq!(heard(&signal, &1), ["leaving", "second 1"]);
    assert_eq!(heard(&signal, &2), ["second 2"]);
}

#[test]
fn the_listener_count_falls_when_a_once_handler_has_run() {
    let signal = Signal::<i32>::new();
    let _guards = [signal.add(|_| {}), signal.once(|_| {})];
    assert_eq!(signal.listener_count(), 2);
    signal.dispatch(&0);
    assert_eq!(signal.listener_count(), 1);
}
