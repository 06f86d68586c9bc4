//! Which cells are joined to which.

use crate::patrol::{Ground, Terrain};
use std::ops::Range;

/// Cells that share sides. As no step cuts a corner, these are the cells that can reach each other.
pub struct Regions {
    /// By cell: its region, counted from 1, or 0.
    pub labels: Vec<u32>,
    /// By region: its number of cells.
    pub sizes: Vec<usize>,
}

impl Regions {
    pub fn of(ground: &Ground, admits: impl Fn(&Terrain) -> bool) -> Self {
        let admitted: Vec<_> = ground.terrains.iter().map(admits).collect();
        let admits = |cell: usize| admitted[usize::from(ground.cells[cell])];
        Self::find(ground.width, ground.height, admits)
    }

    /// Fills a row's run at a time, which is what keeps tens of millions of pixels quick.
    pub fn find(width: usize, height: usize, admits: impl Fn(usize) -> bool) -> Self {
        let mut labels = vec![0; width * height];
        let mut sizes = vec![0];
        let mut seeds = Vec::new();
        for first in 0..labels.len() {
            if labels[first] != 0 || !admits(first) {
                continue;
            }
            let mut size = 0;
            seeds.push(first);
            while let Some(seed) = seeds.pop() {
                if labels[seed] != 0 {
                    continue;
                }
                let row = seed - seed % width;
                let start = (row..seed).rfind(|&cell| !admits(cell));
                let end = (seed..row + width).find(|&cell| !admits(cell));
                let run = start.map_or(row, |cell| cell + 1)..end.unwrap_or(row + width);
                labels[run.clone()].fill(sizes.len() as u32);
                size += run.len();
                let above = row.checked_sub(width);
                let below = Some(row + width).filter(|&next| next < labels.len());
                for next in above.into_iter().chain(below) {
                    let mut in_run = false;
                    let beside = run.start - row + next..run.end - row + next;
                    for (cell, &label) in beside.clone().zip(&labels[beside]) {
                        let is_new = label == 0 && admits(cell);
                        if is_new && !in_run {
                            seeds.push(cell);
                        }
                        in_run = is_new;
                    }
                }
            }
            sizes.push(size);
        }
        Self { labels, sizes }
    }

    /// The cells of each region whose size is wanted.
    pub fn members(&self, wants: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.sizes.len()];
        for (cell, &label) in self.labels.iter().enumerate() {
            if label != 0 && wants(self.sizes[label as usize]) {
                members[label as usize].push(cell);
            }
        }
        members.retain(|cells| !cells.is_empty());
        members
    }
}

/// A rectangle of the ground, whose cells have numbers of their own.
pub struct Window {
    columns: Range<usize>,
    rows: Range<usize>,
    stride: usize,
}

impl Window {
    /// Everything within `reach` cells of the given ones, of which there is at least one.
    pub fn around(ground: &Ground, cells: &[usize], reach: usize) -> Self {
        let span = |part: &dyn Fn(&usize) -> usize, side: usize| {
            let low = cells.iter().map(part).min().unwrap_or(0);
            let high = cells.iter().map(part).max().unwrap_or(0);
            low.saturating_sub(reach)..(high + reach + 1).min(side)
        };
        Self {
            columns: span(&|cell| cell % ground.width, ground.width),
            rows: span(&|cell| cell / ground.width, ground.height),
            stride: ground.width,
        }
    }

    pub fn area(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    pub fn cell(&self, local: usize) -> usize {
        let width = self.columns.len();
        (self.rows.start + local / width) * self.stride + self.columns.start + local % width
    }

    pub fn cells(&self) -> impl Iterator<Item = usize> {
        (0..self.area()).map(|local| self.cell(local))
    }

    pub fn local(&self, cell: usize) -> usize {
        let row = cell / self.stride - self.rows.start;
        row * self.columns.len() + cell % self.stride - self.columns.start
    }

    pub fn neighbours(&self, local: usize) -> impl Iterator<Item = usize> + use<> {
        let width = self.columns.len();
        let sides = [
            (!local.is_multiple_of(width)).then(|| local - 1),
            (local % width + 1 < width).then_some(local + 1),
            local.checked_sub(width),
            (local + width < self.area()).then_some(local + width),
        ];
        sides.into_iter().flatten()
    }

    /// The regions that are joined without leaving the window. `admits` takes its own numbers.
    pub fn regions(&self, admits: impl Fn(usize) -> bool) -> Regions {
        Regions::find(self.columns.len(), self.rows.len(), admits)
    }
}
