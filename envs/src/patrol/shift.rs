//! The watchers of a world through time, under one luck.

use super::sim::layout::Schedule;
use super::sim::{pose_at, post_guards};
use super::{Pose, World};
use seta_core::{Role, Track};
use std::ops::RangeInclusive;

/// It can be asked for later and later ticks only.
#[derive(Clone, Debug)]
pub struct Shift<'a> {
    world: &'a World,
    key: u32,
    schedules: Vec<Schedule>,
    guards: Vec<i32>,
}

impl<'a> Shift<'a> {
    /// `key` is that of an episode.
    pub fn new(world: &'a World, key: u32) -> Self {
        let mut guards = vec![0; world.guard_words()];
        post_guards(world.words(), &world.head, &mut guards, key);
        let schedules = (0..world.watchers.len()).map(|watcher| world.schedule(watcher));
        Self {
            world,
            key,
            schedules: schedules.collect(),
            guards,
        }
    }

    pub fn pose_number(&mut self, watcher: usize, tick: i32) -> i32 {
        let (words, schedule) = (self.world.words(), &self.schedules[watcher]);
        pose_at(words, schedule, &mut self.guards, self.key, tick)
    }

    pub fn pose(&mut self, watcher: usize, tick: i32) -> Pose {
        self.world.watchers[watcher].poses[self.pose_number(watcher, tick) as usize]
    }

    /// How a watcher moves during some ticks; for a sensor, its outline.
    pub fn track(&mut self, number: usize, ticks: RangeInclusive<i32>) -> Track {
        let watcher = &self.world.watchers[number];
        let mut track = Track {
            name: watcher.name.clone(),
            role: watcher.role,
            figures: [("detection".to_owned(), watcher.detection)].into(),
            ..Track::default()
        };
        if watcher.role == Role::Sensor {
            (track.x, track.y) = watcher
                .poses
                .iter()
                .map(|pose| (pose.at[0], pose.at[1]))
                .unzip();
            return track;
        }
        let figures = [("range", watcher.range), ("fov", watcher.fov)];
        track
            .figures
            .extend(figures.map(|(name, figure)| (name.to_owned(), figure)));
        let rows = if watcher.poses.len() == 1 {
            1
        } else {
            usize::MAX
        };
        for tick in ticks.take(rows) {
            let pose = self.pose(number, tick);
            let time = f64::from(tick) * self.world.site.tick();
            track.push(time as f32, pose.at, Some(pose.facing));
        }
        track
    }
}
