//! Each module against its model, and a short soak of them all.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use soak::Module::{Bus, Locker, Loop, Property, Provider, Signal};
use soak::check;

/// One seed for each move. A failure shrinks by leaving moves out.
fn moves() -> impl Strategy<Value = Vec<u64>> {
    vec(any::<u64>().no_shrink(), 0..200)
}

proptest! {
    #![proptest_config(Config {
        cases: 48,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_bus_matches_a_plain_model(seeds in moves()) {
        check(&[Bus], &seeds);
    }

    #[test]
    fn the_signal_matches_a_plain_model(seeds in moves()) {
        check(&[Signal], &seeds);
    }

    #[test]
    fn the_property_matches_a_plain_model(seeds in moves()) {
        check(&[Property], &seeds);
    }

    #[test]
    fn the_locker_matches_a_plain_model(seeds in moves()) {
        check(&[Locker], &seeds);
    }

    #[test]
    fn the_tick_loop_matches_a_plain_model(seeds in moves()) {
        check(&[Loop], &seeds);
    }

    #[test]
    fn all_modules_together_match_their_models(seeds in moves()) {
        check(&[Locker, Locker, Bus, Signal, Loop, Loop, Property, Provider], &seeds);
    }
}

#[test]
fn a_short_soak_survives_every_kind_of_panic_with_flat_memory() {
    let tally = soak::soak(1, 200_000, soak::Variety::Narrow).tally;
    assert!(tally.nested_operations > tally.operations / 10, "{tally:?}");
    assert!(tally.unwound_operations > 0 && tally.runaways.total > 0, "{tally:?}");
    for runs in [tally.calls, tally.resumptions, tally.faults, tally.disposals, tally.drops] {
        assert!(runs.panicked > 0, "{tally:?}");
    }
}

#[test]
fn the_driver_reaches_long_lists() {
    let tally = check(&[Bus, Signal], &Vec::from_iter(0..500));
    assert!(tally.longest_list > 128, "{tally:?}");
}
