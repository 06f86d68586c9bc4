//! The search for one level: a parent and its mutants, from a start of its own.

use seta_core::Stream;

/// Random levels that it looks at before it takes the best for a parent.
const FOUNDERS: u64 = 3;
/// After this many mutants that were no better, it begins again.
const PATIENCE: u64 = 40;

pub(super) struct Lineage {
    stream: Stream,
    draws: u64,
    /// Its genes, and by how much it misses the goals.
    parent: Option<(Vec<f64>, f64)>,
    /// Levels since it began, and since the parent.
    born: u64,
    barren: u64,
    /// The first gene moves all others, and so is changed most.
    has_master: bool,
}

impl Lineage {
    pub fn new(stream: Stream, has_master: bool) -> Self {
        Self {
            stream,
            draws: 0,
            parent: None,
            born: 0,
            barren: 0,
            has_master,
        }
    }

    /// From 0 to 1.
    fn draw(&mut self) -> f64 {
        self.draws += 1;
        self.stream.number(self.draws).share()
    }

    pub fn propose(&mut self, count: usize) -> Vec<f64> {
        let Some((mut genes, miss)) = self.parent.clone().filter(|_| self.born >= FOUNDERS) else {
            return (0..count).map(|_| self.draw()).collect();
        };
        // Steps shrink as it closes in.
        let reach = (0.08 + 0.25 * miss).min(0.5);
        let is_master = self.has_master && self.draw() < (0.2 + miss / 2.0).min(0.7);
        let index = if is_master {
            0
        } else {
            ((self.draw() * count as f64) as usize).min(count - 1)
        };
        let step = (2.0 * self.draw() - 1.0) * if is_master { reach } else { 2.5 * reach };
        // It bounces off the ends, so that no step is lost.
        genes[index] = 1.0 - (1.0 - (genes[index] + step).abs()).abs();
        genes
    }

    /// A second look at the parent replaces the first, which may have been lucky.
    pub fn learn(&mut self, genes: &[f64], miss: f64) {
        (self.born, self.barren) = (self.born + 1, self.barren + 1);
        match &mut self.parent {
            Some((own, old)) if own == genes => *old = miss,
            Some((_, old)) if *old <= miss => {}
            parent => (*parent, self.barren) = (Some((genes.to_vec(), miss)), 0),
        }
        if self.barren > PATIENCE {
            self.forget();
        }
    }

    pub fn forget(&mut self) {
        (self.parent, self.born, self.barren) = (None, 0, 0);
    }
}
