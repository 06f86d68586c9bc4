//! The shortest cover of some edges if no guard stood in the way: the directed postman's problem
//! (Edmonds and Johnson, 1973), with a free end, and with new tests where there is no way back.

use super::flow::Network;
use super::luck::Luck;
use seta_envs::statechart::Model;

/// What a plan says to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leg {
    Edge(usize),
    NewTest,
}

/// How often each arc is walked.
pub struct Postman {
    /// By node: where an arc leads, and what it stands for. An arc is there once for each time.
    arcs: Vec<Vec<(usize, Option<Leg>)>>,
    from: usize,
    /// No cover has fewer new tests, or as many with fewer steps.
    pub least: [usize; 2],
}

impl Postman {
    /// The nodes are the places, then an end that each leads to, then a gate for each edge that
    /// can be taken from several. `is_open` says which edges can be reached at all.
    pub fn new(model: &Model, from: usize, is_open: &[bool], is_wanted: &[bool]) -> Option<Self> {
        let end = model.places();
        let mut ends = vec![Vec::new(); model.edges.len()];
        for place in 0..end {
            for way in model.ways(place).iter().filter(|way| is_open[way.edge]) {
                ends[way.edge].push((place, way.to));
            }
        }
        let new_test = (end, model.first_place(), Some(Leg::NewTest));
        let mut arcs: Vec<_> = (0..end).map(|place| (place, end, None)).collect();
        let (mut nodes, mut asides) = (end + 1, 0);
        arcs.push(new_test);
        for (edge, ends) in ends.iter().enumerate().filter(|(_, ends)| !ends.is_empty()) {
            let leg = Some(Leg::Edge(edge));
            match ends[..] {
                [(from, to)] => arcs.push((from, to, leg)),
                // It stays in any of several places, so a walker takes it in passing.
                _ if model.edges[edge].to.is_none() => asides += usize::from(is_wanted[edge]),
                _ => {
                    arcs.extend(ends.iter().map(|&(from, _)| (from, nodes, None)));
                    arcs.push((nodes, ends[0].1, leg));
                    nodes += 1;
                }
            }
        }

        let mut network = Network::new(nodes);
        let must = |leg: Option<Leg>| matches!(leg, Some(Leg::Edge(edge)) if is_wanted[edge]);
        // More than the steps of any cover.
        let dear = (nodes * (model.edges.len() + 1)) as i64;
        for &(from, to, leg) in &arcs {
            let cost = leg.map_or(0, |leg| if leg == Leg::NewTest { dear } else { 1 });
            network.add(from, to, cost);
            network.supply[to] += i64::from(must(leg));
            network.supply[from] -= i64::from(must(leg));
        }
        network.supply[from] += 1;
        network.supply[end] -= 1;

        let (mut walked, mut least) = (vec![Vec::new(); nodes], [0, asides]);
        for ((from, to, leg), flow) in arcs.into_iter().zip(network.solve()?) {
            let times = flow + usize::from(must(leg));
            if let Some(leg) = leg {
                least[usize::from(leg != Leg::NewTest)] += times;
            }
            if least[1] > super::MOST_STEPS {
                return None;
            }
            walked[from].extend(std::iter::repeat_n((to, leg), times));
        }
        Some(Self {
            arcs: walked,
            from,
            least,
        })
    }

    /// One order of the arcs, by Hierholzer's method. It lacks any that are not joined to the rest.
    pub fn plan(&self, luck: &mut Luck) -> Vec<Leg> {
        let mut left = self.arcs.clone();
        let (mut open, mut plan) = (vec![(self.from, None)], Vec::new());
        while let Some(&(node, leg)) = open.last() {
            match left[node].len() {
                0 => {
                    plan.extend(leg);
                    open.pop();
                }
                count => open.push(left[node].swap_remove(luck.below(count))),
            }
        }
        plan.reverse();
        plan
    }
}
