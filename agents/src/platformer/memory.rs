//! Tries that were made on earlier versions of a level. One that kept clear of all that an edit
//! changed would end just the same, and is not played again.

use super::kernel::{Guide, Move};
use super::tries::{Tries, Try};
use rustc_hash::FxHashMap;
use seta_envs::platformer::sim::layout::*;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

/// A usual level takes 5 to 10 MiB.
const LEVELS: usize = 24;
/// Columns beyond a try's range that bear on it: a part of one for each end of the range, the body
/// and a step into a wall, and the sites that stand for the place where it ends.
const MARGIN: i32 = 5;

/// What the planner keeps of the levels that it was last readied for. It changes no result.
#[derive(Default)]
pub struct Memory(Mutex<VecDeque<Arc<Tries>>>);

impl Memory {
    /// The level that has the most in common with this one.
    pub(super) fn recall(&self, new: &Tries) -> Option<Recall> {
        let all = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        let alike = all.into_iter().filter(|old| has_same_law(old, new));
        let clearance = |recall: &Recall| -> i64 {
            let twins = recall.twins.iter().flatten();
            twins.map(|twin| i64::from(twin.clearance.min(32))).sum()
        };
        alike.map(|old| Recall::new(old, new)).max_by_key(clearance)
    }

    pub(super) fn keep(&self, tries: Tries) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.push_front(tries.into());
        all.truncate(LEVELS);
    }
}

fn has_same_law(old: &Tries, new: &Tries) -> bool {
    let law = |tries: &Tries| {
        let (rules, moves) = (&tries.terrain.rules, tries.moves() * Move::WORDS);
        let moves = tries.known[Guide::WORDS..][..moves].to_vec();
        (rules.rows, rules.actions, rules.feel != 0, moves)
    };
    old.terrain.physics() == new.terrain.physics()
        && old.layers == new.layers
        && law(old) == law(new)
}

/// An old level, matched to a new one from the left end and from the right.
pub(super) struct Recall {
    old: Arc<Tries>,
    /// For each new site.
    twins: Vec<Option<Twin>>,
    /// For each end: the new site of each old one.
    successors: [Vec<Option<usize>>; 2],
}

#[derive(Clone, Copy)]
struct Twin {
    site: usize,
    /// The end from which it is matched.
    end: usize,
    /// Columns to the nearest change.
    clearance: i32,
}

impl Recall {
    fn new(old: Arc<Tries>, new: &Tries) -> Self {
        let sites = new.sites.all.iter().enumerate();
        let places: FxHashMap<_, _> = sites.map(|(n, s)| ((s.x, s.y, s.footing), n)).collect();
        let mut twins = vec![None::<Twin>; new.sites.all.len()];
        let shifts = [0, new.terrain.rules.columns - old.terrain.rules.columns];
        let successors = [0, 1].map(|end| {
            let columns = -1..=new.terrain.rules.columns;
            let differs = |&x: &i32| column(new, x) != column(&old, x - shifts[end]);
            let changed: Vec<_> = columns.filter(differs).collect();
            let follow = |site: usize| {
                let was = old.sites.all[site];
                let x = was.x + shifts[end] * TILE;
                let successor = *places.get(&(x, was.y, was.footing))?;
                let next = changed.partition_point(|&column| column < x >> TILE_BITS);
                let around = changed.iter().skip(next.saturating_sub(1)).take(2);
                let distances = around.map(|column| (column - (x >> TILE_BITS)).abs());
                let clearance = distances.min().unwrap_or(i32::MAX);
                if twins[successor].is_none_or(|twin| twin.clearance < clearance) {
                    twins[successor] = Some(Twin {
                        site,
                        end,
                        clearance,
                    });
                }
                Some(successor)
            };
            (0..old.sites.all.len()).map(follow).collect()
        });
        Self {
            old,
            twins,
            successors,
        }
    }

    pub fn attempt(&self, new: &Tries, node: usize, plan: usize, number: usize) -> Option<Try> {
        let [layer, site, speed] = new.parts(node);
        let twin = self.twins[site]?;
        let (meant, mistimed) = self.old.of(self.old.node([layer, twin.site, speed]), plan);
        let mut known = match number {
            0 => meant,
            _ => mistimed?[number - 1],
        };
        if i32::from(known.range) + MARGIN >= twin.clearance {
            return None;
        }
        if let Ok(end) = usize::try_from(known.node) {
            let [layer, site, speed] = self.old.parts(end);
            known.node = new.node([layer, self.successors[twin.end][site]?, speed]) as i32;
        }
        Some(known)
    }
}

/// All of a column that a move can meet.
fn column(tries: &Tries, x: i32) -> Option<Vec<[i32; 3]>> {
    let (stage, rules) = (&tries.terrain, &tries.terrain.rules);
    let cell = |y: i32| {
        [
            stage.cell(x, y) & ((1 << cell::NUMBER_BITS) - 1),
            features_near(stage.words(), rules, x * TILE, y * TILE),
            (rules.exit - x * TILE).clamp(-1, TILE),
        ]
    };
    let inside = (0..rules.columns).contains(&x);
    inside.then(|| (-1..=rules.rows).map(cell).collect())
}
