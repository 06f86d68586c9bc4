//! The patrol world in the manner of Gymnasium.

use super::cover::Cover;
use super::looker::Looker;
use super::sim::layout::{CELL, at, guard, status};
use super::sim::{begin, pose_at, post_guards, step};
use super::{Point, World, distance};
use seta_core::{Action, Ending, Env, Space, Step, Stream};
use std::sync::Arc;

/// How many numbers an observation has for the intruder, and for each guard and camera.
const OWN: usize = 9;
const EACH: usize = 7;
/// Guards who wander are brought up to date this often, in ticks, so that observing stays cheap.
const CATCH_UP: i32 = 32;

#[derive(Clone, Debug)]
pub struct Intrusion {
    world: Arc<World>,
    lookers: Arc<[Looker]>,
    cover: Arc<Cover>,
    /// The ticks within which an episode starts, and for which it then lasts.
    window: i32,
    stream: Stream,
    key: u32,
    state: [i32; at::WORDS],
    guards: Vec<i32>,
}

impl Intrusion {
    pub fn new(world: Arc<World>) -> Self {
        let lookers = (0..world.lookers()).map(|number| Looker::new(&world, number));
        let mut env = Self {
            lookers: lookers.collect(),
            cover: Cover::new(&world.site.ground).into(),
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

    /// Its words, at the places that [`at`] names.
    pub fn state(&self) -> &[i32] {
        &self.state
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Which of its poses a guard or camera has now. It works on a copy of the words of a guard who
    /// wanders, which may be a leg or two behind.
    pub fn pose_number(&self, looker: usize) -> usize {
        let (mut schedule, mut own) = (self.lookers[looker].schedule, [0; guard::WORDS]);
        if let Ok(slot) = usize::try_from(schedule.slot) {
            own.copy_from_slice(&self.guards[slot..][..guard::WORDS]);
            schedule.slot = 0;
        }
        pose_at(
            self.world.words(),
            &schedule,
            &mut own,
            self.key,
            self.tick(),
        ) as usize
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
        let count = OWN + EACH * self.lookers.len();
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
        let pick = |purpose, count: usize| self.stream.purpose(purpose).below(count);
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
        let toward = |to: Point| [0, 1].map(|axis| ((to[axis] - own[axis]) / size) as f32);
        let target = nearest(own, site.targets.iter().map(|target| target.at));
        let exit = nearest(own, site.exits.iter().map(|exit| exit.at));
        let places = [
            own.map(|part| (part / size) as f32),
            toward(target),
            toward(exit),
        ];
        let flags = [at::HELD, at::BUMPS, at::ESCAPING].map(|word| self.state[word].min(1) as f32);
        observation.fill(0.0);
        let (of_own, of_lookers) = observation.split_at_mut(OWN);
        let (of_places, of_flags) = of_own.split_at_mut(OWN - flags.len());
        of_places.copy_from_slice(places.as_flattened());
        of_flags.copy_from_slice(&flags);

        let slots = of_lookers.as_chunks_mut::<EACH>().0.iter_mut();
        for (number, (slot, looker)) in slots.zip(&*self.lookers).enumerate() {
            if !looker.may_be_noticed_from(own) {
                continue;
            }
            let pose = self.pose_number(number);
            let at = self.world.watchers[number].poses[pose].at.map(f64::from);
            if distance([own, at]) <= looker.reach && self.cover.is_clear(ground, own, at) {
                let ([x, y], [right, down]) = (toward(at), looker.directions[pose]);
                *slot = [1.0, x, y, right, down, looker.shape[0], looker.shape[1]];
            }
        }
    }

    fn position(&self) -> [f32; 2] {
        self.at().map(|part| part as f32)
    }
}

/// `from` itself if there are no places.
fn nearest(from: Point, places: impl Iterator<Item = Point>) -> Point {
    let places = places.map(|place| (distance([from, place]), place));
    let nearest = places.min_by(|a, b| a.0.total_cmp(&b.0));
    nearest.map_or(from, |(_, place)| place)
}
