//! `seta analyse`

use crate::options::Common;
use crate::{GOAL_FAILED, output};
use clap::Args;
use miette::{IntoDiagnostic, Result, bail};
use serde_json::json;
use seta_core::{Condition, Goal, Reading, Record, Rule, Status};
use seta_experiments::experience::{Modules, Scenario, study};
use seta_reports::Table;
use std::path::PathBuf;

#[derive(Args)]
pub struct Analyse {
    /// Traces as CSV or JSON Lines, or folders of them, which are taken together; or dungeons,
    /// which personas play
    #[arg(value_name = "TRACES", required = true)]
    paths: Vec<PathBuf>,

    /// Such as "Sat(J!FS)", "Valid(always health > 0)" or "20% <= load <= 60%"
    #[arg(long)]
    goal: Vec<Condition>,

    /// Characters, attention and models: a TOML file, `dungeon` or `platformer`
    #[arg(long, value_name = "NAME|FILE", default_value = "default")]
    experience: PathBuf,
}

impl Analyse {
    pub fn run(self, common: &Common) -> Result<u8> {
        let modules = Modules::read(&self.experience).into_diagnostic()?;
        let ready = |scenario: Scenario| {
            let ready = modules
                .ready(scenario.world(), |_| Ok(()))
                .into_diagnostic()?;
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
        let valid: Vec<_> = study
            .records
            .iter()
            .filter(|own| own.status != Status::Invalid)
            .collect();
        if valid.is_empty() {
            return Ok(code);
        }

        let (mut goals, mut rows) = (Vec::new(), Vec::new());
        for (record, goal) in valid
            .iter()
            .flat_map(|record| self.goal.iter().map(move |goal| (record, goal)))
        {
            let verdict = goal.judge(record, None);
            goals.push(json!({
                "goal": goal.text,
                "passed": verdict.passed,
                "matches": matches(goal, record),
                "traces": record.estimate(Reading::PLAYS).map(|count| count.least() as u64),
                "scenario": record.path,
                "evidence": verdict.evidence,
            }));
            let result = if verdict.passed { "pass" } else { "FAIL" };
            rows.push(vec![
                record.name.clone(),
                goal.text.clone(),
                result.to_owned(),
                verdict.evidence,
            ]);
        }
        let has_failed = goals.iter().any(|goal| goal["passed"] == false);
        let mut document = seta_reports::json(&study);
        document["goals"] = goals.into();
        let saved = output::save(common.out(), "analyse", |folder| {
            output::write_study(&study, folder)?;
            output::write(&folder.join("results.json"), format!("{document:#}\n"))
        });
        let tables = [
            seta_reports::table(&study),
            Table::new(&["Scenario", "Goal", "Result", "Evidence"], rows),
        ];
        let tables = tables
            .into_iter()
            .filter(|table| !table.rows.is_empty())
            .map(output::laid_out);
        output::conclude(
            document,
            &tables.collect::<Vec<_>>().join("\n"),
            saved.as_deref().ok(),
            common,
        )?;
        saved.map(|_| code.max(if has_failed { GOAL_FAILED } else { 0 }))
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
            bail!(
                "{} compares scenarios; put it in a suite for `seta test`",
                goal.text
            );
        }
        scenarios.extend((!traces.is_empty()).then_some(Scenario::Traces(traces)));
        Ok(scenarios)
    }
}

/// How many traces meet a goal's formula; none for a goal on a figure.
fn matches(goal: &Condition, record: &Record) -> Option<u64> {
    let share = record.estimate(&goal.claim()?.share_name())?.least();
    Some((share * record.estimate(Reading::PLAYS)?.least()).round() as u64)
}
