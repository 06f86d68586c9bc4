//! Reading each kind of file, and the first use of what was read.

use super::Outcome;
use seta_core::random::Stream;
use seta_core::{Action, Condition, Env, Goal, Record, Space, Trace, not_finite};
use seta_envs::dungeon::{Dungeon, Quest, read_log};
use seta_envs::patrol::{Intrusion, SiteFile, World};
use seta_envs::platformer::{Choices, Platformer, Reader, Take, fit, parse_inputs};
use seta_envs::statechart::{Model, Stage, Statechart};
use seta_envs::story::{self, Bound};
use seta_envs::{read_text, traces};
use std::path::Path;
use std::sync::Arc;

const STEPS: u64 = 40;

pub fn level(path: &Path) -> Outcome {
    levels(path, &[], Choices::default())
}

pub fn text_level(path: &Path) -> Outcome {
    let choices = Choices {
        legend: Some("full".into()),
        ..Choices::default()
    };
    levels(path, &[], choices)
}

pub fn legend(path: &Path) -> Outcome {
    let choices = Choices {
        legend: Some(path.into()),
        ..Choices::default()
    };
    levels(&path.with_file_name("full.txt"), &[], choices)
}

pub fn physics(path: &Path) -> Outcome {
    let choices = Choices {
        physics: Some(path.into()),
        legend: Some("full".into()),
        ..Choices::default()
    };
    levels(&path.with_file_name("classic.txt"), &["full.txt"], choices)
}

pub fn project(path: &Path) -> Outcome {
    let choices = Choices {
        project: Some(path.into()),
        ..Choices::default()
    };
    let others = ["map.tmx", "world.ldtk#Cave"];
    levels(&path.with_file_name("full.txt"), &others, choices)
}

/// `others` are the names of files beside the first.
fn levels(first: &Path, others: &[&str], choices: Choices) -> Outcome {
    let reader = Reader::new(choices)?;
    let others = others.iter().map(|name| first.with_file_name(name));
    for path in [first.to_owned()].into_iter().chain(others) {
        for (_, stage) in reader.open(&path).levels {
            let stage = stage?;
            stage.picture();
            play(Platformer::new(stage));
        }
    }
    Ok(())
}

pub fn recording(path: &Path) -> Outcome {
    let (_, text) = read_text(path)?;
    let inputs = parse_inputs("take.csv", &text);
    fit(&Take::parse("take.csv", &text)?, None, None)?;
    Ok(inputs.map(drop)?)
}

pub fn site(path: &Path) -> Outcome {
    let file = SiteFile::read(path)?;
    let site = Arc::new(file.site.clone());
    for (number, patrol) in site.patrols.iter().enumerate() {
        file.amended(number, patrol, path.parent().unwrap());
        let world = World::new(&site, patrol)?;
        world.rounds(Stream::new(0));
        play(Intrusion::new(world.into()));
    }
    Ok(())
}

/// A map or a route of the site that has the same name.
pub fn site_part(path: &Path) -> Outcome {
    site(&path.with_extension("toml"))
}

pub fn dungeon(path: &Path) -> Outcome {
    let dungeon = Dungeon::read(path)?;
    dungeon.picture();
    play(Quest::new(&dungeon));
    dungeon.layout()?;
    Ok(())
}

pub fn action_log(path: &Path) -> Outcome {
    let mut quest = Quest::new(&Dungeon::read(&path.with_file_name("dungeon.txt"))?);
    for action in read_log(path)? {
        quest.step(&Action::Discrete(action.into()));
    }
    Ok(())
}

pub fn story(path: &Path) -> Outcome {
    story::check(path, &[])?;
    Ok(())
}

pub fn trace(path: &Path) -> Outcome {
    let goal: Condition = "always[0, 1] eventually[0.5, 2] x > 1".parse()?;
    for recorded in traces::read(&[path.to_owned()])? {
        let time = &recorded.trace.time;
        assert!(time.is_sorted() && time.iter().all(|time| time.is_finite()));
        goal.claim().unwrap().check(&recorded.trace)?;
    }
    Ok(())
}

pub fn model(path: &Path) -> Outcome {
    play(Statechart::new(Model::read(&[path])?.into())?);
    Ok(())
}

pub fn generators(path: &Path) -> Outcome {
    each_line(path, |line| Ok(Stage::parse(line).map(drop)?))
}

pub fn goals(path: &Path) -> Outcome {
    let mut trace = Trace::default();
    for row in [0.0, 1.0, 2.0] {
        trace.push(row, [row, 1.0]);
        for signal in ["health", "joy", "fear", "satisfaction"] {
            trace.set(signal, row);
        }
        trace.note("hit");
    }
    each_line(path, |line| {
        let goal: Condition = line.parse()?;
        goal.judge(&Record::default(), None);
        goal.claim().map(|claim| claim.check(&trace)).transpose()?;
        Ok(())
    })
}

pub fn bounds(path: &Path) -> Outcome {
    each_line(path, |line| Ok(line.parse::<Bound>().map(drop)?))
}

/// Lines after a refused one are tried too.
fn each_line(path: &Path, run: impl Fn(&str) -> Outcome) -> Outcome {
    let outcomes: Vec<_> = read_text(path)?.1.lines().map(run).collect();
    outcomes.into_iter().collect()
}

fn play(mut env: impl Env) {
    let mut observation = vec![0.0; env.observation_space().dimensions()];
    env.reset(Some(0));
    for step in 0..STEPS {
        let luck = Stream::new(step / 2).word();
        let action = match env.action_space() {
            Space::Discrete(count) => Action::Discrete(luck % count),
            Space::Box { high, .. } => Action::Continuous(high),
        };
        let step = env.step(&action);
        env.observe(&mut observation);
        assert_eq!(not_finite(&observation, step.reward), None);
        if step.ending.is_some() {
            env.reset(None);
        }
    }
}
