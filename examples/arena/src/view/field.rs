//! The floor, and everything on it.

use egui::{Painter, Rect, Stroke, StrokeKind, Vec2, emath::RectTransform, vec2};

use super::{
    hud,
    palette::{self, CYAN, EDGE, FLOOR, GOLD, GREEN, GRID, ROSE, TEXT, VIOLET},
    sprites::{Batch, Sprite, Sprites},
};
use crate::{body::FIELD, bullet::Shot, enemy::Kind, player, world::World};

const TILE: usize = 100;

/// Fits the field into `screen`, between the HUD's two rows.
pub fn camera(screen: Rect) -> RectTransform {
    let room = screen.shrink2(vec2(16.0, 54.0 + hud::fold(screen))).translate(vec2(0.0, 14.0));
    let scale = (room.size() / FIELD.size()).min_elem().max(0.01);
    RectTransform::from_to(FIELD, Rect::from_center_size(room.center(), FIELD.size() * scale))
}

pub fn draw(painter: &Painter, camera: RectTransform, sprites: &Sprites, world: &World) {
    let shake = world.hud.shake;
    let floor = camera.to().translate(Vec2::angled(shake * 60.0) * shake * 6.0);
    let camera = RectTransform::from_to(FIELD, floor);
    draw_floor(painter, camera, world.hud.flash);

    let mut batch = sprites.batch(camera);
    add_enemies(&mut batch, world);
    add_lights(&mut batch, world);
    add_player(&mut batch, world);
    painter.with_clip_rect(floor).add(batch.mesh);
}

fn draw_floor(painter: &Painter, camera: RectTransform, flash: f32) {
    let floor = *camera.to();
    painter.rect_filled(floor, 6.0, FLOOR.lerp_to_gamma(ROSE, 0.08 * flash));
    for offset in (TILE..FIELD.width() as usize).step_by(TILE) {
        let crossing = camera * (FIELD.min + Vec2::splat(offset as f32));
        painter.vline(crossing.x, floor.y_range(), (1.0, GRID));
        if crossing.y < floor.bottom() {
            painter.hline(floor.x_range(), crossing.y, (1.0, GRID));
        }
    }
    let edge = Stroke::new(1.5 + 2.0 * flash, EDGE.lerp_to_gamma(ROSE, flash));
    painter.rect_stroke(floor, 6.0, edge, StrokeKind::Outside);
}

fn add_enemies(batch: &mut Batch, world: &World) {
    for gate in world.level.gates() {
        batch.add(Sprite::Ring, gate, Vec2::splat(36.0), Vec2::X, ROSE.gamma_multiply(0.6));
    }
    for enemy in world.level.enemies.values() {
        let (body, size) = (enemy.body, Vec2::splat(enemy.kind.stats().radius));
        let distance = body.position.distance(world.player.body.position);
        let (sprite, color) = match enemy.kind {
            Kind::Mite => (Sprite::Dart, palette::of_mite_at(distance)),
            Kind::Spitter => (Sprite::Diamond, GREEN),
            Kind::Brute => (Sprite::Hexagon, VIOLET),
        };
        batch.add(sprite, body.drawn_at(world.blend()), size, body.velocity, color);
    }
}

/// Bullets and sparks add their light to whatever is under them.
fn add_lights(batch: &mut Batch, world: &World) {
    for spark in &world.sparks {
        let hot = ROSE.lerp_to_gamma(GOLD, spark.glow);
        let color = hot.gamma_multiply(spark.glow).additive();
        batch.add(Sprite::Dot, spark.position, vec2(4.0, 1.2), spark.velocity, color);
    }
    for bullet in world.level.bullets.values() {
        let (size, color) = match bullet.shot {
            Shot::Bolt => (vec2(7.0, 1.6), CYAN),
            Shot::Shard => (vec2(5.0, 1.5), GOLD),
            Shot::Spit => (vec2(4.0, 4.0), GREEN),
        };
        let body = bullet.body;
        batch.add(Sprite::Dot, body.drawn_at(world.blend()), size, body.velocity, color.additive());
    }
}

fn add_player(batch: &mut Batch, world: &World) {
    let (centre, size) = (world.player.body.drawn_at(world.blend()), Vec2::splat(player::RADIUS));
    let ring = if world.player.is_shielded() { TEXT } else { CYAN.gamma_multiply(0.5) };
    batch.add(Sprite::Ring, centre, size * 2.4, Vec2::X, ring);
    batch.add(Sprite::Dart, centre, size * 1.4, Vec2::angled(world.player.facing), TEXT);
}
