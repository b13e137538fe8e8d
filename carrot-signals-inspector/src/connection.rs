//! The way to the game: requests go out, and updates and lines come in.

use carrot_signals_assets::SignalLibrary;
use carrot_signals_assets::probe::{Probe, Request, Watch};

use crate::game::Game;

pub(crate) struct Connection<C: 'static> {
    pub game: Game,
    probe: Probe<C>,
    watch: Option<Watch>,
}

impl<C> Connection<C> {
    pub fn new(library: &SignalLibrary<C>) -> Self {
        Self { game: Game::default(), probe: Probe::new(library), watch: None }
    }

    pub fn refresh(&mut self) {
        self.probe.updates().into_iter().for_each(|update| self.game.apply(update));
    }

    pub fn request(&mut self, request: Request, context: &mut C) -> Result<(), String> {
        self.probe.handle(request, context)
    }

    /// Returns whether that is a change.
    pub fn watch(&mut self, watch: Option<Watch>) -> bool {
        let is_new = self.watch != watch;
        if is_new {
            self.probe.watch(watch.clone());
            self.watch = watch;
            self.refresh();
        }
        is_new
    }

    /// Serves another library, in which the same groups are held.
    pub fn move_to(&mut self, library: &SignalLibrary<C>) {
        self.probe.move_to(library);
    }
}
