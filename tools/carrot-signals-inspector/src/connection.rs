//! The way to the game: requests go out, and updates come in. They go to the inspector's own
//! library, unless a game in another process is attached.

use carrot_signals_assets::probe::{Probe, Request, Watch};
use carrot_signals_assets::{Context, SignalLibrary};

#[cfg(feature = "link")]
use crate::attachment::Attachment;
use crate::game::Game;

pub(crate) struct Connection<C: Context + ?Sized + 'static> {
    pub game: Game,
    probe: Probe<C>,
    #[cfg(feature = "link")]
    pub attachment: Option<Attachment>,
    watch: Option<Watch>,
}

impl<C: Context + ?Sized> Connection<C> {
    pub fn new(library: &SignalLibrary<C>) -> Self {
        Self {
            game: Game::default(),
            probe: Probe::new(library),
            #[cfg(feature = "link")]
            attachment: None,
            watch: None,
        }
    }

    pub fn refresh(&mut self) {
        if self.game.is_attached() {
            self.probe.forget();
        } else {
            self.probe.updates().into_iter().for_each(|update| self.game.apply(update));
        }
    }

    /// An attached game's own refusal comes later, with its news.
    pub fn request(&mut self, request: Request, context: &mut C::Of<'_>) -> Result<(), String> {
        #[cfg(feature = "link")]
        if let Some(attachment) = self.attachment.as_mut().filter(|_| self.game.is_attached()) {
            return attachment.remote.request(request).map_err(|error| error.to_string());
        }
        self.probe.handle(request, context)
    }

    /// Returns whether that is a change.
    pub fn watch(&mut self, watch: Option<Watch>) -> bool {
        if self.watch == watch {
            return false;
        }
        #[cfg(feature = "link")]
        if let Some(attachment) = &mut self.attachment {
            attachment.remote.watch(watch.clone());
        }
        self.probe.watch(watch.clone());
        self.watch = watch;
        self.refresh();
        true
    }

    #[cfg(feature = "link")]
    pub fn attach(&mut self, mut attachment: Attachment) {
        attachment.remote.watch(self.watch.clone());
        self.attachment = Some(attachment);
    }
}
