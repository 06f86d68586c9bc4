//! Splitting: a way is cut into stretches, and each stretch's episodes start from the survivors
//! of the one before. The chance of success is then a product that stays measurable when it is
//! tiny.

use crate::Stream;

/// Episodes that are played, and resampled, together.
pub const BLOCK: usize = 32;

/// The outcome of one block. Every stretch was started by [`BLOCK`] episodes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tally {
    /// How many episodes got through each stretch.
    pub survivors: Vec<u32>,
    pub failures: Vec<Failure>,
    pub steps: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub stretch: u32,
    pub cell: [u32; 2],
    pub cause: String,
    /// Its [`EFFORT`](crate::signal::EFFORT) so far; 0 for an agent without a plan.
    pub effort: f32,
}

/// How one episode fared in one stretch.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    Survived,
    Failed { cell: [u32; 2], cause: String },
}

/// Where an episode starts the next stretch from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The state of this episode of the block: itself, if it survived.
    Episode(usize),
    /// Nobody survived: the state that play without errors has at this point.
    Reference,
}

/// Keeps the books of one block, whatever plays its episodes.
#[derive(Debug)]
pub struct Splitter {
    stream: Stream,
    pub tally: Tally,
}

impl Splitter {
    pub fn new(stream: Stream) -> Self {
        Self {
            stream: stream.purpose("splitting"),
            tally: Tally::default(),
        }
    }

    /// Books a stretch, and deals the failed episodes to the survivors in turn, from a random
    /// one on, so that each survivor expects the same number of copies.
    pub fn settle(&mut self, fates: impl IntoIterator<Item = Fate>) -> [Source; BLOCK] {
        let stretch = self.tally.survivors.len();
        let mut sources = [Source::Reference; BLOCK];
        let mut survivors = Vec::with_capacity(BLOCK);
        for (episode, fate) in fates.into_iter().enumerate() {
            match fate {
                Fate::Survived => {
                    sources[episode] = Source::Episode(episode);
                    survivors.push(episode);
                }
                Fate::Failed { cell, cause } => self.tally.failures.push(Failure {
                    stretch: stretch as u32,
                    cell,
                    cause,
                    effort: 0.0,
                }),
            }
        }
        self.tally.survivors.push(survivors.len() as u32);

        let first = self
            .stream
            .number(stretch as u64)
            .below(survivors.len().max(1));
        let vacant = sources.iter_mut().filter(|s| **s == Source::Reference);
        for (source, &parent) in vacant.zip(survivors.iter().cycle().skip(first)) {
            *source = Source::Episode(parent);
        }
        sources
    }
}
