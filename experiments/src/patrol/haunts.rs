//! Where intruders pass most, which is where a change does most.

use super::telling;
use seta_agents::patrol::{Intruders, Script};
use seta_envs::patrol::{Passage, Point, Site, distance};
use std::collections::BTreeMap;

/// The site is cut into squares, this many along its longer side.
const SQUARES: usize = 24;
/// So many of the most used squares are looked at more closely.
const CANDIDATES: usize = 24;
/// A way round a place counts up to this many squares.
const LONGEST_DETOUR: f64 = 4.0;

/// A place that most of the successes pass, and that is hard to go round. The ends of the ways are
/// left out: all share them, and at the target it is late to raise an alarm.
pub(super) fn advice(site: &Site, intruders: &Intruders, chances: &[f64]) -> Option<String> {
    let side = site.ground.width.max(site.ground.height).div_ceil(SQUARES) as f64;
    let mut squares = BTreeMap::<[u32; 2], (f64, Point)>::new();
    for (member, chance) in intruders.members.iter().zip(chances) {
        let way = way_in(site, &member.script);
        let middle = &way[way.len() / 8..way.len() * 7 / 8];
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
    let mut used: Vec<_> = squares.into_values().collect();
    used.sort_by(|a, b| b.0.total_cmp(&a.0));
    let direct = shortest_way(site, |_| false)?;
    let worth = |&(weight, at): &(f64, Point)| {
        let round = shortest_way(site, |other| distance([at, other]) <= side);
        let detour = round.map_or(f64::INFINITY, |round| (round - direct) as f64 / side);
        (weight * (1.0 + detour.min(LONGEST_DETOUR)), weight, at)
    };
    let candidates = used.iter().take(CANDIDATES).map(worth);
    let (_, weight, at) = candidates.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (weight > 0.0).then(|| {
        format!(
            "What to change: {} of the successful intrusions pass {}. Watch that place more, or let --improve search for a change.",
            telling::percent((weight / chances.iter().sum::<f64>()).min(1.0)),
            telling::place(site, at),
        )
    })
}

/// In cells along the axes, from any entry to any target, past no place that is watched.
fn shortest_way(site: &Site, is_watched: impl Fn(Point) -> bool) -> Option<usize> {
    let ground = &site.ground;
    let cell_of = |at: Point| ground.cell_at(at);
    let targets: Vec<_> = (site.targets.iter())
        .filter_map(|own| cell_of(own.at))
        .collect();
    let mut front: Vec<_> = (site.entries.iter())
        .filter_map(|own| cell_of(own.at))
        .collect();
    let (mut seen, mut steps) = (vec![false; ground.cells.len()], 0);
    while !front.is_empty() {
        if front.iter().any(|cell| targets.contains(cell)) {
            return Some(steps);
        }
        let is_new = |&cell: &usize| {
            !std::mem::replace(&mut seen[cell], true)
                && ground.terrain(cell).passage != Passage::Never
                && !is_watched(ground.middle(cell))
        };
        let beside = front.iter().flat_map(|&cell| ground.sides(cell));
        (front, steps) = (beside.filter(is_new).collect(), steps + 1);
    }
    None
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
