//! Shapes of a material, from GeoJSON or the site file, and drawing them on the ground.

use super::door::{self, Drawn};
use super::material::{Kind, Material, obstruction};
use crate::patrol::read::Result;
use crate::patrol::read::cover::{cover, effort, inside, rounded};
use crate::patrol::read::regions::Window;
use crate::patrol::read::shape::Shape;
use crate::patrol::read::value::Value;
use crate::patrol::{Ground, Point, distance};
use std::ops::Range;

/// The cells that all edges and all doors' surroundings may come to.
const MAX_EFFORT: f64 = 64e6;
/// How many cells are filled for the effort of one on an edge.
const FILL_RATE: f64 = 16.0;

#[derive(Clone)]
pub struct Drawing<'a> {
    pub material: Material,
    pub shape: Shape,
    /// Its table in the site file, or the name of its map.
    pub value: Value<'a>,
    pub is_overlay: bool,
}

/// Draws in the order given, on a ground whose corner is at `origin` of the plane. Returns the
/// doors and gates that open nothing.
pub fn draw<'d, 'a>(
    ground: &mut Ground,
    origin: Point,
    drawings: impl IntoIterator<Item = &'d Drawing<'a>>,
) -> Result<Vec<&'d Drawing<'a>>> {
    let metres = ground.metres;
    let in_cells = |point: Point| rounded([0, 1].map(|i| (point[i] - origin[i]) / metres));
    let mut idle = Vec::new();
    let mut spent = 0.0;
    for drawing in drawings {
        let Drawing { material, .. } = drawing;
        let shape = drawing.shape.moved(in_cells);
        spent += effort(ground, &shape);
        if spent > MAX_EFFORT {
            let message = "the map is too intricate; simplify it or set a coarser `resolution`";
            return Err(drawing.value.error(message));
        }
        let terrain = material.index(ground);
        let terrain = terrain.map_err(|message| drawing.value.error(message))?;
        let runs = match (material.kind, &shape) {
            // Erasing keeps to the inside, to spare the walls around.
            (Kind::Ignore, Shape::Area(_)) => inside(ground, &shape),
            _ => cover(ground, &shape),
        };
        spent += runs.iter().map(Range::len).sum::<usize>() as f64 / FILL_RATE;
        if material.kind == Kind::Ignore {
            (runs.into_iter()).for_each(|run| ground.cells[run].fill(terrain));
        } else if !material.kind.is_opening() {
            raise(ground, runs, terrain);
        } else if !runs.is_empty() {
            let cells = cells_of(runs);
            spent += Window::around(ground, &cells, door::reach(ground)).area() as f64;
            if !door::hang(ground, cells, terrain, drawn(&shape)) {
                idle.push(drawing);
            }
        }
    }
    Ok(idle)
}

/// Each once, in rising order.
pub fn cells_of(runs: Vec<Range<usize>>) -> Vec<usize> {
    let mut cells: Vec<_> = runs.into_iter().flatten().collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}

/// A fence that ends on a wall must not make that cell of it one to climb.
fn raise(ground: &mut Ground, runs: Vec<Range<usize>>, terrain: u8) {
    let own = obstruction(&ground.terrains[usize::from(terrain)]);
    let gives_way: Vec<_> = ground
        .terrains
        .iter()
        .map(|old| obstruction(old) < own)
        .collect();
    for cell in runs.into_iter().flatten() {
        if gives_way[usize::from(ground.cells[cell])] {
            ground.cells[cell] = terrain;
        }
    }
}

fn drawn(shape: &Shape) -> Drawn {
    let path = &shape.paths()[0];
    let longest =
        |a: &&[Point], b: &&[Point]| distance([a[0], a[1]]).total_cmp(&distance([b[0], b[1]]));
    let (from, to) = match (shape, path.windows(2).max_by(longest)) {
        (Shape::Area(_), Some(edge)) => (edge[0], edge[1]),
        _ => (path[0], path[path.len() - 1]),
    };
    match from == to {
        true => Drawn::Point,
        false => Drawn::Along(from, to),
    }
}
