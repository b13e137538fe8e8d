//! The game's handle to the time that delays and cooldowns count.

use std::{
    fmt,
    rc::{Rc, Weak},
    time::Duration,
};

use callback_core::{Context, NoContext};

use super::library::Core;
use crate::SignalLibrary;

/// Gives time to a library's delays and cooldowns. Made by [`SignalLibrary::clock`].
///
/// It does not keep the library alive. A clone is another handle to the same clock.
pub struct SignalClock<C: Context + ?Sized + 'static = ()>(Weak<Core<C>>);

impl<C: Context + ?Sized> SignalLibrary<C> {
    /// The clock, which the game must then advance. Take it before loading: until then, files with a
    /// `delay` or a `cooldown` are refused.
    ///
    /// ```
    /// # use std::time::Duration;
    /// let library = carrot_signals_assets::SignalLibrary::new();
    /// let clock = library.clock();
    /// let _fire = library.register_action("trap.fire", |()| println!("thud"));
    /// let file = r#"(
    ///     signals: [(name: "plate")],
    ///     listeners: [(name: "trap", signal: "plate", responses: [(action: "trap.fire", delay: 2)])],
    /// )"#;
    /// library.load_strs([("trap.signals.ron", file)]).unwrap();
    ///
    /// library.signal::<()>("plate").unwrap().dispatch(&());
    /// assert_eq!(clock.pending_delays(), 1);
    /// clock.advance(Duration::from_secs(2));
    /// assert_eq!(clock.pending_delays(), 0);
    /// ```
    pub fn clock(&self) -> SignalClock<C> {
        if !std::mem::replace(&mut self.0.uses.borrow_mut().clock, true) {
            self.0.touch();
        }
        SignalClock(Rc::downgrade(&self.0))
    }
}

impl<C: Context + ?Sized> SignalClock<C> {
    /// Lets `delta` pass. See [`advance_with`](Self::advance_with).
    #[inline]
    pub fn advance(&self, delta: Duration)
    where
        (): NoContext<C>,
    {
        self.advance_with(delta, &mut <()>::nothing());
    }

    /// Lets `delta` pass, and runs the responses that fall due, lending each `context`.
    ///
    /// They run by the time that they are due, and on a tie in the order that they were started.
    /// What they start counts from that time, so a timer keeps its beat at any frame rate; but a
    /// delay under a millisecond waits for the next advance. Called from a response, this lengthens
    /// the advance under way. No time passes outside play mode, or while the library is suspended.
    ///
    /// # Panics
    /// If a response does, once the others have run, unless an enclosing bus or loop has a fault hook.
    pub fn advance_with(&self, delta: Duration, context: &mut C::Of<'_>) {
        if let Some(library) = self.0.upgrade().filter(|library| library.is_running()) {
            library.delays.advance(&library, delta, context);
        }
    }

    /// How many responses are waiting out a delay.
    pub fn pending_delays(&self) -> usize {
        self.0.upgrade().map_or(0, |library| library.delays.len())
    }
}

impl<C: Context + ?Sized> Clone for SignalClock<C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<C: Context + ?Sized> fmt::Debug for SignalClock<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SignalClock").field("pending_delays", &self.pending_delays()).finish()
    }
}
