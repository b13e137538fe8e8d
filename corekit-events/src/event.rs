/// Marks a type that can be fired on an [`EventBus`](crate::EventBus).
///
/// Opting in keeps a stray `&&Damaged` or `&Rc<Damaged>` from being fired at nobody.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event",
    note = "add `impl Event for {Self} {{}}`, or dereference it if it points to an event"
)]
pub trait Event: 'static {
    /// Whom the event is about, such as an entity's id. The handlers that were subscribed
    /// [`at`](crate::EventBus::at) that target then run too.
    #[inline(always)]
    fn target(&self) -> Option<u64> {
        None
    }
}

/// Whether an event goes on to later handlers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// Later handlers see the event.
    Continue,
    /// The event stops here.
    Consumed,
}

impl Flow {
    /// `Consumed` if `is_consumed`, or else `Continue`.
    #[inline]
    pub fn consumed_if(is_consumed: bool) -> Self {
        if is_consumed { Self::Consumed } else { Self::Continue }
    }

    /// Whether this is `Consumed`.
    #[inline]
    pub fn is_consumed(self) -> bool {
        self == Self::Consumed
    }
}
