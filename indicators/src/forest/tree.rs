//! One decision tree, split by Gini impurity.

use super::below;
use super::bins::{BINS, Column};
use serde::{Deserialize, Serialize};
use seta_core::Stream;

/// Its nodes, each followed by its lower branch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tree(Vec<Node>);

/// A feature, its threshold, and the place of the upper branch. A leaf has 0 for that place, and
/// its share of "yes" for the threshold.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Node(u32, f32, u32);

/// Draws, and how many of them say yes.
#[derive(Clone, Copy, Default)]
struct Count {
    all: u32,
    yes: u32,
}

struct Split {
    feature: usize,
    /// The last bin of the lower branch.
    bin: usize,
    purity: f64,
}

struct Splitter<'a> {
    columns: &'a [Column],
    leaf: u32,
    /// The features, shuffled as far as a node needs them.
    order: Vec<usize>,
    /// All zero between uses.
    histogram: [Count; BINS],
}

impl Tree {
    /// `counts` says how often each example was drawn.
    pub fn grow(
        columns: &[Column],
        answers: &[bool],
        counts: &[u32],
        leaf: usize,
        luck: Stream,
    ) -> Self {
        let mut drawn = Vec::new();
        for (row, &all) in counts.iter().enumerate().filter(|drawn| *drawn.1 > 0) {
            let yes = all * u32::from(answers[row]);
            drawn.push((row as u32, Count { all, yes }));
        }
        let mut splitter = Splitter {
            columns,
            leaf: leaf as u32,
            order: (0..columns.len()).collect(),
            histogram: [Count::default(); BINS],
        };
        let mut nodes: Vec<Node> = Vec::new();
        // The draws of each branch that is still to grow, and the node whose upper branch it is.
        let mut open = vec![(&mut drawn[..], None::<usize>)];
        while let Some((drawn, parent)) = open.pop() {
            let place = nodes.len();
            if let Some(parent) = parent {
                nodes[parent].2 = place as u32;
            }
            let mut total = Count::default();
            drawn.iter().for_each(|&(_, count)| total.add(count));
            let Some(split) = splitter.best(drawn, total, luck.number(place as u64)) else {
                // Three digits keep a model's file short.
                let share = (1000.0 * total.yes as f32 / total.all.max(1) as f32).round();
                nodes.push(Node(0, share / 1000.0, 0));
                continue;
            };
            let column = &columns[split.feature];
            nodes.push(Node(split.feature as u32, column.edges[split.bin], 0));
            let mut lower = 0;
            for next in 0..drawn.len() {
                let is_lower = usize::from(column.bins[drawn[next].0 as usize]) <= split.bin;
                drawn.swap(lower, next);
                lower += usize::from(is_lower);
            }
            let (lower, upper) = drawn.split_at_mut(lower);
            open.extend([(upper, Some(place)), (lower, None)]);
        }
        Self(nodes)
    }

    pub fn share(&self, case: &[f32]) -> f32 {
        let mut place = 0;
        loop {
            let Node(feature, value, upper) = self.0[place];
            if upper == 0 {
                return value;
            }
            place = match case[feature as usize] <= value {
                true => place + 1,
                false => upper as usize,
            };
        }
    }

    /// Branches lead only onwards, so every case reaches a leaf.
    pub fn is_sound(&self, width: usize) -> bool {
        let fits = |(place, &Node(feature, value, upper)): (usize, &Node)| match upper as usize {
            0 => (0.0..=1.0).contains(&value),
            upper => (feature as usize) < width && place + 1 < upper && upper < self.0.len(),
        };
        !self.0.is_empty() && self.0.iter().enumerate().all(fits)
    }
}

impl Count {
    fn add(&mut self, other: Self) {
        self.all += other.all;
        self.yes += other.yes;
    }

    /// With two answers, Gini impurity is least where the branches' sum of this is greatest.
    fn purity(self) -> f64 {
        f64::from(self.yes).powi(2) / f64::from(self.all)
    }
}

impl Splitter<'_> {
    /// The best split of √n random features of n, or of more if none of those can be split.
    fn best(&mut self, drawn: &[(u32, Count)], total: Count, luck: Stream) -> Option<Split> {
        if total.yes == 0 || total.yes == total.all || total.all < 2 * self.leaf {
            return None;
        }
        let (width, mut best) = (self.order.len(), None::<Split>);
        for tried in 0..width {
            if tried >= width.isqrt() && best.is_some() {
                break;
            }
            let pick = tried + below(luck.number(tried as u64), width - tried);
            self.order.swap(tried, pick);
            self.improve(&mut best, self.order[tried], drawn, total);
        }
        best
    }

    fn improve(
        &mut self,
        best: &mut Option<Split>,
        feature: usize,
        drawn: &[(u32, Count)],
        total: Count,
    ) {
        // Most nodes are small, so only the bins that are in use are visited.
        let mut used = [0_u64; BINS / 64];
        let bins = &self.columns[feature].bins;
        for &(row, count) in drawn {
            let bin = usize::from(bins[row as usize]);
            self.histogram[bin].add(count);
            used[bin / 64] |= 1 << (bin % 64);
        }
        let (mut lower, mut last) = (Count::default(), 0);
        for (word, mut bits) in used.into_iter().enumerate() {
            while bits != 0 {
                let bin = 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                let upper = Count {
                    all: total.all - lower.all,
                    yes: total.yes - lower.yes,
                };
                if lower.all.min(upper.all) >= self.leaf {
                    let purity = lower.purity() + upper.purity();
                    if best.as_ref().is_none_or(|best| purity > best.purity) {
                        *best = Some(Split {
                            feature,
                            bin: usize::midpoint(last, bin - 1),
                            purity,
                        });
                    }
                }
                lower.add(std::mem::take(&mut self.histogram[bin]));
                last = bin;
            }
        }
    }
}
