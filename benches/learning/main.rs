//! PPO's own speed, in a world that costs next to nothing, and its memory over a long run.
//!
//! `cargo bench --bench learning -- [speed] [memory] [gpu]`; the last needs `--features gpu`.

use cpu_time::ProcessTime;
use seta_agents::network::Activation;
use seta_agents::{Device, Many};
use seta_core::{Action, Ending, Env, Space, Step, Stream};
use seta_experiments::train::{Scenario, Training};
use seta_learning::ppo::{Settings, Trainer};
use std::sync::Arc;
use std::time::{Duration, Instant};

fn main() {
    let words: Vec<_> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    let named = |section: &str| words.iter().any(|word| word == section);
    if words.is_empty() || named("speed") {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.unwrap().install(|| speed(&Device::Cpu, 1));
    }
    if named("gpu") {
        speed(&Device::gpu().unwrap(), 16);
    }
    if words.is_empty() || named("memory") {
        memory();
    }
}

/// `scale` multiplies slots and minibatches.
fn speed(device: &Device, scale: usize) {
    let small = |horizon, minibatch: usize, epochs| Settings {
        horizon,
        minibatch: minibatch * scale,
        epochs,
        ..Settings::default()
    };
    let wide = |epochs| Settings {
        hidden: vec![128, 64],
        activation: Activation::Relu,
        shared: true,
        ..small(64, 4096, epochs)
    };
    println!("{}", device.name());
    for (seen, actions, slots, settings) in [
        (4, 2, 8, small(256, 64, 10)),
        (4, 2, 256, small(64, 4096, 1)),
        (224, 12, 256, wide(2)),
        (224, 12, 256, wide(1)),
    ] {
        let Settings {
            hidden,
            minibatch,
            epochs,
            ..
        } = settings.clone();
        let envs = Many(vec![Signs::new(seen, actions); slots * scale]);
        let mut trainer = Trainer::new(settings, "signs-v1", envs, 0, device).unwrap();
        let before = trainer.update().unwrap().steps;
        let (clock, cpu) = (Instant::now(), ProcessTime::now());
        while cpu.elapsed() < Duration::from_millis(1500) {
            trainer.update().unwrap();
        }
        let steps = (trainer.steps() - before) as f64;
        println!(
            "{seen} inputs, {hidden:?}, {} slots, minibatch {minibatch}, {epochs} epochs: {:.0} \
             steps a second, {:.0} a CPU second",
            slots * scale,
            steps / clock.elapsed().as_secs_f64(),
            steps / cpu.elapsed().as_secs_f64(),
        );
    }
}

/// What `seta train` does on the example museum, with one epoch and a checkpoint at each line.
fn memory() {
    let (path, patrol) = ("examples/sites/museum.toml".into(), None);
    let mut arena = Scenario::Site { path, patrol }.open().unwrap();
    (arena.settings.steps, arena.settings.epochs) = (50_000_000, 1);
    let folder = tempfile::tempdir().unwrap();
    let mut training = Training::begin(arena, 0, None, folder.path(), &Device::Cpu).unwrap();
    for millions in [1, 5, 10, 20, 30, 40, 50] {
        while training.update().unwrap().steps < millions * 1_000_000 {}
        training.save().unwrap();
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        let resident = resident.map_or("unknown", str::trim);
        println!("{millions} million steps: {resident} resident");
    }
}

/// It shows a random run of a table of noise, and pays for telling the sign of its first number.
#[derive(Clone)]
struct Signs {
    table: Arc<[f32]>,
    seen: usize,
    actions: u32,
    stream: Stream,
    time: u64,
}

impl Signs {
    const PLACES: usize = 4096;

    fn new(seen: usize, actions: u32) -> Self {
        let stream = Stream::new(0);
        let noise = |index| stream.number(index as u64).word() as i32 as f32 / i32::MAX as f32;
        Self {
            table: (0..Self::PLACES + seen).map(noise).collect(),
            seen,
            actions,
            stream,
            time: 0,
        }
    }

    fn shown(&self) -> &[f32] {
        &self.table[self.stream.number(self.time).below(Self::PLACES)..][..self.seen]
    }
}

impl Env for Signs {
    fn observation_space(&self) -> Space {
        let (low, high) = (vec![-1.0; self.seen], vec![1.0; self.seen]);
        Space::Box { low, high }
    }

    fn action_space(&self) -> Space {
        Space::Discrete(self.actions)
    }

    fn reset(&mut self, seed: Option<u64>) {
        (self.stream, self.time) = (seed.map_or(self.stream.number(0), Stream::new), 0);
    }

    fn step(&mut self, action: &Action) -> Step {
        let right = *action == Action::Discrete((self.shown()[0] > 0.0).into());
        self.time += 1;
        Step {
            reward: right.into(),
            ending: (self.time == 200).then_some(Ending::OutOfTime),
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        observation.copy_from_slice(self.shown());
    }
}
