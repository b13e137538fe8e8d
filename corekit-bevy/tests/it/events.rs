use crate::support::*;

#[derive(Event, Clone)]
struct Chain(u32);

fn double(mut hit: InMut<Hit>) -> Flow {
    hit.amount *= 2;
    Flow::Continue
}

fn armour(mut hit: InMut<Hit>) -> Flow {
    hit.amount -= 3;
    Flow::consumed_if(hit.amount <= 0)
}

fn observe(name: &'static str) -> impl Fn(On<Hit>, ResMut<Log>) {
    move |hit, mut log| log.0.push(format!("{name} {}", hit.amount))
}

fn hit(app: &mut App, entity: Entity, amount: i32) -> Vec<String> {
    app.command(move |it| it.propose(Hit { entity, amount }))
}

#[test]
fn an_event_goes_to_modifiers_then_observers_then_handlers() {
    let mut app = game_app();
    let [knight, rat] = [(); 2].map(|()| app.spawn(()));
    app.command(move |it| {
        it.entity(knight).add_modifier(armour).add_handler(note("own")).observe(observe("watched"));
    });
    app.add_modifier(double).add_handler(note("any")).add_observer(observe("seen"));
    assert_eq!(hit(&mut app, knight, 5), ["seen 7", "watched 7", "any 7", "own 7"]);
    assert_eq!(hit(&mut app, rat, 5), ["seen 10", "any 10"]);
    assert_eq!(hit(&mut app, knight, 1), NOTHING);
}

#[test]
fn queued_and_delayed_events_reach_modifiers_and_observers_too() {
    let mut app = game_app();
    let entity = app.add_modifier(double).add_observer(observe("seen")).spawn(());
    let log = app.command(move |it| {
        it.enqueue_after(ms(30), Hit { entity, amount: 1 });
        it.enqueue(Hit { entity, amount: 2 });
    });
    assert_eq!(
        [log, app.play(1), app.play(1), app.play(1)],
        [vec![], vec!["seen 4"], vec![], vec!["seen 2"]]
    );
}

#[test]
fn an_event_that_propagates_reaches_the_parents_observers_and_keeps_its_target() {
    #[derive(EntityEvent, Clone)]
    #[entity_event(propagate, auto_propagate)]
    struct Poke(Entity);

    let mut app = game_app();
    let parent = app.spawn(());
    let child = app.spawn(ChildOf(parent));
    let log = app.command(move |it| {
        it.entity(parent).observe(|_: On<Poke>, mut log: ResMut<Log>| log.0.push("parent".into()));
        it.entity(child)
            .add_handler(|_: InRef<Poke>, mut log: ResMut<Log>| log.0.push("child".into()));
        it.propose(Poke(child));
    });
    assert_eq!(log, ["parent", "child"]);
}

#[test]
fn a_handler_component_has_a_priority_and_follows_its_own_entity() {
    let mut app = game_app();
    let knight = app.add_modifier(double).add_handler(note("hit")).spawn(());
    let spell = app.spawn(Handler::modifier(armour).at(knight).with_priority(-1));
    assert_eq!(hit(&mut app, knight, 5), ["hit 4"]);
    app.world_mut().entity_mut(spell).insert(Disabled);
    assert_eq!(hit(&mut app, knight, 5), ["hit 10"]);
    app.world_mut().entity_mut(spell).remove::<Disabled>().insert(Handler::new(note("spell")));
    assert_eq!(hit(&mut app, knight, 5), ["hit 10", "spell 10"]);
    app.world_mut().despawn(spell);
    assert_eq!(hit(&mut app, knight, 5), ["hit 10"]);
}

#[test]
fn a_handlers_commands_run_before_the_next_handler_and_may_call_it_again() {
    let mut app = game_app();
    let echo = |hit: InRef<Hit>, mut commands: Commands| {
        if hit.amount > 1 {
            commands.propose(Hit { amount: hit.amount - 1, ..*hit });
        }
    };
    let entity = app.add_handler(note("in")).add_handler(echo).add_handler(note("out")).spawn(());
    assert_eq!(hit(&mut app, entity, 2), ["in 2", "in 1", "out 1", "out 2"]);
}

#[test]
#[should_panic = "Chain"]
fn handlers_that_propose_for_ever_are_stopped_by_name() {
    let mut app = game_app();
    app.add_handler(|it: InRef<Chain>, mut commands: Commands| commands.propose(Chain(it.0.0 + 1)));
    app.command(|it| it.propose(Chain(0)));
}

#[test]
fn an_exclusive_handler_that_sets_itself_off_is_told_what_to_do() {
    fn again(chain: InRef<Chain>, world: &mut World) {
        world.propose(chain.clone());
    }
    game_app().add_handler(again).command(|it| it.propose(Chain(0)));
    assert_problem(&["again", "set itself off", "`Commands`"]);
}

#[test]
fn a_modifier_that_is_skipped_or_fails_lets_the_event_through() {
    let mut app = game_app();
    app.add_modifier(|_: InMut<Hit>, _: Single<&Name>| Flow::Consumed);
    app.add_modifier(|_: InMut<Hit>| -> Result<Flow> { Err(BevyError::error("no dice")) });
    let entity = app.add_handler(note("hit")).spawn(());
    assert_eq!(hit(&mut app, entity, 1), ["hit 1"]);
    assert_problem(&["no dice"]);
}

#[test]
fn a_full_queue_is_an_error() {
    let mut app = game_app();
    app.world().game().events().set_queue_capacity(1);
    app.command(|it| (0..2).for_each(|n| it.enqueue(Chain(n))));
    assert_problem(&["events.rs", "Chain", "full"]);
}

#[test]
#[should_panic = "add `CoreKitPlugin` to the app first"]
fn a_handler_without_the_plugin_names_it() {
    bare_app().add_handler(note(""));
}
