//! The finished ground, and putting the site file's points on it.

use super::chart::undo;
use super::cover::{rounded, within};
use super::map::Map;
use super::regions::{Regions, Window};
use super::shape::{Bounds, Shape};
use super::value::{Table, Value};
use super::{Notes, Result};
use crate::patrol::{Ground, Point, Terrain, distance};
use seta_core::Frame;
use std::cell::OnceCell;

/// How many cells a point is moved to get out of a barrier that only rounding put it in.
const NUDGE: usize = 2;

pub struct Layout<'a> {
    pub ground: Ground,
    pub frame: Frame,
    origin: Point,
    map: &'a Map<'a>,
    barriers: Vec<(Bounds, &'a Shape)>,
    walkable: OnceCell<Regions>,
}

impl<'a> Layout<'a> {
    /// `own` and `patrolled` are the points on the plane of the site and of its patrols.
    pub fn new(
        map: &'a Map<'a>,
        site: Table,
        own: &[Point],
        patrolled: &[Point],
        notes: &mut Notes,
    ) -> Result<Self> {
        let grid = map.grid(site, own, patrolled, notes)?;
        let bounded = |shape: &'a Shape| Some((Bounds::of(shape.points())?, shape));
        Ok(Self {
            frame: map.chart.frame(grid.origin, grid.ground.metres),
            ground: grid.ground,
            origin: grid.origin,
            map,
            barriers: map.barriers().filter_map(bounded).collect(),
            walkable: OnceCell::new(),
        })
    }

    pub fn cells(&self, plane: Point) -> Point {
        rounded([0, 1].map(|axis| (plane[axis] - self.origin[axis]) / self.ground.metres))
    }

    /// A point of the plane in cells, if it is on the ground or its edge.
    pub fn on_ground(&self, plane: Point) -> Option<Point> {
        let at = self.cells(plane);
        let inside = within(&self.ground, at);
        (distance([at, inside]) < 0.01).then_some(inside)
    }

    pub fn cell(&self, at: Point) -> usize {
        self.ground.cell_at(within(&self.ground, at)).unwrap_or(0)
    }

    pub fn guards_can_walk(&self, from: Point, to: Point) -> bool {
        let find = || Regions::of(&self.ground, |terrain| !terrain.stops_guards);
        let labels = &self.walkable.get_or_init(find).labels;
        labels[self.cell(from)] == labels[self.cell(to)]
    }

    /// As [`Layout::on_ground`], with a message about `what` at `value` if it is not.
    pub fn locate(&self, plane: Point, what: &str, value: Value) -> Result<Point> {
        self.on_ground(plane).ok_or_else(|| {
            let at = self.cells(plane);
            let place = self.frame.written(at);
            let swapped = self.frame.earth.map(|earth| {
                let [x, y] = earth.apply(at);
                undo(earth, [y, x])
            });
            let size = [self.ground.width, self.ground.height].map(|side| side as f64);
            let near = Bounds::of([[0.0; 2], size]).map(|all| all.grown(all.longer_side()));
            if swapped.zip(near).is_some_and(|(at, near)| near.holds(at)) {
                return value.error(format!(
                    "{what} is off the map, but not with latitude and longitude swapped; points \
                     here and in GeoJSON are [longitude, latitude]"
                ));
            }
            let [first, last] = [[0.0; 2], size].map(|corner| self.frame.written(corner));
            let hint = self.hint(within(&self.ground, at), |terrain| !terrain.stops_guards);
            value.error(format!(
                "{what} at {place} is off the map, which runs from {first} to {last}{hint}"
            ))
        })
    }

    /// Where something stands that needs terrain which `admits` it.
    pub fn stand(
        &self,
        plane: Point,
        what: &str,
        value: Value,
        admits: fn(&Terrain) -> bool,
        notes: &mut Notes,
    ) -> Result<Point> {
        let at = self.locate(plane, what, value)?;
        let terrain = self.ground.terrain(self.cell(at));
        if admits(terrain) {
            return Ok(at);
        }
        if let Some(moved) = self.nudged(at, admits) {
            let [from, to] = [at, moved].map(|point| self.frame.written(point));
            let name = &terrain.name;
            notes.push(format!(
                "Moved {what} from {from} to {to}, out of a cell of the {name}."
            ));
            return Ok(moved);
        }
        let (place, hint) = (self.frame.written(at), self.hint(at, admits));
        Err(value.error(format!(
            "{what} at {place} is inside the {}{hint}",
            terrain.name
        )))
    }

    /// The nearest fit cell on the same side, for a point that is beside a barrier on the map
    /// itself and in it only on the coarser ground.
    pub fn nudged(&self, at: Point, admits: fn(&Terrain) -> bool) -> Option<Point> {
        let mut near = self.nearby(at, NUDGE, admits).into_iter();
        near.find(|&to| self.is_clear_on_map(at, to))
    }

    /// The middles of the fit cells within `reach` cells, the nearest first.
    pub fn nearby(&self, at: Point, reach: usize, admits: fn(&Terrain) -> bool) -> Vec<Point> {
        let ground = &self.ground;
        let window = Window::around(ground, &[self.cell(at)], reach);
        let fit = window.cells().filter(|&cell| admits(ground.terrain(cell)));
        let mut middles: Vec<_> = fit.map(|cell| ground.middle(cell)).collect();
        middles.sort_by(|a, b| distance([at, *a]).total_cmp(&distance([at, *b])));
        middles
    }

    pub fn is_clear_on_map(&self, from: Point, to: Point) -> bool {
        let metres = self.ground.metres;
        let [from, to] = [from, to].map(|at| [0, 1].map(|i| self.origin[i] + at[i] * metres));
        let in_pixels = self.map.pixels().is_none_or(|pixels| {
            let [from, to] = [from, to].map(|at| within(pixels, at.map(|x| x / pixels.metres)));
            (pixels.line(from, to)).all(|pixel| !pixels.terrain(pixel).stops_guards)
        });
        let reach = distance([from, to]);
        let meets = |&(bounds, shape): &(Bounds, &Shape)| {
            bounds.grown(reach).holds(from) && shape.meets(from, to)
        };
        in_pixels && !self.barriers.iter().any(meets)
    }

    /// The end of a message, which offers a point that works as it is written.
    pub fn hint(&self, at: Point, admits: fn(&Terrain) -> bool) -> String {
        let ground = &self.ground;
        let is_fit = |cell: usize| admits(ground.terrain(cell));
        // Messages round to a tenth of a metre or a millionth of a degree.
        let scale = if self.frame.degrees { 1e6 } else { 10.0 };
        let typed = |cell: usize| {
            let written = self.frame.site.apply(ground.middle(cell));
            let written = written.map(|part| (part * scale).round() / scale);
            rounded(undo(self.frame.site, written))
        };
        let nearest = (0..ground.cells.len())
            .filter(|&cell| is_fit(cell))
            .map(typed)
            .filter(|&point| ground.cell_at(point).is_some_and(is_fit))
            .min_by(|a, b| distance([at, *a]).total_cmp(&distance([at, *b])));
        match nearest {
            Some(point) => format!("; the nearest open point is {}", self.frame.written(point)),
            None => "; the map has no open ground at all".to_owned(),
        }
    }
}
