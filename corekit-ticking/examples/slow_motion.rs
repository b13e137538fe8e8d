//! A ball on the fixed step, a report on real time, and a script that slows and pauses the game.

use std::{error::Error, time::Duration};

use corekit_ticking::{Schedule, Script, Tick, TickService, Tickable, Wait};

#[derive(Default)]
struct World {
    ball: f32,
}

struct Roll {
    speed: f32,
}

impl Tickable<World> for Roll {
    fn schedule(&self) -> Schedule {
        Schedule::FIXED
    }

    fn tick(&mut self, tick: &mut Tick<World>) {
        tick.context.ball += self.speed * tick.time.delta_secs();
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let ticker = TickService::<World>::default();
    let mut world = World::default();

    let _roll = ticker.register(Roll { speed: 10.0 });
    let twice_a_second = Schedule::LATE.every(Wait::RealTime(Duration::from_millis(500)));
    let _report = ticker.schedule_fn(twice_a_second, |tick| {
        println!("frame {}: the ball is at {:.1} m", tick.time.frame(), tick.context.ball);
    });
    let time = ticker.clone();
    let _replay = ticker.spawn(async move |script: Script<World>| {
        let a_second = Wait::RealTime(Duration::from_secs(1));
        script.wait(a_second).await;
        println!("slow motion");
        time.set_time_scale(0.2).expect("0.2 is a valid scale");
        script.wait(a_second).await;
        println!("paused");
        time.set_paused(true);
        script.wait(a_second).await;
        println!("resumed, and still slow");
        time.set_paused(false);
    });

    for _ in 0..320 {
        ticker.tick_secs_with(0.0125, &mut world)?;
    }
    Ok(())
}
