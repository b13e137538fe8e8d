use crate::support::*;

const FILE: &str = r#"(
    signals: [(name: "a", payload: "int"), (name: "b", payload: "int"), (name: "plate")],
    listeners: [(name: "trap", signal: "plate", group: "cave", once: true,
        responses: [(action: "say", with: "click"), (action: "say", with: "bang", delay: 0.05)])],
    emitters: [(name: "lever", signal: "a", value: 4)],
)"#;

fn app() -> App {
    let mut app = wired_app(FILE);
    app.play(1);
    app
}

fn listener(app: &mut App, bundle: impl Bundle) -> Entity {
    let hear = |it: On<Heard<i32>>, mut log: ResMut<Log>| log.0.push(it.value.to_string());
    app.world_mut().spawn(bundle).observe(hear).id()
}

fn send_both(app: &mut App) -> Vec<String> {
    app.command(|it| [("a", 1), ("b", 2)].into_iter().for_each(|(name, x)| it.dispatch(name, x)))
}

fn step_on_plate(app: &mut App) -> Vec<String> {
    app.command(|it| it.dispatch("plate", ()))
}

#[test]
fn a_listener_follows_its_component_and_its_entity() {
    let mut app = app();
    let it = listener(&mut app, (SignalListener::<i32>::new("a"), Disabled));
    assert_eq!(send_both(&mut app), NOTHING);
    app.world_mut().entity_mut(it).remove::<Disabled>();
    assert_eq!(send_both(&mut app), ["1"]);
    app.world_mut().entity_mut(it).insert(SignalListener::<i32>::new("b"));
    assert_eq!(send_both(&mut app), ["2"]);
    app.world_mut().entity_mut(it).insert(Disabled);
    assert_eq!(send_both(&mut app), NOTHING);
    app.world_mut().despawn(it);
    let counts = app.world().signal_library().signals().into_iter().map(|it| it.listener_count());
    assert_eq!(counts.sum::<usize>(), 0);
}

#[test]
fn a_listener_that_is_despawned_during_a_dispatch_misses_it() {
    let mut app = app();
    let [first, second] = [(); 2].map(|()| app.spawn(SignalListener::<i32>::new("a")));
    app.add_observer(move |it: On<Heard<i32>>, mut log: ResMut<Log>, mut commands: Commands| {
        log.0.push((it.entity == first).to_string());
        commands.entity(second).try_despawn();
    });
    assert_eq!(send_both(&mut app), ["true"]);
}

#[test]
fn a_listener_with_a_wrong_name_or_type_is_an_error() {
    let mut app = app();
    app.spawn(SignalListener::<()>::new("plaet"));
    assert_problem(&["cannot listen", "plaet", "plate"]);
    app.spawn(SignalListener::<bool>::new("a"));
    assert_problem(&["cannot listen", "int", "bool"]);
}

#[test]
fn an_entity_fires_its_emitter_or_says_that_it_has_none() {
    let mut app = app();
    let ear = listener(&mut app, SignalListener::<i32>::new("a"));
    let lever = app.spawn(SignalEmitter::new("lever"));
    assert_eq!(app.command(move |it| _ = it.entity(lever).emit()), ["4"]);
    app.command(move |it| _ = it.entity(ear).emit());
    assert_problem(&["components.rs", "has no `SignalEmitter`"]);
}

#[test]
fn a_group_is_on_while_an_entity_has_it_and_then_starts_afresh() {
    let mut app = app();
    assert_eq!(step_on_plate(&mut app), NOTHING);
    let [first, second] = [(); 2].map(|()| app.spawn(SignalGroup::new("cave")));
    assert_eq!(step_on_plate(&mut app), ["click"]);
    app.world_mut().despawn(first);
    app.world_mut().entity_mut(second).insert(SignalGroup::new("cave"));
    assert_eq!(step_on_plate(&mut app), NOTHING, "it is still spent");
    app.world_mut().despawn(second);
    app.spawn(SignalGroup::new("cave"));
    assert_eq!(app.play(10), NOTHING, "its delay is gone");
    assert_eq!(step_on_plate(&mut app), ["click"]);
}

#[test]
fn a_group_sleeps_while_its_entity_is_disabled() {
    let mut app = app();
    let cave = app.spawn((SignalGroup::new("cave"), Disabled));
    assert_eq!(step_on_plate(&mut app), NOTHING);
    app.world_mut().entity_mut(cave).remove::<Disabled>();
    assert_eq!(step_on_plate(&mut app), ["click"]);
    app.play(3);
    app.world_mut().entity_mut(cave).insert(Disabled);
    assert_eq!(app.play(20), NOTHING);
    app.world_mut().entity_mut(cave).remove::<Disabled>();
    assert_eq!([app.play(1), app.play(1)], [vec![], vec!["bang"]]);
}
