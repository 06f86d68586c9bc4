//! The few routes that stand for a patrol's leaks.

use super::{record, telling};
use seta_agents::patrol::{Approaches, Intruders, Script, course};
use seta_agents::qd::{Archive, Status, Unstructured};
use seta_core::{BLOCK, Errors, Population, Reading, RunError, Stream, Track, Trial};
use seta_envs::patrol::Shift;
use seta_indicators::intrusion::Vulnerability;

const ROUTES: usize = 3;
/// How far the course of a further route must be from those before.
const DISTINCT: f64 = 0.3;
/// Slack is looked for up to this many seconds either way.
pub(super) const MAX_SLACK: f64 = 600.0;

/// A rough chance of success for each member.
pub(super) fn chances(
    intruders: &Intruders,
    errors: Errors,
    stream: Stream,
) -> Result<Vec<f64>, RunError> {
    let chance = |member| chance(intruders, member, errors, 4, stream.purpose("chances"));
    (0..intruders.members()).map(chance).collect()
}

/// The best intruder of `readings`, and then the likeliest that go another way.
pub(super) fn routes(
    intruders: &Intruders,
    approaches: &Approaches,
    chances: &[f64],
    readings: &[Reading],
    stream: Stream,
) -> Result<Vec<Reading>, RunError> {
    let tracks = |name| {
        Reading::find(readings, name)
            .and_then(Reading::tracks)
            .unwrap_or_default()
    };
    let (population, best) = (tracks("population"), tracks(Vulnerability::BEST).first());
    let is_best = |member: usize| best.is_some_and(|best| best.name == population[member].name);
    let mut members: Vec<_> = (0..population.len())
        .filter(|&member| is_best(member) || chances[member] > 0.0)
        .collect();
    members.sort_by(|&a, &b| {
        is_best(b)
            .cmp(&is_best(a))
            .then(chances[b].total_cmp(&chances[a]))
    });

    let mut shown = Unstructured::new(1, course::LENGTH - 1, DISTINCT)?.with_neighbours(1)?;
    let mut routes = Vec::new();
    for member in members {
        let course = course::course(&intruders.members[member].script, None, approaches);
        if routes.len() == ROUTES
            || shown
                .insert(&[0.0], 0.0, &course[..course::LENGTH - 1])?
                .status
                != Status::New
        {
            continue;
        }
        let success = match best.filter(|_| is_best(member)) {
            Some(best) => best.figures["success"],
            None => chance(
                intruders,
                member,
                approaches.errors(),
                32,
                stream.purpose("weak routes"),
            )?,
        };
        let (name, label) = (
            format!("weak.{}", routes.len() + 1),
            format!("Weak route {}", routes.len() + 1),
        );
        let meaning =
            "A way in without errors, with the guards and cameras as they moved meanwhile.";
        let tracks = replay(
            intruders,
            member,
            population[member].clone(),
            success,
            stream,
        )?;
        routes.push(record::tracks(&name, &label, meaning, tracks));
    }
    Ok(routes)
}

fn replay(
    intruders: &Intruders,
    member: usize,
    mut track: Track,
    success: f64,
    stream: Stream,
) -> Result<Vec<Track>, RunError> {
    let (world, own) = (&intruders.runner.world, &intruders.members[member]);
    let trace = intruders.trace(Trial::new(Errors::NONE, stream).by(member))?;
    let key = own.witness.unwrap_or_default();
    let regular = world.is_regular();
    let slack = regular.then(|| slack(intruders, &own.script, key));
    track.words = telling::route(&world.site, &own.script, &trace, slack, success);
    track.figures.insert("success".to_owned(), success);
    track.figures.extend(slack.map(|[early, late]| {
        (
            "slack".to_owned(),
            early.min(MAX_SLACK) + late.min(MAX_SLACK),
        )
    }));

    let (mut shift, start) = (Shift::new(world, key), own.script.start);
    let lookers = 0..world.lookers();
    let moves =
        lookers.map(|number| shift.track(number, start..=start + trace.time.len() as i32 - 1));
    Ok([track].into_iter().chain(moves).collect())
}

/// By how many seconds the whole script may be earlier, and later, with every time between
/// getting through too. Infinite beyond [`MAX_SLACK`].
fn slack(intruders: &Intruders, script: &Script, key: u32) -> [f64; 2] {
    let site = &intruders.runner.world.site;
    [-1, 1].map(|sign| {
        let fails = |&ticks: &i32| {
            let script = script.shifted(sign * ticks);
            script.start < 0 || !intruders.runner.replay(&script, key).succeeded()
        };
        let failure = (1..=site.ticks(MAX_SLACK)).find(fails);
        failure.map_or(f64::INFINITY, |ticks| f64::from(ticks - 1) * site.tick())
    })
}

fn chance(
    intruders: &Intruders,
    member: usize,
    errors: Errors,
    blocks: u64,
    stream: Stream,
) -> Result<f64, RunError> {
    let trials: Vec<_> = (0..blocks)
        .map(|block| Trial::new(errors, stream.number(block)).by(member))
        .collect();
    let successes: u32 = intruders
        .blocks(&trials)?
        .iter()
        .map(|tally| tally.survivors[0])
        .sum();
    Ok(f64::from(successes) / (trials.len() * BLOCK) as f64)
}
