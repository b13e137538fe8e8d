//! Drawing. The panels read everything and change only their own [`State`]; the rest they ask for
//! with a [`Command`].

mod asset;
mod cases;
mod conditions;
mod create;
mod emitter;
mod field;
mod keys;
mod list;
mod listener;
mod log;
mod picker;
mod picture;
mod question;
mod responses;
mod signal;
mod signal_form;
mod toolbar;
mod widgets;

use carrot_signals_assets::probe::Request;
use carrot_signals_assets::{Documents, Error};
use egui::{CentralPanel, Frame, Margin, Panel, Popup, ScrollArea, Ui};

pub(crate) use self::log::LogPane;
pub(crate) use self::question::ask;
pub(crate) use self::widgets::{list_paths, row};
use crate::command::Command;
use crate::draft::Draft;
use crate::game::Game;
use crate::index::{AssetId, Index};
use crate::recorder::Recording;
use crate::state::State;

pub(crate) struct Panels<'a> {
    pub game: &'a Game,
    pub draft: &'a Draft,
    pub index: &'a Index,
    pub recording: &'a Recording,
    pub state: &'a mut State,
    pub commands: &'a mut Vec<Command>,
}

impl Panels<'_> {
    pub fn show(mut self, ui: &mut Ui) {
        widgets::raise_contrast(ui.visuals_mut());
        // A question or a list lies over the panels, and a click there is not one in the game.
        let is_covered = self.state.question.is_some() || Popup::is_any_open(ui.ctx());
        if !is_covered && ui.input(|input| input.pointer.any_pressed()) {
            self.state.has_keyboard = ui.rect_contains_pointer(ui.available_rect_before_wrap());
        }
        // With the whole window to themselves, they have nobody to share the keys with.
        self.state.has_keyboard |=
            ui.max_rect().expand(16.0).contains_rect(ui.ctx().content_rect());
        if let Some(typing) = &mut self.state.typing {
            // Its field sets this again, if it is still drawn.
            typing.has_focus = false;
        }
        Panel::top("toolbar").show(ui, |ui| self.toolbar(ui));
        Panel::bottom("status").show(ui, |ui| self.status(ui));
        if self.state.log.is_expanded {
            self.log_pane(ui);
        } else {
            self.list_and_page(ui);
        }
        self.state.has_keyboard |= !self.commands.is_empty();
        self.shortcuts(ui);
    }

    fn list_and_page(&mut self, ui: &mut Ui) {
        let list_width = (ui.available_width() / 3.0).clamp(276.0, 340.0);
        let list = Panel::left("assets").default_size(list_width).min_size(230.0);
        let list = list.max_size((ui.available_width() - 500.0).max(230.0));
        // Beside the list, a narrow window would leave no room for the log's lines and its filter.
        if ui.available_width() < 900.0 {
            self.log_pane(ui);
            list.show(ui, |ui| self.list(ui));
        } else {
            list.show(ui, |ui| self.list(ui));
            self.log_pane(ui);
        }
        self.page_problems(ui);
        // The margin is inside the scroll area, so that its bar covers nothing.
        CentralPanel::default().frame(Frame::central_panel(ui.style()).inner_margin(0)).show(
            ui,
            |ui| {
                let details =
                    ScrollArea::vertical().id_salt(&self.state.selection).auto_shrink(false);
                details.content_margin(Margin::symmetric(14, 8)).show(ui, |ui| {
                    // Else a page that got shorter would scroll back under the pointer.
                    ui.set_min_height(ui.clip_rect().bottom() - ui.cursor().top() - 8.0);
                    self.details(ui);
                });
            },
        );
    }

    fn edit(
        &mut self,
        edit: impl FnOnce(&mut Documents, &mut AssetId) -> Result<(), Error> + 'static,
    ) {
        self.commands.push(Command::Edit(Box::new(edit)));
    }

    fn request(&mut self, request: Request) {
        self.commands.push(Command::Game(request));
    }

    fn link(&mut self, ui: &mut Ui, id: &AssetId) {
        if ui.link(&*id.name).clicked() {
            self.commands.push(Command::Select(id.clone()));
        }
    }
}
