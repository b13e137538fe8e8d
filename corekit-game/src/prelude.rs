//! The names that most game code needs, from the modules that are switched on.

pub use callback_core::{Borrowed, Borrowing, Context, Fault, Gate, Inbox, Subscription};

#[cfg(all(feature = "events", feature = "services", feature = "ticking"))]
pub use crate::Game;
#[cfg(all(feature = "events", feature = "services", feature = "ticking", feature = "serde"))]
pub use crate::GameState;
#[cfg(feature = "assets")]
pub use crate::assets::{
    PropertyAsset, SignalAsset, SignalClock, SignalEmitter, SignalLibrary, SignalListener,
    WiringState,
};
#[cfg(feature = "events")]
pub use crate::events::{Channel, Event, EventBus, Flow};
#[cfg(feature = "inspector")]
pub use crate::inspector::Inspector;
#[cfg(feature = "locking")]
pub use crate::locking::{Hold, ServiceLocker};
#[cfg(feature = "services")]
pub use crate::services::{Service, ServiceProvider};
#[cfg(feature = "signals")]
pub use crate::signals::{Property, Signal, SignalView};
#[cfg(feature = "scripts")]
pub use crate::ticking::Script;
#[cfg(feature = "ticking")]
pub use crate::ticking::{
    Phase, Registration, SavedClock, Schedule, SharedTickable, Tick, TickService, Tickable, Wait,
};
