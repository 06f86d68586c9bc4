//! Turning a map's pixels into cells, and finding what that closes.

use super::door::{self, Drawn};
use super::material::obstruction;
use crate::patrol::read::regions::{Regions, Window};
use crate::patrol::{Ground, Passage, Point, Terrain};

/// Keeps a border that a cell shares with a pixel from counting as an overlap.
const HAIR: f64 = 1e-6;
/// In square metres and in cells. Losing less, such as the inside of a letter, closes no passage.
const ROOM: f64 = 0.5;
const ROOM_CELLS: usize = 9;
/// The most square metres of a letter on a plan, and the fewest letters that are worth a note.
const LETTER: f64 = 0.4;
const LETTERS: usize = 8;
/// The cells around coloured doors that are searched for their walls, past which they are noise.
const MAX_EFFORT: usize = 64 << 20;

/// Each cell takes the most obstructive of the pixels that it overlaps.
pub fn resample(pixels: &Ground, [width, height]: [usize; 2], metres: f64) -> Ground {
    let ratio = metres / pixels.metres;
    let span = |index: usize, side: usize| {
        let start = ((index as f64 * ratio + HAIR) as usize).min(side - 1);
        let end = ((index + 1) as f64 * ratio - HAIR).ceil() as usize;
        start..end.clamp(start + 1, side)
    };
    let ranks: Vec<_> = pixels.terrains.iter().map(obstruction).collect();
    let columns: Vec<_> = (0..width).map(|x| span(x, pixels.width)).collect();
    let mut ground = Ground::new(width, height, metres);
    ground.terrains.clone_from(&pixels.terrains);
    for (y, row) in ground.cells.chunks_mut(width).enumerate() {
        for line in span(y, pixels.height) {
            let line = &pixels.cells[line * pixels.width..];
            for (cell, columns) in row.iter_mut().zip(&columns) {
                for &pixel in &line[columns.clone()] {
                    if pixel != *cell && ranks[usize::from(pixel)] > ranks[usize::from(*cell)] {
                        *cell = pixel;
                    }
                }
            }
        }
    }
    open_doors(&mut ground);
    ground
}

/// A place that is cut off on the coarse ground from somewhere that it joins on the fine one, in
/// metres from the corner that the two share.
pub fn cut_off(fine: &Ground, coarse: &Ground) -> Option<Point> {
    let for_intruders = |terrain: &Terrain| terrain.passage != Passage::Never;
    let for_guards = |terrain: &Terrain| !terrain.stops_guards;
    let differ = (fine.terrains.iter()).any(|kind| for_intruders(kind) != for_guards(kind));
    cut_off_for(fine, coarse, for_intruders)
        .or_else(|| differ.then(|| cut_off_for(fine, coarse, for_guards))?)
}

/// A note, if a floor plan has so many tiny walls that they are probably writing.
pub fn lettering(pixels: &Ground) -> Option<String> {
    let walls = Regions::of(pixels, |terrain| terrain.passage == Passage::Never);
    let is_tiny = |&&size: &&usize| (size as f64 * pixels.metres.powi(2)) < LETTER;
    let count = walls.sizes[1..].iter().filter(is_tiny).count();
    (count >= LETTERS).then(|| {
        format!(
            "The plan has {count} small dark marks, which count as walls; if they are writing, \
             erase them with [[ignore]]."
        )
    })
}

fn cut_off_for(fine: &Ground, coarse: &Ground, admits: fn(&Terrain) -> bool) -> Option<Point> {
    let (before, after) = (Regions::of(fine, admits), Regions::of(coarse, admits));
    let least = ((ROOM / coarse.metres.powi(2)) as usize).max(ROOM_CELLS);
    let mut heirs = vec![0; before.sizes.len()];
    for (cell, &region) in after.labels.iter().enumerate() {
        if after.sizes[region as usize] < least {
            continue;
        }
        let place = coarse.middle(cell).map(|part| part * coarse.metres);
        let pixel = fine.cell_at(place.map(|part| part / fine.metres));
        let parent = pixel.map_or(0, |pixel| before.labels[pixel] as usize);
        if parent != 0 && heirs[parent] != 0 && heirs[parent] != region {
            return Some(place);
        }
        heirs[parent] = region;
    }
    None
}

/// A door may be painted thinner than its wall, or lose its faces to the wall in merging.
fn open_doors(ground: &mut Ground) {
    let is_door = |terrain: &Terrain| !terrain.stops_guards && terrain.passage != Passage::Free;
    if !ground.terrains.iter().any(is_door) {
        return;
    }
    // A stray speck of the colour must not dig through a wall.
    let least = (0.4 / ground.metres).ceil() as usize;
    let mut spent = 0;
    for cells in &Regions::of(ground, is_door).members(|size| size >= least) {
        spent += Window::around(ground, cells, door::reach(ground)).area();
        if spent > MAX_EFFORT {
            break;
        }
        door::open(ground, cells, Drawn::Coloured);
    }
}
