//! The places at which the planner is ready for a new move: on floors, ladders and walls.

use super::kernel::{SPEEDS, site_index};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::body::body;
use seta_envs::platformer::sim::hero::Hero;
use seta_envs::platformer::sim::layout::*;
use seta_envs::platformer::sim::surface::surface;

pub(super) struct Sites {
    /// From left to right.
    pub all: Vec<Site>,
    /// For each half column and row, the first node of the site that stands for it, or -1.
    pub index: Vec<i32>,
}

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub x: i32,
    pub y: i32,
    pub footing: Footing,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Footing {
    Floor,
    Ladder,
    /// On this side of the player: -1 or 1.
    Wall(i32),
}

impl Sites {
    pub fn of(stage: &Stage) -> Self {
        let rules = &stage.rules;
        let mut index = vec![-1; ((2 * rules.columns + 1) * (rules.rows + 1)) as usize];
        // Whether an entry of the index is that of a site's own place.
        let mut claimed = vec![false; index.len()];
        let mut all: Vec<Site> = Vec::new();
        let last = rules.exit.min(rules.columns * TILE - 1);
        for x in (0..=last).step_by(TILE as usize / 2) {
            for site in (-1..rules.rows).filter_map(|row| Site::at(stage, x, row)) {
                let first = all.len() as i32 * SPEEDS;
                // It stands for its neighbours too, unless they are sites themselves. A slope
                // leads through the rows above and below.
                let uneven = bit(site.y & (TILE - 1) != TILE - PX || has_surface(stage, x, site.y));
                for dy in -uneven..=uneven {
                    for dx in [-TILE / 2, 0, TILE / 2] {
                        let place =
                            site_index(rules, (x + dx).max(0), site.y + dy * TILE / 2) as usize;
                        let is_own = dx == 0 && dy == 0;
                        let on_wall = |first: i32| {
                            matches!(all[(first / SPEEDS) as usize].footing, Footing::Wall(_))
                        };
                        if is_own
                            || index[place] < 0
                            || (!claimed[place] && index[place] != first && on_wall(index[place]))
                        {
                            index[place] = first;
                            claimed[place] |= is_own;
                        }
                    }
                }
                all.push(site);
            }
        }
        Self { all, index }
    }
}

fn has_surface(stage: &Stage, x: i32, y: i32) -> bool {
    let near = |y: i32| features_near(stage.words(), &stage.rules, x, y);
    (near(y) | near(y + TILE)) & (feature::SURFACE | feature::ONE_WAY) == feature::SURFACE
}

impl Site {
    fn at(stage: &Stage, x: i32, row: i32) -> Option<Self> {
        let (rules, words) = (&stage.rules, stage.words());
        let columns =
            |x: i32| (x - rules.half_width) >> TILE_BITS..=(x + rules.half_width) >> TILE_BITS;
        let any = |x: i32, row: i32, bits: i32| {
            columns(x).any(|column| stage.cell(column, row) & bits != 0)
        };
        let fits = |&Self { x, y, .. }: &Self| {
            !((y - rules.height) >> TILE_BITS..=y >> TILE_BITS)
                .any(|row| any(x, row, cell::STOPS_SIDE))
        };
        let site = |x: i32, y: i32, footing: Footing| Some(Self { x, y, footing }).filter(fits);

        let bottom = row * TILE + 15 * PX;
        if features_near(words, rules, x, bottom) & feature::NEAR_SURFACE != 0 {
            let (left, right) = (x - rules.half_width, x + rules.half_width);
            // A door may be open, and then is no floor.
            let y = surface(
                words,
                rules,
                left,
                right,
                row * TILE,
                bottom + PX,
                feature::COLOURS,
            );
            if y <= bottom {
                return site(x, y, Footing::Floor).filter(|_| y >> TILE_BITS == row);
            }
        }
        if any(x, row + 1, cell::STOPS_FALL)
            && let Some(site) = site(x, bottom, Footing::Floor)
        {
            return Some(site);
        }
        if x & (TILE - 1) != 0 && features_near(words, rules, x, bottom) & feature::LADDER != 0 {
            return site(x, bottom, Footing::Ladder);
        }
        let against = |side: i32| {
            let edge = ((x + side * rules.half_width + TILE / 2) >> TILE_BITS) * TILE;
            let there = edge - side * rules.half_width - PX * bit(side > 0);
            let column = (edge >> TILE_BITS) - bit(side < 0);
            let is_wall = stage.cell(column, (bottom - rules.height / 2) >> TILE_BITS)
                & cell::STOPS_SIDE
                != 0;
            let is_here = site_index(rules, there.max(0), bottom) == site_index(rules, x, bottom);
            site(there, bottom, Footing::Wall(side)).filter(|_| is_wall && is_here)
        };
        (stage.feel().wall_lift != 0).then(|| against(1).or_else(|| against(-1)))?
    }

    pub fn hero(&self, rules: &Rules, vx: i32, keys: i32) -> Hero {
        let wall = match self.footing {
            Footing::Wall(side) => side,
            _ => 0,
        };
        Hero {
            body: body(self.x, self.y, rules.half_width, rules.height),
            vx,
            vy: rules.gravity,
            jump: 0,
            ground: wall == 0,
            was_ground: wall == 0,
            may_jump: true,
            ducking: false,
            large: false,
            poise: Poise {
                facing: 1 - 2 * bit(vx < 0),
                ladder: self.x * bit(self.footing == Footing::Ladder),
                wall,
                keys,
                ..Poise::default()
            },
        }
    }
}
