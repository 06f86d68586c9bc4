//! Intruders who react. A reflex is a small network that makes the follower of any script wait or
//! back off, by what it expects of the guards that it has noticed.

mod drill;
pub(super) mod kernel;
pub(super) mod layout;
mod routes;
mod senses;
mod stations;

pub use drill::Drill;

use crate::network::Quantised;
use crate::qd::{Shape, normals};
use layout::{input, order};
use rustc_hash::FxBuildHasher;
use seta_core::{RunError, Stream};
use seta_envs::patrol::World;
use std::hash::BuildHasher;

const HIDDEN: usize = 32;
/// It looks this often in the time that it takes to walk a guard's range.
const BEATS_A_RANGE: f64 = 4.0;
/// Its patience is the longest round twice over, but within these counts of beats.
const PATIENCE: [i32; 2] = [64, 256];
/// The logit by which an untrained reflex would rather go on, and that by which it tends to keep
/// another order. Orders that last are the only ones from which practice can learn.
const BOLDNESS: f32 = 3.5;
const PERSISTENCE: f32 = 4.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reflex {
    pub tempo: Tempo,
    network: Quantised,
}

/// In ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tempo {
    /// From one look to the next.
    pub beat: i32,
    /// Once it has lost this long, it follows its script whatever it sees.
    pub patience: i32,
}

impl Tempo {
    /// To suit the guards of a world, or its cameras if it has none.
    pub fn of(world: &World) -> Self {
        let count = Some(world.guards()).filter(|&guards| guards > 0);
        let watchers = &world.watchers[..count.unwrap_or(world.lookers())];
        let metres: f64 = watchers.iter().map(|watcher| watcher.range).sum();
        let cells = metres / watchers.len().max(1) as f64 / world.site.ground.metres;
        let beat = (cells / BEATS_A_RANGE).round().clamp(1.0, 4096.0) as i32;
        Self {
            beat,
            patience: (2 * world.longest_round()).clamp(PATIENCE[0] * beat, PATIENCE[1] * beat),
        }
    }
}

impl Reflex {
    pub fn shape() -> Shape {
        Shape(vec![input::COUNT, HIDDEN, order::COUNT])
    }

    /// From a solution of its [shape](Self::shape). With zeros it always goes on.
    pub fn new(solution: &[f32], tempo: Tempo) -> Result<Self, RunError> {
        let (shape, found) = (Self::shape(), solution.len());
        let expected = shape.solution_length();
        if found != expected || tempo.beat < 1 {
            return Err(RunError(format!(
                "a reflex needs {expected} weights and a beat of at least 1, not {found} and {}",
                tempo.beat
            )));
        }
        let network = Quantised::new(&shape.network(solution))?;
        Ok(Self { tempo, network })
    }

    /// A solution that always goes on too, but from which gradients can start.
    pub fn untrained(stream: Stream) -> Vec<f32> {
        let shape = Self::shape();
        let mut network = shape.network(&vec![0.0; shape.solution_length()]);
        let [hidden, last] = &mut network.layers[..] else {
            unreachable!("the shape has one hidden layer");
        };
        let spread = (2.0 / input::COUNT as f32).sqrt();
        hidden.weights = normals(hidden.weights.len(), stream);
        hidden
            .weights
            .iter_mut()
            .for_each(|weight| *weight *= spread);
        last.biases[order::GO as usize] = BOLDNESS;
        let flags = [(input::WAITING, order::WAIT), (input::BACKING, order::BACK)];
        for (unit, (flag, order)) in flags.into_iter().enumerate() {
            for (input, weights) in hidden.weights.chunks_mut(HIDDEN).enumerate() {
                weights[unit] = f32::from(input == flag);
            }
            last.weights[unit * order::COUNT + order as usize] = PERSISTENCE;
        }
        Shape::solution(&network)
    }

    /// Tells reflexes apart, and gives them an order.
    pub(super) fn fingerprint(&self) -> u64 {
        FxBuildHasher.hash_one((self.tempo, self.network.words()))
    }
}
