//! The rows of gauges above and below the field.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, vec2};

use super::palette::{CYAN, DIM, EDGE, GOLD, GREEN, PANEL, ROSE, TEXT, VIOLET};
use crate::{audio::Audio, player::FULL_HEALTH, world::World};

const KEYS: &str = "WASD move  ·  Space nova  ·  Shift slow  ·  Esc menu  ·  F1 inspect";
const GAUGE_WIDTH: f32 = 104.0;
const GAUGE_PITCH: f32 = 120.0;
const ROW_PITCH: f32 = 30.0;

/// How much more room each row of the HUD needs on a narrow screen, where it folds in two.
pub fn fold(screen: Rect) -> f32 {
    if screen.width() < 760.0 { ROW_PITCH } else { 0.0 }
}

pub fn draw(painter: &Painter, world: &World) {
    let frame = painter.clip_rect().shrink2(vec2(24.0, 12.0));
    draw_top_row(painter, frame, world);
    draw_bottom_row(painter, frame, world);
    draw_toast(painter, frame, world);
}

fn draw_top_row(painter: &Painter, frame: Rect, world: &World) {
    let World { hud, player, level, .. } = world;
    let health = hud.health.shown / FULL_HEALTH as f32;
    let is_charged = player.nova_charge >= 1.0;
    let gauges = [
        ("HEALTH", health, if health < 0.3 { ROSE } else { GREEN }),
        (if is_charged { "NOVA READY" } else { "NOVA" }, player.nova_charge, GOLD),
        ("SLOW MOTION", player.focus, CYAN),
        (&format!("LEVEL {}", level.number), level.progress(), VIOLET),
    ];
    let columns = if fold(painter.clip_rect()) > 0.0 { 2 } else { gauges.len() };
    for (index, (label, share, color)) in gauges.into_iter().enumerate() {
        let (column, row) = (index % columns, index / columns);
        let offset = vec2(GAUGE_PITCH * column as f32, 8.0 + ROW_PITCH * row as f32);
        gauge(painter, frame.min + offset, label, share, color);
    }

    let score = format!("{:.0}", hud.score.shown);
    painter.text(frame.right_top(), Align2::RIGHT_TOP, score, FontId::monospace(26.0), TEXT);
    let census = format!("{} enemies  ·  {} bullets", level.enemies.len(), level.bullets.len());
    caption(painter, frame.right_top() + vec2(0.0, 30.0), Align2::RIGHT_TOP, &census);
}

fn draw_bottom_row(painter: &Painter, frame: Rect, world: &World) {
    caption(painter, frame.left_bottom(), Align2::LEFT_BOTTOM, KEYS);
    // The level's scope finds its own music, and the game's effects behind it.
    let mut corner = frame.right_bottom() - vec2(GAUGE_WIDTH, 20.0 + fold(painter.clip_rect()));
    for (tag, audio) in world.level.services.all_tagged::<dyn Audio>().flatten() {
        let label = format!("{tag}  {}", audio.now_playing());
        gauge(painter, corner, &label, audio.loudness(), DIM);
        corner.x -= GAUGE_PITCH + 20.0;
    }
}

fn draw_toast(painter: &Painter, frame: Rect, world: &World) {
    let mut painter = painter.clone();
    painter.set_opacity((world.hud.toast_glow * 6.0).min(1.0));
    let text = painter.layout_no_wrap(world.hud.toast.clone(), FontId::proportional(17.0), TEXT);
    let place = Rect::from_center_size(frame.center_bottom() - vec2(0.0, 70.0), text.size());
    painter.rect_filled(place.expand2(vec2(18.0, 8.0)), 18.0, PANEL);
    painter.galley(place.min, text, TEXT);
}

fn gauge(painter: &Painter, corner: Pos2, label: &str, share: f32, color: Color32) {
    caption(painter, corner, Align2::LEFT_TOP, label);
    let track = Rect::from_min_size(corner + vec2(0.0, 18.0), vec2(GAUGE_WIDTH, 5.0));
    painter.rect_filled(track, 3.0, EDGE);
    painter.rect_filled(track.split_left_right_at_fraction(share.clamp(0.0, 1.0)).0, 3.0, color);
}

fn caption(painter: &Painter, at: Pos2, anchor: Align2, text: &str) {
    painter.text(at, anchor, text, FontId::proportional(12.0), DIM);
}
