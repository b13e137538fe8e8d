use callback_core::CallSite;

/// Where a callback was added. Empty unless the `call-sites` feature is on.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Site {
    #[cfg(feature = "call-sites")]
    origin: Option<(&'static core::panic::Location<'static>, &'static str)>,
}

impl Site {
    /// The caller's location, and the type of its callback.
    #[inline(always)]
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn of<F>(_callback: &F) -> Self {
        Self::of_type::<F>()
    }

    /// The caller's location, and the type that stands for its callback.
    #[inline(always)]
    #[cfg_attr(feature = "call-sites", track_caller)]
    pub fn of_type<F>() -> Self {
        Self {
            #[cfg(feature = "call-sites")]
            origin: Some((core::panic::Location::caller(), core::any::type_name::<F>())),
        }
    }

    pub(crate) fn describe(self) -> Option<CallSite> {
        #[cfg(feature = "call-sites")]
        return self.origin.map(|(location, type_name)| CallSite::new(location, type_name));
        #[cfg(not(feature = "call-sites"))]
        None
    }
}
