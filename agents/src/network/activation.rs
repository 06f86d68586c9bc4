//! What follows a hidden layer, in training and in play alike.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    #[serde(alias = "Tanh", alias = "TANH")]
    Tanh,
    #[serde(alias = "ReLU", alias = "Relu", alias = "RELU")]
    Relu,
}

impl Activation {
    /// Inlined, so that it runs in its caller's vector lanes.
    #[inline(always)]
    pub fn apply(self, values: &mut [f32]) {
        let values = values.iter_mut();
        match self {
            Self::Tanh => values.for_each(|x| *x = tanh(*x)),
            // `max` would hide a NaN.
            Self::Relu => values.for_each(|x| *x = if *x < 0.0 { 0.0 } else { *x }),
        }
    }
}

/// Lambert's continued fraction to eleven terms, as one quotient. It is within 10⁻⁶.
#[inline(always)]
fn tanh(x: f32) -> f32 {
    const ABOVE: [f32; 6] = [1., 2145., 675675., 64324260., 1964187225., 13749310575.];
    const BELOW: [f32; 6] = [66., 45045., 7567560., 413513100., 6547290750., 13749310575.];
    let x = x.clamp(-8.0, 8.0);
    let polynomial = |terms: [f32; 6]| {
        let rest = terms[1..].iter();
        rest.fold(terms[0], |sum, term| sum * (x * x) + term)
    };
    (x * polynomial(ABOVE) / polynomial(BELOW)).clamp(-1.0, 1.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn tanh_is_the_standard_librarys() {
        let near = (-20_000..=20_000).map(|x| x as f32 / 1000.0);
        for x in near.chain([1e-30, 1e30, f32::INFINITY]) {
            assert!((super::tanh(x) - x.tanh()).abs() < 1e-6, "{x}");
        }
    }
}
