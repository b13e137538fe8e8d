//! Random operations, from inside `dispose` too, run on the provider and on a plain list.
#![cfg(feature = "std")]

mod plain;
mod real;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// Each scope's parent: a game with two levels, the older of which has a room.
const PARENTS: [Option<usize>; 4] = [None, Some(0), Some(1), Some(0)];
const SCOPES: usize = PARENTS.len();
const OBJECTS: usize = 8;
const TAGS: [Option<&str>; 4] =
    [None, Some(""), Some("music"), Some("a tag longer than sixteen bytes")];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Key {
    is_trait: bool,
    tag: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Register { object: usize },
    RegisterLazy { object: usize, needs: Option<Key> },
    Replace { object: usize },
    Unregister,
    Get,
    AllTagged,
    DisposeAll,
}

/// An action, the scope that it is called on, and its key.
type Op = (Action, usize, Key);

/// What an object does the first time that it is disposed.
#[derive(Clone, Debug, Default)]
struct Script {
    ops: Vec<Op>,
    panics: bool,
}

#[derive(Debug, PartialEq)]
enum Failure {
    Missing,
    Factory,
    Cycle(Vec<Key>),
}

#[derive(Debug, PartialEq)]
enum Seen {
    Registered(bool),
    HandedBack(Option<usize>),
    Got(Result<usize, Failure>),
    Disposed(usize),
    Panicked(Vec<Key>),
}

fn key() -> impl Strategy<Value = Key> {
    (any::<bool>(), 0..TAGS.len()).prop_map(|(is_trait, tag)| Key { is_trait, tag: TAGS[tag] })
}

fn op() -> impl Strategy<Value = Op> {
    let action = prop_oneof![
        5 => (0..OBJECTS).prop_map(|object| Action::Register { object }),
        4 => (0..OBJECTS, proptest::option::weighted(0.8, key()))
            .prop_map(|(object, needs)| Action::RegisterLazy { object, needs }),
        2 => (0..OBJECTS).prop_map(|object| Action::Replace { object }),
        2 => Just(Action::Unregister),
        6 => Just(Action::Get),
        1 => Just(Action::AllTagged),
        1 => Just(Action::DisposeAll),
    ];
    (action, 0..SCOPES, key())
}

fn script() -> impl Strategy<Value = Script> {
    (vec(op(), 0..5), any::<bool>()).prop_map(|(ops, panics)| Script { ops, panics })
}

proptest! {
    #![proptest_config(Config {
        cases: 400,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_provider_matches_a_plain_model(scripts in vec(script(), OBJECTS), mut ops in vec(op(), 0..100)) {
        let unused = Key { is_trait: false, tag: None };
        ops.push((Action::DisposeAll, 0, unused));
        prop_assert_eq!(real::run(scripts.clone(), &ops), plain::run(scripts, &ops));
    }
}
