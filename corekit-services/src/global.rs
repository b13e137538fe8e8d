//! Each thread's shared provider.

use crate::ServiceProvider;
use crate::scope::Scope;

std::thread_local! {
    static GLOBAL: ServiceProvider =
        ServiceProvider { scope: Scope::root(true) };
}

impl ServiceProvider {
    /// This thread's shared provider. Needs the `std` feature.
    ///
    /// Only [`dispose_all`](Self::dispose_all) disposes its services. Any that are left when the
    /// thread ends are just dropped, and from then on this returns an empty provider.
    #[must_use]
    #[inline]
    pub fn global() -> Self {
        GLOBAL.try_with(Self::clone).unwrap_or_default()
    }
}
