//! A headless co-op dungeon on both plugins.
//!
//! | File | Shows |
//! |---|---|
//! | `rules.rs` | adding the plugins, and the actions for the quest and the pause |
//! | `status.rs` | poison as delayed hits; a shield and thorns that end with their effect |
//! | `boss.rs` | a pattern of delayed events, which a stun cancels |
//! | `doors.rs` | rooms as groups that sleep, and an action for the table in `assets/signals` |
//! | `save.rs` | saving the entities beside the plugins' state |
//! | `model.rs`, `party.rs` | the plain data, and a stand-in for the players |

pub mod boss;
pub mod doors;
pub mod model;
pub mod party;
pub mod rules;
pub mod save;
pub mod status;
