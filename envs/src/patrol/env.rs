//! The patrol world in the manner of Gymnasium.

use super::sim::layout::{CELL, at, guard, status};
use super::sim::{begin, pose_at, post_guards, step};
use super::{Point, Pose, World, distance};
use seta_core::{Action, Ending, Env, Space, Step, Stream};
use std::sync::Arc;

/// An intruder notices a guard or camera in its line of sight from this many times its range.
const NOTICE: f64 = 2.0;
/// How many numbers an observation has for the intruder, and for each guard and camera.
const OWN: usize = 9;
const EACH: usize = 7;
/// Guards who wander are brought up to date this often, in ticks, so that observing stays cheap.
const CATCH_UP: i32 = 32;

#[derive(Clone, Debug)]
pub struct Intrusion {
    world: Arc<World>,
    /// The ticks within which an episode starts, and for which it then lasts.
    window: i32,
    stream: Stream,
    key: u32,
    state: [i32; at::WORDS],
    guards: Vec<i32>,
}

impl Intrusion {
    pub fn new(world: Arc<World>) -> Self {
        let mut env = Self {
            window: world.site.window_ticks(world.longest_round()),
            stream: Stream::new(0),
            key: 0,
            state: [0; at::WORDS],
            guards: vec![0; world.guard_words()],
            world,
        };
        env.reset(None);
        env
    }

    /// Starts again at a chosen entry and tick, with the luck of the last reset.
    pub fn enter(&mut self, entry: usize, tick: i32) {
        let (world, site) = (&self.world, &self.world.site);
        let [x, y] = site.ground.centre_words(world.cell(site.entries[entry].at));
        let task = site
            .targets
            .iter()
            .map(|target| site.ticks(target.task))
            .max();
        let deadline = (tick + self.window).saturating_add(task.unwrap_or(0));
        begin(&mut self.state, x, y, tick, deadline);
        post_guards(world.words(), &world.head, &mut self.guards, self.key);
        self.catch_up();
    }

    pub fn tick(&self) -> i32 {
        self.state[at::TICK]
    }

    /// It works on a copy of the words of a guard who wanders, which may be a leg or two behind.
    fn pose(&self, watcher: usize) -> Pose {
        let (mut schedule, mut own) = (self.world.schedule(watcher), [0; guard::WORDS]);
        if let Ok(slot) = usize::try_from(schedule.slot) {
            own.copy_from_slice(&self.guards[slot..][..guard::WORDS]);
            schedule.slot = 0;
        }
        let pose = pose_at(
            self.world.words(),
            &schedule,
            &mut own,
            self.key,
            self.tick(),
        );
        self.world.watchers[watcher].poses[pose as usize]
    }

    fn catch_up(&mut self) {
        let (world, tick) = (&self.world, self.tick());
        for guard in 0..world.guards() {
            pose_at(
                world.words(),
                &world.schedule(guard),
                &mut self.guards,
                self.key,
                tick,
            );
        }
    }

    fn at(&self) -> Point {
        [at::X, at::Y].map(|word| f64::from(self.state[word]) / f64::from(CELL))
    }
}

impl World {
    /// How an episode has ended, from its status and who saw it.
    pub fn ending(&self, code: i32, seen_by: i32) -> Option<Ending> {
        match code {
            status::RUNNING => None,
            status::SUCCESS => Some(Ending::Success),
            status::SEEN => Some(Ending::Failure(
                self.watchers[seen_by as usize].name.clone(),
            )),
            _ => Some(Ending::OutOfTime),
        }
    }
}

impl Env for Intrusion {
    fn observation_space(&self) -> Space {
        let count = OWN + EACH * self.world.lookers();
        Space::Box {
            low: vec![-1.0; count],
            high: vec![1.0; count],
        }
    }

    fn action_space(&self) -> Space {
        Space::Box {
            low: vec![-1.0; 2],
            high: vec![1.0; 2],
        }
    }

    fn tick_ms(&self) -> Option<f64> {
        Some(1000.0 * self.world.site.tick())
    }

    fn reset(&mut self, seed: Option<u64>) {
        self.stream = seed.map_or(self.stream.purpose("next episode"), Stream::new);
        self.key = self.stream.word();
        let pick = |purpose, count: usize| self.stream.purpose(purpose).word() as usize % count;
        self.enter(
            pick("entry", self.world.site.entries.len()),
            pick("start", self.window as usize) as i32,
        );
    }

    fn step(&mut self, action: &Action) -> Step {
        let [vx, vy] = match action {
            Action::Continuous(values) if values.len() == 2 => {
                // Cut as a whole, so that a long vector keeps its direction.
                let scale = CELL as f32 / values[0].abs().max(values[1].abs()).max(1.0);
                [0, 1].map(|axis| (values[axis] * scale).round() as i32)
            }
            _ => [0; 2],
        };
        if self.tick() % CATCH_UP == 0 {
            self.catch_up();
        }
        let (world, running) = (&self.world, self.state[at::STATUS] == status::RUNNING);
        if running {
            step(
                world.words(),
                &world.head,
                &mut self.state,
                &mut self.guards,
                self.key,
                vx,
                vy,
            );
        }
        let reward = match self.state[at::STATUS] {
            status::SUCCESS if running => 1.0,
            status::SEEN if running => -1.0,
            _ => 0.0,
        };
        Step {
            reward,
            ending: world.ending(self.state[at::STATUS], self.state[at::SEEN_BY]),
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        let (site, own) = (&self.world.site, self.at());
        let ground = &site.ground;
        let size = ground.width.max(ground.height) as f64;
        let toward = |to: Point| [0, 1].map(|axis| (to[axis] - own[axis]) / size);
        let nearest = |places: &mut dyn Iterator<Item = Point>| {
            let nearest = places.min_by(|&a, &b| distance([own, a]).total_cmp(&distance([own, b])));
            toward(nearest.unwrap_or(own))
        };
        let target = nearest(&mut site.targets.iter().map(|target| target.at));
        let exit = nearest(&mut site.exits.iter().map(|exit| exit.at));
        let flags =
            [at::HELD, at::BUMPS, at::ESCAPING].map(|word| f64::from(self.state[word].min(1)));
        let places = [own.map(|part| part / size), target, exit];
        let write = |into: &mut [f32], values: &mut dyn Iterator<Item = f64>| {
            into.iter_mut()
                .zip(values)
                .for_each(|(into, value)| *into = value as f32);
        };
        observation.fill(0.0);
        write(observation, &mut places.into_iter().flatten().chain(flags));

        for (number, slot) in observation[OWN..].chunks_mut(EACH).enumerate() {
            let (watcher, pose) = (&self.world.watchers[number], self.pose(number));
            let (at, range) = (pose.at.map(f64::from), watcher.range / ground.metres);
            if distance([own, at]) <= NOTICE * range
                && ground
                    .line(own, at)
                    .all(|cell| !ground.terrain(cell).stops_sight)
            {
                let ([x, y], (sin, cos)) =
                    (toward(at), f64::from(pose.facing).to_radians().sin_cos());
                let shape = [(watcher.fov / 360.0).min(1.0), (range / size).min(1.0)];
                write(slot, &mut [1.0, x, y, sin, -cos].into_iter().chain(shape));
            }
        }
    }

    fn position(&self) -> [f32; 2] {
        self.at().map(|part| part as f32)
    }
}
