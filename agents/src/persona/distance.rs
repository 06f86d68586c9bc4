//! Levenshtein distances between strings of actions, by the bit vectors of Myers (J. ACM 46,
//! 1999). Several strings are compared with one other at once, each in a lane of a vector.

use multiversion::multiversion;
use rayon::prelude::*;

const LANES: usize = 8;
type Words = [u64; LANES];

/// Between every two strings, as rows.
pub fn distances(strings: &[Vec<u8>]) -> Vec<Vec<u32>> {
    // Strings of like length waste little when they share a bundle.
    let mut order: Vec<usize> = (0..strings.len()).collect();
    order.sort_by_key(|&index| strings[index].len());
    let bundles = order.par_chunks(LANES).enumerate();
    let found: Vec<Vec<_>> = bundles
        .map(|(number, members)| {
            let bundle = Bundle::new(members.iter().map(|&index| &strings[index][..]).collect());
            let others = order[number * LANES + 1..].par_iter();
            others
                .map(|&other| (members, other, bundle.against(&strings[other])))
                .collect()
        })
        .collect();
    let mut rows = vec![vec![0; strings.len()]; strings.len()];
    for (members, other, lanes) in found.into_iter().flatten() {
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
        let bundle = Bundle::new(chunk.iter().map(Vec::as_slice).collect());
        bundle.against(other).into_iter().take(chunk.len())
    });
    lanes.collect()
}

/// Up to [`LANES`] strings, cut into blocks of 64 symbols.
struct Bundle {
    lengths: [usize; LANES],
    /// For each block and symbol, the bits of the places that hold it.
    blocks: Vec<[Words; 256]>,
}

impl Bundle {
    fn new(strings: Vec<&[u8]>) -> Self {
        let lengths = std::array::from_fn(|lane| strings.get(lane).map_or(0, |s| s.len()));
        let longest = lengths.into_iter().fold(0, usize::max);
        let mut blocks = vec![[[0; LANES]; 256]; longest.div_ceil(64)];
        for (lane, string) in strings.into_iter().enumerate() {
            for (place, &symbol) in string.iter().enumerate() {
                blocks[place / 64][usize::from(symbol)][lane] |= 1 << (place % 64);
            }
        }
        Self { lengths, blocks }
    }

    fn against(&self, other: &[u8]) -> [u32; LANES] {
        let mut column = vec![Steps::RISING; self.blocks.len()];
        sweep(&self.blocks, other, &mut column);
        // The last column starts at the other's length, and its steps lead to the distance.
        std::array::from_fn(|lane| {
            let mut distance = other.len() as u32;
            for (block, steps) in column.iter().enumerate() {
                let places = self.lengths[lane].saturating_sub(64 * block);
                let used = !u64::MAX.unbounded_shl(places as u32);
                distance += (steps.up[lane] & used).count_ones();
                distance -= (steps.down[lane] & used).count_ones();
            }
            distance
        })
    }
}

/// The places at which the table of distances is one more, or one less, than just before.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Steps {
    up: Words,
    down: Words,
}

impl Steps {
    const RISING: Self = Self {
        up: [u64::MAX; LANES],
        down: [0; LANES],
    };
}

/// Moves the column of the table along the whole of the other string.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn sweep(blocks: &[[Words; 256]], other: &[u8], column: &mut [Steps]) {
    for &symbol in other {
        // The step along the row above a block. The top row counts up.
        let (mut rise, mut fall) = ([1; LANES], [0; LANES]);
        for (block, Steps { up, down }) in blocks.iter().zip(column.iter_mut()) {
            let equal = &block[usize::from(symbol)];
            for lane in 0..LANES {
                let (plus, minus) = (up[lane], down[lane]);
                let matched = equal[lane] | fall[lane];
                let level = ((matched & plus).wrapping_add(plus) ^ plus) | matched | minus;
                let (rises, falls) = (minus | !(level | plus), level & plus);
                let (risen, fallen) = (rises << 1 | rise[lane], falls << 1 | fall[lane]);
                up[lane] = fallen | !(level | risen);
                down[lane] = risen & level;
                (rise[lane], fall[lane]) = (rises >> 63, falls >> 63);
            }
        }
    }
}
