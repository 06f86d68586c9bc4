//! QD-RL against one patrol: an archive of reflexes, fed by a quality gradient, a diversity
//! gradient and mutation, in turns with the breeding of routes for the best of them.

use super::Progress;
use seta_agents::patrol::{Atlas, Drill, Intruders, Reflex, Script};
use seta_agents::qd::{Archive, Batch, Emitter, Grid, IsoLine, Solutions};
use seta_core::{RunError, Stream};
use seta_learning::qd::{Effort, Gradient};
use std::sync::Arc;

/// What each gradient emitter puts into a generation. The rate of the first falls to 0 in a line.
const QUALITY: Effort = Effort {
    rounds: 12,
    choices: 16_384,
    learning_rate: 0.005,
};
const DIVERSITY: Effort = Effort {
    rounds: 1,
    ..QUALITY
};
/// The two deviations of mutation, and its children in a generation.
const ISO: f32 = 0.02;
const LINE: f32 = 0.2;
const MUTANTS: usize = 2;
/// For one score.
const EPISODES: usize = 192;
/// Elites are played again, and routes are bred, after this many generations.
const REVIEW_EVERY: usize = 3;
/// The generation at which the routes that lost without a reflex are tried with one.
const SECOND_CHANCE: usize = 2 * REVIEW_EVERY;
/// A score above this leaves little to gain.
const SURE: f64 = 0.99;

/// How long to train, and with what. Leaving a part out shows what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Training {
    pub generations: usize,
    pub quality: bool,
    pub diversity: bool,
    pub mutation: bool,
    /// Whether routes are bred for the reflexes.
    pub routes: bool,
}

/// What training ends with.
#[derive(Clone, Debug)]
pub struct Trained {
    pub reflex: Arc<Reflex>,
    /// The routes that suit it, with it: one for each niche of their sides.
    pub scripts: Vec<Script>,
    /// How many manners of reacting the archive held.
    pub elites: usize,
}

impl Trained {
    /// Its own scripts, and the routes of a population with its reflex.
    pub fn challengers(&self, fixed: &Intruders) -> Vec<Script> {
        let members = fixed.members.iter();
        let reacting = members.map(|member| member.script.with(Some(&self.reflex)));
        reacting.chain(self.scripts.iter().cloned()).collect()
    }
}

impl Training {
    /// With every part.
    pub fn new(generations: usize) -> Self {
        Self {
            generations,
            quality: true,
            diversity: true,
            mutation: true,
            routes: true,
        }
    }

    /// Against the patrol of `fixed`, from its routes and any `others`. `progress` is called for
    /// each generation.
    pub fn run(
        &self,
        fixed: &Intruders,
        others: &[Script],
        stream: Stream,
        progress: Progress,
    ) -> Result<Trained, RunError> {
        let atlas = Atlas::new(&fixed.runner.world);
        let members = fixed.members.iter().map(|member| &member.script);
        let known: Vec<_> = members.chain(others).cloned().collect();
        let mut drill = Drill::new(fixed, &atlas, &known, stream.purpose("routes"))?;
        let start = Reflex::untrained(stream.purpose("weights"));
        let mut quality = Gradient::quality(drill.clone(), &start, QUALITY, stream)?;
        let mut diversity = Gradient::diversity(drill.clone(), &start, DIVERSITY, stream)?;
        let mut mutation = IsoLine::new(&start, ISO, LINE, MUTANTS)?;
        let mut archive = Drill::archive()?;
        let mut latest = Solutions::new(start.len(), start)?;
        let mut best = review(&mut archive, &drill, &latest, EPISODES, stream)?;

        for generation in 1..=self.generations {
            if best.0 > SURE {
                progress();
                continue;
            }
            let stream = stream.purpose("generations").number(generation as u64);
            let left = 1.0 - (generation - 1) as f64 / self.generations as f64;
            quality.effort.learning_rate = QUALITY.learning_rate * left;
            let emitters: [(bool, &mut dyn Emitter); 3] = [
                (self.quality, &mut quality),
                (self.diversity, &mut diversity),
                (self.mutation, &mut mutation),
            ];
            for (number, (_, emitter)) in (0..).zip(emitters).filter(|(_, (used, _))| *used) {
                let children = emitter.ask(&archive, stream.number(number))?;
                let (scores, manners) = drill.evaluate(&children, EPISODES, stream)?;
                let batch = Batch::new(&children, &scores, &manners, archive.descriptor_length())?;
                let outcomes = archive.add(&batch)?;
                emitter.tell(&archive, &batch, &outcomes)?;
                if number == 0 {
                    latest = children;
                }
            }

            if generation % REVIEW_EVERY == 0 {
                best = review(&mut archive, &drill, &latest, EPISODES, stream)?;
                if self.routes {
                    let mut rivals = drill.children(&atlas, &best.1, stream.purpose("children"));
                    if generation == SECOND_CHANCE {
                        rivals.extend_from_slice(&known);
                    }
                    drill.reroute(&rivals, Some(&best.1), stream.purpose("routes"))?;
                    (quality.practice, diversity.practice) = (drill.clone(), drill.clone());
                }
            }
            progress();
        }
        let stream = stream.purpose("last");
        let (_, reflex) = review(&mut archive, &drill, &latest, 3 * EPISODES, stream)?;
        Ok(Trained {
            scripts: drill.intruders(&reflex),
            reflex,
            elites: archive.elites().len(),
        })
    }
}

/// Scores the elites afresh, and returns the best with its score. Their old scores were lucky or
/// are of other routes, and may have kept out the `latest` of the quality gradient.
fn review(
    archive: &mut Grid,
    drill: &Drill,
    latest: &Solutions,
    episodes: usize,
    stream: Stream,
) -> Result<(f64, Arc<Reflex>), RunError> {
    let mut solutions = latest.clone();
    for elite in archive.elites() {
        if elite.solution != latest[0] {
            solutions.push(&elite.solution)?;
        }
    }
    archive.rebuild(Vec::new())?;
    let (scores, manners) = drill.evaluate(&solutions, episodes, stream.purpose("review"))?;
    let length = archive.descriptor_length();
    archive.add(&Batch::new(&solutions, &scores, &manners, length)?)?;
    let best = archive
        .best()
        .ok_or(RunError("no reflex was kept".into()))?;
    Ok((best.objective, drill.reflex(&best.solution)?))
}
