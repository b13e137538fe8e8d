#![doc = include_str!("../README.md")]
#![doc = include_str!("../MANUAL.md")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod all_tagged;
mod cache;
#[cfg(feature = "call-sites")]
mod call_sites;
mod disposal_queue;
mod dispose;
mod entry;
mod error;
mod family;
#[cfg(feature = "std")]
mod global;
mod key;
mod lazy;
mod lookup;
#[cfg(feature = "std")]
mod panics;
mod provider;
mod register;
mod scope;

pub use all_tagged::AllTagged;
#[cfg(feature = "call-sites")]
pub use call_sites::CallSite;
pub use error::{DisposeFailure, FactoryError, ServiceError};
pub use key::ServiceKey;
pub use provider::{ServiceProvider, WeakServiceProvider};

/// Something that a [`ServiceProvider`] can hold.
///
/// Make it a supertrait (`trait Health: Service`) to register and look up `dyn Health`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a service",
    note = "for a type, write `impl Service for MyType {{}}`; for a trait, `trait MyTrait: Service`"
)]
pub trait Service: 'static {
    /// Releases what the service holds. The default does nothing.
    ///
    /// The provider calls this once, after it has removed the service, and may be used freely
    /// from inside it. See [`ServiceProvider::dispose_all`].
    fn dispose(&self) {}
}
