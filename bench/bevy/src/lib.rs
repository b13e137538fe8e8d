//! The apps that the Bevy rows time, with and without our plugins.

use std::path::Path;

use bevy_app::prelude::*;
use bevy_asset::{
    AssetApp, AssetPlugin,
    io::{
        AssetSourceBuilder,
        memory::{Dir, MemoryAssetReader},
    },
};
use bevy_ecs::{
    prelude::*,
    schedule::{ScheduleLabel, SingleThreadedExecutor},
    system::BoxedSystem,
};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use corekit_bevy::prelude::*;

const FILE: &str = r#"(signals: [(name: "lit")],
    listeners: [(name: "fuse", signal: "lit", responses: [(action: "blow", delay: 1000000000)])])"#;

#[derive(Resource, Default)]
struct Total(u64);

#[derive(Resource)]
struct Bonus(u64);

#[derive(EntityEvent, Clone)]
struct Hit {
    entity: Entity,
    amount: u64,
}

/// What runs `Update` and `FixedUpdate`. Bevy's other schedules are the same on both sides, and always
/// run on one thread here, since waking others for them would drown the difference in noise.
#[derive(Clone, Copy)]
pub enum Threads {
    Many,
    One,
}

/// An app, and the system that a step runs in place of a frame, if any.
pub struct Workload(App, Option<BoxedSystem>);

impl Workload {
    pub fn step(&mut self) {
        match &mut self.1 {
            Some(system) => system.run((), self.0.world_mut()).expect("it cannot fail"),
            None => self.0.update(),
        }
    }

    /// What the steps have counted: 2 for a frame, and 4 for a hit.
    pub fn total(&self) -> u64 {
        self.0.world().resource::<Total>().0
    }
}

/// Each frame has one fixed step, and a system in `Update` and in `FixedUpdate`.
fn started(threads: Threads, add: impl FnOnce(&mut App)) -> App {
    let (mut app, root) = (App::new(), Dir::default());
    root.insert_asset_text(Path::new("signals/a.signals.ron"), FILE);
    let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
    app.register_asset_source("memory", AssetSourceBuilder::new(reader));
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1)).insert_resource(Bonus(1));
    let count = |mut total: ResMut<Total>| total.0 += 1;
    app.init_resource::<Total>().add_systems(Update, count).add_systems(FixedUpdate, count);
    add(&mut app);
    let parallel = [Update.intern(), FixedUpdate.intern()];
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        if matches!(threads, Threads::One) || !parallel.contains(&schedule.label()) {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    app.update();
    app.insert_resource(Total(0));
    app
}

/// Both plugins, each with a delay that is never due.
pub fn idle_plugins(threads: Threads) -> Workload {
    let mut app = started(threads, |app| {
        app.add_plugins((CarrotPlugin::new("memory://signals"), CoreKitPlugin));
        app.add_action("blow", |mut total: ResMut<Total>| total.0 = 0);
    });
    let world = app.world_mut();
    world.dispatch("lit", ());
    assert_eq!(world.signal_library().clock().pending_delays(), 1);
    world.commands().spawn_empty().despawn_after(std::time::Duration::from_secs(1_000_000_000));
    Workload(app, None)
}

pub fn idle_exclusive_systems(threads: Threads) -> Workload {
    fn empty(_: &mut World) {}
    let app =
        started(threads, |it| _ = it.add_systems(Update, empty).add_systems(FixedUpdate, empty));
    Workload(app, None)
}

fn hitting(mut app: App, send: impl Fn(Commands, Hit) + Send + Sync + 'static) -> Workload {
    let hit = Hit { entity: app.world_mut().spawn_empty().id(), amount: 1 };
    let mut system = IntoSystem::into_system(move |commands: Commands| send(commands, hit.clone()));
    system.initialize(app.world_mut());
    Workload(app, Some(Box::new(system)))
}

pub fn proposal() -> Workload {
    let app = started(Threads::One, |app| {
        app.add_plugins(CoreKitPlugin);
        for _ in 0..3 {
            app.add_modifier(|mut hit: InMut<Hit>, bonus: Res<Bonus>| {
                hit.amount += bonus.0;
                Flow::Continue
            });
        }
        app.add_handler(|hit: InRef<Hit>, mut total: ResMut<Total>| total.0 += hit.amount);
    });
    hitting(app, |mut commands, hit| commands.propose(hit))
}

/// Observers have no order, so each adds to the total by itself.
pub fn four_observers() -> Workload {
    let app = started(Threads::One, |app| {
        for _ in 0..4 {
            app.add_observer(|hit: On<Hit>, mut total: ResMut<Total>| total.0 += hit.amount);
        }
    });
    hitting(app, |mut commands, hit| commands.trigger(hit))
}
