//! Tracks that keep only the rows at which something changes course.

use crate::{Trace, Track};

/// In cells or degrees: how far a row may lie off the even course, and still be left out.
const TOLERANCE: f32 = 0.02;

impl Track {
    /// The agent of a trace.
    pub fn of(name: String, trace: &Trace) -> Self {
        let mut track = Self {
            name,
            ..Self::default()
        };
        for ((&time, &x), &y) in trace.time.iter().zip(&trace.x).zip(&trace.y) {
            track.push(time, [x, y], None);
        }
        track
    }

    /// Adds a row, later than the last. That one goes if it lies evenly between its neighbours.
    /// A turn takes the shorter way round.
    pub fn push(&mut self, time: f32, [x, y]: [f32; 2], facing: Option<f32>) {
        let facing = facing.map(|facing| match self.facing.last() {
            Some(last) => last + (facing - last + 180.0).rem_euclid(360.0) - 180.0,
            None => facing,
        });
        if let [.., before, last] = self.time[..] {
            // The course so far is carried on to the new row, so that errors cannot pile up.
            let on = (time - before) / (last - before);
            let keeps_course = |column: &[f32], new: f32| match column {
                [.., before, last] => (before + (last - before) * on - new).abs() < TOLERANCE,
                _ => true,
            };
            if keeps_course(&self.x, x)
                && keeps_course(&self.y, y)
                && keeps_course(&self.facing, facing.unwrap_or(0.0))
            {
                for column in [&mut self.time, &mut self.x, &mut self.y, &mut self.facing] {
                    column.pop();
                }
            }
        }
        self.time.push(time);
        self.x.push(x);
        self.y.push(y);
        self.facing.extend(facing);
    }
}
