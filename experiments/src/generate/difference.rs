//! How unlike generated levels are.

use super::{Candidate, Generated};
use seta_core::Picture;

/// Between the two that are most alike, if there are two.
pub fn least_difference(all: &[Generated]) -> Option<f64> {
    let pairs = all.iter().enumerate().flat_map(|(index, one)| {
        (all[..index].iter()).map(|other| difference(&one.level, &other.level))
    });
    pairs.reduce(f64::min)
}

/// The share of columns, or of rows if both are tall, that would have to be changed, added or
/// removed to make one level the other. For stories it is that of their lines.
pub(super) fn difference(one: &Candidate, other: &Candidate) -> f64 {
    let Some((one, other)) = one.made.picture().zip(other.made.picture()) else {
        let [one, other] = [one, other].map(|own| own.text.lines().collect::<Vec<_>>());
        return apart(one, other);
    };
    let is_tall = one.height > one.width && other.height > other.width;
    let slices = |picture: &Picture| {
        let (width, cells) = (picture.width as usize, &picture.cells);
        match is_tall {
            true => cells.chunks(width).map(<[u8]>::to_vec).collect::<Vec<_>>(),
            false => (0..width)
                .map(|x| cells[x..].iter().step_by(width).copied().collect())
                .collect(),
        }
    };
    apart(slices(&one), slices(&other))
}

fn apart<T: PartialEq>(one: Vec<T>, other: Vec<T>) -> f64 {
    strsim::generic_levenshtein(&one, &other) as f64 / one.len().max(other.len()) as f64
}
