//! From people's action logs to personas: clustering, evolution and acceptance.

mod file;
mod logs;

pub use file::{FILE, read, text};
pub use logs::logs_at;

use seta_agents::persona::{Evolution, Persona, cluster, distances, distances_to};
use seta_core::Stream;
use seta_envs::dungeon::Dungeon;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub evolution: Evolution,
    /// A persona is accepted if it is fewer edits than this from its cluster's exemplar.
    pub threshold: u32,
    pub seed: u64,
}

/// The plays of a map, in groups that each have a persona.
#[derive(Clone, Debug)]
pub struct Cast {
    /// The largest first.
    pub groups: Vec<Group>,
    /// Whether the clustering settled.
    pub converged: bool,
}

/// Plays are named by their place among the logs.
#[derive(Clone, Debug)]
pub struct Group {
    pub members: Vec<usize>,
    pub exemplar: usize,
    pub persona: Persona,
    /// Edits from the persona's actions to the exemplar's.
    pub distance: u32,
    pub accepted: bool,
    /// How many of the members are themselves within the threshold of the persona.
    pub near: usize,
}

impl Cast {
    /// `progress` is told how many groups are done, and of how many.
    pub fn find(
        dungeon: &Dungeon,
        logs: &[Vec<u8>],
        settings: Settings,
        progress: impl Fn(usize, usize),
    ) -> Self {
        let clustering = cluster(&distances(logs));
        let (count, luck) = (clustering.clusters.len(), Stream::new(settings.seed));
        let mut groups = Vec::new();
        for (done, cluster) in clustering.clusters.into_iter().enumerate() {
            progress(done, count);
            let name = format!("persona-{}", done + 1);
            let exemplar = &logs[cluster.exemplar];
            let (persona, distance) =
                (settings.evolution).run(&name, dungeon, exemplar, luck.purpose(&name));
            let own: Vec<_> = cluster.members.iter().map(|&m| logs[m].clone()).collect();
            let apart = distances_to(&own, &persona.actions(dungeon)).into_iter();
            groups.push(Group {
                members: cluster.members,
                exemplar: cluster.exemplar,
                persona,
                distance,
                accepted: distance < settings.threshold,
                near: apart.filter(|&edits| edits < settings.threshold).count(),
            });
        }
        Self {
            groups,
            converged: clustering.converged,
        }
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|group| group.accepted)
    }

    /// How many plays are in the groups of accepted personas.
    pub fn covered(&self) -> usize {
        self.accepted().map(|group| group.members.len()).sum()
    }
}
