//! Targets, modifiers, properties and scripts.

use carrot_signals::Property;
use corekit_events::{Event, EventBus, Flow};
use corekit_ticking::{Script, TickService, Wait};
use harness::{Case, Counter, Row};
use peers::{
    entities::{self, Entities, Workload, flash, hurt},
    property,
    scripts::POOL,
    tick::FRAME,
    unlike::{Handler, Stats},
};

use crate::{
    churn::LEVEL,
    game::{Lending, YEAR},
};

pub fn rows(rows: &mut Vec<Row>) {
    let targeted = |workload| entities::case(workload, Lending::<EventBus<_>>::default());
    for (name, size) in [("100", 100), ("100,000", 100_000)] {
        Row::new(format!("targets, fire at random among {name}"), Workload::Hit(size), targeted)
            .target(3.0, entities::BEVY)
            .target(2.0, entities::EVENIO)
            .peers(&[entities::SAFE_MAP])
            .add_to(rows);
    }
    Row::new(
        "targets, subscribe one and clear one among 10,000",
        Workload::Replace(10_000),
        targeted,
    )
    .target(3.0, entities::BEVY)
    .peers(&[entities::SAFE_MAP])
    .add_to(rows);

    Row::new("modifiers, a proposal through 3", (), proposing)
        .target(1.0 / 1.2, ("a fire to 3 handlers", firing))
        .add_to(rows);
    Row::new("property, set with 2 unlike observers", (), setting)
        .target(1.0, property::QUEUED)
        .peers(&[property::NAIVE])
        .add_to(rows);

    Row::new("scripts, resume 10,000", 10_000, resuming).target(1.0, POOL).add_to(rows);
    Row::new("scripts, 100,000 waiting", 100_000, waiting)
        .target(LEVEL, ("10 waiting", |_| waiting(10)))
        .add_to(rows);
    Row::new("scripts, 100 woken by next()", 100, listening).peers(&[POOL]).add_to(rows);
}

struct Hit {
    enemy: u64,
    amount: u64,
}

impl Event for Hit {
    #[inline]
    fn target(&self) -> Option<u64> {
        Some(self.enemy)
    }
}

fn on_hit(handler: impl Handler<u64>) -> impl Handler<Hit> {
    move |hit: &Hit, stats: &mut Stats| handler(&hit.amount, stats)
}

impl Entities for Lending<EventBus<Stats>> {
    type Entity = u64;

    fn spawn(&mut self, id: u64) -> u64 {
        self.0.at(id).subscribe_with(on_hit(hurt(id))).detach();
        self.0.at(id).subscribe_with(on_hit(flash(id))).detach();
        id
    }

    fn despawn(&mut self, id: u64) {
        self.0.at(id).clear();
    }

    #[inline]
    fn hit(&mut self, &enemy: &u64, amount: u64) {
        self.0.fire_with(&Hit { enemy, amount }, &mut self.1);
    }
}

#[derive(Clone)]
struct Damage(u64);

impl Event for Damage {}

/// Three unlike modifiers turn 1 into 7, and the caller counts that.
fn proposing((): ()) -> Case {
    fn modify<const BONUS: u64>(bus: &EventBus<Stats>) {
        let add = |damage: &mut Damage| {
            damage.0 += BONUS;
            Flow::Continue
        };
        bus.modify(add).detach();
    }

    let bus = EventBus::default();
    [modify::<1>, modify::<2>, modify::<3>].iter().for_each(|modify| modify(&bus));
    Case::new(7, (bus, Stats::default(), 1), |(bus, stats, amount)| {
        let mut damage = Damage(*amount);
        assert!(!bus.propose_with(&mut damage, stats).is_consumed());
        stats.add(0, damage.0);
    })
}

fn firing((): ()) -> Case {
    fn subscribe<const BONUS: u64>(bus: &EventBus<Stats>) {
        bus.subscribe_with(|damage: &Damage, stats| stats.add(BONUS, damage.0 + BONUS)).detach();
    }

    let bus = EventBus::default();
    [subscribe::<1>, subscribe::<2>, subscribe::<3>].iter().for_each(|subscribe| subscribe(&bus));
    Case::new(9, (bus, Stats::default(), 1), |(bus, stats, amount)| {
        bus.fire_with(&Damage(*amount), stats);
    })
}

fn setting((): ()) -> Case {
    let health = Property::<u64, Stats>::default();
    health.observe_with(&mut Stats::default(), hurt(0)).detach();
    health.observe_with(&mut Stats::default(), flash(0)).detach();
    property::counting_up(health, |health, value, stats| health.set_with(value, stats))
}

/// Spawns that many scripts, which each count 1 after every `wait`.
fn looping(ticker: &TickService, scripts: u64, wait: Wait) {
    for counter in (0..scripts).map(|_| Counter::default()) {
        let script = async move |script: Script| {
            loop {
                script.wait(wait).await;
                counter.add(1);
            }
        };
        ticker.spawn(script).detach();
    }
}

/// A step is a frame, after the one in which the scripts start.
fn ticking(work: u64, ticker: TickService) -> Case {
    ticker.tick(FRAME);
    Case::new(work, ticker, |ticker| ticker.tick(FRAME))
}

fn resuming(scripts: u64) -> Case {
    let ticker = TickService::new();
    looping(&ticker, scripts, Wait::Frames(1));
    ticking(scripts, ticker)
}

/// One more script runs every frame, to show that frames pass.
fn waiting(scripts: u64) -> Case {
    let ticker = TickService::new();
    looping(&ticker, scripts, YEAR.into());
    looping(&ticker, 1, Wait::Frames(1));
    ticking(1, ticker)
}

fn listening(scripts: u64) -> Case {
    let (ticker, bus) = (TickService::new(), EventBus::new());
    for counter in (0..scripts).map(|_| Counter::default()) {
        let bus = bus.clone();
        let script = async move |_: Script| {
            while let Some(Damage(amount)) = bus.next().await {
                counter.add(amount);
            }
        };
        ticker.spawn(script).detach();
    }
    ticker.tick(FRAME);
    Case::new(scripts, (ticker, bus), |(ticker, bus)| {
        bus.fire(&Damage(1));
        ticker.tick(FRAME);
    })
}
