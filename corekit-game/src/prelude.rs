//! The names that most game code needs, from the modules that are switched on.

#[cfg(all(feature = "events", feature = "services", feature = "ticking"))]
pub use crate::Game;
#[cfg(feature = "assets")]
pub use crate::assets::{SignalAsset, SignalEmitter, SignalLibrary, SignalListener};
#[cfg(feature = "events")]
pub use crate::events::{Channel, Event, EventBus, Flow};
#[cfg(feature = "inspector")]
pub use crate::inspector::Inspector;
#[cfg(feature = "locking")]
pub use crate::locking::{Hold, ServiceLocker};
#[cfg(feature = "services")]
pub use crate::services::{Service, ServiceProvider};
#[cfg(feature = "signals")]
pub use crate::signals::{Signal, SignalView};
#[cfg(feature = "ticking")]
pub use crate::ticking::{
    Registration, Schedule, SharedTickable, Tick, TickService, Tickable, Wait,
};

// Four modules offer these same types, and any of them may be the only one switched on.
cfg_select! {
    feature = "events" => { pub use crate::events::{Gate, Subscription}; }
    feature = "locking" => { pub use crate::locking::{Gate, Subscription}; }
    feature = "signals" => { pub use crate::signals::{Gate, Subscription}; }
    feature = "ticking" => { pub use crate::ticking::{Gate, Subscription}; }
    _ => {}
}
