//! The main way through a generated level, piece by piece from the left.

use super::sketch::{Sketch, WIDTH};

const HIGHEST: i32 = 12;
/// The widest gap that a running jump crosses, by how much higher its far side is, from -4 on.
const WIDEST_GAP: [i32; 9] = [11, 11, 10, 10, 10, 9, 8, 7, 6];

type Piece = fn(&mut Way);
const PIECES: [Piece; 15] = [
    step, step, rubble, flat, gap, gap, hops, hops, wall, pipe, cannon, stairs, step, rubble, cliff,
];

struct Way<'a> {
    sketch: &'a mut Sketch,
    height: i32,
    /// From 0 to 100: how near its limits each piece may be.
    daring: i32,
    /// Whether floors are thin, and of which symbol.
    thin: Option<u8>,
}

pub fn lay(sketch: &mut Sketch) {
    // Each level favours a few pieces, so that long runs of one kind occur.
    let count = sketch.any(2..=8);
    let pieces: Vec<_> = (0..count).map(|_| sketch.one_of(&PIECES)).collect();
    let mut way = Way {
        height: sketch.few(1..=7),
        daring: sketch.few(20..=110).min(100),
        thin: sketch.one_of(&[None, None, None, Some(b'%'), Some(b'%'), Some(b'S')]),
        sketch,
    };
    // Without a floor at the start, the player drops in from above.
    if way.sketch.chance(6) {
        let width = way.sketch.few(1..=4);
        way.pit(width);
    }
    let length = way.sketch.any(1..=6);
    way.floor(length);
    while way.x() < WIDTH {
        way.sketch.one_of(&pieces)(&mut way);
        if way.sketch.chance(110 - way.daring) {
            let length = way.sketch.few(1..=7);
            way.floor(length);
        }
    }
}

impl Way<'_> {
    fn x(&self) -> i32 {
        self.sketch.heights.len() as i32
    }

    fn floor(&mut self, length: i32) {
        for _ in 0..length {
            let (x, top) = (self.x(), self.height - 1);
            match self.thin {
                Some(symbol) => self.sketch.put(x, top, symbol),
                None => (0..=top).for_each(|y| self.sketch.put(x, y, b'X')),
            }
            self.sketch.heights.push(self.height);
        }
    }

    fn pit(&mut self, width: i32) {
        self.sketch.heights.extend((0..width).map(|_| 0));
    }

    /// Columns of a symbol that stand on the floor.
    fn tower(&mut self, width: i32, height: i32, symbol: u8) {
        for _ in 0..width {
            let (x, foot) = (self.x(), self.height);
            self.floor(1);
            (foot..foot + height).for_each(|y| self.sketch.put(x, y, symbol));
            self.sketch.heights[x as usize] += height;
        }
    }

    /// Changes the height by up to so much, more often downward the higher it is.
    fn shift(&mut self, most: i32) -> i32 {
        let before = self.height;
        let change = self.sketch.any(-most - before / 3..=most.min(4));
        self.height = (before + change).clamp(1, HIGHEST);
        self.height - before
    }

    /// A pit that can be jumped, if there is room for the run-up that it needs.
    fn leap(&mut self) {
        let heights = self.sketch.heights.iter().rev().take(5);
        let run_up = heights.take_while(|&&height| height == self.height).count() as i32;
        let most = self.sketch.one_of(&[0, 0, 2, 4]);
        let rise = self.shift(most).max(-4);
        let widest = WIDEST_GAP[(rise + 4) as usize] - [3, 3, 2, 1, 1, 0][run_up as usize];
        let width = self
            .sketch
            .any(1..=(widest * (self.daring + 10) / 100).min(widest));
        self.pit(width);
    }
}

fn flat(way: &mut Way) {
    let length = way.sketch.any(4..=14);
    way.floor(length);
}

fn gap(way: &mut Way) {
    way.leap();
    let length = way.sketch.any(1..=7);
    way.floor(length);
}

fn hops(way: &mut Way) {
    let thin = way.thin;
    way.thin = way.sketch.one_of(&[None, Some(b'%'), Some(b'#'), thin]);
    for _ in 0..way.sketch.any(1..=4) {
        way.leap();
        let length = way.sketch.few(1..=5);
        way.floor(length);
    }
    way.thin = thin;
}

fn wall(way: &mut Way) {
    let (width, height) = (way.sketch.few(1..=4), way.sketch.any(1..=4));
    way.tower(width, height, b'#');
}

fn pipe(way: &mut Way) {
    let (height, symbol) = (way.sketch.any(2..=4), way.sketch.one_of(b"tTT"));
    way.tower(2, height, symbol);
    let length = way.sketch.any(0..=4);
    way.floor(length);
}

fn cannon(way: &mut Way) {
    let (before, height) = (way.sketch.any(0..=6), way.sketch.few(1..=4));
    way.floor(before);
    way.tower(1, height, b'*');
}

fn stairs(way: &mut Way) {
    let steps = way.sketch.any(2..=7).min(HIGHEST + 1 - way.height);
    (1..=steps).for_each(|height| way.tower(1, height, b'#'));
    let (top, gap) = (
        way.sketch.any(0..=2),
        way.sketch.any(-2..=2 + way.daring / 20),
    );
    way.tower(top, steps, b'#');
    way.pit(gap);
    if way.sketch.chance(50) {
        (1..=steps)
            .rev()
            .for_each(|height| way.tower(1, height, b'#'));
    }
    way.floor(1);
}

fn step(way: &mut Way) {
    way.shift(4);
    let length = way.sketch.any(1..=6);
    way.floor(length);
}

/// Narrow floors, posts and holes in any order.
fn rubble(way: &mut Way) {
    let (holes, posts) = (way.sketch.any(0..=35), way.sketch.any(0..=55));
    for _ in 0..way.sketch.any(4..=14) {
        let width = way.sketch.few(1..=3);
        if way.sketch.chance(holes) {
            way.pit(width);
        } else {
            let height = way.sketch.any(1..=5) * i32::from(way.sketch.chance(posts));
            way.tower(width, height, b'#');
        }
    }
    way.floor(1);
}

/// A wall too high for one jump, with a ledge somewhere before it.
fn cliff(way: &mut Way) {
    let (approach, rise) = (way.sketch.any(2..=9), way.sketch.any(5..=8));
    way.floor(approach);
    let (back, length) = (way.sketch.any(1..=9), way.sketch.few(1..=5));
    let ledge = way.height + way.sketch.any(rise - 5..=3);
    let (symbol, x) = (way.sketch.one_of(b"%S#C"), way.x() - back);
    (x - length + 1..=x).for_each(|x| way.sketch.add(x, ledge, symbol));
    let width = way.sketch.any(1..=4);
    way.tower(width, rise, b'#');
    if way.sketch.chance(30) {
        way.height = (way.height + rise).min(HIGHEST);
    }
    way.floor(1);
}
