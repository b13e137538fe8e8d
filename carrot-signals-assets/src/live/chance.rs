//! The generator behind `chance` and `random`.

use std::cell::Cell;

use callback_core::Context;
use oorandom::Rand32;

use crate::SignalLibrary;

#[derive(Default)]
pub(crate) struct Chance {
    seed: Cell<u64>,
    /// `None` while it is at the start of the seed that every library begins with.
    pub state: Cell<Option<(u64, u64)>>,
}

impl Chance {
    /// Goes back to the start of its seed.
    pub fn reset(&self) {
        let seed = Some(self.seed.get()).filter(|seed| *seed != 0);
        self.state.set(seed.map(|seed| Rand32::new(seed).state()));
    }

    pub fn draw<R>(&self, draw: impl FnOnce(&mut Rand32) -> R) -> R {
        let mut generator = self.state.get().map_or(Rand32::new(0), Rand32::from_state);
        let drawn = draw(&mut generator);
        self.state.set(Some(generator.state()));
        drawn
    }
}

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// Starts the generator behind `chance` and `random` from `seed`, which is 0 at first.
    ///
    /// The same seed and dispatches give the same choices on every platform. The generator is part
    /// of the [state](Self::state); restoring a state that lacks it starts from this seed again.
    pub fn set_seed(&self, seed: u64) {
        self.0.chance.seed.set(seed);
        self.0.chance.reset();
    }
}
