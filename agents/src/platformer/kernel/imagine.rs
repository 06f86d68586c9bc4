//! The world in a player's head: the walls, itself, and the few enemies that it has in view.
//! Nothing enters it from off screen, and enemies do not meet each other.

#[cfg(feature = "gpu")]
use cubecl::prelude::*;
use seta_core::random::{bell, draw};
use seta_envs::platformer::sim::hero::*;
use seta_envs::platformer::sim::layout::*;
use seta_envs::platformer::sim::sprite::*;
use seta_envs::platformer::sim::{camera, is_stomp, touches};

/// How many enemies it can attend to, and how many ticks of their future it can keep.
const ATTENTION: usize = 5;
pub const HORIZON: i32 = 64;
/// It minds a volley from this many ticks before.
const FORESIGHT: i32 = 40;
/// A misjudged enemy is off by the error in its speed over this many ticks.
const DRIFT_TICKS: i32 = 8;

/// The scratch words: the count of enemies, the ticks foreseen so far, the tick from which on it
/// foresees nothing, and imagined steps.
pub const ENEMIES: usize = 0;
const FORESEEN: usize = 1;
pub const UNTIL: usize = 2;
pub const IMAGINED: usize = 3;
/// Then for each enemy its sprite, its reach, its height, whether it can be stomped, and the tick
/// from which it is there.
const SEEN: usize = 4;
const PER_ENEMY: usize = Sprite::WORDS + 4;
/// Then a ring, by tick, of each enemy's x and y.
const FUTURE: usize = SEEN + ATTENTION * PER_ENEMY;
pub const SCRATCH: usize = FUTURE + HORIZON as usize * ATTENTION * 2;

/// A normal error with a deviation of `share` 1,024ths of `length`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn misjudge(length: i32, share: i32, bits: u32) -> i32 {
    ((((length >> 8) * share.min(4096)) >> 6) * bell(bits)) >> 4
}

/// Takes in the nearest enemies on screen, and the shots that the cannons' rhythm announces.
/// `blur` is the deviation of its guess of a speed, in 1,024ths.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn perceive(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    scratch: &mut [i32],
    blur: i32,
    key: u32,
    epoch: i32,
) {
    scratch[ENEMIES] = 0;
    scratch[FORESEEN] = 0;
    scratch[IMAGINED] = 0;
    // Half of a sprite shows when its middle is half a tile off screen.
    let left = camera(state[at::X], rules.view_x, rules.columns) - (TILE >> 1);
    let right = left + rules.view_x + TILE;
    for index in 0..state[at::SPRITES] {
        let mut sprite = load_sprite(state, slot(rules, index));
        if sprite.kind != NONE && sprite.facing != 0 && sprite.x > left && sprite.x < right {
            let kind = kind_of(stage, rules, sprite.kind);
            if kind.role <= role::SHELL {
                let source = load_spawn(stage, sprite.origin.max(0) as usize);
                let ticks = misjudge(
                    DRIFT_TICKS * PX,
                    blur,
                    draw(key, epoch, 16 + (source.column & 63) as u32),
                );
                if sprite.leeway < 0 {
                    sprite.timer += (ticks + (PX >> 1)) >> PX_BITS;
                } else {
                    sprite.x += ((ticks >> 8) * (kind.speed >> 6)).clamp(-TILE, TILE);
                    unsettle(&mut sprite);
                }
                attend(stage, rules, state, scratch, &sprite, 0);
            }
        }
    }

    if state[at::FUSE] < FORESIGHT {
        let ticks = misjudge(DRIFT_TICKS * PX, blur, draw(key, epoch, 15));
        let due = state[at::FUSE] - 1 + ((ticks + (PX >> 1)) >> PX_BITS);
        let mut origin = stage[(rules.spawns + (left >> TILE_BITS).max(0)) as usize];
        while origin
            < stage[(rules.spawns + ((right >> TILE_BITS) + 1).min(rules.columns)) as usize]
        {
            let source = load_spawn(stage, origin as usize);
            let x = source.column * TILE + (TILE >> 1);
            // A cannon that is near may have been passed by then.
            let sides = source.cannon * (1 + bit((x - state[at::X]).abs() < 6 * TILE));
            for side in 0..sides {
                let facing = 1 - 2 * (bit(x > state[at::X]) ^ side);
                let y = source.row * TILE + 15 * PX;
                let shot = new_sprite(
                    stage,
                    rules,
                    source.kind,
                    x + facing * (TILE >> 1),
                    y,
                    facing,
                );
                attend(stage, rules, state, scratch, &shot, due);
            }
            origin += Spawn::WORDS as i32;
        }
    }
}

/// With its attention full, a nearer enemy pushes out the furthest.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
fn attend(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    scratch: &mut [i32],
    sprite: &Sprite,
    from: i32,
) {
    let count = scratch[ENEMIES];
    let mut place = count;
    if count == ATTENTION as i32 {
        let mut furthest = distance(rules, state, sprite);
        for other in 0..count {
            let rival = load_sprite(&*scratch, SEEN + other as usize * PER_ENEMY);
            if distance(rules, state, &rival) > furthest {
                furthest = distance(rules, state, &rival);
                place = other;
            }
        }
    } else {
        scratch[ENEMIES] = count + 1;
    }
    if place < ATTENTION as i32 {
        let kind = kind_of(stage, rules, sprite.kind);
        let own = SEEN + place as usize * PER_ENEMY;
        store_sprite(scratch, own, sprite);
        scratch[own + Sprite::WORDS] = kind.reach;
        scratch[own + Sprite::WORDS + 1] = kind.height;
        scratch[own + Sprite::WORDS + 2] = kind.stompable;
        scratch[own + Sprite::WORDS + 3] = from;
    }
}

/// An enemy as far on as it has been imagined.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn enemy_of(scratch: &[i32], index: i32) -> Sprite {
    load_sprite(scratch, SEEN + index_of(index) * PER_ENEMY)
}

/// The tick from which an enemy is there.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn arrival_of(scratch: &[i32], index: i32) -> i32 {
    scratch[SEEN + index_of(index) * PER_ENEMY + Sprite::WORDS + 3]
}

/// How far off an enemy feels: what is behind the player counts double.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn distance(rules: &Rules, state: &[i32], sprite: &Sprite) -> i32 {
    let dx = (sprite.x - state[at::X]) * state[at::FACING].max(1 - 2 * bit(rules.field != 0));
    dx.max(dx * -2i32) + (sprite.y - state[at::Y]).abs()
}

/// An imagined player, and the enemies that it has stomped, one bit each.
#[cfg_attr(feature = "gpu", derive(CubeType))]
pub struct Dream {
    pub hero: Hero,
    pub stomped: i32,
    /// The least sideways distance that it has had from an enemy at about its height.
    pub clearance: i32,
    /// Ticks on the ground in a row.
    pub grounded: i32,
    /// Ticks since the observation.
    pub time: i32,
}

/// Plays one tick in the head, and says whether an enemy hits. See [`move_hero`] for `feeling`.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn imagine(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    scratch: &mut [i32],
    dream: &mut Dream,
    held: i32,
    feeling: bool,
) -> bool {
    move_hero(stage, rules, state, &mut dream.hero, held, feeling);
    let mut hit = false;
    let enemies = scratch[ENEMIES];
    if enemies > 0 && dream.time < scratch[UNTIL] {
        let now = future(stage, rules, state, scratch, dream.time);
        for index in 0..enemies {
            let enemy = phantom(&*scratch, now, index);
            let (x, y, height) = (enemy.x, enemy.y, enemy.height);
            let gap = (dream.hero.body.x - x).abs() - enemy.reach;
            if (dream.hero.body.y - y).abs() < 5 * TILE {
                dream.clearance = dream.clearance.min(gap);
            }
            if gap < 0
                && touches(&dream.hero, x, y, enemy.reach, height)
                && (dream.stomped >> index) & 1 == 0
            {
                if enemy.stompable != 0 && is_stomp(&dream.hero, y) {
                    bounce(stage, rules, state, &mut dream.hero, y - (height >> 1));
                    dream.stomped |= 1i32 << index;
                } else {
                    hit = true;
                }
            }
        }
    }
    dream.grounded = (dream.grounded + 1) * bit(dream.hero.ground);
    dream.time += 1;
    hit
}

/// An enemy at one imagined tick.
#[cfg_attr(feature = "gpu", derive(CubeType))]
pub struct Phantom {
    pub x: i32,
    pub y: i32,
    pub reach: i32,
    pub height: i32,
    pub stompable: i32,
}

/// Where the enemies' places after a tick before [`UNTIL`] are kept.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn future(
    stage: &[i32],
    rules: &Rules,
    state: &[i32],
    scratch: &mut [i32],
    time: i32,
) -> usize {
    if scratch[FORESEEN] <= time {
        catch_up(stage, rules, state, scratch, time);
    }
    future_at(time)
}

/// Inlined, this loop would slow the planner's own by a fifth.
#[cfg_attr(feature = "gpu", cube)]
#[inline(never)]
fn catch_up(stage: &[i32], rules: &Rules, state: &[i32], scratch: &mut [i32], time: i32) {
    while scratch[FORESEEN] <= time {
        foresee(stage, rules, state, scratch);
    }
}

#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn future_at(time: i32) -> usize {
    FUTURE + (time & (HORIZON - 1)) as usize * ATTENTION * 2
}

/// `now` comes from [`future`].
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
pub fn phantom(scratch: &[i32], now: usize, index: i32) -> Phantom {
    let traits = SEEN + index_of(index) * PER_ENEMY + Sprite::WORDS;
    Phantom {
        x: scratch[now + 2 * index_of(index)],
        y: scratch[now + 2 * index_of(index) + 1],
        reach: scratch[traits],
        height: scratch[traits + 1],
        stompable: scratch[traits + 2],
    }
}

/// Moves the enemies one more tick. They ignore the player, so all plans share their future.
#[cfg_attr(feature = "gpu", cube)]
#[inline(always)]
fn foresee(stage: &[i32], rules: &Rules, state: &[i32], scratch: &mut [i32]) {
    let now = future_at(scratch[FORESEEN]);
    for index in 0..scratch[ENEMIES] {
        let own = SEEN + index as usize * PER_ENEMY;
        let there = scratch[FORESEEN] >= arrival_of(&*scratch, index);
        if there && !drift(stage, rules, scratch, own, state[at::X]) {
            let mut sprite = load_sprite(&*scratch, own);
            walk(stage, rules, state, &mut sprite);
            store_sprite(scratch, own, &sprite);
        }
        let sprite = load_sprite(&*scratch, own);
        scratch[now + 2 * index as usize] = if there {
            sprite.x
        } else {
            variable(-64 * TILE)
        };
        scratch[now + 2 * index as usize + 1] = sprite.y;
    }
    scratch[FORESEEN] += 1;
}
