//! What an intruder can notice of a guard or camera, worked out once.

use super::sim::NOTICE;
use super::sim::layout::Schedule;
use super::{Point, World};

#[derive(Debug)]
pub(super) struct Looker {
    pub schedule: Schedule,
    /// From how many cells away it can be noticed.
    pub reach: f64,
    /// The corners of the box outside which it never is.
    bounds: [Point; 2],
    /// For each pose, where it faces, as a vector.
    pub directions: Vec<[f32; 2]>,
    /// Its field of view as a share of a circle, and its range as a share of the map.
    pub shape: [f32; 2],
}

impl Looker {
    pub fn new(world: &World, number: usize) -> Self {
        let (watcher, ground) = (&world.watchers[number], &world.site.ground);
        let range = watcher.range / ground.metres;
        let reach = NOTICE * range;
        let along = |axis: usize| watcher.poses.iter().map(move |p| f64::from(p.at[axis]));
        let directions = watcher.poses.iter().map(|pose| {
            let (sin, cos) = f64::from(pose.facing).to_radians().sin_cos();
            [sin as f32, -cos as f32]
        });
        let size = ground.width.max(ground.height) as f64;
        Self {
            schedule: world.schedule(number),
            reach,
            bounds: [
                [0, 1].map(|axis| along(axis).fold(f64::INFINITY, f64::min) - reach),
                [0, 1].map(|axis| along(axis).fold(0.0, f64::max) + reach),
            ],
            directions: directions.collect(),
            shape: [watcher.fov / 360.0, range / size].map(|share| share.min(1.0) as f32),
        }
    }

    pub fn may_be_noticed_from(&self, [x, y]: Point) -> bool {
        let [[left, top], [right, bottom]] = self.bounds;
        (left..=right).contains(&x) && (top..=bottom).contains(&y)
    }
}
