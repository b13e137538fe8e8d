use std::fmt;
use std::path::Path;
use std::rc::Rc;

use carrot_signals_assets::probe::Watch;
use carrot_signals_assets::{Catalogue, Context, Documents, DryRun, Error, Kind, SignalLibrary};
use egui::{Ui, ViewportCommand};

use crate::connection::Connection;
use crate::draft::Draft;
use crate::host::Host;
use crate::index::{AssetId, Index};
use crate::panels::{self, Panels};
use crate::recorder::Recorder;
use crate::state::{Question, State};
use crate::value::Value;

/// Panels that show, fire and edit the assets of one [`SignalLibrary`].
///
/// Keep it for as long as the game runs, beside the context `C` rather than inside it: it holds the
/// test values, the history and any unsaved edits.
pub struct Inspector<C: Context + ?Sized + 'static = ()> {
    /// Checks and loads the draft. All else goes through the connection.
    pub(crate) library: Rc<Host<C>>,
    pub(crate) connection: Connection<C>,
    pub(crate) draft: Draft,
    pub(crate) recorder: Recorder,
    pub(crate) state: State,
    pub(crate) index: Index,
    is_open: bool,
}

impl Inspector {
    /// A closed inspector that tries out `folder` on a [`DryRun`], with no game. Advance the clock
    /// of its [`library`](Self::library) for delays and cooldowns to pass.
    ///
    /// # Errors
    ///
    /// If the folder cannot be listed.
    pub fn dry_run(folder: impl AsRef<Path>, catalogue: Option<Catalogue>) -> Result<Self, Error> {
        let run = DryRun::new(catalogue);
        let mut inspector = Self::new(run.library());
        inspector.library = Host::new(&run.library().clone(), Some(run));
        inspector.draft.replace(Documents::open(folder.as_ref())?, &inspector.library);
        Ok(inspector)
    }

    /// Has a dry run go by another catalogue. The edits and the state of the wiring stay.
    pub fn set_catalogue(&mut self, catalogue: Option<Catalogue>) {
        let run = Rc::get_mut(&mut self.library).and_then(|host| host.dry_run.as_mut());
        if let Some(run) = run.filter(|it| it.catalogue != catalogue) {
            run.catalogue = catalogue;
            self.draft.apply(&self.library);
        }
    }
}

impl<C: Context + ?Sized> Inspector<C> {
    /// A closed inspector that edits whichever files `library` has loaded, now or later.
    pub fn new(library: &SignalLibrary<C>) -> Self {
        Self {
            library: Host::new(library, None),
            connection: Connection::new(library),
            draft: Draft::default(),
            recorder: Recorder::default(),
            state: State::default(),
            index: Index::default(),
            is_open: false,
        }
    }

    /// A closed inspector that reads `folder` and loads it into `library`.
    ///
    /// An empty folder opens, and so does one with mistakes, which show as problems to mend.
    ///
    /// # Errors
    ///
    /// If the folder cannot be listed.
    pub fn for_folder(library: &SignalLibrary<C>, folder: impl AsRef<Path>) -> Result<Self, Error> {
        let mut inspector = Self::new(library);
        inspector.draft.replace(Documents::open(folder.as_ref())?, &inspector.library);
        Ok(inspector)
    }

    /// Whether [`window`](Self::window) shows anything.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Opens or closes the window. Closing stops the recording at once, and keeps unsaved edits.
    pub fn set_open(&mut self, is_open: bool) {
        self.is_open = is_open;
        if !is_open {
            self.recorder.stop();
        }
    }

    /// Opens the window if it is closed, and closes it if it is open.
    pub fn toggle(&mut self) {
        self.set_open(!self.is_open);
    }

    /// Shows the asset of this kind and name.
    pub fn select(&mut self, kind: Kind, name: &str) {
        self.commit_typing();
        self.state.select(Some(AssetId::new(kind, name)));
    }

    /// Whether quitting now would lose something.
    pub fn has_unsaved_edits(&self) -> bool {
        self.state.typing.is_some()
            || self.state.is_asking_to_rename()
            || self.draft.documents.is_modified()
    }

    /// Shows the panels in a window while the inspector is open. Call it every frame.
    ///
    /// `context` is lent to the handlers and actions that a Dispatch button reaches. If one of them
    /// panics, the inspector shows the message and carries on, so that unsaved edits survive.
    pub fn window(&mut self, egui: &egui::Context, context: &mut C::Of<'_>) {
        self.guard_exit(egui);
        if !self.is_open {
            return;
        }
        let mut is_open = true;
        let shown = egui::Window::new("Signals")
            .id(egui::Id::unique("carrot-signals-inspector"))
            .open(&mut is_open)
            .collapsible(false)
            .default_size([820.0, 620.0])
            .show(egui, |ui| self.ui(ui, context));
        self.set_open(is_open && shown.is_some());
    }

    /// Fills `ui` with the panels, for a game that has its own place for them.
    ///
    /// This records dispatches until [`set_open(false)`](Self::set_open), or until 100,000
    /// dispatches and actions have gone by without another call.
    pub fn ui(&mut self, ui: &mut Ui, context: &mut C::Of<'_>) {
        self.guard_exit(ui.ctx());
        self.follow_library();
        self.recorder.begin_frame(&self.library.library, ui.ctx().cumulative_frame_nr());

        let mut commands = Vec::new();
        let recording = self.recorder.recording();
        let panels = Panels {
            game: &self.connection.game,
            draft: &self.draft,
            index: &self.index,
            recording: &recording,
            state: &mut self.state,
            commands: &mut commands,
        };
        ui.push_id("carrot-signals-panels", |ui| panels.show(ui));
        drop(recording);
        commands.extend(panels::ask(ui.ctx(), &mut self.state, &self.draft));

        let is_highlighted = self.recorder.fade(ui.input(|input| input.stable_dt));
        let has_left_field = self.state.typing.as_ref().is_some_and(|typing| typing.is_finished());
        let looks_elsewhere = self.connection.watch(self.watch());
        if is_highlighted || looks_elsewhere || has_left_field || !commands.is_empty() {
            ui.ctx().request_repaint();
        }
        if has_left_field || !commands.is_empty() {
            self.commit_typing();
        }
        if self.state.is_asking_to_rename() {
            // What ended the typing, such as Save, would go ahead without the new name.
            commands.clear();
        }
        for command in commands {
            self.run(command, ui.ctx(), context);
        }
        self.recorder.end_frame();
    }

    /// Holds back a request to close the native window while edits are unsaved, and opens the
    /// inspector to ask about them.
    ///
    /// [`window`](Self::window) and [`ui`](Self::ui) do this already. With eframe, also call it from
    /// `App::logic`, which alone runs while the window is minimised.
    pub fn guard_exit(&mut self, egui: &egui::Context) {
        if !egui.input(|input| input.viewport().close_requested()) {
            return;
        }
        self.commit_typing();
        if self.has_unsaved_edits() {
            egui.send_viewport_cmd(ViewportCommand::CancelClose);
            egui.send_viewport_cmd(ViewportCommand::Minimized(false));
            if !self.state.is_asking_to_rename() {
                self.state.question = Some(Question::Quit);
            }
            self.is_open = true;
        }
    }

    /// Has the panels read the folder when they are next drawn, and merge what another program has
    /// changed there with any unsaved edits. A game that polls a watcher need not call this.
    pub fn check_disk(&mut self) {
        self.draft.is_behind_disk = self.draft.documents.root().is_some();
    }

    /// The library that it loads the files into.
    pub fn library(&self) -> &SignalLibrary<C> {
        &self.library.library
    }

    fn follow_library(&mut self) {
        let is_unsaved = self.has_unsaved_edits();
        self.draft.follow(&self.library, is_unsaved);
        // Not under a field that is being typed in, or under a question.
        let is_busy = self.state.typing.is_some() || self.state.question.is_some();
        if self.draft.is_behind_disk
            && !is_busy
            && let Err(error) = self.take_up_disk()
        {
            self.state.fail(error);
        }
        self.recorder.set_filter(&self.state.log.filter);
        #[cfg(feature = "link")]
        if let Some(attachment) = &mut self.connection.attachment {
            attachment.poll(&mut self.connection.game, &self.recorder, &mut self.state);
        }
        self.connection.refresh();
        if self.index.update(&self.connection.game, &self.draft, &mut self.state) {
            self.recorder.forget_unloaded(&self.index);
        }
        self.connection.watch(self.watch());
        self.index.update_wiring(&self.connection.game, &self.draft, &self.state);
    }

    fn watch(&self) -> Option<Watch> {
        let signal = self.index.selected_signal(&self.state)?.clone();
        let key = self.index.payload_of(&signal).map(|payload| (signal.clone(), payload.clone()));
        let test_value = key.and_then(|key| self.state.test_values.get(&key));
        Some(Watch { signal, test_value: test_value.and_then(Value::to_ron).unwrap_or_default() })
    }
}

impl<C: Context + ?Sized> Drop for Inspector<C> {
    fn drop(&mut self) {
        // The last resort, for a game that quits without asking egui.
        if self.draft.documents.is_modified() {
            let files = self.draft.documents.modified_files();
            eprintln!("the signal inspector was dropped with unsaved edits to {files:?}");
        }
    }
}

impl<C: Context + ?Sized> fmt::Debug for Inspector<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inspector")
            .field("is_open", &self.is_open)
            .field("has_unsaved_edits", &self.has_unsaved_edits())
            .finish_non_exhaustive()
    }
}
