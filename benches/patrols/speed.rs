//! Time and memory.

use crate::PLANT;
use crate::run::run;
use seta_agents::Device;
use seta_agents::patrol::{Approaches, Atlas, Outcome, Runner, Script, Search, Sortie};
use seta_core::{Action, Env, Stream};
use seta_envs::patrol::{Intrusion, SiteFile, World};
use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

/// A patrol of the example, and scripts that get past it.
struct Case {
    name: String,
    world: Arc<World>,
    approaches: Approaches,
    scripts: Vec<Script>,
}

impl Case {
    fn all() -> impl Iterator<Item = Self> {
        let site = Arc::new(SiteFile::read(Path::new(PLANT)).unwrap().site);
        (0..site.patrols.len()).map(move |number| {
            let world = Arc::new(World::new(&site, &site.patrols[number]).unwrap());
            let approaches = Approaches::new(&site, std::slice::from_ref(&world)).unwrap();
            let (atlas, runner) = (
                Atlas::new(&world),
                Runner::new(world.clone(), &Device::Cpu).unwrap(),
            );
            let search = Search::new(&approaches, &atlas, &runner, Stream::new(0)).unwrap();
            let mut scripts = search.run(&[], 24, &|| ()).unwrap().successes;
            scripts.extend(approaches.dashes());
            Self {
                name: site.patrols[number].name.clone(),
                world: world.clone(),
                approaches,
                scripts,
            }
        })
    }

    /// Whole episodes under the reference errors, and their steps a second.
    fn play(&self, runner: &Runner, episodes: usize) -> (Vec<Vec<Outcome>>, f64) {
        let dose = runner.dose(self.approaches.errors()).unwrap();
        let episodes = episodes / self.scripts.len();
        let sortie = |(number, script)| Sortie {
            script,
            dose,
            stream: Stream::new(number),
            episodes,
        };
        let sorties: Vec<_> = (0..).zip(&self.scripts).map(sortie).collect();
        let (before, started) = (runner.steps(), Instant::now());
        let outcomes = runner.play(&sorties).unwrap();
        (
            outcomes,
            (runner.steps() - before) as f64 / started.elapsed().as_secs_f64(),
        )
    }
}

pub fn steps() {
    let one_thread = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    for case in Case::all() {
        let runner = Runner::new(case.world.clone(), &Device::Cpu).unwrap();
        let (_, episodes) = one_thread.install(|| case.play(&runner, 100_000));
        let [alone, observing] =
            [false, true].map(|observes| env_steps(&case.world, observes) / 1e6);
        println!(
            "{}: million steps a second on one thread: {:.1} in episodes, {alone:.1} by Env::step, {observing:.1} with Env::observe",
            case.name,
            episodes / 1e6
        );
    }
}

/// An intruder who heads for the target, veering at random.
fn env_steps(world: &Arc<World>, observes: bool) -> f64 {
    const STEPS: u64 = 4_000_000;
    let mut env = Intrusion::new(world.clone());
    let mut observation = vec![0.0; env.observation_space().dimensions()];
    let (target, mut action) = (world.site.targets[0].at, Action::Continuous(vec![0.0; 2]));
    let started = Instant::now();
    for step in 0..STEPS {
        if step % 16 == 0 {
            let heading = |axis: usize| {
                let veer = Stream::new(step).number(axis as u64).share() as f32 - 0.5;
                (target[axis] as f32 - env.position()[axis]).signum() / 2.0 + 2.0 * veer
            };
            action = Action::Continuous(vec![heading(0), heading(1)]);
        }
        if env.step(&action).ending.is_some() {
            env.reset(None);
        }
        if observes {
            env.observe(black_box(&mut observation));
        }
    }
    STEPS as f64 / started.elapsed().as_secs_f64()
}

/// With uploads, launches and reading back. The first call compiles the kernel, and is compared
/// with the CPU in full.
pub fn gpu() {
    let device = match Device::gpu() {
        Ok(device) => device,
        Err(error) => return println!("gpu: unmeasured: {error}"),
    };
    for case in Case::all() {
        let [gpu, cpu] =
            [&device, &Device::Cpu].map(|device| Runner::new(case.world.clone(), device).unwrap());
        assert!(case.play(&gpu, 50_000).0 == case.play(&cpu, 50_000).0);
        let rate = case.play(&gpu, 4_000_000).1 / 1e9;
        println!(
            "{}: {rate:.2} billion steps a second on {}",
            case.name,
            device.name()
        );
    }
    println!("power plant, gpu: {}", run("patrol", PLANT, "--device gpu"));
}

pub fn sites() {
    for options in ["", "--intruders fixed"] {
        println!(
            "power plant {options}: {}",
            run("patrol", PLANT, &format!("--threads 2 {options}"))
        );
    }
}
