use serde::{Deserialize, Serialize};

use crate::support::*;

const FILE: &str = r#"(
    signals: [(name: "coins", payload: "int", initial: 0)],
    listeners: [(name: "rich", signal: "coins", responses: [(action: "say", with: "rich", delay: 0.05)])],
)"#;

#[derive(EntityEvent, Clone, MapEntities, Serialize, Deserialize)]
struct Gift {
    #[entities]
    entity: Entity,
    #[entities]
    from: Entity,
}

fn thank(gift: InRef<Gift>, names: Query<&Name>, mut log: ResMut<Log>) {
    let [to, from] = [gift.entity, gift.from].map(|it| names.get(it).map_or("nobody", |it| it));
    log.0.push(format!("{to} thanks {from}"));
}

fn app() -> App {
    let mut app = wired_app(FILE);
    app.add_plugins(CoreKitPlugin).add_saved_event::<Gift>("gift").add_handler(thank);
    app.add_remembered::<i32>("coins").play(1);
    app
}

fn saved(app: &App) -> SavedState {
    ron::from_str(&ron::to_string(&app.world().save_state().unwrap()).unwrap()).unwrap()
}

fn spawn_all<const N: usize>(app: &mut App, names: [&'static str; N]) -> [Entity; N] {
    names.map(|name| app.spawn(Name::new(name)))
}

fn ids<const N: usize>(pairs: [(Entity, Entity); N]) -> EntityHashMap<Entity> {
    pairs.into_iter().collect()
}

#[test]
fn both_plugins_go_on_in_the_same_frames_with_the_new_entities() {
    let (mut first, mut second) = (app(), app());
    let [ann, bob] = spawn_all(&mut first, ["Ann", "Bob"]);
    let [new_bob, new_ann] = spawn_all(&mut second, ["Bob", "Ann"]);
    assert_eq!(ann, new_bob, "an id that is not mapped would be the wrong one's");
    for it in [&mut first, &mut second] {
        it.set_frame(3);
    }
    first.world_mut().dispatch("coins", 9);
    first.world_mut().enqueue_after(ms(70), Gift { entity: ann, from: bob });
    first.play(8);
    first.world_mut().enqueue(Gift { entity: bob, from: ann });

    second
        .world_mut()
        .restore_state(&saved(&first), &ids([(ann, new_ann), (bob, new_bob)]))
        .unwrap();
    assert_eq!(second.world().resource::<Signals>().get::<i32>("coins").unwrap(), &9);
    let [expected, frames] =
        [first, second].map(|mut it| Vec::from_iter((0..20).map(|_| it.play(1))));
    assert_eq!(frames, expected);
    assert_eq!(frames.concat(), ["Bob thanks Ann", "rich", "Ann thanks Bob"]);
}

#[test]
fn a_restored_event_still_ends_with_its_entity_and_a_timed_despawn_is_saved() {
    let (mut first, mut second) = (app(), app());
    let [ann] = spawn_all(&mut first, ["Ann"]);
    let [_, new] = spawn_all(&mut second, ["Bob", "Ann"]);
    first.command(move |it| {
        it.entity(ann).despawn_after(ms(20));
        it.enqueue_after(ms(50), Gift { entity: ann, from: ann });
    });
    second.world_mut().restore_state(&saved(&first), &ids([(ann, new)])).unwrap();
    assert_eq!(second.play(10), NOTHING);
    assert!(second.world().get_entity(new).is_err());
}

#[test]
fn an_entity_that_was_not_restored_is_never_taken_for_another() {
    let (mut first, mut second) = (app(), app());
    let [ann, bob] = spawn_all(&mut first, ["Ann", "Bob"]);
    let [new, _stranger] = spawn_all(&mut second, ["Ann", "Eve"]);
    first.world_mut().enqueue_after(ms(10), Gift { entity: ann, from: bob });
    first.world_mut().enqueue_after(ms(10), Gift { entity: bob, from: ann });
    second.world_mut().restore_state(&saved(&first), &ids([(ann, new)])).unwrap();
    assert_problem(&["WARN", "not restored: 1"]);
    assert_eq!(second.play(2), ["Ann thanks nobody"]);
}

#[test]
fn each_plugin_saves_without_the_other() {
    let [mut first, mut second] = [(); 2].map(|()| wired_app(FILE));
    assert!(first.world().save_state().unwrap_err().to_string().contains("have not loaded"));
    for it in [&mut first, &mut second] {
        it.play(1);
    }
    first.world_mut().dispatch("coins", 1);
    second.world_mut().restore_state(&saved(&first), &ids([])).unwrap();
    assert_eq!(second.play(5), ["rich"]);

    let mut game = game_app();
    game.play(3);
    let state = saved(&game);
    game.play(3);
    game.world_mut().restore_state(&state, &ids([])).unwrap();
    assert_eq!(game.world().game().ticker().time().elapsed(), ms(30));

    let refusal =
        |app: &mut App, state| app.world_mut().restore_state(state, &ids([])).unwrap_err();
    assert!(refusal(&mut second, &state).to_string().contains("`CoreKitPlugin`"));
    assert!(refusal(&mut game, &saved(&first)).to_string().contains("`CarrotPlugin`"));
}

#[test]
fn an_event_that_cannot_be_saved_or_restored_is_named() {
    let mut app = app();
    let entity = app.spawn(());
    app.world_mut().enqueue(Hit { entity, amount: 1 });
    let error = app.world().save_state().unwrap_err().to_string();
    assert!(error.contains("Hit") && error.contains("`add_saved_event`"), "{error}");

    let state = saved(app.add_saved_event::<Hit>("hit"));
    let error = self::app().world_mut().restore_state(&state, &ids([])).unwrap_err().to_string();
    assert!(error.contains("\"hit\"") && error.contains("`add_saved_event`"), "{error}");
}

#[test]
fn an_event_whose_entity_is_not_marked_is_refused() {
    #[derive(EntityEvent, Clone, MapEntities, Serialize, Deserialize)]
    struct Unmarked(Entity);

    let mut app = game_app();
    let [old, new] = [(); 2].map(|()| app.spawn(()));
    app.add_saved_event::<Unmarked>("unmarked").world_mut().enqueue(Unmarked(old));
    let state = saved(&app);
    let error = app.world_mut().restore_state(&state, &ids([(old, new)])).unwrap_err().to_string();
    assert!(error.contains("Unmarked") && error.contains("#[entities]"), "{error}");
    assert_eq!(app.world().game().events().queue_len(), 0);
}
