//! How the intruder of each niche is chosen. All candidates meet the same luck, and their order
//! does not matter.

use super::heats::{Entrant, Heat, race};
use super::scoring::SURE;
use super::{Approaches, Intruders, Member, Outcome, Runner, Script, Sortie, share};
use crate::perturb::Dose;
use seta_core::{RunError, Stream};
use std::collections::BTreeMap;

/// Where luck plays a part, a script gets this many episodes without errors to get through once;
/// and the greater number if no script does.
const CHANCES: [usize; 2] = [32, 2048];
const HEATS: [Heat; 3] = [(usize::MAX, 24), (4, 64), (2, 128)];
/// Those who react cost more, and are fewer.
const REACTING_HEATS: [Heat; 2] = [(usize::MAX, 16), (1, 48)];
/// The episodes that measure a member who is challenged.
const DEFENCE: usize = 128;

impl<'a> Intruders<'a> {
    /// For each niche, the candidate that gets through without errors and does best with them.
    pub fn select(
        runner: &'a Runner,
        approaches: &'a Approaches,
        candidates: &[Script],
        stream: Stream,
    ) -> Result<Self, RunError> {
        let mut intruders = Self::of(runner, approaches, Vec::new(), stream);
        let members = intruders.witnessed(&distinct(candidates))?;
        let entrant = |member: Member| Entrant::new(member.script, member.niche, member.witness);
        let field = members.into_iter().map(entrant).collect();
        let winners = race(runner, intruders.dose()?, field, &HEATS, stream)?;
        let member = |winner: Entrant<_>| Member {
            script: winner.script,
            niche: winner.group,
            witness: winner.note,
        };
        intruders.members = winners.into_iter().map(member).collect();
        Ok(intruders)
    }

    /// The same population, where a candidate takes a niche if it does better than the member by
    /// over the standard error. Those who react can so be let in without costing a good route its
    /// place by luck.
    pub fn challenged(&self, candidates: &[Script]) -> Result<Self, RunError> {
        let (runner, dose) = (self.runner, self.dose()?);
        let stream = self.stream.purpose("challenge");
        let sorties = self.members.iter().map(|member| Sortie {
            script: &member.script,
            dose,
            stream,
            episodes: DEFENCE,
        });
        let outcomes = runner.play(&sorties.collect::<Vec<_>>())?;
        let niches = self.members.iter().map(|member| member.niche);
        let held: BTreeMap<_, _> = niches.zip(outcomes.iter().map(|own| share(own))).collect();

        let entrant =
            |script| Entrant::new(Script::clone(script), self.approaches.niche(script), ());
        let candidates = distinct(candidates);
        let mut field: Vec<_> = candidates.iter().map(entrant).collect();
        field.retain(|entrant| held.get(&entrant.group) < Some(&SURE));
        let episodes = REACTING_HEATS.iter().map(|heat| heat.1).sum::<usize>() as f64;
        let wins = |challenger: &Entrant<()>| {
            held.get(&challenger.group).is_none_or(|held| {
                let rate = challenger.successes as f64 / episodes;
                let mean = rate.midpoint(*held);
                rate - held > (mean * (1.0 - mean) * (1.0 / episodes + 1.0 / DEFENCE as f64)).sqrt()
            })
        };
        let winners = race(runner, dose, field, &REACTING_HEATS, stream)?.into_iter();
        let winners: Vec<_> = winners.filter(wins).map(|winner| winner.script).collect();

        let members = self
            .members
            .iter()
            .cloned()
            .chain(self.witnessed(&winners)?);
        let members: BTreeMap<_, _> = members.map(|member| (member.niche, member)).collect();
        let mut intruders = Self::of(runner, self.approaches, Vec::new(), self.stream);
        intruders.members = members.into_values().collect();
        Ok(intruders)
    }

    fn dose(&self) -> Result<Dose, RunError> {
        self.runner.dose(self.approaches.errors())
    }

    /// The scripts that get through without errors.
    fn witnessed(&self, scripts: &[Script]) -> Result<Vec<Member>, RunError> {
        let member = |(sortie, outcomes): (&Sortie, Vec<Outcome>)| {
            let in_time = |outcome: &Outcome| self.approaches.counts(outcome);
            Some(Member {
                witness: Some(sortie.key(outcomes.iter().position(in_time)?)),
                script: sortie.script.clone(),
                niche: self.approaches.niche(sortie.script),
            })
        };
        let sure = self.runner.world.is_certain();
        for &episodes in if sure { &[1][..] } else { &CHANCES } {
            let sortie = |script| Sortie {
                script,
                dose: Dose::default(),
                stream: self.stream.purpose("witness"),
                episodes,
            };
            let sorties: Vec<_> = scripts.iter().map(sortie).collect();
            let played = sorties.iter().zip(self.runner.play(&sorties)?);
            let members: Vec<_> = played.filter_map(member).collect();
            if !(members.is_empty() && self.members.is_empty()) {
                return Ok(members);
            }
        }
        Ok(Vec::new())
    }
}

fn distinct(scripts: &[Script]) -> Vec<Script> {
    let mut scripts = scripts.to_vec();
    scripts.sort_by_cached_key(Script::key);
    scripts.dedup();
    scripts
}
