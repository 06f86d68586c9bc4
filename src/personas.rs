//! `seta personas`

use crate::answer::{Answer, percent};
use crate::options::Common;
use crate::{Result, output};
use clap::{Args, value_parser};
use serde_json::{Value, json};
use seta_agents::persona::Evolution;
use seta_envs::dungeon::{Dungeon, read_log};
use seta_experiments::personas::{self, Cast, Group, Settings};
use seta_reports::{Figure, Section, Summary, Table};
use std::path::PathBuf;

/// How many accepted personas get a picture.
const PICTURED: usize = 12;

#[derive(Args)]
pub struct Personas {
    /// The dungeon that people played
    #[arg(value_name = "DUNGEON")]
    map: PathBuf,

    /// Their action logs, or folders of them
    #[arg(required = true, value_name = "PATH")]
    plays: Vec<PathBuf>,

    /// Accept a persona that is fewer edits than this from its cluster's exemplar
    #[arg(long, value_name = "EDITS", default_value_t = 400)]
    threshold: u32,

    /// Agents in a generation
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = value_parser!(u16).range(2..=10_000))]
    population: u16,

    /// Generations for each cluster
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = value_parser!(u16).range(1..=10_000))]
    generations: u16,
}

impl Personas {
    pub fn run(self, common: &Common) -> Result<u8> {
        let dungeon = Dungeon::read(&self.map)?;
        let files = personas::logs_at(&self.plays, &self.map)?;
        let logs = files.iter().map(|file| read_log(file));
        let logs = logs.collect::<Result<Vec<_>, _>>()?;
        output::check_writable(common.out())?;

        let settings = Settings {
            evolution: Evolution {
                population: self.population.into(),
                generations: self.generations.into(),
            },
            threshold: self.threshold,
            seed: common.seed,
        };
        let bar = output::progress_bar(1, "{pos}/{len} clusters")?;
        let cast = Cast::find(&dungeon, &logs, settings, |done, all| {
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        });
        bar.finish_and_clear();
        if !cast.converged {
            output::tell("note", "the clustering did not settle; take it as rough");
        }

        let names: Vec<_> = files.iter().map(|f| f.display().to_string()).collect();
        let answer = Answer {
            summary: self.summary(&cast, &dungeon, &logs, &names)?,
            document: self.document(&cast, &dungeon, &names, common.seed),
            tables: vec![table(&cast)],
        };
        let accepted = cast.accepted().map(|group| &group.persona);
        let text = personas::text(accepted)?;
        let folder = answer.give("personas", common, |folder| {
            output::write(&folder.join(personas::FILE), text)
        })?;
        output::tell_file("personas", &folder.join(personas::FILE));
        Ok(0)
    }

    fn document(&self, cast: &Cast, dungeon: &Dungeon, names: &[String], seed: u64) -> Value {
        let clusters = cast.groups.iter().map(|group| {
            let members: Vec<_> = group.members.iter().map(|&play| &names[play]).collect();
            json!({
                "members": members, "exemplar": names[group.exemplar], "persona": group.persona,
                "distance": group.distance, "accepted": group.accepted, "near": group.near,
            })
        });
        json!({
            "map": self.map.display().to_string(), "sha256": dungeon.sha256, "seed": seed,
            "threshold": self.threshold, "population": self.population,
            "generations": self.generations, "converged": cast.converged, "plays": names.len(),
            "accepted": cast.accepted().count(), "covered": cast.covered(),
            "coverage": cast.covered() as f64 / names.len() as f64,
            "clusters": clusters.collect::<Vec<_>>(),
        })
    }

    fn summary(
        &self,
        cast: &Cast,
        dungeon: &Dungeon,
        logs: &[Vec<u8>],
        names: &[String],
    ) -> Result<Summary> {
        let threshold = self.threshold;
        let mut sections = vec![Section {
            heading: "Clusters".to_owned(),
            sentences: vec![
                "A cluster is a group of plays with like keys, and its exemplar is the play in its \
                 middle. A persona's distance is the number of ticks of keys that must be added, \
                 dropped or changed to turn its play into the exemplar's."
                    .to_owned(),
                format!(
                    "Under {threshold} it is accepted, and covers its cluster. Near counts the \
                     plays that are themselves under {threshold} from it. The last five columns \
                     are its parameters, from 0 to 100."
                ),
            ],
            table: table(cast),
            ..Section::default()
        }];
        for group in cast.accepted().take(PICTURED) {
            sections.push(portrait(group, dungeon, logs, names)?);
        }
        Ok(Summary {
            title: format!("personas of {}", self.map.display()),
            lead: format!(
                "Accepted personas: {} of {}. They cover {} of {} plays ({}).",
                cast.accepted().count(),
                cast.groups.len(),
                cast.covered(),
                logs.len(),
                percent(cast.covered() as f64 / logs.len() as f64)
            ),
            sections,
        })
    }
}

fn table(cast: &Cast) -> Table {
    let header = [
        "Persona", "Plays", "Distance", "Accepted", "Near", "Goal", "Fight", "Coins", "Food",
        "Explore",
    ];
    let rows = cast.groups.iter().map(|group| {
        let mut row = vec![
            group.persona.name.clone(),
            group.members.len().to_string(),
            group.distance.to_string(),
            if group.accepted { "yes" } else { "no" }.to_owned(),
            group.near.to_string(),
        ];
        row.extend(group.persona.genes().map(|gene| gene.to_string()));
        row
    });
    Table::new(&header, rows)
}

fn portrait(
    group: &Group,
    dungeon: &Dungeon,
    logs: &[Vec<u8>],
    names: &[String],
) -> Result<Section> {
    let picture = dungeon.compared([
        ("exemplar", &logs[group.exemplar]),
        ("persona", &group.persona.actions(dungeon)),
    ]);
    Ok(Section {
        heading: group.persona.name.clone(),
        sentences: vec![format!(
            "Its way, and that of the exemplar {} when its keys are replayed.",
            names[group.exemplar]
        )],
        figures: vec![Figure::of_level(&picture)?],
        ..Section::default()
    })
}
