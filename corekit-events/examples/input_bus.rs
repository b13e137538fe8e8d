//! A menu that takes clicks before gameplay sees them, and a loader thread that reports back.

use std::{error::Error, thread};

use corekit_events::{Event, EventBus, Flow};

#[derive(Default)]
struct World {
    is_menu_open: bool,
    shots: u32,
}

struct Click;
impl Event for Click {}

struct LevelLoaded(&'static str);
impl Event for LevelLoaded {}

fn main() -> Result<(), Box<dyn Error>> {
    let bus = EventBus::<World>::default();
    let mut world = World { is_menu_open: true, ..World::default() };

    let _gun = bus.subscribe_with(|_: &Click, world| world.shots += 1);
    let _menu = bus
        .intercept_with(|_: &Click, world| Flow::consumed_if(world.is_menu_open))
        .with_priority(-1);
    let _start = bus.once_with(|level: &LevelLoaded, world| {
        println!("{} is ready; closing the menu", level.0);
        world.is_menu_open = false;
    });

    println!("first click: {:?}", bus.offer_with(&Click, &mut world));

    let sender = bus.sender(16);
    thread::spawn(move || sender.send(LevelLoaded("the caves"))).join().expect("no panic")?;
    bus.flush_with(&mut world);

    println!("second click: {:?}", bus.offer_with(&Click, &mut world));
    println!("shots fired: {}", world.shots);
    Ok(())
}
