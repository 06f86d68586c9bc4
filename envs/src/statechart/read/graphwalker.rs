//! GraphWalker's models, as its JSON has them.

use super::{Draft, stem};
use crate::InputError;
use crate::statechart::{Diagram, Edge, Stage, Start, Vertex};
use crate::text::from_json;
use serde::Deserialize;
use std::collections::HashMap;

#[derive(Deserialize)]
struct File {
    name: Option<String>,
    models: Vec<Graph>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Graph {
    pub name: Option<String>,
    pub generator: Option<String>,
    pub start_element_id: Option<String>,
    pub actions: Option<Vec<String>>,
    pub vertices: Vec<Element>,
    pub edges: Vec<Element>,
    pub predefined_path_edge_ids: Option<Vec<String>>,
}

/// A vertex or an edge.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Element {
    pub id: Option<String>,
    pub name: Option<String>,
    pub shared_state: Option<String>,
    pub source_vertex_id: Option<String>,
    pub target_vertex_id: Option<String>,
    pub guard: Option<String>,
    pub actions: Option<Vec<String>>,
    pub requirements: Option<Vec<String>>,
    pub weight: Option<Amount>,
    pub dependency: Option<Amount>,
    #[serde(skip)]
    pub is_blocked: bool,
    #[serde(skip)]
    pub place: Option<(usize, usize)>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number is expected")]
pub(super) enum Amount {
    Number(f64),
    Text(String),
}

impl Element {
    fn id(&self) -> &str {
        self.id.as_deref().unwrap_or_default()
    }

    fn name(&self) -> &str {
        given(&self.name).unwrap_or(self.id())
    }

    fn fault(&self, file: &str, message: String) -> InputError {
        let place = self.place;
        InputError {
            place,
            ..InputError::new(file, message)
        }
    }

    /// Its name, and its id too where that differs.
    fn title(&self) -> String {
        match given(&self.name).zip(given(&self.id)) {
            Some((name, id)) if name != id => format!("`{name}` ({id})"),
            _ => format!("`{}`", self.name()),
        }
    }

    fn action(&self, draft: &mut Draft, file: &str) -> Option<usize> {
        let origin = self.fault(file, format!("the action of {}", self.title()));
        draft.script(joined(&self.actions), origin)
    }

    fn amount(&self, file: &str, key: &str, amount: &Option<Amount>) -> Result<f64, InputError> {
        let number = match amount {
            None => Some(0.0),
            Some(Amount::Number(number)) => Some(*number),
            Some(Amount::Text(text)) if text.is_empty() => Some(0.0),
            Some(Amount::Text(text)) => text.trim().parse().ok(),
        };
        let message = || format!("the {key} of {} is no number from 0 up", self.title());
        let number = number.filter(|number| (0.0..1e100).contains(number));
        number.ok_or_else(|| self.fault(file, message()))
    }
}

pub(super) fn add_json(draft: &mut Draft, file: &str, text: &str) -> Result<(), InputError> {
    let bare = std::io::read_to_string(json_comments::StripComments::new(text.as_bytes()));
    let bare = bare.map_err(|_| InputError::new(file, "a comment or a text is never closed"))?;
    let read: File = from_json(file, &bare)?;
    if read.models.is_empty() {
        return Err(InputError::new(file, "`models` is empty"));
    }
    if draft.model.diagrams.is_empty() && read.models.len() > 1 {
        draft.model.name = read.name.unwrap_or_else(|| stem(file));
    }
    (read.models.into_iter()).try_for_each(|graph| add(draft, file, graph))
}

pub(super) fn add(draft: &mut Draft, file: &str, graph: Graph) -> Result<(), InputError> {
    let name = given(&graph.name).map_or_else(|| stem(file), str::to_owned);
    let fault = |cause: String| InputError::new(file, format!("in `{name}`, {cause}"));
    let diagram = draft.model.diagrams.len();
    draft.model.diagrams.push(Diagram {
        name: name.clone(),
        file: file.to_owned(),
        generator: Stage::parse(given(&graph.generator).unwrap_or_default()).map_err(fault)?,
        ..Diagram::default()
    });
    let origin = InputError::new(file, format!("the first action of `{name}`"));
    let setup = draft.script(joined(&graph.actions), origin);
    draft.model.diagrams[diagram].setup.extend(setup);

    let vertices = add_vertices(draft, file, &graph.vertices)?;
    let first_edge = draft.model.edges.len();
    let edges = add_edges(draft, file, &graph.edges, &vertices)?;
    for id in graph.predefined_path_edge_ids.iter().flatten() {
        let edge = edges.get(id.as_str());
        let edge = edge.ok_or_else(|| fault(format!("the predefined path has no edge `{id}`")))?;
        draft.model.diagrams[diagram].path.push(*edge);
    }
    let start = match given(&graph.start_element_id) {
        Some(id) => {
            let vertex = vertices.get(id).copied().flatten().map(Start::Vertex);
            let start = vertex.or(edges.get(id).copied().map(Start::Edge));
            Some(start.ok_or_else(|| fault(format!("the start, `{id}`, is no vertex or edge")))?)
        }
        None => {
            let mut edges = first_edge..draft.model.edges.len();
            let loose = edges.find(|&edge| draft.model.edges[edge].from.is_empty());
            let drawn = graph
                .vertices
                .iter()
                .find(|one| one.name().eq_ignore_ascii_case("start"));
            let drawn = drawn.and_then(|one| vertices[one.id()]).map(Start::Vertex);
            loose.map(Start::Edge).or(drawn)
        }
    };
    draft.start = draft.start.or(start);
    Ok(())
}

/// Gives the number of each id, or none for a vertex that is blocked.
fn add_vertices<'a>(
    draft: &mut Draft,
    file: &str,
    vertices: &'a [Element],
) -> Result<HashMap<&'a str, Option<usize>>, InputError> {
    let mut numbers = HashMap::new();
    for one in vertices {
        let number = (!one.is_blocked).then_some(draft.model.vertices.len());
        if numbers.insert(one.id(), number).is_some() {
            return Err(one.fault(file, format!("two vertices have the id `{}`", one.id())));
        }
        if one.is_blocked {
            draft.model.blocked.push(one.name().to_owned());
            continue;
        }
        let entry = one.action(draft, file);
        draft.model.vertices.push(Vertex {
            id: one.id().to_owned(),
            name: one.name().to_owned(),
            diagram: draft.model.diagrams.len() - 1,
            shared: given(&one.shared_state).map(str::to_owned),
            entry,
            requirements: one.requirements.clone().unwrap_or_default(),
            ..Vertex::default()
        });
    }
    Ok(numbers)
}

fn add_edges<'a>(
    draft: &mut Draft,
    file: &str,
    edges: &'a [Element],
    vertices: &HashMap<&str, Option<usize>>,
) -> Result<HashMap<&'a str, usize>, InputError> {
    let mut numbers = HashMap::new();
    for one in edges {
        let fault = |cause: &str| one.fault(file, format!("the edge {} {cause}", one.title()));
        let end = |id: &str| {
            let found = vertices.get(id).copied();
            found.ok_or_else(|| fault(&format!("ends at `{id}`, which is no vertex")))
        };
        let from = given(&one.source_vertex_id).map(end).transpose()?;
        let to = end(given(&one.target_vertex_id).ok_or_else(|| fault("has no target"))?)?;
        if one.is_blocked || from == Some(None) || to.is_none() {
            draft.model.blocked.push(one.name().to_owned());
            continue;
        }
        numbers.insert(one.id(), draft.model.edges.len());
        let origin = one.fault(file, format!("the guard of {}", one.title()));
        let edge = Edge {
            id: given(&one.id).unwrap_or(one.name()).to_owned(),
            name: given(&one.name).unwrap_or_default().to_owned(),
            diagram: draft.model.diagrams.len() - 1,
            from: from.flatten().into_iter().collect(),
            to,
            guard: draft.script(one.guard.clone().unwrap_or_default(), origin),
            action: one.action(draft, file),
            requirements: one.requirements.clone().unwrap_or_default(),
            weight: one.amount(file, "weight", &one.weight)?,
            dependency: one.amount(file, "dependency", &one.dependency)?,
            wait: 0.0,
        };
        draft.model.edges.push(edge);
    }
    Ok(numbers)
}

fn given(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.trim().is_empty())
}

/// Each may lack its semicolon, or end in a comment.
fn joined(actions: &Option<Vec<String>>) -> String {
    actions.as_deref().unwrap_or_default().join("\n;")
}
