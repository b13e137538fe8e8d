#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod attached;
mod callback;
mod carrot;
mod command;
mod corekit;
mod save;

pub use carrot::{
    ActionInput, CarrotPlugin, CarrotSystems, Heard, SignalApp, SignalCommands, SignalEmitter,
    SignalEntityCommands, SignalGroup, SignalListener, SignalWorld, Signals, signals_loaded,
};
pub use corekit::{
    CoreKitPlugin, CoreKitSystems, GameApp, GameCommands, GameEntityCommands, GameEvent, GameWorld,
    Handler, HandlerSystem, ModifierSystem, OnBus,
};
pub use corekit_game::{Game, assets, callbacks, events, ticking};
pub use save::{SaveWorld, SavedState};

/// The names that a game needs, none of which is in Bevy's prelude.
pub mod prelude {
    pub use bevy_ecs::entity::{EntityHashMap, MapEntities};

    pub use crate::{
        CarrotPlugin, CoreKitPlugin, GameApp, GameCommands, GameEntityCommands, GameWorld, Handler,
        Heard, OnBus, SaveWorld, SavedState, SignalApp, SignalCommands, SignalEmitter,
        SignalEntityCommands, SignalGroup, SignalListener, SignalWorld, Signals,
        assets::EntityId,
        events::Flow,
        signals_loaded,
        ticking::{Phase, Script, Wait},
    };
}
