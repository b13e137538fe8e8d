//! Stands in for two players, who do the same things at the same game times in every run.

use bevy::prelude::*;
use corekit_bevy::prelude::*;

use crate::{
    boss, doors,
    model::*,
    status::{Hit, afflict},
};

const KNIGHT: u32 = 1;
const MAGE: u32 = 2;
const BOSS: u32 = 3;

/// Game time in milliseconds. Unlike Bevy's, it is part of a save.
pub fn now(world: &World) -> u64 {
    world.game().ticker().time().elapsed().as_millis() as u64
}

/// Plays one fixed step.
pub fn play(world: &mut World) -> Result {
    Ok(world.run_system_cached_with(act, now(world))?)
}

fn act(In(now): In<u64>, actors: Query<(Entity, &Uid)>, mut commands: Commands) {
    let [knight, mage, boss] = [KNIGHT, MAGE, BOSS].map(|uid| find(&actors, uid));
    match (now, knight, mage, boss) {
        (20, ..) => {
            commands.spawn_batch([KNIGHT, MAGE].map(|uid| (Uid(uid), Hp(100), Kind::Hero)));
            commands.run_system_cached_with(doors::stream, vec![0]);
        }
        (100, ..) => commands.dispatch("lever_pulled", EntityId(100)),
        (500, ..) => commands.run_system_cached_with(doors::stream, vec![0, 1]),
        // The mage leaves before this door has opened, and comes back.
        (600, ..) => commands.dispatch("lever_pulled", EntityId(111)),
        (700, Some(knight), ..) => {
            commands.dispatch("menu_open", true);
            commands.entity(knight).keep(|game, _| {
                let a_while = Wait::RealTime(ms(500));
                game.ticker().after(a_while, |tick| tick.context.dispatch("menu_open", false))
            });
        }
        (1000, ..) => {
            commands.run_system_cached_with(doors::stream, vec![2]);
            let boss = commands.spawn((Uid(BOSS), Hp(200), Kind::Boss)).id();
            boss::stun(&mut commands, boss, 0);
        }
        (1200, Some(knight), _, Some(boss)) => {
            afflict(&mut commands, knight, Status::Shield, 3000);
            afflict(&mut commands, knight, Status::Thorns(4), 6000);
            afflict(&mut commands, boss, Status::Poison(5), 4000);
        }
        (2800, .., Some(boss)) => boss::stun(&mut commands, boss, 1500),
        (2900, ..) => commands.dispatch("lever_pulled", EntityId(123)),
        (5000, ..) => commands.run_system_cached_with(doors::stream, vec![1, 2]),
        (60_000, ..) => commands.dispatch("party_left", ()),
        _ => {}
    }
    if let Some(entity) = boss.filter(|_| now % 600 == 0) {
        commands.propose(Hit { entity, by: knight, amount: 12 });
    }
    if now % 1000 == 0 {
        let entity = commands.spawn((Uid(10 + now as u32 / 1000), Hp(5), Kind::Skeleton)).id();
        commands.propose(Hit { entity, by: mage, amount: 5 });
    }
}
