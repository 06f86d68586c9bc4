//! Routes and places in plain words.

use super::weak::MAX_SLACK;
use seta_agents::patrol::{BACKS_OFF, Script, WAITS};
use seta_core::{Trace, signal};
use seta_envs::patrol::{Place, Point, Site, distance};

/// A route names this many of its waits at most, and none shorter than this many seconds.
const NAMED: usize = 3;
const SHORT_WAIT: f64 = 3.0;
/// A place is told by a label that is within this share of the site's size.
const NEAR: f64 = 0.12;

/// Where and when it goes, and how much slack it has: seconds earlier, and later.
pub(super) fn route(
    site: &Site,
    script: &Script,
    trace: &Trace,
    slack: Option<[f64; 2]>,
    success: f64,
) -> String {
    let seconds = |ticks: i32| f64::from(ticks) * site.tick();
    let at_row = |row: usize| [trace.x[row], trace.y[row]].map(f64::from);
    let target = &site.targets[script.target];
    let mut steps: Vec<(f64, String)> = Vec::new();
    // One who reacts may give up its task, and begin it again.
    let worked = trace.events.iter().rfind(|event| event.name == "task");
    for event in &trace.events[..trace.events.len() - 1] {
        let (time, at) = (
            f64::from(trace.time[event.row as usize]),
            at_row(event.row as usize),
        );
        let words = match (&*event.name, target.task) {
            (WAITS | BACKS_OFF, _) => continue,
            ("task", _) if worked.is_some_and(|last| last.row != event.row) => continue,
            ("task", 0.0) => format!("reach {} at {}", target.name, clock(time)),
            ("task", task) => format!(
                "reach {} at {} and stay {}",
                target.name,
                clock(time),
                duration(task)
            ),
            (barrier, _) => format!("get through the {barrier} at {}", place(site, at)),
        };
        steps.push((time, words));
    }
    let mut waits: Vec<_> = script
        .legs
        .iter()
        .enumerate()
        .filter(|(_, leg)| seconds(leg.wait) >= SHORT_WAIT)
        .filter(|&(number, leg)| {
            // One who reacts may be too late for a wait.
            let row = ((leg.leave - script.start) as usize).min(trace.time.len() - 1);
            site.ground.cell_at(at_row(row)) == Some(script.before(number))
        })
        .collect();
    waits.sort_by_key(|(_, leg)| -leg.wait);
    for (number, leg) in waits.into_iter().take(NAMED) {
        let (at, until) = (
            site.ground.middle(script.before(number)),
            seconds(leg.leave),
        );
        steps.push((
            until,
            format!("wait at {} until {}", place(site, at), clock(until)),
        ));
    }
    if steps.len() == 1 && script.turn > 0 {
        let row = trace.time.partition_point(|&time| {
            f64::from(time) < seconds(script.start + script.arrival) / 2.0
        });
        steps.push((
            f64::from(trace.time[row]),
            format!("go by way of {}", place(site, at_row(row))),
        ));
    }
    steps.sort_by(|a, b| a.0.total_cmp(&b.0));

    let last = trace.time.len() - 1;
    let mut words = format!(
        "Come in at {} at {}",
        door(&site.entries, at_row(0)),
        clock(seconds(script.start))
    );
    words.extend(steps.iter().map(|(_, step)| format!("; {step}")));
    if target.escape {
        words += &format!(
            "; leave by {} at {}",
            door(&site.exits, at_row(last)),
            clock(trace.time[last].into())
        );
    }
    words += &match success {
        0.0 => ". It succeeds only without errors. ".to_owned(),
        _ => format!(". It succeeds {} of the time. ", percent(success)),
    };
    if script.reflex.is_some() {
        words += &reactions(site, trace);
    }
    let spare = |seconds: f64| {
        if seconds.is_finite() {
            duration(seconds)
        } else {
            format!("over {}", duration(MAX_SLACK))
        }
    };
    words += &match slack {
        Some([early, late]) => format!(
            "Slack: it may all be {} earlier, or {} later.",
            spare(early),
            spare(late)
        ),
        None if script.reflex.is_some() => "The times are those of this episode.".to_owned(),
        None => "The guards leave things to chance, so no timing is sure.".to_owned(),
    };
    let nearest = trace
        .signals
        .get(signal::NEAREST)
        .and_then(|metres| metres.iter().copied().reduce(f32::min));
    words.extend(nearest.map(|metres| format!(" The nearest guard is {metres:.0} m away.")));
    words
}

/// What a reflex did in an episode.
fn reactions(site: &Site, trace: &Trace) -> String {
    let tell = |(name, verb): (&str, &str)| {
        let mut events = trace.events.iter().filter(|event| event.name == name);
        let row = events.next()?.row as usize;
        let at = place(site, [trace.x[row], trace.y[row]].map(f64::from));
        Some(match events.count() {
            0 => format!("{verb} at {at}"),
            more => format!("{verb} {} times, first at {at}", more + 1),
        })
    };
    let deeds = [(WAITS, "stops"), (BACKS_OFF, "backs off")].into_iter();
    match &deeds.filter_map(tell).collect::<Vec<_>>()[..] {
        [] => "It reacts to the guards, though here it has no need to. ".to_owned(),
        deeds => format!(
            "It reacts to the guards: here it {}. ",
            deeds.join(", and ")
        ),
    }
}

/// As the site file would have it, and where that is from the nearest label.
pub(super) fn place(site: &Site, at: Point) -> String {
    let written = site.frame.written(at);
    let reach = NEAR * site.ground.width.max(site.ground.height) as f64;
    match nearest(&site.labels, at).filter(|label| distance([label.at, at]) <= reach) {
        Some(label) => format!("{written} (near {})", label.name),
        None => written,
    }
}

/// Minutes and seconds since the patrol began.
fn clock(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Rounded down, so that it promises no more than there is.
pub(super) fn duration(seconds: f64) -> String {
    match seconds + 1e-6 {
        seconds @ ..10.0 => format!("{} s", (seconds * 10.0).floor() / 10.0),
        seconds @ ..600.0 => format!("{} s", seconds.floor()),
        seconds => format!("{} min", (seconds / 60.0).floor()),
    }
}

/// Neither "0%" nor "100%" is said of what only rounds to it.
pub(super) fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 1.0 => format!("{:.1}%", percent.max(0.1)),
        percent if percent > 99.0 && percent < 100.0 => format!("{:.1}%", percent.min(99.9)),
        percent => format!("{percent:.0}%"),
    }
}

pub(super) fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

fn door(doors: &[Place], at: Point) -> &str {
    nearest(doors, at).map_or("", |door| &door.name)
}

fn nearest(places: &[Place], at: Point) -> Option<&Place> {
    places
        .iter()
        .min_by(|a, b| distance([a.at, at]).total_cmp(&distance([b.at, at])))
}
