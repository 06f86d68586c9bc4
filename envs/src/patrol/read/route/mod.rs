//! A guard's route: typed waypoints, a GeoJSON line or a GPX recording.

mod fit;
mod gpx;
mod line;
mod noise;
mod round;
mod snap;

use super::chart::Chart;
use super::files::{Files, Link};
use super::geojson::Collection;
use super::layout::Layout;
use super::value::{Keys, SPEED, TIME, Value};
use super::{Notes, Result};
use crate::nearest;
use crate::patrol::{Point, Stop, Terrain};
use gpx::Gpx;
use round::Round;
use std::collections::hash_map::{Entry, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

/// In one route, and in all the routes of a site file.
const MAX_WAYPOINTS: usize = 10_000;
const MAX_POINTS: usize = 200_000;
const WALKING_SPEED: f64 = 1.4;
const UNTIED: &str = "the route is in latitude and longitude, but the map is not; tie the map to \
                      the Earth with two [[control]] points, each with `at`, `lat` and `lon`";
pub(super) const WAYPOINT_KEYS: Keys = &["at", "pause", "speed"];
pub(super) const FILE_KEYS: Keys = &["file", "name|feature|track"];

/// On the plane, before there is a ground to walk it on.
pub enum Route<'a> {
    Waypoints(Vec<Waypoint<'a>>),
    /// With the name of its file.
    Recorded(Rc<Round>, Value<'a>),
}

#[derive(Clone, Copy)]
pub struct Waypoint<'a> {
    at: Point,
    pause: Option<f64>,
    /// On the way to the next.
    speed: Option<f64>,
    value: Value<'a>,
}

/// What a guard's table says about walking its route.
pub struct Walker {
    pub who: String,
    pub speed: Option<f64>,
    pub pause: f64,
    pub reverse: bool,
}

/// Reads routes, and each file once however many guards walk it.
#[derive(Default)]
pub struct Routes {
    lines: HashMap<PathBuf, Collection>,
    recordings: HashMap<PathBuf, Gpx>,
    rounds: HashMap<(PathBuf, Option<String>), Rc<Round>>,
    points: usize,
}

impl Routes {
    pub fn read<'a>(
        &mut self,
        value: Value<'a>,
        chart: &Chart,
        files: &mut Files,
    ) -> Result<Route<'a>> {
        let route = if value.is_text() {
            self.load(files.link(value)?, None, chart, files)?
        } else if value.is_table() {
            let table = value.table(FILE_KEYS)?;
            let link = files.link(table.need("file", "\"round.gpx\"")?)?;
            self.load(link, table.name()?.as_deref(), chart, files)?
        } else {
            let items = value.list(MAX_WAYPOINTS)?.into_iter();
            let waypoints = items.map(|item| Waypoint::read(item, chart));
            Route::Waypoints(waypoints.collect::<Result<_>>()?)
        };
        let points = route.points().len();
        self.points += points;
        if points == 0 {
            return Err(value.error("the route is empty; give one point, or several for a loop"));
        }
        if self.points > MAX_POINTS {
            let message = format!("the routes are over the limit of {MAX_POINTS} points in all");
            return Err(value.error(message));
        }
        Ok(route)
    }

    fn load<'a>(
        &mut self,
        link: Link<'a>,
        name: Option<&str>,
        chart: &Chart,
        files: &mut Files,
    ) -> Result<Route<'a>> {
        match link.extension().as_str() {
            "geojson" | "json" => {
                let collection = match self.lines.entry(link.path.clone()) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        new.insert(Collection::parse(&link, &files.text(&link)?)?)
                    }
                };
                let waypoint = |at| Waypoint {
                    at,
                    pause: None,
                    speed: None,
                    value: link.value,
                };
                let points = line::points(collection, name, &link, chart)?;
                Ok(Route::Waypoints(points.into_iter().map(waypoint).collect()))
            }
            "gpx" => {
                let key = (link.path.clone(), name.map(str::to_owned));
                if !self.rounds.contains_key(&key) {
                    let round = self.round(&link, name, chart, files)?;
                    self.rounds.insert(key.clone(), Rc::new(round));
                }
                Ok(Route::Recorded(self.rounds[&key].clone(), link.value))
            }
            _ => Err(link.error("unknown kind of route; use a .gpx or .geojson file, or points")),
        }
    }

    fn round(
        &mut self,
        link: &Link,
        name: Option<&str>,
        chart: &Chart,
        files: &mut Files,
    ) -> Result<Round> {
        let gpx = match self.recordings.entry(link.path.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Gpx::parse(link, files.text(link)?)?),
        };
        let track = gpx.track(name, link)?;
        let earth = chart.earth.ok_or_else(|| link.error(UNTIED))?;
        let round = Round::new(&track, earth);
        let round =
            round.map_err(|(index, message)| gpx.fault(link, &track.fixes[index], message))?;
        if round.knots.len() > MAX_WAYPOINTS {
            let cause = format!("the track is over the limit of {MAX_WAYPOINTS} corners");
            return Err(link.error(format!("{cause}; cut it to one round")));
        }
        Ok(round)
    }
}

impl Route<'_> {
    pub fn points(&self) -> Vec<Point> {
        match self {
            Self::Waypoints(waypoints) => waypoints.iter().map(|waypoint| waypoint.at).collect(),
            Self::Recorded(round, _) => round.knots.iter().map(|knot| knot.at).collect(),
        }
    }

    pub fn stops(&self, layout: &Layout, walker: &Walker, notes: &mut Notes) -> Result<Vec<Stop>> {
        let placed = match self {
            Self::Waypoints(waypoints) => {
                let mut placed = waypoints.clone();
                for (number, waypoint) in (1..).zip(&mut placed) {
                    let what = format!("waypoint {number} of {}", walker.who);
                    waypoint.at =
                        layout.stand(waypoint.at, &what, waypoint.value, admits, notes)?;
                }
                placed
            }
            Self::Recorded(round, value) => snap::waypoints(round, *value, layout, walker, notes)?,
        };
        let mut waypoints = merged(placed);
        if walker.reverse {
            // Each leg keeps its speed, and the round its start.
            let speeds: Vec<_> = waypoints.iter().rev().map(|stop| stop.speed).collect();
            waypoints[1..].reverse();
            (waypoints.iter_mut().zip(speeds)).for_each(|(stop, speed)| stop.speed = speed);
        }
        let stop = |(from, to): (&Waypoint, &Waypoint)| {
            let corners = layout.ground.walk(from.at, to.at).ok_or_else(|| {
                let [start, end] = [from.at, to.at].map(|at| layout.frame.written(at));
                to.value.error(format!(
                    "{} cannot walk from {start} to {end}: walls, fences or water close every \
                     way; move a waypoint, or add a [[gate]] or [[door]]",
                    walker.who
                ))
            })?;
            Ok(Stop {
                at: from.at,
                pause: from.pause.unwrap_or(walker.pause),
                speed: from.speed.or(walker.speed).unwrap_or(WALKING_SPEED),
                corners,
            })
        };
        let nexts = waypoints.iter().cycle().skip(1);
        waypoints.iter().zip(nexts).map(stop).collect()
    }
}

impl<'a> Waypoint<'a> {
    fn read(item: Value<'a>, chart: &Chart) -> Result<Self> {
        let (mut value, mut pause, mut speed) = (item, None, None);
        if item.is_table() {
            let table = item.table(WAYPOINT_KEYS)?;
            value = table.need("at", "[x, y]")?;
            pause = table.number("pause", TIME)?;
            speed = table.number("speed", SPEED)?;
        }
        Ok(Self {
            at: chart.plane(value.point()?),
            pause,
            speed,
            value,
        })
    }
}

fn admits(terrain: &Terrain) -> bool {
    !terrain.stops_guards
}

/// Repeats of a waypoint become one, with the longest of their pauses.
fn merged(mut waypoints: Vec<Waypoint>) -> Vec<Waypoint> {
    let longer = |a: Option<f64>, b: Option<f64>| a.into_iter().chain(b).reduce(f64::max);
    waypoints.dedup_by(|later, kept| {
        let is_repeat = later.at == kept.at;
        if is_repeat {
            kept.pause = longer(kept.pause, later.pause);
            kept.speed = later.speed.or(kept.speed);
        }
        is_repeat
    });
    if let [first, .., last] = &mut waypoints[..]
        && first.at == last.at
    {
        first.pause = longer(first.pause, last.pause);
        waypoints.pop();
    }
    waypoints
}

/// The end of a message about a name that is missing, or that fits nothing in a file.
fn choices<'a>(wanted: Option<&str>, names: impl Iterator<Item = &'a str> + Clone) -> String {
    if let Some(name) = wanted.and_then(|wanted| nearest(wanted, names.clone())) {
        return format!("did you mean \"{name}\"?");
    }
    let listed: Vec<_> = names
        .take(8)
        .map(|name| format!("\"{name:.60}\""))
        .collect();
    match listed.is_empty() {
        true => "keep one in the file, or give them names".to_owned(),
        false => format!(
            "choose with route = {{ file = \"...\", name = \"...\" }} among {}",
            listed.join(", ")
        ),
    }
}
