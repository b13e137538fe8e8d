//! The re-entrant callback list behind the corekit and carrot-signals crates
