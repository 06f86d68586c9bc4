//! Adam (Kingma and Ba, 2015) on all parameters at once. burn's own clips each tensor apart, and
//! PPO clips the whole gradient.

use multiversion::multiversion;

const FIRST_DECAY: f64 = 0.9;
const SECOND_DECAY: f64 = 0.999;
/// Stable-Baselines3's, for PPO.
const EPSILON: f32 = 1e-5;
/// The moments of an idle weight would fade into subnormal numbers, which some CPUs are slow with.
const NEGLIGIBLE: f32 = 1e-30;

#[derive(Clone, Debug)]
pub(super) struct Adam {
    /// The running means of the gradient, and of its square.
    pub first: Vec<f32>,
    pub second: Vec<f32>,
    pub steps: u64,
}

impl Adam {
    pub fn new(parameters: usize) -> Self {
        Self {
            first: vec![0.0; parameters],
            second: vec![0.0; parameters],
            steps: 0,
        }
    }

    /// Steps against the gradient, shortened to `most_norm`. If that is not finite, nothing
    /// changes and the answer is false.
    #[must_use]
    pub fn step(
        &mut self,
        parameters: &mut [f32],
        gradient: &[f32],
        rate: f64,
        most_norm: f64,
    ) -> bool {
        let norm = f64::from(sum_of_squares(gradient)).sqrt();
        if norm.is_finite() {
            self.steps += 1;
            let scale = (most_norm / (norm + 1e-6)).min(1.0);
            descend(self, parameters, gradient, scale as f32, rate);
        }
        norm.is_finite()
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn descend(adam: &mut Adam, parameters: &mut [f32], gradient: &[f32], scale: f32, rate: f64) {
    let gathered = |decay: f64| 1.0 - decay.powf(adam.steps as f64);
    let rate = (rate / gathered(FIRST_DECAY)) as f32;
    let unbias = gathered(SECOND_DECAY).sqrt().recip() as f32;
    let blend = |mean: f32, new: f32, decay: f64| {
        let mean = mean + (1.0 - decay) as f32 * (new - mean);
        if mean.abs() < NEGLIGIBLE { 0.0 } else { mean }
    };
    let moments = adam.first.iter_mut().zip(&mut adam.second);
    for ((parameter, slope), (first, second)) in parameters.iter_mut().zip(gradient).zip(moments) {
        let slope = slope * scale;
        *first = blend(*first, slope, FIRST_DECAY);
        *second = blend(*second, slope * slope, SECOND_DECAY);
        *parameter -= rate * *first / (second.sqrt() * unbias + EPSILON);
    }
}

/// In lanes of a fixed width, so that every width of vector gives the same bits.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn sum_of_squares(values: &[f32]) -> f32 {
    let (rows, rest) = values.as_chunks::<32>();
    let mut lanes = [0.0; 32];
    for row in rows {
        for (lane, value) in lanes.iter_mut().zip(row) {
            *lane += value * value;
        }
    }
    lanes.iter().sum::<f32>() + rest.iter().map(|value| value * value).sum::<f32>()
}
