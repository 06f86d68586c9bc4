//! CMA-MAE with a learning rate of 0 ranks by the objective alone, and so is CMA-ES.

use super::common::{grid, is_length, step, uniform};
use nalgebra::{DMatrix, DVector};
use seta_agents::qd::{Archive, Axis, Batch, Bounds, CmaMae, Emitter, Grid, QdError, Solutions};
use seta_core::Stream;

/// The least cost found.
fn minimise(
    cma: &mut CmaMae,
    length: usize,
    generations: u64,
    cost: impl Fn(&[f32]) -> f64,
) -> f64 {
    let grid = Grid::new(length, &[Axis::new(0.0..=1.0, 1)]).unwrap();
    // Nothing passes, so every improvement is the objective itself.
    let mut archive = grid.annealed(0.0, 0.0).unwrap();
    let mut least = f64::INFINITY;
    for generation in 0..generations {
        let solutions = cma.ask(&archive, Stream::new(generation)).unwrap();
        let objectives: Vec<_> = solutions.iter().map(|x| -cost(x)).collect();
        let descriptors = vec![0.0; solutions.len()];
        let batch = Batch::new(&solutions, &objectives, &descriptors, 1).unwrap();
        let outcomes = archive.add(&batch).unwrap();
        cma.tell(&archive, &batch, &outcomes).unwrap();
        least = objectives.iter().fold(least, |least, x| least.min(-x));
    }
    least
}

#[test]
fn it_learns_a_rotated_quadratic_with_a_condition_of_a_million() {
    let entry = |row, column| uniform(Stream::new(row as u64).number(column as u64));
    let rotation = DMatrix::from_fn(20, 20, entry).qr().q();
    let cost = |x: &[f32]| {
        let turned = &rotation * DVector::from_column_slice(x).cast::<f64>();
        let terms = turned.iter().zip(0..);
        terms
            .map(|(x, i)| 1e6f64.powf(f64::from(i) / 19.0) * x * x)
            .sum()
    };
    let mut cma = CmaMae::new(&[1.0; 20], 0.5, 12).unwrap();
    let least = minimise(&mut cma, 20, 2000, cost);
    assert!(least < 1e-9, "{least}");
}

/// Fewer than one sample in 10^100 would fall inside these bounds.
#[test]
fn it_finds_an_optimum_on_narrow_bounds_from_far_outside() {
    let cma = CmaMae::new(&[50.0; 30], 1000.0, 16).unwrap();
    let mut cma = cma.within(Bounds::uniform(30, 0.0..=1.0).unwrap()).unwrap();
    // The first half of the optimum is at the upper bound, and the rest inside.
    let cost = |x: &[f32]| {
        let outer = x[..15].iter().map(|&x| 1.0 - f64::from(x));
        let inner = x[15..].iter().map(|&x| (f64::from(x) - 0.3).powi(2));
        outer.chain(inner).sum()
    };
    let least = minimise(&mut cma, 30, 2500, cost);
    assert!(least < 1e-4, "{least}");
}

#[test]
fn it_restarts_once_converged_and_before_it_overflows() {
    let bowl = |x: &[f32]| f64::from(x[0] * x[0] + x[1] * x[1]);
    let slope = |x: &[f32]| f64::from(x[0]);
    let mut cma = CmaMae::new(&[1.0; 2], 1.0, 8).unwrap();
    assert!(minimise(&mut cma, 2, 1000, bowl) < 1e-11);
    assert!((5..50).contains(&cma.restarts()), "{}", cma.restarts());
    // An infinite solution would be refused.
    let mut cma = CmaMae::new(&[1.0; 2], 1.0, 8).unwrap();
    assert!(minimise(&mut cma, 2, 1000, slope) < -1e9);
}

#[test]
fn a_flat_batch_restarts_it_from_an_elite() {
    let mut archive = grid();
    archive.insert(&[100.0; 3], 1.0, &[0.0; 2]).unwrap();
    let mut cma = CmaMae::new(&[0.0; 3], 0.1, 8).unwrap();
    let solutions = cma.ask(&archive, Stream::new(1)).unwrap();
    let batch = Batch::new(&solutions, &[0.0; 8], &[0.0; 16], 2).unwrap();
    let outcomes = archive.add(&batch).unwrap();
    cma.tell(&archive, &batch, &outcomes).unwrap();
    assert_eq!(cma.restarts(), 1);
    let next = cma.ask(&archive, Stream::new(2)).unwrap();
    assert!(next.as_flat().iter().all(|x| (x - 100.0).abs() < 1.0));
}

#[test]
fn it_is_told_once_for_each_ask() {
    let (mut cma, mut archive) = (CmaMae::new(&[0.0; 3], 0.1, 8).unwrap(), grid());
    let none = Solutions::new(3, vec![]).unwrap();
    let batch = Batch::new(&none, &[], &[], 2).unwrap();
    assert_eq!(cma.tell(&archive, &batch, &[]), Err(QdError::NotAsked));
    step(&mut cma, &mut archive, Stream::new(1));
    assert_eq!(cma.tell(&archive, &batch, &[]), Err(QdError::NotAsked));
    cma.ask(&archive, Stream::new(2)).unwrap();
    assert!(is_length(cma.tell(&archive, &batch, &[])));
}
