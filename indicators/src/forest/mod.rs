//! Random forests that answer yes or no (Breiman, 2001), and their evaluation.

mod bins;
mod evaluation;
mod tree;

pub use evaluation::{Evaluation, Score, evaluate};

use bins::Column;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use seta_core::Stream;
use tree::Tree;

/// Leaves grow with the data so that no tree has more, which bounds a model's size.
const MOST_LEAVES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forest {
    trees: Vec<Tree>,
}

#[derive(Clone, Copy, Debug)]
pub struct Growth {
    pub trees: usize,
    /// The fewest draws in a leaf.
    pub leaf: usize,
    /// How many examples a tree draws, with replacement, for each that there is.
    pub draws: f64,
    /// Whether it draws as many of each answer (Chen, Liaw and Breiman, 2004).
    pub balanced: bool,
}

/// A case with a known answer. Its features are finite.
#[derive(Clone, Debug)]
pub struct Example {
    pub features: Vec<f32>,
    pub yes: bool,
}

impl Forest {
    /// The examples must have equally many features, and at least one.
    pub fn grow(examples: &[&Example], growth: Growth, luck: Stream) -> Self {
        let width = examples.first().map_or(0, |example| example.features.len());
        let columns: Vec<_> = (0..width)
            .into_par_iter()
            .map(|feature| Column::of(examples, feature))
            .collect();
        let answers: Vec<_> = examples.iter().map(|example| example.yes).collect();
        let (yes, no): (Vec<_>, Vec<_>) =
            (0..examples.len()).partition(|&row| growth.balanced && answers[row]);
        let mut pools = vec![yes, no];
        pools.retain(|pool| !pool.is_empty());

        let draws = (growth.draws * examples.len() as f64).ceil() as usize;
        let leaf = growth.leaf.max(draws.div_ceil(MOST_LEAVES));
        let grow = |number: usize| {
            let luck = luck.number(number as u64);
            let (drawing, mut counts) = (luck.purpose("draws"), vec![0; answers.len()]);
            for draw in 0..draws {
                let pool = &pools[draw % pools.len()];
                counts[pool[below(drawing.number(draw as u64), pool.len())]] += 1;
            }
            Tree::grow(&columns, &answers, &counts, leaf, luck.purpose("splits"))
        };
        Self {
            trees: (0..growth.trees).into_par_iter().map(grow).collect(),
        }
    }

    /// For each case, the mean share of "yes" in the leaves that it reaches.
    pub fn chances(&self, cases: &[&[f32]]) -> Vec<f64> {
        // Tree by tree, so that each stays in the cache for many cases.
        let of_batch = |cases: &[&[f32]]| {
            let mut sums = vec![0.0; cases.len()];
            for tree in &self.trees {
                for (sum, case) in sums.iter_mut().zip(cases) {
                    *sum += f64::from(tree.share(case));
                }
            }
            sums.into_iter().map(|sum| sum / self.trees.len() as f64)
        };
        cases.par_chunks(1024).flat_map_iter(of_batch).collect()
    }

    /// Whether one that was read from a file can answer for cases with so many features.
    pub fn is_sound(&self, width: usize) -> bool {
        !self.trees.is_empty() && self.trees.iter().all(|tree| tree.is_sound(width))
    }
}

/// A random number under `count`.
fn below(luck: Stream, count: usize) -> usize {
    ((u64::from(luck.word()) * count as u64) >> 32) as usize
}

/// The first few of some names, for a message.
pub(crate) fn listed(names: &[&String]) -> String {
    const SHOWN: usize = 20;
    let shown: Vec<_> = (names.iter().take(SHOWN))
        .map(|name| format!("`{name}`"))
        .collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
