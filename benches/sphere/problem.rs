//! The sphere benchmark of pyribs, with its three algorithms.

use seta_agents::qd::{
    Axis, CmaMae, Emitter, Gaussian, Grid, IsoLine, QdError, Scheduler, Solutions, Stats,
};
use seta_core::Stream;

const LENGTH: usize = 100;
/// Evaluations in one iteration.
pub const BATCH: usize = 540;

#[derive(Clone, Copy, Debug)]
pub enum Algorithm {
    MapElites,
    Line,
    CmaMae,
}

impl Algorithm {
    pub fn run(self, seed: u64, iterations: usize) -> Result<Stats, QdError> {
        let mut scheduler = self.scheduler(Stream::new(seed))?;
        for _ in 0..iterations {
            let (objectives, descriptors) = evaluate(scheduler.ask()?);
            scheduler.tell(&objectives, descriptors.as_flattened())?;
        }
        Ok(scheduler.result().stats())
    }

    fn scheduler(self, stream: Stream) -> Result<Scheduler, QdError> {
        let grid = Grid::new(LENGTH, &[Axis::new(-256.0..=256.0, 100); 2])?;
        let start = [0.0; LENGTH];
        let emitter: Box<dyn Emitter> = match self {
            Self::MapElites => Box::new(Gaussian::new(&start, 0.5, BATCH)?),
            Self::Line => Box::new(IsoLine::new(&start, 0.5, 0.2, BATCH)?),
            Self::CmaMae => {
                let emitter = CmaMae::new(&start, 0.5, BATCH / 15)?;
                let emitters = (0..15).map(|_| Box::new(emitter.clone()) as _).collect();
                let annealed = grid.clone().annealed(0.01, 0.0)?;
                return Scheduler::new(annealed, emitters, stream).with_result(grid);
            }
        };
        Ok(Scheduler::new(grid, vec![emitter], stream))
    }
}

fn evaluate(solutions: &Solutions) -> (Vec<f64>, Vec<[f32; 2]>) {
    let clip = |x: f32| if x.abs() <= 5.12 { x } else { 5.12 / x };
    let evaluate = |solution: &[f32]| {
        let error = f64::from(sum(solution, |x| (x - 2.048) * (x - 2.048)));
        let objective = 100.0 * (1.0 - error / (LENGTH as f64 * 7.168 * 7.168));
        let (first, second) = solution.split_at(LENGTH / 2);
        (objective, [sum(first, clip), sum(second, clip)])
    };
    solutions.iter().map(evaluate).unzip()
}

/// In four lanes, since the compiler may not reorder one running sum to use vectors.
fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let (fours, rest) = values.as_chunks::<4>();
    let mut lanes = [0.0; 4];
    for four in fours {
        lanes = std::array::from_fn(|lane| lanes[lane] + term(four[lane]));
    }
    lanes.into_iter().chain(rest.iter().map(|&x| term(x))).sum()
}
