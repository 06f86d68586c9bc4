//! Measures a policy of one's own: `cargo run --release --example own_policy`

use seta_agents::BlackBox;
use seta_core::{Action, Behaviour, measure};
use seta_envs::platformer::Platformer;
use seta_envs::platformer::sim::layout::button::{JUMP, RIGHT, SPEED};
use seta_indicators::Difficulty;

const LEVEL: &str = "
-M----------------------------F-
XXXXXXXXXXXXXXXXXX----XXXXXXXXXX";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Run, and jump well before the gap. The first number of an observation is x, in tiles.
    let policy = |observation: &[f32]| {
        let jump = if (12.0..20.0).contains(&observation[0]) {
            JUMP
        } else {
            0
        };
        Action::Discrete((RIGHT | SPEED | jump) as u32)
    };
    let population = BlackBox(vec![policy]).populate(&Platformer::new(LEVEL.parse()?))?;
    for reading in measure(&Difficulty::default(), &population, 0)? {
        if let Some(scalar) = reading.scalar() {
            println!("{}: {:.3?} {}", reading.name, scalar.estimate, scalar.unit);
        }
    }
    Ok(())
}
