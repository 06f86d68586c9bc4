//! The kinds of intruder that a site allows: which target, from which side, and when. They depend
//! on the site alone, so that patrols are measured by one yardstick.

use super::exact::{PROOF_BUDGET, last_news};
use super::ring::{Ring, SIDES};
use super::{Atlas, Outcome, Script};
use crate::qd::{Axis, Grid};
use rayon::prelude::*;
use seta_core::{Errors, RunError};
use seta_envs::patrol::{Patrol, Site, Watcher, World};
use std::ops::Range;
use std::sync::Arc;

pub const SLOTS: usize = 8;
const MAX_HORIZON: i32 = 1 << 23;
/// In ticks: within what a dose can hold, however fine the cells.
const MAX_REACTION: f64 = 1000.0;

pub struct Approaches {
    /// The site without guards, cameras or sensors.
    pub bare: Arc<World>,
    /// For each target.
    rings: Vec<Ring>,
    /// For each target and side that can be used, the quickest script, which starts at 0.
    dashes: Vec<(usize, Script)>,
    /// The slots share the ticks from `opening` to `opening + window`.
    opening: i32,
    pub window: i32,
    /// The tick by which an intruder without errors must be done.
    pub horizon: i32,
}

impl Approaches {
    /// For these worlds of one site. Only the window and the horizon depend on their patrols.
    pub fn new(site: &Arc<Site>, worlds: &[Arc<World>]) -> Result<Self, RunError> {
        let unwatched = Site {
            cameras: Vec::new(),
            sensors: Vec::new(),
            ..Site::clone(site)
        };
        let bare = Arc::new(World::new(&Arc::new(unwatched), &Patrol::default())?);
        let atlas = Atlas::new(&bare);
        let rings = (0..site.targets.len())
            .into_par_iter()
            .map(|target| Ring::new(&atlas, target));
        let rings: Vec<_> = rings.collect();
        let dashes: Vec<_> = rings
            .par_iter()
            .flat_map_iter(|ring| ring.ways(&atlas))
            .collect();

        let longest = |ticks: fn(&Script) -> i32| {
            dashes
                .iter()
                .map(|(_, dash)| ticks(dash))
                .max()
                .unwrap_or(0)
        };
        let (opening, rest) = (
            longest(|dash| dash.arrival),
            longest(|dash| dash.finish - dash.arrival),
        );
        let longest_round = worlds.iter().map(|world| world.longest_round()).max();
        let window = site.window_ticks(longest_round.unwrap_or(1));
        // An escape may take twice as long as the quickest.
        let horizon = [opening, window, rest, rest, 1]
            .map(i64::from)
            .iter()
            .sum::<i64>();
        if horizon > MAX_HORIZON.into() {
            return Err(RunError(format!(
                "an intrusion would take over {MAX_HORIZON} ticks; set a larger `resolution`, or shorter delays and tasks"
            )));
        }
        let stretched = worlds
            .par_iter()
            .map(|world| stretched(world, horizon as i32));
        Ok(Self {
            bare: bare.clone(),
            rings,
            dashes,
            opening,
            window,
            horizon: stretched.max().unwrap_or(horizon as i32),
        })
    }

    /// The site's reference errors.
    pub fn errors(&self) -> Errors {
        let site = &self.bare.site;
        Errors {
            pause: 1000.0 * site.delay,
            noise: site.noise,
            delay: 1000.0 * site.reaction.min(MAX_REACTION * site.tick()),
            ..Errors::NONE
        }
    }

    pub fn niches(&self) -> usize {
        self.dashes.len() * SLOTS
    }

    /// A script that arrives before or after all slots counts for the first or the last, and one
    /// that only grazes the ring on a side without a dash counts for the nearest with one.
    pub fn niche(&self, script: &Script) -> usize {
        let side = self.rings[script.target].side(&self.bare.site, script);
        let apart = |(other, dash): &(usize, Script)| {
            let turn = side.abs_diff(*other);
            (dash.target != script.target, turn.min(SIDES - turn))
        };
        let way = (0..self.dashes.len()).min_by_key(|&way| apart(&self.dashes[way]));
        let slot = i64::from(script.arrival - self.opening) * SLOTS as i64 / i64::from(self.window);
        way.unwrap_or(0) * SLOTS + slot.clamp(0, SLOTS as i64 - 1) as usize
    }

    /// An archive with a cell for each niche, whose descriptor is the niche's number.
    pub(super) fn grid(&self, solution_length: usize) -> Result<Grid, RunError> {
        let axis = Axis::new(-0.5..=self.niches() as f32 - 0.5, self.niches());
        Ok(Grid::new(solution_length, &[axis])?)
    }

    /// Whether an episode without errors shows that its script is an intruder.
    pub(super) fn counts(&self, outcome: &Outcome) -> bool {
        outcome.succeeded() && outcome.tick <= self.horizon
    }

    /// The ticks of arrival that a niche stands for; at least one.
    pub(super) fn slot(&self, niche: usize) -> Range<i32> {
        let start =
            |slot: usize| self.opening + (self.window as usize * slot).div_ceil(SLOTS) as i32;
        let slot = niche % SLOTS;
        start(slot)..start(slot + 1).max(start(slot) + 1)
    }

    /// A script for each niche that takes no notice of who watches.
    pub fn dashes(&self) -> Vec<Script> {
        self.dashes
            .iter()
            .flat_map(|(_, dash)| self.in_each_slot(dash))
            .collect()
    }

    /// A script for each niche that keeps out of view as far as it can without knowing the time.
    pub(super) fn sneaks(&self, atlas: &Atlas) -> Vec<Script> {
        let ways: Vec<_> = self
            .rings
            .par_iter()
            .flat_map_iter(|ring| ring.ways(atlas))
            .collect();
        ways.iter()
            .flat_map(|(_, way)| self.in_each_slot(way))
            .collect()
    }

    /// The leg and the cell that give a script its side.
    pub(super) fn crossing(&self, script: &Script) -> (usize, usize) {
        self.rings[script.target].crossing(&self.bare.site, script)
    }

    /// From 1 at the target toward 0 far from it.
    pub(super) fn nearness(&self, target: usize, cell: usize) -> f64 {
        self.rings[target].nearness(cell)
    }

    pub(super) fn in_each_slot(&self, script: &Script) -> [Script; SLOTS] {
        std::array::from_fn(|slot| {
            let slot = self.slot(slot);
            script.shifted((slot.start.midpoint(slot.end) - script.arrival).max(-script.start))
        })
    }
}

/// Doubles a horizon for as long as its last third holds news. Otherwise a long way round the
/// guards would pass for no way at all.
fn stretched(world: &World, mut horizon: i32) -> i32 {
    let certain = world.assuming(Watcher::is_certain);
    while horizon <= MAX_HORIZON / 2
        && last_news(&certain, horizon, PROOF_BUDGET).is_some_and(|tick| 3 * tick > 2 * horizon)
    {
        horizon *= 2;
    }
    horizon
}
