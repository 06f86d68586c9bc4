//! When each cell of a world is in view of a guard or a camera.

use super::sim::layout::NONE;
use super::{Shift, World};
use seta_core::{Role, Stream, Watch};

/// A take lasts this many of the longest round, and chance gets this many takes.
const ROUNDS: i32 = 6;
const TAKES: u64 = 4;

#[derive(Debug)]
pub struct Rota<'a> {
    world: &'a World,
    ticks: i32,
    reachable: Vec<bool>,
    /// By take and watcher.
    runs: Vec<Vec<Vec<Run>>>,
}

/// Ticks in which a watcher goes from pose to pose, or keeps one.
#[derive(Clone, Copy, Debug)]
struct Run {
    tick: i32,
    ticks: i32,
    pose: i32,
    moves: bool,
}

impl<'a> Rota<'a> {
    pub fn new(world: &'a World, stream: Stream) -> Self {
        let ticks = ROUNDS * world.longest_round();
        let regular = world.is_regular();
        let take = |take: u64| {
            let mut shift = Shift::new(world, stream.number(take).word());
            let watchers = world.watchers.iter().enumerate();
            watchers
                .map(|(number, watcher)| match watcher.role {
                    Role::Sensor => Vec::new(),
                    _ => runs((0..ticks).map(|tick| shift.pose_number(number, tick))),
                })
                .collect()
        };
        Self {
            world,
            ticks,
            reachable: world.reachable(),
            runs: (0..if regular { 1 } else { TAKES }).map(take).collect(),
        }
    }

    fn index(&self, [x, y]: [u32; 2]) -> usize {
        y as usize * self.world.site.ground.width + x as usize
    }
}

impl Watch for Rota<'_> {
    fn size(&self) -> [u32; 2] {
        [self.world.head.width as u32, self.world.head.height as u32]
    }

    fn is_open(&self, cell: [u32; 2]) -> bool {
        self.reachable[self.index(cell)]
    }

    fn span(&self) -> f64 {
        f64::from(self.ticks) * self.world.site.tick()
    }

    fn takes(&self) -> usize {
        self.runs.len()
    }

    fn sightings(&self, take: usize, cell: [u32; 2], sightings: &mut Vec<[f64; 2]>) {
        let tick = self.world.site.tick();
        for exposure in self.world.exposures(self.index(cell)) {
            for run in &self.runs[take][exposure.watcher] {
                let from = exposure.first - run.pose;
                let to = from + exposure.poses;
                let [from, to] = match run.moves {
                    true => [from.max(0), to.min(run.ticks)],
                    false => [
                        0,
                        if (from..to).contains(&0) {
                            run.ticks
                        } else {
                            0
                        },
                    ],
                };
                if from < to {
                    sightings.push([from, to].map(|ticks| f64::from(run.tick + ticks) * tick));
                }
            }
        }
    }
}

fn runs(poses: impl Iterator<Item = i32>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (tick, pose) in (0..).zip(poses) {
        if let Some(run) = runs.last_mut() {
            run.moves |= run.ticks == 1 && pose == run.pose + 1;
            if pose == run.pose + if run.moves { run.ticks } else { 0 } {
                run.ticks += 1;
                continue;
            }
        }
        runs.push(Run {
            tick,
            ticks: 1,
            pose,
            moves: false,
        });
    }
    runs
}

impl World {
    /// For each cell, whether an intruder can get there from an entry.
    pub fn reachable(&self) -> Vec<bool> {
        let ground = &self.site.ground;
        let mut reached = vec![false; ground.cells.len()];
        let mut open: Vec<_> = self
            .site
            .entries
            .iter()
            .map(|entry| self.cell(entry.at))
            .collect();
        while let Some(cell) = open.pop() {
            if !std::mem::replace(&mut reached[cell], true) {
                let passable = |&next: &usize| !reached[next] && self.barrier(next).delay != NONE;
                open.extend(ground.sides(cell).filter(passable));
            }
        }
        reached
    }
}
