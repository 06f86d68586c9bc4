//! A population of intruders, at most one for each niche.

use super::episode::Episode;
use super::{Approaches, Outcome, Runner, Script, Sortie};
use crate::perturb::Dose;
use seta_core::{
    BLOCK, Ending, ErrorKind, Failure, Population, RunError, Stream, Tally, Trace, Trial, Watch,
};
use seta_envs::patrol::Rota;
use std::sync::OnceLock;

pub struct Intruders<'a> {
    pub runner: &'a Runner,
    pub approaches: &'a Approaches,
    pub members: Vec<Member>,
    rota: OnceLock<Rota<'a>>,
    pub(super) stream: Stream,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub script: Script,
    pub niche: usize,
    /// The key of an episode in which it got through without errors, if it was chosen for that.
    pub witness: Option<u32>,
}

impl<'a> Intruders<'a> {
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
        let script = &self.members.get(member)?.script.with(None);
        Some(Episode::new(&self.approaches.bare, script, Dose::default()).record(0))
    }

    fn watch(&self) -> Option<&dyn Watch> {
        Some(
            self.rota
                .get_or_init(|| Rota::new(&self.runner.world, self.stream.purpose("rota"))),
        )
    }
}
