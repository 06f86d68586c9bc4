//! The gradient emitters, on a walk whose best policy is known.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use seta_agents::network::Network;
use seta_agents::qd::{Archive, Axis, Batch, Choice, Emitter, Grid, Lesson, Practice, Shape};
use seta_core::{RunError, Stream};
use seta_learning::qd::{Effort, Gradient};

const STEPS: usize = 8;
const EFFORT: Effort = Effort {
    rounds: 12,
    choices: 2048,
    learning_rate: 0.03,
};

/// At each step the walker is shown a sign, and stays or moves on. At the end it earns the share
/// of its choices that matched their signs.
struct Walk;

fn chance_of_moving(policy: &Network, sign: f32) -> f32 {
    let logits = policy.forward(&[sign]);
    1.0 / (1.0 + (logits[0] - logits[1]).exp())
}

impl Practice for Walk {
    fn shape(&self) -> Shape {
        Shape(vec![1, 2])
    }

    fn lessons(
        &self,
        policy: &Network,
        episodes: usize,
        stream: Stream,
    ) -> Result<Vec<Lesson>, RunError> {
        let mut luck = Xoshiro256PlusPlus::seed_from_u64(stream.seed());
        let walk = |_| {
            let (mut lesson, mut place, mut matched) = (Lesson::default(), 0.0, 0.0);
            for _ in 0..STEPS {
                let sign = if luck.random() { 1.0 } else { -1.0 };
                let moves = luck.random::<f32>() < chance_of_moving(policy, sign);
                lesson.observations.push(sign);
                lesson.choices.push(Choice {
                    action: moves.into(),
                    reward: 0.0,
                    place: [place, 0.0],
                });
                place += f32::from(moves) / STEPS as f32;
                matched += f32::from(moves == (sign > 0.0)) / STEPS as f32;
            }
            lesson.choices[STEPS - 1].reward = matched;
            lesson
        };
        Ok((0..episodes).map(walk).collect())
    }
}

fn archive() -> Grid {
    Grid::new(4, &[Axis::new(0.0..=1.0, 2)]).unwrap()
}

/// The chances of moving on at either sign.
fn child(emitter: &mut dyn Emitter, archive: &Grid) -> [f32; 2] {
    let policy = Walk
        .shape()
        .network(&emitter.ask(archive, Stream::new(1)).unwrap()[0]);
    [-1.0, 1.0].map(|sign| chance_of_moving(&policy, sign))
}

#[test]
fn the_quality_gradient_learns_to_follow_the_signs_on_any_count_of_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let mut emitter = Gradient::quality(Walk, &[0.0; 4], EFFORT, Stream::new(0)).unwrap();
        pool.unwrap().install(|| child(&mut emitter, &archive()))
    });
    assert!(one[0] < 0.1 && one[1] > 0.9, "{one:?}");
    assert_eq!(one, three);
}

#[test]
fn the_diversity_gradient_leads_an_elite_away_from_where_it_stays_whatever_that_earns() {
    let mut archive = archive();
    // It moves on once in twenty times.
    archive.insert(&[0.0, 0.0, 3.0, 0.0], 0.5, &[0.0]).unwrap();
    let mut emitter = Gradient::diversity(Walk, &[0.0; 4], EFFORT, Stream::new(0)).unwrap();
    let chances = child(&mut emitter, &archive);
    assert!(chances.iter().all(|&chance| chance > 0.2), "{chances:?}");
}

#[test]
fn a_quality_gradient_that_falls_far_behind_starts_again_from_the_best() {
    let (mut archive, best) = (archive(), [1.0, 2.0, 3.0, 4.0]);
    archive.insert(&best, 0.9, &[0.0]).unwrap();
    let idle = Effort {
        rounds: 0,
        ..EFFORT
    };
    let mut emitter = Gradient::quality(Walk, &[0.0; 4], idle, Stream::new(0)).unwrap();
    for (score, next) in [(0.85, [0.0; 4]), (0.5, best)] {
        let (children, score) = (emitter.ask(&archive, Stream::new(0)).unwrap(), [score]);
        let batch = Batch::new(&children, &score, &[0.0], 1).unwrap();
        let outcomes = archive.add(&batch).unwrap();
        emitter.tell(&archive, &batch, &outcomes).unwrap();
        assert_eq!(emitter.ask(&archive, Stream::new(0)).unwrap()[0], next);
    }
    assert!(Gradient::quality(Walk, &[0.0; 3], idle, Stream::new(0)).is_err());
}
