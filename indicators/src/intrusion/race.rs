//! Finds the member that does best, and then plays it afresh. The episodes that picked it are left
//! out of its result, since it may have won by luck.

use seta_core::{Errors, Stream, Tally, Trial};

/// How many members are in each heat, and the blocks that each gets. The last is the result.
const HEATS: [(usize, u64); 4] = [(usize::MAX, 2), (12, 12), (3, 48), (1, 128)];

pub(super) struct Race {
    errors: Errors,
    stream: Stream,
    heat: usize,
    /// Members, with their blocks so far.
    field: Vec<(usize, Vec<Tally>)>,
}

impl Race {
    pub fn new(members: usize, errors: Errors, stream: Stream) -> Self {
        let field = (0..members).map(|member| (member, Vec::new())).collect();
        Self {
            errors,
            stream,
            heat: 0,
            field,
        }
    }

    /// All members of a heat meet the same luck.
    pub fn ask(&self) -> Vec<Trial> {
        let blocks = HEATS.get(self.heat).map_or(0, |&(_, blocks)| blocks);
        let stream = self.stream.number(self.heat as u64);
        let of = |member| {
            (0..blocks).map(move |block| Trial::new(self.errors, stream.number(block)).by(member))
        };
        self.field
            .iter()
            .flat_map(|&(member, _)| of(member))
            .collect()
    }

    /// `merit` says how well a member has done.
    pub fn tell(&mut self, tallies: Vec<Tally>, merit: impl Fn(usize, &[Tally]) -> f64) {
        let (mut tallies, blocks) = (tallies.into_iter(), HEATS[self.heat].1 as usize);
        for (_, own) in &mut self.field {
            own.extend(tallies.by_ref().take(blocks));
        }
        self.heat += 1;
        let Some(&(most, _)) = HEATS.get(self.heat) else {
            return;
        };
        let field = std::mem::take(&mut self.field).into_iter();
        let mut field: Vec<_> = field
            .map(|(member, own)| (merit(member, &own), member, own))
            .collect();
        field.sort_by(|a, b| b.0.total_cmp(&a.0));
        let kept = |(_, member, own)| (member, if most == 1 { Vec::new() } else { own });
        self.field = field.into_iter().take(most).map(kept).collect();
    }

    /// With its fresh blocks, once the race is over.
    pub fn winner(&self) -> Option<(usize, &[Tally])> {
        self.field
            .first()
            .map(|(member, tallies)| (*member, &tallies[..]))
    }
}
