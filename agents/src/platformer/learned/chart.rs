//! Packing what a learned player knows of each cell into its guide.

use super::ways::{STANDING, Ways};
use crate::platformer::guide;
use crate::platformer::kernel::{HOPELESS, chart, chart_rows};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::{TILE_BITS, at, cell};

/// After how many moves the way is marked.
const MARKS: [usize; 5] = [2, 4, 7, 11, 16];
/// The highest floor overhead that is noted, in rows.
const REACH: i32 = 5;
/// What makes a wall, a floor and a roof.
const STOPS: [i32; 3] = [cell::STOPS_SIDE, cell::STOPS_FALL, cell::STOPS_RISE];

/// A level, and what a learned player knows of it.
#[derive(Clone, Debug)]
pub struct Chart {
    pub(super) stage: Stage,
    /// A guide without a network.
    pub(super) known: Vec<i32>,
    /// The rough way from the start needs no trick.
    pub(super) plain: bool,
}

impl Chart {
    pub fn new(stage: &Stage) -> Self {
        let (rules, ways) = (&stage.rules, Ways::new(stage));
        let mut known = guide::blank(stage, false);
        let from = known.len() as i32;
        guide::amend(&mut known, |guide| guide.chart = from);
        let mut rows = vec![[0u32; STOPS.len()]; chart_rows(rules) as usize];
        for column in 0..rules.columns {
            for row in -chart::SKY..=rules.rows {
                let mut bytes = [0; 4 * (chart::WORDS - chart::BYTES)];
                bytes[..chart::WAY as usize].copy_from_slice(&way(&ways, [column, row]));
                let stands = |row: &i32| ways.stands([column, *row]);
                let open = |row: &i32| stage.cell(column, *row) & cell::STOPS_SIDE == 0;
                let below = (row..rules.rows).take_while(open).find(stands);
                let above = (row - REACH..row).rfind(stands);
                // Inside a wall there is no floor, but no pit either.
                let none = if open(&row) { -1 } else { 0 };
                bytes[chart::DROP as usize] = below.map_or(none, |floor| (floor - row).min(100));
                bytes[chart::CLIMB as usize] = above.map_or(0, |floor| row - floor);

                let to_go = below.map(|floor| ways.cost(ways.state([column, floor], STANDING)));
                known.push(to_go.unwrap_or(HOPELESS));
                for (bits, stop) in rows[(row + chart::SKY) as usize].iter_mut().zip(STOPS) {
                    // Each column shifts one more cell into the row's bits; the first, all of them.
                    let last = column - chart::WEST + 31;
                    for column in last - 31 * i32::from(column == 0)..=last {
                        *bits =
                            (*bits >> 1) | (u32::from(stage.cell(column, row) & stop != 0) << 31);
                    }
                    known.push(*bits as i32);
                }
                let (words, _) = bytes.as_chunks::<4>();
                known.extend(
                    words
                        .iter()
                        .map(|word| i32::from_le_bytes(word.map(|byte| byte as u8))),
                );
            }
        }
        let start = stage.start();
        let (column, row) = (start[at::X] >> TILE_BITS, start[at::Y] >> TILE_BITS);
        Self {
            stage: stage.clone(),
            known,
            plain: !ways.takes_a_miracle(ways.typical([column, row])),
        }
    }
}

/// Offsets in cells: of each mark, of where the way leaves the ground, and of where it lands.
fn way(ways: &Ways, cell: [i32; 2]) -> [i32; chart::WAY as usize] {
    let mut state = ways.typical(cell);
    let mut flying = ways.parts(state).1 != STANDING;
    let mut offsets = [[0; 2]; MARKS.len() + 2];
    let (mut moves, mut landed) = (0, false);
    let mut last = [0; 2];
    for (mark, &due) in MARKS.iter().enumerate() {
        while moves < due && ways.next(state) != state {
            state = ways.next(state);
            let (there, phase) = ways.parts(state);
            let offset = [there[0] - cell[0], there[1] - cell[1]];
            moves += usize::from(offset != last);
            last = offset;
            flying |= phase != STANDING;
            if !flying {
                offsets[MARKS.len()] = offset;
            }
            if !landed {
                offsets[MARKS.len() + 1] = offset;
            }
            landed |= flying && phase == STANDING;
        }
        offsets[mark] = last;
    }
    std::array::from_fn(|index| offsets[index / 2][index % 2])
}
