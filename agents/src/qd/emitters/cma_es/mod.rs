//! The evolution strategy with covariance matrix adaptation, with positive weights.
//!
//! It samples through a Cholesky factor, which is far cheaper than an eigendecomposition. `exp`,
//! `log` and `pow` are `libm`'s, since the system's vary by CPU.

mod rates;
mod triangular;

use crate::qd::luck::normals;
use nalgebra::{Cholesky, DMatrix, DVector};
use rates::Rates;
use seta_core::Stream;
use triangular::{lower_product, rank_one};

/// The search is spent when its widest spread is below this,
const LEAST_SPREAD: f64 = 1e-11;
/// or has grown by this factor, on its way to overflow,
const MOST_GROWTH: f64 = 1e12;
/// or the condition number of the covariance is known to be above this.
const MOST_CONDITION: f64 = 1e14;

/// A normal distribution that moves and stretches toward the better of its samples.
#[derive(Clone, Debug)]
pub(super) struct CmaEs {
    rates: Rates,
    first_sigma: f64,
    mean: DVector<f64>,
    sigma: f64,
    /// Only the lower triangle is kept.
    covariance: DMatrix<f64>,
    /// The lower Cholesky factor of a recent covariance, as precise as a solution.
    factor: DMatrix<f32>,
    ill_conditioned: bool,
    sigma_path: DVector<f64>,
    covariance_path: DVector<f64>,
    generations: u64,
}

/// One column for each sample.
#[derive(Clone, Debug)]
pub(super) struct Generation {
    /// Standard normal draws.
    draws: DMatrix<f64>,
    /// The draws, shaped by the covariance.
    steps: DMatrix<f64>,
}

impl CmaEs {
    pub fn new(start: &[f32], sigma: f64, batch_size: usize) -> Self {
        let length = start.len();
        Self {
            rates: Rates::new(length, batch_size),
            first_sigma: sigma,
            mean: DVector::from_column_slice(start).cast(),
            sigma,
            covariance: DMatrix::identity(length, length),
            factor: DMatrix::identity(length, length),
            ill_conditioned: false,
            sigma_path: DVector::zeros(length),
            covariance_path: DVector::zeros(length),
            generations: 0,
        }
    }

    pub fn restart(&mut self, start: &[f32]) {
        *self = Self::new(start, self.first_sigma, self.rates.batch_size);
    }

    /// Narrows the distribution to at most these standard deviations, where they are above 0.
    pub fn confine(&mut self, limits: impl Iterator<Item = f64>) {
        for (index, limit) in limits.enumerate() {
            let scale = limit / (self.sigma * self.covariance[(index, index)].sqrt());
            if 0.0 < scale && scale < 1.0 {
                self.covariance.row_mut(index).scale_mut(scale);
                self.covariance.column_mut(index).scale_mut(scale);
                self.factor.row_mut(index).scale_mut(scale as f32);
                self.covariance_path[index] *= scale;
            }
        }
    }

    pub fn sample(&self, stream: Stream) -> Generation {
        let (length, count) = (self.mean.len(), self.rates.batch_size);
        let draws = DMatrix::from_vec(length, count, normals(length * count, stream));
        let steps = lower_product(&self.factor, &draws).cast();
        let draws = draws.cast();
        Generation { draws, steps }
    }

    /// The samples as solutions, end to end.
    pub fn points(&self, generation: &Generation) -> Vec<f32> {
        let mut points = Vec::with_capacity(generation.steps.len());
        for step in generation.steps.as_slice().chunks_exact(self.mean.len()) {
            let point = self.mean.as_slice().iter().zip(step);
            points.extend(point.map(|(mean, step)| (mean + self.sigma * step) as f32));
        }
        points
    }

    /// Learns from the indices of a generation's samples, best first.
    pub fn learn(&mut self, generation: &Generation, ranking: &[usize]) {
        let (rates, length) = (&self.rates, self.mean.len());
        let n = length as f64;
        self.generations += 1;
        let parents = || ranking.iter().zip(&rates.weights);
        let recombine = |samples: &DMatrix<f64>| {
            let mut mean = DVector::zeros(length);
            parents().for_each(|(&index, &weight)| mean.axpy(weight, &samples.column(index), 1.0));
            mean
        };
        let (draw, step) = (recombine(&generation.draws), recombine(&generation.steps));
        self.mean.axpy(self.sigma, &step, 1.0);

        let (cs, cc) = (rates.sigma_path, rates.covariance_path);
        let gain = |rate: f64| (rate * (2.0 - rate) * rates.effective_parents).sqrt();
        self.sigma_path.axpy(gain(cs), &draw, 1.0 - cs);
        // About 1 when selection is random; more when the steps keep to one direction.
        let stride = self.sigma_path.norm_squared() / n;
        self.sigma *= libm::exp((cs / rates.damping * (stride - 1.0) / 2.0).min(1.0));

        // While sigma is catching up, the path would stretch the covariance instead.
        let warmed = 1.0 - libm::pow(1.0 - cs, 2.0 * self.generations as f64);
        let stalled = stride / warmed >= 2.0 + 4.0 / (n + 1.0);
        let (push, lost) = match stalled {
            true => (0.0, cc * (2.0 - cc)),
            false => (gain(cc), 0.0),
        };
        self.covariance_path.axpy(push, &step, 1.0 - cc);

        let kept = 1.0 - rates.rank_one * (1.0 - lost) - rates.rank_mu;
        let path = &self.covariance_path;
        rank_one(&mut self.covariance, rates.rank_one, path.column(0), kept);
        for (&index, weight) in parents() {
            let step = generation.steps.column(index);
            let rate = rates.rank_mu * weight;
            rank_one(&mut self.covariance, rate, step, 1.0);
        }
        if self.generations.is_multiple_of(rates.factor_every) {
            self.factorise();
        }
    }

    fn factorise(&mut self) {
        let Some(cholesky) = Cholesky::new(self.covariance.clone()) else {
            self.ill_conditioned = true;
            return;
        };
        self.factor = cholesky.unpack().cast();
        // The variances and the squared pivots all lie between the extreme eigenvalues.
        let pivot = f64::from(self.factor.diagonal().min());
        self.ill_conditioned = self.covariance.diagonal().max() > MOST_CONDITION * pivot * pivot;
    }

    /// Whether it has converged, run away or degenerated.
    pub fn is_spent(&self) -> bool {
        let spread = self.sigma * self.covariance.diagonal().max().sqrt();
        self.ill_conditioned || !(LEAST_SPREAD..MOST_GROWTH * self.first_sigma).contains(&spread)
    }
}

impl Generation {
    pub fn len(&self) -> usize {
        self.draws.ncols()
    }
}
