//! What exact search can say of a world: that it is closed, or some routes through it.

use super::exact::{Exact, Moves, exact_search};
use super::{Approaches, Leg, Script};
use seta_envs::patrol::{Watcher, World};

/// The spells that a proof may look at, and that a route and each further one may.
const PROOF_BUDGET: usize = 100_000_000;
const ROUTE_BUDGET: usize = 16_000_000;
const EXTRA_BUDGET: usize = 2_000_000;
/// Further routes have this many mean pauses of slack.
const SLACKS: [f64; 4] = [0.5, 1.5, 5.0, 20.0];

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
    if let Exact::NoRoute = exact_search(
        &certain,
        Moves::Generous,
        0,
        approaches.horizon,
        PROOF_BUDGET,
    ) {
        return Survey::Closed;
    }
    let mut scripts = routes(&certain, approaches, ROUTE_BUDGET);
    drop(certain);
    let chancy = |watcher: &Watcher| watcher.is_regular() && watcher.detection > 0.0;
    if !scripts.is_empty()
        && world
            .watchers
            .iter()
            .any(|watcher| chancy(watcher) && watcher.detection < 1.0)
    {
        scripts.extend(routes(&world.assuming(chancy), approaches, EXTRA_BUDGET));
    }
    Survey::Routes(scripts)
}

/// The earliest route, and then ones with more and more slack for as long as there are any.
fn routes(world: &World, approaches: &Approaches, budget: usize) -> Vec<Script> {
    let slack = |pauses: f64| world.site.ticks(pauses * world.site.delay).max(1);
    let extras = SLACKS.map(|pauses| (slack(pauses), EXTRA_BUDGET));
    let route = |(slack, budget)| match exact_search(
        world,
        Moves::Playable,
        slack,
        approaches.horizon,
        budget,
    ) {
        Exact::Route(draft) => Some(straighten(draft?.settle(world)?, world, slack)),
        _ => None,
    };
    [(0, budget)]
        .into_iter()
        .chain(extras)
        .map_while(route)
        .collect()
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
        let (way, index, end) = match first.checked_sub(script.turn) {
            None => (0, first, script.turn),
            Some(index) => (1, index, script.legs.len()),
        };
        let mut more = end - 1 - first;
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
