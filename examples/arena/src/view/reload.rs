//! Serving the tools, reloading the wiring as it is saved, and showing what is wrong with it.

use std::path::Path;

use corekit_game::{
    assets::{
        Watcher,
        link::{Link, LinkError},
    },
    prelude::*,
};
use egui::{FontId, Painter, Rect, StrokeKind, vec2};

use super::palette::{GOLD, PANEL, TEXT};
use crate::world::World;

pub struct Reload {
    source: Source,
    problems: String,
    /// The library's revision when the problems were found.
    revision: u64,
}

enum Source {
    Link(Box<Link<World>>),
    /// For a second copy of the game, as the tools can attach to only one.
    Watcher(Box<Watcher<World>>),
}

impl Reload {
    pub fn new(library: &SignalLibrary<World>, folder: &Path) -> Result<Self, LinkError> {
        let source = match library.link(folder) {
            Ok(link) => Source::Link(link.into()),
            Err(error) => {
                eprintln!("playing without the link: {error}");
                Source::Watcher(library.watch(folder)?.into())
            }
        };
        Ok(Self { source, problems: String::new(), revision: 0 })
    }

    pub fn poll(&mut self, world: &mut World) {
        let reloaded = match &mut self.source {
            Source::Link(link) => link.poll_with(world),
            Source::Watcher(watcher) => watcher.poll(),
        };
        let library = &world.signals.library;
        match reloaded {
            Some(Ok(warnings)) => {
                world.hud.show_toast("Wiring reloaded");
                self.problems = warnings.to_string();
            }
            Some(Err(errors)) => {
                self.problems = format!("{errors}The last good wiring still runs.")
            }
            // The inspector may have mended them.
            None if library.revision() != self.revision && library.is_current() => {
                self.problems = library.check_documents(&library.documents()).to_string();
            }
            None => {}
        }
        self.revision = library.revision();
    }

    pub fn draw_problems(&self, painter: &Painter) {
        if self.problems.is_empty() {
            return;
        }
        let room = painter.clip_rect().shrink2(vec2(48.0, 96.0));
        let problems = self.problems.trim_end().to_owned();
        let text = painter.layout(problems, FontId::monospace(13.0), TEXT, room.width());
        let card = Rect::from_min_size(room.min, text.size()).expand(14.0);
        painter.rect(card, 6.0, PANEL, (1.0, GOLD), StrokeKind::Inside);
        painter.galley(room.min, text, TEXT);
    }
}
