//! `seta analyse`

use crate::analysed::Analysed;
use crate::options::Common;
use crate::{GOAL_FAILED, Result, output};
use clap::Args;
use seta_core::{Condition, Rule, Status};
use seta_experiments::experience::{BehaviourKind, Modules, Scenario, study};
use std::path::PathBuf;

#[derive(Args)]
pub struct Analyse {
    /// Traces as CSV or JSON Lines, or folders of them, which are taken together; or dungeons,
    /// which are played
    #[arg(value_name = "TRACES", required = true)]
    paths: Vec<PathBuf>,

    /// Such as "Sat(J!FS)", "Valid(always health > 0)" or "20% <= load <= 60%"
    #[arg(long)]
    goal: Vec<Condition>,

    /// Characters, attention and models: a TOML file, `dungeon` or `platformer`
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    experience: PathBuf,

    /// Who plays dungeons: `personas`, or `coverage`, diverse tests that take every way between
    /// rooms, buttons and doors [default: the experience's, or personas]
    #[arg(long, value_name = "NAME")]
    behaviour: Option<BehaviourKind>,
}

impl Analyse {
    pub fn run(self, common: &Common) -> Result<u8> {
        let modules = Modules::read(&self.experience)?;
        let modules = modules.played_by(self.behaviour);
        let ready = |scenario: Scenario| {
            let ready = modules.ready(scenario.world(), |_| Ok(()))?;
            let claims = self.goal.iter().filter_map(Condition::claim).cloned();
            Ok((scenario, ready.with(claims, common.seed)))
        };
        let scenarios: Vec<_> = self
            .scenarios()?
            .into_iter()
            .map(ready)
            .collect::<Result<_>>()?;
        output::check_writable(common.out())?;
        let study = study(&scenarios);
        let code = output::tell_notes(&study.records);
        if study
            .records
            .iter()
            .all(|own| own.status == Status::Invalid)
        {
            return Ok(code);
        }

        let analysed = Analysed::new(&study, &self.goal);
        let document = analysed.document();
        let saved = output::save(common.out(), "analyse", |folder| {
            output::write_study(&study, folder)?;
            output::write(&folder.join("results.json"), format!("{document:#}\n"))
        });
        let tables = analysed
            .tables()
            .into_iter()
            .filter(|table| !table.rows.is_empty())
            .map(output::laid_out);
        output::conclude(
            document,
            &tables.collect::<Vec<_>>().join("\n"),
            saved.as_deref().ok(),
            common,
        )?;
        saved.map(|_| {
            code.max(if analysed.has_failed() {
                GOAL_FAILED
            } else {
                0
            })
        })
    }

    /// What is no dungeon, story or level is read as traces, whatever its name.
    fn scenarios(&self) -> Result<Vec<Scenario>> {
        let (mut scenarios, mut traces) = (Vec::new(), Vec::new());
        for path in &self.paths {
            match Scenario::find(path).0 {
                found if matches!(found[..], [] | [Scenario::Traces(_)]) => {
                    traces.push(path.clone())
                }
                found => scenarios.extend(found),
            }
        }
        if let Some(goal) = self
            .goal
            .iter()
            .find(|goal| matches!(goal.rule, Rule::Changes(..)))
        {
            return Err(format!(
                "{} compares scenarios; put it in a suite for `seta test`",
                goal.text
            )
            .into());
        }
        scenarios.extend((!traces.is_empty()).then_some(Scenario::Traces(traces)));
        Ok(scenarios)
    }
}
