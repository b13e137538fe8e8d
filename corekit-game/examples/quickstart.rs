//! All five modules in one short fight, printed frame by frame.

use std::{error::Error, rc::Rc, time::Duration};

use corekit_game::prelude::*;

struct PlayerDamaged {
    amount: i32,
}

impl Event for PlayerDamaged {}

/// What the rest of the game knows about health.
trait Health: Service {
    fn hp(&self) -> &Property<i32>;
    fn change(&self, by: i32);
    fn on_death(&self) -> &SignalView;
}

struct PlayerHealth {
    hp: Property<i32>,
    died: Signal,
}

impl Health for PlayerHealth {
    fn hp(&self) -> &Property<i32> {
        &self.hp
    }

    fn change(&self, by: i32) {
        self.hp.set((self.hp.get() + by).clamp(0, 100));
        if self.hp.get() == 0 {
            self.died.dispatch(&());
        }
    }

    fn on_death(&self) -> &SignalView {
        &self.died
    }
}

impl Service for PlayerHealth {
    fn dispose(&self) {
        println!("  health service disposed");
    }
}

struct Regeneration {
    health: Rc<dyn Health>,
}

impl Tickable for Regeneration {
    fn tick(&mut self, tick: &mut Tick) {
        if self.health.hp().get() == 0 {
            tick.unregister();
        } else {
            self.health.change((50.0 * tick.time.delta_secs()).round() as i32);
        }
    }
}

impl Drop for Regeneration {
    fn drop(&mut self) {
        println!("  regeneration ends");
    }
}

async fn boss_entrance(script: Script, cutscene: ServiceLocker) {
    script.wait(Duration::from_millis(100)).await;
    let _hold = cutscene.hold("boss entrance");
    script.wait(Duration::from_millis(200)).await;
}

fn main() -> Result<(), Box<dyn Error>> {
    let game = Game::new();
    let cutscene = ServiceLocker::new();

    let player = PlayerHealth { hp: Property::new(100), died: Signal::new() };
    game.services().register::<dyn Health>(Rc::new(player))?;

    // One list of guards: dropping it would remove all of these.
    let (health, stage) = (game.services().get::<dyn Health>()?, cutscene.clone());
    let _scene: Vec<Subscription> = vec![
        game.events().subscribe_bound(&health, |it, hit: &PlayerDamaged| it.change(-hit.amount)),
        health.hp().observe(|hp| println!("  health is {hp}")),
        health.on_death().once(|()| println!("  the player has died")),
        cutscene.observe(|is_on| println!("  cutscene {}", if is_on { "begins" } else { "ends" })),
        game.ticker().register(Regeneration { health }).gated_by(&cutscene).into(),
        game.ticker().spawn(|script| boss_entrance(script, stage)).into(),
    ];

    for frame in 1..=7 {
        println!("frame {frame}");
        match frame {
            1 => game.events().fire(&PlayerDamaged { amount: 40 }),
            6 | 7 => game.events().fire(&PlayerDamaged { amount: 90 }),
            _ => {}
        }
        if cutscene.is_locked() {
            println!("  regeneration is skipped");
        }
        game.advance(Duration::from_millis(100));
    }

    println!("shutting down");
    drop(game);
    Ok(())
}
