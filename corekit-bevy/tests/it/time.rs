use crate::support::*;

const FUSE: &str = r#"(signals: [(name: "lit")],
    listeners: [(name: "fuse", signal: "lit", responses: [(action: "say", with: "wired", delay: 0.04)])])"#;

/// Starts a wait of 40 ms of each kind.
fn start(world: &mut World) {
    world.dispatch("lit", ());
    let entity = world.spawn(()).id();
    world.enqueue_after(ms(40), Hit { entity, amount: 1 });
    world.commands().entity(entity).add_script(async |script, _| {
        script.wait(ms(40)).await;
        script.with(|world| say(world, "script")).await;
    });
    world.flush();
}

fn app() -> App {
    let mut app = wired_app(FUSE);
    app.add_plugins(CoreKitPlugin).add_handler(note("hit")).play(1);
    app
}

const ENDED: [&str; 3] = ["hit 1", "script", "wired"];

#[test]
fn waits_end_in_the_same_fixed_step_at_any_frame_rate() {
    for frame in [1, 7, 10, 33, 200] {
        let mut app = app();
        app.add_systems(FixedUpdate, |world: &mut World| {
            let now = world.resource::<Time>().elapsed();
            assert_eq!(world.game().ticker().time().elapsed(), now);
            say(world, now.as_millis());
            if now == ms(20) {
                start(world);
            }
        });
        app.set_frame(frame);
        let log = app.play(200 / frame as u32);
        assert_eq!(log[..9], ["10", "20", "30", "40", "50", "hit 1", "script", "wired", "60"]);
    }
}

#[test]
fn waits_follow_bevys_speed() {
    for (speed, frames) in [(0.25, 16), (2.0, 2)] {
        let mut app = app();
        app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(speed);
        start(app.world_mut());
        let game = app.world().game();
        let _timer = game.ticker().after(ms(40), |tick| say(tick.context, "timer"));
        assert_eq!(app.play(frames - 1), NOTHING);
        assert_eq!(app.play(1), ["hit 1", "script", "wired", "timer"]);
    }
}

#[test]
fn a_pause_stops_game_time_but_not_real_time_or_the_queue() {
    let mut app = app();
    start(app.world_mut());
    app.play(2);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    let ticker = app.world().game().ticker().clone();
    let _menu = ticker.after(Wait::RealTime(ms(50)), |tick| say(tick.context, "menu"));
    app.world_mut().enqueue(Hit { entity: Entity::PLACEHOLDER, amount: 2 });
    assert_eq!(app.play(20), ["hit 2", "menu"]);
    assert!(ticker.is_paused());
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    assert_eq!([app.play(1), app.play(1)], [&[][..], &ENDED]);
}

#[test]
fn a_script_in_the_update_phase_runs_once_a_frame() {
    let mut app = game_app();
    let _script = app.world().game().ticker().spawn_in(Phase::Update, async |it: Script<World>| {
        loop {
            let delta = it.time().delta();
            it.with(move |world| say(world, delta.as_millis())).await;
            it.wait(Wait::Frames(1)).await;
        }
    });
    let frames = [3, 35].map(|frame| {
        app.set_frame(frame);
        app.play(2)
    });
    assert_eq!(frames, [["3"; 2], ["35"; 2]]);
}
