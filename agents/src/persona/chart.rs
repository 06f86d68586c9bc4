//! What an agent has seen of a dungeon, and the ways through that.
//!
//! A body needs two cells by two. Such a square is a *spot*, named by its top left cell.

use seta_envs::dungeon::{Dungeon, Point, SPEED, Sight, TILE, Tile, WINDOW};
use std::collections::VecDeque;

const UNSEEN: u8 = u8::MAX;
/// Cells around the map, so that a window and a spot's neighbours are always on the chart.
const MARGIN: i32 = WINDOW as i32 / 2 + 2;
/// A step in fire is worth a detour of this many.
const FIRE_COST: u32 = 8;
const FAR: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ground {
    Unknown,
    Closed,
    Clear,
    Burning,
}

#[derive(Clone, Debug)]
pub(crate) struct Chart {
    size: Point,
    width: usize,
    /// By cell, the number of its tile.
    tiles: Vec<u8>,
    /// By spot.
    ground: Vec<Ground>,
    costs: Vec<u32>,
    /// The spots that the latest survey got to.
    reached: Vec<usize>,
    /// A button has just gone.
    pressed: bool,
    /// The cells of the goals, coins, food and buttons that it has seen and not seen go.
    pub things: Vec<(usize, Tile)>,
}

impl Chart {
    pub fn new(size: Point) -> Self {
        let [width, height] = size.map(|side| (side + 2 * MARGIN) as usize);
        Self {
            size,
            width,
            tiles: vec![UNSEEN; width * height],
            ground: vec![Ground::Unknown; width * height],
            costs: vec![FAR; width * height],
            reached: Vec::new(),
            pressed: false,
            things: Vec::new(),
        }
    }

    /// That of one who knows the whole map, with its doors open.
    pub fn whole(dungeon: &Dungeon) -> Self {
        let [columns, rows] = dungeon.size();
        let mut chart = Self::new([columns, rows]);
        for cell in (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row])) {
            let tile = match dungeon.tile(cell) {
                Tile::Door => Tile::Floor,
                tile => tile,
            };
            chart.learn(chart.index(cell), tile);
        }
        chart
    }

    pub fn index(&self, cell: Point) -> usize {
        let [x, y] = [0, 1].map(|axis| cell[axis].clamp(-1, self.size[axis]) + MARGIN);
        y as usize * self.width + x as usize
    }

    pub fn cell(&self, index: usize) -> Point {
        [index % self.width, index / self.width].map(|at| at as i32 - MARGIN)
    }

    /// A body covers all four cells of its spot, and at most a step's width of those before it.
    pub fn spot(&self, place: Point) -> usize {
        self.index(place.map(|at| (at + SPEED).div_euclid(TILE)))
    }

    pub fn is_solid(&self, cell: Point) -> bool {
        let number = usize::from(self.tiles[self.index(cell)]);
        Tile::ALL.get(number).is_some_and(|tile| tile.is_solid())
    }

    /// Takes in the window, and says whether a thing came or went or a door opened.
    pub fn absorb(&mut self, sight: Sight) -> bool {
        let news = self.copy(sight);
        if std::mem::take(&mut self.pressed) {
            // Any door may have opened, so those out of view are worth another look.
            for index in 0..self.tiles.len() {
                if self.tiles[index] == Tile::Door as u8 {
                    self.tiles[index] = UNSEEN;
                    for spot in self.spots_on(index) {
                        self.ground[spot] = self.judge(spot);
                    }
                }
            }
            self.copy(sight);
        }
        news
    }

    fn copy(&mut self, sight: Sight) -> bool {
        let half = WINDOW / 2;
        let middle = self.index(sight.corner().map(|at| at + half as i32));
        let mut news = false;
        for (row, seen) in sight.rows().iter().enumerate() {
            let first = middle + row * self.width - half * (self.width + 1);
            let known = &self.tiles[first..first + WINDOW];
            // Without an early exit, this compiles to vector instructions.
            let pairs = known.iter().zip(seen);
            if pairs.fold(true, |same, (&old, &new)| same & (f32::from(old) == new)) {
                continue;
            }
            for (index, &number) in (first..).zip(seen) {
                if f32::from(self.tiles[index]) != number {
                    let tile = Tile::ALL.get(number as usize).unwrap_or(&Tile::Floor);
                    news |= self.learn(index, *tile);
                }
            }
        }
        news
    }

    fn learn(&mut self, index: usize, tile: Tile) -> bool {
        let changed = self.tiles[index] != UNSEEN;
        self.pressed |= self.tiles[index] == Tile::Button as u8;
        self.tiles[index] = tile as u8;
        if changed {
            self.things.retain(|thing| thing.0 != index);
        }
        let wanted = matches!(tile, Tile::Goal | Tile::Coin | Tile::Food | Tile::Button);
        if wanted {
            self.things.push((index, tile));
        }
        for spot in self.spots_on(index) {
            self.ground[spot] = match tile.is_solid() {
                true => Ground::Closed,
                false => self.judge(spot),
            };
        }
        changed || wanted
    }

    fn judge(&self, spot: usize) -> Ground {
        let under = [0, 1, self.width, self.width + 1].map(|offset| self.tiles[spot + offset]);
        let solid = |&number: &u8| Tile::ALL.get(number as usize).is_some_and(|t| t.is_solid());
        if under.iter().any(solid) {
            Ground::Closed
        } else if under.contains(&UNSEEN) {
            Ground::Unknown
        } else if under.contains(&(Tile::Fire as u8)) {
            Ground::Burning
        } else {
            Ground::Clear
        }
    }

    /// The four spots that hold a cell.
    pub fn spots_on(&self, cell: usize) -> [usize; 4] {
        [0, 1, self.width, self.width + 1].map(|offset| cell - offset)
    }

    pub fn neighbours(&self, spot: usize) -> [usize; 4] {
        [spot + self.width, spot - self.width, spot + 1, spot - 1]
    }

    /// Finds the cost of the way from here to each spot, over those whose cells are allowed.
    pub fn survey(&mut self, from: usize, is_allowed: impl Fn(Point) -> bool) {
        for spot in self.reached.drain(..) {
            self.costs[spot] = FAR;
        }
        self.costs[from] = 0;
        self.reached.push(from);
        // Breadth first. Only beyond fire is a spot met again at a lower cost.
        let mut queue = VecDeque::from([from]);
        while let Some(spot) = queue.pop_front() {
            for next in self.neighbours(spot) {
                let cost = match self.ground[next] {
                    Ground::Clear => self.costs[spot] + 1,
                    Ground::Burning => self.costs[spot] + FIRE_COST,
                    Ground::Unknown | Ground::Closed => continue,
                };
                if cost < self.costs[next] && is_allowed(self.cell(next)) {
                    if self.costs[next] == FAR {
                        self.reached.push(next);
                    }
                    self.costs[next] = cost;
                    queue.push_back(next);
                }
            }
        }
    }

    /// In steps of a cell, if there is a known way.
    pub fn cost(&self, spot: usize) -> Option<f32> {
        (self.costs[spot] != FAR).then(|| self.costs[spot] as f32)
    }

    /// The spots within reach beyond which the way may go on.
    pub fn frontier(&self) -> impl Iterator<Item = usize> {
        let open = |&next: &usize| self.ground[next] == Ground::Unknown;
        let spots = self.reached.iter().copied();
        spots.filter(move |&spot| self.neighbours(spot).iter().any(open))
    }

    /// A cheapest way, from its end back to its first step. It has few turns, as people's have.
    pub fn way_to(&self, mut spot: usize, way: &mut Vec<usize>) {
        way.clear();
        let mut side = 0;
        while self.costs[spot] > 0 {
            way.push(spot);
            let around = self.neighbours(spot);
            let cheapest = (0..4).min_by_key(|&other| (self.costs[around[other]], other != side));
            side = cheapest.unwrap_or(side);
            spot = around[side];
        }
    }
}
