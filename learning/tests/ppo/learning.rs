use crate::worlds::{Home, Still};
use crate::*;
use seta_agents::network::{Activation, Policy};
use seta_core::{Agent, Ending};
use std::collections::HashSet;

/// Of 100 fresh episodes.
fn successes(mut policy: Policy, mut env: Home) -> usize {
    let mut succeeds = |seed| {
        env.reset(Some(seed));
        loop {
            let mut observation = [0.0];
            env.observe(&mut observation);
            if let Some(ending) = env.step(&policy.act(&observation)).ending {
                return ending == Ending::Success;
            }
        }
    };
    (0..100).filter(|&seed| succeeds(seed)).count()
}

#[test]
fn it_learns_discrete_and_continuous_actions() {
    for env in Home::both() {
        for (shared, activation) in [(false, Activation::Tanh), (true, Activation::Relu)] {
            let settings = Settings {
                shared,
                activation,
                ..settings()
            };
            let mut trainer = trainer(env.clone(), settings, 1);
            let curve = finish(&mut trainer);
            assert!(curve[0].success.unwrap() < 0.6);
            assert!(curve[curve.len() - 1].success.unwrap() > 0.9);
            let policy = Policy::from_bytes(&trainer.policy().to_bytes()).unwrap();
            assert_eq!(policy, trainer.policy());
            assert!(successes(policy, env.clone()) >= 95);
        }
    }
}

#[test]
fn a_policy_that_learned_on_scaled_numbers_plays_on_plain_ones() {
    for mut env in Home::both() {
        env.stretch = 1000.0;
        let settings = Settings {
            normalise: true,
            ..settings()
        };
        let mut trainer = trainer(env.clone(), settings, 1);
        finish(&mut trainer);
        assert!(successes(trainer.policy(), env) >= 95);
    }
}

/// A reward of 1 for ever is worth 1 / (1 − 0.9) = 10, however often a time limit cuts it. If it
/// truly ends at every third step, and λ is 1, the mean is (1 + 1.9 + 2.71) / 3.
#[test]
fn a_time_limit_is_no_end_of_the_value() {
    for (ending, time_limit, survival, truth) in [
        (Some(Ending::OutOfTime), 100, false, 10.0),
        (None, 3, false, 10.0),
        (Some(Ending::Success), 100, true, 10.0),
        (Some(Ending::Success), 100, false, 1.87),
    ] {
        let env = Still {
            ending,
            ..Still::default()
        };
        let settings = Settings {
            horizon: 30,
            lambda: 1.0,
            learning_rate: 0.02,
            anneal: true,
            time_limit,
            survival,
            ..settings()
        };
        let mut trainer = trainer(env, settings, 0);
        let last = finish(&mut trainer).pop().unwrap();
        let value = trainer.value().forward(&[1.0])[0];
        assert!((value - truth).abs() < 0.05, "{value} is not {truth}");
        assert_eq!((last.episodes, last.mean_return), (80, Some(3.0)));
    }
}

#[test]
fn no_two_episodes_share_a_seed_within_a_run_or_between_runs() {
    let seeds = [1, 2].map(|seed| {
        let mut trainer = trainer(Home::both()[0].clone(), settings(), seed);
        trainer.update().unwrap();
        let slots = trainer.envs().0.iter();
        slots.flat_map(|env| env.seeds.clone()).collect::<Vec<_>>()
    });
    let seeds = seeds.concat();
    assert!(seeds.len() > 50);
    assert_eq!(seeds.iter().collect::<HashSet<_>>().len(), seeds.len());
}

#[test]
fn threads_change_nothing_and_seeds_do() {
    let weights = |threads, seed| {
        let settings = Settings {
            steps: 10_000,
            horizon: 8,
            minibatch: 1500,
            ..settings()
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| {
            let envs = Many(vec![Home::both()[1].clone(); 600]);
            let mut trainer = Trainer::new(settings, WORLD, envs, seed, &Device::Cpu).unwrap();
            finish(&mut trainer);
            trainer.policy().to_bytes()
        })
    };
    assert!(weights(1, 1) == weights(3, 1));
    assert!(weights(1, 1) != weights(1, 2));
}

#[test]
fn a_warm_start_plays_as_its_source_did() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.safetensors");
    let settings = Settings {
        normalise: true,
        shared: true,
        ..settings()
    };
    for env in Home::both() {
        let mut source = trainer(env.clone(), settings.clone(), 1);
        finish(&mut source);
        source.save(&path).unwrap();
        let [mut first, mut second] =
            [2, 3].map(|seed| trainer(env.clone(), settings.clone(), seed));
        first.start_from(&source.policy()).unwrap();
        let checkpoint = seta_learning::ppo::Checkpoint::read(&path).unwrap();
        second.start_from_checkpoint(&checkpoint).unwrap();
        assert_eq!(second.value(), source.value());
        for mut warm in [first, second] {
            assert_eq!(warm.policy(), source.policy());
            assert!(warm.update().unwrap().success.unwrap() > 0.9);
        }
    }
}

#[cfg(feature = "gpu")]
#[test]
fn a_gpu_takes_nearly_the_cpus_first_step() {
    let [cpu, gpu] = [Device::Cpu, Device::gpu().unwrap()].map(|device| {
        let envs = eight(Home::both()[1].clone());
        let mut trainer = Trainer::new(settings(), WORLD, envs, 1, &device).unwrap();
        let before = trainer.value().forward(&[0.5])[0];
        trainer.update().unwrap();
        trainer.value().forward(&[0.5])[0] - before
    });
    assert!((gpu / cpu - 1.0).abs() < 0.01, "{gpu} against {cpu}");
}
