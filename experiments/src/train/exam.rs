//! How well a policy plays once it no longer explores.

use seta_agents::Actor;
use seta_agents::network::Policy;
use seta_core::stats::binomial_interval;
use seta_core::{Ending, Estimate, RunError, Step, Stream, VectorEnv};

#[derive(Clone, Copy, Debug)]
pub struct Exam {
    pub episodes: usize,
    pub success: Estimate,
    pub mean_return: f64,
}

impl Exam {
    pub const EPISODES: usize = 200;

    /// Plays rounds of one episode in each slot until there are enough, always with the most
    /// likely action.
    pub fn sit(
        mut policy: Policy,
        mut envs: impl VectorEnv,
        time_limit: usize,
        stream: Stream,
    ) -> Result<Self, RunError> {
        let (slots, seen) = (envs.slots(), policy.network.inputs());
        let acted = policy.actions.dimensions();
        let (mut observations, mut actions) = (vec![0.0; slots * seen], vec![0.0; slots * acted]);
        let episodes = Self::EPISODES.next_multiple_of(slots);
        let (mut successes, mut returns) = (0, 0.0);
        for first in (0..episodes as u64).step_by(slots) {
            for (slot, observation) in observations.chunks_mut(seen).enumerate() {
                envs.reset(slot, stream.number(first + slot as u64).seed(), observation)?;
            }
            let mut steps = vec![Step::default(); slots];
            for _ in 0..time_limit {
                let active: Vec<_> = steps.iter().map(|step| step.ending.is_none()).collect();
                let playing = || (0..slots).filter(|&slot| active[slot]);
                if playing().count() == 0 {
                    break;
                }
                policy.act(&active, &observations, &mut actions)?;
                envs.step(&active, &actions, &mut observations, &mut steps)?;
                returns += playing()
                    .map(|slot| f64::from(steps[slot].reward))
                    .sum::<f64>();
            }
            let won = |step: &&Step| step.ending == Some(Ending::Success);
            successes += steps.iter().filter(won).count() as u64;
        }
        Ok(Self {
            episodes,
            success: binomial_interval(successes, episodes as u64),
            mean_return: returns / episodes as f64,
        })
    }
}
