//! What a level's features do to the player: ladders, lifts, springs, keys and hazards.

use super::body::Moved;
use super::hero::*;
use super::layout::*;
#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// A ladder this far beside the middle of the player can be gripped.
const GRIP: i32 = 5 * PX;
/// A body touches only what it overlaps by this much.
const GRAZE: i32 = 2 * PX;

/// -1 for up, 1 for down, 0 for neither or both.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn upright(held: i32) -> i32 {
    bit(held & button::DOWN != 0) - bit(held & button::UP != 0)
}

/// Whether a ladder in a column is at the player's feet or waist, or just under them on its way down.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn has_rung(stage: &[i32], rules: &Rules, hero: &Hero, x: i32, held: i32) -> bool {
    let feet = hero.body.y + 2 * PX * bit(upright(held) > 0);
    let waist = hero.body.y - (hero.body.height >> 1);
    let both = features_near(stage, rules, x, feet) | features_near(stage, rules, x, waist);
    both & feature::LADDER != 0
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub(super) fn grip(stage: &[i32], rules: &Rules, hero: &mut Hero, held: i32) {
    if hero.poise.ladder == 0 && upright(held) != 0 && hero.jump == 0 {
        // The middle comes last, so that it wins.
        for side in 1..4i32 {
            let x = (hero.body.x + GRIP * (2 * side - 3) * bit(side < 3)).max(0);
            if has_rung(stage, rules, &*hero, x, held) {
                hero.poise.ladder = (x >> TILE_BITS) * TILE + (TILE >> 1);
            }
        }
    }
}

/// A climber who does not steer is drawn to the middle, and so fits a narrow shaft.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub(super) fn climb(feel: &Feel, hero: &mut Hero, held: i32) {
    hero.vy = upright(held) * feel.climb;
    hero.vx = direction(held) * feel.climb;
    if direction(held) == 0 {
        hero.vx = (hero.poise.ladder - hero.body.x)
            .max(-feel.climb)
            .min(feel.climb);
    }
}

/// After a move on a ladder, which counts as ground. The climb ends on a floor, at the top, or to
/// one side.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub(super) fn hold_on(stage: &[i32], rules: &Rules, hero: &mut Hero, held: i32) {
    let middle = variable(hero.poise.ladder);
    let within = (hero.body.x - middle).abs() <= (TILE >> 1) + GRIP;
    hero.vy = 1;
    if within && has_rung(stage, rules, &*hero, middle, held) && !hero.ground {
        hero.ground = true;
        hero.vx = 0;
    } else {
        hero.poise.ladder = 0;
        let below = features_near(stage, rules, middle, hero.body.y + TILE);
        if within && upright(held) < 0 && below & feature::LADDER != 0 {
            hero.body.y = (hero.body.y >> TILE_BITS) * TILE + TILE - PX;
            hero.ground = true;
        }
    }
}

/// Puts the player on a lift that its feet have met. One that would crush it lets it through.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub(super) fn board(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    feel: &Feel,
    hero: &mut Hero,
    moved: &mut Moved,
) {
    for index in 0..feel.lift_count {
        let track = stage[index_of(feel.lifts + index)];
        let now = place_on(stage, track, hero.poise.clock + 1);
        let reach = load_track(stage, index_of(track)).half_width + hero.body.half_width;
        let y = stage[now + 1];
        if (moved.x - stage[now]).abs() < reach && moved.y >= y {
            let was = stage[place_on(stage, track, hero.poise.clock) + 1];
            let head = (y - hero.body.height) >> TILE_BITS;
            let roof = cell_at(stage, rules, state, moved.x >> TILE_BITS, head);
            if hero.body.y <= was + PX && roof & cell::STOPS_SIDE == 0 {
                moved.y = y;
                moved.floor = true;
                hero.poise.ride = track;
                hero.jump = 0;
                hero.vy = hero.vy.max(1);
            }
        }
    }
}

/// Meets all that the player has swept since its feet were at the height `before`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub(super) fn touch(stage: &[i32], rules: &Rules, feel: &Feel, hero: &mut Hero, before: i32) {
    let (x, y) = (hero.body.x, hero.body.y);
    let half_width = (hero.body.half_width - GRAZE).max(0);
    let top = y.min(before) - (hero.body.height - GRAZE).max(GRAZE);
    let mut met = 0i32;
    for column in ((x - half_width) >> TILE_BITS)..((x + half_width) >> TILE_BITS) + 1 {
        for row in (top >> TILE_BITS)..((y - GRAZE) >> TILE_BITS) + 1 {
            let bits = feature_at(stage, rules, column, row);
            met |= bits;
            hero.poise.keys |= (bits & feature::COLOURS) * bit(bits & feature::KEY != 0);
        }
    }
    hero.poise.touch = met & (feature::HURTS | feature::KILLS | feature::EXIT);

    // A spring fills the lower half of its cell.
    let above = features_near(stage, rules, x, y) & feature::SPRING != 0 && y & (TILE >> 1) == 0;
    if met & feature::SPRING != 0 && hero.vy >= 0 && !above {
        hero.jump = feel.spring;
        hero.vy = -feel.spring;
        hero.ground = false;
        hero.may_jump = false;
        hero.poise.forced = 1;
        hero.poise.spent = 0;
        hero.poise.grace = 0;
        hero.poise.ladder = 0;
    }
}
