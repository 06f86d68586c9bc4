//! Levels from numbers, for a search to tune. A level is a row of challenges, each with numbers of
//! its own, so that a small change of the numbers is a small change of the level.

use super::sketch::{HEIGHT, Sketch};
use seta_core::Stream;

/// The columns that a challenge takes, on average and at most.
const USUAL_LENGTH: usize = 13;
const LONGEST: i32 = 80;
const HIGHEST: i32 = 8;

#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    /// About how many columns a level has.
    pub columns: usize,
    /// What the player's jump gets over, in tiles.
    pub jump_height: i32,
    pub jump_gap: i32,
}

type Challenge = fn(&mut Builder);
const CHALLENGES: [Challenge; 9] = [
    gap, hops, patrol, stairs, pipes, posts, cannon, bridge, terrace,
];

struct Builder {
    sketch: Sketch,
    recipe: Recipe,
    x: i32,
    height: i32,
    /// Of the challenge under way, from 0 to 1.
    daring: f64,
}

impl Recipe {
    /// How many numbers make a level: its daring, and then for each challenge its sort, and how
    /// much more or less daring it is.
    pub fn genes(&self) -> usize {
        1 + 2 * (self.columns.saturating_sub(10) / USUAL_LENGTH).max(1)
    }

    /// A level in the default legend. `genes` are from 0 to 1.
    pub fn text(&self, genes: &[f64]) -> String {
        let mut builder = Builder {
            sketch: Sketch::new(Stream::new(0), LONGEST * genes.len() as i32),
            recipe: *self,
            x: 0,
            height: 2,
            daring: 0.0,
        };
        builder.sketch.put(1, 2, b'M');
        builder.floor(7);
        for &[sort, daring] in genes[1..].as_chunks().0 {
            // The sort's last digits are the luck of the details.
            builder.sketch.follow(Stream::new(sort.to_bits()));
            builder.daring = (1.4 * genes[0] - 0.2 + 0.6 * (daring - 0.5)).clamp(0.0, 1.0);
            CHALLENGES[((sort * CHALLENGES.len() as f64) as usize).min(CHALLENGES.len() - 1)](
                &mut builder,
            );
            builder.floor(builder.by(5, 2));
        }
        builder.floor(5);
        builder.sketch.put(builder.x - 2, builder.height, b'F');
        builder.sketch.text(builder.x)
    }
}

impl Builder {
    /// Between a figure for no daring and one for all.
    fn by(&self, timid: i32, bold: i32) -> i32 {
        (f64::from(timid) + self.daring * f64::from(bold - timid)).round() as i32
    }

    fn floor(&mut self, length: i32) {
        self.tower(length, 0, b'X');
    }

    fn tower(&mut self, width: i32, height: i32, symbol: u8) {
        for x in self.x..self.x + width {
            let filling = |y| if y < self.height { b'X' } else { symbol };
            (0..self.height + height).for_each(|y| self.sketch.put(x, y, filling(y)));
        }
        self.x += width;
    }

    fn ledge(&mut self, length: i32, symbol: u8) {
        (self.x..self.x + length).for_each(|x| self.sketch.put(x, self.height - 1, symbol));
        self.x += length;
    }

    /// A pit of up to `tenths` of the longest jump, whose far side may be higher or lower.
    fn pit(&mut self, tenths: i32) {
        let most = (self.recipe.jump_height / 2).min(2);
        let change = self.sketch.any(-most..=most);
        let widest = (self.recipe.jump_gap.min(14) * tenths / 10 - change.max(0)).max(1);
        self.x += self.by(1, widest);
        self.height = (self.height + change).clamp(2, HIGHEST);
    }

    fn enemies(&mut self, count: i32, spacing: i32) {
        let kinds = &b"gkgrryGKY"[..self.by(2, 9) as usize];
        for number in 0..count {
            let kind = self.sketch.one_of(kinds);
            self.sketch
                .add(self.x - 1 - number * spacing, self.height, kind);
        }
    }

    fn wall_height(&mut self) -> i32 {
        let most = self.recipe.jump_height.clamp(1, 4);
        self.sketch.any(most / 2..=most - 1).max(1)
    }
}

fn gap(way: &mut Builder) {
    way.floor(3);
    way.pit(8);
    way.floor(2);
}

fn hops(way: &mut Builder) {
    let symbol = way.sketch.one_of(b"%%#S");
    for _ in 0..way.sketch.any(1..=3) {
        way.pit(5);
        way.ledge(way.by(5, 1), symbol);
    }
    way.pit(5);
    way.floor(1);
}

fn patrol(way: &mut Builder) {
    let (length, spacing) = (way.sketch.any(8..=11), way.sketch.any(2..=3));
    if way.sketch.chance(60) {
        let y = (way.height + 3).min(HEIGHT - 3);
        for x in way.x + 2..way.x + way.sketch.any(4..=7) {
            let block = way.sketch.one_of(b"SSSQ");
            way.sketch.put(x, y, block);
        }
    }
    way.floor(length);
    way.enemies(way.by(0, 4), spacing);
}

fn stairs(way: &mut Builder) {
    let steps = way.sketch.any(2..=4);
    (1..=steps).for_each(|height| way.tower(1, height, b'#'));
    way.tower(way.by(3, 0), steps, b'#');
    way.x += way.by(0, way.recipe.jump_gap.min(14) / 2);
    if way.sketch.chance(60) {
        (1..=steps)
            .rev()
            .for_each(|height| way.tower(1, height, b'#'));
    }
}

fn pipes(way: &mut Builder) {
    for _ in 0..way.sketch.any(1..=2) {
        let (height, planted) = (way.wall_height(), way.sketch.chance(way.by(-20, 130)));
        way.tower(
            2,
            height.max(2).min(way.recipe.jump_height.max(1)),
            if planted { b'T' } else { b't' },
        );
        way.floor(4);
        way.enemies(way.by(0, 1), 1);
    }
}

fn posts(way: &mut Builder) {
    for _ in 0..way.sketch.any(2..=3) {
        way.pit(4);
        way.floor(way.by(4, 1));
    }
}

fn cannon(way: &mut Builder) {
    way.floor(6);
    way.enemies(way.by(0, 2), 2);
    let height = way.wall_height();
    way.tower(1, height, if way.daring > 0.3 { b'*' } else { b'#' });
}

fn bridge(way: &mut Builder) {
    way.pit(4);
    let length = way.sketch.any(5..=8);
    way.ledge(length, b'%');
    for number in 0..way.by(0, 2) {
        way.sketch.add(way.x - 1 - 3 * number, way.height, b'r');
    }
    way.pit(4);
    way.floor(1);
}

fn terrace(way: &mut Builder) {
    for _ in 0..2 {
        let change = way.wall_height() * if way.height > HIGHEST / 2 { -1 } else { 1 };
        way.height = (way.height + change).clamp(2, HIGHEST);
        let length = way.sketch.any(4..=6);
        way.floor(length);
        way.sketch.add(way.x - 2, way.height + 2, b'o');
        way.enemies(way.by(0, 2), 2);
    }
}
