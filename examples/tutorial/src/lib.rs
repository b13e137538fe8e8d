use std::collections::BTreeMap;

use corekit_game::prelude::*;

#[derive(Default)]
pub struct World {
    pub door_opened: Signal<(), World>,
    pub health: Property<i32, World>,
    /// Each goblin's id and health.
    pub goblins: BTreeMap<u64, i32>,
    /// What has yet to be printed.
    pub lines: Vec<String>,
    pub is_over: bool,
}

impl World {
    pub fn say(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
    }

    pub fn open_door(&mut self) {
        Signal::dispatch_in(self, |world| &world.door_opened, &());
    }
}

#[test]
fn a_handler_lasts_as_long_as_its_guard() {
    let mut world = World::default();
    let guard = world.door_opened.add_with(|(), world| world.say("Daylight!"));
    world.open_door();
    drop(guard);
    world.open_door();
    assert_eq!(world.lines, ["Daylight!"]);
}

impl World {
    pub fn set_health(&mut self, health: i32) {
        // A clone is another handle to the same property.
        self.health.clone().set_with(health.max(0), self);
    }
}

pub fn show_health(world: &mut World) -> Subscription {
    world.health.clone().observe_with(world, |health, world| world.say(format!("Health {health}")))
}

#[test]
fn a_late_health_bar_starts_right() {
    let mut world = World::default();
    world.set_health(20);
    let _bar = show_health(&mut world);
    world.set_health(20);
    world.set_health(15);
    assert_eq!(world.lines, ["Health 20", "Health 15"]);
}

pub const HERO: u64 = 0;

pub struct Hit {
    pub victim: u64,
    pub amount: i32,
}

impl Event for Hit {
    fn target(&self) -> Option<u64> {
        Some(self.victim)
    }
}

pub fn add_hero(game: &Game<World>, world: &mut World) {
    let armour = |hit: &mut Hit| {
        hit.amount -= 1;
        Flow::consumed_if(hit.amount <= 0)
    };
    let hero = game.events().at(HERO);
    hero.modify(armour).detach();
    hero.subscribe_with(|hit: &Hit, world| world.set_health(world.health.get() - hit.amount))
        .detach();
    world.set_health(20);
}

pub fn add_goblin(game: &Game<World>, world: &mut World, id: u64) {
    world.goblins.insert(id, 6);
    let goblin = game.events().at(id);
    let wound = move |hit: &Hit, world: &mut World| {
        world.goblins.entry(id).and_modify(|health| *health -= hit.amount);
        if world.goblins[&id] <= 0 {
            world.say(format!("Goblin {id} falls"));
            world.goblins.remove(&id);
            goblin.clear(); // all that listens to this goblin, this handler included
        }
    };
    game.events().at(id).subscribe_with(wound).detach();
}

#[test]
fn a_hit_reaches_only_its_victim() {
    let (game, mut world) = (Game::default(), World::default());
    add_hero(&game, &mut world);
    add_goblin(&game, &mut world, 1);
    add_goblin(&game, &mut world, 2);
    for (victim, amount) in [(HERO, 1), (HERO, 5), (2, 6), (2, 6)] {
        game.events().propose_with(&mut Hit { victim, amount }, &mut world);
    }
    assert_eq!((world.health.get(), world.goblins[&1]), (16, 6));
    assert_eq!(world.lines, ["Goblin 2 falls"]);
}

use std::time::Duration;

pub const FRAME: Duration = Duration::from_millis(20);

pub fn let_goblins_bite(game: &Game<World>, pause: &ServiceLocker) {
    let events = game.events().clone();
    let bite = move |tick: &mut Tick<World>| {
        for _ in &tick.context.goblins {
            events.enqueue(Hit { victim: HERO, amount: 3 }).expect("room in the queue");
        }
    };
    let every_three_seconds = Schedule::FIXED.every(Duration::from_secs(3));
    game.ticker().schedule_fn(every_three_seconds, bite).gated_by(pause).detach();
}

#[cfg(test)]
fn play(game: &Game<World>, world: &mut World, seconds: u32) {
    (0..50 * seconds).for_each(|_| game.advance_with(FRAME, world));
}

#[test]
fn goblins_wait_until_every_pause_is_over() {
    let (game, mut world, pause) = (Game::default(), World::default(), ServiceLocker::new());
    add_hero(&game, &mut world);
    add_goblin(&game, &mut world, 1);
    let_goblins_bite(&game, &pause);

    let (menu, map) = (pause.hold("menu"), pause.hold("map"));
    drop(menu);
    play(&game, &mut world, 60);
    assert_eq!(world.health.get(), 20);
    drop(map);
    play(&game, &mut world, 6);
    assert_eq!(world.health.get(), 16);
}

#[derive(Clone)]
pub struct Typed(pub String);

impl Event for Typed {}

pub fn play_intro(game: &Game<World>, pause: &ServiceLocker) -> Registration {
    let (pause, mut typed) = (pause.clone(), game.events().listen::<Typed>());
    game.ticker().spawn(async move |script: Script<World>| {
        let _hold = pause.hold("intro");
        script.with(|world| world.say("You wake in a vault. Type hit, pull or quit.")).await;
        if script.timeout(Duration::from_secs(5), typed.next()).await.flatten().is_none() {
            script.with(|world| world.say("The goblins grow tired of waiting.")).await;
        }
    })
}

#[test]
fn the_intro_ends_by_itself() {
    let (game, mut world, pause) = (Game::default(), World::default(), ServiceLocker::new());
    let _intro = play_intro(&game, &pause);
    play(&game, &mut world, 4);
    assert!(pause.is_locked());
    play(&game, &mut world, 2);
    assert!(!pause.is_locked());
    assert_eq!(world.lines[1], "The goblins grow tired of waiting.");
}

use std::error::Error;

pub fn wire(
    game: &Game<World>,
    world: &mut World,
    pause: &ServiceLocker,
) -> Result<SignalLibrary<World>, Box<dyn Error>> {
    // Offer the actions and the clock first, so that the load checks the files against them.
    let library = SignalLibrary::<World>::default();
    let events = game.events().clone();
    let hurt = move |&amount: &i32, world: &mut World| {
        events.propose_with(&mut Hit { victim: HERO, amount }, world);
    };
    library.register_action_with("hero.hurt", hurt).detach();
    library.register_action_with("say", |line: &String, world| world.say(line)).detach();
    library.register_action_with("door.open", |(), world| world.open_door()).detach();
    library.register_action_with("game.end", |(), world| world.is_over = true).detach();

    let clock = library.clock();
    let advance = move |tick: &mut Tick<World>| clock.advance_with(tick.time.delta(), tick.context);
    game.ticker().schedule_fn(Schedule::FIXED, advance).gated_by(pause).detach();

    let warnings = library.load_dir("signals")?;
    eprint!("{warnings}");

    let health = library.signal::<i32>("health")?;
    let announce = move |now: &i32, world: &mut World| health.dispatch_with(now, world);
    world.health.clone().observe_with(world, announce).detach();
    Ok(library)
}

#[test]
fn the_warning_does_not_nag() -> Result<(), Box<dyn Error>> {
    let (game, mut world) = (Game::default(), World::default());
    add_hero(&game, &mut world);
    // Dropping the library would remove its listeners, so `let _ =` will not do.
    let _library = wire(&game, &mut world, &ServiceLocker::new())?;
    world.set_health(9);
    world.set_health(8);
    assert_eq!(world.lines.len(), 1);
    play(&game, &mut world, 11);
    world.set_health(7);
    assert_eq!(world.lines, ["You feel faint."; 2]);
    Ok(())
}

pub fn start(game: &Game<World>) -> Result<(World, SignalLibrary<World>), Box<dyn Error>> {
    let (mut world, pause) = (World::default(), ServiceLocker::new());
    add_hero(game, &mut world);
    (1..=2).for_each(|id| add_goblin(game, &mut world, id));
    let_goblins_bite(game, &pause);
    show_health(&mut world).detach();
    play_intro(game, &pause).detach();
    let library = wire(game, &mut world, &pause)?;

    let escape = |(): &(), world: &mut World| {
        world.say("Daylight!");
        world.is_over = true;
    };
    world.door_opened.add_with(escape).detach();

    let (events, lever) = (game.events().clone(), library.emitter("pull_lever")?);
    let obey = move |typed: &Typed, world: &mut World| match typed.0.trim() {
        "hit" => match world.goblins.keys().next() {
            Some(&victim) => _ = events.propose_with(&mut Hit { victim, amount: 6 }, world),
            None => world.say("Nobody is left to hit."),
        },
        "pull" => lever.dispatch_with(world),
        "quit" => world.is_over = true,
        _ => world.say("Type hit, pull or quit."),
    };
    game.events().subscribe_with(obey).detach();
    Ok((world, library))
}

#[test]
fn the_hero_can_escape() -> Result<(), Box<dyn Error>> {
    let game = Game::default();
    let (mut world, _library) = start(&game)?;
    for word in ["hit", "pull", "pull", "pull"] {
        play(&game, &mut world, 1);
        game.events().fire_with(&Typed(word.into()), &mut world);
    }
    play(&game, &mut world, 2);
    assert_eq!(
        world.lines[2..].join(" "),
        "Goblin 1 falls Clunk. Clunk. Health 16 Health 14 Clunk. Daylight!"
    );
    Ok(())
}

#[test]
#[should_panic(expected = "a bug")]
fn a_fault_fails_a_test() {
    let game = Game::default();
    game.ticker().after(FRAME, |_| panic!("a bug")).detach();
    play(&game, &mut World::default(), 1);
}

#[test]
fn a_shipped_game_plays_on() {
    let (game, mut world) = (Game::<World>::default(), World::default());
    game.set_fault_hook(Fault::report);
    game.ticker().after(FRAME, |_| panic!("a bug")).detach();
    game.ticker().after(2 * FRAME, |tick| tick.context.say("Still here")).detach();
    play(&game, &mut world, 1);
    assert_eq!(world.lines, ["Still here"]);
}
