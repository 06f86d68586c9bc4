//! Running statistics that bring observations and rewards to a scale near 1.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};
use seta_agents::network::Network;

/// No observation so far, and no reward, is scaled to more than this.
const REACH: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Moments {
    pub count: f64,
    pub mean: f64,
    pub variance: f64,
}

impl Moments {
    pub fn of(values: impl ExactSizeIterator<Item = f32> + Clone) -> Self {
        let count = values.len() as f64;
        let values = values.map(f64::from);
        let mean = values.clone().sum::<f64>() / count;
        Self {
            count,
            mean,
            variance: values.map(|x| (x - mean).powi(2)).sum::<f64>() / count,
        }
    }

    #[inline]
    fn with(self, other: Self) -> Self {
        let count = self.count + other.count;
        let (share, gap) = (other.count / count, other.mean - self.mean);
        Self {
            count,
            mean: self.mean + share * gap,
            variance: (1.0 - share) * (self.variance + share * gap * gap) + share * other.variance,
        }
    }
}

/// Centres and scales each number of an observation. Where others clip what is far out, this
/// scales less, so that it stays a straight line and can be folded into a network exactly.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct ObservationScale {
    moments: Vec<Moments>,
    lows: Vec<f32>,
    highs: Vec<f32>,
    means: Vec<f32>,
    scales: Vec<f32>,
}

impl ObservationScale {
    pub fn new(inputs: usize) -> Self {
        Self {
            moments: vec![Moments::default(); inputs],
            lows: vec![f32::MAX; inputs],
            highs: vec![f32::MIN; inputs],
            means: vec![0.0; inputs],
            scales: vec![1.0; inputs],
        }
    }

    pub fn fits(&self, inputs: usize) -> bool {
        let lists = [&self.lows, &self.highs, &self.means, &self.scales];
        self.moments.len() == inputs && lists.iter().all(|list| list.len() == inputs)
    }

    pub fn learn(&mut self, observations: &[f32]) {
        let count = (observations.len() / self.means.len()) as f64;
        let (sums, squares) = gather(self, observations);
        for (input, moments) in self.moments.iter_mut().enumerate() {
            let offset = sums[input] / count;
            *moments = moments.with(Moments {
                count,
                mean: f64::from(self.means[input]) + offset,
                variance: (squares[input] / count - offset * offset).max(0.0),
            });
            let (low, high) = (f64::from(self.lows[input]), f64::from(self.highs[input]));
            let furthest = (high - moments.mean).max(moments.mean - low);
            let spread = (moments.variance + 1e-8).sqrt().max(furthest / REACH);
            self.means[input] = moments.mean as f32;
            // What has never changed gives no scale, and must not blow up when it does.
            self.scales[input] = if low < high {
                spread.recip() as f32
            } else {
                1.0
            };
        }
    }

    pub fn apply(&self, observations: &mut [f32]) {
        for row in observations.chunks_mut(self.means.len()) {
            for ((x, mean), scale) in row.iter_mut().zip(&self.means).zip(&self.scales) {
                *x = (*x - mean) * scale;
            }
        }
    }

    /// Makes a network of scaled observations into one of plain observations.
    pub fn fold_into(&self, network: &mut Network) {
        let first = &mut network.layers[0];
        let rows = first.weights.chunks_mut(first.biases.len());
        for ((weights, mean), scale) in rows.zip(&self.means).zip(&self.scales) {
            for (weight, bias) in weights.iter_mut().zip(&mut first.biases) {
                *weight *= scale;
                *bias -= *weight * mean;
            }
        }
    }
}

/// Widens the ranges, and sums each input's distances from its mean so far, and their squares.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn gather(scale: &mut ObservationScale, observations: &[f32]) -> (Vec<f64>, Vec<f64>) {
    let inputs = scale.means.len();
    let (mut sums, mut squares) = (vec![0.0; inputs], vec![0.0; inputs]);
    for row in observations.chunks_exact(inputs) {
        for ((&x, low), high) in row.iter().zip(&mut scale.lows).zip(&mut scale.highs) {
            (*low, *high) = (low.min(x), high.max(x));
        }
        let totals = sums.iter_mut().zip(&mut squares);
        for ((&x, &mean), (sum, square)) in row.iter().zip(&scale.means).zip(totals) {
            let gap = f64::from(x) - f64::from(mean);
            *sum += gap;
            *square += gap * gap;
        }
    }
    (sums, squares)
}

/// Divides rewards by the deviation of their discounted sums, as Stable-Baselines3 does.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct RewardScale {
    /// For each slot, over its episode so far.
    pub sums: Vec<f32>,
    pub moments: Moments,
}

impl RewardScale {
    pub fn new(slots: usize) -> Self {
        Self {
            sums: vec![0.0; slots],
            moments: Moments::default(),
        }
    }

    /// Learns from one step of every slot, and scales its rewards.
    pub fn apply(&mut self, step: &mut [super::rollout::Sample], discount: f32) {
        for (sum, sample) in self.sums.iter_mut().zip(&*step) {
            *sum = *sum * discount + sample.reward;
        }
        self.moments = self.moments.with(Moments::of(self.sums.iter().copied()));
        let scale = (self.moments.variance + 1e-8).sqrt().recip();
        for (sum, sample) in self.sums.iter_mut().zip(step) {
            sample.reward = (f64::from(sample.reward) * scale).clamp(-REACH, REACH) as f32;
            if sample.beyond.is_some() {
                *sum = 0.0;
            }
        }
    }
}
