//! All that a walk can cover, in one numbering: edges, then vertices, then requirements.

use seta_envs::statechart::{Model, Move};
use std::collections::{BTreeMap, BTreeSet};

pub struct Marks {
    edges: usize,
    vertices: usize,
    /// In the order of their marks.
    pub requirements: Vec<String>,
    of_edge: Vec<Vec<usize>>,
    of_place: Vec<Vec<usize>>,
}

impl Marks {
    pub fn new(model: &Model) -> Self {
        let (edges, vertices) = (model.edges.len(), model.vertices.len());
        let on_edges = model.edges.iter().flat_map(|edge| &edge.requirements);
        let on_vertices = model.vertices.iter().flat_map(|one| &one.requirements);
        let names: BTreeSet<_> = on_edges.chain(on_vertices).collect();
        let numbers: BTreeMap<_, _> = names.into_iter().zip(edges + vertices..).collect();
        let with = |mark: usize, names: &[String]| -> Vec<_> {
            let tagged = names.iter().map(|name| numbers[name]);
            std::iter::once(mark).chain(tagged).collect()
        };
        let of_place = |place: usize| {
            let is_place = model.vertices.get(place).is_some() || place == model.first_place();
            let active = if is_place {
                model.active(place)
            } else {
                Vec::new()
            };
            let marks = active.into_iter();
            marks
                .flat_map(|one| with(edges + one, &model.vertices[one].requirements))
                .collect()
        };
        Self {
            edges,
            vertices,
            of_edge: (0..edges)
                .map(|edge| with(edge, &model.edges[edge].requirements))
                .collect(),
            of_place: (0..model.places()).map(of_place).collect(),
            requirements: numbers.keys().map(|&name| name.clone()).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.requirement(self.requirements.len())
    }

    pub fn is_edge(&self, mark: usize) -> bool {
        mark < self.edges
    }

    pub fn vertex(&self, vertex: usize) -> usize {
        self.edges + vertex
    }

    pub fn requirement(&self, requirement: usize) -> usize {
        self.edges + self.vertices + requirement
    }

    /// The mark of the requirement with this name, which the model has.
    pub fn tagged(&self, name: &String) -> usize {
        self.requirement(self.requirements.partition_point(|known| known < name))
    }

    pub fn of_place(&self, place: usize) -> impl Iterator<Item = usize> {
        self.of_place[place].iter().copied()
    }

    /// What taking an edge to a place covers.
    pub fn of_way(&self, edge: usize, to: usize) -> impl Iterator<Item = usize> {
        self.of_edge[edge].iter().copied().chain(self.of_place(to))
    }

    pub fn of_move(&self, one: Move) -> impl Iterator<Item = usize> {
        self.of_way(one.edge, one.to.place())
    }
}
