//! Packing what a player knows of a level into words.

use super::kernel::{Guide, Move, TICK, load_guide};
use super::moves::{self, Repertoire};
use seta_envs::platformer::Stage;
use seta_envs::platformer::sim::layout::{at, feature, load_track};

/// Ten looks a second: a little more than the 7.7 presses that people manage (Isaksen et al. 2015).
const LOOK_MS: f64 = 100.0;
/// The deviation of its timing that it allows for: the regular player's, whatever its real errors.
const SLACK_MS: f64 = 48.0;
/// How long it checks that nothing hits it after a move.
const TAIL_MS: f64 = 267.0;
/// It would rather lose this much time than a life.
const DEATH_MS: f64 = 30_000.0;
/// Without progress, it grows restless after the first and gives up after the second.
const CALM_MS: f64 = 2_000.0;
const PATIENCE_MS: f64 = 20_000.0;
/// The deviation of its guess of a speed, as a share of that speed, for each second of age: about
/// a tenth at the regular delay.
const BLUR: f64 = 0.6;

/// Ticks between two looks.
pub(super) fn look(stage: &Stage) -> i32 {
    (LOOK_MS / stage.physics().tick_ms()).round().max(1.0) as i32
}

/// A guide with its head and the moves, and as yet no table and no route.
pub(super) fn blank(stage: &Stage, scripted: bool) -> Vec<i32> {
    let (rules, tick_ms) = (&stage.rules, stage.physics().tick_ms());
    let ticks = |ms: f64| (ms / tick_ms).round().max(1.0) as i32;
    let look = look(stage);
    let repertoire = Repertoire::of(stage, look);
    let (ground, air) = (
        [repertoire.steps, repertoire.jumps].concat(),
        repertoire.corrections,
    );
    let periods = stage
        .lifts()
        .iter()
        .map(|&track| load_track(stage.words(), track as usize).period);
    let waiting = periods.max().unwrap_or(0);
    let layers = Guide::WORDS + (ground.len() + air.len()) * Move::WORDS;
    let guide = Guide {
        scripted: scripted.into(),
        route_ticks: 1,
        moves: Guide::WORDS as i32,
        ground_moves: ground.len() as i32,
        air_moves: air.len() as i32,
        speed_step: (rules.top_run / 4).max(1),
        pace: rules.top_walk,
        layers: layers as i32,
        calm: ticks(CALM_MS) + waiting,
        patience: ticks(PATIENCE_MS) + 2 * waiting,
        stopping: moves::stopping(rules),
        look,
        second: ticks(1000.0),
        slack: ticks(SLACK_MS * 16.0),
        tail: ticks(TAIL_MS),
        death: ticks(DEATH_MS) * TICK,
        blur: (BLUR * 1024.0 * tick_ms / 1000.0).round() as i32,
        ..Guide::default()
    };
    let patterns = ground.iter().chain(&air).flat_map(Move::words);
    guide
        .words()
        .into_iter()
        .chain(patterns)
        .chain([0; feature::COLOURS as usize + 1])
        .collect()
}

/// Changes the head of a guide.
pub(super) fn amend(known: &mut [i32], change: impl FnOnce(&mut Guide)) {
    let mut guide = load_guide(known, 0);
    change(&mut guide);
    known[..Guide::WORDS].copy_from_slice(&guide.words());
}

/// Appends the route that these inputs take.
pub(super) fn add_route(known: &mut Vec<i32>, stage: &Stage, inputs: &[i32]) {
    let route = known.len() as i32;
    stage.play(inputs, |frame, held, state| {
        known.extend([
            state[at::X],
            state[at::Y],
            *inputs.get(frame).unwrap_or(&held),
        ]);
    });
    amend(known, |guide| {
        guide.route = route;
        guide.route_ticks = inputs.len() as i32 + 1;
    });
}
