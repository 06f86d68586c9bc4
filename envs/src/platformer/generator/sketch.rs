//! A level being drawn, and the luck that draws it.

use seta_core::Stream;
use std::ops::RangeInclusive;

pub const WIDTH: i32 = 64;
pub const HEIGHT: i32 = 16;
pub const EMPTY: u8 = b'-';

pub struct Sketch {
    width: i32,
    /// Column by column, from the bottom up.
    cells: Vec<u8>,
    /// The height of the main way in each column; 0 over a pit.
    pub heights: Vec<i32>,
    stream: Stream,
    draws: u64,
}

impl Sketch {
    pub fn new(stream: Stream, width: i32) -> Self {
        Self {
            width,
            cells: vec![EMPTY; (width * HEIGHT) as usize],
            heights: Vec::new(),
            stream,
            draws: 0,
        }
    }

    /// From here on its luck is that of another stream.
    pub fn follow(&mut self, stream: Stream) {
        (self.stream, self.draws) = (stream, 0);
    }

    pub fn any(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.draws += 1;
        let count = (range.end() - range.start() + 1).max(1) as u32;
        range.start() + (self.stream.number(self.draws).word() % count) as i32
    }

    /// The lesser of two draws.
    pub fn few(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.any(range.clone()).min(self.any(range))
    }

    pub fn chance(&mut self, percent: i32) -> bool {
        self.any(0..=99) < percent
    }

    pub fn one_of<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.any(0..=items.len() as i32 - 1) as usize]
    }

    /// What is at a column and a height; empty outside.
    pub fn get(&self, x: i32, y: i32) -> u8 {
        self.index(x, y).map_or(EMPTY, |index| self.cells[index])
    }

    pub fn put(&mut self, x: i32, y: i32, symbol: u8) {
        if let Some(index) = self.index(x, y) {
            self.cells[index] = symbol;
        }
    }

    /// Puts a symbol only where there is none yet.
    pub fn add(&mut self, x: i32, y: i32, symbol: u8) {
        if self.get(x, y) == EMPTY {
            self.put(x, y, symbol);
        }
    }

    /// Its first so many columns.
    pub fn text(&self, columns: i32) -> String {
        let row = |y| {
            (0..columns)
                .map(move |x| char::from(self.get(x, y)))
                .chain(['\n'])
        };
        (0..HEIGHT).rev().flat_map(row).collect()
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let inside = (0..self.width).contains(&x) && (0..HEIGHT).contains(&y);
        inside.then(|| (x * HEIGHT + y) as usize)
    }
}
