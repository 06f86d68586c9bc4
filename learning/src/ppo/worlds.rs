//! The worlds of a run: starting their episodes, checking what they give, and keeping enough of
//! each episode to play it again.

use multiversion::multiversion;
use serde::{Deserialize, Serialize};
use seta_core::{Ending, RunError, Space, Step, Stream, VectorEnv, not_finite};

pub(super) struct Worlds<V> {
    pub envs: V,
    pub action_space: Space,
    stream: Stream,
    /// What each slot shows now.
    pub observations: Vec<f32>,
    /// What each slot's last step brought.
    pub steps: Vec<Step>,
    pub episodes: Vec<Episode>,
    active: Vec<bool>,
}

/// An episode under way.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Episode {
    /// How many its slot has played before.
    pub number: u64,
    pub length: usize,
    pub reward: f64,
    #[serde(skip)]
    pub actions: Vec<f32>,
}

impl<V: VectorEnv> Worlds<V> {
    /// No episode is under way until [`Self::replay`].
    pub fn new(envs: V, stream: Stream) -> Result<Self, RunError> {
        let slots = envs.slots();
        if slots == 0 {
            return Err(RunError("training needs at least one world".into()));
        }
        let (observations, action_space) = (envs.observation_space(), envs.action_space());
        check_spaces(&observations, &action_space)?;
        Ok(Self {
            envs,
            action_space,
            stream,
            observations: vec![0.0; slots * observations.dimensions()],
            steps: vec![Step::default(); slots],
            episodes: vec![Episode::default(); slots],
            active: vec![true; slots],
        })
    }

    pub fn slots(&self) -> usize {
        self.steps.len()
    }

    pub fn seen(&self) -> usize {
        self.observations.len() / self.slots()
    }

    pub fn observation(&self, slot: usize) -> &[f32] {
        &self.observations[slot * self.seen()..][..self.seen()]
    }

    /// Steps every slot, with the actions held within their bounds.
    pub fn step(&mut self, actions: &mut [f32], time_limit: usize) -> Result<(), RunError> {
        let acted = self.action_space.dimensions();
        if let Space::Box { low, high } = &self.action_space {
            for (action, (&low, &high)) in actions.iter_mut().zip(low.iter().zip(high).cycle()) {
                *action = action.clamp(low, high);
            }
        }
        let (observations, steps) = (&mut self.observations, &mut self.steps);
        self.envs.step(&self.active, actions, observations, steps)?;
        let slots = self.episodes.iter_mut().zip(steps);
        for ((episode, step), action) in slots.zip(actions.chunks(acted)) {
            episode.length += 1;
            episode.reward += f64::from(step.reward);
            episode.actions.extend(action.iter().copied());
            if episode.length >= time_limit {
                step.ending.get_or_insert(Ending::OutOfTime);
            }
        }
        let sound = self.steps.iter().all(|step| step.reward.is_finite());
        match sound && all_finite(&self.observations) {
            true => Ok(()),
            false => (0..self.slots()).try_for_each(|slot| self.check(slot)),
        }
    }

    /// Starts a slot's next episode.
    pub fn restart(&mut self, slot: usize) -> Result<(), RunError> {
        let episode = &mut self.episodes[slot];
        (episode.length, episode.reward) = (0, 0.0);
        episode.number += 1;
        episode.actions.clear();
        self.reset(slot)
    }

    /// Starts each of `episodes`, and repeats its actions so far. Tells whether all of them went on
    /// for that long.
    pub fn replay(&mut self) -> Result<bool, RunError> {
        (0..self.slots()).try_for_each(|slot| self.reset(slot))?;
        let acted = self.action_space.dimensions();
        let mut actions = vec![0.0; self.slots() * acted];
        let longest = self.episodes.iter().map(|episode| episode.length).max();
        for time in 0..longest.unwrap_or(0) {
            let mut active = Vec::with_capacity(self.slots());
            for (episode, action) in self.episodes.iter().zip(actions.chunks_mut(acted)) {
                active.push(time < episode.length);
                if time < episode.length {
                    action.copy_from_slice(&episode.actions[time * acted..][..acted]);
                }
            }
            let (observations, steps) = (&mut self.observations, &mut self.steps);
            self.envs.step(&active, &actions, observations, steps)?;
            if steps.iter().any(|step| step.ending.is_some()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn reset(&mut self, slot: usize) -> Result<(), RunError> {
        let (seed, seen) = (self.seed(slot), self.seen());
        let observation = &mut self.observations[slot * seen..][..seen];
        self.envs.reset(slot, seed, observation)?;
        self.steps[slot] = Step::default();
        self.check(slot)
    }

    fn seed(&self, slot: usize) -> u64 {
        let stream = self.stream.number(slot as u64);
        stream.number(self.episodes[slot].number).seed()
    }

    fn check(&self, slot: usize) -> Result<(), RunError> {
        let Some(what) = not_finite(self.observation(slot), self.steps[slot].reward) else {
            return Ok(());
        };
        Err(RunError(format!(
            "the world in slot {slot} gave {what}, at step {} of the episode with seed {}",
            self.episodes[slot].length,
            self.seed(slot)
        )))
    }
}

fn check_spaces(observations: &Space, actions: &Space) -> Result<(), RunError> {
    // A float holds whole numbers exactly up to here.
    const MOST_ACTIONS: u32 = 1 << 24;
    let ordered = |low: &[f32], high: &[f32]| {
        low.len() == high.len() && low.iter().zip(high).all(|(low, high)| low <= high)
    };
    let fault = match (observations, actions) {
        (Space::Discrete(_), _) => "observations must be a box; give a discrete one as one-hot",
        (Space::Box { low, .. }, _) if low.is_empty() => "the observations hold no numbers",
        (_, Space::Discrete(0)) => "there is no action to choose",
        (_, Space::Discrete(MOST_ACTIONS..)) => "there are too many discrete actions",
        (_, Space::Box { low, .. }) if low.is_empty() => "the actions hold no numbers",
        (_, Space::Box { low, high }) if !ordered(low, high) => {
            "each dimension of the actions needs a low bound, and a high one that is no lower"
        }
        _ => return Ok(()),
    };
    Err(RunError(format!("unsupported space: {fault}")))
}

/// It never stops early, so that it can run in vector lanes.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn all_finite(values: &[f32]) -> bool {
    let faults = values.iter().map(|x| u32::from(!x.is_finite()));
    faults.fold(0, |any, fault| any | fault) == 0
}
