//! Where intruders pass most, which is where a change does most.

use super::telling;
use seta_agents::patrol::{Intruders, Script};
use seta_envs::patrol::{Point, Site, distance};
use std::collections::BTreeMap;

/// The site is cut into squares, this many along its longer side.
const SQUARES: usize = 24;

/// The place that most of the successes pass. The ends of the ways are left out: all share them,
/// and at the target it is late to raise an alarm.
pub(super) fn advice(site: &Site, intruders: &Intruders, chances: &[f64]) -> Option<String> {
    let side = site.ground.width.max(site.ground.height).div_ceil(SQUARES) as f64;
    let mut squares = BTreeMap::<[u32; 2], (f64, Point)>::new();
    for (member, chance) in intruders.members.iter().zip(chances) {
        let way = way_in(site, &member.script);
        let middle = &way[way.len() / 8..way.len() * 3 / 4];
        let passed: BTreeMap<_, _> = middle
            .iter()
            .map(|&at| (at.map(|part| (part / side) as u32), at))
            .collect();
        for (square, at) in passed {
            let (weight, place) = squares.entry(square).or_insert((0.0, at));
            let centre = square.map(|part| (f64::from(part) + 0.5) * side);
            *weight += chance;
            if distance([at, centre]) < distance([*place, centre]) {
                *place = at;
            }
        }
    }
    let (weight, at) = squares.into_values().max_by(|a, b| a.0.total_cmp(&b.0))?;
    (weight > 0.0).then(|| {
        format!(
            "What to change: {} of the successful intrusions pass {}. Watch that place more, or let --improve search for a change.",
            telling::percent((weight / chances.iter().sum::<f64>()).min(1.0)),
            telling::place(site, at),
        )
    })
}

/// The middle of each cell on a script's way to its target.
pub(super) fn way_in(site: &Site, script: &Script) -> Vec<Point> {
    let lines = script.lines(site).take(script.turn);
    let cells = lines.flat_map(|[from, to]| site.ground.line(from, to).skip(1));
    [script.entry]
        .into_iter()
        .chain(cells)
        .map(|cell| site.ground.middle(cell))
        .collect()
}
