//! The switches over the whole library: play mode and suspension.

use callback_core::Context;

use super::library::Core;
use crate::SignalLibrary;

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Whether it is in play mode, as it is at first.
    pub fn is_playing(&self) -> bool {
        self.0.is_playing.get()
    }

    /// Enters play mode, which connects the listeners, or leaves it.
    ///
    /// Leaving removes every handler from every signal, those added in code too, and puts each
    /// listener and remembered value back as its file has it. Actions and groups stay. To stop the
    /// wiring for a while, use [`set_suspended`](Self::set_suspended).
    pub fn set_playing(&self, is_playing: bool) {
        if self.0.is_playing.replace(is_playing) == is_playing {
            return;
        }
        self.0.refresh_listeners();
        if !is_playing {
            self.0.reset_state();
            self.0.clear_handlers();
        }
    }

    /// Whether the game or a tool has suspended it.
    pub fn is_suspended(&self) -> bool {
        self.0.is_suspended()
    }

    /// Silences the listeners and emitters and stops the clock, or lets them go on where they were.
    ///
    /// Nothing is removed or reset, and the handlers that the game added in code are still called.
    pub fn set_suspended(&self, is_suspended: bool) {
        self.0.is_suspended_by_game.set(is_suspended);
    }
}

impl<C: Context + ?Sized> Core<C> {
    #[inline]
    pub fn is_suspended(&self) -> bool {
        self.is_suspended_by_game.get() || self.suspended_by_tool.get().is_some()
    }

    pub fn is_running(&self) -> bool {
        self.is_playing.get() && !self.is_suspended()
    }

    pub fn refresh_listeners(&self) {
        let listeners = Vec::from_iter(self.listeners.borrow().all().cloned());
        listeners.iter().for_each(|listener| listener.refresh(self));
    }

    /// Forgets all that has happened since the files were loaded. It does not tell the observers.
    pub fn reset_state(&self) {
        let listeners = Vec::from_iter(self.listeners.borrow().known().cloned());
        listeners.iter().for_each(|listener| listener.reset(self));
        self.signals.borrow().values().filter_map(|it| it.memory()).for_each(|it| it.reset());
        self.delays.sweep();
        self.chance.reset();
    }

    /// Removes the game's handlers and observers, and disconnects the listeners that it has made.
    pub fn clear_handlers(&self) {
        self.listeners.borrow().coded.values().for_each(|listener| listener.switch_off());
        self.signals_where(|it| it.is_looked_up.get()).iter().for_each(|signal| signal.clear());
    }
}
