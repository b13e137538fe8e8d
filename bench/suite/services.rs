//! Finding services.

use std::rc::Rc;

use corekit_game::Game;
use corekit_services::{Service, ServiceProvider};
use harness::{Case, Counter, Peer, Row};
use peers::{
    lookup::{AHASH, AHASH_MISS, ANYMAP, ANYMAP_WALK, BEVY, LONG_TAG, TAGS, Tag},
    sixteen_times,
};

pub fn rows(rows: &mut Vec<Row>) {
    let row = |name, tag, ours| Row::<Tag>::new(format!("lookup, {name}"), tag, ours);
    let plain: [Peer<Tag>; 3] = [
        ("plain", |tag| finding(provider(), tag)),
        ("trait object", trait_object),
        ("through Game", game),
    ];
    for (name, ours) in plain {
        row(name, None, ours).target(2.0, AHASH).target(1.0, BEVY).peers(&[ANYMAP]).add_to(rows);
    }
    row("tagged", Some("voice"), plain[0].1).target(2.0, AHASH).add_to(rows);
    let others: [(_, _, fn(_) -> _); 6] = [
        ("34-byte tag", Some(LONG_TAG), plain[0].1),
        ("from a child scope", None, |tag| finding(provider().child(), tag)),
        ("tagged, from a child scope", Some("voice"), |tag| finding(provider().child(), tag)),
        ("from 4 scopes down", None, |tag| {
            finding(provider().child().child().child().child(), tag)
        }),
        ("lazy, once built", None, lazy),
        ("global provider", None, global),
    ];
    for (name, tag, ours) in others {
        row(name, tag, ours).peers(&[AHASH]).add_to(rows);
    }
    row("missing", None, missing).peers(&[AHASH_MISS]).add_to(rows);
    row("all 8 tags of a type", None, all_tagged).peers(&[ANYMAP_WALK]).add_to(rows);
    Row::new("scope, open, build a lazy service and dispose", true, level)
        .peers(&[("the same, not lazy", |_| level(false))])
        .add_to(rows);
}

#[derive(Default)]
struct Numbered<const KIND: u64>(Counter);

impl<const KIND: u64> Service for Numbered<KIND> {}

type Sought = Numbered<7>;

trait Audio: Service {}

impl Audio for Sought {}

fn fill(services: &ServiceProvider) {
    sixteen_times!(K => services.register(Rc::new(Numbered::<K>::default())).unwrap());
    for tag in TAGS {
        services.register_tagged(tag, Rc::new(Sought::default())).unwrap();
    }
}

fn provider() -> ServiceProvider {
    let services = ServiceProvider::new();
    fill(&services);
    services
}

fn finding(services: ServiceProvider, tag: Tag) -> Case {
    match tag {
        None => Case::new(1, services, |services| services.get::<Sought>().unwrap().0.add(1)),
        Some(tag) => Case::new(1, (services, tag), |(services, tag)| {
            services.get_tagged::<Sought>(tag).unwrap().0.add(1);
        }),
    }
}

/// Counts beside the service, since the peers make no virtual call.
fn trait_object(_: Tag) -> Case {
    let services = provider();
    services.register::<dyn Audio>(Rc::new(Sought::default())).unwrap();
    Case::new(1, (services, Counter::default()), |(services, found)| {
        let _audio = services.get::<dyn Audio>().unwrap();
        found.add(1);
    })
}

fn game(_: Tag) -> Case {
    let game = Game::new();
    fill(game.services());
    Case::new(1, game, |game| game.services().get::<Sought>().unwrap().0.add(1))
}

fn lazy(tag: Tag) -> Case {
    let services = provider();
    services.unregister::<Sought>();
    services.register_lazy::<Sought>(|_| Ok(Rc::default())).unwrap();
    finding(services, tag)
}

fn global(_: Tag) -> Case {
    fill(&ServiceProvider::global());
    Case::expecting(
        (),
        |()| ServiceProvider::global().get::<Sought>().unwrap().0.add(1),
        |(), steps| {
            assert!(ServiceProvider::global().dispose_all().is_empty());
            steps
        },
    )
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

fn level(is_lazy: bool) -> Case {
    Case::new(1, provider(), move |services| {
        let level = services.child();
        if is_lazy {
            level.register_lazy::<Sought>(|_| Ok(Rc::default())).unwrap();
        } else {
            level.register::<Sought>(Rc::default()).unwrap();
        }
        level.get::<Sought>().unwrap().0.add(1);
    })
}
