//! `seta generate`

use crate::answer::{Answer, LEVELS, link_to_levels, percent, section, with_difficulty};
use crate::options::{Calibration, Common, Goals, Playing, World};
use crate::{GOAL_FAILED, Result, goals, output};
use clap::{Args, value_parser};
use serde_json::json;
use seta_core::{Condition, Goal};
use seta_envs::platformer::{Legend, Reader, write_tmx};
use seta_experiments::generate::{Generated, Order, Parameter, Source, least_difference};
use seta_experiments::progression::Intent;
use seta_experiments::rank::Ranking;
use seta_experiments::subjects;
use seta_reports::{Canvas, Figure, Section, Summary, Table, counted};
use std::path::Path;

#[derive(Args)]
pub struct Generate {
    /// The difficulty to come within 15% of; or several, such as 0.3,1,2, for a curve from the first
    /// level to the last
    #[arg(
        long,
        visible_alias = "curve",
        value_name = "D,...",
        value_delimiter = ',',
        required_unless_present = "goal"
    )]
    difficulty: Vec<f64>,

    #[command(flatten)]
    goals: Goals,

    /// How many levels to make
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(1..=500))]
    count: u16,

    /// About how many tiles long a built-in level is
    #[arg(long, value_name = "TILES", default_value_t = 90, value_parser = value_parser!(u16).range(20..=1000))]
    length: u16,

    /// The most candidates to look at for each level
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=100_000))]
    tries: u32,

    /// A number for the search to tune, which takes the place of {NAME} in the command
    #[arg(long, value_name = "NAME=LOW..HIGH", requires = "command")]
    parameter: Vec<Parameter>,

    /// Your own generator, which prints a text level, a dungeon or a story in Twee; {seed} in it is
    /// a number for its luck
    #[arg(last = true)]
    command: Vec<String>,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    playing: Playing,

    #[command(flatten)]
    calibration: Calibration,
}

impl Generate {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (reader, device) = (self.reader()?, common.device()?);
        let setup = reader.setup(Path::new(""))?;
        let (_, legend) = setup.text.as_ref().map_err(Clone::clone)?;
        let intent = Intent::new(&self.difficulty)?;
        let mut order = Order {
            source: match self.command.is_empty() {
                true => Source::recipe(&setup, self.length.into())?,
                false => Source::command(self.command, self.parameter)?,
            },
            goals: Order::goals(self.count.into(), intent, &self.goals.all),
            tries: self.tries as usize,
            setup: &setup,
            settings: self.playing.settings(common)?,
            modules: self.playing.experience.modules()?.unwrap_or_default(),
        };
        self.calibration.add_to(&mut order.settings)?;
        output::check_writable(common.out())?;
        let bar = output::progress_bar(order.goals.len(), "{pos}/{len} levels")?;
        let (mut made, steps) = order.fill(&device, || bar.inc(1))?;
        bar.finish_and_clear();

        let digits = self.count.to_string().len();
        for (number, one) in (1..).zip(&mut made) {
            one.record.name = format!("level-{number:0digits$}");
            one.record.path = format!("text/{}.{}", one.record.name, one.level.made.ending());
        }
        let records = made.iter().map(|one| (one.record.clone(), None)).collect();
        let mut study = Ranking::of(records, &reader, &order.settings, &device).study;
        study.steps = steps;
        if made.iter().any(|one| one.level.made.stage().is_none()) {
            study.subject = subjects::scenarios();
        }
        answer(&made, &order.goals, steps)?.give("generate", common, |folder| {
            (made.iter()).try_for_each(|one| write_level(one, legend, folder))?;
            output::write_study_within(&study, &folder.join(LEVELS))
        })?;
        let are_met = made.iter().all(|one| one.met);
        Ok(if are_met { 0 } else { GOAL_FAILED })
    }

    /// The current folder's seta.toml gives the physics. The built-in recipe has its own legend.
    fn reader(&self) -> Result<Reader> {
        let mut choices = self.world.choices();
        choices.project = self.world.project()?.map(|project| project.file);
        if self.command.is_empty() && choices.legend.replace("default".into()).is_some() {
            let why = "the built-in generator writes the default legend; --legend goes with a \
                       command of your own";
            return Err(why.into());
        }
        Ok(Reader::new(choices)?)
    }
}

fn answer(made: &[Generated], goals: &[Vec<Condition>], steps: u64) -> Result<Answer> {
    let (mut levels, mut rows, mut sections) = (Vec::new(), Vec::new(), Vec::new());
    for (one, goals) in made.iter().zip(goals) {
        let Generated { level, record, .. } = one;
        let judged = (goals.iter()).map(|goal| (&*goal.text, goal.judge(record, None).evidence));
        let (goals, evidence): (Vec<_>, Vec<_>) = judged.unzip();
        rows.push(vec![
            record.name.clone(),
            goals.join("; "),
            goals::result(one.met).to_owned(),
            evidence.join("; "),
            one.tries.to_string(),
        ]);
        let told = json!({
            "text": record.path,
            "tiled": level.made.stage().map(|_| tiled(&record.name)),
            "goals": goals,
            "met": one.met,
            "evidence": evidence,
            "tries": one.tries,
            "command": level.command,
        });
        levels.push(with_difficulty(told, record));
        let figure = level.made.picture().map(|own| Figure::of_level(&own));
        sections.push(Section {
            heading: record.name.clone(),
            sentences: evidence,
            figures: Vec::from_iter(figure.transpose()?),
            ..Section::default()
        });
    }
    let table = Table::new(
        &["Level", "Goals", "Result", "On fresh seeds", "Tries"],
        rows,
    );
    let mut overview = section("Goals", &[], table.clone());
    overview.links.push(link_to_levels());
    sections.insert(0, overview);

    let met = made.iter().filter(|one| one.met).count();
    let mut lead = format!(
        "The goals hold on fresh seeds in {met} of {}.",
        counted(made.len(), "level")
    );
    let least = least_difference(made);
    if let Some(least) = least.map(percent) {
        lead += &format!(" Any two differ in at least {least} of their columns.");
    }
    Ok(Answer {
        document: json!({ "steps": steps, "levels": levels, "least_difference": least }),
        tables: vec![table],
        summary: Summary {
            title: "generated levels".to_owned(),
            lead,
            sections,
        },
    })
}

fn tiled(name: &str) -> String {
    format!("tiled/{name}.tmx")
}

fn write_level(one: &Generated, legend: &Legend, folder: &Path) -> Result<()> {
    let Generated { level, record, .. } = one;
    output::write(&folder.join(&record.path), &level.text)?;
    let Some(stage) = level.made.stage() else {
        return Ok(());
    };
    // A physics that leaves the size of a tile to the map then gives the map the same numbers.
    let side = stage.physics().tile().round().clamp(8.0, 512.0) as u32;
    let (file, image) = (
        folder.join(tiled(&record.name)),
        format!("{}-tiles.png", record.name),
    );
    let (map, tiles) = write_tmx(&level.text, legend, stage, &image, side);
    output::write(&file, map)?;
    output::write(&file.with_file_name(image), Canvas::of(&tiles, side).png()?)
}
