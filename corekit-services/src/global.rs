//! Each thread's shared provider.

use alloc::rc::Rc;

use crate::ServiceProvider;
use crate::provider::Scope;

std::thread_local! {
    static GLOBAL: ServiceProvider =
        ServiceProvider { scope: Rc::new(Scope { is_global: true, ..Scope::default() }) };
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
