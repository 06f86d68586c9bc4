//! The emitters of QD-PG (Pierrot and others, 2022), which change a policy along the gradient of
//! its reward or of the novelty of the places that it visits. They work with the archives of
//! [`seta_agents::qd`], and know no world.
//!
//! QD-PG takes its gradients from TD3, whose actions are continuous. These take PPO's, on fresh
//! episodes of the parent, with a critic that each emitter keeps.

mod novelty;

use crate::ppo::{Settings, Tutor};
use novelty::Novelty;
use seta_agents::network::Activation;
use seta_agents::qd::{
    Archive, Batch, Elite, Emitter, Lesson, Outcome, Practice, QdError, Shape, Solutions,
};
use seta_core::{RunError, Stream};

/// No round of practice has more episodes than this many for each choice that it should bring.
const MOST_EPISODES: f64 = 0.125;
/// A proposal may score this much under the best elite by the luck of their evaluations alone.
const LAG: f64 = 0.15;

/// Proposes one policy for each `ask`.
pub struct Gradient<P> {
    /// It may be replaced between asks.
    pub practice: P,
    pub effort: Effort,
    aim: Aim,
    tutor: Tutor,
    /// What it proposed last, or the start.
    last: Vec<f32>,
    /// The mean count of choices in an episode, of late.
    length: f64,
}

enum Aim {
    Quality,
    Diversity(Novelty),
}

/// What goes into one proposal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effort {
    /// How often it practises and learns, and about how many choices it makes each time.
    pub rounds: usize,
    pub choices: usize,
    pub learning_rate: f64,
}

impl<P: Practice> Gradient<P> {
    /// Climbs the reward. It goes on from its last proposal, whether that was kept or not, unless
    /// it is told that this fell far behind the best elite.
    pub fn quality(
        practice: P,
        start: &[f32],
        effort: Effort,
        stream: Stream,
    ) -> Result<Self, QdError> {
        Self::new(practice, start, effort, Aim::Quality, stream)
    }

    /// Climbs the novelty of each choice's place among those of its earlier practice, from a random
    /// elite; or from `start` while there is none.
    pub fn diversity(
        practice: P,
        start: &[f32],
        effort: Effort,
        stream: Stream,
    ) -> Result<Self, QdError> {
        let aim = Aim::Diversity(Novelty::default());
        Self::new(practice, start, effort, aim, stream)
    }

    fn new(
        practice: P,
        start: &[f32],
        effort: Effort,
        aim: Aim,
        stream: Stream,
    ) -> Result<Self, QdError> {
        let shape = practice.shape();
        let &[inputs, ref hidden @ .., actions] = &shape.0[..] else {
            return Err(QdError::Setting("a policy needs inputs and outputs"));
        };
        check_length(&shape, start.len())?;
        let settings = Settings {
            hidden: hidden.to_vec(),
            activation: Activation::Relu,
            minibatch: 512,
            epochs: 1,
            discount: 0.998,
            lambda: 0.9,
            // With much less, a policy settles on its first habit before it has tried another.
            entropy: 0.04,
            ..Settings::default()
        };
        Ok(Self {
            tutor: Tutor::new(settings, inputs, actions, stream)?,
            last: start.to_vec(),
            length: 64.0,
            practice,
            effort,
            aim,
        })
    }

    fn practise(&mut self, stream: Stream) -> Result<Vec<Lesson>, RunError> {
        let episodes = self.effort.choices as f64 * self.length.recip().min(MOST_EPISODES);
        let policy = self.tutor.policy();
        let mut lessons = self
            .practice
            .lessons(&policy, episodes.ceil() as usize, stream)?;
        let choices: usize = lessons.iter().map(|lesson| lesson.choices.len()).sum();
        self.length = choices as f64 / lessons.len().max(1) as f64;
        if let Aim::Diversity(novelty) = &mut self.aim {
            novelty.reward(&mut lessons);
        }
        Ok(lessons)
    }
}

impl<P: Practice> Emitter for Gradient<P> {
    fn ask(&mut self, archive: &dyn Archive, stream: Stream) -> Result<Solutions, QdError> {
        let shape = self.practice.shape();
        check_length(&shape, archive.solution_length())?;
        let parent = match self.aim {
            Aim::Quality => None,
            Aim::Diversity(_) => archive.sample(stream.purpose("parent")),
        };
        let parent = parent.map_or(&self.last, |elite| &elite.solution);
        self.tutor.set_policy(&shape.network(parent));
        for round in 0..self.effort.rounds as u64 {
            let stream = stream.number(round);
            let lessons = self.practise(stream.purpose("practice"))?;
            let rate = self.effort.learning_rate;
            self.tutor
                .teach(&lessons, rate, stream.purpose("minibatches"))?;
        }
        self.last = Shape::solution(&self.tutor.policy());
        Solutions::new(self.last.len(), self.last.clone())
    }

    fn tell(&mut self, archive: &dyn Archive, batch: &Batch, _: &[Outcome]) -> Result<(), QdError> {
        let behind =
            |best: &&Elite| (0..batch.len()).any(|own| batch.objective(own) < best.objective - LAG);
        if let Some(best) = archive.best().filter(behind) {
            self.last.clone_from(&best.solution);
        }
        Ok(())
    }
}

fn check_length(shape: &Shape, found: usize) -> Result<(), QdError> {
    let (what, expected) = ("a policy's solution", shape.solution_length());
    let error = QdError::Length {
        what,
        expected,
        found,
    };
    (found == expected).then_some(()).ok_or(error)
}
