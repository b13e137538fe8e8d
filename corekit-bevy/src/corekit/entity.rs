//! Handlers, modifiers, scripts and timers that end with an entity.

use std::{borrow::BorrowMut, time::Duration};

use bevy_ecs::prelude::*;
use corekit_game::{
    Game,
    callbacks::Subscription,
    ticking::{Phase, Script},
};

use super::despawn::{Expired, place_of};
use super::{GameCommands, GameEvent, GameWorld, Handler, HandlerSystem, ModifierSystem, OnBus};

/// Gives an entity what lasts until it despawns. If it has already, these do nothing.
pub trait GameEntityCommands<'a>: BorrowMut<EntityCommands<'a>> {
    /// Runs `system` for each `E` about this entity. See [`Handler::new`].
    fn add_handler<E: GameEvent + EntityEvent, M>(
        &mut self,
        system: impl HandlerSystem<E, M>,
    ) -> &mut Self {
        add(self.borrow_mut(), Handler::new(system));
        self
    }

    /// Lets `system` change or cancel each `E` about this entity. See [`Handler::modifier`].
    fn add_modifier<E: GameEvent + EntityEvent, M>(
        &mut self,
        system: impl ModifierSystem<E, M>,
    ) -> &mut Self {
        add(self.borrow_mut(), Handler::modifier(system));
        self
    }

    /// Runs `body` with this entity, in the fixed step. Its future need not be `Send`.
    fn add_script(
        &mut self,
        body: impl AsyncFnOnce(Script<World>, Entity) + Send + 'static,
    ) -> &mut Self {
        self.keep(|game, it| {
            game.ticker().spawn_in(Phase::Fixed, async move |script| body(script, it).await)
        })
    }

    /// Keeps the guard that `start` returns, such as a timer's or an interval's.
    fn keep<G: Into<Subscription>>(
        &mut self,
        start: impl FnOnce(&Game<World>, Entity) -> G + Send + 'static,
    ) -> &mut Self {
        let entity = self.borrow_mut().id();
        self.borrow_mut().commands().queue(move |world: &mut World| {
            if let Some(place) = place_of(world, entity) {
                place.keep(start(&world.game(), entity));
            }
        });
        self
    }

    /// Despawns it once `delay` has passed. A save holds what is left of that.
    #[track_caller]
    fn despawn_after(&mut self, delay: Duration) -> &mut Self {
        let event = Expired(self.borrow_mut().id());
        self.borrow_mut().commands().enqueue_after(delay, event);
        self
    }

    /// Drops each delayed `E` about this entity.
    fn cancel_delayed<E: GameEvent + EntityEvent>(&mut self) -> &mut Self {
        let target = self.borrow_mut().id().to_bits();
        let cancel = move |it: &mut World| it.game().events().cancel_delayed::<OnBus<E>>(target);
        self.borrow_mut().commands().queue(cancel);
        self
    }
}

impl<'a> GameEntityCommands<'a> for EntityCommands<'a> {}

fn add(entity: &mut EntityCommands, handler: Handler) {
    let handler = handler.at(entity.id());
    entity.commands().queue(|world: &mut World| handler.subscribe(world).detach());
}
