//! A population of intruders, at most one for each niche, and how it is chosen.

use super::episode::Episode;
use super::runner::share;
use super::{Approaches, Outcome, Runner, Script, Sortie};
use crate::perturb::Dose;
use seta_core::{
    BLOCK, Ending, ErrorKind, Failure, Population, RunError, Stream, Tally, Trace, Trial, Watch,
};
use seta_envs::patrol::Rota;
use std::sync::OnceLock;

/// Where luck plays a part, a script gets this many episodes without errors to get through once;
/// and the greater number if no script does.
const CHANCES: [usize; 2] = [32, 2048];
/// The heats in each niche: how many scripts go on to one, and the episodes that each gets.
const HEATS: [(usize, usize); 3] = [(usize::MAX, 24), (4, 64), (2, 128)];

pub struct Intruders<'a> {
    pub runner: &'a Runner,
    approaches: &'a Approaches,
    pub members: Vec<Member>,
    rota: OnceLock<Rota<'a>>,
    stream: Stream,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub script: Script,
    pub niche: usize,
    /// The key of an episode in which it got through without errors, if it was chosen for that.
    pub witness: Option<u32>,
}

impl<'a> Intruders<'a> {
    /// For each niche, the candidate that gets through without errors and does best with them. All
    /// candidates meet the same luck, and their order does not matter.
    pub fn select(
        runner: &'a Runner,
        approaches: &'a Approaches,
        candidates: &[Script],
        stream: Stream,
    ) -> Result<Self, RunError> {
        let mut candidates = candidates.to_vec();
        candidates.sort_by_cached_key(Script::key);
        candidates.dedup();
        let sure = runner.world.is_certain();
        let mut members = Vec::new();
        for &episodes in if sure { &[1][..] } else { &CHANCES } {
            if members.is_empty() {
                members = witnessed(
                    runner,
                    approaches,
                    &candidates,
                    stream.purpose("witness"),
                    episodes,
                )?;
            }
        }

        let dose = runner.dose(approaches.errors())?;
        let mut field: Vec<_> = members.into_iter().map(|member| (member, 0.0)).collect();
        for (heat, (most, episodes)) in (0..).zip(HEATS) {
            field = leaders(field, most);
            let stream = stream.purpose("heats").number(heat);
            let sorties = field.iter().map(|(member, _)| Sortie {
                script: &member.script,
                dose,
                stream,
                episodes,
            });
            let outcomes = runner.play(&sorties.collect::<Vec<_>>())?;
            for ((_, successes), outcomes) in field.iter_mut().zip(outcomes) {
                *successes += share(&outcomes) * episodes as f64;
            }
        }
        let members = leaders(field, 1)
            .into_iter()
            .map(|(member, _)| member)
            .collect();
        Ok(Self {
            runner,
            approaches,
            members,
            rota: OnceLock::new(),
            stream,
        })
    }

    /// These scripts, whether they get through or not.
    pub fn of(
        runner: &'a Runner,
        approaches: &'a Approaches,
        scripts: Vec<Script>,
        stream: Stream,
    ) -> Self {
        let member = |script| Member {
            niche: approaches.niche(&script),
            script,
            witness: None,
        };
        Self {
            runner,
            approaches,
            members: scripts.into_iter().map(member).collect(),
            rota: OnceLock::new(),
            stream,
        }
    }

    fn sortie(&self, trial: Trial) -> Result<Sortie<'_>, RunError> {
        let member = self.members.get(trial.member);
        let member =
            member.ok_or_else(|| RunError(format!("there is no intruder {}", trial.member)))?;
        Ok(Sortie {
            script: &member.script,
            dose: self.runner.dose(trial.errors)?,
            stream: trial.stream,
            episodes: BLOCK,
        })
    }

    fn tally(&self, outcomes: &[Outcome]) -> Tally {
        let (world, site) = (&self.runner.world, &self.runner.world.site);
        let failure = |outcome: &Outcome| Failure {
            stretch: 0,
            cell: site.ground.place(outcome.cell).map(|part| part as u32),
            cause: world
                .ending(outcome.status, outcome.seen_by)
                .unwrap_or(Ending::OutOfTime)
                .name()
                .to_owned(),
            effort: (f64::from(outcome.effort) * site.tick()) as f32,
        };
        let failures: Vec<_> = outcomes
            .iter()
            .filter(|outcome| !outcome.succeeded())
            .map(failure)
            .collect();
        Tally {
            survivors: vec![(outcomes.len() - failures.len()) as u32],
            failures,
            steps: outcomes
                .iter()
                .map(|outcome| u64::from(outcome.steps))
                .sum(),
        }
    }
}

impl Population for Intruders<'_> {
    fn time_unit(&self) -> &'static str {
        "ms"
    }

    fn delay(&self) -> ErrorKind {
        ErrorKind::Execution
    }

    fn members(&self) -> usize {
        self.members.len()
    }

    fn niches(&self) -> usize {
        self.approaches.niches()
    }

    fn block(&self, trial: Trial) -> Result<Tally, RunError> {
        Ok(self.blocks(&[trial])?.remove(0))
    }

    fn blocks(&self, trials: &[Trial]) -> Result<Vec<Tally>, RunError> {
        let sorties: Vec<_> = trials
            .iter()
            .map(|&trial| self.sortie(trial))
            .collect::<Result<_, _>>()?;
        let outcomes = self.runner.play(&sorties)?;
        Ok(outcomes
            .iter()
            .map(|outcomes| self.tally(outcomes))
            .collect())
    }

    /// Without errors, it is the episode that the member was chosen by.
    fn trace(&self, trial: Trial) -> Result<Trace, RunError> {
        let sortie = self.sortie(trial)?;
        let witness = self.members[trial.member]
            .witness
            .filter(|_| trial.errors == Default::default());
        Ok(self
            .runner
            .record(sortie.script, sortie.dose, witness.unwrap_or(sortie.key(0))))
    }

    fn plan(&self, member: usize) -> Option<Trace> {
        let script = &self.members.get(member)?.script;
        Some(Episode::new(&self.approaches.bare, script, Dose::default()).record(0))
    }

    fn watch(&self) -> Option<&dyn Watch> {
        Some(
            self.rota
                .get_or_init(|| Rota::new(&self.runner.world, self.stream.purpose("rota"))),
        )
    }
}

fn witnessed(
    runner: &Runner,
    approaches: &Approaches,
    scripts: &[Script],
    stream: Stream,
    episodes: usize,
) -> Result<Vec<Member>, RunError> {
    let sortie = |script| Sortie {
        script,
        dose: Dose::default(),
        stream,
        episodes,
    };
    let sorties: Vec<_> = scripts.iter().map(sortie).collect();
    let member = |(sortie, outcomes): (&Sortie, Vec<Outcome>)| {
        let in_time = |outcome: &Outcome| approaches.counts(outcome);
        Some(Member {
            witness: Some(sortie.key(outcomes.iter().position(in_time)?)),
            script: sortie.script.clone(),
            niche: approaches.niche(sortie.script),
        })
    };
    Ok(sorties
        .iter()
        .zip(runner.play(&sorties)?)
        .filter_map(member)
        .collect())
}

/// The best few of each niche, by their successes; of equals, those that came first.
fn leaders(mut field: Vec<(Member, f64)>, most: usize) -> Vec<(Member, f64)> {
    field.sort_by(|a, b| a.0.niche.cmp(&b.0.niche).then(b.1.total_cmp(&a.1)));
    let niches = field.chunk_by(|a, b| a.0.niche == b.0.niche);
    niches
        .flat_map(|niche| niche.iter().take(most).cloned())
        .collect()
}
