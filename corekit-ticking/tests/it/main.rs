//! The loop's behaviour, as a user sees it. Lockers are tested with it in `corekit-game`.

mod allocation;
mod faults;
mod order;
mod registration;
mod script_time;
mod scripts;
mod support;
mod time;
mod waits;
