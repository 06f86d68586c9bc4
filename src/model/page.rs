//! What `seta model` has found, as tables and a page.

use super::told::{Gap, MOST_ROWS, Told, why};
use crate::answer::{link, section};
use crate::goals::Judged;
use seta_agents::coverage::Reach;
use seta_reports::graph::MOST_DRAWN;
use seta_reports::{Figure, Section, Summary, Table};

const MOST_ON_TERMINAL: usize = 20;

impl Told<'_> {
    pub fn tables(&self) -> Vec<Table> {
        let mut gaps = self.gap_table(MOST_ON_TERMINAL);
        if self.outcome.fault.is_some() {
            gaps.rows.clear();
        }
        let felt = self.felt.into_iter().flat_map(Judged::tables);
        felt.chain([gaps, self.failure_table()]).collect()
    }

    pub fn summary(&self, diagram: &str) -> Summary {
        let walk = &self.outcome.walk;
        let mut picture = section(
            "Coverage",
            &["Boxes are states. Rounded ones are transitions, with how often each was taken."],
            Table::default(),
        );
        picture
            .sentences
            .extend(self.notes().into_iter().chain(self.outcome.fault.clone()));
        if walk.edges.len() + walk.vertices.len() > MOST_DRAWN {
            picture
                .sentences
                .push(format!("The {MOST_DRAWN} nearest to the start are drawn."));
        }
        picture.figures.push(Figure::of_plot(diagram));
        picture
            .links
            .push(["The diagram at full size", "coverage.svg"].map(str::to_owned));
        let requirements = walk.requirements.iter().map(|(name, reach)| {
            let result = if self.failure_of(name).is_some() {
                "failed"
            } else {
                why(*reach)
            };
            vec![name.clone(), result.to_owned()]
        });
        let tests = walk
            .tests
            .iter()
            .zip(1..)
            .map(|(test, number): (_, usize)| {
                vec![
                    number.to_string(),
                    test.len().to_string(),
                    self.sequence(test),
                ]
            });
        let mut sections = vec![
            section(
                "Failures",
                &[
                    "Each with a short test that shows it. `--replay failure.json` plays them again.",
                ],
                self.failure_table(),
            ),
            picture,
            section(
                "Not covered",
                &["A part is unreachable only where that is proved."],
                self.gap_table(MOST_ROWS),
            ),
            section(
                "Requirements",
                &["One is covered once a state or transition with its tag is."],
                Table::new(&["Requirement", "Result"], requirements.take(MOST_ROWS)),
            ),
            section(
                "Tests",
                &["Each begins at the start. suite.json has them in full."],
                Table::new(&["Test", "Steps", "Transitions"], tests.take(MOST_ROWS)),
            ),
        ];
        sections.retain(|section| !(section.table.rows.is_empty() && section.figures.is_empty()));
        sections.extend(self.felt.map(|felt| {
            let [_, goals] = felt.tables();
            Section {
                links: vec![link("Emotions and cognitive load", "experience")],
                ..section(
                    "Experience",
                    &["From what the game recorded during the tests."],
                    goals,
                )
            }
        }));
        Summary {
            title: self.model.name.clone(),
            lead: self.lead(),
            sections,
        }
    }

    fn failure_table(&self) -> Table {
        let rows = self.outcome.failures.iter().map(|one| {
            let once = if one.repeats == Some(false) {
                " (it did not happen again)"
            } else {
                ""
            };
            vec![
                format!("{}{once}", abridged(&one.mismatch.message)),
                self.sequence(&one.shrunk),
            ]
        });
        Table::new(&["Failure", "After"], rows)
    }

    /// What is unreachable or unknown comes first. What an objective just did not need is left out.
    fn gap_table(&self, most: usize) -> Table {
        let mut gaps = self.gaps();
        gaps.retain(|gap| gap.reach != Reach::Missed || !self.outcome.walk.is_met);
        gaps.sort_by_key(|gap| gap.reach == Reach::Missed);
        let row = |gap: &Gap| {
            let name = if gap.id == gap.name {
                gap.name.clone()
            } else {
                format!("{} ({})", gap.name, gap.id)
            };
            vec![gap.kind.to_owned(), name, why(gap.reach).to_owned()]
        };
        let more = gaps.get(most..).filter(|rest| !rest.is_empty());
        let more = more.map(|rest| {
            vec![
                String::new(),
                format!("and {} more", rest.len()),
                String::new(),
            ]
        });
        Table::new(
            &["Part", "Name", "Why not covered"],
            gaps.iter().take(most).map(row).chain(more),
        )
    }
}

/// A message, with the middle of each long quotation left out.
fn abridged(message: &str) -> String {
    let parts = message
        .split('"')
        .enumerate()
        .map(|(index, part)| match part.chars().count() {
            length @ 41.. if index % 2 == 1 => format!("{part:.24}… ({length} characters)"),
            _ => part.to_owned(),
        });
    parts.collect::<Vec<_>>().join("\"")
}
