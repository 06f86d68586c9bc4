//! The errors of one episode, on plain numbers.

use super::Blur;
use super::rules::{self, Dose};
use seta_core::{Space, Stream};

/// Each tick is a call of [`Self::see`] and then one of [`Self::carry_out`].
#[derive(Clone, Debug)]
pub(super) struct Lapses {
    dose: Dose,
    pub blur: Option<Blur>,
    pub stream: Stream,
    tick: i32,
    queue: Vec<i32>,
    /// A ring of the latest observations, by tick.
    seen: Vec<f32>,
    /// A ring of the agent's latest different actions, by token.
    meant: Vec<f32>,
    /// How many changes of action there have been.
    token: i32,
    pausing: bool,
}

impl Lapses {
    pub fn new(dose: Dose, actions: &Space, stream: Stream) -> Self {
        // The queue holds a change for two base lags at most.
        let mut meant = vec![0.0; (2 * dose.lag as usize + 2) * actions.dimensions()];
        rest(actions, &mut meant[..actions.dimensions()]);
        Self {
            dose,
            blur: None,
            stream,
            tick: 0,
            queue: vec![0; dose.queue_words()],
            seen: Vec::new(),
            meant,
            token: 0,
            pausing: false,
        }
    }

    /// While it pauses, the agent has no say.
    pub fn is_pausing(&self) -> bool {
        self.pausing
    }

    /// Turns what there is to see into what the agent sees.
    pub fn see(&mut self, observation: &mut [f32]) {
        if let Some(blur) = &self.blur {
            blur.apply(observation, self.stream, self.tick);
        }
        if self.dose.delay > 0 {
            let size = observation.len();
            self.seen.resize((self.dose.oldest() + 1) * size, 0.0);
            entry(&mut self.seen, self.tick, size).copy_from_slice(observation);
            let age = rules::age(&self.dose, self.stream.word(), self.tick).min(self.tick);
            observation.copy_from_slice(entry(&mut self.seen, self.tick - age, size));
        }
    }

    /// Turns what the agent means to do into what is done.
    pub fn carry_out(&mut self, space: &Space, action: &mut [f32]) {
        let (dose, key, tick, size) = (self.dose, self.stream.word(), self.tick, action.len());
        if !self.pausing && action != entry(&mut self.meant, self.token, size) {
            self.token += 1;
            entry(&mut self.meant, self.token, size).copy_from_slice(action);
        }
        self.pausing = rules::pauses(&dose, &mut self.queue, key, tick, self.token);

        let wanted = if self.pausing { 0 } else { self.token };
        let spacing = matches!(space, Space::Discrete(_)).into();
        match rules::mistime(&dose, &mut self.queue, key, tick, wanted, spacing) {
            0 => rest(space, action),
            due => action.copy_from_slice(entry(&mut self.meant, due, size)),
        }
        if dose.noise > 0 {
            self.add_noise(space, action);
        }
        self.tick += 1;
    }

    fn add_noise(&mut self, space: &Space, action: &mut [f32]) {
        let (dose, tick) = (&self.dose, self.tick);
        match space {
            &Space::Discrete(choices) => {
                let (key, meant) = (self.stream.word(), action[0] as i32);
                let done = rules::slip(dose, &mut self.queue, key, tick, meant, choices as i32);
                action[0] = done as f32;
            }
            Space::Box { low, high } => {
                for (index, value) in action.iter_mut().enumerate() {
                    let jolt = rules::jolt(dose, self.stream.number(index as u64).word(), tick);
                    let half_range = (high[index] - low[index]) / 2.0;
                    // An unbounded action has no range to scale by.
                    let scale = if half_range.is_finite() {
                        half_range
                    } else {
                        1.0
                    };
                    *value += scale * jolt as f32 / 65536.0;
                    *value = value.clamp(low[index], high[index]);
                }
            }
        }
    }
}

fn entry(ring: &mut [f32], number: i32, size: usize) -> &mut [f32] {
    let start = number as usize * size % ring.len().max(1);
    &mut ring[start..start + size]
}

fn rest(space: &Space, action: &mut [f32]) {
    action.copy_from_slice(&space.rest().into_numbers());
}
