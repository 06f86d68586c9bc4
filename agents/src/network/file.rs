//! Weights in the safetensors format.

use super::{Activation, Layer, Network};
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use seta_core::RunError;
use std::collections::BTreeMap;
use std::path::Path;

/// The only key of the metadata. With several, safetensors would write them in any order.
const KEY: &str = "seta";
const FORMAT: u64 = 1;

/// Named arrays of finite floats, and named notes about them. The same content gives the same
/// bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WeightFile {
    notes: Map<String, Value>,
    arrays: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
}

impl WeightFile {
    /// More than the checkpoint of the largest network that can be trained.
    const MOST_BYTES: u64 = 4 << 30;

    /// What [`Self::from_bytes`] takes. An error does not name the file.
    pub fn bytes_at(path: &Path) -> Result<Vec<u8>, RunError> {
        seta_envs::read_bytes(path, Self::MOST_BYTES).map_err(|error| RunError(error.message))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, RunError> {
        let damaged = |why| RunError(format!("it is cut short, or no safetensors file ({why})"));
        let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?;
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
        let notes = header.metadata().as_ref().and_then(|notes| notes.get(KEY));
        let notes = notes.and_then(|notes| serde_json::from_str(notes).ok());
        let mut file = Self {
            notes: notes.ok_or_else(|| RunError("Seta did not write it".into()))?,
            arrays: BTreeMap::new(),
        };
        let format: u64 = file.note("format")?;
        if format != FORMAT {
            return Err(RunError(format!(
                "it has format {format}, and this version of Seta reads format {FORMAT}"
            )));
        }
        for (name, tensor) in tensors.iter() {
            let words = tensor.data().as_chunks().0.iter();
            let values: Vec<_> = words.map(|&word| f32::from_le_bytes(word)).collect();
            if tensor.dtype() != Dtype::F32 || !values.iter().all(|value| value.is_finite()) {
                return Err(RunError(format!(
                    "`{name}` does not hold finite 32-bit floats"
                )));
            }
            let array = (tensor.shape().to_vec(), values);
            file.arrays.insert(name.to_owned(), array);
        }
        Ok(file)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut notes = self.notes.clone();
        notes.insert("format".into(), FORMAT.into());
        let bytes = self.arrays.values().map(|(_, values)| {
            let bytes = values.iter().flat_map(|value| value.to_le_bytes());
            bytes.collect::<Vec<_>>()
        });
        let bytes: Vec<_> = bytes.collect();
        let views = self.arrays.iter().zip(&bytes);
        let views = views.map(|((name, (shape, _)), bytes)| {
            let view = TensorView::new(Dtype::F32, shape.clone(), bytes);
            (name, view.expect("an array's shape fits its values"))
        });
        let metadata = [(KEY.to_owned(), Value::Object(notes).to_string())];
        safetensors::serialize(views, Some(metadata.into())).expect("the header is small")
    }

    pub fn set_note(&mut self, name: &str, note: impl Serialize) {
        let note = serde_json::to_value(note).expect("a note is plain data");
        self.notes.insert(name.to_owned(), note);
    }

    pub fn has_note(&self, name: &str) -> bool {
        self.notes.contains_key(name)
    }

    pub fn note<T: DeserializeOwned>(&self, name: &str) -> Result<T, RunError> {
        let note = self.notes.get(name).ok_or_else(|| lacks(name))?;
        T::deserialize(note).map_err(|why| RunError(format!("its `{name}` is damaged ({why})")))
    }

    pub fn set_array(&mut self, name: &str, values: &[f32]) {
        let array = (vec![values.len()], values.to_vec());
        self.arrays.insert(name.to_owned(), array);
    }

    /// The array of that name, which must have that length.
    pub fn array(&self, name: &str, length: usize) -> Result<Vec<f32>, RunError> {
        let (_, values) = self.arrays.get(name).ok_or_else(|| lacks(name))?;
        let found = values.len();
        let wrong = || RunError(format!("`{name}` has {found} numbers, not {length}"));
        (found == length).then(|| values.clone()).ok_or_else(wrong)
    }

    /// Layer `i` becomes `<name>.i.weights`, inputs by outputs, and `<name>.i.biases`.
    pub fn set_network(&mut self, name: &str, network: &Network) {
        self.set_note(name, (network.activation, network.layers.len()));
        for (depth, layer) in network.layers.iter().enumerate() {
            let weights = (vec![layer.inputs(), layer.outputs()], layer.weights.clone());
            self.arrays
                .insert(format!("{name}.{depth}.weights"), weights);
            self.set_array(&format!("{name}.{depth}.biases"), &layer.biases);
        }
    }

    pub fn network(&self, name: &str) -> Result<Network, RunError> {
        let (activation, count): (Activation, usize) = self.note(name)?;
        let mut layers: Vec<Layer> = Vec::new();
        for depth in 0..count.max(1) {
            let key = format!("{name}.{depth}.weights");
            let (shape, weights) = self.arrays.get(&key).ok_or_else(|| lacks(&key))?;
            let follows = |inputs| layers.last().is_none_or(|last| last.outputs() == inputs);
            let outputs = match shape[..] {
                [inputs, outputs] if !weights.is_empty() && follows(inputs) => outputs,
                _ => return Err(RunError(format!("`{key}` has the wrong shape, {shape:?}"))),
            };
            layers.push(Layer {
                weights: weights.clone(),
                biases: self.array(&format!("{name}.{depth}.biases"), outputs)?,
            });
        }
        Ok(Network { layers, activation })
    }
}

fn lacks(name: &str) -> RunError {
    RunError(format!("it has no `{name}`"))
}
