//! `seta analyse`

use crate::goals::{self, Judged};
use crate::options::{Common, Experience, Goals, one_of};
use crate::{Result, output};
use clap::Args;
use seta_core::Status;
use seta_experiments::experience::{BehaviourKind, Scenario, study};
use std::path::PathBuf;

#[derive(Args)]
pub struct Analyse {
    /// Traces as CSV or JSON Lines, or folders of them, which are taken together; or dungeons,
    /// which are played
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    goals: Goals,

    #[command(flatten)]
    experience: Experience,

    /// Who plays dungeons: agents that play as people do, or diverse tests that take every way
    /// between rooms, buttons and doors [default: the experience's, or personas]
    #[arg(long, value_name = "NAME", value_parser = one_of::<BehaviourKind>(&["personas", "coverage"]))]
    behaviour: Option<BehaviourKind>,
}

impl Analyse {
    pub fn run(self, common: &Common) -> Result<u8> {
        let modules = self.experience.modules()?.unwrap_or_default();
        let (modules, goals) = (modules.played_by(self.behaviour), &self.goals.all);
        let scenarios = modules.pair(Scenario::among(&self.paths), goals, common.seed)?;
        output::check_writable(common.out())?;
        let study = study(&scenarios);
        let code = output::tell_notes(&study.records);
        if (study.records.iter()).all(|own| own.status == Status::Invalid) {
            return Ok(code);
        }

        let judged = Judged::new(&study, goals);
        let (document, text) = (judged.document(), output::all_laid_out(judged.tables()));
        let saved = output::save(common.out(), "analyse", |folder| {
            output::write_study(&study, folder)?;
            output::write(&folder.join("results.json"), format!("{document:#}\n"))
        });
        output::conclude(document, &text, saved.as_deref().ok(), common)?;
        saved.map(|_| code.max(goals::exit_code(judged.findings())))
    }
}
