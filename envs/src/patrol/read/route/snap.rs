//! Putting a recorded round on the ground, on the right side of the walls that it drifts into.
//!
//! Each corner may move to any side of the walls near it. The choice that needs the least moving
//! and the fewest detours, over the whole round, wins (the Viterbi algorithm).

use super::round::Round;
use super::{WALKING_SPEED, Walker, Waypoint, admits};
use crate::patrol::read::cover::within;
use crate::patrol::read::layout::Layout;
use crate::patrol::read::value::{SPEED, Value};
use crate::patrol::read::{Notes, Result};
use crate::patrol::walk::length;
use crate::patrol::{Point, distance};

/// The metres that a corner may move, beyond twice the noise.
const DRIFT: f64 = 5.0;
const RAYS: usize = 16;
const MAX_CHOICES: usize = 5;
/// The cost of a leg that cannot be walked at all.
const IMPOSSIBLE: f64 = 1e9;
/// In m/s: a detour that a clean recording leaves time for at this speed was really walked.
const BRISK: f64 = 2.0;

struct Snapper<'a> {
    round: &'a Round,
    layout: &'a Layout<'a>,
    /// In cells, as recorded.
    corners: Vec<Point>,
    drift: f64,
}

/// In cells, with the speeds and pauses that keep the recording's times.
pub fn waypoints<'a>(
    round: &Round,
    value: Value<'a>,
    layout: &Layout,
    walker: &Walker,
    notes: &mut Notes,
) -> Result<Vec<Waypoint<'a>>> {
    let metres = layout.ground.metres;
    let snapper = Snapper {
        round,
        layout,
        corners: round
            .knots
            .iter()
            .map(|knot| layout.cells(knot.at))
            .collect(),
        drift: (DRIFT + 2.0 * round.noise.deviation) / metres + 1.0,
    };
    let (file, who) = (value.text()?, &walker.who);
    let mut choices = Vec::new();
    for (knot, &corner) in round.knots.iter().zip(&snapper.corners) {
        let mut sides = snapper.sides(corner);
        if sides.is_empty() {
            let what = format!("the track of {who}");
            sides.push(layout.stand(knot.at, &what, value, admits, notes)?);
        }
        choices.push(sides);
    }
    let places = snapper.best(&choices);

    let mut waypoints = Vec::new();
    let (mut walked, mut added) = (0.0, 0.0);
    for (index, (knot, &at)) in round.knots.iter().zip(&places).enumerate() {
        let next = places[(index + 1) % places.len()];
        let way = snapper.way(at, next, f64::INFINITY).unwrap_or(0.0);
        let (mut pause, mut speed) = (0.0, None);
        if round.is_timed {
            let seconds = snapper.seconds(index);
            let steady = seconds.map_or(round.usual_speed, |seconds| way / seconds);
            let steady = steady.clamp(*SPEED.start(), *SPEED.end());
            let idle = seconds.map_or(0.0, |seconds| seconds - way / steady);
            pause = knot.leaves - knot.arrives + if idle > 1e-6 { idle } else { 0.0 };
            speed = (way > 0.0 && walker.speed.is_none()).then_some(steady);
        }
        walked += way;
        added = way;
        match waypoints.last_mut() {
            Some(Waypoint {
                at: last,
                pause: waited,
                speed: onward,
                ..
            }) if *last == at => {
                *waited = Some(waited.unwrap_or(0.0) + pause);
                *onward = speed;
            }
            _ => waypoints.push(Waypoint {
                at,
                pause: Some(pause).filter(|&pause| pause > 0.0),
                speed,
                value,
            }),
        }
    }
    if let [first, .., last] = &mut waypoints[..]
        && first.at == last.at
    {
        first.pause = Some(first.pause.unwrap_or(0.0) + last.pause.unwrap_or(0.0));
    }

    let pace = match (walker.speed, round.is_timed) {
        (Some(speed), _) => format!("at the given {speed} m/s"),
        (None, true) => format!("mostly at {:.1} m/s", round.usual_speed),
        (None, false) => format!("at {WALKING_SPEED} m/s, as it has no times to go by"),
    };
    let stops = waypoints.len();
    notes.push(format!(
        "{file} is a round of {walked:.0} m and {stops} stops, {pace}."
    ));
    if round.closing.is_none() && added > 1.0 {
        notes.push(format!(
            "{file} ends away from its start, so {added:.0} m are the way back."
        ));
    }
    let moves = places.iter().zip(&snapper.corners);
    let moves = moves.map(|(&to, &from)| (distance([from, to]) * metres, from));
    let moves: Vec<_> = moves.filter(|(far, _)| *far > 0.01).collect();
    if let Some((far, from)) = moves.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
        notes.push(format!(
            "{file} drifts into or through walls: moved {} of its stops, by up to {far:.1} m \
             at {}.",
            moves.len(),
            layout.frame.written(*from)
        ));
    }
    Ok(waypoints)
}

impl Snapper<'_> {
    /// The corner itself if it is open, and the nearest open place beyond each wall around it.
    fn sides(&self, corner: Point) -> Vec<Point> {
        let ground = &self.layout.ground;
        let from = within(ground, corner);
        let is_open = |&cell: &usize| admits(ground.terrain(cell));
        let mut found = Vec::new();
        found.extend(is_open(&self.layout.cell(from)).then_some(from));
        for ray in 0..RAYS {
            let (sin, cos) = (std::f64::consts::TAU * ray as f64 / RAYS as f64).sin_cos();
            let end = within(
                ground,
                [from[0] + self.drift * cos, from[1] + self.drift * sin],
            );
            let cells: Vec<_> = ground.line(from, end).collect();
            let exits = cells
                .windows(2)
                .filter(|pair| !is_open(&pair[0]) && is_open(&pair[1]));
            found.extend(exits.map(|pair| ground.middle(pair[1])));
        }
        found.retain(|&place| distance([corner, place]) <= self.drift);
        found.sort_by(|a, b| distance([corner, *a]).total_cmp(&distance([corner, *b])));
        let mut sides: Vec<Point> = Vec::new();
        for place in found {
            let sees = |&side: &Point| ground.line(side, place).all(|cell| is_open(&cell));
            if sides.len() < MAX_CHOICES && !sides.iter().any(sees) {
                sides.push(place);
            }
        }
        sides
    }

    /// One of the choices for each corner.
    fn best(&self, choices: &[Vec<Point>]) -> Vec<Point> {
        let count = choices.len();
        let costs = |leg: usize| -> Vec<Vec<f64>> {
            let ends = &choices[(leg + 1) % count];
            let from = |&from: &Point| ends.iter().map(|&to| self.cost(leg, from, to)).collect();
            choices[leg].iter().map(from).collect()
        };
        let costs: Vec<_> = (0..count).map(costs).collect();
        let least = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0);
        // The round is a loop, so it is solved once for each choice at its start. By corner and
        // choice: the least cost from there to the end, and the choice to take next.
        let solve = |start: usize| {
            let ends =
                (0..choices[0].len()).map(|end| if end == start { 0.0 } else { f64::INFINITY });
            let mut onward = vec![ends.map(|cost| (cost, 0)).collect::<Vec<_>>()];
            for leg in costs.iter().rev() {
                let rest = &onward[onward.len() - 1];
                let step = |row: &Vec<f64>| {
                    let totals = row.iter().zip(rest).map(|(cost, rest)| cost + rest.0);
                    totals.zip(0..).min_by(least).unwrap_or_default()
                };
                onward.push(leg.iter().map(step).collect());
            }
            let mut choice = start;
            let follow = |(steps, places): (&Vec<(f64, usize)>, &Vec<Point>)| {
                let next = steps[choice].1;
                places[std::mem::replace(&mut choice, next)]
            };
            let places: Vec<_> = onward.iter().rev().zip(choices).map(follow).collect();
            (onward[count][start].0, places)
        };
        let best = (0..choices[0].len())
            .map(solve)
            .min_by(|a, b| a.0.total_cmp(&b.0));
        best.unwrap_or_default().1
    }

    /// In metres: of moving a leg's first corner to `from`, and of the detour on to `to`.
    fn cost(&self, leg: usize, from: Point, to: Point) -> f64 {
        let (round, layout) = (self.round, self.layout);
        let metres = layout.ground.metres;
        let moved = distance([self.corners[leg], from]) * metres;
        let moving = moved + moved * moved / round.noise.deviation.max(1.0);
        if !layout.guards_can_walk(from, to) {
            return moving + IMPOSSIBLE;
        }
        let ends = [leg, (leg + 1) % self.corners.len()].map(|end| layout.cell(self.corners[end]));
        let is_in_doubt = round.noise.is_some()
            || ends
                .iter()
                .any(|&cell| !admits(layout.ground.terrain(cell)));
        let straight = distance([from, to]) * metres;
        let allowed = match self.seconds(leg) {
            None => return moving,
            Some(_) if is_in_doubt => straight,
            Some(seconds) if round.is_timed => straight.max(seconds * round.usual_speed.max(BRISK)),
            Some(_) => return moving,
        };
        // Any longer detour costs more than the furthest move, so it need not be found.
        let limit = 1.1 * allowed + 6.0 * self.drift * metres;
        moving + (self.way(from, to, limit).unwrap_or(limit) - allowed).max(0.0)
    }

    /// What the recording took from a knot to the next.
    fn seconds(&self, leg: usize) -> Option<f64> {
        let knots = &self.round.knots;
        let next = knots
            .get(leg + 1)
            .map(|next| next.arrives - knots[leg].leaves);
        next.or(self.round.closing)
    }

    /// The length of the walk, if it is within the limit; both in metres.
    fn way(&self, from: Point, to: Point, limit: f64) -> Option<f64> {
        let ground = &self.layout.ground;
        let corners = ground.walk_within(from, to, limit / ground.metres)?;
        Some(length(&[&[from], &corners[..], &[to]].concat()) * ground.metres)
    }
}
