//! Seconds and cells in the units of the step function.

use super::sim::layout::CELL;
use super::{Ground, Guard, Site};

/// No window is longer, in ticks.
const MAX_WINDOW: i32 = 1 << 22;

impl Site {
    /// The length of a tick in seconds: the time in which the intruder can cross one cell.
    pub fn tick(&self) -> f64 {
        self.ground.metres / self.speed
    }

    /// The nearest whole number of ticks.
    pub fn ticks(&self, seconds: f64) -> i32 {
        (seconds / self.tick()).round() as i32
    }

    /// For how many ticks the intruder may wait for its moment. Unless the file says, that is the
    /// time for a walk round the map, doubled until it holds two of the longest round. So it
    /// seldom changes when a guard is added.
    pub fn window_ticks(&self, longest_round: i32) -> i32 {
        let mut window = 2 * (self.ground.width + self.ground.height) as i32;
        while window < 2 * longest_round {
            window *= 2;
        }
        let stated = self.window.map(|seconds| self.ticks(seconds));
        stated.unwrap_or(window).clamp(1, MAX_WINDOW)
    }
}

impl Ground {
    /// The middle of a cell, as a state holds it.
    pub fn centre_words(&self, cell: usize) -> [i32; 2] {
        self.place(cell).map(|part| part as i32 * CELL + CELL / 2)
    }
}

impl Guard {
    /// The seconds that a round takes, with the pauses that are not left to chance.
    pub fn round(&self, ground: &Ground) -> f64 {
        let ways = (0..self.stops.len()).map(|from| self.motions(ground, from, false));
        ways.flatten().map(|motion| motion.seconds).sum()
    }
}
