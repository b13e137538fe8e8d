use std::sync::Arc;

use crate::support::*;

#[derive(EntityEvent, Clone)]
struct Windup(Entity);

/// Gives `entity` one of everything, each holding `token`.
fn equip(commands: &mut Commands, entity: Entity, token: &Arc<()>) {
    let [a, b, c, d] = [(); 4].map(|()| token.clone());
    commands.enqueue_after(ms(20), Hit { entity, amount: 1 });
    commands
        .entity(entity)
        .add_handler(move |_: InRef<Hit>, mut log: ResMut<Log>| log.0.push(format!("handler{a:?}")))
        .add_modifier(move |_: InMut<Hit>| Flow::consumed_if(Arc::strong_count(&b) == 0))
        .keep(move |game, _| {
            game.ticker().after(ms(30), move |it| say(it.context, format!("timer{c:?}")))
        })
        .add_script(async move |script, _| {
            script.wait(ms(40)).await;
            script.with(move |world| say(world, format!("script{d:?}"))).await;
        });
}

#[test]
fn a_despawn_ends_all_that_an_entity_has_and_leaves_nothing() {
    let (mut app, token) = (game_app(), Arc::new(()));
    let [lives, dies] = [(); 2].map(|()| app.spawn(()));
    let game = app.add_handler(note("hit")).world().game();
    app.world_mut().propose(Hit { entity: lives, amount: 0 });
    let (before, _) = (game.events().len(), app.play(0));

    for it in [lives, dies] {
        equip(&mut app.world_mut().commands(), it, &token);
    }
    app.play(1);
    app.world_mut().despawn(dies);
    assert_eq!(app.play(10), ["hit 1", "handler()", "timer()", "script()"]);
    app.world_mut().despawn(lives);
    assert_eq!(
        (game.events().len(), game.ticker().len(), Arc::strong_count(&token)),
        (before, 0, 1)
    );
}

#[test]
fn an_entity_that_has_despawned_is_given_nothing() {
    let (mut app, token) = (game_app(), Arc::new(()));
    let (entity, held) = (app.add_handler(note("hit")).spawn(()), token.clone());
    app.command(move |it| {
        it.entity(entity).despawn();
        equip(it, entity, &held);
    });
    assert_eq!((Arc::strong_count(&token), app.play(10)), (1, vec![]));
    assert_eq!(problems(), NOTHING);
}

#[test]
fn dropping_the_app_drops_it_all() {
    let (mut app, token) = (game_app(), Arc::new(()));
    let entity = app.spawn(());
    equip(&mut app.world_mut().commands(), entity, &token);
    app.play(1);
    assert_eq!(Arc::strong_count(&token), 5);
    drop(app);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn a_handler_that_despawns_its_target_ends_the_events_due_in_that_step() {
    let mut app = game_app();
    app.add_handler(note("hit"));
    app.add_handler(|hit: InRef<Hit>, mut commands: Commands| {
        commands.entity(hit.entity).despawn()
    });
    let entity = app.spawn(());
    app.command(move |it| {
        (1..4).for_each(|amount| it.enqueue_after(ms(5), Hit { entity, amount }))
    });
    assert_eq!(app.play(2), ["hit 1"]);
}

#[test]
fn a_script_can_listen_and_can_despawn_its_own_entity() {
    let mut app = game_app();
    let entity = app.spawn(());
    app.command(move |it| {
        it.entity(entity).add_script(async |script, me| {
            let events = script.with(move |world| world.game().events().at(me.to_bits())).await;
            let Some(OnBus(Hit { amount, .. })) = events.listen().next().await else { return };
            script.with(move |world| (say(world, amount), world.despawn(me))).await;
            script.wait(ms(10)).await;
            script.with(|world| say(world, "a ghost")).await;
        });
        it.enqueue_after(ms(30), Hit { entity, amount: 6 });
    });
    assert_eq!(app.play(10), ["6"]);
    assert!(app.world().get_entity(entity).is_err());
}

#[test]
fn cancelling_drops_one_type_and_a_timed_despawn_drops_the_rest() {
    let mut app = game_app();
    app.add_handler(|_: InRef<Windup>, mut log: ResMut<Log>| log.0.push("windup".into()));
    let entity = app.add_handler(note("hit")).spawn(());
    app.command(move |it| {
        it.enqueue_after(ms(10), Windup(entity));
        (1..6).for_each(|n| it.enqueue_after(ms(10 * n), Hit { entity, amount: n as i32 }));
        it.entity(entity).despawn_after(ms(25)).cancel_delayed::<Windup>();
    });
    assert_eq!(app.play(10), ["hit 1", "hit 2"]);
}
