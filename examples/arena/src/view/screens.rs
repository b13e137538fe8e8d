//! What covers the field while the fight stands still.

use egui::{
    Align2, Area, Button, FontId, Frame, Id, Order, Painter, Rect, RichText, Ui, Vec2,
    ViewportCommand, vec2,
};

use super::palette::{DIM, TEXT, VOID};
use crate::{Command, world::World};

pub fn draw_cutscene(painter: &Painter, world: &World) {
    let Some(cutscene) = &world.pauses.cutscene else { return };
    let screen = painter.clip_rect();
    let centre = screen.lerp_inside([0.5, 0.24]).max(screen.min + vec2(0.0, 140.0));
    let band = Rect::from_center_size(centre, vec2(screen.width(), 124.0));
    painter.rect_filled(band, 0.0, VOID.gamma_multiply(0.85));
    for (text, size, drop, color) in
        [(cutscene.title, 48.0, -14.0, TEXT), (cutscene.caption, 18.0, 32.0, DIM)]
    {
        let font = FontId::proportional(size);
        painter.text(centre + vec2(0.0, drop), Align2::CENTER_CENTER, text, font, color);
    }
}

/// Shows the pause menu or the end of the game, and returns what was chosen.
pub fn show_menu(painter: &Painter, world: &World) -> Option<Command> {
    let is_over = world.pauses.game_over.is_some();
    if !is_over && world.pauses.menu.is_none() {
        return None;
    }
    let screen = painter.clip_rect();
    painter.rect_filled(screen, 0.0, VOID.gamma_multiply(0.45));
    let area = Area::new(Id::unique("menu")).order(Order::Background).constrain_to(screen);
    let shown = area.anchor(Align2::CENTER_CENTER, Vec2::ZERO).show(painter.ctx(), |ui| {
        let card = Frame::window(ui.style()).inner_margin(24.0).show(ui, |ui| {
            ui.set_width(220.0);
            ui.vertical_centered_justified(|ui| menu(ui, world, is_over)).inner
        });
        card.inner
    });
    shown.inner
}

fn menu(ui: &mut Ui, world: &World, is_over: bool) -> Option<Command> {
    ui.spacing_mut().item_spacing.y = 10.0;
    ui.label(RichText::new(if is_over { "Game over" } else { "Paused" }).size(30.0).color(TEXT));
    let holders = world.gameplay.holders();
    let reasons: Vec<_> = holders.iter().map(|holder| holder.reason()).collect();
    ui.label(format!("Held by: {}", reasons.join(", ")));

    let mut is_chosen = |label| {
        ui.add(Button::new(RichText::new(label).size(16.0)).min_size(vec2(0.0, 32.0))).clicked()
    };
    let resume = (!is_over && is_chosen("Resume")).then_some(Command::ToggleMenu);
    let restart = is_chosen("New game").then_some(Command::Restart);
    if is_chosen("Quit") {
        ui.send_viewport_cmd(ViewportCommand::Close);
    }
    resume.or(restart)
}
