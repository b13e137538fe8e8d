//! Finding services.

use std::rc::Rc;

use corekit_services::{Service, ServiceProvider};
use harness::{Case, Counter, Row, Unit};
use peers::{
    lookup::{AHASH, AHASH_MISS, ANYMAP, ANYMAP_WALK, BEVY, LONG_TAG, TAGS, Tag},
    sixteen_times,
};

use crate::memory;

pub fn rows(rows: &mut Vec<Row>) {
    let name = "game scope, a child with one service, bytes".into();
    memory::row(name, Unit::Bytes, "scope", 1, &[]).at_most(1000.0).add_to(rows);
    Row::new("game scope, all_tagged over 8 services", None, all_tagged)
        .at_most(6.0 * TAGS.len() as f64)
        .peers(&[ANYMAP_WALK])
        .add_to(rows);
    Row::new("scope, open, add a service and dispose", (), level).add_to(rows);

    let row = |name, tag, ours| Row::<Tag>::new(format!("lookup, {name}"), tag, ours);
    let root: fn(_) -> _ = |tag| finding(provider(), tag);
    row("plain", None, root).target(2.0, AHASH).target(1.0, BEVY).peers(&[ANYMAP]).add_to(rows);
    row("tagged", Some("voice"), root).target(2.0, AHASH).add_to(rows);
    row("34-byte tag", Some(LONG_TAG), root).peers(&[AHASH]).add_to(rows);
    row("from a child scope", None, from_child).peers(&[AHASH]).add_to(rows);
    row("missing", None, missing).peers(&[AHASH_MISS]).add_to(rows);
}

#[derive(Default)]
struct Numbered<const KIND: u64>(Counter);

impl<const KIND: u64> Service for Numbered<KIND> {}

type Sought = Numbered<7>;

fn provider() -> ServiceProvider {
    let services = ServiceProvider::new();
    sixteen_times!(K => services.register(Rc::new(Numbered::<K>::default())).unwrap());
    for tag in TAGS {
        services.register_tagged(tag, Rc::new(Sought::default())).unwrap();
    }
    services
}

/// The child has a service of its own, so that its miss is not one in an empty table.
fn from_child(tag: Tag) -> Case {
    let level = provider().child();
    level.register(Rc::new(Numbered::<99>::default())).unwrap();
    finding(level, tag)
}

fn finding(services: ServiceProvider, tag: Tag) -> Case {
    match tag {
        None => Case::new(1, services, |services| services.get::<Sought>().unwrap().0.add(1)),
        Some(tag) => Case::new(1, (services, tag), |(services, tag)| {
            services.get_tagged::<Sought>(tag).unwrap().0.add(1);
        }),
    }
}

fn missing(_: Tag) -> Case {
    Case::new(1, (provider(), Counter::default()), |(services, misses)| {
        misses.add(services.try_get::<Numbered<99>>().is_none().into());
    })
}

fn all_tagged(_: Tag) -> Case {
    Case::new(TAGS.len() as u64, provider(), |services| {
        services.all_tagged::<Sought>().for_each(|found| found.unwrap().1.0.add(1));
    })
}

fn level((): ()) -> Case {
    Case::new(1, provider(), |services| {
        let level = services.child();
        level.register::<Sought>(Rc::default()).unwrap();
        level.get::<Sought>().unwrap().0.add(1);
    })
}
