//! Difficulty in the order of play, against the curve that a designer intends.

use serde::Serialize;
use seta_core::Estimate;

/// A level is off its curve if it misses it by more than this share, by more than the least
/// difficulty that a player would notice, and by more than its own interval.
const MARGIN: f64 = 0.25;
const NOTICEABLE: f64 = 0.1;
/// A plateau has at least this many levels, all within this share of its first.
const PLATEAU: usize = 3;
const FLAT: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Progression {
    /// For each level.
    pub intended: Vec<f64>,
    pub features: Vec<Feature>,
    /// The levels, by their place in the present order, in the order that fits the curve best.
    pub order: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Feature {
    pub kind: FeatureKind,
    pub first: usize,
    pub last: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FeatureKind {
    Spike,
    Dip,
    /// Levels of one difficulty, where it should change.
    Plateau,
}

/// So many evenly spaced values of the line through evenly spaced points.
pub fn sampled(curve: &[f64], count: usize) -> Vec<f64> {
    let at = |index: usize| {
        let along = (index * (curve.len() - 1)) as f64 / (count - 1).max(1) as f64;
        let (from, to) = (curve[along as usize], curve[along.ceil() as usize]);
        from + along.fract() * (to - from)
    };
    (0..count).map(at).collect()
}

impl Progression {
    /// With an empty `curve`, the intent is only that difficulty keeps rising.
    pub fn of(levels: &[Estimate], curve: &[f64]) -> Self {
        let intended = match curve {
            [] => rising(levels),
            curve => sampled(curve, levels.len()),
        };
        let mut features = Vec::new();
        for (index, (level, &wanted)) in levels.iter().zip(&intended).enumerate() {
            let kind = if level.least() > wanted {
                FeatureKind::Spike
            } else {
                FeatureKind::Dip
            };
            let is_off = differ(level, &Estimate::exact(wanted), MARGIN);
            features.extend(is_off.then_some(Feature {
                kind,
                first: index,
                last: index,
            }));
        }
        let mut first = 0;
        while first < levels.len() {
            let is_alike = |other: &&Estimate| !differ(&levels[first], other, FLAT);
            let last = first + levels[first + 1..].iter().take_while(is_alike).count();
            let [from, to] = [first, last].map(|index| Estimate::exact(intended[index]));
            let is_plateau =
                last + 1 - first >= PLATEAU && (curve.is_empty() || differ(&from, &to, 2.0 * FLAT));
            features.extend(is_plateau.then_some(Feature {
                kind: FeatureKind::Plateau,
                first,
                last,
            }));
            first = if is_plateau { last + 1 } else { first + 1 };
        }
        features.sort_by_key(|feature| feature.first);

        // The easiest level goes where the curve is lowest, and so on.
        let mut places: Vec<_> = (0..levels.len()).collect();
        places.sort_by(|&a, &b| intended[a].total_cmp(&intended[b]).then(a.cmp(&b)));
        if curve.is_empty() {
            places.sort_unstable();
        }
        let mut order = vec![0; levels.len()];
        for (&place, level) in places.iter().zip(by_difficulty(levels, &places)) {
            order[place] = level;
        }
        Self {
            intended,
            features,
            order,
        }
    }
}

fn differ(one: &Estimate, other: &Estimate, share: f64) -> bool {
    let gap = one.minus(other);
    gap.is_beyond_noise() && gap.least().abs() > (share * other.least()).max(NOTICEABLE)
}

/// Sorted by insertion, so that a level passes only those that are harder beyond doubt.
fn by_difficulty(levels: &[Estimate], present: &[usize]) -> Vec<usize> {
    let mut sorted: Vec<usize> = Vec::new();
    for &level in present {
        let is_harder = |&other: &usize| levels[other].minus(&levels[level]).low > 0.0;
        sorted.insert(
            sorted.iter().position(is_harder).unwrap_or(sorted.len()),
            level,
        );
    }
    sorted
}

/// The line through the most levels that never fall; of those, the one with the gentlest steps.
fn rising(levels: &[Estimate]) -> Vec<f64> {
    let height = |index: usize| (levels[index].least() + NOTICEABLE).ln();
    // For each level, the best chain that ends in it: its length, its roughness, and the level before.
    let mut chains: Vec<(usize, f64, Option<usize>)> = Vec::new();
    let better = |a: &(usize, f64, Option<usize>), b: &(usize, f64, Option<usize>)| {
        a.0.cmp(&b.0).then(b.1.total_cmp(&a.1))
    };
    for (index, level) in levels.iter().enumerate() {
        let falls = |before: usize| {
            level.least() < levels[before].least() && differ(level, &levels[before], FLAT)
        };
        let longer = (0..index).filter(|&before| !falls(before)).map(|before| {
            let step = (height(index) - height(before)).powi(2) / (index - before) as f64;
            (chains[before].0 + 1, chains[before].1 + step, Some(before))
        });
        chains.push(longer.max_by(better).unwrap_or((1, 0.0, None)));
    }
    let end = (0..levels.len()).max_by(|&a, &b| better(&chains[a], &chains[b]));
    let mut kept: Vec<_> = std::iter::successors(end, |&index| chains[index].2).collect();
    kept.reverse();
    let at = |index: usize| {
        let next = kept.partition_point(|&kept| kept < index);
        let [from, to] =
            [next.saturating_sub(1), next.min(kept.len() - 1)].map(|place| kept[place]);
        let share = if to > from {
            (index - from) as f64 / (to - from) as f64
        } else {
            0.0
        };
        levels[from].least() + share * (levels[to].least() - levels[from].least())
    };
    (0..levels.len()).map(at).collect()
}
