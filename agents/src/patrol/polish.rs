//! Fine-tuning of one script: its corners and times become a vector, for the general emitters.

use super::{Approaches, Atlas, Leg, Runner, Script, Sortie, share};
use crate::perturb::Dose;
use crate::qd::{Axis, CmaMae, Emitter, Gaussian, Grid, IsoLine, Scheduler};
use seta_core::{RunError, Stream};

/// For each leg: how far its end moves, across and down, and how much later it is begun.
const PER_LEG: usize = 3;
/// Longer scripts would take CMA-MAE too many rounds to learn.
const MAX_LEGS: usize = 40;
const BATCH: usize = 16;
/// Every variant meets the same luck in this many episodes, so that even small gains show.
const EPISODES: usize = 128;
/// A unit of the vector, as a share of the site's size; as many ticks as that is cells.
const UNIT: f64 = 0.005;

/// The best variants of `script`, one for each niche that they reach.
pub(super) fn polish(
    script: &Script,
    approaches: &Approaches,
    atlas: &Atlas,
    runner: &Runner,
    rounds: usize,
    stream: Stream,
) -> Result<Vec<Script>, RunError> {
    if !(1..=MAX_LEGS).contains(&script.legs.len()) {
        return Ok(Vec::new());
    }
    let unchanged = vec![0.0; PER_LEG * script.legs.len()];
    let emitters: Vec<Box<dyn Emitter>> = vec![
        Box::new(CmaMae::new(&unchanged, 1.0, 2 * BATCH)?),
        Box::new(IsoLine::new(&unchanged, 0.3, 0.3, BATCH / 2)?),
        Box::new(Gaussian::new(&unchanged, 0.5, BATCH / 2)?),
    ];
    let niches = approaches.niches();
    let grid = Grid::new(
        unchanged.len(),
        &[Axis::new(-0.5..=niches as f32 - 0.5, niches)],
    )?;
    let mut scheduler =
        Scheduler::new(grid.clone().annealed(0.1, 0.0)?, emitters, stream).with_result(grid)?;
    for _ in 0..rounds {
        let variants: Vec<_> = scheduler
            .ask()?
            .iter()
            .map(|vector| warp(script, vector, atlas))
            .collect();
        let playable: Vec<_> = variants.iter().flatten().collect();
        let mut scores = score(&playable, approaches, runner, stream)?.into_iter();
        let objective =
            |variant: &Option<Script>| variant.as_ref().and_then(|_| scores.next()).unwrap_or(0.0);
        let niche =
            |variant: &Option<Script>| approaches.niche(variant.as_ref().unwrap_or(script)) as f32;
        let objectives: Vec<_> = variants.iter().map(objective).collect();
        scheduler.tell(&objectives, &variants.iter().map(niche).collect::<Vec<_>>())?;
    }
    let elites = scheduler.result().elites().iter();
    Ok(elites
        .filter_map(|elite| warp(script, &elite.solution, atlas))
        .collect())
}

/// 0 for a script that is sure to fail without errors, since it could not be an intruder.
fn score(
    scripts: &[&Script],
    approaches: &Approaches,
    runner: &Runner,
    stream: Stream,
) -> Result<Vec<f64>, RunError> {
    let (dose, sure) = (runner.dose(approaches.errors())?, runner.world.is_certain());
    let sorties = scripts.iter().map(|script| Sortie {
        script,
        dose: Dose::default(),
        stream,
        episodes: 1,
    });
    let mut sorties: Vec<_> = sorties.collect();
    let flawless = runner.play(&sorties)?;
    for (sortie, outcomes) in sorties.iter_mut().zip(flawless) {
        let passes =
            (outcomes[0].succeeded() || !sure) && sortie.script.finish <= approaches.horizon;
        (sortie.dose, sortie.episodes) = (dose, if passes { EPISODES } else { 0 });
    }
    Ok(runner
        .play(&sorties)?
        .iter()
        .map(|outcomes| share(outcomes))
        .collect())
}

fn warp(script: &Script, vector: &[f32], atlas: &Atlas) -> Option<Script> {
    let ground = &atlas.world().site.ground;
    let unit = (UNIT * ground.width.max(ground.height) as f64).max(1.0);
    let changes = vector.as_chunks::<PER_LEG>().0;
    let mut draft = script.draft(|number, leg| {
        let [right, down, later] = changes[number].map(|change| f64::from(change) * unit);
        let [x, y] = ground.middle(leg.to);
        let is_corner = number + 1 != script.turn && number + 1 != script.legs.len();
        let moved = ground
            .cell_at([x + right, y + down])
            .filter(|&cell| is_corner && atlas.holds(cell));
        // Only a leg that is waited for can be moved in time without holding up the rest.
        let leave = if leg.wait > 0 || number == 0 {
            leg.leave + later.round() as i32
        } else {
            0
        };
        Leg {
            to: moved.unwrap_or(leg.to),
            leave,
            ..leg.pinned()
        }
    });
    draft.start = 0;
    atlas.settle(draft)
}
