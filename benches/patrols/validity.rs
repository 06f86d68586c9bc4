//! How far the search can be trusted. The random sites are others than those of the tests.

use crate::PLANT;
use crate::random::{self, Score};
use crate::run::run;
use seta_core::{Reading, Record};
use seta_envs::patrol::{Site, SiteFile};
use seta_experiments::Device;
use seta_experiments::patrol::{Settings, compare};
use std::path::Path;

pub fn seeds() {
    for seed in 0..5 {
        let document = run("patrol", PLANT, &format!("--seed {seed} --intruders fixed")).document;
        let patrols = document["patrols"]
            .as_array()
            .unwrap()
            .iter()
            .map(|patrol| {
                let [vulnerability, openness] =
                    ["vulnerability", "openness"].map(|key| patrol[key].as_f64().unwrap());
                format!("{} {vulnerability:.3} {openness:.3}", patrol["name"])
            });
        println!("seed {seed}: {}", patrols.collect::<Vec<_>>().join(", "));
    }
}

pub fn exact() {
    let mut score = Score::default();
    (1000..1400).for_each(|seed| score.add(random::site(seed), Settings::default().batches));
    println!("400 random sites: {score:?}");
}

/// A patrol with and without its last guard, compared in one file and in two.
pub fn guards() {
    let (mut together, mut apart) = (0, 0);
    for seed in 2000..2040 {
        let site = random::site(seed);
        let patrols = random::fewer_and_more(&site.patrols[0]);
        let of = |patrols: &[_]| {
            records(
                Site {
                    patrols: patrols.to_vec(),
                    ..site.clone()
                },
                Settings::default(),
            )
        };
        together += usize::from(random::got_worse(&of(&patrols)));
        apart += usize::from(random::got_worse(
            &[of(&patrols[..1]), of(&patrols[1..])].concat(),
        ));
    }
    println!("of 40 further guards, {together} look worse in one file, and {apart} in two");
}

/// What a search of five times the default length finds beyond the default one.
pub fn effort() {
    let (usual, mut gains) = (Settings::default(), [Vec::new(), Vec::new()]);
    for seed in 3000..3040 {
        let longer = Settings {
            seed: 1,
            batches: 5 * usual.batches,
            ..usual
        };
        let [usual, longer] =
            [usual, longer].map(|settings| records(random::site(seed), settings).remove(0));
        for (gains, name) in gains.iter_mut().zip(["vulnerability", "openness"]) {
            let value = |record: &Record| {
                let scalar = Reading::find(&record.readings, name).and_then(Reading::scalar);
                scalar.unwrap().estimate.value.unwrap()
            };
            gains.extend(
                (value(&longer) + value(&usual) > 0.0).then(|| value(&longer) - value(&usual)),
            );
        }
    }
    for (mut gains, name) in gains.into_iter().zip(["vulnerability", "openness"]) {
        gains.sort_by(f64::total_cmp);
        let (count, mean) = (gains.len(), gains.iter().sum::<f64>() / gains.len() as f64);
        let (over, most) = (
            gains.iter().filter(|&&gain| gain > 0.05).count(),
            gains[count - 1],
        );
        println!(
            "{name} on {count} open sites rises by {mean:.3} on average, by over 0.05 on {over}, and by {most:.3} at most"
        );
    }
}

pub fn records(site: Site, settings: Settings) -> Vec<Record> {
    let mut file = SiteFile::read(Path::new(PLANT)).unwrap();
    file.site = site;
    compare("", &file, &settings, &Device::Cpu, &|| ())
        .unwrap()
        .records
}
