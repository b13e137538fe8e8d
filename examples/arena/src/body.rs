//! Things that move on the fixed step and are drawn on every frame.

use egui::{Pos2, Rect, Vec2, pos2};

pub const FIELD: Rect = Rect { min: pos2(-900.0, -500.0), max: pos2(900.0, 500.0) };

#[derive(Clone, Copy, Default)]
pub struct Body {
    pub position: Pos2,
    pub velocity: Vec2,
    previous: Pos2,
}

impl Body {
    pub fn new(position: Pos2, velocity: Vec2) -> Self {
        Self { position, velocity, previous: position }
    }

    /// Closes `share` of the gap between its velocity and `wanted`.
    pub fn steer(&mut self, wanted: Vec2, share: f32) {
        self.velocity += (wanted - self.velocity) * share;
    }

    pub fn step(&mut self, seconds: f32) {
        self.previous = self.position;
        self.position += self.velocity * seconds;
    }

    pub fn is_within(&self, reach: f32, point: Pos2) -> bool {
        self.position.distance_sq(point) < reach * reach
    }

    pub fn drawn_at(&self, blend: f32) -> Pos2 {
        self.previous.lerp(self.position, blend)
    }
}
