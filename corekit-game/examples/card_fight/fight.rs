//! What the game owns, and the part of it that callbacks are lent.

use std::time::Duration;

use corekit_game::prelude::*;
use hecs::{Entity, World};

use crate::{combat, hero, input, scene, status};

/// Stands in for an engine's canvas.
#[derive(Default)]
pub struct Screen {
    pub log: Vec<String>,
    /// What has been said in this step.
    said: Vec<String>,
    /// Empty until the player opens it.
    pub health_bar: String,
}

/// What every handler, modifier, timer and script is lent. It only borrows, so an engine could own
/// the world and the screen.
pub struct Frame<'a> {
    pub world: &'a mut World,
    pub screen: &'a mut Screen,
    pub cutscene: &'a mut Subscription,
    pub events: &'a EventBus<Lent>,
    pub ticker: &'a TickService<Lent>,
    /// Locked while the enemies hold back.
    pub fighting: &'a ServiceLocker,
    pub hero: Entity,
    pub health: &'a Property<i32, Lent>,
}

impl Borrowing for Frame<'static> {
    type Of<'a> = Frame<'a>;
}

pub type Lent = Borrowed<Frame<'static>>;

impl Frame<'_> {
    pub fn say(&mut self, line: impl Into<String>) {
        self.screen.said.push(line.into());
    }

    pub fn delay(&self, delay: Duration, event: impl Event) {
        self.events.enqueue_after(delay, event).expect("a fight has few delays");
    }
}

pub struct Fight {
    pub game: Game<Lent>,
    pub world: World,
    pub screen: Screen,
    pub cutscene: Subscription,
    pub fighting: ServiceLocker,
    pub hero: Entity,
    pub health: Property<i32, Lent>,
}

impl Fight {
    /// The hero and the rules, with nobody to fight.
    pub fn empty() -> Self {
        let (game, mut world, fighting) = (Game::default(), World::new(), ServiceLocker::new());
        let hero = world.spawn(());
        combat::install(game.events());
        hero::install(game.events(), hero);
        status::install(game.events());
        game.ticker().schedule_fn(Schedule::FIXED, end_step).with_priority(1).detach();
        let (screen, cutscene) = Default::default();
        Self { game, world, screen, cutscene, fighting, hero, health: hero::HEALTH.into() }
    }

    pub fn begin() -> Self {
        let mut fight = Self::empty();
        scene::enter_crypt(&mut fight.lend().1);
        fight
    }

    pub fn lend(&mut self) -> (&Game<Lent>, Frame<'_>) {
        let Self { game, world, screen, cutscene, fighting, hero, health } = self;
        let (events, ticker) = (game.events(), game.ticker());
        (game, Frame { world, screen, cutscene, events, ticker, fighting, hero: *hero, health })
    }

    pub fn advance(&mut self, delta: Duration) {
        let (game, frame) = &mut self.lend();
        game.advance_with(delta, frame);
    }
}

/// All of the fight happens in fixed steps, so it is the same at any frame rate.
fn end_step(tick: &mut Tick<Lent, Frame>) {
    let (now, frame) = (tick.elapsed(), &mut *tick.context);
    input::apply_due(frame, now);
    let Screen { log, said, health_bar } = frame.screen;
    for same in std::mem::take(said).chunk_by(PartialEq::eq) {
        let times = if same.len() > 1 { format!(" (x{})", same.len()) } else { String::new() };
        log.push(format!("{:>5.2} {health_bar:<8} {}{times}", now.as_secs_f32(), same[0]));
    }
}
