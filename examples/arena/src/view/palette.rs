//! The colours.

use egui::{Color32, Context, Stroke, Theme, Visuals};

pub const VOID: Color32 = Color32::from_rgb(6, 8, 16);
pub const FLOOR: Color32 = Color32::from_rgb(11, 15, 30);
pub const GRID: Color32 = Color32::from_rgb(19, 26, 48);
pub const PANEL: Color32 = Color32::from_rgb(17, 22, 40);
pub const EDGE: Color32 = Color32::from_rgb(44, 58, 100);
pub const TEXT: Color32 = Color32::from_rgb(228, 236, 255);
pub const DIM: Color32 = Color32::from_rgb(146, 160, 196);
pub const CYAN: Color32 = Color32::from_rgb(70, 215, 255);
pub const GREEN: Color32 = Color32::from_rgb(90, 240, 160);
pub const GOLD: Color32 = Color32::from_rgb(255, 200, 90);
pub const VIOLET: Color32 = Color32::from_rgb(165, 125, 255);
pub const ROSE: Color32 = Color32::from_rgb(255, 70, 130);

/// Mites heat up as they close in.
pub fn of_mite_at(distance: f32) -> Color32 {
    let (far, near) = (Color32::from_rgb(130, 45, 150), Color32::from_rgb(255, 140, 80));
    match (distance / 420.0).min(2.0) {
        close @ ..1.0 => near.lerp_to_gamma(ROSE, close),
        away => ROSE.lerp_to_gamma(far, away - 1.0),
    }
}

/// Makes egui's own widgets match.
pub fn apply(egui: &Context) {
    let mut visuals = Visuals::dark();
    visuals.window_fill = PANEL;
    visuals.panel_fill = PANEL;
    visuals.extreme_bg_color = VOID;
    visuals.window_stroke = Stroke::new(1.0, EDGE);
    visuals.widgets.noninteractive.bg_stroke.color = EDGE;
    visuals.widgets.noninteractive.fg_stroke.color = DIM;
    visuals.widgets.inactive.fg_stroke.color = TEXT;
    visuals.widgets.inactive.weak_bg_fill = EDGE;
    visuals.widgets.open.weak_bg_fill = EDGE;
    visuals.widgets.inactive.bg_fill = EDGE;
    visuals.widgets.hovered.weak_bg_fill = EDGE.lerp_to_gamma(CYAN, 0.2);
    egui.set_theme(Theme::Dark);
    egui.set_visuals(visuals);
}
