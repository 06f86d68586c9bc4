//! Jumping, falling and climbing, from a recording.

use super::lines::{Gain, Pair, line, median};
use super::take::Step;
use super::{Findings, Scale};
use crate::platformer::physics::rise_from;
use crate::platformer::sim::layout::button::{DASH, DOWN, JUMP, UP};

/// No game is more forgiving than this many seconds.
const LONGEST_GRACE: f64 = 0.3;
/// In frames, and far more than a physics may have. One stray place can make a rise seem endless.
const LONGEST_RISE: usize = 100_000;

/// The rise of each frame of the highest jump, and by how much each is less than the last.
struct Arc {
    rises: Vec<f64>,
    fade: f64,
}

pub(super) fn fit(
    takes: &[Vec<Step>],
    scale: &Scale,
    findings: &mut Findings,
) -> Result<(), String> {
    let tolerance = scale.tolerance;
    let is_take_off = |pair: &[Step]| {
        pair[0].ground && pair[0].rise <= 0.0 && pair[1].presses(JUMP) && pair[1].rise > 0.0
    };
    let starts = takes.iter().flat_map(|steps| {
        (1..steps.len()).map(move |index| (&steps[index - 1..=index], &steps[index..]))
    });
    let jumps: Vec<_> = starts
        .filter(|(pair, _)| is_take_off(pair))
        .map(|(_, rest)| rest)
        .collect();
    let lack = "the player never jumps with the button held; record a few of the highest jumps";
    let arc = Arc::of(&jumps, tolerance).ok_or(lack)?;
    let (count, last) = (arc.rises.len() as f64, arc.rises[arc.rises.len() - 1]);
    let quirks = (arc.rises[0] - arc.rises[1]).abs() < arc.fade / 4.0;
    findings.set("jump", "height", arc.rises.iter().sum::<f64>());
    let apex = count - 1.0 + (last / arc.fade).min(1.0) + if quirks { 0.0 } else { 0.5 };
    findings.set("jump", "time_to_apex", scale.time(apex));

    let falls = takes.iter().flat_map(|steps| steps.windows(3));
    let falls = falls.filter(|steps| {
        steps
            .iter()
            .all(|step| !step.ground && !step.holds(UP | DOWN | DASH))
    });
    let falls: Vec<Pair> = falls
        .map(|steps| [-steps[0].rise, -steps[1].rise])
        .filter(|[a, b]| *a > 0.0 && *b > 0.0)
        .collect();
    let fall = Gain::of(&falls, 1.0, tolerance)
        .ok_or("the player never falls far enough; record a long drop")?;
    findings.agreement.push(fall.agreement(&falls, tolerance));
    findings.set("jump", "fall_gravity", scale.acceleration(fall.push));
    findings.set("jump", "drag", scale.drag(fall.kept));
    match fall.most {
        Some(most) => findings.set("jump", "top_falling_speed", scale.speed(most)),
        None if fall.kept == 1.0 => findings.unseen.push("a top falling speed"),
        None => {}
    }

    release(&jumps, &arc, &fall, findings);
    if quirks {
        findings.put("jump", "quirks", true.into());
    }
    others(takes, &arc, &fall, scale, findings);
    let climbs = takes.iter().flat_map(|steps| steps.windows(2));
    let climbs = climbs.filter(|pair| {
        pair[1].holds(UP)
            && pair[1].dx == 0.0
            && pair[1].rise > 0.0
            && (pair[0].rise - pair[1].rise).abs() < tolerance
    });
    let climbs: Vec<_> = climbs.map(|pair| pair[1].rise).collect();
    if let Some(speed) = median(climbs.iter().copied()).filter(|_| climbs.len() >= 8) {
        findings.set("player", "climb_speed", scale.speed(speed));
    }
    Ok(())
}

impl Arc {
    /// Where no jump is held to its apex, the rest of the rise is taken to go on as it began.
    fn of(jumps: &[&[Step]], tolerance: f64) -> Option<Self> {
        let held = |jump: &&[Step]| {
            jump.iter()
                .take_while(|step| step.holds(JUMP) && step.rise > 0.0)
                .map(|step| step.rise)
                .collect::<Vec<_>>()
        };
        let held: Vec<_> = jumps.iter().map(held).collect();
        let mut rises: Vec<_> = (0..)
            .map_while(|index| median(held.iter().filter_map(|jump| jump.get(index).copied())))
            .collect();
        let pairs: Vec<Pair> = rises
            .windows(2)
            .skip(1)
            .map(|pair| [pair[0], pair[1]])
            .collect();
        let fade = match line(&pairs, tolerance) {
            Some([1.0, base]) => -base,
            _ => median(pairs.iter().map(|[a, b]| a - b))?,
        };
        // Past the apex, only the odd jump is left, on a slope or off an enemy.
        let end = rises.iter().position(|&rise| rise < fade + tolerance / 2.0);
        rises.truncate(end.map_or(rises.len(), |end| end + 1));
        let fade = Some(fade).filter(|&fade| fade > tolerance / 100.0)?;
        while rises[rises.len() - 1] > fade + tolerance / 2.0 && rises.len() < LONGEST_RISE {
            rises.push(rises[rises.len() - 1] - fade);
        }
        (rises.len() > 1).then_some(Self { rises, fade })
    }

    /// Of a rise that begins so fast.
    fn height_from(&self, first: f64) -> f64 {
        self.fade * rise_from(first / self.fade)
    }
}

/// What letting go of the button does, early in a rise.
fn release(jumps: &[&[Step]], arc: &Arc, fall: &Gain, findings: &mut Findings) {
    let outcome = |jump: &&[Step]| {
        let index = jump.iter().position(|step| !step.holds(JUMP))?;
        let (last, held) = (jump[index - 1].rise, *arc.rises.get(index)?);
        let free = fall.kept * last - fall.push;
        let is_clear =
            (last - arc.rises[index - 1]).abs() < arc.fade / 4.0 && free > 2.0 * arc.fade;
        is_clear.then(|| {
            [
                jump[index].rise / free,
                (jump[index].rise - held).abs() / arc.fade,
            ]
        })
    };
    let outcomes: Vec<_> = jumps.iter().filter_map(outcome).collect();
    match [0, 1].map(|part| median(outcomes.iter().map(|outcome| outcome[part]))) {
        [_, Some(change)] if change < 0.05 => findings.put("jump", "variable", false.into()),
        [Some(cut), _] => findings.set("jump", "cut", cut.clamp(0.0, 1.0)),
        _ => findings.unseen.push("a short jump"),
    }
}

/// Jumps that do not begin with a press on the ground.
fn others(takes: &[Vec<Step>], arc: &Arc, fall: &Gain, scale: &Scale, findings: &mut Findings) {
    let (launch, grace) = (arc.rises[0], (LONGEST_GRACE * scale.rate) as usize);
    let (mut late, mut early, mut in_vain) = (0, 0, 0);
    let (mut from_air, mut from_walls, mut most) = (Vec::new(), Vec::new(), 0);
    for steps in takes {
        // Frames since it walked off an edge and since a press that did nothing, and jumps in this flight.
        let (mut fallen, mut waiting, mut flight) = (None, None, 0);
        for &[before, last, now] in steps.array_windows() {
            // The frame of a landing drops less than a free fall does.
            let lands = before.rise < 0.0 && -last.rise < fall.next(-before.rise) - scale.tolerance;
            let lifts = now.rise > 0.3 * launch && now.rise > last.rise + 2.0 * arc.fade;
            let is_whole = (now.rise - launch).abs() < arc.fade / 2.0;
            waiting = waiting
                .map(|frames| frames + 1)
                .filter(|&frames| frames <= grace);
            fallen = if last.ground || lands {
                Some(0)
            } else {
                fallen
                    .map(|frames| frames + 1)
                    .filter(|&frames| frames <= grace && last.rise <= 0.0)
            };
            flight *= usize::from(!last.ground);
            match (now.presses(JUMP), lifts, fallen.filter(|_| is_whole)) {
                (false, true, Some(0)) => early = early.max(waiting.take().unwrap_or(0)),
                (true, true, Some(frames)) => late = late.max(frames),
                (true, true, _) if last.dx == 0.0 && now.dx * last.way() < 0.0 => {
                    from_walls.push([now.rise, now.dx.abs()])
                }
                (true, true, _) if !last.ground => {
                    flight += 1;
                    most = most.max(flight);
                    from_air.push(now.rise);
                }
                (true, false, _) => {
                    waiting = Some(0);
                    in_vain += usize::from(flight == 0 && !last.ground);
                }
                _ => {}
            }
        }
    }
    for (key, frames) in [("coyote_time", late), ("buffer", early)]
        .into_iter()
        .filter(|&(_, frames)| frames > 1)
    {
        findings.set("jump", key, scale.time(frames as f64));
    }
    if late.max(early) > 1 {
        findings
            .bounds
            .push("jump.coyote_time and jump.buffer are the longest that were recorded");
    }
    // A press can meet a bounce off an enemy, but then others in the air do nothing.
    let is_rule = |count: usize| count >= 2 && count > 4 * in_vain;
    if let Some(rise) = median(from_air.iter().copied()).filter(|_| is_rule(from_air.len())) {
        findings.put("jump", "air_jumps", (most.min(8) as i64).into());
        findings.set("jump", "air_height", arc.height_from(rise));
    }
    let parts = [0, 1].map(|part| median(from_walls.iter().map(|jump| jump[part])));
    if let ([Some(rise), Some(push)], 2..) = (parts, from_walls.len()) {
        findings.set("wall_jump", "height", arc.height_from(rise));
        findings.set("wall_jump", "push", scale.speed(push));
    }
}
