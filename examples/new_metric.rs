//! A metric of one's own, for any world: `cargo run --release --example new_metric`

use seta_agents::BlackBox;
use seta_core::*;
use seta_envs::platformer::{Platformer, sim::layout::button::RIGHT};

/// How long a novice's episodes last.
struct Length;

struct Timing(Stream);

impl Metric for Length {
    fn begin(&self, _: &dyn Population, stream: Stream) -> Box<dyn Measurement> {
        Box::new(Timing(stream))
    }
}

impl Measurement for Timing {
    fn readings(&self, population: &dyn Population) -> Result<Vec<Reading>, RunError> {
        let mut lengths = Vec::new();
        for episode in 0..200 {
            let trial = Trial::new(Skill::Novice.errors(), self.0.number(episode));
            lengths.push(population.trace(trial)?.time.len() as f64);
        }
        let scalar = Scalar {
            estimate: stats::mean_interval(&lengths),
            unit: "steps".into(),
            harder: Harder::Higher,
        };
        Ok(vec![Reading {
            name: "length".into(),
            label: "Length".into(),
            meaning: "How long a novice's episode lasts, on average.".into(),
            value: Value::Scalar(scalar),
        }])
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let world = Platformer::new("-M----------F-\nXXXXXXXXXXXXXX".parse()?);
    let policy = |_: &[f32]| Action::Discrete(RIGHT as u32);
    let population = BlackBox(vec![policy]).populate(&world)?;
    println!("{:.3?}", measure(&Length, &population, 0)?);
    Ok(())
}
