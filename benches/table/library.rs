//! The features as calls of the Rust library. None writes a report.

use crate::inputs::FEATURES_A_ROW;
use crate::problem::Algorithm;
use seta_agents::coverage;
use seta_agents::persona::distances;
use seta_core::{Action, Condition, Env, Stream};
use seta_envs::patrol::SiteFile;
use seta_envs::platformer::{Choices, Platformer, Reader};
use seta_envs::statechart::{Machine, Model, Stage};
use seta_experiments::experience::{self, Modules, Scenario};
use seta_experiments::{Device, model, rank, sickness, store, train};
use seta_indicators::forest::{Example, Forest, Growth};
use std::fs;
use std::hint::black_box;
use std::path::{Path, PathBuf};

pub type Done = Result<(), Box<dyn std::error::Error>>;

pub fn rank(_: usize) -> Done {
    let reader = Reader::new(Choices::default())?;
    let files = rank::Files::find(&["levels".into()], &reader)?;
    rank::rank(&files, &reader, &Default::default(), &Device::Cpu, || ())?;
    Ok(())
}

pub fn load(_: usize) -> Done {
    black_box(store::read(Path::new("ranking/results.h5"))?);
    Ok(())
}

pub fn patrol(_: usize) -> Done {
    let (file, settings) = (SiteFile::read(Path::new("site.toml"))?, Default::default());
    seta_experiments::patrol::compare("site.toml", &file, &settings, &Device::Cpu, &|| ())?;
    Ok(())
}

pub fn map_elites(batches: usize) -> Done {
    black_box(Algorithm::MapElites.run(0, batches)?);
    Ok(())
}

/// Each random action is held for 16 steps, so that the player gets somewhere.
pub fn step(thousands: usize) -> Done {
    let mut env = Platformer::new(fs::read_to_string("levels/0.txt")?.parse()?);
    let mut observation = vec![0.0; env.observation_space().dimensions()];
    for step in 0..1000 * thousands as u64 {
        let action = Action::Discrete(Stream::new(step / 16).word() % 32);
        if env.step(&action).ending.is_some() {
            env.reset(None);
        }
        env.observe(black_box(&mut observation));
    }
    Ok(())
}

pub fn train(steps: usize) -> Done {
    let (paths, choices) = (vec!["levels".into()], Choices::default());
    let mut arena = train::Scenario::Levels { paths, choices }.open()?;
    arena.settings.steps = steps as u64;
    fs::create_dir("results")?;
    let mut training = train::Training::begin(arena, 0, None, Path::new("results"), &Device::Cpu)?;
    while training.update()?.steps < steps as u64 {}
    Ok(())
}

pub fn analyse(_: usize) -> Done {
    let goal: Condition = "Valid(G(rises(fear) -> F[0, 1000] fear < 9))".parse()?;
    let scenario = Scenario::Traces(vec!["trace.csv".into()]);
    let analysis = Modules::default().ready(scenario.world(), |_| Ok(()))?;
    let analysis = analysis.with(goal.claim().cloned(), 0);
    black_box(experience::study(&[(scenario, analysis)]));
    Ok(())
}

pub fn cluster(_: usize) -> Done {
    let actions = |line: &str| line.bytes().map(|letter| letter - b'a').collect();
    let logs: Vec<Vec<u8>> = fs::read_to_string("strings.txt")?
        .lines()
        .map(actions)
        .collect();
    black_box(seta_agents::persona::cluster(&distances(&logs)));
    Ok(())
}

/// With the settings of `forest_in_sklearn`.
pub fn forest(_: usize) -> Done {
    let numbers = fs::read("examples.f32")?;
    let numbers: Vec<_> = (numbers.as_chunks().0.iter().copied())
        .map(f32::from_le_bytes)
        .collect();
    let example = |row: &[f32]| Example {
        yes: row[0] > 0.5,
        features: row[1..].to_vec(),
    };
    let examples: Vec<_> = numbers.chunks(1 + FEATURES_A_ROW).map(example).collect();
    let growth = Growth {
        trees: 20,
        leaf: 20,
        draws: 1.0,
        balanced: false,
    };
    black_box(Forest::grow(
        &Vec::from_iter(&examples),
        growth,
        Stream::new(0),
    ));
    Ok(())
}

pub fn watch(_: usize) -> Done {
    black_box(sickness::watch(Path::new("video.mp4"), None, "")?);
    Ok(())
}

pub fn story(_: usize) -> Done {
    black_box(seta_envs::story::check(Path::new("story.twee"), &[])?);
    Ok(())
}

pub fn tour(_: usize) -> Done {
    let mut machine = Machine::new(Model::read(&[PathBuf::from("model.json")])?.into())?;
    let settings = coverage::Settings {
        stream: Stream::new(0),
        states: 100_000,
        is_live: false,
    };
    black_box(model::generate(
        &mut machine,
        &Stage::parse("tour")?,
        settings,
    )?);
    Ok(())
}
