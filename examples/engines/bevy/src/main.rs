//! A headless Bevy app that lends its `World` to the tick loop and to signal assets.
//!
//! A trap in the loop hurts the party until nobody is left. What a hit does, and that the app
//! then quits, is wired in `assets/dungeon.signals.ron`. Meanwhile, try `carrot edit assets`.

use std::error::Error;
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use carrot_signals_assets::SignalLibrary;
#[cfg(not(target_family = "wasm"))]
use carrot_signals_assets::link::Link;
use corekit_ticking::{Schedule, TickService};

#[derive(Component)]
struct Health(i32);

fn main() -> Result<AppExit, Box<dyn Error>> {
    let frame = Duration::from_millis(16);
    let mut app = App::new();
    app.add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(frame)))
        .add_systems(Startup, spawn_party)
        .add_systems(Update, drive_loop);
    add_wiring(&mut app)?;
    Ok(app.run())
}

/// The app must own all that is made here, since in a browser `App::run` returns at once. So the
/// guards are detached, and the handles, which are not `Send`, become non-send data.
fn add_wiring(app: &mut App) -> Result<(), Box<dyn Error>> {
    let library = SignalLibrary::<World>::default();
    let party_wiped = library.reserve_signal::<()>("party_wiped")?;
    let hurt = move |amount: &i32, world: &mut World| {
        if hurt_party(*amount, world) == 0 {
            party_wiped.dispatch_with(&(), world);
        }
    };
    let quit = |(): &(), world: &mut World| {
        println!("The party is wiped out.");
        world.write_message(AppExit::Success);
    };
    library.register_action_with("party.hurt", hurt).detach();
    library.register_action_with("app.quit", quit).detach();
    let clock = library.clock();
    let file = ("dungeon.signals.ron", include_str!("../assets/dungeon.signals.ron"));
    print!("{}", library.load_strs([file])?);

    let ticker = TickService::<World>::default();
    let trap = library.emitter("spike_trap")?;
    let often = Schedule::UPDATE.every(Duration::from_millis(500));
    ticker.schedule_fn(often, move |tick| trap.dispatch_with(tick.context)).detach();
    ticker.register_fn(move |tick| clock.advance_with(tick.delta(), tick.context)).detach();

    #[cfg(not(target_family = "wasm"))]
    app.insert_non_send(library.link("assets")?).add_systems(First, poll_link);
    app.insert_non_send(library).insert_non_send(ticker);
    Ok(())
}

/// Serves the tools and reloads saved files. The link leaves the world while it borrows it.
#[cfg(not(target_family = "wasm"))]
fn poll_link(world: &mut World) {
    let Some(mut link) = world.remove_non_send::<Link<World>>() else { return };
    if let Some(Ok(report) | Err(report)) = link.poll_with(world) {
        eprint!("{report}");
    }
    world.insert_non_send(link);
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
