//! Which cells a cone of vision falls on. A cell counts if any part of it is in view, so a cone
//! has no holes, however narrow it is.

use super::{Barrier, Ground, Passage, Point, Terrain};
use std::ops::Range;

/// Slopes closer than this hold no ray between them. That shuts a corner where two walls touch.
const NO_WIDTH: f64 = 1e-9;
const HAIR: f64 = 1e-6;
/// An eye on a border between cells is moved off it by this much. Its range is cut by more, so that
/// a cell which the cone only touches stays unseen.
const NUDGE: f64 = 1e-5;
/// What is thicker than this many cells is a thicket, not a door.
const MAX_DOOR_DEPTH: i32 = 24;

/// A ground, as the runs of cells in each row that sight passes through.
pub(super) struct Sight<'a> {
    ground: &'a Ground,
    doors_shut: Vec<Vec<[f64; 2]>>,
    /// For a guard who is in a doorway.
    doors_open: Vec<Vec<[f64; 2]>>,
    /// The runs of the doors themselves, and how many cells lie behind the face of one.
    doors: Vec<Vec<[f64; 2]>>,
    door_depth: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cone {
    pub eye: Point,
    /// In cells.
    pub range: f64,
    pub facing: f64,
    pub fov: f64,
}

impl<'a> Sight<'a> {
    pub fn new(ground: &'a Ground, barriers: &[Barrier]) -> Self {
        let is_door = |terrain: &Terrain| terrain.stops_sight && terrain.passage != Passage::Never;
        let doors = ground
            .terrains
            .iter()
            .zip(barriers)
            .filter(|(terrain, _)| is_door(terrain));
        let thickness = doors.map(|(_, barrier)| barrier.thickness).max();
        Self {
            ground,
            doors: runs(ground, is_door),
            door_depth: (thickness.unwrap_or(0) - 1).clamp(0, MAX_DOOR_DEPTH) as usize,
            doors_shut: runs(ground, |terrain| !terrain.stops_sight),
            doors_open: runs(ground, |terrain| {
                !terrain.stops_sight || terrain.passage != Passage::Never
            }),
        }
    }

    /// Calls `light` with rows and columns in view, which may overlap. They include the walls that
    /// the view ends on, and the whole thickness of a door, so that nobody can hide inside one.
    pub fn view(&self, cone: Cone, mut light: impl FnMut(usize, Range<usize>)) {
        let depth = self.door_depth;
        self.cast(cone, |row, columns| {
            for face in self.doors_in(row, columns.clone()) {
                for row in row.saturating_sub(depth)..(row + depth + 1).min(self.ground.height) {
                    let behind = face.start.saturating_sub(depth)..face.end + depth;
                    self.doors_in(row, behind)
                        .for_each(|columns| light(row, columns));
                }
            }
            light(row, columns);
        });
    }

    fn doors_in(&self, row: usize, columns: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let runs = self.doors[row].iter();
        runs.map(move |&[start, end]| {
            columns.start.max(start as usize)..columns.end.min(end as usize)
        })
        .filter(|shared| !shared.is_empty())
    }

    fn cast(&self, cone: Cone, mut light: impl FnMut(usize, Range<usize>)) {
        let ground = self.ground;
        let Some(own) = ground.cell_at(cone.eye) else {
            return;
        };
        let in_door = ground.terrain(own).stops_sight;
        let runs = if in_door {
            &self.doors_open
        } else {
            &self.doors_shut
        };
        let [x, y] = cone
            .eye
            .map(|part| part.floor() + part.fract().clamp(NUDGE, 1.0 - NUDGE));
        let (own_row, range) = (y as usize, cone.range - 2.0 * NUDGE);

        // Each half of the plane is swept row by row, with the wedges of slopes that are still lit.
        for (down, facing) in [(false, cone.facing), (true, 180.0 - cone.facing)] {
            let (mut wedges, mut next) = (wedges(facing, cone.fov), Vec::new());
            let (mut near, mut far) = (0.0, if down { 1.0 - y.fract() } else { y.fract() });
            let mut row = own_row;
            while near < range && row < ground.height && !wedges.is_empty() {
                let reach = (range * range - near * near).sqrt();
                let mut span = |left: f64, right: f64| {
                    let first = (left.max(x - reach) + HAIR).max(0.0) as usize;
                    let end = (right.min(x + reach) - HAIR).ceil() as usize;
                    if first < end.min(ground.width) {
                        light(row, first..end.min(ground.width));
                    }
                };
                for [low, high] in wedges.drain(..) {
                    let left = (x + low * near).max(x - reach);
                    let right = (x + high * near).min(x + reach);
                    if left > right {
                        continue;
                    }
                    span(left, right);
                    let met = &runs[row][runs[row].partition_point(|run| run[1] < left)..];
                    for &[start, end] in met.iter().take_while(|run| run[0] <= right) {
                        // In the eye's own row, the divisions give infinities.
                        let (low, high) = (low.max((start - x) / near), high.min((end - x) / near));
                        if high - low < NO_WIDTH {
                            continue;
                        }
                        span(
                            (x + f64::min(low * near, low * far)).max(start - 0.5),
                            (x + f64::max(high * near, high * far)).min(end + 0.5),
                        );
                        let wedge = [low.max((start - x) / far), high.min((end - x) / far)];
                        if wedge[1] - wedge[0] >= NO_WIDTH {
                            next.push(wedge);
                        }
                    }
                }
                std::mem::swap(&mut wedges, &mut next);
                (near, far) = (far, far + 1.0);
                row = if down { row + 1 } else { row.wrapping_sub(1) };
            }
        }
    }
}

/// The slopes, as columns for each row, of the part of a cone that points up the picture.
fn wedges(facing: f64, fov: f64) -> Vec<[f64; 2]> {
    let slope = |degrees: f64| degrees.to_radians().tan().clamp(-1e9, 1e9);
    if fov >= 360.0 {
        return vec![[slope(-90.0), slope(90.0)]];
    }
    let middle = facing.rem_euclid(360.0);
    [middle, middle - 360.0]
        .map(|middle| {
            [
                (middle - fov / 2.0).max(-90.0),
                (middle + fov / 2.0).min(90.0),
            ]
        })
        .into_iter()
        .filter(|[low, high]| low < high)
        .map(|wedge| wedge.map(slope))
        .collect()
}

fn runs(ground: &Ground, clear: impl Fn(&Terrain) -> bool) -> Vec<Vec<[f64; 2]>> {
    let clear: Vec<bool> = ground.terrains.iter().map(clear).collect();
    let is_clear = |kind: &u8| clear[usize::from(*kind)];
    let of_row = |row: &[u8]| {
        let mut end = 0;
        let alike = row.chunk_by(|a, b| is_clear(a) == is_clear(b));
        alike
            .filter_map(|run| {
                end += run.len();
                is_clear(&run[0]).then_some([(end - run.len()) as f64, end as f64])
            })
            .collect()
    };
    ground.cells.chunks(ground.width).map(of_row).collect()
}
