//! Following a game that runs in another process.

use std::path::Path;

use carrot_signals_assets::link::{LinkError, News, Remote};
use carrot_signals_assets::{Catalogue, Context};

use crate::Inspector;
use crate::game::{Game, Link};
use crate::recorder::Recorder;
use crate::state::State;

pub(crate) struct Attachment {
    pub remote: Remote,
    catalogue: Option<Catalogue>,
}

impl Attachment {
    pub fn poll(&mut self, game: &mut Game, recorder: &Recorder, state: &mut State) {
        self.remote.poll(|news| match news {
            News::Attached => recorder.begin_run(),
            News::Problem(problem) if game.is_attached() => recorder.note(problem.to_string()),
            News::Line(frame, line) => recorder.record(frame, line),
            News::Update(update) => game.apply(update),
            News::Catalogue(catalogue) => self.catalogue = Some(catalogue.clone()),
            News::Answer(Err(refusal)) => state.fail(refusal),
            News::Answer(Ok(())) | News::Problem(_) | News::Resumed => {}
        });
        let problem = self.remote.problem().map(ToString::to_string);
        game.link = Some(Link { is_attached: self.remote.is_attached(), problem });
    }
}

impl<C: Context + ?Sized> Inspector<C> {
    /// Shows and steers whichever game has [linked] `folder`, for as long as one runs, in place of
    /// the inspector's own library. That should be a dry run of the same folder: it goes on checking
    /// the edits, which reach the game when they are saved.
    ///
    /// The game is heard when the panels are drawn, so draw them often.
    ///
    /// [linked]: carrot_signals_assets::SignalLibrary::link
    ///
    /// # Errors
    ///
    /// If the folder is missing.
    pub fn attach(&mut self, folder: impl AsRef<Path>) -> Result<(), LinkError> {
        self.connection.attach(Attachment { remote: Remote::new(folder)?, catalogue: None });
        Ok(())
    }

    /// Whether the panels show a game in another process.
    pub fn is_attached(&self) -> bool {
        self.connection.game.is_attached()
    }

    /// What the game that was last attached offers to its files.
    pub fn attached_catalogue(&self) -> Option<&Catalogue> {
        self.connection.attachment.as_ref()?.catalogue.as_ref()
    }
}
