//! The parts that are written out by hand, against burn's autodiff and closed forms.

use super::adam::Adam;
use super::loss::Loss;
use super::passes::Loaded;
use super::rollout::Sample;
use super::*;
use burn::tensor::activation::{log_softmax, relu};
use burn::tensor::{Tensor, TensorData};
use nalgebra::DMatrix;
use rand::RngExt;
use seta_agents::network::Activation;
use seta_core::Space;

const SEEN: usize = 5;
/// More than two shards, and not a multiple of one.
const ROWS: usize = 600;

fn noise(count: usize, reach: f32, seed: u64) -> Vec<f32> {
    let mut luck = generator(Stream::new(seed));
    let draw = |_| luck.random_range(-reach..reach);
    (0..count).map(draw).collect()
}

fn rollout(actions: &Space) -> Rollout {
    let mut rollout = Rollout::new(1, ROWS, SEEN, actions.dimensions()).unwrap();
    rollout.observations = noise(ROWS * SEEN, 2.0, 1);
    let (drawn, log_chance) = match actions {
        Space::Discrete(_) => ((0..ROWS).map(|row| (row % 3) as f32).collect(), -1.1),
        Space::Box { .. } => (noise(ROWS * 3, 1.0, 2), -3.5),
    };
    rollout.actions = drawn;
    let numbers = noise(ROWS * 3, 0.5, 3);
    let samples = numbers.chunks(3).map(|numbers| Sample {
        log_chance: log_chance + numbers[0],
        value: numbers[1],
        advantage: 0.3 + numbers[2],
        ..Sample::default()
    });
    rollout.samples = samples.collect();
    rollout
}

/// The loss as the paper states it, and its gradient by autodiff.
fn by_autodiff(model: &Model, rollout: &Rollout, settings: &Settings) -> Vec<f32> {
    let device = burn::tensor::Device::flex().autodiff();
    let matrix = |values: Vec<f32>, columns: usize| {
        let shape = [values.len() / columns, columns];
        Tensor::<2>::from_data(TensorData::new(values, shape), &device)
    };
    let column = |part: fn(&Sample) -> f32| matrix(rollout.samples.iter().map(part).collect(), 1);
    let all = matrix(model.parameters.clone(), 1).require_grad();
    let part = |places: std::ops::Range<usize>, columns: usize| {
        let part = all.clone().narrow(0, places.start, places.len());
        part.reshape([places.len() / columns, columns])
    };
    let towers = model.towers.iter().map(|tower| {
        let mut x = matrix(rollout.observations.clone(), SEEN);
        for (depth, span) in tower.layers.iter().enumerate() {
            x = match model.activation {
                _ if depth == 0 => x,
                Activation::Tanh => x.tanh(),
                Activation::Relu => relu(x),
            };
            x = x.matmul(part(span.weights(), span.outputs)) + part(span.biases(), span.outputs);
        }
        x
    });
    let rows = Tensor::cat(towers.collect(), 1);
    let (outputs, values) = (rows.clone().narrow(1, 0, 3), rows.narrow(1, 3, 1));

    let (log_chances, entropy) = if model.log_std.is_empty() {
        let logs = log_softmax(outputs, 1);
        let hot = |&action: &f32| [0.0, 1.0, 2.0].map(|x| f32::from(x == action));
        let taken = matrix(rollout.actions.iter().flat_map(hot).collect(), 3);
        let entropy = (logs.clone().exp() * logs.clone()).sum_dim(1).neg().mean();
        ((logs * taken).sum_dim(1), entropy)
    } else {
        let log_std = part(model.log_std.clone(), 3);
        let z = (matrix(rollout.actions.clone(), 3) - outputs) / log_std.clone().exp();
        let logs = z.square() * -0.5 - log_std.clone() - std::f32::consts::TAU.sqrt().ln();
        (logs.sum_dim(1), log_std.sum())
    };
    let advantages = column(|sample| sample.advantage);
    let advantages =
        (advantages.clone() - advantages.clone().mean_dim(0)) / advantages.var(0).sqrt();
    let ratios = (log_chances - column(|sample| sample.log_chance)).exp();
    let held = ratios
        .clone()
        .clamp(1.0 - settings.clip, 1.0 + settings.clip)
        * advantages.clone();
    let gain = (ratios * advantages).min_pair(held).mean();
    let error = (values - column(Sample::target)).square().mean();
    let loss = error * settings.value - entropy * settings.entropy - gain;
    let gradient = all.grad(&loss.backward()).unwrap();
    gradient.try_into_vec_as().unwrap()
}

fn check_gradients(processor: &Processor) {
    let continuous = Space::Box {
        low: vec![-1.0; 3],
        high: vec![1.0; 3],
    };
    for (actions, activation, shared) in [
        (Space::Discrete(3), Activation::Tanh, false),
        (Space::Discrete(3), Activation::Relu, true),
        (continuous.clone(), Activation::Tanh, true),
        (continuous, Activation::Relu, false),
    ] {
        let settings = Settings {
            hidden: vec![19, 8],
            entropy: 0.1,
            activation,
            shared,
            ..Settings::default()
        };
        let mut model = Model::new(&settings, SEEN, &actions, Stream::new(0));
        model.parameters = noise(model.parameters.len(), 0.3, 4);
        let rollout = rollout(&actions);
        let loss = Loss {
            loaded: Loaded::new(&model, processor),
            rollout: &rollout,
            settings: &settings,
            clip: settings.clip as f32,
        };
        let (all, mut ours): (Vec<_>, _) = ((0..ROWS as u32).collect(), Vec::new());
        let losses = loss.gradient(&all, &mut ours).unwrap();
        assert!((0.1..0.9).contains(&(losses.clipped / ROWS as f64)));
        let theirs = by_autodiff(&model, &rollout, &settings);
        assert_eq!(ours.len(), theirs.len());
        for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
            let case = format!("{actions:?}, {activation:?}, parameter {index}");
            assert!((ours - theirs).abs() < 1e-5, "{case}: {ours}, {theirs}");
        }
    }
}

#[test]
fn the_gradient_is_autodiffs() {
    check_gradients(&Processor::new(&Device::Cpu));
}

#[test]
fn the_gradient_is_autodiffs_by_a_gpus_operations() {
    check_gradients(&Processor {
        on_host: false,
        ..Processor::new(&Device::Cpu)
    });
}

#[cfg(feature = "gpu")]
#[test]
fn the_gradient_is_autodiffs_on_the_gpu() {
    check_gradients(&Processor::new(&Device::gpu().unwrap()));
}

#[test]
fn adam_clips_the_whole_gradient_and_follows_the_paper() {
    let (mut adam, mut ours) = (Adam::new(70), noise(70, 1.0, 0));
    let mut paper: Vec<_> = ours.iter().map(|&x| [f64::from(x), 0.0, 0.0]).collect();
    for step in 1..=30 {
        let gradient = noise(70, if step % 2 == 0 { 0.01 } else { 5.0 }, step as u64);
        assert!(adam.step(&mut ours, &gradient, 0.01, 0.5));
        let norm = gradient.iter().map(|x| x * x).sum::<f32>().sqrt();
        for ([x, m, v], g) in paper.iter_mut().zip(gradient) {
            let g = f64::from(g * (0.5 / norm).min(1.0));
            (*m, *v) = (0.9 * *m + 0.1 * g, 0.999 * *v + 0.001 * g * g);
            let (m, v) = (
                *m / (1.0 - 0.9f64.powi(step)),
                *v / (1.0 - 0.999f64.powi(step)),
            );
            *x -= 0.01 * m / (v.sqrt() + 1e-5);
        }
    }
    let before = ours.clone();
    assert!(!adam.step(&mut ours, &[f32::NAN; 70], 0.01, 0.5));
    assert_eq!(ours, before);
    for (&ours, [x, ..]) in ours.iter().zip(paper) {
        assert!((f64::from(ours) - x).abs() < 1e-5);
    }
}

/// The size of a step along the difference of two inputs, in learning rates, under gradients that
/// are pure noise and nearly the same for all inputs.
fn stride(soap: bool) -> f32 {
    let settings = Settings {
        hidden: vec![],
        shared: true,
        gradient_norm: 100.0,
        soap,
        ..Settings::default()
    };
    let model = Model::new(&settings, 4, &Space::Discrete(1), Stream::new(0));
    let mut optimiser = Optimiser::new(&model, &settings).unwrap();
    let mut mixing = DMatrix::identity(5, 5).scale(0.1).add_scalar(1.0);
    // An input that is always 0 leaves an axis without any gradient.
    mixing.column_mut(3).fill(0.0);
    let step = |number| {
        let gradient = DMatrix::from_vec(2, 5, noise(10, 1.0, number)) * &mixing;
        let mut change = [0.0; 10];
        assert!(optimiser.step(&mut change, gradient.as_slice(), 1.0));
        (change[0] - change[2]).powi(2) / 2.0
    };
    let squares: Vec<_> = (0..16_000).map(step).collect();
    (squares[10_000..].iter().sum::<f32>() / 6000.0).sqrt()
}

#[test]
fn soap_steps_as_far_along_a_faint_axis_as_along_any() {
    // Adam divides noise by its deviation, and a running mean keeps this share of what is left.
    let full = (0.1f32 / 1.9).sqrt();
    // Each input's own deviation is √(4 + 1.1²), against 0.1 along the difference.
    let faint = 0.1 / 5.21f32.sqrt();
    for (soap, expected) in [(true, full), (false, full * faint)] {
        let found = stride(soap);
        assert!((found / expected - 1.0).abs() < 0.1, "{soap}: {found}");
    }
}

#[test]
fn weights_decay_and_deviations_do_not() {
    let settings = Settings {
        weight_decay: 0.5,
        log_std: -1.0,
        ..Settings::default()
    };
    let (low, high) = (vec![-1.0], vec![1.0]);
    let model = Model::new(&settings, SEEN, &Space::Box { low, high }, Stream::new(0));
    let (mut after, still) = (model.parameters.clone(), vec![0.0; model.parameters.len()]);
    let mut optimiser = Optimiser::new(&model, &settings).unwrap();
    assert!(optimiser.step(&mut after, &still, 0.5));
    assert_eq!(after.pop(), Some(-1.0));
    assert!((after.iter().zip(model.parameters)).all(|(&after, before)| after == 0.75 * before));
}

#[test]
fn advantages_stop_at_endings_and_reach_the_last_step() {
    let sample = |beyond| Sample {
        reward: 1.0,
        value: 2.0,
        beyond,
        ..Sample::default()
    };
    let mut rollout = Rollout::new(1, 5, 1, 1).unwrap();
    // An episode that is cut off where the value is 10, one that ends, and one under way.
    rollout.samples = [None, Some(10.0), Some(0.0), None, None].map(sample).into();
    rollout.estimate(&[6.0], 0.5, 0.5);
    let advantages: Vec<_> = rollout.samples.iter().map(|s| s.advantage).collect();
    assert_eq!(
        advantages,
        [0.0 + 0.25 * 4.0, 4.0, -1.0, 0.0 + 0.25 * 2.0, 2.0]
    );
}

#[test]
fn first_weights_are_orthogonal() {
    let settings = Settings {
        hidden: vec![12, 7],
        shared: true,
        ..Settings::default()
    };
    let model = Model::new(&settings, SEEN, &Space::Discrete(3), Stream::new(0));
    for (part, last) in [(Part::Policy, 1e-4), (Part::Value, 1.0)] {
        for (layer, square) in model.network(part).layers.iter().zip([2.0, 2.0, last]) {
            let w = DMatrix::from_row_slice(layer.inputs(), layer.outputs(), &layer.weights);
            let wide = if w.nrows() < w.ncols() {
                w
            } else {
                w.transpose()
            };
            assert!((&wide * wide.transpose() / square).is_identity(1e-5));
        }
    }
}

#[test]
fn a_folded_scale_gives_the_same_outputs() {
    let mut observations = noise(ROWS * SEEN, 30.0, 0);
    for (row, observation) in observations.chunks_mut(SEEN).enumerate() {
        // One input is far from 0, one is rare, and one never changes.
        observation[0] += 100.0;
        observation[1] = f32::from(row == 77);
        observation[2] = 3.0;
    }
    let mut scale = ObservationScale::new(SEEN);
    observations
        .chunks(7 * SEEN)
        .for_each(|some| scale.learn(some));
    let mut scaled = observations.clone();
    scale.apply(&mut scaled);
    let first = scaling::Moments::of(scaled.iter().copied().step_by(SEEN));
    assert!(first.mean.abs() < 1e-5 && (first.variance - 1.0).abs() < 1e-5);
    assert!(scaled.iter().all(|x| x.abs() <= 10.001));

    let model = Model::new(
        &Settings::default(),
        SEEN,
        &Space::Discrete(3),
        Stream::new(0),
    );
    let mut folded = model.network(Part::Value);
    scale.fold_into(&mut folded);
    let processor = Processor::new(&Device::Cpu);
    let rows = Loaded::new(&model, &processor).rows(&scaled).unwrap();
    for (observation, row) in observations.chunks(SEEN).zip(rows.chunks(4)) {
        assert!((folded.forward(observation)[0] - row[3]).abs() < 1e-4);
    }
}
