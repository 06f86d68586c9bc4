//! A story's findings as a graph to draw.

use seta_envs::story::{self, Findings, Flaw};
use seta_reports::counted;
use seta_reports::graph::{Graph, Link, Node, Role, Way};
use std::collections::{HashMap, HashSet};

pub fn plot(found: &Findings) -> Graph {
    let mut looks = HashMap::new();
    for name in &found.on_every_path {
        looks.insert(name, (Role::OnEveryPath, String::new()));
    }
    for ending in &found.endings {
        looks.insert(
            &ending.passage,
            (Role::Ending, counted(ending.paths, "path")),
        );
    }
    for fault in &found.faults {
        let role = if fault.kind == Flaw::Unreachable {
            Role::Unreachable
        } else {
            Role::Fault
        };
        let remark = fault.kind.name().to_owned() + if fault.uncertain { "?" } else { "" };
        looks.insert(&fault.passage, (role, remark));
    }
    let passages = found.passages.iter().map(|name| {
        let (role, remark) = looks.remove(name).unwrap_or_default();
        Node {
            name: name.clone(),
            remark,
            role,
            is_round: false,
        }
    });
    let stops = found
        .faults
        .iter()
        .filter(|fault| fault.kind != Flaw::Unreachable);
    let steps = stops.flat_map(|fault| fault.route.array_windows());
    let to_faults: HashSet<_> = steps.map(|[from, to]| (from, to)).collect();
    let links = found
        .links
        .iter()
        .map(|&story::Link { from, to, is_open }| {
            let way = match is_open {
                _ if to_faults.contains(&(&found.passages[from], &found.passages[to])) => {
                    Way::ToFault
                }
                Some(true) => Way::Open,
                Some(false) => Way::Closed,
                None => Way::Uncertain,
            };
            Link { from, to, way }
        });
    Graph {
        nodes: passages.collect(),
        links: links.collect(),
    }
}
