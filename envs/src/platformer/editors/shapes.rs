//! Outlines, and the tiles that stand for them.
//!
//! Floors and slopes keep their height to a sixteenth of a tile. Walls and ceilings go to the
//! nearest edge of a tile.

use crate::platformer::level::{Cell, Tile};
use std::collections::BTreeSet;
use std::ops::Range;

/// In tiles, from the top left.
pub(super) type Point = [f64; 2];

/// A floor within this many sixteenths of a tile's edge was meant to be on it.
const SNAP: u8 = 2;
/// Where in a column its left and right are sampled, which rounded corners do not reach.
const INSET: f64 = 0.2;

#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub points: Vec<Point>,
    /// An area, rather than a line.
    pub closed: bool,
}

impl Outline {
    pub fn rectangle([x, y]: Point, [width, height]: Point) -> Self {
        Self {
            points: vec![
                [x, y],
                [x + width, y],
                [x + width, y + height],
                [x, y + height],
            ],
            closed: width > 0.0 && height > 0.0,
        }
    }

    pub fn ellipse([width, height]: Point) -> Self {
        let point = |step: i32| {
            let (sin, cos) = libm::sincos(f64::from(step) * std::f64::consts::TAU / 16.0);
            [width * (1.0 + cos) / 2.0, height * (1.0 + sin) / 2.0]
        };
        Self {
            points: (0..16).map(point).collect(),
            closed: true,
        }
    }

    pub fn map(mut self, change: impl Fn(Point) -> Point) -> Self {
        self.points
            .iter_mut()
            .for_each(|point| *point = change(*point));
        self
    }

    /// The top left and the bottom right.
    pub fn bounds(&self) -> [Point; 2] {
        let along = |axis: usize| self.points.iter().map(move |point| point[axis]);
        let least = [0, 1].map(|axis| along(axis).fold(f64::INFINITY, f64::min));
        [
            least,
            [0, 1].map(|axis| along(axis).fold(f64::NEG_INFINITY, f64::max)),
        ]
    }

    /// Whether it has no slanting edge.
    pub fn is_upright(&self) -> bool {
        self.edges()
            .all(|[a, b]| (a[0] - b[0]).abs().min((a[1] - b[1]).abs()) < 0.01)
    }

    /// The columns or rows that it mostly covers, or else the one that holds its middle.
    pub fn span(&self, axis: usize, count: usize) -> Range<usize> {
        let [low, high] = self.bounds().map(|corner| corner[axis]);
        let (mut from, mut to) = (low.round(), high.round());
        if from >= to {
            from = ((low + high) / 2.0).floor();
            to = from + 1.0;
        }
        (from.max(0.0) as usize).min(count)..(to.max(0.0) as usize).min(count)
    }

    fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        let closing = self.points.first().filter(|_| self.closed);
        let next = self.points.iter().skip(1).chain(closing);
        self.points.iter().zip(next).map(|(a, b)| [*a, *b])
    }

    /// The top and the bottom of each part of it on a vertical line. A line has no thickness.
    fn cuts(&self, x: f64) -> Vec<[f64; 2]> {
        let [[left, _], [right, _]] = self.bounds();
        let x = x.min(right - 1e-6).max(left + 1e-6);
        let crossing = self.edges().filter(|[a, b]| (a[0] <= x) != (b[0] <= x));
        let height = |[a, b]: [Point; 2]| a[1] + (x - a[0]) / (b[0] - a[0]) * (b[1] - a[1]);
        let mut heights: Vec<_> = crossing.map(height).collect();
        heights.sort_by(f64::total_cmp);
        match self.closed {
            true => heights.as_chunks().0.to_vec(),
            false => heights.into_iter().map(|y| [y, y]).collect(),
        }
    }

    /// The cells of a grid that it mostly covers.
    pub fn cells(&self, [width, height]: [usize; 2]) -> Vec<Cell> {
        let mut cells = Vec::new();
        for x in self.span(0, width) {
            let mut cuts = self.cuts(x as f64 + 0.5);
            if cuts.is_empty() {
                cuts.push(self.bounds().map(|corner| corner[1]));
            }
            for [top, bottom] in cuts {
                let part = Self::rectangle([0.0, top], [1.0, bottom - top]);
                cells.extend(part.span(1, height).map(|y| [x, y]));
            }
        }
        cells
    }

    /// The tiles for a solid of this outline, or for the top of a platform.
    pub fn terrain(&self, tile: Tile, size @ [width, height]: [usize; 2]) -> Vec<(Cell, Tile)> {
        let mut tiles = Vec::new();
        for x in self.span(0, width) {
            let [lefts, middles, rights] =
                [INSET, 0.5, 1.0 - INSET].map(|dx| self.cuts(x as f64 + dx));
            for (index, &[top, bottom]) in middles.iter().enumerate() {
                let beside = |cuts: &[[f64; 2]]| {
                    cuts.get(index)
                        .filter(|_| cuts.len() == middles.len())
                        .map_or(top, |cut| cut[0])
                };
                let rise = (beside(&rights) - beside(&lefts)) / (1.0 - 2.0 * INSET);
                // What is much steeper than 45 degrees is a wall.
                let rise = if rise.abs() > 1.3 || tile == Tile::Platform {
                    0.0
                } else {
                    rise
                };
                let first = (top - rise.abs() / 2.0).floor().max(0.0) as usize;
                let mut laid = false;
                for y in first..height {
                    if laid && (tile == Tile::Platform || bottom < y as f64 + 0.5)
                        || top < -1.0 && bottom < 0.5
                    {
                        break;
                    }
                    let level =
                        |top: f64| ((y as f64 + 1.0 - top) * 16.0).round().clamp(0.0, 16.0) as u8;
                    let piece = piece(tile, level(top - rise / 2.0), level(top + rise / 2.0));
                    laid |= piece.is_some();
                    tiles.extend(piece.map(|piece| ([x, y], piece)));
                }
            }
        }
        // A part of a polygon that is too thin to reach the middle of a column.
        let is_wall = |[a, b]: &[Point; 2]| (a[0] - b[0]).abs() < 0.25 && (a[1] - b[1]).abs() > 1.5;
        if self.closed && tile.is_solid() && self.points.len() > 4 {
            let laid: BTreeSet<_> = tiles.iter().map(|(cell, _)| *cell).collect();
            for [a, b] in self.edges().filter(is_wall) {
                let y = (a[1].midpoint(b[1]) as usize).min(height - 1);
                if [-0.5, 0.5]
                    .iter()
                    .all(|dx| !laid.contains(&[(a[0].round() + dx) as usize, y]))
                {
                    let wall = Self::rectangle([a[0].floor(), a[1]], [1.0, b[1] - a[1]]);
                    tiles.extend(wall.cells(size).into_iter().map(|cell| (cell, tile)));
                }
            }
        }
        // The walls of a line. One along the level's side adds nothing to the side itself.
        let upright = |[a, b]: &[Point; 2]| (a[0] - b[0]).abs() < 0.25 && (a[1] - b[1]).abs() > 0.5;
        for edge in self
            .edges()
            .filter(|edge| !self.closed && tile.is_solid() && upright(edge))
        {
            let wall = Self::rectangle(
                [edge[0][0].round(), edge[0][1]],
                [1.0, edge[1][1] - edge[0][1]],
            );
            let cells = wall.cells(size).into_iter().filter(|&[x, _]| x > 0);
            tiles.extend(cells.map(|cell| (cell, tile)));
        }
        tiles
    }
}

/// The tile for a cell that is filled to these heights, in sixteenths.
fn piece(tile: Tile, left: u8, right: u8) -> Option<Tile> {
    let snapped = |height: u8| match height {
        ..=SNAP => 0,
        _ if height >= 16 - SNAP => 16,
        _ => height,
    };
    match (snapped(left), snapped(right)) {
        (0, 0) => None,
        (16, 16) => Some(tile),
        (height, _) if tile == Tile::Platform => Some(Tile::Ledge(height)),
        (left, right) => Some(Tile::Slope(left, right)),
    }
}
