//! What can go wrong, each naming the service concerned.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::error::Error;
use core::fmt;

use crate::ServiceKey;

/// What a lazy factory fails with. `?` converts a [`ServiceError`] or any other error to it.
pub type FactoryError = Box<dyn Error + Send + Sync>;

/// Why a service could not be registered or found.
#[derive(Debug)]
#[non_exhaustive]
pub enum ServiceError {
    /// Nothing is registered under this key, in this scope or an outer one.
    Missing(ServiceKey),
    /// This scope already has a service under this key.
    Duplicate(ServiceKey),
    /// Lazy factories need each other. The path starts and ends with the same key.
    Cycle(Vec<ServiceKey>),
    /// A lazy factory failed. The next lookup runs it again.
    Factory {
        /// The service that was being built.
        key: ServiceKey,
        /// What its factory returned.
        cause: FactoryError,
    },
}

impl fmt::Display for ServiceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(key) => write!(f, "no service is registered as {key}"),
            Self::Duplicate(key) => write!(
                f,
                "a service is already registered as {key}; replace it, or use another tag"
            ),
            Self::Cycle(path) => {
                f.write_str("lazy services need each other: ")?;
                for (step, key) in path.iter().enumerate() {
                    write!(f, "{}{key}", if step == 0 { "" } else { " -> " })?;
                }
                Ok(())
            }
            Self::Factory { key, cause } => write!(f, "could not build {key}: {cause}"),
        }
    }
}

impl Error for ServiceError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        match self {
            // The cause itself is already part of the message.
            Self::Factory { cause, .. } => cause.source(),
            _ => None,
        }
    }
}

/// A service that panicked while it was being disposed or dropped.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DisposeFailure {
    /// The oldest key that it had.
    pub key: ServiceKey,
    /// The panic's message.
    pub message: String,
    #[cfg(feature = "std")]
    pub(crate) panic: crate::panics::SharedPanic,
}

impl PartialEq for DisposeFailure {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.message == other.message
    }
}

impl Eq for DisposeFailure {}

impl fmt::Display for DisposeFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "disposing {} panicked: {}", self.key, self.message)
    }
}

impl Error for DisposeFailure {}
