//! Ghosts, who drift through walls at a player who is near, and the sword that beats them off.

use super::space::{Area, Point, TILE};

const HEALTH: i32 = 50;
/// From how far one notices the player. It then comes at a pixel a tick.
const NOTICE: f32 = 200.0;
/// How far one falls back when it has hurt the player, and when it is cut.
const RECOIL: f32 = 8.0;
const THROW: f32 = 20.0;
/// The health that the player loses in each tick of touch, and an enemy in each tick of a cut.
pub(super) const BITE: i32 = 5;
pub(super) const CUT: i32 = 10;

#[derive(Clone, Debug)]
pub(super) struct Enemy {
    place: [f32; 2],
    pub health: i32,
    pub in_view: bool,
}

/// What passed between an enemy and the player in a tick.
#[derive(Default)]
pub(super) struct Blows {
    pub bit: bool,
    pub cut: bool,
}

impl Enemy {
    pub fn new(cell: Point) -> Self {
        Self {
            place: cell.map(|at| (at * TILE) as f32),
            health: HEALTH,
            in_view: false,
        }
    }

    pub fn area(&self) -> Area {
        Area::body(self.place.map(|at| at as i32))
    }

    pub fn step(&mut self, player: Point, blade: Option<Area>) -> Blows {
        let [x, y] = [0, 1].map(|axis| player[axis] as f32 - self.place[axis]);
        let distance = (x * x + y * y).sqrt().max(1.0);
        if distance > NOTICE {
            return Blows::default();
        }
        self.approach(player, 1.0 / distance);
        let bit = self.area().meets(Area::body(player));
        if bit {
            self.approach(player, -RECOIL / distance);
        }
        let cut = blade.is_some_and(|blade| blade.meets(self.area()));
        if cut {
            self.health -= CUT;
            self.approach(player, -THROW / distance);
        }
        Blows { bit, cut }
    }

    fn approach(&mut self, player: Point, share: f32) {
        for (at, to) in self.place.iter_mut().zip(player) {
            *at += share * (to as f32 - *at);
        }
    }
}

/// The sword points one way for a few ticks, and moves with the player.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Swing {
    facing: Point,
    ticks_left: u32,
}

impl Swing {
    pub fn new(facing: Point) -> Self {
        Self {
            facing,
            ticks_left: 3,
        }
    }

    /// Where the blade is in this tick, if it is out.
    pub fn step(&mut self, player: Point) -> Option<Area> {
        self.ticks_left = self.ticks_left.checked_sub(1)?;
        let slanted = !self.facing.contains(&0);
        // The offset from the player and the length, on each axis.
        let [x, y] = self.facing.map(|way| match (way, slanted) {
            (0, _) => (12, 6),
            (1.., false) => (30, 15),
            (_, false) => (-15, 15),
            (1.., true) => (22, 15),
            (_, true) => (-8, 15),
        });
        Some(Area::new([player[0] + x.0, player[1] + y.0], [x.1, y.1]))
    }
}
