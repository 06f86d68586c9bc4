//! The planner's repertoire: short patterns of buttons, timed to the physics' own jump.

use super::kernel::{Move, entry};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::button::{DOWN, LEFT, RIGHT, SPEED, UP};
use seta_envs::platformer::sim::layout::*;

const RUN_RIGHT: i32 = RIGHT | SPEED;
const RUN_LEFT: i32 = LEFT | SPEED;

/// Holds the first buttons and, from so many sixteenths of the air time on, the second.
type Steering = (i32, i32, i32);

const STEPS: [Steering; 9] = [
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
/// Each of these is done high and low.
const JUMPS: [Steering; 10] = [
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
const HIGH_JUMPS: [Steering; 6] = [
    (LEFT, 5, RIGHT),
    (LEFT, 0, LEFT),
    (RUN_LEFT, 0, RUN_LEFT),
    (LEFT, 6, 0),
    (0, 6, LEFT),
    (RIGHT, 5, LEFT),
];
/// Where the player stops dead on letting go, these set the length of a jump.
const MEASURED_JUMPS: [Steering; 3] = [(RUN_RIGHT, 3, 0), (RUN_RIGHT, 9, 0), (RUN_RIGHT, 12, 0)];
const CORRECTIONS: [Steering; 9] = [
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

pub(super) struct Repertoire {
    /// What the planner may do when it stands ready, without the jump button and with it.
    pub steps: Vec<Move>,
    pub jumps: Vec<Move>,
    /// What it may change to at any other time.
    pub corrections: Vec<Move>,
}

/// The times of a physics, in ticks.
struct Timing {
    look: i32,
    /// Of the highest jump on level ground, and of its rise.
    air: i32,
    rise: i32,
    /// A hold that is long enough for the highest jump even if the release is early.
    full: i32,
}

impl Repertoire {
    pub fn of(stage: &Stage, look: i32) -> Self {
        let (rules, feel) = (&stage.rules, stage.feel());
        let rise = (rules.lift + rules.fade - 1) / rules.fade + 1;
        let timing = Timing {
            look,
            air: jump_heights(rules, 0).count() as i32,
            rise,
            full: rise * 3 / 2,
        };
        let mut all = Self::basic(rules, &timing);
        if rules.actions > UP && rules.features != 0 {
            all.add_climbing(&feel, &timing);
        }
        all.add_tricks(&feel, &timing);
        let is_variable = rules.feel == 0 || feel.variable != 0;
        for moves in [&mut all.steps, &mut all.jumps, &mut all.corrections] {
            // The basic moves favour the right, where a side-scroller's exit is.
            if rules.field != 0 || feel.wall_lift != 0 {
                moves.extend(moves.clone().into_iter().map(mirrored));
            }
            let mut kept: Vec<Move> = Vec::new();
            for mut one in moves.drain(..) {
                if rules.top_walk == rules.top_run {
                    (one.first, one.second) = (one.first & !SPEED, one.second & !SPEED);
                }
                if !is_variable && one.release > 0 && one.again == 0 {
                    one.release = one.press + timing.full;
                }
                one.switch *= bit(one.first != one.second);
                kept.extend(
                    kept.iter()
                        .all(|old| old.words() != one.words())
                        .then_some(one),
                );
            }
            *moves = kept;
        }
        let room = entry::ROUTE as usize - all.steps.len() - all.corrections.len();
        all.jumps.truncate(room);
        all
    }

    fn basic(rules: &Rules, timing: &Timing) -> Self {
        let Timing {
            look, rise, full, ..
        } = *timing;
        let with = |patterns: &[Steering], hold: i32| {
            patterns
                .iter()
                .map(|&pattern| timing.steer(pattern, hold))
                .collect::<Vec<_>>()
        };
        let least = timing.in_looks(ticks_to_leave(rules));
        let steps = with(&STEPS, 0).into_iter().map(|step| Move {
            least: least * bit(step.first != 0 && step.switch == 0),
            ..step
        });
        let low = (rise + 3) / 4;
        let mut jumps = [
            with(&JUMPS, full),
            with(&JUMPS, low),
            with(&HIGH_JUMPS, full),
            with(&JUMPS[..2], 2 * low),
        ]
        .concat();
        // The longest jump can also start between two looks.
        jumps.extend((1..look.min(4)).map(|wait| Move {
            press: wait * look / look.min(4),
            ..timing.steer(JUMPS[1], full + look)
        }));
        if rules.brake != 0 {
            jumps.extend(with(&MEASURED_JUMPS, full));
        }
        Self {
            steps: steps.collect(),
            jumps,
            corrections: [with(&CORRECTIONS, 0), with(&CORRECTIONS, full)].concat(),
        }
    }

    fn add_climbing(&mut self, feel: &Feel, timing: &Timing) {
        let least = timing.in_looks((TILE + feel.climb - 1) / feel.climb);
        let climb = |way: i32| Move {
            least,
            ..timing.steer((way, 0, way), 0)
        };
        self.steps.extend([UP, DOWN].map(climb));
        let grips = [(0, 4, UP), (RIGHT | UP, 8, UP), (RUN_RIGHT | UP, 12, UP)];
        self.jumps
            .extend(grips.map(|pattern| timing.steer(pattern, timing.full)));
        self.corrections.push(timing.steer((UP, 0, UP), 0));
    }

    /// Jumps in the air, and dashes.
    fn add_tricks(&mut self, feel: &Feel, timing: &Timing) {
        let Timing {
            rise, air, full, ..
        } = *timing;
        let (far, stops) = ((RUN_RIGHT, 0, RUN_RIGHT), (RUN_RIGHT, 18, 0));
        let again = |(pattern, again): (Steering, i32)| Move {
            again,
            ..timing.steer(pattern, (again - timing.look).max(1))
        };
        let dash = |(one, dash): (Move, i32)| Move { dash, ..one };
        let steer = |way: i32| timing.steer((way, 0, way), 0);
        if feel.air_jumps > 0 {
            let soon = rise + timing.look / 2;
            let seconds = [
                (far, soon),
                (far, air * 7 / 8),
                (stops, soon),
                ((0, 14, RIGHT), soon),
                ((RIGHT, 8, 0), soon),
            ];
            self.jumps.extend(seconds.map(again));
            self.corrections
                .extend([RUN_RIGHT, 0, RUN_LEFT].map(|way| Move {
                    again: 2,
                    ..steer(way)
                }));
        }
        if feel.dash_speed > 0 {
            let dashes = [
                (timing.steer(far, full), rise),
                (timing.steer((RUN_RIGHT, 10, 0), full), rise),
            ];
            self.jumps.extend(dashes.map(dash));
            self.jumps.extend(
                (feel.air_jumps > 0).then(|| dash((again((far, air * 3 / 4)), air * 3 / 4 + rise))),
            );
            self.corrections
                .extend([RUN_RIGHT, RUN_LEFT].map(|way| dash((steer(way), 1))));
        }
    }
}

impl Timing {
    fn steer(&self, (first, sixteenths, second): Steering, hold: i32) -> Move {
        Move {
            first,
            switch: self.air * sixteenths / 16,
            second,
            release: hold,
            route: -1,
            ..Move::default()
        }
    }

    /// Rounded up to whole looks.
    fn in_looks(&self, ticks: i32) -> i32 {
        (ticks + self.look - 1) / self.look * self.look
    }
}

fn mirrored(one: Move) -> Move {
    let turned =
        |held: i32| (held & !(LEFT | RIGHT)) | ((held & LEFT) << 1) | ((held & RIGHT) >> 1);
    Move {
        first: turned(one.first),
        second: turned(one.second),
        ..one
    }
}

/// The ticks after which a walk has come to another site or speed, whatever speed it began with.
fn ticks_to_leave(rules: &Rules) -> i32 {
    let speeds = std::iter::successors(Some(0), |&vx| Some(dragged(vx + rules.walk, rules.drag_x)));
    let gathering = speeds
        .take(240)
        .take_while(|&vx| vx <= rules.top_run / 8)
        .count() as i32;
    gathering.max(TILE / 4 / rules.top_walk.max(1) + 1)
}

/// The sixteenths of a tick for which a walking player slides on at its full speed, steering back.
pub(super) fn stopping(rules: &Rules) -> i32 {
    let back = rules.walk.max(rules.brake);
    let speeds = std::iter::successors(Some(rules.top_walk), |&vx| {
        Some(dragged(vx - back, rules.drag_x))
    });
    let way: i32 = speeds.take(600).take_while(|&vx| vx > 0).sum();
    way / (rules.top_walk >> 4).max(1)
}

/// The height of the highest jump after each tick, until it is over `depth` below its start.
pub(super) fn jump_heights(rules: &Rules, depth: i32) -> impl Iterator<Item = i32> {
    let (mut height, mut vy) = (0, 0);
    let mut lifts = [rules.launch].into_iter().chain(lifts(rules, rules.lift));
    (0..600).map_while(move |_| {
        vy = lifts.next().map_or(vy, |lift| -lift);
        let before = height;
        height -= vy;
        vy = (dragged(vy, rules.drag_y) + rules.gravity).min(TOP_SPEED);
        (before >= -depth).then_some(height)
    })
}

/// How far each tick rises while the button is held, from a first lift on.
pub(super) fn lifts(rules: &Rules, first: i32) -> impl Iterator<Item = i32> {
    (1..=first).rev().step_by(rules.fade as usize)
}

/// What the highest and the longest jump of a physics get over, in whole tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    pub height: i32,
    pub gap: i32,
}

impl Reach {
    pub fn of(rules: &Rules) -> Self {
        let way = jump_heights(rules, 0).count() as i64 * i64::from(rules.top_run);
        Self {
            height: jump_heights(rules, 0).fold(0, i32::max) >> TILE_BITS,
            gap: (way >> TILE_BITS) as i32,
        }
    }
}
