//! The locker's behaviour, as a user sees it. Gating is tested in `corekit-game`.

mod allocation;
mod holders;
mod observers;
