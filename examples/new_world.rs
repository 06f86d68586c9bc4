//! A world of one's own, measured as any other: `cargo run --release --example new_world`

use seta_agents::BlackBox;
use seta_core::{Action, Behaviour, Ending, Env, Space, Step, measure};
use seta_indicators::Difficulty;

/// A tightrope of 100 paces. The walker leans ever further, unless it pushes back.
#[derive(Clone, Default)]
struct Rope {
    paces: u32,
    lean: f32,
}

impl Env for Rope {
    fn observation_space(&self) -> Space {
        let (low, high) = (vec![-1.0], vec![1.0]);
        Space::Box { low, high }
    }
    fn action_space(&self) -> Space {
        Space::Discrete(2)
    }
    fn tick_ms(&self) -> Option<f64> {
        Some(50.0)
    }
    fn reset(&mut self, _seed: Option<u64>) {
        *self = Self::default();
    }
    fn observe(&self, observation: &mut [f32]) {
        observation[0] = self.lean;
    }
    fn step(&mut self, action: &Action) -> Step {
        let is_back = *action == Action::Discrete(1);
        self.lean = 1.04 * self.lean + if is_back { -0.08 } else { 0.08 };
        self.paces += 1;
        let fall = (self.lean.abs() > 1.0).then(|| Ending::Failure("fall".into()));
        let ending = fall.or((self.paces == 100).then_some(Ending::Success));
        let reward = 1.0;
        Step { reward, ending }
    }
}

fn main() -> Result<(), seta_core::RunError> {
    let policy = |seen: &[f32]| Action::Discrete((seen[0] > 0.0).into());
    let population = BlackBox(vec![policy]).populate(&Rope::default())?;
    let readings = measure(&Difficulty::default(), &population, 0)?;
    println!("{:.3?}", readings[0]);
    Ok(())
}
