//! What intruders gain by reacting, and which part of their training brings it.

use crate::PLANT;
use crate::random;
use crate::validity::records;
use seta_agents::patrol::{Approaches, Atlas, Intruders, Runner, Search};
use seta_core::{Estimate, Metric, Reading, Stream, measure};
use seta_envs::patrol::{Site, SiteFile, World};
use seta_experiments::Device;
use seta_experiments::patrol::{Settings, Training};
use seta_indicators::intrusion::{Openness, Vulnerability};
use std::path::Path;
use std::sync::Arc;

/// Each random site is compared with and without its last guard, in one file.
pub fn randomised() {
    let (mut figures, mut worse) = (Vec::new(), 0);
    for seed in 4000..4016 {
        let mut site = random::randomised(seed);
        site.patrols = random::fewer_and_more(&site.patrols[0]).into();
        let records = records(site, Settings::default());
        worse += usize::from(random::got_worse(&records));
        let whole = records.iter().find(|record| record.name == "more").unwrap();
        let names = [
            "fixed.vulnerability",
            "vulnerability",
            "fixed.openness",
            "openness",
        ];
        if Reading::find(&whole.readings, names[0]).is_some() {
            let own = names.map(|name| estimate(&whole.readings, name));
            println!("site {seed}: {:.3?}", own.map(|one| one.value.unwrap()));
            figures.push(own);
        }
    }
    for (name, first) in [("vulnerability", 0), ("openness", 2)] {
        let pairs = || figures.iter().map(|own| [own[first], own[first + 1]]);
        let mean = |kind: usize| mean(pairs().map(|pair| pair[kind].value.unwrap()));
        let beats = |one: usize| {
            pairs()
                .filter(|pair| pair[one].low > pair[1 - one].high)
                .count()
        };
        println!(
            "{name} on {} open sites: {:.3} by fixed routes and {:.3} in all; higher on {}, lower on {}",
            figures.len(),
            mean(0),
            mean(1),
            beats(1),
            beats(0)
        );
    }
    println!("of 16 further guards, {worse} look worse");
}

/// The training with each part left out in turn, against the example's randomised patrol.
pub fn emitters() {
    let mut plant = SiteFile::read(Path::new(PLANT)).unwrap().site;
    plant.patrols.retain(|patrol| patrol.guards[0].random.start);
    let all = Training::new(Settings::default().generations(&plant));
    let trainings = [
        ("all", all),
        (
            "no quality gradient",
            Training {
                quality: false,
                ..all
            },
        ),
        (
            "no diversity gradient",
            Training {
                diversity: false,
                ..all
            },
        ),
        (
            "no mutation",
            Training {
                mutation: false,
                ..all
            },
        ),
        (
            "no breeding of routes",
            Training {
                routes: false,
                ..all
            },
        ),
    ];
    let parts = trainings.map(|(_, training)| training);
    let runs = ablate(plant, &parts, 3);
    println!("means of vulnerability, openness and elites");
    for (number, (name, _)) in trainings.iter().enumerate() {
        let means = [0, 1, 2].map(|figure| mean(runs.iter().map(|run| run[number][figure])));
        let each: Vec<_> = runs.iter().map(|run| run[number][0]).collect();
        println!("{name}: {means:.3?}; each vulnerability {each:.2?}");
    }
}

/// For each seed and training, from one search.
fn ablate(site: Site, trainings: &[Training], seeds: u64) -> Vec<Vec<[f64; 3]>> {
    let (site, stream) = (Arc::new(site), Stream::new(0));
    let world = Arc::new(World::new(&site, &site.patrols[0]).unwrap());
    let approaches = Approaches::new(&site, std::slice::from_ref(&world)).unwrap();
    let (runner, atlas) = (
        Runner::new(world.clone(), &Device::Cpu).unwrap(),
        Atlas::new(&world),
    );
    let search = Search::new(&approaches, &atlas, &runner, stream).unwrap();
    let found = search
        .run(&[], Settings::default().batches, &|| ())
        .unwrap();
    let fixed = Intruders::select(&runner, &approaches, &found.successes, stream).unwrap();
    let figures = |training: &Training, seed: u64| {
        let trained = training
            .run(&fixed, &found.attempts, Stream::new(seed), &|| ())
            .unwrap();
        let intruders = fixed.challenged(&trained.challengers(&fixed)).unwrap();
        let value = |metric: &dyn Metric, name| {
            estimate(&measure(metric, &intruders, seed).unwrap(), name)
                .value
                .unwrap()
        };
        [
            value(&Vulnerability(approaches.errors()), Vulnerability::NAME),
            value(&Openness(approaches.errors()), Openness::NAME),
            trained.elites as f64,
        ]
    };
    let run = |seed| {
        trainings
            .iter()
            .map(|training| figures(training, seed))
            .collect()
    };
    (0..seeds).map(run).collect()
}

fn estimate(readings: &[Reading], name: &str) -> Estimate {
    Reading::find(readings, name)
        .and_then(Reading::scalar)
        .unwrap()
        .estimate
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}
