//! What stands in the way of a generated level: blocks, further floors, and enemies.

use super::sketch::{EMPTY, HEIGHT, Sketch, WIDTH};

const BLOCKS: &[u8] = b"SSSSCCU#2";
const ENEMIES: &[u8] = b"gggggkkkrryGKKRY";
const FLOORS: &[u8] = b"X#%SCUt";

pub fn build(sketch: &mut Sketch) {
    let most = sketch.one_of(&[0, 2, 3, 4, 6, 8, 12, 24]);
    for _ in 0..sketch.any(most / 2..=most) {
        let x = sketch.any(1..=WIDTH - 1);
        let near = (0..=x)
            .rev()
            .map(|x| sketch.heights[x as usize])
            .find(|&height| height > 0);
        let y = match sketch.chance(70) {
            true => near.unwrap_or(1) + sketch.one_of(&[1, 2, 2, 3, 3, 3, 3, 4, 4, 5, 7]),
            false => sketch.any(1..=HEIGHT - 2),
        };
        let (length, symbol) = (sketch.few(1..=12), sketch.one_of(BLOCKS));
        match sketch.any(0..=9) {
            0..=2 => (x..x + length).for_each(|x| sketch.add(x, y, b'%')),
            3..=4 => sketch.add(x, y, symbol),
            5..=7 => {
                for x in x..x + length {
                    let odd = sketch.one_of(b"CU2--");
                    let symbol = if sketch.chance(25) { odd } else { b'S' };
                    sketch.add(x, y, symbol);
                }
            }
            8 => (y..y + length.min(6)).for_each(|y| sketch.add(x, y, b'#')),
            _ => {
                // A roof from here up, so that the way leads under it.
                let top = sketch.one_of(&[y + 1, y + 3, HEIGHT]);
                for x in x..x + length {
                    (y..top).for_each(|y| sketch.add(x, y, b'S'));
                }
            }
        }
    }
}

pub fn populate(sketch: &mut Sketch) {
    let kinds: Vec<_> = (0..sketch.any(1..=4))
        .map(|_| sketch.one_of(ENEMIES))
        .collect();
    let most = sketch.one_of(&[0, 3, 5, 8, 8, 12, 16]);
    let throng = sketch.one_of(&[1, 2, 3, 4, 9]);
    for _ in 0..sketch.any(most / 2..=most) {
        let (mut x, spacing) = (sketch.any(2..=WIDTH - 1), sketch.few(1..=3));
        let floors = (1..HEIGHT)
            .filter(|&y| FLOORS.contains(&sketch.get(x, y - 1)) && sketch.get(x, y) == EMPTY);
        let floors: Vec<_> = floors.collect();
        let y = match floors.is_empty() || sketch.chance(8) {
            true => sketch.any(2..=HEIGHT - 3),
            false => sketch.one_of(&floors),
        };
        for _ in 0..sketch.few(1..=throng) {
            let kind = sketch.one_of(&kinds);
            sketch.add(x, y, kind);
            x += spacing;
        }
    }
}
