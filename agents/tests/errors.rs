//! The errors around black-box policies, against what each must do in the mean.

use seta_agents::BlackBox;
use seta_agents::perturb::{Dose, Perturbed};
use seta_core::*;
use seta_envs::platformer::Platformer;
use seta_envs::platformer::sim::layout::button::{JUMP, RIGHT};

const TICKS: usize = 200_000;

/// What a policy does under one error, given in steps, when all that it sees is the tick.
fn perturbed(kind: ErrorKind, amount: f64, space: Space, policy: impl Agent) -> Vec<Action> {
    let dose = Dose::new(Errors::only(kind, amount), None).unwrap();
    let mut agent = Perturbed::new(policy, space, dose, Stream::new(5));
    (0..TICKS).map(|tick| agent.act(&[tick as f32])).collect()
}

fn wide() -> Space {
    Space::Box {
        low: vec![-1e6],
        high: vec![1e6],
    }
}

fn number(action: &Action) -> f64 {
    match action {
        Action::Discrete(number) => f64::from(*number),
        Action::Continuous(values) => f64::from(values[0]),
    }
}

fn mean_and_deviation(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let values: Vec<_> = values.collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let variance = values.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / count;
    (mean, variance.sqrt())
}

fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

/// Changes between 1 and 2 every 50 ticks.
fn metronome(seen: &[f32]) -> Action {
    Action::Discrete(1 + (seen[0] as u32 / 50) % 2)
}

/// How long after each multiple of 50 ticks the metronome's change came through.
fn lateness(actions: &[Action]) -> impl Iterator<Item = f64> {
    let arrives =
        |&tick: &usize| actions[tick] != actions[tick - 1] && number(&actions[tick]) > 0.0;
    (50..TICKS).filter(arrives).map(|tick| (tick % 50) as f64)
}

#[test]
fn without_errors_nothing_changes() {
    let actions = perturbed(ErrorKind::Noise, 0.0, Space::Discrete(3), metronome);
    assert!(
        (0..)
            .zip(actions)
            .all(|(tick, action)| action == metronome(&[tick as f32]))
    );
}

#[test]
fn timing_is_a_base_lag_with_jitter_either_way() {
    let actions = perturbed(ErrorKind::Timing, 4.0, Space::Discrete(3), metronome);
    let (mean, deviation) = mean_and_deviation(lateness(&actions));
    assert_near(mean, 10.0, 0.2);
    assert_near(deviation, 4.0, 0.15);
}

#[test]
fn timing_loses_no_tap_and_keeps_the_order() {
    let taps = |seen: &[f32]| Action::Discrete(u32::from(seen[0] as u32 % 20 == 1));
    let actions = perturbed(ErrorKind::Timing, 3.0, Space::Discrete(2), taps);
    let presses = actions
        .windows(2)
        .filter(|pair| number(&pair[1]) > number(&pair[0]));
    assert_eq!(presses.count(), TICKS / 20);

    let ramp = |seen: &[f32]| Action::Continuous(seen.to_vec());
    let actions = perturbed(ErrorKind::Timing, 3.0, wide(), ramp);
    assert!(actions.is_sorted_by_key(number));
    assert!(
        (0..)
            .zip(&actions)
            .all(|(tick, a)| (0.0..=16.0).contains(&(tick as f64 - number(a))))
    );
}

#[test]
fn delay_shows_an_old_observation_and_rounds_its_age_at_random() {
    let echo = |seen: &[f32]| Action::Continuous(seen.to_vec());
    let actions = perturbed(ErrorKind::Reaction, 2.25, wide(), echo);
    let ages = (0..)
        .zip(&actions)
        .skip(3)
        .map(|(tick, a)| f64::from(tick) - number(a));
    let (mean, deviation) = mean_and_deviation(ages);
    assert_near(mean, 2.25, 0.01);
    assert_near(deviation, f64::sqrt(0.25 * 0.75), 0.01);
}

#[test]
fn a_pause_is_even_from_nothing_to_twice_its_mean() {
    let actions = perturbed(ErrorKind::Execution, 6.0, Space::Discrete(3), metronome);
    let (mean, deviation) = mean_and_deviation(lateness(&actions));
    assert_near(mean, 6.0, 0.2);
    assert_near(deviation, 12.0 / 12f64.sqrt(), 0.15);
}

#[test]
fn noise_is_half_wrong_and_half_sticky() {
    let counter = |seen: &[f32]| Action::Discrete(seen[0] as u32 % 1000);
    let actions = perturbed(ErrorKind::Noise, 0.2, Space::Discrete(1000), counter);
    let slips = (1..TICKS).filter(|&tick| actions[tick] != counter(&[tick as f32]));
    let sticky: Vec<_> = slips
        .map(|tick| f64::from(actions[tick] == actions[tick - 1]))
        .collect();
    assert_near(sticky.len() as f64 / TICKS as f64, 0.2, 0.005);
    assert_near(mean_and_deviation(sticky.into_iter()).0, 0.5, 0.01);
}

#[test]
fn noise_on_a_continuous_action_is_normal() {
    let space = Space::Box {
        low: vec![-2.0],
        high: vec![6.0],
    };
    let actions = perturbed(ErrorKind::Noise, 0.1, space, |_: &[f32]| {
        Action::Continuous(vec![1.0])
    });
    let (mean, deviation) = mean_and_deviation(actions.iter().map(number));
    assert_near(mean, 1.0, 0.005);
    assert_near(deviation, 0.4, 0.005);
}

#[test]
fn amounts_out_of_range_are_refused() {
    let cases = [
        (ErrorKind::Timing, -1.0),
        (ErrorKind::Reaction, f64::NAN),
        (ErrorKind::Noise, 1.5),
    ];
    for (kind, amount) in cases {
        assert!(Dose::new(Errors::only(kind, amount), None).is_err());
    }
}

#[test]
fn each_error_alone_fells_a_black_box_that_is_flawless_without() {
    let level = format!(
        "{0}\n-M{1}F-\n{2}----{2}",
        "\n".repeat(5),
        "-".repeat(24),
        "X".repeat(12)
    );
    let env = Platformer::new(level.parse().unwrap());
    let jumper = |seen: &[f32]| {
        let at_gap = (11.7..15.0).contains(&seen[0]);
        Action::Discrete((RIGHT | if at_gap { JUMP } else { 0 }) as u32)
    };
    let population = BlackBox(vec![jumper]).populate(&env).unwrap();
    let trial = |errors| Trial::new(errors, Stream::new(1));
    assert!(population.trace(trial(Errors::NONE)).unwrap().succeeded());
    assert_eq!(population.block(trial(Errors::NONE)).unwrap().failures, []);
    let errors = [
        (ErrorKind::Timing, 60.0),
        (ErrorKind::Reaction, 150.0),
        (ErrorKind::Execution, 150.0),
        (ErrorKind::Noise, 0.3),
    ];
    for (kind, amount) in errors {
        let tally = population.block(trial(Errors::only(kind, amount))).unwrap();
        assert!(tally.failures.len() >= BLOCK / 4, "{kind:?}");
        assert!(
            tally
                .failures
                .iter()
                .all(|f| f.cause == "fall" && (12..16).contains(&f.cell[0]))
        );
    }
}
