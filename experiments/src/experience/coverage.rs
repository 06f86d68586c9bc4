//! A dungeon under the coverage behaviour, and how much of its model was played.

use super::{Analysis, Playtest};
use rayon::prelude::*;
use seta_agents::coverage::{Coverage, Testers};
use seta_core::{Behaviour, Estimate, Harder, Population, Reading, RunError, Scalar, Value};
use seta_envs::dungeon::Dungeon;
use seta_indicators::experience::Play;

/// A note names so many transitions.
const NAMED: usize = 5;

/// Plays each test once.
pub(super) fn play(dungeon: &Dungeon, analysis: &Analysis) -> Result<Playtest, RunError> {
    let testers = Coverage::new(analysis.experience.plays, analysis.seed).populate(dungeon)?;
    let tests = (0..testers.members()).into_par_iter();
    let outcomes = tests.map(|test| testers.play(analysis.trial(test).by(test)));
    let suite = &testers.suite;
    let (mut plays, mut played) = (Vec::new(), vec![false; suite.reachable.len()]);
    for outcome in outcomes.collect::<Result<Vec<_>, _>>()? {
        (outcome.passages.iter()).for_each(|&edge| played[edge] = true);
        plays.push(Play {
            name: format!("test {}", plays.len() + 1),
            trace: outcome.trace,
        });
    }
    let mut planned = vec![false; played.len()];
    (suite.tests.iter().flatten()).for_each(|&edge| planned[edge] = true);
    Ok(Playtest {
        plays,
        has_no_way: suite.is_whole && !suite.can_end,
        readings: readings(&testers, &planned, &played),
        notes: notes(&testers, &planned, &played),
    })
}

fn readings(testers: &Testers, planned: &[bool], played: &[bool]) -> Vec<Reading> {
    let suite = &testers.suite;
    let count = |marks: &[bool]| marks.iter().filter(|&&mark| mark).count() as f64;
    let all = played.len() as f64;
    let unfound = all - count(&suite.reachable);
    // What a search that was cut short did not find may yet be there.
    let unreachable = (suite.is_whole || unfound == 0.0).then_some(unfound);
    let to_play = all - unreachable.unwrap_or(0.0);
    let share = |name, meaning, value| reading(name, meaning, value, Scalar::SHARE);
    let counted = |name, meaning, value| reading(name, meaning, value, Scalar::COUNT);
    let mut readings = vec![
        share(
            "coverage",
            "The share of the reachable transitions that some player took.",
            if to_play > 0.0 {
                count(played) / to_play
            } else {
                1.0
            },
        ),
        share(
            "diversity",
            "The share of a test's steps that differ from the test most like it, on average.",
            suite.diversity(),
        ),
        counted(
            "transitions.all",
            "How many transitions the model has.",
            all,
        ),
        counted(
            "transitions.planned",
            "How many transitions are in some test.",
            count(planned),
        ),
        counted(
            "transitions.played",
            "How many transitions some player took.",
            count(played),
        ),
    ];
    let meaning = "How many transitions no play can take.";
    readings.extend(unreachable.map(|count| counted("transitions.unreachable", meaning, count)));
    readings
}

fn reading(name: &str, meaning: &str, value: f64, unit: &str) -> Reading {
    let word = name.rsplit('.').next().unwrap_or(name);
    Reading {
        name: name.to_owned(),
        label: word[..1].to_uppercase() + &word[1..],
        meaning: meaning.to_owned(),
        value: Value::Scalar(Scalar {
            estimate: Estimate::exact(value),
            unit: unit.to_owned(),
            harder: Harder::Higher,
        }),
    }
}

fn notes(testers: &Testers, planned: &[bool], played: &[bool]) -> Vec<String> {
    let Testers { layout, suite, .. } = testers;
    let note = |what: &str, is_meant: &dyn Fn(usize) -> bool| {
        let edges: Vec<_> = (0..played.len()).filter(|&edge| is_meant(edge)).collect();
        let named = edges.iter().take(NAMED);
        let mut names: Vec<_> = named.map(|&edge| layout.passage_name(edge)).collect();
        names.extend((edges.len() > NAMED).then(|| format!("and {} more", edges.len() - NAMED)));
        (!edges.is_empty()).then(|| format!("{what}: {}", names.join("; ")))
    };
    let unfound = match suite.is_whole {
        true => "unreachable".to_owned(),
        false => format!("not found within the limit of {} states", Coverage::STATES),
    };
    let notes = [
        note(&unfound, &|edge| !suite.reachable[edge]),
        note("in no test, for want of more `plays`", &|edge| {
            suite.reachable[edge] && !planned[edge]
        }),
        note("not played, since their tests ended early", &|edge| {
            planned[edge] && !played[edge]
        }),
    ];
    notes.into_iter().flatten().collect()
}
