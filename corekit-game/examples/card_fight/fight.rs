//! What the game owns, and the part of it that callbacks are lent.

use std::time::Duration;

use corekit_game::prelude::*;
use hecs::{Entity, World};

use crate::{
    combat, hero,
    input::{self, Input},
    scene::{self, Scene},
};

const TURN: Duration = Duration::from_millis(1500);

/// Stands in for an engine's canvas.
#[derive(Default)]
pub struct Screen {
    pub log: Vec<String>,
    /// Empty until the player opens it.
    pub health_bar: String,
}

/// What every handler, modifier, timer and script is lent. It only borrows, so an engine could own
/// the world and the screen.
pub struct Frame<'a> {
    pub world: &'a mut World,
    pub screen: &'a mut Screen,
    pub scene: &'a mut Scene,
    pub events: &'a EventBus<Lent>,
    pub ticker: &'a TickService<Lent>,
    /// Locked while the fight stands still.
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
        self.screen.log.push(line.into());
    }

    pub fn enqueue(&self, event: impl Event) {
        self.events.enqueue(event).expect("the queue is emptied in every frame");
    }
}

pub struct Fight {
    pub game: Game<Lent>,
    pub world: World,
    pub screen: Screen,
    pub scene: Scene,
    pub fighting: ServiceLocker,
    pub hero: Entity,
    pub health: Property<i32, Lent>,
    pub enemy_turn: Registration,
}

impl Fight {
    /// The hero and the rules, with nobody to fight.
    pub fn empty() -> Self {
        let (game, mut world, fighting) = (Game::default(), World::new(), ServiceLocker::new());
        let hero = world.spawn(());
        combat::install(game.events());
        hero::install(game.events(), hero);
        let enemy_turn = game
            .ticker()
            .schedule_fn(Schedule::FIXED.every(TURN), |tick| combat::enemies_attack(tick.context))
            .gated_by(&fighting);
        let (screen, scene, health) = (Screen::default(), Scene::default(), hero::HEALTH.into());
        Self { game, world, screen, scene, fighting, hero, health, enemy_turn }
    }

    pub fn begin() -> Self {
        let mut fight = Self::empty();
        scene::enter_crypt(&mut fight.lend().1);
        fight
    }

    pub fn lend(&mut self) -> (&Game<Lent>, Frame<'_>) {
        let Self { game, world, screen, scene, fighting, hero, health, .. } = self;
        let (events, ticker) = (game.events(), game.ticker());
        (game, Frame { world, screen, scene, events, ticker, fighting, hero: *hero, health })
    }

    pub fn advance(&mut self, delta: Duration, input: Option<Input>) {
        let (game, frame) = &mut self.lend();
        if let Some(input) = input {
            input::apply(frame, input);
        }
        game.advance_with(delta, frame);
        // `advance` delivers one link of a chain. A card's consequences all belong to its frame.
        game.events().flush_all_with(frame);
    }

    pub fn frame_number(&self) -> u64 {
        self.game.ticker().time().frame()
    }
}
