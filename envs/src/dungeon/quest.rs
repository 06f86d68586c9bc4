//! One play of a dungeon, and what a tick does to it.

use super::enemy::{BITE, CUT, Enemy, Swing};
use super::space::{Area, Point, TILE, walk};
use super::{Dungeon, Keys, Tile};
use seta_core::Ending;
use std::sync::Arc;

/// Flower Hunter's logs have three ticks for each of their eight rows a second.
pub const TICKS_A_SECOND: u32 = 24;
const TIME_LIMIT: u32 = 10 * 60 * TICKS_A_SECOND;
const FULL_HEALTH: i32 = 100;
const MEAL: i32 = 10;
/// Fire takes this much health, once in so many ticks.
const BURN: i32 = 3;
const BURN_TICKS: u32 = 6;

/// A dungeon in play. It holds no chance.
#[derive(Clone, Debug)]
pub struct Quest {
    untouched: Arc<Dungeon>,
    /// Less what has been taken and opened.
    pub(super) map: Dungeon,
    pub(super) enemies: Vec<Enemy>,
    pub(super) facing: Point,
    swing: Swing,
    next_burn: u32,
    /// What happened in the latest tick.
    pub(super) events: Vec<&'static str>,
    pub tick: u32,
    /// The player's top left corner.
    pub place: Point,
    pub health: i32,
    pub coins: u32,
    pub kills: u32,
    /// The health that enemies have lost.
    pub damage: i32,
    pub ending: Option<Ending>,
}

impl Quest {
    pub fn new(dungeon: &Dungeon) -> Self {
        Self::begin(Arc::new(dungeon.clone()))
    }

    fn begin(dungeon: Arc<Dungeon>) -> Self {
        Self {
            map: Dungeon::clone(&dungeon),
            enemies: dungeon.enemies.iter().copied().map(Enemy::new).collect(),
            facing: [1, 0],
            swing: Swing::default(),
            next_burn: 0,
            events: Vec::new(),
            tick: 0,
            place: dungeon.start.map(|at| at * TILE),
            health: FULL_HEALTH,
            coins: 0,
            kills: 0,
            damage: 0,
            ending: None,
            untouched: dungeon,
        }
    }

    pub(super) fn restart(&mut self) {
        *self = Self::begin(self.untouched.clone());
    }

    /// What a cell holds by now.
    pub fn tile(&self, cell: Point) -> Tile {
        self.map.tile(cell)
    }

    /// Plays a tick, unless the play is over.
    pub fn press(&mut self, keys: Keys) {
        self.events.clear();
        if self.ending.is_some() {
            return;
        }
        self.tick += 1;
        if keys.attack {
            self.swing = Swing::new(self.facing);
            self.events.push("attack");
        }
        if keys.way != [0, 0] {
            self.facing = keys.way;
        }
        self.place = walk(self.place, keys, |cell| self.map.tile(cell).is_solid());
        self.fight();
        let arrived = self.touch();
        self.health = self.health.max(0);
        self.ending = match (self.health, arrived, self.tick) {
            (0, ..) => Some(Ending::Failure("death".to_owned())),
            (_, true, _) => Some(Ending::Success),
            (.., TIME_LIMIT..) => Some(Ending::OutOfTime),
            _ => None,
        };
    }

    fn fight(&mut self) {
        let blade = self.swing.step(self.place);
        self.enemies.retain_mut(|enemy| {
            let blows = enemy.step(self.place, blade);
            if blows.bit {
                self.health -= BITE;
                self.events.push("hurt");
            }
            if blows.cut {
                self.damage += CUT;
            }
            if enemy.health <= 0 {
                self.kills += 1;
                self.events.push("kill");
            }
            enemy.health > 0
        });
    }

    /// Deals with all that the player touches, and says whether the goal is among it.
    fn touch(&mut self) -> bool {
        let body = Area::body(self.place);
        let mut arrived = false;
        for cell in body.cells_near() {
            let Some(index) = self.map.index(cell) else {
                continue;
            };
            let tile = self.map.tiles[index];
            if tile == Tile::Floor || !tile.area(cell).meets(body) {
                continue;
            }
            match tile {
                Tile::Goal => arrived = true,
                Tile::Coin => {
                    self.coins += 1;
                    self.take(index, "coin");
                }
                Tile::Food => {
                    self.health = (self.health + MEAL).min(FULL_HEALTH);
                    self.take(index, "food");
                }
                Tile::Fire if self.tick >= self.next_burn => {
                    self.health -= BURN;
                    self.next_burn = self.tick + BURN_TICKS;
                    self.events.push("fire");
                }
                Tile::Button => self.unlock(index),
                _ => {}
            }
        }
        arrived
    }

    fn take(&mut self, index: usize, event: &'static str) {
        self.map.tiles[index] = Tile::Floor;
        self.events.push(event);
    }

    /// The doors of a button stay open, and its like have no more use.
    fn unlock(&mut self, button: usize) {
        let Dungeon { locks, tiles, .. } = &mut self.map;
        let number = locks
            .iter()
            .find(|lock| lock.0 == button)
            .map(|lock| lock.1);
        let mut opened = false;
        for &(index, _) in locks.iter().filter(|lock| Some(lock.1) == number) {
            opened |= tiles[index] == Tile::Door;
            tiles[index] = Tile::Floor;
        }
        self.events.push("button");
        self.events.extend(opened.then_some("door"));
    }
}
