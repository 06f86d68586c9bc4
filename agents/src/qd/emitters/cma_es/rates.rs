//! How fast each part of the strategy learns.

/// Hansen's default parameters, in the form that pyribs uses.
#[derive(Clone, Debug)]
pub(super) struct Rates {
    pub batch_size: usize,
    /// Of the better half, best first. They sum to 1.
    pub weights: Vec<f64>,
    pub effective_parents: f64,
    pub sigma_path: f64,
    pub covariance_path: f64,
    pub rank_one: f64,
    pub rank_mu: f64,
    pub damping: f64,
    /// Generations from one factorisation to the next; the covariance changes little in fewer.
    pub factor_every: u64,
}

impl Rates {
    pub fn new(length: usize, batch_size: usize) -> Self {
        let (n, parents) = (length as f64, batch_size / 2);
        let weight = |rank| libm::log((parents as f64 + 0.5) / rank as f64);
        let total: f64 = (1..=parents).map(weight).sum();
        let weights: Vec<f64> = (1..=parents).map(|rank| weight(rank) / total).collect();
        let mu = 1.0 / weights.iter().map(|weight| weight * weight).sum::<f64>();
        let sigma_path = (mu + 2.0) / (n + mu + 5.0);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + mu);
        let rank_mu = 2.0 * (mu - 2.0 + 1.0 / mu) / ((n + 2.0) * (n + 2.0) + mu);
        let rank_mu = rank_mu.min(1.0 - rank_one);
        let crowd = ((mu - 1.0) / (n + 1.0)).sqrt() - 1.0;
        Self {
            batch_size,
            weights,
            effective_parents: mu,
            sigma_path,
            covariance_path: (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n),
            rank_one,
            rank_mu,
            damping: 1.0 + 2.0 * crowd.max(0.0) + sigma_path,
            factor_every: (0.5 / (n * (rank_one + rank_mu))) as u64 + 1,
        }
    }
}
