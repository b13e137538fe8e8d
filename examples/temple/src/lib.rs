//! The game's side of the temple. Each action only says that it was called.

use std::error::Error;

use carrot_signals_assets::{EntityId, Payload, SignalLibrary, Vec2};

/// The folder of the level's signal files and scenarios.
pub const SIGNALS_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/signals");

/// The actions that have been called, each with its value.
pub type Calls = Vec<String>;

/// Starts the level, as a game would.
///
/// # Errors
/// If the files have a mistake, or lack a signal that the game sends.
pub fn start() -> Result<SignalLibrary<Calls>, Box<dyn Error>> {
    let library = SignalLibrary::default();
    offer::<EntityId>(&library, "door.open", "Opens the door with this id");
    offer::<()>(&library, "vault.open", "Opens the vault behind the lock");
    offer::<i32>(&library, "boss.phase", "Changes the boss's attacks, from 1 to 3");
    offer::<()>(&library, "temple.collapse", "Brings the roof down");
    offer::<String>(&library, "audio.play", "Plays a sound once");
    offer::<String>(&library, "guard.say", "Has the nearest guard speak");
    offer::<bool>(&library, "light.set", "Switches the hall's light");
    offer::<Vec2>(&library, "player.teleport", "Moves the player");
    library.clock();
    eprint!("{}", library.load_dir(SIGNALS_FOLDER)?);

    library.signal::<EntityId>("plate")?;
    library.signal::<i32>("button")?;
    library.signal::<i32>("boss_hp")?;
    library.signal::<Vec2>("checkpoint")?;
    for name in ["idol_taken", "idol_returned", "alert", "switch_used", "died"] {
        library.signal::<()>(name)?;
    }
    library.enable_group("temple").detach();
    Ok(library)
}

fn offer<T: Payload>(library: &SignalLibrary<Calls>, name: &'static str, description: &str) {
    let action = move |value: &T, calls: &mut Calls| calls.push(format!("{name} {value:?}"));
    library.register_action_with(name, action).detach();
    library.describe_action(name, description);
}
