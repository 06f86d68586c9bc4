//! The planner's repertoire: short patterns of buttons, timed to the physics' own jump.

use super::kernel::Move;
use seta_envs::platformer::sim::layout::button::{LEFT, RIGHT, SPEED};
use seta_envs::platformer::sim::layout::*;

const RUN_RIGHT: i32 = RIGHT | SPEED;
const RUN_LEFT: i32 = LEFT | SPEED;

/// The speed that a held direction settles at, after the drag.
pub(super) fn top_speed(rules: &Rules, push: i32) -> i32 {
    (i64::from(push) * i64::from(WHOLE - rules.drag_x) / i64::from(rules.drag_x)) as i32
}

/// The height of the highest jump after each tick, until it is over `depth` below its start.
pub(super) fn jump_heights(rules: &Rules, depth: i32) -> impl Iterator<Item = i32> {
    let (mut height, mut vy) = (0, 0);
    (0..240).map_while(move |tick: i32| {
        if tick <= rules.jump_ticks {
            vy = -rules.jump_speed * (rules.jump_ticks - (tick - 1).max(0));
        }
        let before = height;
        height -= vy;
        vy = dragged(vy, rules.drag_y) + rules.gravity;
        (before >= -depth).then_some(height)
    })
}

/// Ticks that the highest jump takes on level ground.
pub(super) fn air_time(rules: &Rules) -> i32 {
    jump_heights(rules, 0).count() as i32
}

/// Holds `first`, and from `sixteenths` of the air time on `second`.
fn steer(rules: &Rules, (first, sixteenths, second): (i32, i32, i32), hold: i32) -> Move {
    Move {
        first,
        switch: air_time(rules) * sixteenths / 16,
        second,
        press: 0,
        release: hold,
        route: -1,
    }
}

/// Long enough for the highest jump even if the release is early.
fn full_hold(rules: &Rules) -> i32 {
    (rules.jump_ticks + 1) * 3 / 2
}

/// The first so many moves on the ground are steps; the others are jumps.
pub(super) const STEPS: usize = 9;

/// What the planner may do when it stands ready.
pub(super) fn on_ground(rules: &Rules, look: i32) -> Vec<Move> {
    let steps: [_; STEPS] = [
        (RIGHT, 0, RIGHT),
        (RUN_RIGHT, 0, RUN_RIGHT),
        (0, 0, 0),
        (LEFT, 0, LEFT),
        (RUN_LEFT, 0, RUN_LEFT),
        (RIGHT, 1, 0),
        (LEFT, 1, 0),
        (RIGHT, 3, LEFT),
        (LEFT, 3, RIGHT),
    ];
    let jumps = [
        (RIGHT, 0, RIGHT),
        (RUN_RIGHT, 0, RUN_RIGHT),
        (RIGHT, 6, 0),
        (RIGHT, 11, LEFT),
        (RUN_RIGHT, 11, RUN_LEFT),
        (RUN_RIGHT, 6, RIGHT),
        (RUN_RIGHT, 6, 0),
        (0, 0, 0),
        (0, 6, RIGHT),
        (0, 4, RUN_RIGHT),
    ];
    let high_jumps = [
        (LEFT, 5, RIGHT),
        (LEFT, 0, LEFT),
        (RUN_LEFT, 0, RUN_LEFT),
        (LEFT, 6, 0),
        (0, 6, LEFT),
        (RIGHT, 5, LEFT),
    ];
    let (low, full) = ((rules.jump_ticks + 4) / 4, full_hold(rules));
    let mut moves: Vec<_> = steps.map(|pattern| steer(rules, pattern, 0)).into();
    for hold in [full, low] {
        moves.extend(jumps.map(|pattern| steer(rules, pattern, hold)));
    }
    moves.extend(high_jumps.map(|pattern| steer(rules, pattern, full)));
    moves.extend(
        jumps[..2]
            .iter()
            .map(|&pattern| steer(rules, pattern, 2 * low)),
    );
    // The longest jump can also start between two looks.
    moves.extend((1..look.min(4)).map(|wait| Move {
        press: wait * look / look.min(4),
        ..steer(rules, jumps[1], full + look)
    }));
    moves
}

/// The corrections that it may make at any other time.
pub(super) fn in_air(rules: &Rules) -> Vec<Move> {
    let patterns = [
        (RIGHT, 0, RIGHT),
        (RUN_RIGHT, 0, RUN_RIGHT),
        (0, 0, 0),
        (LEFT, 0, LEFT),
        (RUN_LEFT, 0, RUN_LEFT),
        (RUN_RIGHT, 3, 0),
        (RUN_LEFT, 3, 0),
        (RUN_RIGHT, 5, RUN_LEFT),
        (RUN_LEFT, 5, RUN_RIGHT),
    ];
    let with = |hold| patterns.map(|pattern| steer(rules, pattern, hold));
    [with(0), with(full_hold(rules))].concat()
}
