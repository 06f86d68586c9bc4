use super::common::{grid, is_setting};
use seta_agents::qd::{Archive, Axis, Batch, Grid, Solutions, Status};

#[test]
fn cells_count_along_the_last_axis_and_take_in_what_is_outside() {
    let grid = Grid::new(1, &[Axis::new(0.0..=4.0, 4), Axis::new(-10.0..=20.0, 3)]).unwrap();
    for (descriptor, cell, bins) in [
        ([0.0, -10.0], 0, [0, 0]),
        ([0.99, 0.0], 1, [0, 1]),
        ([2.0, 19.0], 8, [2, 2]),
        ([4.0, 20.0], 11, [3, 2]),
        ([f32::MAX, f32::MIN], 9, [3, 0]),
    ] {
        assert_eq!(grid.cell(&descriptor), Ok(cell));
        assert_eq!(grid.bins(cell), bins);
    }
}

#[test]
fn empty_cells_cost_nothing() {
    let mut grid = Grid::new(1, &[Axis::new(0.0..=1.0, 1000); 5]).unwrap();
    grid.insert(&[1.0], 1.0, &[1.0; 5]).unwrap();
    assert_eq!(grid.elites()[0].cell, 10usize.pow(15) - 1);
    assert_eq!(grid.stats().coverage, Some(1e-15));
}

/// Adds a batch to one cell, and returns the improvements.
fn add(grid: &mut Grid, objectives: &[f64]) -> Vec<f64> {
    let solutions = Solutions::new(3, vec![0.0; 3 * objectives.len()]).unwrap();
    let descriptors = vec![0.0; 2 * objectives.len()];
    let batch = Batch::new(&solutions, objectives, &descriptors, 2).unwrap();
    let outcomes = grid.add(&batch).unwrap();
    outcomes.iter().map(|outcome| outcome.improvement).collect()
}

#[test]
fn a_batch_is_judged_against_the_thresholds_before_it() {
    let mut grid = grid();
    assert_eq!(add(&mut grid, &[2.0, 5.0, -1.0]), [2.0, 5.0, -1.0]);
    assert_eq!(add(&mut grid, &[8.0, 6.0, 4.0]), [3.0, 1.0, -1.0]);
    assert_eq!(grid.stats().qd_score, 8.0);
    let tie = grid.insert(&[1.0; 3], 8.0, &[0.0; 2]).unwrap();
    assert_eq!(tie.status, Status::Rejected);
}

#[test]
fn an_annealed_threshold_creeps_toward_what_passes() {
    let mut grid = grid().annealed(0.5, 2.0).unwrap();
    assert_eq!(add(&mut grid, &[1.0]), [-1.0]);
    assert!(grid.elites().is_empty());
    // Two steps from 2 toward their mean of 10 reach 8.
    assert_eq!(add(&mut grid, &[14.0, 6.0, 0.0]), [12.0, 4.0, -2.0]);
    assert_eq!(grid.stats().best, Some(14.0));
    assert_eq!(add(&mut grid, &[10.0]), [2.0]);
    assert_eq!(grid.stats().best, Some(10.0));

    // A rebuild keeps the threshold of 9, unless the elite has fallen below it.
    for (objective, threshold) in [(20.0, 9.0), (5.0, 5.0)] {
        let mut elites = grid.elites().to_vec();
        elites[0].objective = objective;
        grid.rebuild(elites).unwrap();
        assert_eq!(add(&mut grid, &[0.0]), [-threshold]);
    }
}

#[test]
fn senseless_settings_are_refused() {
    let axis = Axis::new(0.0..=1.0, 1000);
    assert!(is_setting(Grid::new(0, &[axis])));
    assert!(is_setting(Grid::new(1, &[])));
    assert!(is_setting(Grid::new(1, &[axis; 7])));
    for (high, bins) in [(1.0, 0), (0.0, 5), (f32::NAN, 5), (f32::INFINITY, 5)] {
        assert!(is_setting(Grid::new(1, &[Axis::new(0.0..=high, bins)])));
    }
    for (rate, minimum) in [(1.5, 0.0), (f64::NAN, 0.0), (0.5, f64::NEG_INFINITY)] {
        assert!(is_setting(grid().annealed(rate, minimum)));
    }
}
