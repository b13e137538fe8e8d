//! Where each registration was made.

use alloc::vec::Vec;
use core::fmt;
use core::panic::Location;

use crate::{ServiceKey, ServiceProvider};

/// A registration and the line that made it. Needs the `call-sites` feature.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallSite {
    /// What was registered.
    pub key: ServiceKey,
    /// The call that registered it.
    pub location: &'static Location<'static>,
}

impl fmt::Display for CallSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.key, self.location)
    }
}

impl ServiceProvider {
    /// This scope's registrations, oldest first. Needs the `call-sites` feature.
    #[must_use]
    pub fn call_sites(&self) -> Vec<CallSite> {
        let entries = self.scope.entries().into_iter();
        entries.map(|entry| CallSite { key: entry.name(), location: entry.location }).collect()
    }
}
