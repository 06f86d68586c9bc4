//! GraphWalker's way of saying how to walk a model, and until when: `random(edge_coverage(100))`.

use crate::nearest;

const LONGEST: usize = 10_000;
const DEEPEST: usize = 32;
const GENERATORS: [&str; 8] = [
    "tour",
    "random",
    "weighted_random",
    "quick_random",
    "a_star",
    "shortest_all_paths",
    "predefined_path",
    "in_order",
];
const CONDITIONS: [&str; 11] = [
    "edge_coverage",
    "vertex_coverage",
    "requirement_coverage",
    "dependency_edge_coverage",
    "reached_vertex",
    "reached_edge",
    "reached_shared_state",
    "length",
    "time_duration",
    "predefined_path",
    "never",
];

/// Several of them run one after another.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub generator: Generator,
    pub until: Condition,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Generator {
    /// The shortest walk that can be found. `a_star` and `shortest_all_paths` are this too.
    Tour,
    Random,
    WeightedRandom,
    QuickRandom,
    PredefinedPath,
    /// The shortest test that takes these edges in this order.
    InOrder(Vec<String>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    All(Vec<Self>),
    Any(Vec<Self>),
    /// In percent.
    EdgeCoverage(f64),
    VertexCoverage(f64),
    RequirementCoverage(f64),
    /// Every edge with at least this dependency.
    DependencyEdgeCoverage(f64),
    ReachedVertex(String),
    ReachedEdge(String),
    ReachedSharedState(String),
    /// In edges.
    Length(usize),
    /// In seconds.
    TimeDuration(f64),
    /// The generator's own path has ended.
    PathTaken,
    Never,
}

impl Stage {
    /// The shortest cover of all edges.
    pub const TOUR: Self = Self {
        generator: Generator::Tour,
        until: Condition::EdgeCoverage(100.0),
    };

    /// Reads any number of stages, with spaces between them.
    pub fn parse(text: &str) -> Result<Vec<Self>, String> {
        if text.len() > LONGEST {
            return Err(format!(
                "the generator is over the limit of {LONGEST} bytes"
            ));
        }
        let (mut reader, mut stages) = (Reader(text.trim()), Vec::new());
        while !reader.0.is_empty() {
            let stage = reader.stage();
            stages.push(stage.map_err(|cause| format!("in the generator `{text:.80}`, {cause}"))?);
        }
        Ok(stages)
    }
}

/// What is left to read.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn stage(&mut self) -> Result<Stage, String> {
        let generator = match self.known("generator", &GENERATORS)? {
            "random" => Generator::Random,
            "weighted_random" => Generator::WeightedRandom,
            "quick_random" => Generator::QuickRandom,
            "predefined_path" => Generator::PredefinedPath,
            "in_order" => {
                let names = self.argument()?.split(',');
                let generator = Generator::InOrder(names.map(unquoted).collect());
                let until = Condition::PathTaken;
                return Ok(Stage { generator, until });
            }
            _ => Generator::Tour,
        };
        let until = match generator {
            _ if self.0.starts_with('(') => self.single(0)?,
            Generator::PredefinedPath => Condition::PathTaken,
            _ => Stage::TOUR.until,
        };
        Ok(Stage { generator, until })
    }

    fn any(&mut self, depth: usize) -> Result<Condition, String> {
        let mut options = vec![self.all(depth)?];
        while self.skips("||") || self.skips("or") {
            options.push(self.all(depth)?);
        }
        Ok(joined(options, Condition::Any))
    }

    fn all(&mut self, depth: usize) -> Result<Condition, String> {
        let mut parts = vec![self.single(depth)?];
        while self.skips("&&") || self.skips("and") {
            parts.push(self.single(depth)?);
        }
        Ok(joined(parts, Condition::All))
    }

    fn single(&mut self, depth: usize) -> Result<Condition, String> {
        if self.skips("(") {
            if depth == DEEPEST {
                return Err(format!("brackets are over the limit of {DEEPEST} deep"));
            }
            let inner = self.any(depth + 1)?;
            return self
                .skips(")")
                .then_some(inner)
                .ok_or_else(|| self.lacks("`)`"));
        }
        Ok(match self.known("condition", &CONDITIONS)? {
            "edge_coverage" => Condition::EdgeCoverage(self.number(100.0)?),
            "vertex_coverage" => Condition::VertexCoverage(self.number(100.0)?),
            "requirement_coverage" => Condition::RequirementCoverage(self.number(100.0)?),
            "dependency_edge_coverage" => Condition::DependencyEdgeCoverage(self.number(100.0)?),
            "reached_vertex" => Condition::ReachedVertex(unquoted(self.argument()?)),
            "reached_edge" => Condition::ReachedEdge(unquoted(self.argument()?)),
            "reached_shared_state" => Condition::ReachedSharedState(unquoted(self.argument()?)),
            "length" => Condition::Length(self.number(1e9)? as usize),
            "time_duration" => Condition::TimeDuration(self.number(1e9)?),
            bare => {
                self.skips("()");
                if bare == "never" {
                    Condition::Never
                } else {
                    Condition::PathTaken
                }
            }
        })
    }

    /// One of the words, in any letter case, with or without its underscores and a last `Path`.
    fn known(&mut self, kind: &str, words: &[&'static str]) -> Result<&'static str, String> {
        let end = self.0.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (word, rest) = self.0.split_at(end.unwrap_or(self.0.len()));
        let plain = |word: &str| word.replace('_', "").to_lowercase();
        let is_meant = |known: &str| [plain(known), plain(known) + "path"].contains(&plain(word));
        let Some(known) = words.iter().find(|known| is_meant(known)) else {
            return Err(match nearest(word, words.iter().copied()) {
                Some(known) => format!("`{word}` is no {kind}; did you mean `{known}`?"),
                None => self.lacks(&format!("a {kind} ({})", words.join(", "))),
            });
        };
        self.0 = rest.trim_start();
        Ok(known)
    }

    fn argument(&mut self) -> Result<&'a str, String> {
        let inside = self
            .0
            .strip_prefix('(')
            .and_then(|rest| rest.split_once(')'));
        let (argument, rest) = inside.ok_or_else(|| self.lacks("a value in brackets"))?;
        self.0 = rest.trim_start();
        Ok(argument.trim())
    }

    fn number(&mut self, most: f64) -> Result<f64, String> {
        let text = self.argument()?;
        let number = text.trim_end_matches('%').parse().ok();
        let number = number.filter(|number| (0.0..=most).contains(number));
        number.ok_or_else(|| format!("`{text}` is no number from 0 to {most}"))
    }

    fn skips(&mut self, word: &str) -> bool {
        let head = self.0.split_at_checked(word.len());
        let rest = head.filter(|(head, _)| head.eq_ignore_ascii_case(word));
        rest.map(|(_, rest)| self.0 = rest.trim_start()).is_some()
    }

    fn lacks(&self, what: &str) -> String {
        match self.0 {
            "" => format!("{what} is missing at the end"),
            rest => format!("{what} is missing before `{rest:.20}`"),
        }
    }
}

fn joined(mut parts: Vec<Condition>, join: fn(Vec<Condition>) -> Condition) -> Condition {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        join(parts)
    }
}

fn unquoted(name: &str) -> String {
    name.trim().trim_matches(['"', '\'']).to_owned()
}
