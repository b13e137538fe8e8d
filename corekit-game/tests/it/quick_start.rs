//! The Quick Start of the Unity package CoreKit, with the same outcome.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use corekit_game::prelude::*;

struct PlayerDamaged(i32);
impl Event for PlayerDamaged {}

trait Health: Service {
    fn hp(&self) -> i32;
    fn change(&self, by: i32);
}

struct HealthService {
    hp: Property<i32>,
    on_damaged: Cell<Subscription>,
}

impl Health for HealthService {
    fn hp(&self) -> i32 {
        self.hp.get()
    }

    fn change(&self, by: i32) {
        self.hp.set((self.hp() + by).min(100));
    }
}

impl Service for HealthService {
    fn dispose(&self) {
        self.on_damaged.take().unsubscribe();
    }
}

/// Is in the provider and in the loop, and has a locker of its own.
#[derive(Default)]
struct Regen(ServiceLocker);

impl Service for Regen {}

impl SharedTickable for Regen {
    fn tick(&self, _: &mut Tick) {
        ServiceProvider::global().get::<dyn Health>().unwrap().change(1);
    }

    fn locker(&self) -> Option<&dyn AsRef<Gate>> {
        Some(&self.0)
    }
}

#[test]
fn health_takes_damage_and_regenerates_except_during_a_cutscene() {
    let (bus, ticker, services) = (EventBus::new(), TickService::new(), ServiceProvider::global());
    let health = Rc::new(HealthService { hp: Property::new(100), on_damaged: Cell::default() });
    let hurt = bus.subscribe_bound(&health, |health, hit: &PlayerDamaged| health.change(-hit.0));
    health.on_damaged.set(hurt);
    services.register::<dyn Health>(health.clone()).unwrap();
    let regen = Rc::new(Regen::default());
    services.register(regen.clone()).unwrap();
    let _ticking = ticker.register(regen);
    let frame = |()| {
        ticker.tick(Duration::from_millis(16));
        health.hp()
    };

    bus.fire(&PlayerDamaged(3));
    assert_eq!([(); 2].map(frame), [98, 99]);
    let locker = services.get::<Regen>().unwrap().0.clone();
    locker.lock("cutscene");
    locker.lock("loading");
    bus.fire(&PlayerDamaged(1));
    locker.unlock("cutscene");
    assert_eq!([(); 2].map(frame), [98, 98]);
    locker.unlock("loading");
    assert_eq!([(); 3].map(frame), [99, 100, 100]);

    assert!(services.dispose_all().is_empty());
    bus.fire(&PlayerDamaged(50));
    assert_eq!((health.hp(), services.len(), bus.is_empty()), (100, 0, true));
}
