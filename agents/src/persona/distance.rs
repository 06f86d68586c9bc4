//! Levenshtein distances between strings of actions, by the bit vectors of Myers (J. ACM 46,
//! 1999). Several strings are compared with one other at once, each in a lane of a vector, and
//! only in the band of the table that a best alignment can cross (Ukkonen, 1985).

use multiversion::multiversion;
use rayon::prelude::*;

const LANES: usize = 8;
/// A sketch of a string has one in so many of its symbols.
const SKETCH: usize = 8;
/// Edits that are added to a guess, so that it is seldom too low.
const MARGIN: u32 = 80;

/// Between every two strings, as rows.
pub fn distances(strings: &[Vec<u8>]) -> Vec<Vec<u32>> {
    // Strings of like length waste little when they share a bundle.
    let mut order: Vec<usize> = (0..strings.len()).collect();
    order.sort_by_key(|&index| strings[index].len());
    let bundles = order.par_chunks(LANES).enumerate();
    let found = bundles.flat_map(|(number, members)| {
        let bundle = Comparer::new(members.iter().map(|&index| &strings[index][..]).collect());
        // Each pair once: a string meets the members that come before it.
        let others = order[number * LANES..].par_iter().enumerate().skip(1);
        others
            .map(move |(before, &other)| (members, other, bundle.against(&strings[other], before)))
    });
    let mut rows = vec![vec![0; strings.len()]; strings.len()];
    for (members, other, lanes) in found.collect::<Vec<_>>() {
        for (&member, distance) in members.iter().zip(lanes) {
            rows[member][other] = distance;
            rows[other][member] = distance;
        }
    }
    rows
}

/// From each of the strings to one other.
pub fn distances_to(strings: &[Vec<u8>], other: &[u8]) -> Vec<u32> {
    let lanes = strings.par_chunks(LANES).flat_map_iter(|chunk| {
        Comparer::new(chunk.iter().map(Vec::as_slice).collect()).against(other, LANES)
    });
    lanes.collect()
}

/// Some strings and their sketches.
struct Comparer {
    whole: Bundle,
    sketches: Bundle,
}

impl Comparer {
    fn new(strings: Vec<&[u8]>) -> Self {
        let sketches: Vec<_> = strings.iter().map(|string| sketch(string)).collect();
        Self {
            whole: Bundle::new(strings),
            sketches: Bundle::new(sketches.iter().map(Vec::as_slice).collect()),
        }
    }

    /// The distances of the first so many strings. Actions come in long runs, so the sketches
    /// guess them well. A guess that is too low costs a second pass, and never exactness.
    fn against(&self, other: &[u8], count: usize) -> Vec<u32> {
        let unbounded = vec![u32::MAX; count.min(self.whole.lengths.len())];
        let mut guesses = self.sketches.within(&sketch(other), &unbounded);
        for guess in &mut guesses {
            *guess = *guess * SKETCH as u32 + MARGIN;
        }
        let found = self.whole.within(other, &guesses);
        match found
            .iter()
            .zip(guesses)
            .all(|(&found, most)| found <= most)
        {
            true => found,
            false => self.whole.within(other, &found),
        }
    }
}

fn sketch(string: &[u8]) -> Vec<u8> {
    string.iter().copied().step_by(SKETCH).collect()
}

/// A bit for each of the 64 places of a block, in each string of a bundle.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bits([u64; LANES]);

/// Up to [`LANES`] strings, cut into blocks.
struct Bundle {
    lengths: Vec<usize>,
    /// For each symbol up to the greatest, and for a last that stands for the rest: by block, the
    /// places that hold it.
    places: Vec<Vec<Bits>>,
}

impl Bundle {
    fn new(strings: Vec<&[u8]>) -> Self {
        let lengths: Vec<_> = strings.iter().map(|string| string.len()).collect();
        let greatest = strings.iter().copied().flatten().copied().fold(0, u8::max);
        let nowhere = vec![Bits([0; LANES]); blocks(&lengths)];
        let mut places = vec![nowhere; usize::from(greatest) + 2];
        for (lane, string) in strings.into_iter().enumerate() {
            for (place, &symbol) in string.iter().enumerate() {
                places[usize::from(symbol)][place / 64].0[lane] |= 1 << (place % 64);
            }
        }
        Self { lengths, places }
    }

    /// A distance for each bound: exact if the true one is within the bound, else maybe too great.
    fn within(&self, other: &[u8], bounds: &[u32]) -> Vec<u32> {
        let lengths = &self.lengths[..bounds.len()];
        // How many rows above and below the diagonal an alignment can stray.
        let [mut above, mut below] = [0; 2];
        for (&length, &bound) in lengths.iter().zip(bounds) {
            let spare = (bound as usize).saturating_sub(length.abs_diff(other.len())) / 2;
            above = above.max(other.len().saturating_sub(length) + spare);
            below = below.max(length.saturating_sub(other.len()) + spare);
        }
        let mut column = vec![Steps::RISING; blocks(lengths)];
        sweep(&self.places, other, [above, below], &mut column);
        // The last column starts at the other's length, and its steps lead to the distance.
        let distance = |(lane, length): (usize, &usize)| {
            let mut distance = other.len() as u32;
            for (block, steps) in column.iter().enumerate() {
                let used = !u64::MAX.unbounded_shl(length.saturating_sub(64 * block) as u32);
                distance += (steps.up.0[lane] & used).count_ones();
                distance -= (steps.down.0[lane] & used).count_ones();
            }
            distance
        };
        lengths.iter().enumerate().map(distance).collect()
    }
}

fn blocks(lengths: &[usize]) -> usize {
    lengths.iter().copied().fold(0, usize::max).div_ceil(64)
}

/// The places at which a column of the table of distances is one more, or one less, than above.
#[derive(Clone, Copy)]
struct Steps {
    up: Bits,
    down: Bits,
}

impl Steps {
    const RISING: Self = Self {
        up: Bits([u64::MAX; LANES]),
        down: Bits([0; LANES]),
    };
}

/// Moves the column of the table along the whole of the other string. Blocks outside the band
/// keep their steps, which stands for a real alignment, if not the best.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn sweep(places: &[Vec<Bits>], other: &[u8], band: [usize; 2], column: &mut [Steps]) {
    for (place, &symbol) in other.iter().enumerate() {
        let end = ((place + band[1]) / 64 + 1).min(column.len());
        let first = (place.saturating_sub(band[0]) / 64).min(end);
        let places = &places[usize::from(symbol).min(places.len() - 1)][first..end];
        // Whether the row above a block fails to rise here, and whether it falls. The top rises.
        let (mut stay, mut fall) = ([0; LANES], [0; LANES]);
        for (equal, Steps { up, down }) in places.iter().zip(&mut column[first..end]) {
            for lane in 0..LANES {
                let (plus, minus) = (up.0[lane], down.0[lane]);
                let matched = equal.0[lane] | fall[lane];
                let level = ((matched & plus).wrapping_add(plus) ^ plus) | matched | minus;
                let (stays, falls) = (!minus & (level | plus), level & plus);
                let (stayed, fallen) = (stays << 1 | stay[lane], falls << 1 | fall[lane]);
                up.0[lane] = fallen | (!level & stayed);
                down.0[lane] = !stayed & level;
                (stay[lane], fall[lane]) = (stays >> 63, falls >> 63);
            }
        }
    }
}
