//! Starting from weights that were learned before, perhaps in another world with the same spaces.

use super::model::Part;
use super::optimiser::Optimiser;
use super::{Checkpoint, Trainer};
use seta_agents::network::{Layer, Network, Policy};
use seta_core::{RunError, VectorEnv};

impl<V: VectorEnv> Trainer<V> {
    /// Takes a policy's weights; the value must be learned anew. They are for plain observations,
    /// so from here on `normalise` scales the rewards alone.
    pub fn start_from(&mut self, policy: &Policy) -> Result<(), RunError> {
        self.check_fit(policy)?;
        self.model.set_network(Part::Policy, &policy.network);
        let places = self.model.log_std.clone();
        self.model.parameters[places].copy_from_slice(&policy.log_std);
        self.state.observations = None;
        self.optimiser = Optimiser::new(&self.model, &self.state.settings)?;
        Ok(())
    }

    /// Takes a checkpoint's policy, value and scales. The run's settings and steps stay its own.
    pub fn start_from_checkpoint(&mut self, checkpoint: &Checkpoint) -> Result<(), RunError> {
        let (count, saved) = (self.model.parameters.len(), &checkpoint.state);
        let parameters = self.check_fit(checkpoint.policy()).and_then(|()| {
            let (theirs, ours) = (&saved.settings, &self.state.settings);
            if (theirs.shared, theirs.normalise) != (ours.shared, ours.normalise) {
                return Err(RunError("it differs in `shared` or `normalise`".into()));
            }
            checkpoint.file.array("parameters", count)
        });
        self.model.parameters = parameters.map_err(|why| checkpoint.unusable(why))?;
        self.state.observations.clone_from(&saved.observations);
        if let (Some(ours), Some(theirs)) = (&mut self.state.rewards, &saved.rewards) {
            ours.moments = theirs.moments;
        }
        self.optimiser = Optimiser::new(&self.model, &self.state.settings)?;
        Ok(())
    }

    fn check_fit(&self, policy: &Policy) -> Result<(), RunError> {
        let [theirs, ours] = [policy, &self.policy()].map(|policy| {
            let kind = match policy.log_std.len() {
                0 => "discrete actions".to_owned(),
                count => format!("{count} continuous actions"),
            };
            format!("{} with {kind}", shape(&policy.network))
        });
        let other = || RunError(format!("the weights are for {theirs}, not {ours}"));
        (theirs == ours).then_some(()).ok_or_else(other)
    }
}

/// Such as `4-64-64-2 Tanh`.
fn shape(network: &Network) -> String {
    let outputs = network.layers.iter().map(Layer::outputs);
    let widths: String = outputs.map(|width| format!("-{width}")).collect();
    format!("{}{widths} {:?}", network.inputs(), network.activation)
}
