//! Running and dashing, from a recording.

use super::lines::{Gain, Pair, line, median};
use super::take::Step;
use super::{Findings, Scale};
use crate::platformer::sim::layout::button;

/// So many seconds after a press of dash are no part of running.
const LONGEST_DASH: f64 = 0.6;

pub(super) fn fit(
    takes: &[Vec<Step>],
    scale: &Scale,
    findings: &mut Findings,
) -> Result<(), String> {
    let tolerance = scale.tolerance;
    let pairs = |wanted: &dyn Fn(&Step, &Step) -> Option<Pair>| {
        let mut pairs = Vec::new();
        for steps in takes {
            let mut dashing = 0.0;
            for pair in steps.windows(2) {
                dashing = match pair[1].presses(button::DASH) {
                    true => LONGEST_DASH * scale.rate,
                    false => dashing - 1.0,
                };
                let free = dashing <= 0.0 && !pair[1].holds(button::UP | button::DOWN);
                pairs.extend(wanted(&pair[0], &pair[1]).filter(|_| free));
            }
        }
        pairs
    };
    let pushing = |ground: bool, running: bool| {
        pairs(&|last, now| {
            let speeds = [last.dx * now.way(), now.dx * now.way()];
            let is_wanted = last.ground == ground && now.holds(button::SPEED) == running;
            (is_wanted && speeds[0] >= 0.0 && speeds[1] > 0.0).then_some(speeds)
        })
    };
    let coasting = pairs(&|last, now| {
        let speeds = [last.dx.abs(), now.dx * last.dx.signum()];
        (last.ground && now.way() == 0.0 && speeds[0] > tolerance).then_some(speeds)
    });
    let sliding: Vec<_> = coasting
        .iter()
        .copied()
        .filter(|pair| pair[1] > 0.0)
        .collect();
    let kept = line(&sliding, tolerance).map_or(1.0, |[kept, _]| kept);

    let running = pushing(true, true).len() >= 10;
    let lack = "the player never runs at full speed on the ground; record a few seconds of that";
    let gain = Gain::of(&pushing(true, running), kept, tolerance).ok_or(lack)?;
    let top = gain.top().ok_or(lack)?;
    findings
        .agreement
        .push(gain.agreement(&pushing(true, running), tolerance));
    findings.set("run", "speed", scale.speed(top));
    // Slowing down from a run is not part of walking.
    let walking: Vec<_> = pushing(true, false)
        .into_iter()
        .filter(|[a, b]| b + tolerance > *a)
        .collect();
    let walk = Gain::of(&walking, gain.kept, tolerance).and_then(|walk| walk.top());
    if let Some(walk) = walk.filter(|&walk| running && walk < 0.97 * top) {
        findings.set("run", "walk_speed", scale.speed(walk));
    }
    findings.set("run", "acceleration", scale.acceleration(gain.push));
    findings.set("run", "drag", scale.drag(gain.kept));

    let brake = median(sliding.iter().map(|[a, b]| gain.kept * a - b))
        .filter(|_| 4 * sliding.len() > coasting.len());
    match brake {
        _ if coasting.is_empty() => findings.unseen.push("letting go of a direction"),
        Some(brake) if brake < tolerance && gain.kept < 1.0 => {
            findings.set("run", "deceleration", 0.0);
            let slowest = sliding
                .iter()
                .filter(|[a, b]| (gain.kept * a - b).abs() < tolerance)
                .map(|pair| pair[1]);
            findings.set(
                "run",
                "standstill",
                scale.speed(slowest.fold(top / 8.0, f64::min)),
            );
        }
        brake => findings.set(
            "run",
            "deceleration",
            scale.acceleration(brake.unwrap_or(top)),
        ),
    }

    let flying = pushing(false, running)
        .into_iter()
        .filter(|[a, _]| *a < top - 2.0 * tolerance);
    let (free, capped): (Vec<_>, Vec<_>) = flying.partition(|[_, b]| *b < top - tolerance);
    match median(free.iter().map(|[a, b]| (b - gain.kept * a) / gain.push)) {
        Some(share) if free.len() >= capped.len() => {
            findings.set("run", "air_control", share.max(0.0))
        }
        _ if capped.is_empty() => findings.unseen.push("steering in the air"),
        _ => {}
    }
    dash(takes, top, scale, findings);
    Ok(())
}

fn dash(takes: &[Vec<Step>], top: f64, scale: &Scale, findings: &mut Findings) {
    let (mut speeds, mut times, mut rests) = (Vec::new(), Vec::new(), Vec::new());
    for steps in takes {
        let mut ended = None;
        for (index, step) in steps.iter().enumerate() {
            let speed = step.dx.abs();
            let is_fresh = ended.is_none_or(|ended| index >= ended);
            if step.presses(button::DASH) && speed > 1.05 * top && is_fresh {
                let time = steps[index..]
                    .iter()
                    .take_while(|later| (later.dx.abs() - speed).abs() < scale.tolerance)
                    .count();
                speeds.push(speed);
                times.push(time as f64);
                rests.extend(
                    ended
                        .replace(index + time)
                        .map(|ended| (index - ended) as f64),
                );
            }
        }
    }
    if let Some((speed, time)) = median(speeds).zip(median(times)) {
        findings.set("dash", "speed", scale.speed(speed));
        findings.set("dash", "time", scale.time(time));
        findings.set(
            "dash",
            "cooldown",
            scale.time(rests.into_iter().fold(scale.rate, f64::min)),
        );
        findings
            .bounds
            .push("dash.cooldown is the shortest wait that was recorded");
    }
}
