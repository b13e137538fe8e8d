//! The panel under the game while the inspector is open: who holds the locker, and the order that services tick in.

use corekit_game::{prelude::*, ticking::Phase};
use egui::{Grid, Panel, RichText, ScrollArea, Ui};

use super::palette::{DIM, GOLD, TEXT};
use crate::world::World;

/// Locking is idempotent, so the checkbox can say what it wants on every frame.
pub const LOCK_REASON: &str = "inspector";

pub fn show(ui: &mut Ui, world: &World) {
    let panel = Panel::bottom("internals").exact_size(0.3 * ui.available_height());
    panel.resizable(false).show(ui, |ui| {
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            heading(ui, "Lock holders");
            // Room for the usual two, so that the table below stays put.
            ui.vertical(|ui| {
                ui.set_min_height(62.0);
                lock_holders(ui, &world.gameplay);
            });
            heading(ui, "Tick order");
            tick_order(ui, world);
        });
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).size(15.0).color(TEXT));
}

fn lock_holders(ui: &mut Ui, gameplay: &ServiceLocker) {
    let holders = gameplay.holders();
    let mut is_held = holders.iter().any(|holder| holder.reason() == LOCK_REASON);
    ui.checkbox(&mut is_held, "Stop the fight while inspecting");
    if is_held {
        gameplay.lock(LOCK_REASON);
    } else {
        gameplay.unlock(LOCK_REASON);
    }

    if holders.is_empty() {
        ui.label("Nobody holds the locker.");
    }
    for holder in holders {
        ui.horizontal(|ui| {
            ui.colored_label(GOLD, holder.reason());
            ui.label(holder.location().to_string());
        });
    }
}

fn tick_order(ui: &mut Ui, world: &World) {
    let services = world.ticker.call_sites();
    Grid::new("tick order").striped(true).min_col_width(24.0).show(ui, |ui| {
        for title in ["Phase", "Priority", "Service", "Count"] {
            ui.label(title);
        }
        ui.end_row();
        for alike in services.chunk_by(|a, b| a == b) {
            let (phase, site) = alike[0];
            ui.label(match phase {
                Some(Phase::Fixed) => "fixed",
                None => "timer",
                Some(Phase::Update) => "update",
                Some(Phase::Late) => "late",
            });
            ui.label(site.priority.to_string());
            let name = site.type_name.replace("alloc::rc::", "").replace("arena::", "");
            let color = if site.is_blocked { DIM.gamma_multiply(0.6) } else { TEXT };
            ui.colored_label(color, name).on_hover_text(site.location.to_string());
            ui.label(alike.len().to_string());
            ui.end_row();
        }
    });
}
