//! `seta generate`

use crate::options::{Common, Sampling, World};
use crate::output::{self, Answer};
use crate::progression::check_curve;
use crate::{GOAL_FAILED, Result};
use clap::Args;
use serde_json::json;
use seta_agents::platformer::Reach;
use seta_core::{Condition, Goal, Rule};
use seta_envs::platformer::{Legend, Reader, Recipe, Setup, write_tmx};
use seta_experiments::calibrate;
use seta_experiments::generate::{Generated, Order, Parameter, Source, difference};
use seta_experiments::rank::Ranking;
use seta_experiments::suite::needs;
use seta_indicators::progression::sampled;
use seta_reports::{Canvas, Figure, Section, Summary, Table};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Generate {
    /// The difficulty to come within 15% of; or several, such as 0.3,1,2, for a curve from the first
    /// level to the last
    #[arg(
        long,
        visible_alias = "curve",
        value_name = "D,D...",
        value_delimiter = ',',
        required_unless_present = "goal"
    )]
    difficulty: Vec<f64>,

    /// A goal for every level, as in `seta test`, such as "clear_rate.novice = 50% +- 5%"
    #[arg(long)]
    goal: Vec<Condition>,

    /// How many levels to make
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=500))]
    count: u16,

    /// About how many tiles long a built-in level is
    #[arg(long, value_name = "TILES", default_value_t = 90, value_parser = clap::value_parser!(u16).range(20..=1000))]
    length: u16,

    /// The most candidates to look at for each level
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    tries: u32,

    /// A number for the search to tune, which takes the place of {NAME} in the command
    #[arg(long, value_name = "NAME=LOW..HIGH", requires = "command")]
    parameter: Vec<Parameter>,

    /// A file from `seta calibrate`, for goals on clear_rate.people
    #[arg(long, value_name = "FILE")]
    calibration: Option<PathBuf>,

    #[command(flatten)]
    world: World,

    #[command(flatten)]
    sampling: Sampling,

    /// Your own generator, which prints a text level, a dungeon or a story in Twee; {seed} in it is a number for its luck
    #[arg(last = true)]
    command: Vec<String>,
}

impl Generate {
    pub fn run(self, common: &Common) -> Result<u8> {
        let (reader, device) = (self.reader()?, common.device()?);
        let setup = reader.setup(Path::new(""))?;
        let (goals, mut settings) = (self.goals()?, self.sampling.settings(common)?);
        let calibration = self.calibration.as_deref().map(calibrate::read).transpose();
        settings.calibrate(calibration?)?;
        let mut order = Order {
            source: self.source(&setup)?,
            goals,
            tries: self.tries as usize,
            setup: &setup,
            settings,
            modules: self.sampling.modules()?.unwrap_or_default(),
        };
        let is_for_levels = order.is_for_levels()?;
        if is_for_levels {
            let goals: Vec<_> = order.goals[0].iter().collect();
            needs::provide(&mut order.settings, &goals, [])?;
        }
        output::check_writable(common.out())?;
        let bar = output::progress_bar(order.goals.len(), "{pos}/{len} levels")?;
        let made = order.fill(&device, || bar.inc(1));
        bar.finish_and_clear();
        let (mut made, steps) = made?;

        let (mut levels, mut rows, mut sections) = (Vec::new(), Vec::new(), Vec::new());
        let name = |number: usize| {
            format!(
                "level-{number:0digits$}",
                digits = self.count.to_string().len()
            )
        };
        for ((number, one), goals) in (1..).zip(&mut made).zip(&order.goals) {
            let [text, tiled] = [("text", one.level.made.ending()), ("tiled", "tmx")]
                .map(|(folder, ending)| format!("{folder}/{}.{ending}", name(number)));
            one.record.path.clone_from(&text);
            let evidence: Vec<_> = goals
                .iter()
                .map(|goal| goal.judge(&one.record, None).evidence)
                .collect();
            let goals: Vec<_> = goals.iter().map(|goal| goal.text.as_str()).collect();
            let (result, difficulty) = (
                if one.met { "met" } else { "FAIL" },
                one.record.estimate("difficulty"),
            );
            rows.push(vec![
                name(number),
                result.to_owned(),
                goals.join("; "),
                evidence.join("; "),
                one.tries.to_string(),
            ]);
            levels.push(json!({
                "text": text, "tiled": is_for_levels.then_some(tiled), "goals": goals, "met": one.met, "evidence": evidence, "tries": one.tries,
                "difficulty": difficulty.map(|own| own.least()), "interval": difficulty.map(|own| [own.low, own.high]),
                "command": one.level.command,
            }));
            let figure = one
                .level
                .made
                .picture()
                .map(|own| Figure::of_level(&own))
                .transpose();
            sections.push(Section {
                heading: name(number),
                sentences: evidence,
                figures: Vec::from_iter(figure?),
                ..Section::default()
            });
        }
        let pairs = made.iter().enumerate().flat_map(|(index, one)| {
            made[..index]
                .iter()
                .map(|other| difference(&one.level, &other.level))
        });
        let (least, met) = (
            pairs.reduce(f64::min),
            made.iter().filter(|one| one.met).count(),
        );
        let apart = least.map(|least| {
            format!(
                " Any two differ in at least {:.0}% of their columns.",
                100.0 * least
            )
        });
        let table = Table::new(
            &["Level", "Result", "Goals", "On fresh seeds", "Tries"],
            rows,
        );
        let links = vec![[
            "Where each level is hard".to_owned(),
            "levels/report.html".to_owned(),
        ]];
        sections.insert(
            0,
            Section {
                heading: "Goals".to_owned(),
                table: table.clone(),
                links,
                ..Section::default()
            },
        );
        let answer = Answer {
            document: json!({ "steps": steps, "levels": levels, "least_difference": least }),
            tables: vec![table],
            summary: Summary {
                title: "generated levels".to_owned(),
                lead: format!(
                    "{met} of {} levels meet their goals on fresh seeds.{}",
                    made.len(),
                    apart.unwrap_or_default()
                ),
                sections,
            },
        };
        let records = made
            .iter()
            .map(|one| (one.record.clone(), Some(0)))
            .collect();
        let mut study = Ranking::of(records, &reader, &order.settings, &device).study;
        if !is_for_levels {
            study.subject = seta_experiments::subjects::scenarios();
        }
        study.steps = steps;
        let legend = &setup.text.as_ref().map_err(Clone::clone)?.1;
        answer.give("generate", common, |folder| {
            (1..)
                .zip(&made)
                .try_for_each(|(number, one)| write_level(one, legend, &name(number), folder))?;
            output::write_study_within(&study, &folder.join("levels"))
        })?;
        Ok(if met < made.len() { GOAL_FAILED } else { 0 })
    }

    /// The current folder's seta.toml gives the physics. The built-in recipe has its own legend.
    fn reader(&self) -> Result<Reader> {
        let mut choices = self.world.choices();
        choices.project = self.world.project()?.map(|project| project.file);
        if self.command.is_empty() && choices.legend.replace("default".into()).is_some() {
            return Err("the built-in generator writes the default legend; --legend goes with a command of your own".into());
        }
        Reader::new(choices).map_err(Into::into)
    }

    fn goals(&self) -> Result<Vec<Vec<Condition>>> {
        check_curve(&self.difficulty)?;
        if let Some(goal) = self
            .goal
            .iter()
            .find(|goal| matches!(goal.rule, Rule::Changes(..)))
        {
            return Err(format!(
                "{} compares levels; give their curve with --difficulty",
                goal.text
            )
            .into());
        }
        let mut goals = vec![self.goal.clone(); self.count.into()];
        if !self.difficulty.is_empty() {
            for (goals, target) in goals
                .iter_mut()
                .zip(sampled(&self.difficulty, self.count.into()))
            {
                let goal = format!("difficulty = {}", (target * 1e4).round() / 1e4).parse();
                goals.insert(0, goal?);
            }
        }
        Ok(goals)
    }

    fn source(&self, setup: &Setup) -> Result<Source> {
        if !self.command.is_empty() {
            return Source::command(self.command.clone(), self.parameter.clone())
                .map_err(Into::into);
        }
        let reach = Reach::of(&setup.parse("a floor", "M-F\nXXX")?.rules);
        Ok(Source::Recipe(Recipe {
            columns: self.length.into(),
            jump_height: reach.height,
            jump_gap: reach.gap,
        }))
    }
}

fn write_level(
    Generated { level, .. }: &Generated,
    legend: &Legend,
    name: &str,
    folder: &Path,
) -> Result<()> {
    output::write(
        &folder.join(format!("text/{name}.{}", level.made.ending())),
        &level.text,
    )?;
    let Some(stage) = level.made.stage() else {
        return Ok(());
    };
    // A physics that leaves the size of a tile to the map then gives the map the same numbers.
    let side = stage.physics().tile().round().clamp(8.0, 512.0) as u32;
    let image = format!("{name}-tiles.png");
    let (map, tiles) = write_tmx(&level.text, legend, stage, &image, side);
    output::write(&folder.join(format!("tiled/{name}.tmx")), map)?;
    let png = Canvas::of(&tiles, side).png()?;
    output::write(&folder.join("tiled").join(image), png)
}
