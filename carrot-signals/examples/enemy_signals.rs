//! Enemies that announce their own damage and death to handlers that are lent the whole world.

use carrot_signals::Signal;

#[derive(Default)]
struct World {
    enemies: Vec<Enemy>,
    score: u32,
}

#[derive(Default)]
struct Enemy {
    hp: i32,
    on_damaged: Signal<i32, World>,
    on_death: Signal<(), World>,
}

fn strike(world: &mut World, index: usize, damage: i32) {
    world.enemies[index].hp -= damage;
    Signal::dispatch_in(world, |world| &world.enemies[index].on_damaged, &damage);
    if world.enemies[index].hp <= 0 {
        Signal::dispatch_in(world, |world| &world.enemies[index].on_death, &());
    }
}

fn main() {
    let mut world = World::default();
    world.enemies.resize_with(2, || Enemy { hp: 10, ..Enemy::default() });

    // Only the boss is watched, so the other enemy's signals never allocate.
    let boss = &world.enemies[0];
    let _health_bar = boss.on_damaged.add_with(|damage, world| {
        println!("the boss takes {damage} and has {} left", world.enemies[0].hp);
    });
    let _bounty = boss.on_death.once_with(|(), world| world.score += 100);

    for target in [0, 1, 0, 0] {
        strike(&mut world, target, 6);
    }
    println!("score: {}", world.score);
}
