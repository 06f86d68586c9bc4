//! Breeding the persona whose actions are nearest to a person's.

use super::{Persona, distances_to};
use rayon::prelude::*;
use seta_core::Stream;
use seta_envs::dungeon::Dungeon;
use std::collections::BTreeSet;

/// The percentage of a generation that lives on and breeds.
const SURVIVORS: usize = 30;
/// The chance, in percent, that a child's gene is drawn anew.
const MUTATION: usize = 20;

type Genes = [u8; 5];

#[derive(Clone, Copy, Debug)]
pub struct Evolution {
    pub population: usize,
    pub generations: usize,
}

impl Evolution {
    /// The fittest persona, and the distance of its actions from the exemplar's.
    pub fn run(
        self,
        name: &str,
        dungeon: &Dungeon,
        exemplar: &[u8],
        luck: Stream,
    ) -> (Persona, u32) {
        let population = self.population.max(2);
        let survivors = (population * SURVIVORS / 100).max(1);
        let mut ranked: Vec<(u32, Genes)> = Vec::new();
        let mut tried = BTreeSet::new();
        for generation in 0..self.generations.max(1) {
            let luck = luck.number(generation as u64);
            let born = (ranked.len()..population).map(|n| child(&ranked, luck.number(n as u64)));
            // The same genes play the same way, so a twin has nothing to add.
            let born: Vec<Genes> = born.filter(|&genes| tried.insert(genes)).collect();
            let play = |&genes: &Genes| Persona::new(name, genes).actions(dungeon);
            let plays: Vec<_> = born.par_iter().map(play).collect();
            ranked.extend(distances_to(&plays, exemplar).into_iter().zip(born));
            ranked.sort_by_key(|&(distance, _)| distance);
            ranked.truncate(survivors);
        }
        let (distance, genes) = ranked[0];
        (Persona::new(name, genes), distance)
    }
}

/// Each gene comes from one of two parents. With no parents, all are drawn at random.
fn child(parents: &[(u32, Genes)], luck: Stream) -> Genes {
    let below =
        |luck: Stream, purpose: &str, bound: usize| luck.purpose(purpose).below(bound.max(1));
    let couple = ["mother", "father"].map(|role| parents.get(below(luck, role, parents.len())));
    std::array::from_fn(|gene| {
        let luck = luck.number(gene as u64);
        match couple[below(luck, "side", 2)] {
            Some((_, genes)) if below(luck, "mutation", 100) >= MUTATION => genes[gene],
            _ => below(luck, "value", 101) as u8,
        }
    })
}
