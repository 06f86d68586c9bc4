//! The kinds of intruder that a site allows: which target, from which side, and when. They depend
//! on the site alone, so that patrols are measured by one yardstick.

use super::breed::Breeder;
use super::{Atlas, Script};
use rayon::prelude::*;
use seta_core::{Errors, RunError, Stream};
use seta_envs::patrol::{Patrol, Site, World};
use std::f64::consts::TAU;
use std::sync::Arc;

pub const SIDES: usize = 12;
pub const SLOTS: usize = 8;
/// Random routes for each target, which find the sides that the unguarded site allows.
const SCOUTS: u64 = 1500;
const MAX_HORIZON: i32 = 1 << 23;

pub struct Approaches {
    /// The site without guards, cameras or sensors.
    pub bare: Arc<World>,
    /// For each target.
    rings: Vec<Ring>,
    /// For each target and side that can be used, the quickest script found, which starts at 0.
    dashes: Vec<(usize, Script)>,
    /// The slots share the ticks from `opening` to `opening + window`.
    opening: i32,
    pub window: i32,
    /// The tick by which an intruder without errors must be done.
    pub horizon: i32,
}

/// An intruder's side is where it first comes within half the way from the nearest entry.
struct Ring {
    /// From each cell to the target.
    costs: Vec<f32>,
    radius: f32,
    furthest_entry: f32,
}

impl Approaches {
    /// `longest_round` is that of any patrol to be compared, in ticks.
    pub fn new(site: &Arc<Site>, longest_round: i32) -> Result<Self, RunError> {
        let unwatched = Site {
            cameras: Vec::new(),
            sensors: Vec::new(),
            ..Site::clone(site)
        };
        let bare = Arc::new(World::new(&Arc::new(unwatched), &Patrol::default())?);
        let atlas = Atlas::new(&bare);
        let ring = |target: usize| {
            let costs = atlas.costs_to(bare.cell(site.targets[target].at));
            let entries = site.entries.iter().map(|entry| costs[bare.cell(entry.at)]);
            let entries = entries.filter(|cost| cost.is_finite());
            Ring {
                radius: entries.clone().fold(f32::INFINITY, f32::min) / 2.0,
                furthest_entry: entries.fold(1.0, f32::max),
                costs,
            }
        };
        let mut approaches = Self {
            rings: (0..site.targets.len()).into_par_iter().map(ring).collect(),
            bare: bare.clone(),
            dashes: Vec::new(),
            opening: 0,
            window: site.window_ticks(longest_round),
            horizon: 0,
        };
        approaches.scout(&atlas);

        let dashes = || approaches.dashes.iter().map(|(_, dash)| dash);
        let opening = dashes().map(|dash| dash.arrival).max().unwrap_or(0);
        let rest = dashes()
            .map(|dash| dash.finish - dash.arrival)
            .max()
            .unwrap_or(0);
        let horizon = [opening, approaches.window, rest, rest, 1]
            .map(i64::from)
            .iter()
            .sum::<i64>();
        if horizon > MAX_HORIZON.into() {
            return Err(RunError(format!(
                "an intrusion would take over {MAX_HORIZON} ticks; set a larger `resolution`, or shorter delays and tasks"
            )));
        }
        (approaches.opening, approaches.horizon) = (opening, horizon as i32);
        Ok(approaches)
    }

    /// The site's reference errors.
    pub fn errors(&self) -> Errors {
        let site = &self.bare.site;
        Errors {
            pause: 1000.0 * site.delay,
            noise: site.noise,
            ..Errors::NONE
        }
    }

    pub fn niches(&self) -> usize {
        self.dashes.len() * SLOTS
    }

    /// A script that comes from a side that no scout used counts for the nearest that one did. One
    /// that arrives before or after all slots counts for the first or the last.
    pub fn niche(&self, script: &Script) -> usize {
        let side = self.side(script);
        let apart = |(other, dash): &(usize, Script)| {
            let turn = side.abs_diff(*other);
            (dash.target != script.target, turn.min(SIDES - turn))
        };
        let way = (0..self.dashes.len()).min_by_key(|&way| apart(&self.dashes[way]));
        let slot = i64::from(script.arrival - self.opening) * SLOTS as i64 / i64::from(self.window);
        way.unwrap_or(0) * SLOTS + slot.clamp(0, SLOTS as i64 - 1) as usize
    }

    /// A script for each niche that takes no notice of who watches.
    pub fn dashes(&self) -> Vec<Script> {
        let due = |slot: usize| {
            self.opening
                + (i64::from(self.window) * (2 * slot as i64 + 1) / (2 * SLOTS as i64)) as i32
        };
        let ways = self.dashes.iter();
        ways.flat_map(|(_, dash)| {
            (0..SLOTS).map(move |slot| dash.shifted(due(slot) - dash.arrival))
        })
        .collect()
    }

    /// From 1 at the target toward 0 far from it.
    pub(super) fn nearness(&self, target: usize, cell: usize) -> f64 {
        let ring = &self.rings[target];
        f64::from(ring.furthest_entry / (ring.furthest_entry + ring.costs[cell]))
    }

    fn side(&self, script: &Script) -> usize {
        let (site, ring) = (&self.bare.site, &self.rings[script.target]);
        let mut cells = script
            .lines(site)
            .flat_map(|[from, to]| site.ground.line(from, to));
        let crossing = cells
            .find(|&cell| ring.costs[cell] <= ring.radius)
            .unwrap_or(script.entry);
        let ([x, y], target) = (site.ground.middle(crossing), site.targets[script.target].at);
        // A side is centred on each axis, so that a straight corridor is not cut in two.
        let turns = f64::atan2(x - target[0], target[1] - y) / TAU;
        (turns * SIDES as f64).round().rem_euclid(SIDES as f64) as usize
    }

    fn scout(&mut self, atlas: &Atlas) {
        let site = &self.bare.site;
        for target in 0..site.targets.len() {
            let direct = (0..site.entries.len())
                .into_par_iter()
                .filter_map(|entry| Breeder::new(atlas, Stream::new(0)).direct(entry, target));
            let roundabout = (0..SCOUTS)
                .into_par_iter()
                .filter_map(|number| Breeder::new(atlas, Stream::new(number)).fresh(target, 0));
            let scripts = direct.chain(roundabout);
            let mut ways: Vec<_> = scripts.map(|script| (self.side(&script), script)).collect();
            ways.sort_by_key(|(side, script)| (*side, script.finish));
            ways.dedup_by_key(|(side, _)| *side);
            self.dashes.extend(ways);
        }
    }
}
