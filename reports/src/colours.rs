//! The colours that mean something, the same in the plots and on the page.

use plotters::style::{Color, HSLColor};
use seta_core::{Role, Track};

/// Red, green, blue.
pub type Colour = [u8; 3];

/// Open ground on a map.
pub const GROUND: Colour = [247, 248, 250];
/// An intruder who had no guards to be near or far from.
const UNSTRESSED: Colour = [130, 138, 152];
/// Evenly spaced, from near the guards to far from them.
pub const STRESS: [Colour; 3] = [[215, 38, 38], [232, 176, 20], [26, 152, 80]];

/// Gives intruders their colours. Each patrol has its own scale: the distance to the guards
/// differs so much between patrols that a common one would paint each in a single colour.
pub struct StressScale {
    /// The least and the greatest stress, in metres. None without guards.
    pub ends: Option<[f64; 2]>,
}

impl StressScale {
    pub fn of(intruders: &[Track]) -> Self {
        let ends = intruders
            .iter()
            .filter_map(stress)
            .map(|stress| [stress; 2]);
        let ends = ends.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])]);
        Self { ends }
    }

    pub fn colour(&self, intruder: &Track) -> Colour {
        match (stress(intruder), self.ends) {
            (Some(stress), Some([near, far])) if near < far => {
                Self::at((stress - near) / (far - near))
            }
            (Some(_), _) => Self::at(0.5),
            (None, _) => UNSTRESSED,
        }
    }

    /// `place` runs from 0, the nearest, to 1.
    pub fn at(place: f64) -> Colour {
        let place = place.clamp(0.0, 1.0) * (STRESS.len() - 1) as f64;
        let stop = (place as usize).min(STRESS.len() - 2);
        std::array::from_fn(|channel| {
            let [from, to] = [stop, stop + 1].map(|stop| f64::from(STRESS[stop][channel]));
            (from + (to - from) * (place - stop as f64)).round() as u8
        })
    }
}

/// The distance to the guards, if there were any.
fn stress(intruder: &Track) -> Option<f64> {
    let stress = intruder.figures.get("stress").copied();
    stress.filter(|stress| stress.is_finite())
}

/// Green and red are kept for stress.
pub fn role(role: Role) -> Colour {
    match role {
        Role::Intruder | Role::Entry | Role::Exit | Role::Label => [31, 37, 48],
        Role::Guard => [29, 88, 216],
        Role::Camera => [8, 145, 178],
        Role::Sensor => [124, 77, 200],
        Role::Target => [192, 24, 140],
        Role::Mark => [168, 67, 15],
    }
}

/// Of the line `index` of `count`: from blue for the first by rank, through green, to red.
pub fn series(index: usize, count: usize) -> Colour {
    let last = count.saturating_sub(1).max(1);
    let hue = 0.64 * (1.0 - index as f64 / last as f64);
    HSLColor(hue, 0.7, 0.42).rgb().into()
}

pub fn css([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
