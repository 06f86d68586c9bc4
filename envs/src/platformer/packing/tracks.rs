//! The ways of lifts and enemies, tick by tick.

use super::Cast;
use crate::platformer::level::Placed;
use crate::platformer::physics::SpriteKind;
use crate::platformer::sim::layout::*;
use crate::platformer::{Level, Physics};

const MOST_LIFTS: usize = 64;
const MOST_ENEMIES: usize = 200;
/// The longest round.
const MOST_SECONDS: f64 = 300.0;

/// Where each lift's track starts.
pub(super) fn lifts(
    level: &Level,
    physics: &Physics,
    words: &mut Vec<i32>,
) -> Result<Vec<i32>, String> {
    if level.lifts.len() > MOST_LIFTS {
        return Err(format!("over the limit of {MOST_LIFTS} moving platforms"));
    }
    let usual = &physics.moving_platform;
    let mut tracks = Vec::new();
    for lift in &level.lifts {
        let mut width = lift.width.unwrap_or(usual.width / physics.tile);
        let mut points = lift.way.points.clone();
        if lift.between {
            width = width.min((points[1][0] - points[0][0]) / 2.0);
            points[0][0] += width / 2.0;
            points[1][0] -= width / 2.0;
        }
        let speed = lift.way.speed.unwrap_or(usual.speed / physics.tile);
        tracks.push(pack(&points, speed, width, physics, words)?);
    }
    Ok(tracks)
}

pub(super) fn is_tracked(sprite: &Placed, kind: &SpriteKind) -> bool {
    sprite.way.points.len() > 1 || !kind.path.is_empty()
}

/// Where the spawn and the track of each enemy start that has one.
pub(super) fn enemies(
    level: &Level,
    physics: &Physics,
    cast: &Cast,
    words: &mut Vec<i32>,
) -> Result<Vec<[i32; 2]>, String> {
    let mut tracked = Vec::new();
    for (sprite, &number) in level.sprites.iter().zip(&cast.placed) {
        let (kind, [column, row]) = (cast.kind(number), sprite.cell);
        if !is_tracked(sprite, kind) {
            continue;
        }
        if tracked.len() == MOST_ENEMIES {
            return Err(format!(
                "over the limit of {MOST_ENEMIES} enemies with a path"
            ));
        }
        let mut points = sprite.way.points.clone();
        if points.len() < 2 {
            let [x, y] = [column as f64 + 0.5, row as f64 + 1.0];
            let placed = |&[dx, dy]: &[f64; 2]| [x + dx / physics.tile, y + dy / physics.tile];
            points = [[0.0; 2]].iter().chain(&kind.path).map(placed).collect();
        }
        let origin = words.len() as i32;
        let spawn = Spawn {
            kind: number,
            column: column as i32,
            row: row as i32,
            cannon: 0,
        };
        words.extend(spawn.words());
        tracked.push([
            origin,
            pack(&points, kind.speed / physics.tile, 0.0, physics, words)?,
        ]);
    }
    Ok(tracked)
}

/// Lengths are in tiles. A round lasts a whole number of ticks.
fn pack(
    points: &[[f64; 2]],
    speed: f64,
    width: f64,
    physics: &Physics,
    words: &mut Vec<i32>,
) -> Result<i32, String> {
    let mut round = points.to_vec();
    if points.first() != points.last() {
        round.extend(points.iter().rev().skip(1));
    }
    let apart = |leg: &[[f64; 2]]| libm::hypot(leg[1][0] - leg[0][0], leg[1][1] - leg[0][1]);
    let length: f64 = round.windows(2).map(apart).sum();
    let seconds = if speed > 0.0 { length / speed } else { 0.0 };
    let near = |n: &f64| (-64.0..Level::MAX_COLUMNS as f64 + 64.0).contains(n);
    let fastest = physics.fastest() / physics.tile;
    if !(seconds <= MOST_SECONDS && speed <= fastest && points.iter().flatten().all(near)) {
        let [x, y] = points[0];
        return Err(format!(
            "the path from x {x:.0}, y {y:.0} must stay near the level, take at most \
             {MOST_SECONDS} s there and back, and be gone at under a tile a frame"
        ));
    }

    let fixed = |tiles: f64| (tiles * f64::from(TILE)).round() as i32;
    let (start, period) = (words.len() as i32, physics.ticks(seconds).max(1));
    let half_width = fixed(width.min(64.0) / 2.0);
    words.extend(Track { period, half_width }.words());
    let (mut leg, mut behind) = (0, 0.0);
    for tick in 0..period {
        let gone = length * f64::from(tick) / f64::from(period);
        while leg + 2 < round.len() && gone > behind + apart(&round[leg..]) {
            behind += apart(&round[leg..]);
            leg += 1;
        }
        let (from, to) = (round[leg], *round.get(leg + 1).unwrap_or(&round[leg]));
        let share = (gone - behind) / apart(&[from, to]).max(1e-9);
        let [x, y] = [0, 1].map(|axis| fixed(from[axis] + share * (to[axis] - from[axis])));
        words.extend([x, y - PX]);
    }
    Ok(start)
}

/// The cells that the floor of a lift passes through, as if it were a row of platforms.
pub(in crate::platformer) fn swept(words: &[i32], track: i32) -> Vec<[i32; 2]> {
    let Track { period, half_width } = load_track(words, track as usize);
    let mut spans: Vec<_> = (0..period)
        .map(|tick| {
            let place = place_on(words, track, tick);
            let [left, right] = [PX - half_width, half_width - PX].map(|dx| words[place] + dx);
            [
                left >> TILE_BITS,
                right >> TILE_BITS,
                (words[place + 1] >> TILE_BITS) + 1,
            ]
        })
        .collect();
    spans.dedup();
    let cells = |[left, right, row]: [i32; 3]| (left..=right).map(move |column| [column, row]);
    let mut cells: Vec<_> = spans.into_iter().flat_map(cells).collect();
    cells.sort_unstable();
    cells.dedup();
    cells
}
