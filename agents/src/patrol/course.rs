//! A script's trajectory as a few numbers, by which novelty is measured.

use super::{Approaches, Outcome, Script};
use seta_envs::patrol::distance;

/// Places along the way, and then the time.
const PLACES: usize = 5;
pub const LENGTH: usize = 2 * PLACES + 1;

/// Evenly spaced places on the way up to `end`, or else on the whole way, in shares of the site's
/// size; then the time of that end, as a share of the window.
pub fn course(script: &Script, end: Option<Outcome>, approaches: &Approaches) -> [f32; LENGTH] {
    let site = &approaches.bare.site;
    let mut lines: Vec<_> = script.lines(site).collect();
    if let Some(end) = end.filter(|end| end.leg < lines.len()) {
        lines.truncate(end.leg + 1);
        lines[end.leg][1] = site.ground.middle(end.cell);
    }
    let length: f64 = lines.iter().copied().map(distance).sum();
    let size = site.ground.width.max(site.ground.height) as f64;
    let place = |number: usize| {
        let mut along = length * (number + 1) as f64 / PLACES as f64;
        let mut at = site.ground.middle(script.entry);
        for &[from, to] in &lines {
            let share = (along / distance([from, to])).min(1.0);
            at = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
            along -= distance([from, to]);
            if along <= 0.0 {
                break;
            }
        }
        at.map(|part| (part / size) as f32)
    };
    let time = end.map_or(script.finish, |end| end.tick) as f32 / approaches.window as f32;
    let mut course = [time; LENGTH];
    course[..2 * PLACES].copy_from_slice(std::array::from_fn::<_, PLACES, _>(place).as_flattened());
    course
}
