use std::thread::{self, ThreadId};

use bevy::ecs::schedule::MultiThreadedExecutor;

use crate::support::*;

#[derive(Resource)]
struct MainThread(ThreadId);

fn busy(signals: Res<Signals>, mut commands: Commands) -> Result {
    let amount = *signals.get::<i32>("count")?;
    let entity = commands.spawn((SignalListener::<i32>::new("count"), SignalGroup::new("a"))).id();
    commands.entity(entity).add_handler(note("own")).despawn_after(ms(10));
    commands.propose(Hit { entity, amount });
    commands.emit("up");
    Ok(())
}

#[test]
fn systems_stay_send_and_run_in_parallel_while_callbacks_run_on_the_main_thread() {
    let mut app = wired_app(
        r#"(signals: [(name: "count", payload: "int", initial: 0)],
            emitters: [(name: "up", signal: "count", add: 1)])"#,
    );
    let mut system = IntoSystem::<(), (), _>::into_system(busy);
    system.initialize(app.world_mut());
    assert!(system.is_send() && !system.is_exclusive());

    app.add_plugins(CoreKitPlugin).add_remembered::<i32>("count");
    app.insert_resource(MainThread(thread::current().id()));
    app.add_handler(|_: InRef<Hit>, main: Res<MainThread>| {
        assert_eq!(thread::current().id(), main.0)
    });
    let is_low = |signals: Res<Signals>| signals.get::<i32>("count").is_ok_and(|it| *it < 12);
    app.add_systems(Update, (busy, busy, busy, busy).run_if(is_low));
    app.edit_schedule(Update, |it| _ = it.set_executor(MultiThreadedExecutor::new()));
    assert_eq!(app.play(10), [["own 0"; 4], ["own 4"; 4], ["own 8"; 4]].concat());
    assert_eq!(problems(), NOTHING);
}
