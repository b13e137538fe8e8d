//! The switches over the whole library: play mode and suspension.

use callback_core::Context;
use foldhash::HashSet;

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
        self.0.update_running();
        if is_playing {
            self.0.connect_listeners();
        } else {
            self.0.reset();
        }
    }

    /// Whether it is suspended.
    pub fn is_suspended(&self) -> bool {
        self.0.is_suspended.get()
    }

    /// Silences the listeners and emitters and stops the clock, or lets them go on where they were.
    ///
    /// Nothing is removed or reset, and the handlers that the game added in code are still called.
    pub fn set_suspended(&self, is_suspended: bool) {
        if self.0.is_suspended.replace(is_suspended) != is_suspended {
            self.0.update_running();
            self.0.listeners.borrow().all().for_each(|listener| listener.update_blocked(&self.0));
        }
    }
}

impl<C: Context + ?Sized> Core<C> {
    fn update_running(&self) {
        self.is_running.set(self.is_playing.get() && !self.is_suspended.get());
        self.touch();
    }

    /// Connects and disconnects every listener as its switches stand, refilling the batches.
    pub fn connect_listeners(&self) {
        if self.turn.get() == 0 && self.is_playing.get() {
            self.turn.set(self.next_number());
        }
        let mut turns: HashSet<_> = self.groups.borrow().values().map(|it| it.turn.get()).collect();
        turns.insert(self.turn.get());
        let slots = Vec::from_iter(self.signals.borrow().values().cloned());
        for slot in slots {
            slot.batches.retain(|turn| turns.contains(&turn));
            slot.empty_batches();
        }
        let listeners = Vec::from_iter(self.listeners.borrow().all().cloned());
        listeners.iter().for_each(|listener| listener.connect_in_turn(self));
    }

    /// Removes every handler, and forgets all that has happened since the files were loaded.
    pub fn reset(&self) {
        self.turn.set(0);
        let listeners = self.listeners.borrow().with_absent();
        listeners.iter().for_each(|listener| listener.reset(self));
        self.absent_memories.take();
        for slot in self.slots(|slot| slot.signal.handler_count() > 0) {
            slot.clear();
            slot.memory().iter().for_each(|memory| memory.reset());
        }
    }
}
