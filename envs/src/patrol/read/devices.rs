//! Cameras and sensors.

use super::chart::Chart;
use super::cover::{cover, effort};
use super::layout::Layout;
use super::map::cells_of;
use super::shape::Shape;
use super::value::{ANGLE, CHANCE, Keys, LENGTH, TIME, Table, Value};
use super::{MAX_WATCHERS, Notes, Result};
use crate::patrol::{Camera, Point, Sensor, Terrain};

pub(super) const CAMERA_KEYS: Keys = &[
    "name",
    "at",
    "range",
    "fov",
    "facing",
    "sweep",
    "period",
    "offset",
    "detection",
];
pub(super) const SENSOR_KEYS: Keys = &[
    "name",
    "at|circle",
    "radius",
    "line",
    "rectangle|rect",
    "polygon",
    "detection",
];
/// In metres: how deep in a wall a camera may be drawn, and how near to one it counts as on it.
const MOUNT_DEPTH: f64 = 1.5;
const MOUNT_GAP: f64 = 0.25;
/// The cells that the sensors of a file may cover between them.
pub const MAX_SENSED: usize = 32 << 20;

/// The devices of the site or of one patrol, as written.
pub struct Devices<'a> {
    cameras: Vec<(Table<'a>, Value<'a>, Point)>,
    sensors: Vec<(Table<'a>, Shape)>,
}

impl<'a> Devices<'a> {
    pub fn read(owner: Table<'a>, chart: &Chart) -> Result<Self> {
        let mut cameras = Vec::new();
        for table in owner.tables("camera", MAX_WATCHERS, CAMERA_KEYS)? {
            let at = table.need("at", "[x, y]")?;
            cameras.push((table, at, chart.plane(at.point()?)));
        }
        let mut sensors = Vec::new();
        for table in owner.tables("sensor", MAX_WATCHERS, SENSOR_KEYS)? {
            let shape = Shape::read(table, chart)?.filter(|shape| shape.points().count() > 1);
            let message = "a sensor needs a `line`, `rectangle` or `polygon`, or `at` and `radius`";
            sensors.push((table, shape.ok_or_else(|| table.value.error(message))?));
        }
        Ok(Self { cameras, sensors })
    }

    pub fn count(&self) -> usize {
        self.cameras.len() + self.sensors.len()
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        let sensed = self.sensors.iter().flat_map(|(_, shape)| shape.points());
        self.cameras.iter().map(|camera| camera.2).chain(sensed)
    }

    /// Those without names are numbered on from the `shared` devices of the site.
    pub fn cameras(
        &self,
        layout: &Layout,
        shared: usize,
        notes: &mut Notes,
    ) -> Result<Vec<Camera>> {
        let mut cameras = Vec::new();
        for (number, &(table, value, plane)) in (shared + 1..).zip(&self.cameras) {
            let name = table.name()?.unwrap_or(format!("camera {number}"));
            let facing = table.number("facing", ANGLE)?;
            let sweep = table.number("sweep", 0.0..=360.0)?.unwrap_or(0.0);
            let period = match (sweep > 0.0, table.get("period")?) {
                (true, _) => table.need("period", "30")?.number(0.1..=*TIME.end())?,
                (false, Some(period)) if table.get("sweep")?.is_none() => {
                    return Err(period.error("`period` needs a `sweep`: the angle to turn through"));
                }
                (false, _) => table.number("period", TIME)?.unwrap_or(0.0),
            };
            let fov = table.number("fov", 0.1..=360.0)?;
            if fov.is_some_and(|fov| fov < 360.0) && sweep < 360.0 {
                table.need("facing", "90 (degrees clockwise from the top of the map)")?;
            }
            let at = layout.locate(plane, &name, value)?;
            let is_aimed = facing.is_some() || sweep > 0.0;
            cameras.push(Camera {
                at: mounted(layout, at, facing, &name, value, notes)?,
                name,
                range: table.need("range", "30")?.number(LENGTH)?,
                fov: fov.unwrap_or(if is_aimed { 90.0 } else { 360.0 }),
                facing: facing.unwrap_or(0.0).rem_euclid(360.0),
                sweep,
                period,
                offset: table.number("offset", TIME)?.unwrap_or(0.0),
                detection: table.number("detection", CHANCE)?.unwrap_or(1.0),
            });
        }
        Ok(cameras)
    }

    /// `room` is what is left of [`MAX_SENSED`].
    pub fn sensors(&self, layout: &Layout, shared: usize, room: &mut usize) -> Result<Vec<Sensor>> {
        let mut sensors = Vec::new();
        for (number, (table, plane)) in (shared + 1..).zip(&self.sensors) {
            let name = table.name()?.unwrap_or(format!("sensor {number}"));
            let mut spend = |cells: usize| -> Result<()> {
                *room = room.checked_sub(cells).ok_or_else(|| {
                    table.value.error(format!(
                        "the sensors cover over {MAX_SENSED} cells; set a coarser `resolution`"
                    ))
                })?;
                Ok(())
            };
            let shape = plane.moved(|point| layout.cells(point));
            spend(effort(&layout.ground, &shape) as usize)?;
            let runs = cover(&layout.ground, &shape);
            spend(runs.iter().map(|run| run.len()).sum())?;
            if runs.is_empty() {
                layout.locate(plane.paths()[0][0], &name, table.value)?;
            }
            sensors.push(Sensor {
                name,
                outline: shape.points().collect(),
                cells: cells_of(runs).into_iter().map(|cell| cell as u32).collect(),
                detection: table.number("detection", CHANCE)?.unwrap_or(1.0),
            });
        }
        Ok(sensors)
    }
}

/// Where a camera looks from: its own place, or the cell in front of the wall that it is on.
fn mounted(
    layout: &Layout,
    at: Point,
    facing: Option<f64>,
    name: &str,
    value: Value,
    notes: &mut Notes,
) -> Result<Point> {
    let sees = |terrain: &Terrain| !terrain.stops_sight;
    let terrain = layout.ground.terrain(layout.cell(at));
    if sees(terrain) {
        return Ok(at);
    }
    let metres = layout.ground.metres;
    let (sin, cos) = facing.map_or((0.0, 0.0), |facing| facing.to_radians().sin_cos());
    let ahead = [
        at[0] + sin * MOUNT_GAP / metres,
        at[1] - cos * MOUNT_GAP / metres,
    ];
    let is_beside = terrain.stops_guards && layout.is_clear_on_map(at, ahead);
    let near = layout.nearby(at, (MOUNT_DEPTH / metres) as usize + 2, sees);
    // From the middle of its cell, so that the cell behind a thin wall is never in front.
    let from = layout.ground.middle(layout.cell(at));
    let is_faced = |&to: &Point| {
        let [x, y] = [to[0] - from[0], to[1] - from[1]];
        x * sin - y * cos > 0.05 * x.hypot(y) && is_first_open(layout, from, to)
    };
    let moved = (is_beside.then(|| layout.nudged(at, sees)).flatten())
        .or_else(|| near.iter().copied().find(is_faced))
        .or(near.first().copied());
    let place = layout.frame.written(at);
    let Some(moved) = moved else {
        let hint = layout.hint(at, sees);
        let message = format!(
            "{name} at {place} is deep inside the {}{hint}",
            terrain.name
        );
        return Err(value.error(message));
    };
    let to = layout.frame.written(moved);
    notes.push(format!(
        "Moved {name} from {place} to {to}, off the {}.",
        terrain.name
    ));
    Ok(moved)
}

/// Whether no second wall lies between the two.
fn is_first_open(layout: &Layout, from: Point, to: Point) -> bool {
    let is_blind = |&cell: &usize| layout.ground.terrain(cell).stops_sight;
    let mut beyond = layout.ground.line(from, to).skip_while(is_blind);
    !beyond.any(|cell| is_blind(&cell))
}
