//! Glowing shapes, computed at start-up and drawn by the thousand as one mesh.

use std::f32::consts::TAU;

use egui::{
    Color32, ColorImage, Context, Mesh, Pos2, TextureHandle, TextureOptions, Vec2,
    emath::RectTransform, epaint::Vertex, pos2, vec2,
};

const PIXELS: usize = 48;
/// How far a sprite's glow reaches, in radii of its shape.
const REACH: f32 = 2.0;

#[derive(Clone, Copy)]
pub enum Sprite {
    Dot,
    Ring,
    Dart,
    Diamond,
    Hexagon,
}

impl Sprite {
    const ALL: [Self; 5] = [Self::Dot, Self::Ring, Self::Dart, Self::Diamond, Self::Hexagon];

    /// Roughly how far `point` lies outside the shape, which has a radius of 1 and faces right.
    fn distance(self, point: Vec2) -> f32 {
        let polygon = |sides: u8| {
            let normal = |side| Vec2::angled(TAU * (f32::from(side) + 0.5) / f32::from(sides));
            (0..sides).map(|side| point.dot(normal(side))).fold(0.0, f32::max) - 0.85
        };
        match self {
            Self::Dot | Self::Ring => point.length() - 1.0,
            Self::Dart => {
                let half = vec2(point.x, point.y.abs());
                (half.dot(vec2(0.37, 0.93)) - 0.46).max(half.dot(vec2(-0.9, -0.45)) - 0.45)
            }
            Self::Diamond => polygon(4),
            Self::Hexagon => polygon(6),
        }
    }

    fn brightness(self, point: Vec2) -> f32 {
        let distance = self.distance(point);
        let (fill, outline_width) = match self {
            Self::Dot | Self::Dart => (1.0, 0.1),
            Self::Diamond | Self::Hexagon => (0.3, 0.18),
            Self::Ring => (0.0, 0.1),
        };
        let outline = (1.0 - distance.abs() / outline_width).max(0.0);
        let halo = 0.3 * (-3.0 * distance.abs()).exp() * (REACH - point.length()).clamp(0.0, 1.0);
        if distance < 0.0 { outline.max(halo).max(fill) } else { outline.max(halo) }
    }
}

/// One texture, with the sprites side by side.
pub struct Sprites(TextureHandle);

impl Sprites {
    pub fn new(egui: &Context) -> Self {
        let offset = |pixel: usize| ((pixel as f32 + 0.5) / PIXELS as f32 * 2.0 - 1.0) * REACH;
        let mut pixels = Vec::new();
        for y in 0..PIXELS {
            for sprite in Sprite::ALL {
                let row = (0..PIXELS).map(|x| sprite.brightness(vec2(offset(x), offset(y))));
                pixels.extend(row.map(|it| Color32::from_white_alpha((it * 255.0) as u8)));
            }
        }
        let image = ColorImage::new([PIXELS * Sprite::ALL.len(), PIXELS], pixels);
        Self(egui.load_texture("sprites", image, TextureOptions::LINEAR))
    }

    pub fn batch(&self, camera: RectTransform) -> Batch {
        Batch { mesh: Mesh::with_texture(self.0.id()), camera }
    }
}

pub struct Batch {
    pub mesh: Mesh,
    camera: RectTransform,
}

impl Batch {
    /// Adds a sprite whose radii, along `facing` and across it, are `size`.
    pub fn add(&mut self, sprite: Sprite, centre: Pos2, size: Vec2, facing: Vec2, color: Color32) {
        let along = facing.normalized();
        let first = self.mesh.vertices.len() as u32;
        for corner in [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0)] {
            let reach = (corner * 2.0 - Vec2::splat(1.0)) * size * REACH;
            self.mesh.vertices.push(Vertex {
                pos: self.camera * (centre + along * reach.x + along.rot90() * reach.y),
                uv: pos2((f32::from(sprite as u8) + corner.x) / Sprite::ALL.len() as f32, corner.y),
                color,
            });
        }
        self.mesh.indices.extend([0, 1, 2, 2, 1, 3].map(|corner| first + corner));
    }
}
