//! A site under one patrol, packed into the words that the step function reads.

use super::barrier::{Barrier, barriers};
use super::round::Round;
use super::sight::Sight;
use super::sim::layout::*;
use super::sim::schedule_of;
use super::watcher::{Watcher, chance};
use super::{Ground, Patrol, Point, Site};
use rayon::prelude::*;
use seta_core::{Role, RunError, Stream};
use std::sync::Arc;

const MAX_WATCHERS: usize = 1 << (31 - POSE_BITS);
const MAX_GLANCES: usize = (1 << (32 - GLANCE_BITS)) - 1;

#[derive(Clone, Debug)]
pub struct World {
    pub site: Arc<Site>,
    /// Guards, then cameras, then sensors.
    pub watchers: Vec<Watcher>,
    /// By terrain.
    pub barriers: Vec<Barrier>,
    pub head: Head,
    /// Of the guards who leave things to chance.
    pub(super) rounds: Vec<Round>,
    words: Vec<i32>,
}

/// A run of a watcher's poses that see some cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exposure {
    pub watcher: usize,
    pub first: i32,
    pub poses: i32,
}

impl World {
    pub fn new(site: &Arc<Site>, patrol: &Patrol) -> Result<Self, RunError> {
        let barriers = barriers(site);
        let sight = Sight::new(&site.ground, &barriers);
        let cameras: Vec<_> = site.cameras.iter().chain(&patrol.cameras).collect();
        let sensors = site.sensors.iter().chain(&patrol.sensors);
        if patrol.guards.len() + cameras.len() + sensors.clone().count() > MAX_WATCHERS {
            return Err(RunError(format!(
                "over {MAX_WATCHERS} guards, cameras and sensors"
            )));
        }
        let guards = patrol
            .guards
            .par_iter()
            .map(|guard| Watcher::guard(guard, site, &sight));
        let cameras = cameras
            .par_iter()
            .map(|camera| Watcher::camera(camera, site, &sight));
        let mut watchers: Vec<_> = guards.chain(cameras).collect::<Result<_, _>>()?;
        watchers.extend(sensors.map(Watcher::sensor));
        if watchers
            .iter()
            .map(|watcher| watcher.glances.len())
            .sum::<usize>()
            > MAX_GLANCES
        {
            return Err(RunError(
                "the guards and cameras see too many cells; set a larger `resolution`".into(),
            ));
        }

        let unsure = watchers
            .iter()
            .enumerate()
            .filter(|(_, watcher)| !watcher.is_regular());
        let rounds = unsure.map(|(number, watcher)| Round::new(number, watcher));
        let mut world = Self {
            site: site.clone(),
            rounds: rounds.collect(),
            barriers,
            watchers,
            head: Head::default(),
            words: vec![0; Head::WORDS],
        };
        world.pack_places();
        world.pack_schedules();
        world.head.rumour_count = world.unsure() as i32;
        world.head.rumours = world.append(world.rumours(world.words.len()));
        world.pack_cells();
        world.words[..Head::WORDS].copy_from_slice(&world.head.words());
        Ok(world)
    }

    /// The same world, where the watchers that `count` miss nothing and the others see nothing.
    pub fn assuming(&self, count: impl Fn(&Watcher) -> bool) -> Self {
        let mut world = self.clone();
        for (number, watcher) in self.watchers.iter().enumerate() {
            let detection = if count(watcher) { CERTAIN } else { 0 };
            let words = Schedule {
                detection,
                ..self.schedule(number)
            }
            .words();
            let start = self.head.watchers as usize + number * Schedule::WORDS;
            world.words[start..][..Schedule::WORDS].copy_from_slice(&words);
        }
        world
    }

    pub fn words(&self) -> &[i32] {
        &self.words
    }

    /// The length of the state of the guards who wander; at least 1.
    pub fn guard_words(&self) -> usize {
        let wandering = self
            .watchers
            .iter()
            .filter(|watcher| !watcher.legs.is_empty());
        (wandering.count() * guard::WORDS).max(1)
    }

    pub fn schedule(&self, watcher: usize) -> Schedule {
        schedule_of(&self.words, &self.head, watcher as i32)
    }

    /// The cell of one of the site's places.
    pub fn cell(&self, at: Point) -> usize {
        at[1] as usize * self.site.ground.width + at[0] as usize
    }

    #[inline]
    pub fn barrier(&self, cell: usize) -> Barrier {
        self.barriers[usize::from(self.site.ground.cells[cell])]
    }

    /// Whether the cell has a target or an exit.
    #[inline]
    pub fn is_marked(&self, cell: usize) -> bool {
        self.words[self.head.cells as usize + cell] & MARKED != 0
    }

    /// By watcher.
    #[inline]
    pub fn exposures(&self, cell: usize) -> impl Iterator<Item = Exposure> + Clone {
        let [start, end] = [cell, cell + 1].map(|cell| {
            let word = self.words[self.head.cells as usize + cell] as u32;
            self.head.glances as usize + 2 * (word >> GLANCE_BITS) as usize
        });
        self.words[start..end]
            .as_chunks()
            .0
            .iter()
            .map(|&[who, poses]| Exposure {
                watcher: (who >> POSE_BITS) as usize,
                first: who & POSE,
                poses,
            })
    }

    /// How many of the watchers are guards, who come first.
    pub fn guards(&self) -> usize {
        self.watchers
            .partition_point(|watcher| watcher.role == Role::Guard)
    }

    /// How many are guards or cameras, which come before the sensors.
    pub fn lookers(&self) -> usize {
        self.watchers
            .partition_point(|watcher| watcher.role != Role::Sensor)
    }

    /// Whether it is known where each watcher looks at each tick.
    pub fn is_regular(&self) -> bool {
        self.watchers.iter().all(Watcher::is_regular)
    }

    /// Whether luck plays no part in who is seen.
    pub fn is_certain(&self) -> bool {
        self.watchers.iter().all(Watcher::is_certain)
    }

    /// In ticks.
    pub fn longest_round(&self) -> i32 {
        self.watchers
            .iter()
            .map(|watcher| watcher.period)
            .max()
            .unwrap_or(1)
    }

    fn append(&mut self, words: impl IntoIterator<Item = i32>) -> i32 {
        let start = self.words.len() as i32;
        self.words.extend(words);
        start
    }

    fn pack_places(&mut self) {
        let site = self.site.clone();
        (self.head.width, self.head.height) = (site.ground.width as i32, site.ground.height as i32);
        let barriers: Vec<_> = self
            .barriers
            .iter()
            .map(|barrier| [barrier.delay, barrier.reach])
            .collect();
        self.head.terrains = self.append(barriers.concat());
        let terrains = site.ground.terrains.iter();
        self.head.veils = self.append(terrains.map(|terrain| terrain.stops_sight.into()));
        let targets = site.targets.iter();
        let targets = targets.map(|target| {
            [
                self.cell(target.at) as i32,
                site.ticks(target.task),
                target.escape.into(),
            ]
        });
        self.head.targets = self.append(targets.collect::<Vec<_>>().concat());
        let exits: Vec<_> = site
            .exits
            .iter()
            .map(|exit| self.cell(exit.at) as i32)
            .collect();
        self.head.exits = self.append(exits);
    }

    fn pack_schedules(&mut self) {
        self.head.watchers = self.words.len() as i32;
        self.head.watcher_count = self.watchers.len() as i32;
        let mut legs = self.words.len() + self.watchers.len() * Schedule::WORDS;
        let (mut slot, mut salts) = (0, Vec::new());
        for watcher in &self.watchers {
            // Luck goes with the watcher, not with its number, so that it stays the same when
            // others are added.
            let [x, y] = watcher
                .poses
                .first()
                .map_or([0; 2], |pose| pose.at.map(f32::to_bits));
            let mut salt = Stream::new(x.into())
                .number(y.into())
                .number(watcher.offset as u64);
            while salts.contains(&salt) {
                salt = salt.number(0);
            }
            salts.push(salt);
            let wanders = !watcher.legs.is_empty();
            let schedule = Schedule {
                period: watcher.period,
                offset: watcher.offset,
                slot: if wanders { slot as i32 } else { NONE },
                random_start: watcher.random_start.into(),
                salt: salt.word() as i32,
                detection: chance(watcher.detection),
                legs: legs as i32,
            };
            self.words.extend(schedule.words());
            slot += usize::from(wanders) * guard::WORDS;
            legs += watcher.legs.len() * Leg::WORDS;
        }
        let legs = self.watchers.iter().flat_map(|watcher| &watcher.legs);
        self.words.extend(legs.flat_map(Leg::words));
    }

    /// Sorts the watchers' glances by cell, by counting.
    fn pack_cells(&mut self) {
        let site = self.site.clone();
        let mut ends = vec![0u32; site.ground.cells.len() + 1];
        for glance in self.watchers.iter().flat_map(|watcher| &watcher.glances) {
            ends[glance.cell as usize] += 1;
        }
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        self.words.reserve_exact(ends.len() + 2 * total as usize);
        let terrains = site.ground.cells.iter().chain([&Ground::WALL]);
        let cells = ends.iter().zip(terrains);
        self.head.cells = self.append(
            cells.map(|(start, &terrain)| (start << GLANCE_BITS) as i32 | i32::from(terrain)),
        );
        let exits = site.exits.iter().map(|exit| exit.at);
        for at in site.targets.iter().map(|target| target.at).chain(exits) {
            let word = self.head.cells as usize + self.cell(at);
            self.words[word] |= MARKED;
        }
        self.head.glances = self.append(std::iter::repeat_n(0, 2 * total as usize));
        let glances = self.words[self.head.glances as usize..].as_chunks_mut().0;
        for (number, watcher) in (0..).zip(&mut self.watchers) {
            for glance in std::mem::take(&mut watcher.glances) {
                let end = &mut ends[glance.cell as usize];
                glances[*end as usize] = [
                    number << POSE_BITS | glance.first as i32,
                    glance.poses as i32,
                ];
                *end += 1;
            }
        }
    }
}
