//! The plugin, which owns the game and gives it Bevy's time.

use std::{any::TypeId, cell::RefCell, collections::BTreeMap, rc::Rc};

use bevy_app::{App, FixedMain, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time, Virtual};
use corekit_game::{Game, callbacks::Subscription};

use super::{
    GameApp,
    despawn::{Expired, expire},
    remap::Remap,
};
use crate::{CarrotSystems, attached};

/// Advances a `Game<World>` by Bevy's time, with its fixed step, pause and speed.
#[derive(Clone, Copy, Debug, Default)]
pub struct CoreKitPlugin;

/// The systems that advance the game: one in `FixedMain` ahead of `FixedFirst`, and one in
/// `RunFixedMainLoop` after the frame's steps.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CoreKitSystems;

pub(crate) struct Kit {
    /// Shared, so that it can be used while the world that holds it is lent to its callbacks.
    pub game: Rc<Game<World>>,
    /// For each event type, the handler that passes it on to observers.
    pub(super) bridges: RefCell<BTreeMap<TypeId, Subscription>>,
    pub(super) remap: Rc<RefCell<Remap>>,
}

impl Kit {
    #[track_caller]
    pub fn of(world: &World) -> &Self {
        world.get_non_send().expect("add `CoreKitPlugin` to the app first")
    }
}

impl Plugin for CoreKitPlugin {
    fn build(&self, app: &mut App) {
        // In step with `FixedUpdate`, the two see each other's work in one order at any frame rate.
        let (game, (bridges, remap)) = (Rc::new(Game::stepped_by_engine()), Default::default());
        app.insert_non_send(Kit { game, bridges, remap });
        app.add_saved_event::<Expired>("corekit.despawn").add_handler(expire);
        attached::install(app);

        // Bevy runs these two schedules on one thread, where an exclusive system costs least.
        let step = step.before(CarrotSystems).before(FixedMain::run_fixed_main);
        let frame = frame.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
        app.add_systems(FixedMain, step.in_set(CoreKitSystems));
        app.add_systems(RunFixedMainLoop, frame.in_set(CoreKitSystems));
    }
}

fn step(world: &mut World) -> Result {
    game_in_time(world)?.step_with(world);
    Ok(())
}

fn frame(world: &mut World) -> Result {
    game_in_time(world)?.advance_with(world.resource::<Time<Real>>().delta(), world);
    Ok(())
}

/// The game, with Bevy's settings.
fn game_in_time(world: &World) -> Result<Rc<Game<World>>> {
    let (game, time) = (world.game(), world.resource::<Time<Virtual>>());
    // This frame's, which a system may since have changed for the next.
    game.ticker().set_time_scale(time.effective_speed_f64())?;
    game.ticker().set_paused(time.was_paused());
    game.ticker().set_max_frame(time.max_delta())?;
    game.ticker().set_fixed_step(world.resource::<Time<Fixed>>().timestep())?;
    Ok(game)
}

/// The way to all that the plugin does not wrap.
pub trait GameWorld {
    /// A handle to the game, whose callbacks are lent the `World`.
    ///
    /// # Panics
    /// If the app has no [`CoreKitPlugin`].
    fn game(&self) -> Rc<Game<World>>;
}

impl GameWorld for World {
    #[track_caller]
    fn game(&self) -> Rc<Game<World>> {
        Kit::of(self).game.clone()
    }
}
