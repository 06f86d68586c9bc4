//! `seta story`

mod plot;

use crate::answer::{Answer, percent, section};
use crate::options::Common;
use crate::{GOAL_FAILED, Result, output};
use clap::Args;
use serde_json::{Map, Value, json};
use seta_envs::story::{self, Bound, Count, Findings, Flaw, Range};
use seta_reports::graph::MOST_DRAWN;
use seta_reports::{Figure, Section, Summary, Table, counted};
use std::path::PathBuf;

/// A table shows so many of the first and of the last choices. The JSON has all.
const CHOICES_SHOWN: usize = 15;
/// The heading of a table that is too long for a terminal.
const COURSES: &str = "How the variables evolve";

#[derive(Args)]
pub struct Story {
    /// A Twee 3 file or a folder of them, a story published as HTML, or Twison JSON
    path: PathBuf,

    /// A range that a variable must stay in, such as anger=-4..4 or gold=0..; exit code 1 if it
    /// does not
    #[arg(long, value_name = "NAME=LOW..HIGH")]
    bound: Vec<Bound>,
}

impl Story {
    pub fn run(self, common: &Common) -> Result<u8> {
        let found = story::check(&self.path, &self.bound)?;
        output::note(&found.notes);
        let graph = plot::plot(&found).svg();
        let sections = sections(&found, &graph);
        let tables = sections.iter().filter(|section| section.heading != COURSES);
        let answer = Answer {
            tables: tables.map(|section| section.table.clone()).collect(),
            document: document(&found),
            summary: Summary {
                title: found.title.clone(),
                lead: lead(&found),
                sections,
            },
        };
        answer.give("story", common, |folder| {
            output::write(&folder.join("story.svg"), &graph)
        })?;
        let holds = found.with(Flaw::OutOfBounds).is_empty();
        Ok(if holds { 0 } else { GOAL_FAILED })
    }
}

fn document(found: &Findings) -> Value {
    let endings = found
        .endings
        .iter()
        .map(|one| (one.passage.clone(), json!(one.paths)));
    json!({
        "story": found.title,
        "sha256": found.sha256,
        "paths": found.paths,
        "endings": endings.collect::<Map<_, _>>(),
        "dead_ends": found.with(Flaw::DeadEnd),
        "unreachable": found.with(Flaw::Unreachable),
        "uncertain": found.is_uncertain,
        "unfollowed": found.unfollowed,
        "faults": found.faults,
        "ways_to_endings": found.endings,
        "on_every_path": found.on_every_path,
        "variables": found.variables,
        "states": found.states,
        "loops": found.has_loops,
        "notes": found.notes,
    })
}

fn lead(found: &Findings) -> String {
    let reached = found.endings.iter().filter(|one| one.choices.is_some());
    let faults = match found.faults.len() {
        0 => "No fault is found".to_owned(),
        count => format!("It has {}", counted(count, "fault")),
    };
    let doubt = match found.is_uncertain {
        true => " The counts are uncertain, as some of the story is not followed.",
        false => "",
    };
    let (title, paths) = (&found.title, counted(found.paths, "path"));
    let endings = counted(found.endings.len(), "ending");
    format!(
        "{title} has {paths}, and {} of {endings} can be reached. {faults}.{doubt}",
        reached.count()
    )
}

/// Those that have something to show.
fn sections(found: &Findings, graph: &str) -> Vec<Section> {
    let endings = found.endings.iter().map(|one| {
        vec![
            marked(&one.passage, one.uncertain),
            one.paths.to_string(),
            percent(one.share),
            told(&one.choices),
        ]
    });
    let faults = found.faults.iter().map(|one| {
        let about = one.about.iter().map(|about| format!(": {about}"));
        let kind = one.kind.name().to_owned() + &about.collect::<String>();
        let paths = Some(one.paths).filter(|paths| *paths != Count::ZERO);
        let paths = paths.map_or_else(String::new, |paths| paths.to_string());
        vec![
            marked(&kind, one.uncertain),
            one.passage.clone(),
            paths,
            told(&one.choices),
        ]
    });
    let unfollowed = found.unfollowed.iter().map(|one| {
        let matters = if one.matters { "yes" } else { "no" };
        vec![one.name.clone(), one.passage.clone(), matters.to_owned()]
    });
    let ranges = (found.variables.iter())
        .map(|one| vec![one.name.clone(), marked(&span(one.range), one.uncertain)]);
    let courses = found.variables.iter().flat_map(|one| {
        let passages = one.by_passage.iter();
        passages.map(|(passage, range)| vec![one.name.clone(), passage.clone(), span(*range)])
    });
    let extent = match found.ranges_are_whole {
        true => "The least and greatest value on any path.",
        false => "The least and greatest value that was seen. There are too many to see them all.",
    };
    let mut sections = vec![
        section(
            "Faults",
            &[
                "The paths that stop in each, and the fewest choices that show it. For an unreachable passage they lead to a link to it that never opens.",
            ],
            Table::new(&["Fault", "Passage", "Paths", "Choices"], faults),
        ),
        section(
            "Endings",
            &["The share is of all paths, not of readers. Going round a loop makes no new path."],
            Table::new(&["Ending", "Paths", "Share", "Fewest choices"], endings),
        ),
        picture(found, graph),
        section(
            "Not followed",
            &["Seta runs no script. Verdicts that depend on these are marked uncertain."],
            Table::new(&["Not followed", "Passage", "Matters"], unfollowed),
        ),
        section(
            "Variables",
            &[extent],
            Table::new(&["Variable", "Range"], ranges),
        ),
        section(
            COURSES,
            &["Their ranges once each passage is shown, from the start onwards."],
            Table::new(&["Variable", "Passage", "Range"], courses),
        ),
    ];
    sections.retain(|section| !(section.table.rows.is_empty() && section.figures.is_empty()));
    sections
}

fn picture(found: &Findings, graph: &str) -> Section {
    let mut sentences = found.notes.clone();
    if !found.on_every_path.is_empty() {
        sentences.push(format!(
            "On every path: {}.",
            found.on_every_path.join(", ")
        ));
    }
    if found.passages.len() > MOST_DRAWN {
        sentences.push(format!(
            "{MOST_DRAWN} of {} passages are drawn.",
            found.passages.len()
        ));
    }
    Section {
        heading: "Story graph".to_owned(),
        sentences,
        figures: vec![Figure::of_plot(graph)],
        links: vec![["The graph at full size", "story.svg"].map(str::to_owned)],
        ..Section::default()
    }
}

fn marked(text: &str, is_uncertain: bool) -> String {
    format!("{text}{}", if is_uncertain { " (uncertain)" } else { "" })
}

fn span(Range { low, high }: Range) -> String {
    let text = if low == high {
        low.to_string()
    } else {
        format!("{low} to {high}")
    };
    text.replace("inf", "∞")
}

fn told(choices: &Option<Vec<String>>) -> String {
    let Some(choices) = choices else {
        return String::new();
    };
    let cut = |one: &String| match one.chars().count() > 32 {
        true => format!("{one:.31}…"),
        false => one.clone(),
    };
    let mut shown: Vec<_> = choices.iter().map(cut).collect();
    if let Some(more @ 2..) = shown.len().checked_sub(2 * CHOICES_SHOWN) {
        shown.splice(
            CHOICES_SHOWN..CHOICES_SHOWN + more,
            [format!("({more} more)")],
        );
    }
    if shown.is_empty() {
        "(at the start)".to_owned()
    } else {
        shown.join(" → ")
    }
}
