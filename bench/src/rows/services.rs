//! Finding services.

use std::rc::Rc;

use corekit_services::{Service, ServiceProvider};
use peers::{
    Case, Counter, forty,
    lookup::{AHASH, BEVY, TAGS},
};

use crate::row::Row;

pub fn rows(rows: &mut Vec<Row>) {
    Row::new("lookup, by type", (), by_type).target(1.5, BEVY).add_to(rows);
    Row::new("lookup, by tag from a child scope", "voice", by_tag).peer(AHASH).add_to(rows);
}

#[derive(Default)]
struct Numbered<const KIND: u64>(Counter);

impl<const KIND: u64> Service for Numbered<KIND> {}

type Sought = Numbered<7>;

fn provider() -> ServiceProvider {
    let services = ServiceProvider::new();
    forty!(K => services.register(Rc::new(Numbered::<K>::default())).unwrap());
    for tag in TAGS {
        services.register_tagged(tag, Rc::new(Sought::default())).unwrap();
    }
    services
}

fn by_type((): ()) -> Case {
    Case::new(1, provider(), |services| services.get::<Sought>().unwrap().0.add(1))
}

/// The child has a service of its own, so that its miss is not one in an empty table.
fn by_tag(tag: &'static str) -> Case {
    let game = provider();
    let level = game.child();
    level.register(Rc::new(Numbered::<99>::default())).unwrap();
    Case::new(1, (level, tag, game), |(level, tag, _)| {
        level.get_tagged::<Sought>(tag).unwrap().0.add(1);
    })
}
