//! What exact search can say of a world: that it is closed, or some routes through it.

use super::approaches::SLOTS;
use super::exact::PROOF_BUDGET;
use super::{Approaches, Leg, Script, exact_routes, is_closed};
use rayon::prelude::*;
use seta_envs::patrol::{Watcher, World};

/// The spells that each search for routes may look at: so many for each cell of the site, between
/// a least and a most.
const SPELLS_A_CELL: usize = 16;
const ROUTE_BUDGET: [usize; 2] = [4_000_000, 24_000_000];
/// More slack than this many mean pauses is not looked for.
const AMPLE: f64 = 24.0;

#[derive(Clone, Debug)]
pub enum Survey {
    /// No intruder that is done by the horizon can stay unseen, whatever its luck.
    Closed,
    /// Scripts that pass every watcher who keeps to a timetable and misses nothing. There are none
    /// if the search was too large, or if only moves that nobody can make get through.
    Routes(Vec<Script>),
}

pub fn survey(world: &World, approaches: &Approaches) -> Survey {
    let certain = world.assuming(Watcher::is_certain);
    if is_closed(&certain, approaches.horizon, PROOF_BUDGET) {
        return Survey::Closed;
    }
    let alert = |watcher: &Watcher| watcher.is_regular() && watcher.detection > 0.0;
    let mut scripts = Vec::new();
    if world
        .watchers
        .iter()
        .any(|watcher| alert(watcher) && !watcher.is_certain())
    {
        scripts = routes(&world.assuming(alert), approaches);
    }
    // A route past the sensors is needed only where every route round them is tight.
    if !scripts.iter().any(|(slack, _)| *slack >= ample(world)) {
        scripts.extend(routes(&certain, approaches));
    }
    Survey::Routes(scripts.into_iter().map(|(_, script)| script).collect())
}

fn ample(world: &World) -> i32 {
    world.site.ticks(AMPLE * world.site.delay).max(1)
}

/// Scripts, each with its slack. The route with the most is the likeliest to succeed, and breeding
/// can miss it; so bisection looks for that slack, and then for one such route in each slot.
fn routes(world: &World, approaches: &Approaches) -> Vec<(i32, Script)> {
    let budget =
        (SPELLS_A_CELL * world.site.ground.cells.len()).clamp(ROUTE_BUDGET[0], ROUTE_BUDGET[1]);
    let mut drafts = Vec::new();
    let mut finds = |slack, apart| {
        let found = exact_routes(world, slack, apart, approaches.horizon, budget);
        let any = !found.is_empty();
        drafts.extend(found.into_iter().map(|draft| (slack, draft)));
        any
    };
    if finds(0, i32::MAX) {
        let (mut good, mut bad) = (0, ample(world));
        if finds(bad, i32::MAX) {
            good = bad;
        }
        // On a scale of ratios, and no finer than a half.
        while bad > good + 1 && 2 * bad > 3 * good {
            let middle =
                ((f64::from(good.max(1)) * f64::from(bad)).sqrt() as i32).clamp(good + 1, bad - 1);
            *if finds(middle, i32::MAX) {
                &mut good
            } else {
                &mut bad
            } = middle;
        }
        finds(good * 2 / 3, (approaches.window / SLOTS as i32).max(1));
    }
    let script = |(slack, draft): &(i32, super::Draft)| {
        Some((*slack, straighten(draft.settle(world)?, world, *slack)))
    };
    drafts.par_iter().filter_map(script).collect()
}

/// Replaces runs of legs by single ones wherever the script then still gets through, on time and
/// up to `slack` ticks late.
fn straighten(mut script: Script, world: &World, slack: i32) -> Script {
    let passes = |script: &Script| {
        let quarters = if slack > 0 { 4 } else { 0 };
        (0..=quarters).all(|quarter| script.shifted(slack * quarter / 4).passes(world))
    };
    let mut first = 0;
    while first < script.legs.len() {
        let (way, index) = script.place_of(first);
        let mut more = script.way_end(first) - 1 - first;
        while more > 0 {
            let mut draft = script.draft(|_, leg| leg.pinned());
            let leg = Leg {
                leave: script.legs[first].leave,
                ..Leg::to(script.legs[first + more].to)
            };
            draft.ways[way].splice(index..=index + more, [leg]);
            if let Some(simpler) = draft
                .settle(world)
                .filter(|new| new.finish <= script.finish && passes(new))
            {
                script = simpler;
                break;
            }
            more = more * 3 / 4;
        }
        first += 1;
    }
    script
}
