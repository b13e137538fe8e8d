//! The names that most game code needs, from the modules that are switched on.

#[cfg(all(feature = "events", feature = "services", feature = "ticking"))]
pub use crate::Game;
#[cfg(feature = "services")]
pub use crate::services::{Service, ServiceProvider};

// Globs, because each of these modules offers the same `Subscription` and any may be alone.
#[cfg(feature = "events")]
pub use events::*;
#[cfg(feature = "locking")]
pub use locking::*;
#[cfg(feature = "signals")]
pub use signals::*;
#[cfg(feature = "ticking")]
pub use ticking::*;

#[cfg(feature = "events")]
mod events {
    pub use crate::events::{Channel, Event, EventBus, Flow, Subscription};
}

#[cfg(feature = "locking")]
mod locking {
    pub use crate::locking::{Gate, Hold, ServiceLocker, Subscription};
}

#[cfg(feature = "signals")]
mod signals {
    pub use crate::signals::{Signal, SignalView, Subscription};
}

#[cfg(feature = "ticking")]
mod ticking {
    pub use crate::ticking::{
        Gate, Registration, Schedule, SharedTickable, Subscription, Tick, TickService, Tickable,
        Wait,
    };
}
