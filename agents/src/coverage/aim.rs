//! A stop condition, and how far a walk has got with it.

use super::marks::Marks;
use rustc_hash::FxHashMap;
use seta_envs::InputError;
use seta_envs::statechart::{Condition, Model};

/// How far a stage has gone, apart from what it has covered.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub steps: usize,
    pub seconds: f64,
    pub has_taken_path: bool,
}

impl Spent {
    /// Once all time has passed.
    pub const ALL: Self = Self {
        steps: usize::MAX,
        seconds: f64::INFINITY,
        has_taken_path: true,
    };
}

#[derive(Clone)]
enum Rule {
    All(Vec<Self>),
    Any(Vec<Self>),
    Quota(usize),
    Steps(usize),
    Seconds(f64),
    PathTaken,
}

/// So many of some marks.
#[derive(Clone)]
struct Quota {
    lacking: usize,
    /// It asks for a share of the model, and so is content with all that can be reached.
    is_share: bool,
}

#[derive(Clone)]
pub struct Aim {
    rule: Rule,
    quotas: Vec<Quota>,
    /// For each mark that is not covered, the quotas that it would count for.
    open: FxHashMap<usize, Vec<usize>>,
}

/// What an aim is made from.
pub struct Ground<'a> {
    pub model: &'a Model,
    pub marks: &'a Marks,
    /// What earlier stages have covered. It counts for shares, but a target must be reached anew.
    pub seen: &'a [bool],
    /// The seconds that `never` stands for.
    pub for_ever: f64,
}

impl Aim {
    /// All of the conditions, each on one diagram or on the whole model.
    pub fn new(parts: &[(Option<usize>, Condition)], ground: &Ground) -> Result<Self, InputError> {
        let mut aim = Self {
            rule: Rule::PathTaken,
            quotas: Vec::new(),
            open: FxHashMap::default(),
        };
        let rules = parts
            .iter()
            .map(|(diagram, until)| aim.rule(until, *diagram, ground));
        aim.rule = Rule::All(rules.collect::<Result<_, _>>()?);
        Ok(aim)
    }

    pub fn is_met(&self, spent: Spent) -> bool {
        self.rule.holds(&self.quotas, spent)
    }

    pub fn wants(&self, mark: usize) -> bool {
        let quotas = self.open.get(&mark);
        quotas.is_some_and(|quotas| quotas.iter().any(|&one| self.quotas[one].lacking > 0))
    }

    pub fn wants_nothing(&self) -> bool {
        !self.open.keys().any(|&mark| self.wants(mark))
    }

    /// In ascending order.
    pub fn wanted(&self) -> Vec<usize> {
        let mut marks: Vec<_> = self
            .open
            .keys()
            .copied()
            .filter(|&mark| self.wants(mark))
            .collect();
        marks.sort_unstable();
        marks
    }

    /// Nothing less than all that it wants will do.
    pub fn wants_all(&self) -> bool {
        let mut offered = vec![0; self.quotas.len()];
        self.open
            .values()
            .flatten()
            .for_each(|&quota| offered[quota] += 1);
        let is_tight =
            |(quota, offered): (&Quota, usize)| quota.lacking == 0 || quota.lacking >= offered;
        !self.rule.has_choice() && self.quotas.iter().zip(offered).all(is_tight)
    }

    /// Says whether any was wanted.
    pub fn cover(&mut self, marks: impl Iterator<Item = usize>) -> bool {
        let mut has_gained = false;
        for quota in marks.filter_map(|mark| self.open.remove(&mark)).flatten() {
            let lacking = &mut self.quotas[quota].lacking;
            has_gained |= *lacking > 0;
            *lacking = lacking.saturating_sub(1);
        }
        has_gained
    }

    /// Whether it would be met with these marks too, each given once.
    pub fn would_be_met(&self, marks: impl Iterator<Item = usize>, spent: Spent) -> bool {
        let mut quotas = self.quotas.clone();
        for &quota in marks.filter_map(|mark| self.open.get(&mark)).flatten() {
            quotas[quota].lacking = quotas[quota].lacking.saturating_sub(1);
        }
        self.rule.holds(&quotas, spent)
    }

    /// Stops wanting the marks that cannot be reached.
    pub fn abandon(&mut self, is_beyond: impl Fn(usize) -> bool) {
        self.open.retain(|&mark, _| !is_beyond(mark));
        let mut offered = vec![0; self.quotas.len()];
        self.open
            .values()
            .flatten()
            .for_each(|&quota| offered[quota] += 1);
        for (quota, offered) in self.quotas.iter_mut().zip(offered) {
            if quota.is_share {
                quota.lacking = quota.lacking.min(offered);
            }
        }
    }

    /// Stops wanting anything, though it is not content.
    pub fn give_up(&mut self) {
        self.open.clear();
    }

    fn rule(
        &mut self,
        until: &Condition,
        diagram: Option<usize>,
        ground: &Ground,
    ) -> Result<Rule, InputError> {
        let Ground { model, marks, .. } = ground;
        let is_meant = |own: usize| diagram.is_none_or(|diagram| diagram == own);
        let edges = || (0..model.edges.len()).filter(|&one| is_meant(model.edges[one].diagram));
        let vertices =
            || (0..model.vertices.len()).filter(|&one| is_meant(model.vertices[one].diagram));
        let as_marks = |found: Vec<usize>| found.into_iter().map(|one| marks.vertex(one)).collect();
        let mut rules = |parts: &[Condition]| -> Result<Vec<_>, _> {
            parts
                .iter()
                .map(|part| self.rule(part, diagram, ground))
                .collect()
        };
        let (own, percent): (Vec<_>, _) = match until {
            Condition::All(parts) => return rules(parts).map(Rule::All),
            Condition::Any(parts) => return rules(parts).map(Rule::Any),
            Condition::Length(steps) => return Ok(Rule::Steps(*steps)),
            Condition::TimeDuration(seconds) => return Ok(Rule::Seconds(*seconds)),
            Condition::Never => return Ok(Rule::Seconds(ground.for_ever)),
            Condition::PathTaken => return Ok(Rule::PathTaken),
            Condition::EdgeCoverage(percent) => (edges().collect(), Some(*percent)),
            Condition::VertexCoverage(percent) => (as_marks(vertices().collect()), Some(*percent)),
            Condition::RequirementCoverage(percent) => {
                let on_edges = edges().flat_map(|one| &model.edges[one].requirements);
                let on_vertices = vertices().flat_map(|one| &model.vertices[one].requirements);
                let mut own: Vec<_> = on_edges
                    .chain(on_vertices)
                    .map(|name| marks.tagged(name))
                    .collect();
                own.sort_unstable();
                own.dedup();
                (own, Some(*percent))
            }
            Condition::DependencyEdgeCoverage(least) => {
                let needed = edges().filter(|&one| model.edges[one].dependency >= *least);
                (needed.collect(), Some(100.0))
            }
            Condition::ReachedEdge(name) => (
                nearby(model.edges_named(name)?, |one| {
                    is_meant(model.edges[one].diagram)
                }),
                None,
            ),
            Condition::ReachedVertex(name) => {
                let is_own = |one: usize| is_meant(model.vertices[one].diagram);
                (as_marks(nearby(model.vertices_named(name)?, is_own)), None)
            }
            Condition::ReachedSharedState(name) => (as_marks(model.vertices_sharing(name)?), None),
        };
        Ok(self.quota(own, percent, ground.seen))
    }

    /// A share of the marks, or else any one of them.
    fn quota(&mut self, mut marks: Vec<usize>, percent: Option<f64>, seen: &[bool]) -> Rule {
        let mut lacking = 1;
        if let Some(percent) = percent {
            let all = marks.len();
            marks.retain(|&mark| !seen[mark]);
            let needed = (percent * all as f64 / 100.0).ceil() as usize;
            lacking = needed.saturating_sub(all - marks.len());
        }
        for mark in marks {
            self.open.entry(mark).or_default().push(self.quotas.len());
        }
        self.quotas.push(Quota {
            lacking,
            is_share: percent.is_some(),
        });
        Rule::Quota(self.quotas.len() - 1)
    }
}

/// Those of a diagram's own, if it has any.
fn nearby(found: Vec<usize>, is_own: impl Fn(usize) -> bool) -> Vec<usize> {
    let own: Vec<_> = found.iter().copied().filter(|&one| is_own(one)).collect();
    if own.is_empty() { found } else { own }
}

impl Rule {
    fn holds(&self, quotas: &[Quota], spent: Spent) -> bool {
        match self {
            Self::All(rules) => rules.iter().all(|rule| rule.holds(quotas, spent)),
            Self::Any(rules) => rules.iter().any(|rule| rule.holds(quotas, spent)),
            Self::Quota(quota) => quotas[*quota].lacking == 0,
            Self::Steps(steps) => spent.steps >= *steps,
            Self::Seconds(seconds) => spent.seconds >= *seconds,
            Self::PathTaken => spent.has_taken_path,
        }
    }

    fn has_choice(&self) -> bool {
        match self {
            Self::All(rules) => rules.iter().any(Self::has_choice),
            Self::Any(_) => true,
            _ => false,
        }
    }
}
