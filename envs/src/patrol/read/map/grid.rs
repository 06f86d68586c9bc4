//! Choosing the cells of a site, and laying its map out on them.

use super::drawing::{Drawing, draw};
use super::pixels::{cut_off, resample};
use super::{Base, Map};
use crate::patrol::read::shape::Bounds;
use crate::patrol::read::value::Table;
use crate::patrol::read::{Notes, Result};
use crate::patrol::{Ground, Point};

/// The cells along the longer side that suit a drawn map, and that a small raster is split toward.
const DRAWN_CELLS: f64 = 500.0;
const RASTER_CELLS: f64 = 128.0;
/// In metres: pixels under the first are merged into cells of at most the second.
const FINE_PIXEL: f64 = 0.1;
const MERGED_CELL: f64 = 0.2;
/// A gap that cells finer than this close is too narrow for a person.
const SAFE_CELL: f64 = 0.25;
/// The open ground around a GeoJSON map: a share of its longer side, and the least in metres.
const MARGIN: (f64, f64) = (0.05, 10.0);
/// A point this many metres from a GeoJSON map, and further than the map is long, is a mistake.
const FAR: f64 = 200.0;
/// Ground is added for patrols in blocks of this many cells.
const BLOCK: f64 = 16.0;

/// Cells, and the point of the plane at their top left corner.
pub struct Grid {
    pub ground: Ground,
    pub origin: Point,
}

impl Map<'_> {
    /// A GeoJSON map has no edge, so its ground takes in the points of the site and its patrols.
    /// Only the map sets the size of a cell.
    pub fn grid(
        &self,
        site: Table,
        own: &[Point],
        patrolled: &[Point],
        notes: &mut Notes,
    ) -> Result<Grid> {
        let (core, near) = self.extent();
        let is_near = |point: &&Point| near.holds(**point);
        let mut bounds = core;
        if let Base::Features(_) = self.base {
            let margin = (MARGIN.0 * core.longer_side()).max(MARGIN.1);
            let own = own.iter().filter(is_near).copied();
            bounds = own.fold(core, Bounds::with).grown(margin);
        }
        let given = site.get("resolution")?;
        let metres = match given {
            Some(value) => value.number(0.01..=100.0)?,
            None => self.resolution(core, bounds, notes)?,
        };
        if let Base::Features(_) = self.base {
            bounds = aligned(bounds, metres);
            let beyond = patrolled.iter().filter(is_near);
            // Whole blocks, so that a point on the added ground never adds more.
            for &point in beyond {
                if !bounds.holds(point) {
                    let around = Bounds::of([point]).unwrap_or(bounds);
                    let block = aligned(around, BLOCK * metres);
                    bounds = bounds.with(block.low).with(block.high);
                }
            }
        }
        if !fits(bounds, metres) {
            let [width, height] = bounds.size();
            return Err(given.unwrap_or(site.value).error(format!(
                "{width:.0} by {height:.0} m in cells of {metres} m is over the limit of {} cells \
                 a side and {} in all; set a coarser `resolution`",
                Ground::MAX_SIDE,
                Ground::MAX_CELLS
            )));
        }

        let mut ground = self.blank(bounds, metres);
        if let (Some(pixels), Some(_)) = (self.pixels(), given)
            && let Some(place) = cut_off(pixels, &ground)
        {
            notes.push(self.closed(metres, place));
        }
        let idle = draw(&mut ground, bounds.low, &self.drawings)?;
        self.check_overlays(bounds)?;
        notes.extend(idle.into_iter().filter_map(|door| self.opens_nothing(door)));
        let origin = bounds.low;
        Ok(Grid { ground, origin })
    }

    /// What the map covers, and how far from it a point may lie.
    fn extent(&self) -> (Bounds, Bounds) {
        let bounds = match &self.base {
            Base::Blank(bounds) => *bounds,
            Base::Pixels(pixels) => Bounds {
                low: [0.0; 2],
                high: [pixels.width, pixels.height].map(|side| side as f64 * pixels.metres),
            },
            Base::Features(bounds) => {
                let near = bounds.grown(bounds.longer_side().max(FAR));
                // A fence may be drawn well outside the buildings, but not in another town.
                let within_reach = near.grown(10.0 * FAR);
                let drawn = self.barriers().flat_map(|shape| shape.points());
                let drawn = drawn.filter(|&point| within_reach.holds(point));
                let core = drawn.fold(*bounds, Bounds::with);
                return (core, core.grown(core.longer_side().max(FAR)));
            }
        };
        (bounds, bounds)
    }

    /// The default side of a cell: finer than usual if the usual one closes a passage.
    fn resolution(&self, core: Bounds, bounds: Bounds, notes: &mut Notes) -> Result<f64> {
        let sides = match self.pixels() {
            Some(pixels) => raster_sides(pixels, bounds),
            None => drawn_sides(core, bounds),
        };
        let (usual, finest) = (sides[0], sides[sides.len() - 1]);
        // Drawn maps are compared on one patch of ground, whose cells then nest.
        let patch = aligned(core.grown(2.0 * usual), usual);
        let patch = if let Base::Features(_) = self.base {
            patch
        } else {
            bounds
        };
        let laid = |metres| -> Result<Ground> {
            let mut ground = self.blank(patch, metres);
            if self.pixels().is_none() {
                draw(&mut ground, patch.low, &self.drawings)?;
            }
            Ok(ground)
        };
        let drawn;
        let fine = match self.pixels() {
            Some(pixels) if usual > pixels.metres => pixels,
            None if usual > finest => {
                drawn = laid(finest)?;
                &drawn
            }
            _ => return Ok(usual),
        };
        for metres in sides {
            let cut = match metres > fine.metres {
                true => cut_off(fine, &laid(metres)?),
                false => None,
            };
            match cut {
                Some(place) if metres == finest => notes.push(self.closed(metres, place)),
                Some(_) => {}
                None if metres == usual => return Ok(metres),
                None => {
                    notes.push(format!(
                        "Cells are {metres:.3} m, as coarser ones would close a passage; \
                         `resolution` sets another size."
                    ));
                    return Ok(metres);
                }
            }
        }
        Ok(finest)
    }

    /// The ground before any shape is drawn.
    fn blank(&self, bounds: Bounds, metres: f64) -> Ground {
        let [width, height] = cells(bounds, metres).map(|side| side as usize);
        match self.pixels() {
            Some(pixels) => resample(pixels, [width, height], metres),
            None => Ground::new(width, height, metres),
        }
    }

    fn check_overlays(&self, bounds: Bounds) -> Result<()> {
        for drawing in self.drawings.iter().filter(|drawing| drawing.is_overlay) {
            let own = Bounds::of(drawing.shape.points()).unwrap_or(bounds);
            if (0..2).any(|i| own.high[i] < bounds.low[i] || own.low[i] > bounds.high[i]) {
                let word = drawing.material.kind.word();
                let hint = match self.chart.degrees {
                    true => "points are [longitude, latitude]",
                    false => "check its coordinates, which are not pixels",
                };
                return Err((drawing.value).error(format!("this {word} is off the map; {hint}")));
            }
        }
        Ok(())
    }

    fn written(&self, place: Point) -> String {
        self.chart.frame([0.0; 2], 1.0).written(place)
    }

    fn closed(&self, metres: f64, place: Point) -> String {
        let place = self.written(place);
        format!("Cells of {metres:.3} m close a passage of the map, and cut off {place}.")
    }

    fn opens_nothing(&self, door: &Drawing) -> Option<String> {
        let (word, place) = (door.material.kind.word(), door.shape.middle()?);
        Some(format!(
            "The {word} at {} does not divide two sides: it leads into something solid, or can be \
             walked round.",
            self.written(place)
        ))
    }
}

/// The sides to try, from the usual one down.
fn raster_sides(pixels: &Ground, bounds: Bounds) -> Vec<f64> {
    let side = pixels.metres;
    let longer = pixels.width.max(pixels.height) as f64;
    if side >= FINE_PIXEL && longer < RASTER_CELLS {
        let is_nearer_four = RASTER_CELLS / longer > 8.0_f64.sqrt();
        return vec![side / if is_nearer_four { 4.0 } else { 2.0 }];
    }
    let usual = match side < FINE_PIXEL {
        true => (MERGED_CELL / side + 1e-6) as usize,
        false => 1,
    };
    let least = (1..).find(|&merged| fits(bounds, side * merged as f64));
    let least = least.unwrap_or(1);
    let finer = |&merged: &usize| (merged > least).then(|| (merged * 3 / 4).max(least));
    let merged = std::iter::successors(Some(usual.max(least)), finer);
    merged.map(|merged| side * merged as f64).collect()
}

fn drawn_sides(core: Bounds, bounds: Bounds) -> Vec<f64> {
    let ideal = (core.longer_side() / DRAWN_CELLS).clamp(0.1, 2.0);
    let round = (-1..12).flat_map(|power| [1.0, 2.0, 5.0].map(|x| x * 10.0_f64.powi(power)));
    // Of round numbers a factor of 2 or 2.5 apart, the nearest is the first within 1.5 below.
    let has_room = |side: f64| fits(bounds.grown(side), side);
    let usual = round
        .into_iter()
        .find(|&side| side * 1.5 > ideal && has_room(side));
    let usual = usual.unwrap_or(ideal);
    let halved = |&side: &f64| (side > SAFE_CELL && has_room(side / 2.0)).then_some(side / 2.0);
    std::iter::successors(Some(usual), halved).take(3).collect()
}

fn cells(bounds: Bounds, metres: f64) -> [f64; 2] {
    (bounds.size()).map(|side| (side / metres - 1e-6).ceil().max(1.0))
}

fn fits(bounds: Bounds, metres: f64) -> bool {
    let [width, height] = cells(bounds, metres);
    width.max(height) <= Ground::MAX_SIDE as f64 && width * height <= Ground::MAX_CELLS as f64
}

/// Out to multiples of `step`, so that cells lie the same however far the ground reaches.
fn aligned(bounds: Bounds, step: f64) -> Bounds {
    Bounds {
        low: bounds.low.map(|part| (part / step).floor() * step),
        high: bounds.high.map(|part| (part / step).ceil() * step),
    }
}
