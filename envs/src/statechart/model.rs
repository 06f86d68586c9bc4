//! A model, whatever file it came from.

use super::Stage;
use crate::InputError;
use crate::text::hint;
use std::collections::HashMap;

/// Transitions of parent and shared states count once for each state that they can be taken from.
const MOST_WAYS: usize = 2_000_000;

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub name: String,
    pub diagrams: Vec<Diagram>,
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    pub scripts: Vec<Script>,
    pub start: Start,
    /// The names of what is marked `BLOCKED`, and so left out.
    pub blocked: Vec<String>,
    /// For each vertex, and then for the place before a first edge.
    ways: Vec<Vec<Way>>,
    /// The vertices of each shared state.
    twins: HashMap<String, Vec<usize>>,
}

/// A part of a model with variables of its own.
#[derive(Clone, Debug, Default)]
pub struct Diagram {
    pub name: String,
    pub file: String,
    pub generator: Vec<Stage>,
    /// Scripts that run once, before a test.
    pub setup: Vec<usize>,
    /// The edges that `predefined_path` takes.
    pub path: Vec<usize>,
    /// It is in Seta's format, where `view` is no name for a variable.
    pub is_native: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Vertex {
    pub id: String,
    pub name: String,
    pub diagram: usize,
    /// Vertices with the same word here are one state.
    pub shared: Option<String>,
    pub parent: Option<usize>,
    /// The vertex inside it that a transition to it leads to.
    pub initial: Option<usize>,
    pub entry: Option<usize>,
    pub exit: Option<usize>,
    pub requirements: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Edge {
    /// No two edges of a model have the same.
    pub id: String,
    /// GraphWalker's edges may have none.
    pub name: String,
    pub diagram: usize,
    pub from: Vec<usize>,
    /// Without one, the machine stays where it is.
    pub to: Option<usize>,
    pub guard: Option<usize>,
    pub action: Option<usize>,
    pub requirements: Vec<String>,
    /// Its chance under `weighted_random`; 0 is a share of what the others leave.
    pub weight: f64,
    /// In percent.
    pub dependency: f64,
    /// The seconds that a game may take over it, beyond the usual.
    pub wait: f64,
}

/// A guard or an action.
#[derive(Clone, Debug)]
pub struct Script {
    pub source: String,
    pub diagram: usize,
    /// Where it stands. The message says whose it is, as in "the guard of e_Login".
    pub origin: InputError,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    Vertex(usize),
    Edge(usize),
}

impl Default for Start {
    fn default() -> Self {
        Self::Vertex(0)
    }
}

/// An edge that can be taken from some place, if its guard holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Way {
    pub edge: usize,
    /// The vertex that it is drawn from: the place, a parent of it, or a vertex shared with it.
    pub source: Option<usize>,
    /// The place that it leads to.
    pub to: usize,
}

impl Edge {
    /// Its name, or else its id.
    pub fn title(&self) -> &str {
        if self.name.is_empty() {
            &self.id
        } else {
            &self.name
        }
    }
}

impl Script {
    pub fn fault(&self, cause: &str) -> InputError {
        InputError {
            message: format!("{} {cause}", self.origin.message),
            ..self.origin.clone()
        }
    }
}

impl Model {
    /// A place is a vertex with none inside it, or this one, before a first edge.
    pub fn first_place(&self) -> usize {
        match self.start {
            Start::Vertex(vertex) => self.innermost(vertex),
            Start::Edge(_) => self.vertices.len(),
        }
    }

    /// Places are numbered below this.
    pub fn places(&self) -> usize {
        self.ways.len()
    }

    pub fn ways(&self, place: usize) -> &[Way] {
        &self.ways[place]
    }

    /// The vertex, its parent, and so on outwards.
    pub fn lineage(&self, vertex: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(vertex), |&inner| self.vertices[inner].parent)
    }

    /// All vertices that the machine is in, at a place.
    pub fn active(&self, place: usize) -> Vec<usize> {
        if let (None, Start::Edge(first)) = (self.vertices.get(place), self.start) {
            return self.edges[first].from.clone();
        }
        let shared = self.vertices[place].shared.iter();
        let twins = shared.flat_map(|word| &self.twins[word]).copied();
        let others = twins.filter(|&twin| twin != place);
        self.lineage(place).chain(others).collect()
    }

    /// The edges with this name or, failing that, this id.
    pub fn edges_named(&self, word: &str) -> Result<Vec<usize>, InputError> {
        let names = self.edges.iter().map(|edge| [&*edge.id, &*edge.name]);
        self.find("transition", word, names)
    }

    pub fn vertices_named(&self, word: &str) -> Result<Vec<usize>, InputError> {
        let names = self.vertices.iter().map(|one| [&*one.id, &*one.name]);
        self.find("state", word, names)
    }

    pub fn vertices_sharing(&self, word: &str) -> Result<Vec<usize>, InputError> {
        let shared = self.vertices.iter().map(|one| one.shared.as_deref());
        let names = shared.map(|shared| [shared.unwrap_or_default(); 2]);
        self.find("shared state", word, names)
    }

    pub fn fault(&self, message: impl Into<String>) -> InputError {
        InputError::new(&self.diagrams[0].file, message)
    }

    fn find<'a>(
        &self,
        kind: &str,
        word: &str,
        names: impl Iterator<Item = [&'a str; 2]> + Clone,
    ) -> Result<Vec<usize>, InputError> {
        let matching = |column: usize| -> Vec<_> {
            let found = names.clone().enumerate();
            let found = found.filter(|(_, names)| names[column] == word);
            found.map(|(index, _)| index).collect()
        };
        let by_name = matching(1);
        let found = if by_name.is_empty() {
            matching(0)
        } else {
            by_name
        };
        if found.is_empty() {
            let hint = hint(word, names.map(|[_, name]| name));
            return Err(self.fault(format!("there is no {kind} `{word:.80}`{hint}")));
        }
        Ok(found)
    }

    fn innermost(&self, vertex: usize) -> usize {
        let inwards = std::iter::successors(Some(vertex), |&outer| self.vertices[outer].initial);
        inwards.last().unwrap_or(vertex)
    }

    /// Works out where each edge can be taken from.
    pub(super) fn link(mut self) -> Result<Self, InputError> {
        let mut leaving = vec![Vec::new(); self.vertices.len()];
        for (index, edge) in self.edges.iter().enumerate() {
            edge.from.iter().for_each(|&from| leaving[from].push(index));
        }
        for (index, vertex) in self.vertices.iter().enumerate() {
            if let Some(word) = &vertex.shared {
                self.twins.entry(word.clone()).or_default().push(index);
            }
        }
        let way = |place: usize, source: Option<usize>, edge: usize| Way {
            edge,
            source,
            to: self.edges[edge].to.map_or(place, |to| self.innermost(to)),
        };
        let (mut ways, mut count) = (vec![Vec::new(); self.vertices.len() + 1], 0);
        for place in (0..self.vertices.len()).filter(|&one| self.vertices[one].initial.is_none()) {
            let active = self.active(place);
            for &source in &active {
                let edges = leaving[source].iter();
                ways[place].extend(edges.map(|&edge| way(place, Some(source), edge)));
            }
            // An edge from both a state and its parent is taken from the state.
            ways[place].sort_by_key(|way| way.edge);
            ways[place].dedup_by_key(|way| way.edge);
            count += active.len() + ways[place].len();
            if count > MOST_WAYS {
                let message =
                    format!("over the limit of {MOST_WAYS} pairs of state and transition");
                return Err(self.fault(message));
            }
        }
        if let Start::Edge(first) = self.start {
            let before = self.vertices.len();
            ways[before].push(way(before, None, first));
        }
        Ok(Self { ways, ..self })
    }
}
