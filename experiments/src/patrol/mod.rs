//! Comparing patrols: survey each, breed and train intruders against each, and measure all against
//! the pool.

mod haunts;
mod improve;
mod kinds;
mod order;
mod probe;
mod record;
mod settings;
mod telling;
mod training;
mod weak;

pub use improve::{Change, Improvement, improve};
pub use settings::{IntruderKind, Settings};
pub use training::{Trained, Training};

use crate::Device;
use probe::Probe;
use rayon::prelude::*;
use serde_json::json;
use seta_agents::patrol::{Approaches, Intruders};
use seta_core::{Record, RunError, Status, Stream, Study};
use seta_envs::patrol::{self, Patrol, Rota, Site, SiteFile, World};
use seta_indicators::intrusion::{Coverage, Vulnerability};
use std::sync::Arc;

/// Told of each batch that is done.
pub type Progress<'a> = &'a (dyn Fn() + Sync);

/// Ranks the patrols of a site. `path` is how the result names its file.
pub fn compare(
    path: &str,
    file: &SiteFile,
    settings: &Settings,
    device: &Device,
    progress: Progress,
) -> Result<Study, RunError> {
    let (site, stream) = (Arc::new(file.site.clone()), Stream::new(settings.seed));
    let (worlds, approaches) = prepare(&site)?;
    let probe = |world| Probe::new(world, &approaches, &[], settings, stream, device, progress);
    let probes: Vec<_> = worlds
        .into_par_iter()
        .with_max_len(1)
        .map(probe)
        .collect::<Result<_, _>>()?;

    let mut pool: Vec<_> = probes
        .iter()
        .flat_map(|probe| probe.scripts.iter().cloned())
        .collect();
    pool.extend(approaches.dashes());
    let fixed = each(&probes, |number| {
        let Probe { runner, closed, .. } = &probes[number];
        let candidates = if *closed { &[] } else { &pool[..] };
        Intruders::select(runner, &approaches, candidates, stream)
    })?;
    let trained = each(&probes, |number| {
        probes[number].train(&fixed[number], settings, stream, progress)
    })?;
    let trained: Vec<_> = trained.into_iter().flatten().collect();
    let mut records = each(&probes, |number| {
        let (probe, patrol) = (&probes[number], &site.patrols[number]);
        let mut record = blank(path, file, patrol, &probe.runner.world, stream);
        record::fill(&mut record, probe, &fixed[number], &trained, stream)?;
        Ok(record)
    })?;
    order::order(&mut records);
    if let Some(caveat) = settings.caveat() {
        for record in records.iter_mut().filter(|own| own.status == Status::Open) {
            record.notes.push(caveat.clone());
            record::raise_bounds(&mut record.readings, f64::INFINITY);
        }
    }

    let mut study = study(settings, records);
    let seconds = |ticks: i32| f64::from(ticks) * site.tick();
    study.settings = json!({
        "resolution": site.ground.metres,
        "tick": site.tick(),
        "window": seconds(approaches.window),
        "horizon": seconds(approaches.horizon),
        "niches": approaches.niches(),
        "intruder": { "speed": site.speed, "delay": site.delay, "noise": site.noise, "reaction": site.reaction },
        "search": { "batches": settings.batches, "seeded": settings.seeded, "intruders": settings.intruders },
    })
    .to_string();
    study.device = device.name();
    study.steps = probes.iter().map(|probe| probe.runner.steps()).sum();
    Ok(study)
}

/// The site with each patrol's routes and coverage, and no intruder.
pub fn preview(path: &str, file: &SiteFile, settings: &Settings) -> Result<Study, RunError> {
    let (site, stream) = (Arc::new(file.site.clone()), Stream::new(settings.seed));
    let draw = |patrol: &Patrol| {
        let world = world(&site, patrol)?;
        let mut record = blank(path, file, patrol, &world, stream);
        record
            .readings
            .extend(Coverage::of(&Rota::new(&world, stream.purpose("rota"))));
        Ok(record)
    };
    let records = site
        .patrols
        .par_iter()
        .map(draw)
        .collect::<Result<_, RunError>>()?;
    Ok(Study {
        subject: crate::subjects::preview(),
        settings: json!({ "resolution": site.ground.metres, "tick": site.tick() }).to_string(),
        ..study(settings, records)
    })
}

/// Does some work for the number of each patrol, side by side.
fn each<T: Send>(
    probes: &[Probe],
    work: impl Fn(usize) -> Result<T, RunError> + Send + Sync,
) -> Result<Vec<T>, RunError> {
    let numbers = (0..probes.len()).into_par_iter().with_max_len(1);
    numbers.map(work).collect()
}

/// A world for each patrol, and the niches that they share.
fn prepare(site: &Arc<Site>) -> Result<(Vec<Arc<World>>, Approaches), RunError> {
    let worlds = site
        .patrols
        .par_iter()
        .map(|patrol| world(site, patrol).map(Arc::new));
    let worlds: Vec<_> = worlds.collect::<Result<_, _>>()?;
    let approaches = Approaches::new(site, &worlds)?;
    Ok((worlds, approaches))
}

fn world(site: &Arc<Site>, patrol: &Patrol) -> Result<World, RunError> {
    World::new(site, patrol).map_err(|error| RunError(format!("{}: {error}", patrol.name)))
}

fn blank(path: &str, file: &SiteFile, patrol: &Patrol, world: &World, stream: Stream) -> Record {
    Record {
        path: path.to_owned(),
        name: patrol.name.clone(),
        sha256: file.sha256.clone(),
        status: Status::Unknown,
        notes: file.notes.clone(),
        picture: Some(file.site.picture()),
        readings: vec![
            record::tracks(
                "site",
                "Site",
                "The entries, exits, targets and named places.",
                file.site.places(),
            ),
            record::tracks(
                "watchers",
                "Watchers",
                "The guards on their rounds, the cameras and the sensors.",
                world.rounds(stream),
            ),
        ],
        ..Record::default()
    }
}

fn study(settings: &Settings, records: Vec<Record>) -> Study {
    let versions = [
        ("seta", env!("CARGO_PKG_VERSION")),
        ("world", patrol::VERSION),
    ];
    Study {
        subject: crate::subjects::patrols(),
        seed: settings.seed,
        versions: versions
            .map(|(name, version)| (name.into(), version.into()))
            .into(),
        device: Device::Cpu.name(),
        ranked_by: Vulnerability::NAME.to_owned(),
        records,
        ..Study::default()
    }
}
