//! Guards' ways around walls.

use crate::*;
use seta_envs::patrol::Ground;

#[test]
fn no_way_slips_between_corners() {
    let mut ground = Ground::new(2, 2, 1.0);
    ground.cells = vec![0, 1, 1, 0];
    assert_eq!(ground.walk([0.5, 0.5], [1.5, 1.5]), None);
    ground.cells[1] = 0;
    assert_eq!(ground.walk([0.5, 0.5], [1.5, 1.5]), Some(vec![[1.5, 0.5]]));
    assert_eq!(ground.walk([0.5, 0.5], [1.5, 0.2]), Some(vec![]));
    assert_eq!(ground.walk([0.5, 0.5], [0.5, 1.5]), None);
    assert_eq!(ground.walk([0.5, 0.5], [2.0, 0.5]), None);
}

#[test]
fn every_leg_is_clear_both_ways_and_no_longer_than_the_grid() {
    let mut dice = Dice::new(2);
    let mut found = 0;
    for _ in 0..500 {
        let mut ground = Ground::new(24, 17, 1.0);
        ground
            .cells
            .fill_with(|| u8::from(dice.between(0.0, 1.0) < 0.25));
        let mut point = || [24.0, 17.0].map(|side| (dice.between(0.0, side) * 4.0).floor() / 4.0);
        let (from, to) = (point(), point());
        let (corners, grid) = (ground.walk(from, to), ground.grid_distance(from, to));
        assert_eq!(corners.is_some(), grid.is_some());
        let Some((corners, grid)) = corners.zip(grid) else {
            continue;
        };
        found += 1;
        let way = [&[from], &corners[..], &[to]].concat();
        for leg in way.windows(2) {
            let mut cells = ground
                .line(leg[0], leg[1])
                .chain(ground.line(leg[1], leg[0]));
            assert!(cells.all(|cell| ground.cells[cell] == Ground::OPEN));
        }
        let length: f64 = way.windows(2).map(|leg| distance(leg[0], leg[1])).sum();
        assert!(length <= grid + 1.5);
        assert!(ground.walk(to, from).unwrap().iter().rev().eq(&corners));
    }
    assert!(found > 200);
}

#[test]
fn a_way_across_a_million_cells_is_taut() {
    let mut ground = Ground::new(1000, 1000, 1.0);
    (0..900).for_each(|row| ground.cells[row * 1000 + 500] = Ground::WALL);
    let (from, to) = ([10.5, 10.5], [990.5, 200.5]);
    let way = [&[from], &ground.walk(from, to).unwrap()[..], &[to]].concat();
    let length: f64 = way.windows(2).map(|leg| distance(leg[0], leg[1])).sum();
    let shortest = distance(from, [500.0, 900.0]) + 1.0 + distance([501.0, 900.0], to);
    assert!(
        (shortest..shortest + 2.0).contains(&length),
        "{length} {shortest}"
    );
}
