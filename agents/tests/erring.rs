//! The errors around a vector of worlds, against the same errors around an agent.

use proptest::prelude::*;
use seta_agents::Many;
use seta_agents::perturb::{Blur, Dose, Erring, Perturbed};
use seta_core::*;

/// Shows its tick, three times that, a constant, and the action last done.
#[derive(Clone)]
struct Clock {
    actions: Space,
    tick: f32,
    done: f32,
}

fn clock(discrete: bool) -> Clock {
    let (low, high) = (vec![-9.0], vec![9.0]);
    Clock {
        actions: if discrete {
            Space::Discrete(4)
        } else {
            Space::Box { low, high }
        },
        tick: 0.0,
        done: 0.0,
    }
}

impl Env for Clock {
    fn observation_space(&self) -> Space {
        Space::Box {
            low: vec![f32::NEG_INFINITY, f32::MIN, 0.0, 0.0],
            high: vec![f32::INFINITY, f32::MAX, 9.0, 9.0],
        }
    }

    fn action_space(&self) -> Space {
        self.actions.clone()
    }

    fn reset(&mut self, _seed: Option<u64>) {
        (self.tick, self.done) = (0.0, 0.0);
    }

    fn step(&mut self, action: &Action) -> Step {
        self.tick += 1.0;
        self.done = action.clone().into_numbers()[0];
        Step {
            reward: self.done,
            ending: None,
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        observation.copy_from_slice(&[self.tick, 3.0 * self.tick, 5.0, self.done]);
    }
}

/// What one slot shows and does, while the others rest.
fn play(envs: &mut impl VectorEnv, slot: usize, seed: u64, ticks: usize) -> Vec<([f32; 4], f32)> {
    let slots = envs.slots();
    let active: Vec<_> = (0..slots).map(|other| other == slot).collect();
    let (mut seen, mut steps) = (vec![[0.0; 4]; slots], vec![Step::default(); slots]);
    envs.reset(slot, seed, &mut seen[slot]).unwrap();
    let tick = |_| {
        let before = seen[slot];
        let actions = vec![policy(&before); slots];
        envs.step(&active, &actions, seen.as_flattened_mut(), &mut steps)
            .unwrap();
        (before, steps[slot].reward)
    };
    (0..ticks).map(tick).collect()
}

fn policy(seen: &[f32]) -> f32 {
    (seen[0] as u32 / 3 % 4) as f32
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_batch_errs_as_one_agent_does_in_any_slot_after_any_play(
        amounts in prop::array::uniform5(prop_oneof![Just(0.0), 0.0..3.0]),
        discrete: bool,
        seed: u64,
        slot in 0..3_usize,
    ) {
        let [timing, delay, pause, noise, observation] = amounts;
        let errors = Errors { timing, delay, pause, noise: noise / 3.0, observation };
        let mut env = clock(discrete);
        let mut envs = Erring::new(Many(vec![env.clone(); 3]), errors).unwrap();
        play(&mut envs, slot, !seed, 17);
        let done: Vec<_> = play(&mut envs, slot, seed, 200).iter().map(|tick| tick.1).collect();

        let agent = |seen: &[f32]| Action::Continuous(vec![policy(seen)]);
        let dose = Dose::beside_blur(errors, None).unwrap();
        let blur = Blur::measure(&mut Many(vec![env.clone()])).unwrap().times(observation);
        let luck = Stream::new(seed).purpose("errors");
        let mut agent = Perturbed::new(agent, env.action_space(), dose, luck).blurred(blur);
        let mut seen = [0.0; 4];
        for done in done {
            env.observe(&mut seen);
            prop_assert_eq!(env.step(&agent.act(&seen)).reward, done);
        }
    }
}

#[test]
fn observation_noise_is_a_multiple_of_a_steps_change_and_keeps_to_the_bounds() {
    let errors = Errors::only(ErrorKind::Observation, 2.0);
    let mut envs = Erring::new(Many(vec![clock(true)]), errors).unwrap();
    let ticks = play(&mut envs, 0, 7, 20_000);
    let mean = |of: &dyn Fn([f32; 2]) -> f32| {
        let errors = ticks
            .iter()
            .enumerate()
            .map(|(tick, (seen, _))| of([seen[0] - tick as f32, seen[1] - 3.0 * tick as f32]));
        errors.sum::<f32>() / ticks.len() as f32
    };
    assert!(mean(&|[a, _]| a).abs() < 0.05);
    assert!((mean(&|[a, _]| a * a).sqrt() - 2.0).abs() < 0.05);
    assert!((mean(&|[_, b]| b * b).sqrt() - 6.0).abs() < 0.15);
    assert!(mean(&|[a, b]| a * b / 12.0).abs() < 0.03);
    assert!(ticks.iter().all(|(seen, _)| seen[2] == 5.0));
    assert!(ticks.iter().all(|(seen, _)| (0.0..=9.0).contains(&seen[3])));
    assert_ne!(ticks[..9], play(&mut envs, 0, 8, 9));
}

#[test]
fn observation_noise_is_refused_where_it_is_bad_or_would_be_lost() {
    let noise = |amount| Errors::only(ErrorKind::Observation, amount);
    assert!(Dose::new(noise(1.0), None).is_err());
    for amount in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(Erring::new(Many(vec![clock(true)]), noise(amount)).is_err());
    }
    assert!(Erring::with_blur(Many(vec![clock(true)]), noise(1.0), None).is_err());
}
