//! Forests, PAD and optical flow, on made-up cases whose answers are known.

use seta_core::{Stream, Trace};
use seta_indicators::forest::{Example, Forest, Growth, evaluate};
use seta_indicators::pad::{Model, Play};
use seta_indicators::sickness::flow::{HEIGHT, WIDTH};
use seta_indicators::sickness::{FRAME_BYTES, Features, RATE, Watcher, input_features};
use std::f32::consts::TAU;

const GROWTH: Growth = Growth {
    trees: 40,
    leaf: 1,
    draws: 1.0,
    balanced: false,
};

/// From 0 to 1.
fn uniform(seed: u64, number: u64) -> f32 {
    Stream::new(seed).number(number).share() as f32
}

fn cases(count: u64, answer: impl Fn(u64, &[f32]) -> bool) -> Vec<Example> {
    let example = |row| {
        let features: Vec<_> = (0..4).map(|column| uniform(row, column)).collect();
        Example {
            yes: answer(row, &features),
            features,
        }
    };
    (0..count).map(example).collect()
}

#[test]
fn a_forest_learns_a_rule_that_no_single_feature_shows() {
    let examples = cases(1500, |_, own| (own[0] > 0.5) != (own[2] > 0.5));
    let groups: Vec<_> = (0..1500).map(|row| row % 3).collect();
    let found = evaluate(&examples, &[0.0; 1500], &groups, GROWTH, Stream::new(0)).unwrap();
    assert!(found.forest.accuracy > 0.95, "{found:?}");
    assert!(found.elapsed_time.accuracy < 0.55);
    assert_eq!(found.majority.balanced_accuracy, 0.5);
    assert_eq!(found.majority.auc, 0.5);
}

#[test]
fn knowing_people_by_heart_fails_when_they_are_held_out() {
    let mut examples = cases(800, |row, _| uniform(99, row / 10) > 0.5);
    let people: Vec<_> = (0..800).map(|row| row / 10).collect();
    for (example, &person) in examples.iter_mut().zip(&people) {
        example.features = (0..4).map(|column| uniform(person, column)).collect();
    }
    let accuracy = |groups: &[u64]| {
        let found = evaluate(&examples, &[0.0; 800], groups, GROWTH, Stream::new(0));
        found.unwrap().forest.accuracy
    };
    assert!(accuracy(&Vec::from_iter(0..800)) > 0.98);
    assert!(accuracy(&people) < 0.68);
}

#[test]
fn a_forest_depends_on_the_seed_and_not_on_threads() {
    let examples = cases(300, |row, own| own[1] > uniform(7, row));
    let grow = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let grow = || Forest::grow(&Vec::from_iter(&examples), GROWTH, Stream::new(seed));
        pool.build().unwrap().install(grow)
    };
    assert_eq!(grow(1, 0), grow(3, 0));
    assert_ne!(grow(1, 0), grow(1, 1));
    assert!(grow(1, 0).is_sound(4) && !grow(1, 0).is_sound(1));
}

/// An enemy comes into sight at each of `sightings` for two seconds, and arousal rises at once.
fn meeting(rate: u32, sightings: &[f32]) -> Trace {
    let mut trace = Trace::default();
    for row in 0..=30 * rate {
        let now = row as f32 / rate as f32;
        let is_seen = sightings.iter().any(|at| (*at..at + 2.0).contains(&now));
        trace.push(now, [0.0; 2]);
        trace.set("distance", if is_seen { 50.0 } else { f32::INFINITY });
        let met = sightings.iter().filter(|&&at| at <= now).count();
        trace.set("arousal", met as f32);
    }
    trace
}

fn arousal_model() -> Model {
    let traces: Vec<_> = (0..24)
        .map(|play| meeting(8, &[2.0, 8.0, 14.0, 20.0].map(|at| at + uniform(play, 0))))
        .collect();
    let play = |trace| Play {
        name: "play",
        player: "one",
        trace,
    };
    let plays: Vec<_> = traces.iter().map(play).collect();
    let (model, found) = Model::train(&plays, &["distance".to_owned()], Stream::new(0)).unwrap();
    assert_eq!(Vec::from_iter(found.keys().copied()), ["arousal"]);
    assert_eq!(found["arousal"].players_held_out, None);
    model
}

#[test]
fn a_predicted_rise_is_one_step_at_any_row_rate() {
    let model = arousal_model();
    for rate in [1, 8, 24, 60] {
        let mut trace = meeting(rate, &[3.5, 17.25]);
        model.annotate(&mut trace).unwrap();
        let arousal = &trace.signals["arousal"];
        let steps = (1..arousal.len()).filter(|&row| arousal[row] != arousal[row - 1]);
        let steps: Vec<_> = steps.map(|row| (trace.time[row], arousal[row])).collect();
        assert_eq!(steps, [(4.0, 1.0), (18.0, 2.0)], "{rate} rows a second");
        assert_eq!(arousal.len(), trace.time.len());
    }
    let mut other = meeting(8, &[]);
    other.signals.remove("distance");
    let refusal = model.annotate(&mut other).unwrap_err();
    assert!(refusal.0.contains("`distance`"), "{refusal}");
}

fn feature(features: &Features, name: &str) -> f32 {
    features.iter().find(|own| own.0 == name).unwrap().1
}

/// Waves from 6 to 96 pixels long, in all directions.
fn texture(seed: u64, x: f32, y: f32) -> u8 {
    let wave = |wave: u64| {
        let [angle, phase] = [0, 1].map(|part| TAU * uniform(seed, 2 * wave + part));
        let length = 6.0 * 16.0_f32.powf(wave as f32 / 15.0);
        (phase + TAU * (x * angle.cos() + y * angle.sin()) / length).sin()
    };
    (128.0 + 12.0 * (0..16).map(wave).sum::<f32>()) as u8
}

/// `source` says where the point that is at (x, y) from the middle was, some seconds before.
fn filmed(seed: u64, source: impl Fn(f32, f32, f32) -> [f32; 2]) -> Features {
    let mut frames = Vec::new();
    for frame in 0..3 {
        for pixel in 0..WIDTH * HEIGHT {
            let (x, y) = ((pixel % WIDTH) as f32 - 63.5, (pixel / WIDTH) as f32 - 35.5);
            let [x, y] = source(x, y, frame as f32 / RATE as f32);
            frames.extend([texture(seed, x, y); 3]);
        }
    }
    Watcher::default().watch(&frames)
}

#[test]
fn flow_recovers_any_pan_within_a_tenth() {
    for seed in 0..24 {
        // From a fifth of a pixel a frame to eight pixels.
        let speed = 3.0 * 40.0_f32.powf(seed as f32 / 23.0);
        let (down, right) = (TAU * uniform(seed, 100)).sin_cos();
        let [u, v] = [speed * right, speed * down];
        let found = filmed(seed, |x, y, time| [x - u * time, y - v * time]);
        let [x, y, own] =
            ["x", "y", "speed"].map(|part| feature(&found, &format!("flow_{part}_mean")));
        assert!((x - u).hypot(y - v) < 0.1 * speed, "{u}, {v}: {x}, {y}");
        assert!((own / speed - 1.0).abs() < 0.1, "{speed}: {own}");
    }
}

#[test]
fn flow_tells_roll_from_zoom() {
    let rolled = filmed(1, |x, y, time| {
        let (sin, cos) = (0.5 * time).sin_cos();
        [cos * x + sin * y, cos * y - sin * x]
    });
    let zoomed = filmed(2, |x, y, time| [x, y].map(|part| part / (0.5 * time).exp()));
    for (found, moving, still) in [
        (rolled, "roll_mean", "zoom_mean"),
        (zoomed, "zoom_mean", "roll_mean"),
    ] {
        let [moving, still] = [moving, still].map(|name| feature(&found, name));
        assert!(
            (moving - 0.5).abs() < 0.05 && still.abs() < 0.05,
            "{moving}, {still}"
        );
    }
}

#[test]
fn a_still_picture_of_two_colours_has_their_shares_and_one_bit() {
    let frames = [[255, 0, 0], [0, 0, 128]].concat().repeat(FRAME_BYTES / 3);
    let found = Watcher::default().watch(&frames);
    for name in [
        "hue_share_0",
        "hue_share_21",
        "brightness_share_31",
        "brightness_share_16",
    ] {
        assert_eq!(feature(&found, name), 0.5, "{name}");
    }
    assert_eq!(feature(&found, "saturation_share_31"), 1.0);
    assert!((feature(&found, "entropy_mean") - 1.0).abs() < 1e-5);
    let contrast = (0.299 * 255.0 - 0.114 * 128.0) / 2.0;
    assert!((feature(&found, "contrast_mean") - contrast).abs() < 1e-3);
    assert_eq!(feature(&found, "flow_speed_most"), 0.0);
    assert!(found.iter().all(|(_, value)| value.is_finite()));
}

#[test]
fn a_press_counts_in_its_own_minute_and_holds_into_the_next() {
    let time = [10.0, 20.0, 50.0, 55.0, 75.0];
    let controls = [("stick".to_owned(), vec![1.0, 0.05, -0.5, -0.5, 0.0])].into();
    let values = |span| {
        let features = input_features(&time, &controls, span);
        ["presses", "use", "strength"]
            .map(|kind| feature(&features, &format!("input_stick_{kind}")))
    };
    assert_eq!(values(0.0..60.0), [2.0, 1.0 / 3.0, 0.25]);
    assert_eq!(values(60.0..120.0), [0.0, 0.25, 0.125]);
}
