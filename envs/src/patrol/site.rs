//! A site and its patrols, checked and in one frame. Places are [`Point`]s in cells; lengths are
//! in metres, times in seconds, and angles in degrees clockwise from the top of the picture.

use super::{Ground, Point};
use seta_core::{Frame, RunError};

#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub ground: Ground,
    pub frame: Frame,
    /// Each is on free ground. There is at least one.
    pub entries: Vec<Place>,
    /// Where an escape may end: the entries, unless the file names exits.
    pub exits: Vec<Place>,
    /// Each is on free ground, and can be reached from an entry. There is at least one.
    pub targets: Vec<Target>,
    /// Names of places, for the map and for telling where a route runs.
    pub labels: Vec<Place>,
    /// The intruder's top speed.
    pub speed: f64,
    /// The reference errors: the mean pause before each leg of a route, and the deviation of the
    /// intruder's velocity as a share of its top speed.
    pub delay: f64,
    pub noise: f64,
    /// The time that an intruder who reacts to the guards needs to do so.
    pub reaction: f64,
    /// For how long the intruder may wait for its moment, if the file says.
    pub window: Option<f64>,
    pub response: Option<Response>,
    /// These serve every patrol.
    pub cameras: Vec<Camera>,
    pub sensors: Vec<Sensor>,
    /// There is at least one, and their names differ.
    pub patrols: Vec<Patrol>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub name: String,
    pub at: Point,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: String,
    pub at: Point,
    /// How long the intruder must stay.
    pub task: f64,
    /// It must then reach an exit unseen. One can be reached.
    pub escape: bool,
}

/// The force that answers an alarm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Response {
    pub time: f64,
    /// The standard deviation of that time.
    pub spread: f64,
    /// The chance that an alarm reaches it.
    pub communication: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patrol {
    pub name: String,
    pub guards: Vec<Guard>,
    pub cameras: Vec<Camera>,
    pub sensors: Vec<Sensor>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Guard {
    pub name: String,
    /// Walked as a loop, from the pause at the first. With one stop, the guard stands still.
    pub stops: Vec<Stop>,
    pub range: f64,
    pub fov: f64,
    /// Where a guard who stands still looks. One who walks looks ahead, and keeps that direction
    /// during a pause.
    pub facing: f64,
    /// How far into its round the guard is at time 0.
    pub offset: f64,
    pub random: Chance,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub at: Point,
    pub pause: f64,
    /// On the way to the next stop; above 0.
    pub speed: f64,
    /// The corners of that way, without either stop.
    pub corners: Vec<Point>,
}

/// What a guard leaves to chance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chance {
    /// It may be anywhere in its round at time 0.
    pub start: bool,
    /// It waits longer at each stop, by anything up to this.
    pub pause: f64,
    /// The chance that it turns back at a stop.
    pub reverse: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    pub name: String,
    /// In a cell that does not stop sight.
    pub at: Point,
    pub range: f64,
    pub fov: f64,
    /// The middle of its sweep.
    pub facing: f64,
    /// The angle that it turns through, there and back; at 360 it goes round clockwise instead.
    /// 0 is a fixed camera.
    pub sweep: f64,
    /// Of one whole sweep, which starts at its anticlockwise end; above 0 if it sweeps.
    pub period: f64,
    /// How far into a sweep it is at time 0.
    pub offset: f64,
    /// The chance that an intruder in its view is noticed.
    pub detection: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sensor {
    pub name: String,
    /// For drawing: a line, or a ring that ends where it starts.
    pub outline: Vec<Point>,
    /// Every cell that it touches, in rising order.
    pub cells: Vec<u32>,
    /// The chance that it notices an intruder who comes through.
    pub detection: f64,
}

impl Site {
    /// The number of the patrol with this name or, without one, of the first.
    pub fn patrol_number(&self, name: Option<&str>) -> Result<usize, RunError> {
        let Some(name) = name else { return Ok(0) };
        let names: Vec<_> = self.patrols.iter().map(|patrol| &*patrol.name).collect();
        let number = names.iter().position(|&known| known == name);
        number.ok_or_else(|| {
            RunError(format!(
                "no patrol is called {name:?}; the site has {names:?}"
            ))
        })
    }
}
