//! The adapter against gym-rs itself, and against known ways to win.
#![cfg(feature = "gym-rs")]

use seta_core::{Action, Ending, Env, Space};
use seta_envs::gym::gym_rs::core::Env as _;
use seta_envs::gym::gym_rs::envs::classical_control::mountain_car::MountainCarEnv;
use seta_envs::gym::gym_rs::utils::renderer::RenderMode;
use seta_envs::gym::{cart_pole, mountain_car};

fn seen(env: &impl Env) -> Vec<f32> {
    let mut observation = vec![0.0; env.observation_space().dimensions()];
    env.observe(&mut observation);
    observation
}

/// The ending and the return.
fn play(env: &mut impl Env, seed: u64, policy: impl Fn(&[f32]) -> u32) -> (Ending, f32) {
    env.reset(Some(seed));
    let mut sum = 0.0;
    loop {
        let step = env.step(&Action::Discrete(policy(&seen(env))));
        sum += step.reward;
        if let Some(ending) = step.ending {
            return (ending, sum);
        }
    }
}

#[test]
fn gym_steps_are_those_of_gym_rs() {
    let (mut ours, mut theirs) = (mountain_car(), MountainCarEnv::new(RenderMode::None));
    let (low, high) = (vec![-1.2, -0.07], vec![0.6, 0.07]);
    assert_eq!(ours.observation_space(), Space::Box { low, high });
    assert_eq!(ours.action_space(), Space::Discrete(3));
    ours.reset(Some(7));
    theirs.reset(Some(7), false, None);
    for time in 0..100 {
        let action = time / 7 % 3;
        let (step, outcome) = (
            ours.step(&Action::Discrete(action)),
            theirs.step(action as usize),
        );
        let truth = Vec::from(outcome.observation).into_iter().map(|x| x as f32);
        assert_eq!(seen(&ours), truth.collect::<Vec<_>>());
        assert_eq!(f64::from(step.reward), outcome.reward.into_inner());
    }
}

#[test]
fn gym_endings_follow_the_aim() {
    for seed in 0..10 {
        let idle = play(&mut mountain_car(), seed, |_| 1);
        assert_eq!(idle, (Ending::OutOfTime, -200.0));
        let swing = |seen: &[f32]| if seen[1] < 0.0 { 0 } else { 2 };
        assert_eq!(play(&mut mountain_car(), seed, swing).0, Ending::Success);

        let (ending, sum) = play(&mut cart_pole(), seed, |_| 9);
        assert!(matches!(ending, Ending::Failure(_)) && (2.0..20.0).contains(&sum));
        let balance = |x: &[f32]| u32::from(0.1 * x[0] + 0.3 * x[1] + 6.0 * x[2] + x[3] > 0.0);
        let balanced = play(&mut cart_pole(), seed, balance);
        assert_eq!(balanced, (Ending::Success, 500.0));
    }
}

#[test]
fn gym_resets_without_a_seed_are_new_and_repeatable() {
    let starts = |seed| {
        let mut env = cart_pole();
        [Some(seed), None, None].map(|seed| {
            env.reset(seed);
            seen(&env)
        })
    };
    assert_eq!(starts(1), starts(1));
    let all = [starts(1), starts(2)].concat();
    assert!((1..all.len()).all(|index| !all[..index].contains(&all[index])));
}
