//! Enemies with a health that can be watched, and a death whose handlers are lent the whole world.

use carrot_signals::{Property, Signal};

struct World {
    enemies: Vec<Enemy>,
    score: u32,
}

struct Enemy {
    hp: Property<i32>,
    on_death: Signal<(), World>,
}

fn strike(world: &mut World, index: usize, damage: i32) {
    let hp = &world.enemies[index].hp;
    hp.set((hp.get() - damage).max(0));
    if hp.get() == 0 {
        Signal::dispatch_in(world, |world| &world.enemies[index].on_death, &());
    }
}

fn main() {
    let enemies = [20, 10].map(|hp| Enemy { hp: Property::new(hp), on_death: Signal::default() });
    let mut world = World { enemies: enemies.into(), score: 0 };
    strike(&mut world, 0, 6);

    // The bar is made after the first blow, and still starts at the right value.
    let boss = &world.enemies[0];
    let _health_bar = boss.hp.observe(|hp| println!("the boss has {hp} left"));
    let _bounty = boss.on_death.once_with(|(), world| world.score += 100);

    for target in [0, 1, 0, 0] {
        strike(&mut world, target, 6);
    }
    println!("score: {}", world.score);
}
