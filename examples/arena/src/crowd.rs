//! A grid of the enemies, rebuilt each step, that finds those near a point.

use corekit_game::prelude::*;
use egui::{Pos2, Vec2};

use crate::{body::FIELD, enemy::EnemyId, world::World};

const CELL: f32 = 32.0;
const COLUMNS: usize = ((FIELD.max.x - FIELD.min.x) / CELL) as usize + 2;
const ROWS: usize = ((FIELD.max.y - FIELD.min.y) / CELL) as usize + 2;
/// A fuller cell leaves some out for a step, which bounds the work in a crush.
const PER_CELL: usize = 12;

#[derive(Clone, Copy, Default)]
pub struct Neighbour {
    pub id: EnemyId,
    pub position: Pos2,
    pub radius: f32,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    neighbours: [Neighbour; PER_CELL],
    len: usize,
}

pub struct Crowd(Vec<Cell>);

impl Default for Crowd {
    fn default() -> Self {
        Self(vec![Cell::default(); COLUMNS * ROWS])
    }
}

impl Crowd {
    /// The enemies that overlapped this circle when the step began. It looks half a cell around.
    pub fn touching(&self, centre: Pos2, radius: f32) -> impl Iterator<Item = &Neighbour> {
        let corner = cell_at(centre - Vec2::splat(CELL / 2.0));
        [corner, corner + 1, corner + COLUMNS, corner + COLUMNS + 1]
            .into_iter()
            .flat_map(|index| &self.0[index].neighbours[..self.0[index].len])
            .filter(move |it| it.position.distance_sq(centre) < (it.radius + radius).powi(2))
    }
}

fn cell_at(point: Pos2) -> usize {
    let cell = (FIELD.clamp(point) - FIELD.min) / CELL;
    cell.y as usize * COLUMNS + cell.x as usize
}

pub fn install(world: &World) {
    let before_anything_moves = -20;
    world
        .ticker
        .schedule_fn(Schedule::FIXED, rebuild)
        .with_priority(before_anything_moves)
        .detach();
}

fn rebuild(tick: &mut Tick<World>) {
    let World { crowd, level, .. } = tick.context;
    crowd.0.iter_mut().for_each(|cell| cell.len = 0);
    for (id, enemy) in &level.enemies {
        let position = enemy.body.position;
        let cell = &mut crowd.0[cell_at(position)];
        if let Some(place) = cell.neighbours.get_mut(cell.len) {
            *place = Neighbour { id, position, radius: enemy.kind.stats().radius };
            cell.len += 1;
        }
    }
}
