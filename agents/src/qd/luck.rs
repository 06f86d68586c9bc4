//! The draws that emitters make from a stream.

use multiversion::multiversion;
use seta_core::Stream;
use std::f32::consts::{FRAC_1_SQRT_2, LN_2, PI};

/// Any of the items, with equal chances.
pub(super) fn pick<T>(items: &[T], stream: Stream) -> Option<&T> {
    let index = (u128::from(stream.seed()) * items.len() as u128) >> 64;
    items.get(index as usize)
}

/// Draws from the standard normal distribution, out to 6.6 deviations.
///
/// These draws are most of a mutation's cost, and a library's ziggurat or logarithm takes them one
/// at a time. This loop has no branches, so it is compiled for each width of vector. Rust never
/// fuses or reorders arithmetic, so every width gives the same bits.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub(crate) fn normals(count: usize, stream: Stream) -> Vec<f32> {
    let pairs = count.div_ceil(2);
    let mut normals = vec![0.0; 2 * pairs];
    let (first, second) = normals.split_at_mut(pairs);
    for (number, (first, second)) in first.iter_mut().zip(second).enumerate() {
        (*first, *second) = box_muller(stream.number(number as u64).seed());
    }
    normals.truncate(count);
    normals
}

/// Two independent normal numbers: a point at a random angle and a radius of √(−2 ln u).
#[inline(always)]
fn box_muller(bits: u64) -> (f32, f32) {
    const UNIT: f32 = 1.0 / (1u64 << 31) as f32;
    let (low, high) = (bits as i32, (bits >> 32) as i32);
    let uniform = ((low & i32::MAX) as f32 + 0.5) * UNIT;
    // A sign on the radius stands for the other half of the circle.
    let radius = (-2.0 * ln(uniform)).sqrt().copysign(low as f32);
    let (sin, cos) = sin_cos(high as f32 * (UNIT * PI / 2.0));
    (radius * sin, radius * cos)
}

/// For positive normal numbers. With x = 2^e × m and m within √2 of 1, ln x = e ln 2 + 2 artanh s,
/// where s = (m − 1) / (m + 1) is small enough for four terms of the series.
#[inline(always)]
fn ln(x: f32) -> f32 {
    let exponent = (x.to_bits() as i32 - FRAC_1_SQRT_2.to_bits() as i32) >> 23;
    let m = f32::from_bits((x.to_bits() as i32 - (exponent << 23)) as u32);
    let s = (m - 1.0) / (m + 1.0);
    let series = polynomial(s * s, [1.0, 1.0 / 3.0, 1.0 / 5.0, 1.0 / 7.0]);
    exponent as f32 * LN_2 + 2.0 * s * series
}

/// For angles within π/2 of 0: Taylor's series at half the angle, then doubled.
#[inline(always)]
fn sin_cos(angle: f32) -> (f32, f32) {
    let x = angle * 0.5;
    let sin = x * polynomial(-x * x, [1.0, 1.0 / 6.0, 1.0 / 120.0, 1.0 / 5040.0]);
    let cos = polynomial(-x * x, [1.0, 0.5, 1.0 / 24.0, 1.0 / 720.0, 1.0 / 40320.0]);
    (2.0 * sin * cos, (cos - sin) * (cos + sin))
}

/// The coefficients start at the constant term.
#[inline(always)]
fn polynomial<const TERMS: usize>(x: f32, coefficients: [f32; TERMS]) -> f32 {
    let lower = coefficients[..TERMS - 1].iter();
    lower.rfold(coefficients[TERMS - 1], |sum, term| sum * x + term)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::hint::black_box;

    #[test]
    fn the_series_match_the_standard_library() {
        for step in 0..=100_000 {
            let share = f64::from(step) / 100_000.0;
            let x = (-32.0 * share).exp2() as f32;
            assert!((ln(x) - x.ln()).abs() <= 1e-6 * x.ln().abs(), "ln {x}");
            let angle = (share as f32 - 0.5) * PI;
            let (sin, cos) = sin_cos(angle);
            let error = (sin - angle.sin()).hypot(cos - angle.cos());
            assert!(error < 1e-6, "angle {angle}");
        }
    }

    #[test]
    fn extreme_bits_give_finite_numbers() {
        let halves = [0, 1, 0x7fff_ffff, 0x8000_0000, 0xffff_ffff];
        for bits in halves.iter().flat_map(|a| halves.map(|b| a << 32 | b)) {
            let (x, y) = box_muller(bits);
            assert!(x.hypot(y) < 6.7, "{bits:x}");
        }
    }

    #[test]
    fn vectors_draw_what_one_at_a_time_draws() {
        let stream = Stream::new(1);
        let drawn = normals(2002, stream);
        for number in 0..1001 {
            let pair = box_muller(black_box(stream.number(number as u64).seed()));
            assert_eq!(pair, (drawn[number], drawn[1001 + number]));
        }
    }
}
