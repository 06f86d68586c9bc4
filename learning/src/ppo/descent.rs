//! The second half of an update: epochs of minibatches over a rollout.

use super::loss::{Loss, Losses};
use super::model::Model;
use super::optimiser::Optimiser;
use super::passes::Loaded;
use super::processor::Processor;
use super::rollout::Rollout;
use super::{Settings, generator};
use rand::seq::SliceRandom;
use seta_core::{RunError, Stream};

pub(super) struct Descent<'a> {
    pub model: &'a mut Model,
    pub optimiser: &'a mut Optimiser,
    pub processor: &'a Processor,
    pub rollout: &'a Rollout,
    pub settings: &'a Settings,
}

impl Descent<'_> {
    /// `None` if a gradient is not finite. `go_on` is asked before each minibatch.
    pub fn run(
        self,
        (rate, clip): (f64, f64),
        stream: Stream,
        go_on: &dyn Fn() -> Result<(), RunError>,
    ) -> Result<Option<Losses>, RunError> {
        let (settings, mut luck) = (self.settings, generator(stream));
        let mut order: Vec<_> = (0..self.rollout.samples.len() as u32).collect();
        let (mut gradient, mut losses) = (Vec::new(), Losses::default());
        for _ in 0..settings.epochs {
            order.shuffle(&mut luck);
            for minibatch in order.chunks(settings.minibatch) {
                go_on()?;
                let loss = Loss {
                    loaded: Loaded::new(self.model, self.processor),
                    rollout: self.rollout,
                    settings,
                    clip: clip as f32,
                };
                losses = losses + loss.gradient(minibatch, &mut gradient)?;
                let parameters = &mut self.model.parameters;
                if !self.optimiser.step(parameters, &gradient, rate) {
                    return Ok(None);
                }
            }
        }
        Ok(Some(losses))
    }
}
