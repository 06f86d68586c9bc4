//! Patrols and their indicators, against what can be worked out by hand.

mod closed_forms;
mod random;
mod reacting;
mod searches;

use seta_agents::Device;
use seta_agents::patrol::{Approaches, Draft, Intruders, Leg, Runner, Script};
use seta_core::{Metric, Reading, Stream, measure};
use seta_envs::patrol::{Site, SiteFile, World};
use std::path::Path;
use std::sync::Arc;

fn file(text: &str) -> SiteFile {
    SiteFile::parse("site.toml", text, Path::new("")).unwrap()
}

/// The first patrol of a site, ready for play.
struct Stage {
    runner: Runner,
    approaches: Approaches,
}

impl Stage {
    fn new(site: Site) -> Self {
        let site = Arc::new(site);
        let world = Arc::new(World::new(&site, &site.patrols[0]).unwrap());
        Self {
            approaches: Approaches::new(&site, std::slice::from_ref(&world)).unwrap(),
            runner: Runner::new(world, &Device::Cpu).unwrap(),
        }
    }

    /// One leg from the entry to the target.
    fn straight(&self, seconds: f64) -> Script {
        let (world, site) = (&self.runner.world, &self.runner.world.site);
        let ways = [vec![Leg::to(world.cell(site.targets[0].at))], Vec::new()];
        let draft = Draft {
            entry: world.cell(site.entries[0].at),
            start: site.ticks(seconds),
            target: 0,
            ways,
        };
        draft.settle(world).unwrap()
    }

    fn measure(&self, metric: &dyn Metric, scripts: &[Script]) -> Vec<Reading> {
        let intruders = Intruders::of(
            &self.runner,
            &self.approaches,
            scripts.to_vec(),
            Stream::new(0),
        );
        measure(metric, &intruders, 1).unwrap()
    }
}

fn value(readings: &[Reading], name: &str) -> f64 {
    let scalar = Reading::find(readings, name).and_then(Reading::scalar);
    scalar.unwrap().estimate.value.unwrap()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}
