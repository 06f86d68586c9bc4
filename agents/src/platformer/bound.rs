//! The proof behind `unsolvable`: a bound on where the player can ever be.
//!
//! It errs only toward reaching more. Every jump is the highest and the widest at once, from the
//! far edge of its tile, and passes through any gap that connects. Every place that a sprite
//! might get to is a springboard, every hidden block is both there and not, and bricks give way
//! if the level holds anything that might break them.

use super::moves::lifts;
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::*;

/// Cell visits after which the proof is given up.
const BUDGET: usize = 40_000_000;
/// Rows above the level that are kept apart. All that is higher counts as the highest of them.
const SKY: i32 = 2;

/// False only if no inputs at all clear the level.
pub(super) fn may_reach_exit(stage: &Stage) -> bool {
    let (rules, feel, start) = (&stage.rules, stage.feel(), stage.start());
    if rules.field != 0
        && progress_at(stage.words(), rules, start[at::X], start[at::Y], 0) == ASTRAY
    {
        return false;
    }
    // With any of these, only walls and doors prove anything.
    let tricks = feel.air_jumps + feel.wall_lift + feel.dash_speed + feel.lift_count;
    let footholds = feature::SURFACE | feature::LADDER | feature::SPRING;
    let has_foothold = |x| {
        (0..rules.rows)
            .any(|y| features_near(stage.words(), rules, x * TILE, y * TILE) & footholds != 0)
    };
    let is_beyond = tricks > 0 || rules.half_width >= TILE / 2 || stage.has_tracked_enemies();
    is_beyond
        || (0..rules.columns).any(has_foothold)
        || Bound::new(stage).player_reaches_exit().unwrap_or(true)
}

/// For each distance in columns from a take-off, how many rows higher one can be there at most.
/// It ends where one must be below the level.
struct Envelope(Vec<i32>);

impl Envelope {
    /// `lifts` are the heights gained on each tick while a button or a hop drives the body up.
    fn new(rules: &Rules, speed: i32, lifts: &[i32], drag: i32, gravity: i32) -> Self {
        let mut heights = vec![0i64];
        let mut vy = 0;
        let bottom = -i64::from(rules.rows + SKY + 2) * i64::from(TILE);
        for tick in 0..=rules.time_limit as usize {
            vy = lifts.get(tick).map_or(vy, |lift| vy.min(-lift));
            heights.push(heights[tick] - i64::from(vy));
            vy = (dragged(vy, drag) + gravity).min(TOP_SPEED);
            if heights[tick] < bottom {
                break;
            }
        }
        // The body may be slower, so what it can reach later it can reach here.
        for tick in (1..heights.len()).rev() {
            heights[tick - 1] = heights[tick - 1].max(heights[tick]);
        }
        // A tile of slack for the widths of cells and one for the body, and two ticks for leaving
        // the ground and for a late stomp.
        let rows = (0..=i64::from(rules.columns)).map_while(|columns| {
            let ticks = (columns - 2).max(0) * i64::from(TILE) / i64::from(speed.max(1));
            let height = heights.get((ticks as usize).saturating_sub(2))?;
            Some(((height + i64::from(2 * PX)) >> TILE_BITS) as i32)
        });
        Self(rows.collect())
    }

    fn raised(&self, rows: i32) -> Self {
        Self(self.0.iter().map(|rise| rise + rows).collect())
    }
}

struct Bound<'a> {
    stage: &'a Stage,
    bricks_break: bool,
    visits: usize,
    /// For each cell, the last flight that came by.
    stamps: Vec<usize>,
    flights: usize,
}

impl<'a> Bound<'a> {
    fn new(stage: &'a Stage) -> Self {
        let rules = &stage.rules;
        let has_power = |x| (0..rules.rows).any(|y| stage.cell(x, y) & cell::GIVES_POWER != 0);
        let has_shell = |spawn: Spawn| forms(stage, spawn.kind).any(|k| k.role != role::ENEMY);
        Self {
            stage,
            bricks_break: (0..rules.columns).any(has_power) || stage.spawns().any(has_shell),
            visits: 0,
            stamps: vec![0; (rules.columns * (rules.rows + SKY + 3)) as usize],
            flights: 0,
        }
    }

    fn player_reaches_exit(&mut self) -> Option<bool> {
        let rules = self.stage.rules;
        let envelope = |first: &[i32], lift: i32| {
            let lifts: Vec<_> = first.iter().copied().chain(lifts(&rules, lift)).collect();
            // Speeds are greatest before the drag.
            let speed = rules.top_run + rules.run * bit(rules.drag_x > 0) + PX / 16;
            Envelope::new(&rules, speed, &lifts, rules.drag_y, rules.gravity)
        };
        // Coyote time is as good as a floor that goes on.
        let mut take_off = vec![0; self.stage.feel().coyote as usize];
        take_off.push(rules.launch);
        let jump = envelope(&take_off, rules.lift);
        // A bounce may start at the top of its cell.
        let bounce = envelope(&[], rules.bounce).raised(1);
        let springs = self.springboards()?;

        let start = self.stage.start();
        let mut reached = vec![false; self.stamps.len()];
        let mut takeoffs = vec![(start[at::X] >> TILE_BITS, start[at::Y] >> TILE_BITS, &jump)];
        while let Some((x, y, envelope)) = takeoffs.pop() {
            for (x, y) in self.fly(x, y, envelope)? {
                let tall = rules.large_height >> TILE_BITS;
                let mut touched =
                    (x - 1..=x + 1).flat_map(|x| (y - tall - 1..=y).map(move |y| [x, y]));
                if x * TILE >= rules.exit
                    || (rules.exit == i32::MAX && touched.any(|cell| self.stage.is_exit(cell)))
                {
                    return Some(true);
                }
                let index = self.index(x, y);
                if !std::mem::replace(&mut reached[index], true) {
                    takeoffs.extend(self.is_floor(x, y).then_some((x, y, &jump)));
                    takeoffs.extend(springs[index].then_some((x, y, &bounce)));
                }
            }
        }
        Some(false)
    }

    /// The cells in which the player's feet might stomp something.
    fn springboards(&mut self) -> Option<Vec<bool>> {
        let (stage, rules) = (self.stage, self.stage.rules);
        let mut springs = vec![false; self.stamps.len()];
        let mut kinds: Vec<_> = stage.spawns().map(|spawn| spawn.kind).collect();
        kinds.sort_unstable();
        kinds.dedup();
        for number in kinds {
            let kind = kind_of(stage.words(), &rules, number);
            if kind.stompable == 0 {
                continue;
            }
            let own = stage.spawns().filter(|spawn| spawn.kind == number);
            let starts: Vec<_> = own.map(|spawn| (spawn.column, spawn.row)).collect();
            let is_plain =
                |k: Kind| k.hop == 0 && k.pop <= 0 && k.wait == 0 && k.role == role::ENEMY;
            let changes = kind.stomped_into >= 0;
            let places = if kind.motion == motion::WALKER && is_plain(kind) && !changes {
                let fall = Envelope::new(&rules, kind.speed, &[], kind.drag_y, kind.gravity);
                self.roam(starts, &fall)?
            } else if kind.motion == motion::FLIER && !changes {
                let row = |(_, y)| (0..rules.columns).map(move |x| (x, y));
                let mut rows = starts;
                rows.sort_by_key(|&(_, y)| y);
                rows.dedup_by_key(|&mut (_, y)| y);
                rows.into_iter().flat_map(row).collect()
            } else if forms(stage, number).all(|k| k.motion == motion::WALKER) {
                // Hops, kicks and stomps in mid-air: anywhere that connects.
                let anywhere = Envelope(vec![rules.rows + SKY; rules.columns as usize]);
                self.fly_from_all(starts, &anywhere)?
            } else {
                return None;
            };
            let tall = forms(stage, number).map(|k| k.height).max()?;
            let wide = forms(stage, number).map(|k| k.reach).max()?;
            for (x, y) in places {
                for dx in -1 - (wide >> TILE_BITS)..=1 + (wide >> TILE_BITS) {
                    for dy in 0..=1 + (tall >> TILE_BITS) {
                        springs[self.index(x + dx, y - dy)] = true;
                    }
                }
            }
        }
        Some(springs)
    }

    /// Every cell that a walker from these cells can get to.
    fn roam(&mut self, mut takeoffs: Vec<(i32, i32)>, fall: &Envelope) -> Option<Vec<(i32, i32)>> {
        let mut reached = vec![false; self.stamps.len()];
        let mut places = Vec::new();
        while let Some((x, y)) = takeoffs.pop() {
            for (x, y) in self.fly(x, y, fall)? {
                if !std::mem::replace(&mut reached[self.index(x, y)], true) {
                    places.push((x, y));
                    takeoffs.extend(self.is_floor(x, y).then_some((x, y)));
                }
            }
        }
        Some(places)
    }

    /// The union of unbounded flights, of which one in each connected region is enough.
    fn fly_from_all(
        &mut self,
        starts: Vec<(i32, i32)>,
        envelope: &Envelope,
    ) -> Option<Vec<(i32, i32)>> {
        let before = self.flights;
        let mut places = Vec::new();
        for (x, y) in starts {
            if self.stamps[self.index(x, y)] <= before {
                places.extend(self.fly(x, y, envelope)?);
            }
        }
        Some(places)
    }

    /// The open cells under an envelope that connect with its take-off; `None` past the budget.
    fn fly(&mut self, from_x: i32, from_y: i32, envelope: &Envelope) -> Option<Vec<(i32, i32)>> {
        let rules = self.stage.rules;
        self.flights += 1;
        // From the top row, which stands for any height, nothing is out of reach.
        let unbounded = from_y <= -SKY;
        let mut cells = vec![(from_x, from_y.max(-SKY))];
        let mut next = 0;
        while let Some(&(x, y)) = cells.get(next) {
            next += 1;
            for (x, y) in [(x - 1, y), (x, y - 1), (x, y + 1), (x + 1, y)] {
                let rise = envelope.0.get(x.abs_diff(from_x) as usize);
                let inside = (0..rules.columns).contains(&x) && (-SKY..rules.rows + 3).contains(&y);
                let under = unbounded || rise.is_some_and(|rise| from_y - y <= *rise);
                if inside && under && self.is_open(x, y) {
                    let index = self.index(x, y);
                    if std::mem::replace(&mut self.stamps[index], self.flights) != self.flights {
                        cells.push((x, y));
                    }
                }
            }
        }
        self.visits += cells.len();
        (self.visits < BUDGET).then_some(cells)
    }

    fn is_open(&self, x: i32, y: i32) -> bool {
        let bits = self.stage.cell(x, y);
        bits & cell::STOPS_SIDE == 0 || (self.bricks_break && bits & cell::BRICK != 0)
    }

    /// Whether something might stand in this cell, if only by a corner. A platform can catch a
    /// corner from within its own row too.
    fn is_floor(&self, x: i32, y: i32) -> bool {
        let holds = |x: i32| {
            let platform = self.stage.cell(x, y) == cell::STOPS_FALL;
            let below = self.stage.cell(x, y + 1) & (cell::STOPS_FALL | cell::STOPS_RISE) != 0;
            platform || (below && self.is_open(x, y))
        };
        holds(x) || holds(x - 1) || holds(x + 1)
    }

    fn index(&self, x: i32, y: i32) -> usize {
        let rules = &self.stage.rules;
        let row = y.clamp(-SKY, rules.rows + 2) + SKY;
        (x.clamp(0, rules.columns - 1) * (rules.rows + SKY + 3) + row) as usize
    }
}

/// A kind of sprite, and all that stomps can turn it into.
fn forms(stage: &Stage, number: i32) -> impl Iterator<Item = Kind> {
    let kind = |number: i32| (number >= 0).then(|| kind_of(stage.words(), &stage.rules, number));
    // The chain may run in a circle, which the most kinds that a physics can have will cover.
    std::iter::successors(kind(number), move |form| kind(form.stomped_into)).take(128)
}
