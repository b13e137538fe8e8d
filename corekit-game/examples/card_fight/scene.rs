//! Rooms and cutscenes. Dropping a cutscene's guard cancels all that it had started.

use std::time::Duration;

use corekit_game::prelude::*;
use hecs::Entity;

use crate::{
    combat::{self, Enemy},
    fight::{Frame, Lent},
};

const SPORES: usize = 201;
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Answered(pub &'static str);

impl Event for Answered {}

pub fn parley(frame: &mut Frame, name: &'static str) {
    let (mut answers, fighting) = (frame.events.listen::<Answered>(), frame.fighting.clone());
    let cutscene = frame.ticker.spawn_in(Phase::Fixed, async move |script: Script<Lent>| {
        let _hold = fighting.hold("cutscene");
        script.with(move |frame| frame.say(format!("{name}: \"Will you yield?\""))).await;
        let line = match script.timeout(PATIENCE, answers.next()).await.flatten() {
            Some(Answered(answer)) => format!("hero: \"{answer}\""),
            None => format!("{name}: \"Silence, then.\""),
        };
        script.with(|frame| frame.say(line)).await;
    });
    *frame.cutscene = cutscene.into();
}

pub fn enter_crypt(frame: &mut Frame) {
    frame.delay(combat::TURN, combat::EnemyTurn);
    add(frame, "ghoul", 60, 3, None);
    add(frame, "lich", 80, 7, None);
    (0..SPORES).fold(None, |neighbour, _| Some(add(frame, "spore", 1, 0, neighbour)));
}

pub fn flee_to_stairs(frame: &mut Frame) {
    *frame.cutscene = Subscription::default();
    for (entity, _) in combat::enemies(frame.world) {
        combat::despawn(frame, entity);
    }
    frame.say("the hero flees up the stairs");
    add(frame, "rat", 5, 4, None);
}

fn add(
    frame: &mut Frame,
    name: &str,
    health: i32,
    attack: i32,
    neighbour: Option<Entity>,
) -> Entity {
    let entity = frame.world.spawn(());
    combat::spawn(
        frame,
        entity,
        Enemy { name: name.into(), health, attack, exposures: 0, neighbour },
    );
    entity
}
