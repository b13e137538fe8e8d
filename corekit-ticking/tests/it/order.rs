use corekit_ticking::{Schedule, Tick};

use crate::support::{Named, Rig, World, ms, named, timed};

#[test]
fn services_run_by_ascending_priority_then_in_registration_order() {
    let mut rig = Rig::default();
    for (name, priority) in [("last", i32::MAX), ("b", 0), ("first", i32::MIN), ("a", -1)] {
        rig.add(Named::<0>(name.into(), priority, Schedule::UPDATE));
    }
    rig.add(Named::<1>("c".into(), 0, Schedule::UPDATE));
    rig.add(named("d"));
    assert_eq!(rig.frame(16), ["first", "a", "b", "c", "d", "last"]);
}

#[test]
fn priority_is_read_only_at_registration() {
    let mut rig = Rig::default();
    ["a", "b"].into_iter().for_each(|name| rig.add(named(name)));
    rig.world.registrations[0].with(|a: &mut Named| a.1 = 9).unwrap();
    assert_eq!(rig.frame(16), ["a", "b"]);
}

#[test]
fn a_new_priority_puts_a_service_last_there_from_the_next_tick() {
    let mut rig = Rig::default();
    rig.once(|tick| tick.context.registrations[0].set_priority(1));
    rig.add(named("mover"));
    rig.add(Named::<0>("resident".into(), 1, Schedule::UPDATE));
    assert_eq!(rig.frame(16), ["mover", "resident"]);
    assert_eq!(rig.frame(16), ["resident", "mover"]);
    rig.world.registrations[1].set_priority(1);
    assert_eq!(rig.frame(16), ["mover", "resident"]);
}

#[test]
fn a_frame_is_fixed_steps_then_timers_then_update_then_late() {
    let mut rig = Rig::default();
    let ticker = &rig.ticker;
    let _guards = [
        ticker.schedule_fn(Schedule::LATE, timed("late")).with_priority(i32::MIN),
        ticker.register_fn(timed("update")),
        ticker.after(ms(1), timed("timer")),
        ticker.schedule_fn(Schedule::FIXED, timed("fixed")).with_priority(i32::MAX),
    ];
    let expected = ["fixed 20/20", "fixed 20/20", "timer 45/45", "update 45/45", "late 45/45"];
    assert_eq!(rig.frame(45), expected);
}

#[test]
fn batched_types_follow_the_unbatched_in_order_of_first_registration() {
    let (mut rig, batched) = (Rig::default(), Schedule::UPDATE.batched());
    rig.add(Named::<2>("bullet 1".into(), 0, batched));
    rig.add(Named::<1>("enemy 1".into(), 0, batched));
    rig.add(Named::<2>("bullet 2".into(), 0, batched));
    rig.add(named("plain"));
    rig.add(Named::<1>("early enemy".into(), -1, batched));
    assert_eq!(rig.frame(16), ["early enemy", "plain", "bullet 1", "bullet 2", "enemy 1"]);
}

#[test]
fn a_service_registered_during_a_tick_first_runs_in_the_next_even_in_a_later_phase() {
    let mut rig = Rig::default();
    rig.once(|tick| {
        tick.ticker().register(Named::<0>("late".into(), 9, Schedule::LATE)).detach();
        tick.ticker().register(named("never")).unregister();
        assert_eq!(tick.ticker().len(), 2);
    });
    assert!(rig.frame(16).is_empty());
    assert_eq!(rig.frame(16), ["late"]);
}

#[test]
fn pausing_resuming_and_unregistering_act_at_once_across_thousands_of_one_type() {
    let mut rig = Rig::default();
    rig.once(|tick| {
        let all = &mut tick.context.registrations;
        all.truncate(4200);
        [63, 64, 4095, 4096, 4199].into_iter().for_each(|index| all[index].resume());
        all[0].pause();
    });
    (0..5000).for_each(|number| rig.add(named(number)));
    rig.world.registrations[2..4999].iter().for_each(|registration| registration.pause());
    for _ in 0..2 {
        assert_eq!(rig.frame(16), ["1", "63", "64", "4095", "4096", "4199"]);
    }
}

#[test]
fn clearing_during_a_tick_stops_the_rest_at_once() {
    let mut rig = Rig::default();
    rig.once(|tick| {
        tick.ticker().clear();
        tick.ticker().register(named("new")).detach();
    });
    rig.add(named("old"));
    assert!(rig.frame(16).is_empty());
    assert_eq!(rig.frame(16), ["new"]);
}

#[test]
fn the_same_deltas_give_the_same_calls_whatever_came_and_went_before() {
    let play = |earlier_services: i32| {
        let mut rig = Rig::default();
        (0..earlier_services)
            .for_each(|at| rig.add(Named::<1>(at.to_string(), -at, Schedule::LATE)));
        rig.world.registrations.clear();
        rig.ticker.set_time_scale(0.7).unwrap();
        for number in 0..200 {
            let schedule = [Schedule::FIXED, Schedule::LATE.batched()][number as usize % 2];
            let schedule = schedule.every(ms(number % 5 * 13));
            rig.add(Named::<0>(number.to_string(), number as i32 % 7 - 3, schedule));
            let ring = move |tick: &mut corekit_ticking::Tick<_>| {
                timed("timer")(tick);
                tick.context.registrations[number as usize * 7 % 200].set_priority(0);
            };
            rig.ticker.after(ms(number % 9 * 50), ring).detach();
        }
        (0..40).map(|frame| rig.frame(frame * 7 % 40)).collect::<Vec<_>>()
    };
    let first = play(0);
    assert!(first.concat().len() > 1000);
    assert_eq!(std::thread::spawn(move || play(300)).join().unwrap(), first);
}

#[test]
fn priorities_that_were_given_up_can_be_used_again() {
    let mut rig = Rig::default();
    let at = |priority: i32| Named::<0>(priority.to_string(), priority, Schedule::UPDATE);
    rig.ticker.register(at(150)).detach();
    for _ in 0..3 {
        (0..300).for_each(|priority| rig.add(at(priority)));
        assert_eq!(rig.calls([16]), [301]);
        rig.world.registrations.clear();
        [299, 0].into_iter().for_each(|priority| rig.add(at(priority)));
        assert_eq!(rig.frame(16), ["0", "150", "299"]);
        rig.world.registrations.clear();
    }
    rig.add(at(7));
    rig.ticker.clear();
    assert!(rig.ticker.is_empty());
}

#[test]
fn what_fixed_steps_spawn_for_other_phases_waits_for_the_frame_to_end() {
    let mut rig = Rig::default();
    let spawner = |tick: &mut Tick<World>| {
        tick.ticker().register(named("update")).detach();
        tick.ticker().register(Named::<0>("fixed".into(), 0, Schedule::FIXED)).detach();
    };
    rig.ticker.schedule_fn(Schedule::FIXED, spawner).detach();
    let count = |log: Vec<String>| {
        ["fixed", "update"].map(|name| log.iter().filter(|it| *it == name).count())
    };
    assert_eq!([(); 2].map(|()| count(rig.frame(60))), [[1 + 2, 0], [3 + 4 + 5, 3]]);
}
