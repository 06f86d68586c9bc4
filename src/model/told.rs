//! What `seta model` has found, as JSON, tables, a page and JUnit's findings.

use crate::analysed::Analysed;
use serde_json::{Value, json};
use seta_agents::coverage::{MOST_STEPS, Reach};
use seta_core::Finding;
use seta_envs::statechart::Model;
use seta_experiments::model::{Failure, Outcome, Saved};
use seta_reports::graph::MOST_DRAWN;
use seta_reports::{Figure, Section, Summary, Table};

/// A table has at most so many rows, and a test in it so many steps. The JSON has all.
const MOST_ROWS: usize = 200;
const MOST_ON_TERMINAL: usize = 20;

pub struct Told<'a> {
    pub model: &'a Model,
    pub outcome: &'a Outcome,
    pub is_played: bool,
    pub limit: u32,
    pub felt: Option<&'a Analysed<'a>>,
}

/// A part of the model that was not covered.
struct Gap {
    kind: &'static str,
    name: String,
    id: String,
    reach: Reach,
}

impl Told<'_> {
    pub fn document(&self) -> Value {
        let (walk, gaps) = (&self.outcome.walk, self.gaps());
        let listed = |is_meant: fn(Reach) -> bool| -> Vec<_> {
            let own = gaps.iter().filter(|gap| is_meant(gap.reach));
            own.map(|gap| json!({"kind": gap.kind, "name": gap.name, "id": gap.id, "why": why(gap.reach)})).collect()
        };
        let failures = self.outcome.failures.iter().map(|one| {
            json!({
                "kind": one.mismatch.kind,
                "message": one.mismatch.message,
                "edges": self.names(&one.shrunk),
                "test": one.test + 1,
                "step": one.after,
                "repeats": one.repeats,
            })
        });
        let requirements = walk.requirements.iter();
        let requirements =
            requirements.map(|(name, reach)| (name.clone(), json!(*reach == Reach::Covered)));
        json!({
            "model": self.model.name,
            "edges": walk.edges.len(),
            "covered": covered(&walk.edges),
            "steps": walk.steps(),
            "vertices": walk.vertices.len(),
            "vertices_covered": covered(&walk.vertices),
            "requirements": requirements.collect::<Value>(),
            "met": walk.is_met,
            "shortest": walk.is_shortest,
            "played": self.is_played,
            "failures": failures.collect::<Vec<_>>(),
            "unreachable": listed(Reach::is_unreachable),
            "uncovered": listed(|reach| !reach.is_unreachable()),
            "blocked": self.model.blocked,
            "tests": Saved::new(self.model, &walk.tests).tests,
            "experience": self.felt.map(Analysed::document),
            "notes": self.notes(),
            "error": self.outcome.fault,
        })
    }

    pub fn notes(&self) -> Vec<String> {
        let (walk, mut notes) = (&self.outcome.walk, Vec::new());
        if self.outcome.fault.is_none() && walk.edges.contains(&Reach::Unknown) {
            notes.push(format!(
                "Some transitions were not found within the limit of {} states (--max-states), or of time and memory for scripts.",
                self.limit
            ));
        }
        if walk.steps() >= MOST_STEPS {
            notes.push(format!(
                "The walk ended at the limit of {MOST_STEPS} steps."
            ));
        }
        if !self.model.blocked.is_empty() {
            notes.push(format!(
                "Blocked, and so left out: {}.",
                self.model.blocked.join(", ")
            ));
        }
        if self
            .outcome
            .failures
            .iter()
            .any(|one| one.repeats.is_none())
        {
            notes.push("The game could not be started again, so a failure was not shrunk. With --game, Seta can do that itself.".to_owned());
        }
        notes
    }

    pub fn tables(&self) -> Vec<Table> {
        let mut gaps = self.gap_table(MOST_ON_TERMINAL);
        if self.outcome.fault.is_some() {
            gaps.rows.clear();
        }
        let felt = self.felt.into_iter().flat_map(Analysed::tables);
        felt.chain([gaps, self.failure_table()]).collect()
    }

    pub fn summary(&self, diagram: &str) -> Summary {
        let section = |heading: &str, sentence: &str, table| Section {
            heading: heading.to_owned(),
            sentences: vec![sentence.to_owned()],
            table,
            ..Section::default()
        };
        let walk = &self.outcome.walk;
        let mut picture = section(
            "Coverage",
            "Boxes are states. Rounded ones are transitions, with how often each was taken.",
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
                "Each with a short test that shows it. `--replay failure.json` plays them again.",
                self.failure_table(),
            ),
            picture,
            section(
                "Not covered",
                "A part is unreachable only where that is proved.",
                self.gap_table(MOST_ROWS),
            ),
            section(
                "Requirements",
                "One is covered once a state or transition with its tag is.",
                Table::new(&["Requirement", "Result"], requirements.take(MOST_ROWS)),
            ),
            section(
                "Tests",
                "Each begins at the start. suite.json has them in full.",
                Table::new(&["Test", "Steps", "Transitions"], tests.take(MOST_ROWS)),
            ),
        ];
        sections.retain(|section| !(section.table.rows.is_empty() && section.figures.is_empty()));
        sections.extend(self.felt.map(|felt| {
            let [_, goals] = felt.tables();
            Section {
                links: vec![
                    ["Emotions and cognitive load", "experience/report.html"].map(str::to_owned),
                ],
                ..section(
                    "Experience",
                    "From what the game recorded during the tests.",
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

    /// The objective, each test that was played, each requirement that was met with, and each goal.
    pub fn findings(&self) -> Vec<Finding> {
        let finding = |test: &str, goal: String, passed: bool, evidence: String| Finding {
            test: test.to_owned(),
            scenario: self.model.name.clone(),
            goal,
            passed,
            sure: true,
            invalid: false,
            evidence,
            witness: None,
        };
        let judged = |test, goal, failure: Option<&Failure>| {
            let evidence = failure.map(|one| {
                format!(
                    "{}, after: {}",
                    one.mismatch.message,
                    self.sequence(&one.shrunk)
                )
            });
            finding(test, goal, failure.is_none(), evidence.unwrap_or_default())
        };
        let Outcome {
            walk,
            failures,
            fault,
        } = self.outcome;
        let evidence = fault.clone().unwrap_or_else(|| self.lead());
        let objective = finding(
            "coverage",
            "the objective is met".to_owned(),
            walk.is_met && fault.is_none(),
            evidence,
        );
        let mut findings = vec![Finding {
            invalid: fault.is_some(),
            ..objective
        }];
        if self.is_played {
            let tests = failures
                .iter()
                .map(|one| one.test + 1)
                .fold(walk.tests.len(), usize::max);
            for test in 0..tests {
                findings.push(judged(
                    "tests",
                    format!("test {}", test + 1),
                    failures.iter().find(|one| one.test == test),
                ));
            }
            for (name, reach) in &walk.requirements {
                let failure = self.failure_of(name);
                let is_tried = failure.is_some() || *reach == Reach::Covered;
                findings.extend(is_tried.then(|| judged("requirements", name.clone(), failure)));
            }
        }
        for (_, goal, verdict) in self.felt.iter().flat_map(|felt| &felt.verdicts) {
            findings.push(finding(
                "experience",
                goal.text.clone(),
                verdict.passed,
                verdict.evidence.clone(),
            ));
        }
        findings
    }

    fn lead(&self) -> String {
        let Outcome { walk, failures, .. } = self.outcome;
        let counted = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        let mut lead = format!(
            "{} of {} covered, in {} of {}.",
            covered(&walk.edges),
            counted(walk.edges.len(), "transition"),
            counted(walk.steps(), "step"),
            counted(walk.tests.len(), "test"),
        );
        if walk.is_shortest {
            lead += " No walk is shorter.";
        }
        if !walk.is_met && failures.is_empty() {
            lead += " The objective was not met.";
        }
        match failures.len() {
            0 if self.is_played && self.outcome.fault.is_none() => {
                lead + " The game did as the model says."
            }
            0 => lead,
            count => format!("{lead} The game has {}.", counted(count, "failure")),
        }
    }

    fn failure_of(&self, requirement: &String) -> Option<&Failure> {
        self.outcome.failures.iter().find(|one| {
            let last = one.shrunk.last().map(|&edge| &self.model.edges[edge]);
            last.is_some_and(|edge| edge.requirements.contains(requirement))
        })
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

    fn gaps(&self) -> Vec<Gap> {
        let (model, walk) = (self.model, &self.outcome.walk);
        let edges = model
            .edges
            .iter()
            .map(|one| ("transition", one.title(), &one.id));
        let vertices = model
            .vertices
            .iter()
            .map(|one| ("state", &*one.name, &one.id));
        let parts = edges.zip(&walk.edges).chain(vertices.zip(&walk.vertices));
        let parts = parts.filter(|(_, reach)| **reach != Reach::Covered);
        parts
            .map(|((kind, name, id), &reach)| Gap {
                kind,
                name: name.to_owned(),
                id: id.clone(),
                reach,
            })
            .collect()
    }

    fn names(&self, test: &[usize]) -> Vec<&str> {
        test.iter()
            .map(|&edge| self.model.edges[edge].title())
            .collect()
    }

    fn sequence(&self, test: &[usize]) -> String {
        match test.split_at_checked(MOST_ROWS) {
            Some((shown, rest @ [_, ..])) => {
                format!("{} → ({} more)", self.names(shown).join(" → "), rest.len())
            }
            _ if test.is_empty() => "(the start)".to_owned(),
            _ => self.names(test).join(" → "),
        }
    }
}

fn covered(parts: &[Reach]) -> usize {
    parts
        .iter()
        .filter(|&&reach| reach == Reach::Covered)
        .count()
}

fn why(reach: Reach) -> &'static str {
    match reach {
        Reach::Covered => "covered",
        Reach::Missed => "no test passed through it",
        Reach::Apart => "unreachable: no arrow leads to it from the start",
        Reach::Barred => "unreachable: guards never let a test get there",
        Reach::Unknown => "no way to it was found",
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
