//! A model as a graph to draw, coloured by what its tests covered.

use seta_agents::coverage::Reach;
use seta_envs::statechart::{Model, Start};
use seta_experiments::model::Outcome;
use seta_reports::graph::{Graph, LONGEST_NAME, Link, Node, Role, Way};
use std::collections::{HashMap, HashSet};

/// The nodes are the start, the states, and then the transitions. Shared states are drawn as one.
pub fn of(model: &Model, outcome: &Outcome) -> Graph {
    let walk = &outcome.walk;
    let role = |reach: Reach, covered: Role| match reach {
        Reach::Covered => covered,
        Reach::Apart | Reach::Barred => Role::Unreachable,
        Reach::Missed | Reach::Unknown => Role::Missed,
    };
    let mut nodes = vec![Node {
        name: "start".to_owned(),
        ..Node::default()
    }];
    let (mut node_of, mut shared) = (Vec::new(), HashMap::new());
    for (vertex, &reach) in model.vertices.iter().zip(&walk.vertices) {
        let known = vertex
            .shared
            .as_ref()
            .map(|word| *shared.entry(word).or_insert(nodes.len()));
        node_of.push(known.unwrap_or(nodes.len()));
        if node_of.last() == Some(&nodes.len()) {
            let outer = vertex
                .parent
                .map(|parent| format!("in {}", model.vertices[parent].name));
            nodes.push(Node {
                name: vertex.name.clone(),
                remark: outer.unwrap_or_default(),
                role: role(reach, Role::State),
                is_round: false,
            });
        }
    }

    let mut times = vec![0; model.edges.len()];
    walk.tests
        .iter()
        .flatten()
        .for_each(|&edge| times[edge] += 1);
    let to_faults: HashSet<_> = outcome
        .failures
        .iter()
        .flat_map(|one| &one.shrunk)
        .collect();
    let failed: HashSet<_> = outcome
        .failures
        .iter()
        .filter_map(|one| one.shrunk.last())
        .collect();
    let first = match model.start {
        Start::Vertex(vertex) => node_of[vertex],
        Start::Edge(edge) => nodes.len() + edge,
    };
    let mut links = vec![Link {
        from: 0,
        to: first,
        way: Way::Open,
    }];
    for (index, vertex) in model.vertices.iter().enumerate() {
        let inner = vertex.initial.map(|inner| node_of[inner]);
        links.extend(inner.map(|to| Link {
            from: node_of[index],
            to,
            way: Way::Open,
        }));
    }
    for (index, edge) in model.edges.iter().enumerate() {
        let way = match times[index] {
            _ if to_faults.contains(&index) => Way::ToFault,
            0 => Way::Closed,
            _ => Way::Open,
        };
        let own = nodes.len();
        links.extend(edge.from.iter().map(|&from| Link {
            from: node_of[from],
            to: own,
            way,
        }));
        links.extend(edge.to.map(|to| Link {
            from: own,
            to: node_of[to],
            way,
        }));
        let (name, rest) = broken(edge.title());
        let count = (times[index] > 0).then(|| format!("{}×", times[index]));
        let stays = (rest.is_empty() && edge.to.is_none()).then_some("stays");
        let remark = [stays.unwrap_or(rest), &count.unwrap_or_default()].join(" ");
        nodes.push(Node {
            name: name.to_owned(),
            remark: remark.trim().to_owned(),
            role: if failed.contains(&index) {
                Role::Failed
            } else {
                role(walk.edges[index], Role::Covered)
            },
            is_round: true,
        });
    }
    Graph { nodes, links }
}

/// As much of a name as fits a line, and the rest.
fn broken(name: &str) -> (&str, &str) {
    let line = &name[..name.floor_char_boundary(LONGEST_NAME - 1)];
    match line.rfind([' ', '_']).filter(|&at| at > 2) {
        _ if line == name => (name, ""),
        at => name.split_at(at.unwrap_or(line.len())),
    }
}
