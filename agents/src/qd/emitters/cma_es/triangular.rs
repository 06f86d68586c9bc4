//! Products with lower triangular matrices, to the same bits on any CPU.
//!
//! The library's product of two matrices picks a kernel by CPU, and its kernels round differently.
//! Its products with a vector are plain loops, which are compiled here for wider vectors too.

use multiversion::multiversion;
use nalgebra::{DMatrix, DVectorView};

/// A matrix is multiplied this many columns at a time, to skip most of its upper zeros.
const PANEL: usize = 16;

/// `lower` × `draws`.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn lower_product(lower: &DMatrix<f32>, draws: &DMatrix<f32>) -> DMatrix<f32> {
    let (length, count) = draws.shape();
    let mut steps = DMatrix::zeros(length, count);
    for (mut step, draw) in steps.column_iter_mut().zip(draws.column_iter()) {
        for first in (0..length).step_by(PANEL) {
            let columns = first..length.min(first + PANEL);
            let panel = lower.view_range(first.., columns.clone());
            let mut rows = step.rows_range_mut(first..);
            rows.gemv(1.0, &panel, &draw.rows_range(columns), 1.0);
        }
    }
    steps
}

/// Sets the lower triangle to `kept` × itself + `rate` × `vector` × its transpose.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn rank_one(lower: &mut DMatrix<f64>, rate: f64, vector: DVectorView<f64>, kept: f64) {
    lower.syger(rate, &vector, &vector, kept);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::qd::luck::normals;
    use seta_core::Stream;

    #[test]
    fn wide_vectors_and_panels_change_no_bit() {
        let random = |columns, seed| {
            DMatrix::from_vec(37, columns, normals(37 * columns, Stream::new(seed)))
        };
        let (lower, draws) = (random(37, 1).lower_triangle(), random(5, 2));
        let steps = lower_product(&lower, &draws);
        for (step, draw) in steps.column_iter().zip(draws.column_iter()) {
            assert_eq!(step.into_owned(), &lower * draw);
        }

        let (mut wide, mut plain) = (lower.clone().cast(), lower.cast());
        let vector = draws.cast::<f64>();
        rank_one(&mut wide, 0.3, vector.column(0), 0.9);
        plain.syger(0.3, &vector.column(0), &vector.column(0), 0.9);
        assert_eq!(wide, plain);
    }
}
