use std::{cell::RefCell, io, path::Path, sync::Once, time::Duration};

use bevy::{
    asset::io::{
        AssetSourceBuilder,
        memory::{Dir, MemoryAssetReader},
    },
    ecs::system::RunSystemOnce,
    log::tracing_subscriber,
    time::TimeUpdateStrategy,
};
pub use bevy::{ecs::entity_disabling::Disabled, prelude::*};
pub use corekit_bevy::prelude::*;
use serde::{Deserialize, Serialize};

pub fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

#[derive(Resource, Default)]
pub struct Log(pub Vec<String>);

#[derive(EntityEvent, Clone, Debug, MapEntities, Serialize, Deserialize)]
pub struct Hit {
    #[entities]
    pub entity: Entity,
    pub amount: i32,
}

pub fn note(name: &'static str) -> impl Fn(InRef<Hit>, ResMut<Log>) {
    move |hit, mut log| log.0.push(format!("{name} {}", hit.amount))
}

pub fn say(world: &mut World, line: impl ToString) {
    world.resource_mut::<Log>().0.push(line.to_string());
}

thread_local! {
    static PROBLEMS: RefCell<Vec<String>> = RefCell::default();
}

struct ProblemWriter;

impl io::Write for ProblemWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        PROBLEMS.with_borrow_mut(|all| all.push(String::from_utf8_lossy(bytes).into()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The warnings and errors that this test has put in Bevy's log since the last call.
pub fn problems() -> Vec<String> {
    let is_of_memory = |line: &String| line.contains("`memory://signals` will not reload");
    PROBLEMS.take().into_iter().filter(|line| !is_of_memory(line)).collect()
}

#[track_caller]
pub fn assert_problem(parts: &[&str]) {
    let found = problems();
    assert!(found.len() == 1 && parts.iter().all(|it| found[0].contains(it)), "{found:#?}");
}

/// Frames and fixed steps are both 10 ms long.
pub fn bare_app() -> App {
    static LOGGER: Once = Once::new();
    LOGGER.call_once(|| {
        let logger = tracing_subscriber::fmt().with_max_level(bevy::log::Level::WARN);
        logger.with_writer(|| ProblemWriter).init();
    });
    let mut app = App::new();
    app.add_plugins(MinimalPlugins).init_resource::<Log>();
    app.insert_resource(Time::<Fixed>::from_duration(ms(10))).set_frame(10);
    app
}

pub fn game_app() -> App {
    let mut app = bare_app();
    app.add_plugins(CoreKitPlugin).update();
    app
}

/// An app with these files in the folder `memory://signals`.
pub fn app_with_files(files: &[(&str, &[u8])]) -> App {
    let (mut app, root) = (bare_app(), Dir::default());
    for (name, bytes) in files {
        root.insert_asset(&Path::new("signals").join(name), bytes.to_vec());
    }
    let reader = move || Box::new(MemoryAssetReader { root: root.clone() }) as _;
    app.register_asset_source("memory", AssetSourceBuilder::new(reader));
    app.add_plugins(AssetPlugin::default());
    app
}

pub fn add_wiring(app: &mut App, plugin: CarrotPlugin) {
    app.add_plugins(plugin);
    app.add_action("say", |In(line): In<String>, mut log: ResMut<Log>| log.0.push(line));
}

/// Its first frame, which loads `file`, is still to come.
pub fn wired_app(file: &str) -> App {
    let mut app = app_with_files(&[("a.signals.ron", file.as_bytes())]);
    add_wiring(&mut app, CarrotPlugin::new("memory://signals"));
    app
}

pub trait Playing {
    fn set_frame(&mut self, millis: u64);
    /// Queues commands from a system, runs them, and returns what was logged.
    fn command(&mut self, body: impl FnOnce(&mut Commands) + Send + Sync + 'static) -> Vec<String>;
    /// Returns what was logged.
    fn play(&mut self, frames: u32) -> Vec<String>;
    /// For what another thread does.
    fn play_until(&mut self, is_done: impl Fn(&mut App) -> bool);
    fn spawn(&mut self, bundle: impl Bundle) -> Entity;
}

impl Playing for App {
    fn set_frame(&mut self, millis: u64) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(ms(millis)));
    }

    fn command(&mut self, body: impl FnOnce(&mut Commands) + Send + Sync + 'static) -> Vec<String> {
        let mut body = Some(body);
        let system = move |mut commands: Commands| body.take().unwrap()(&mut commands);
        self.world_mut().run_system_once(system).unwrap();
        self.play(0)
    }

    fn play(&mut self, frames: u32) -> Vec<String> {
        (0..frames).for_each(|_| self.update());
        std::mem::take(&mut self.world_mut().resource_mut::<Log>().0)
    }

    #[track_caller]
    fn play_until(&mut self, is_done: impl Fn(&mut App) -> bool) {
        for _ in 0..6000 {
            self.update();
            if is_done(self) {
                return;
            }
            std::thread::sleep(ms(10));
        }
        panic!("it never happened: {:#?}", problems());
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }
}

pub const NOTHING: [&str; 0] = [];
