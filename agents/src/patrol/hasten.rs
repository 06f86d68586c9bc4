//! Pauses only ever make an intruder late, so it does best to set out as early as it safely can.
//! Bisection finds that moment far sooner than noisy scores do.

use super::{Leg, Script};
use seta_envs::patrol::World;

/// A script is brought forward by this many mean pauses for each leg at most.
const MOST_PAUSES: f64 = 4.0;

/// The script with its start and each of its waits ended as early as still gets through `world`,
/// less a `margin` of ticks.
pub(super) fn hasten(script: &Script, world: &World, margin: i32) -> Script {
    let most = world
        .site
        .ticks(MOST_PAUSES * world.site.delay * script.legs.len() as f64);
    let mut script = script.clone();
    for at in 0..script.legs.len() {
        let earlier = |ticks: i32| {
            let mut draft = script.draft(|number, leg| match leg.wait {
                _ if number == at => Leg {
                    leave: leg.leave - ticks,
                    ..leg.pinned()
                },
                0 => leg.loose(),
                _ => leg.pinned(),
            });
            draft.start = 0;
            draft.ways[0].first_mut()?.leave = script.start - if at == 0 { ticks } else { 0 };
            draft.settle(world).filter(|earlier| earlier.passes(world))
        };
        let limit = most.min(if at == 0 {
            script.start
        } else {
            script.legs[at].wait
        });
        // Doubling finds the first bad moment, so that the search stays in this gap of the watch.
        let (mut good, mut bad) = (0, 1);
        while bad <= limit && earlier(bad).is_some() {
            (good, bad) = (bad, 2 * bad);
        }
        bad = bad.min(limit + 1);
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *if earlier(middle).is_some() {
                &mut good
            } else {
                &mut bad
            } = middle;
        }
        if good > margin {
            script = earlier(good - margin).unwrap_or_else(|| script.clone());
        }
    }
    script
}
