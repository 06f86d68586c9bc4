//! Patrols and their guards.

use super::chart::Chart;
use super::devices::Devices;
use super::files::Files;
use super::layout::Layout;
use super::route::{Route, Routes, Walker};
use super::value::{ANGLE, CHANCE, Keys, LENGTH, SPEED, TIME, Table};
use super::{MAX_WATCHERS, Notes, Result};
use crate::patrol::{Chance, Guard, Patrol, Point};

const MAX_PATROLS: usize = 64;
pub(super) const PATROL_KEYS: Keys = &["name", "guard|guards", "camera|cameras", "sensor|sensors"];
pub(super) const GUARD_KEYS: Keys = &[
    "name",
    "route",
    "speed",
    "range",
    "fov",
    "facing",
    "pause",
    "offset",
    "reverse",
    "random_start",
    "random_pause",
    "random_reverse",
];

/// A patrol as written, before there is a ground to walk it on.
pub struct Plan<'a> {
    name: String,
    guards: Vec<(Table<'a>, Route<'a>)>,
    devices: Devices<'a>,
}

impl<'a> Plan<'a> {
    pub fn read_all(
        site: Table<'a>,
        chart: &Chart,
        shared: &Devices,
        files: &mut Files,
    ) -> Result<Vec<Self>> {
        let mut routes = Routes::default();
        let mut plans: Vec<Self> = Vec::new();
        for (number, table) in (1..).zip(site.tables("patrol", MAX_PATROLS, PATROL_KEYS)?) {
            let name = table.name()?.unwrap_or(format!("patrol {number}"));
            if plans.iter().any(|plan| plan.name == name) {
                let value = table.get("name")?.unwrap_or(table.value);
                return Err(value.error(format!("two patrols are called \"{name}\"; rename one")));
            }
            let devices = Devices::read(table, chart)?;
            let mut guards = Vec::new();
            for guard in table.tables("guard", MAX_WATCHERS, GUARD_KEYS)? {
                let route = guard.need("route", "[[x, y], [x, y]]")?;
                guards.push((guard, routes.read(route, chart, files)?));
            }
            if guards.len() + devices.count() + shared.count() > MAX_WATCHERS {
                return Err(table.value.error(format!(
                    "with those of the site, this patrol is over the limit of {MAX_WATCHERS} \
                     guards, cameras and sensors"
                )));
            }
            plans.push(Self {
                name,
                guards,
                devices,
            });
        }
        Ok(plans)
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        let walked = self.guards.iter().flat_map(|(_, route)| route.points());
        walked.chain(self.devices.points())
    }

    /// `shared` holds the site's own devices, and `room` is the cells left for sensors.
    pub fn place(
        &self,
        layout: &Layout,
        shared: &Patrol,
        room: &mut usize,
        notes: &mut Notes,
    ) -> Result<Patrol> {
        let mut guards = Vec::new();
        for (number, (table, route)) in (1..).zip(&self.guards) {
            let name = table.name()?.unwrap_or(format!("guard {number}"));
            let walker = Walker {
                who: format!("{name} of \"{}\"", self.name),
                speed: table.number("speed", SPEED)?,
                pause: table.number("pause", TIME)?.unwrap_or(0.0),
                reverse: table.flag("reverse")?,
            };
            let stops = route.stops(layout, &walker, notes)?;
            let facing = table.number("facing", ANGLE)?;
            let fov = table.number("fov", 0.1..=360.0)?.unwrap_or(120.0);
            if stops.len() == 1 && facing.is_none() && fov < 360.0 {
                let who = &walker.who;
                notes.push(format!(
                    "With no `facing`, {who} stands looking up the map."
                ));
            }
            guards.push(Guard {
                name,
                stops,
                range: table.number("range", LENGTH)?.unwrap_or(20.0),
                fov,
                facing: facing.unwrap_or(0.0).rem_euclid(360.0),
                offset: table.number("offset", TIME)?.unwrap_or(0.0),
                random: Chance {
                    start: table.flag("random_start")?,
                    pause: table.number("random_pause", TIME)?.unwrap_or(0.0),
                    reverse: table.number("random_reverse", CHANCE)?.unwrap_or(0.0),
                },
            });
        }
        Ok(Patrol {
            name: self.name.clone(),
            guards,
            cameras: self.devices.cameras(layout, shared.cameras.len(), notes)?,
            sensors: self.devices.sensors(layout, shared.sensors.len(), room)?,
        })
    }
}
