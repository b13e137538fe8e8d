//! A headless Bevy app that lends its `World` to the tick loop and to signal assets.
//!
//! A trap in the loop hurts the party until nobody is left. What a hit does, and that the app
//! then quits, is wired in `assets/dungeon.signals.ron`.

use std::error::Error;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use carrot_signals_assets::SignalLibrary;
use corekit_ticking::{Schedule, TickService};

#[derive(Component)]
struct Health(i32);

fn main() -> Result<AppExit, Box<dyn Error>> {
    let library = SignalLibrary::<World>::default();
    let party_wiped = library.reserve_signal::<()>("party_wiped")?;
    let _hurt = library.register_action_with("party.hurt", move |amount: &i32, world| {
        if hurt_party(*amount, world) == 0 {
            party_wiped.dispatch_with(&(), world);
        }
    });
    let _quit = library.register_action_with("app.quit", |(), world| {
        println!("The party is wiped out.");
        world.write_message(AppExit::Success);
    });
    print!("{}", library.load_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets"))?);

    let ticker = TickService::<World>::default();
    let trap = library.emitter("spike_trap")?;
    let often = Schedule::UPDATE.every(Duration::from_millis(100));
    let _trap = ticker.schedule_fn(often, move |tick| trap.dispatch_with(tick.context));

    let frame = Duration::from_millis(16);
    Ok(App::new()
        .add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(frame)))
        // The handles are not `Send`, so they stay on the main thread.
        .insert_non_send(ticker)
        .add_systems(Startup, spawn_party)
        .add_systems(Update, (drive_loop, give_up))
        .run())
}

fn spawn_party(mut commands: Commands) {
    commands.spawn((Name::new("knight"), Health(100)));
    commands.spawn((Name::new("mage"), Health(50)));
}

/// An exclusive system, so that it has the whole world to lend.
fn drive_loop(world: &mut World) {
    let delta = world.resource::<Time>().delta();
    // A clone is another handle to the same loop, and leaves the world free to borrow.
    let ticker = world.non_send::<TickService<World>>().clone();
    ticker.tick_with(delta, world);
}

/// Returns how many survive.
fn hurt_party(amount: i32, world: &mut World) -> usize {
    let mut party = world.query::<(Entity, &Name, &mut Health)>();
    let mut fallen = Vec::new();
    for (entity, name, mut health) in party.iter_mut(world) {
        health.0 -= amount;
        println!("The {name} has {} hit points.", health.0);
        fallen.extend((health.0 <= 0).then_some(entity));
    }
    for entity in fallen {
        world.despawn(entity);
    }
    party.iter(world).count()
}

fn give_up(time: Res<Time>, mut exit: MessageWriter<AppExit>) {
    if time.elapsed() > Duration::from_secs(5) {
        eprintln!("The app should have quit by now; check the wiring in assets/.");
        exit.write(AppExit::error());
    }
}
