//! The search for a better patrol. It takes turns: the patrol is changed so as to catch the routes
//! known so far, whenever they start; then intruders look for new routes past it.

mod changes;
mod judge;

use super::{Progress, Settings, compare, order, prepare, telling};
use crate::Device;
use changes::Changer;
use judge::Judge;
use rayon::prelude::*;
use seta_core::{RunError, Status, Stream, Study};
use seta_envs::patrol::{Patrol, Site, SiteFile, World};
use seta_indicators::intrusion::{Openness, Vulnerability};
use std::path::Path;
use std::sync::Arc;

/// How often patrol and intruders answer each other.
const TURNS: usize = 5;
/// A search within the improvement gets this part of the batches of a full one.
const QUICK: usize = 4;

/// What may be changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// The guards' offsets, directions and routes. No round gets more than a quarter longer.
    Guards,
    /// One more camera, like the site's last.
    Camera,
}

/// A better patrol, as far as the search can tell.
#[derive(Clone, Debug)]
pub struct Improvement {
    /// The number of the patrol that it was made from.
    base: usize,
    pub patrol: Patrol,
    /// The changes, and how they fared against fresh intruders, in words.
    pub note: String,
}

/// Improves the patrol numbered `base`, or else the best, and [`compare`]s all with the new one
/// among them. There is none if the patrol is closed already, or no change was found that helps.
pub fn improve(
    path: &str,
    file: &SiteFile,
    base: Option<usize>,
    change: Change,
    settings: &Settings,
    device: &Device,
    progress: Progress,
) -> Result<(Study, Option<Improvement>), RunError> {
    let Some((mut found, steps)) = search(&file.site, base, change, settings, device, progress)?
    else {
        return Ok((compare(path, file, settings, device, progress)?, None));
    };
    // The proposal is judged as it will be read back.
    let folder = Path::new(path).parent().unwrap_or(Path::new(""));
    let amended = SiteFile::parse(path, &found.site_file(file, folder), folder);
    let amended = amended.map_err(|error| RunError(error.message))?;
    let mut study = compare(path, &amended, settings, device, progress)?;
    study.steps += steps;
    found.report(&file.site.patrols[found.base].name, &mut study);
    Ok((study, Some(found)))
}

/// The best proposal, whose note has only the changes, and the steps that it took.
fn search(
    site: &Site,
    base: Option<usize>,
    change: Change,
    settings: &Settings,
    device: &Device,
    progress: Progress,
) -> Result<Option<(Improvement, u64)>, RunError> {
    let site = Arc::new(site.clone());
    let (worlds, approaches) = prepare(&site)?;
    let quick = Settings {
        batches: settings.batches.div_ceil(QUICK),
        ..*settings
    };
    let stream = Stream::new(settings.seed).purpose("improvement");
    let judge = Judge {
        site: &site,
        approaches: &approaches,
        settings: quick,
        stream,
        device,
        progress,
    };

    let bases = worlds
        .into_par_iter()
        .enumerate()
        .filter(|&(number, _)| base.is_none_or(|base| base == number));
    let verdicts = bases.map(|(number, world)| Ok((number, judge.judge(world, &[])?)));
    let verdicts: Vec<_> = verdicts.collect::<Result<_, RunError>>()?;
    let mut steps = verdicts.iter().map(|(_, verdict)| verdict.steps).sum();
    let (base, first) = verdicts
        .into_iter()
        .min_by(|a, b| a.1.risk.total_cmp(&b.1.risk))
        .ok_or(RunError("there is no such patrol".into()))?;
    if change == Change::Guards && site.patrols[base].guards.is_empty() {
        let name = &site.patrols[base].name;
        return Err(RunError(format!(
            "{name} has no guards to change; try --improve=camera"
        )));
    }

    let (mut best, mut risk, mut routes) = (site.patrols[base].clone(), first.risk, first.routes);
    for turn in 0..TURNS as u64 {
        if risk == 0.0 || routes.is_empty() {
            break;
        }
        let changer = Changer {
            site: &site,
            original: &site.patrols[base],
            change,
            routes: &routes,
        };
        let patrol = judge.climb(
            &best,
            &changer,
            stream.purpose("changes").number(turn),
            &mut steps,
        )?;
        let verdict = judge.judge(Arc::new(World::new(&site, &patrol)?), &routes)?;
        steps += verdict.steps;
        if verdict.risk < risk {
            (best, risk) = (patrol, verdict.risk);
        }
        // The newest routes count most, and the older ones keep old holes from opening again.
        routes = verdict
            .routes
            .into_iter()
            .chain(routes.into_iter().step_by(2))
            .collect();
    }

    let changes = changes::describe(&site, &site.patrols[base], &best);
    let plain = format!("{}, improved", best.name);
    let numbered = (2..).map(|number| format!("{plain} {number}"));
    let free = std::iter::once(plain.clone())
        .chain(numbered)
        .find(|name| site.patrols.iter().all(|patrol| patrol.name != *name));
    best.name = free.unwrap_or_default();
    let found = Improvement {
        base,
        patrol: best,
        note: changes.join("; "),
    };
    Ok((!changes.is_empty()).then_some((found, steps)))
}

impl Improvement {
    /// How often [`improve`] tells of progress at most.
    pub fn progress(site: &Site, base: Option<usize>, settings: &Settings) -> usize {
        let (patrols, comparing) = (site.patrols.len(), settings.progress(site));
        let searching = (base.map_or(patrols, |_| 1) + TURNS) * settings.batches.div_ceil(QUICK);
        searching + comparing / patrols * (patrols + 1)
    }

    /// The text of the site's file with this patrol added. Its paths work from `folder`.
    pub fn site_file(&self, file: &SiteFile, folder: &Path) -> String {
        file.amended(self.base, &self.patrol, folder)
    }

    /// Adds the effect to the note, and the note to a study that has both patrols.
    fn report(&mut self, base: &str, study: &mut Study) {
        let find = |name: &str| study.records.iter().position(|record| record.name == name);
        let (Some(old), Some(new)) = (find(base), find(&self.patrol.name)) else {
            return;
        };
        let [before, after] = [old, new].map(|record| &study.records[record]);
        let figure = |name| {
            let [before, after] =
                [before, after].map(|record| telling::percent(order::value(record, name)));
            format!("{name} from {before} to {after}")
        };
        let lower = |name| order::estimate(after, name).high < order::estimate(before, name).low;
        let effect = if after.status == Status::Unknown {
            "Fresh intruders found no way past it, which proves nothing".to_owned()
        } else {
            let gain =
                after.rank < before.rank && (lower(Vulnerability::NAME) || lower(Openness::NAME));
            let judged = match order::estimate(after, Vulnerability::NAME).high {
                f64::INFINITY => ", which so short a search cannot confirm",
                _ if gain => "",
                _ => ", which is no gain",
            };
            format!(
                "Against fresh intruders that takes {} and {}{judged}",
                figure(Vulnerability::NAME),
                figure(Openness::NAME)
            )
        };
        self.note = format!("Changed from {base}: {}. {effect}.", self.note);
        study.records[new].notes.insert(1, self.note.clone());
    }
}
