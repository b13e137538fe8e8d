use core::panic::Location;

/// One handler or service in a listing, made with a module's `call-sites` feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallSite {
    /// The call that added it.
    pub location: &'static Location<'static>,
    /// The type of the closure or service.
    pub type_name: &'static str,
    /// Its priority; lower runs first.
    pub priority: i32,
    /// Whether it is blocked, paused or behind a locked locker.
    pub is_blocked: bool,
}

impl CallSite {
    /// A callback that is not blocked, at the default priority.
    #[doc(hidden)]
    pub fn new(location: &'static Location<'static>, type_name: &'static str) -> Self {
        Self { location, type_name, priority: 0, is_blocked: false }
    }
}
