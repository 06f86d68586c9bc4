//! Making readings.

use seta_core::{Estimate, Harder, Reading, Scalar, Value};

/// The label gets a capital.
pub fn reading(name: &str, label: &str, meaning: &str, value: Value) -> Reading {
    let (first, rest) = label.split_at(label.ceil_char_boundary(1));
    Reading {
        name: name.to_owned(),
        label: first.to_uppercase() + rest,
        meaning: meaning.to_owned(),
        value,
    }
}

pub fn scalar(estimate: Estimate, unit: &str, harder: Harder) -> Value {
    Value::Scalar(Scalar {
        estimate,
        unit: unit.to_owned(),
        harder,
    })
}
