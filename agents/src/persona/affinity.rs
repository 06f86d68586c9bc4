//! Affinity propagation (Frey and Dueck, Science 315, 2007), with the settings of the SETA report
//! and the last refinement of scikit-learn.

use seta_core::Stream;

/// The report's, and then calmer ones for as long as the messages keep swinging.
const DAMPINGS: [f64; 3] = [0.6, 0.8, 0.9];
const MAX_ITERATIONS: usize = 500;
/// It has converged when the exemplars have been the same for so many iterations.
const STEADY: usize = 30;
/// Exact ties would keep the messages swinging. This much noise breaks them and changes no more.
const NOISE: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cluster {
    /// The member with the least summed distance to the others.
    pub exemplar: usize,
    pub members: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clustering {
    /// The largest first.
    pub clusters: Vec<Cluster>,
    pub converged: bool,
}

/// Groups things by the square table of their distances. It finds the number of groups itself.
pub fn cluster(distances: &[Vec<u32>]) -> Clustering {
    let (mut exemplars, mut converged) = (Vec::new(), distances.len() < 2);
    if !converged {
        let similar = similarities(distances);
        for damping in DAMPINGS {
            (exemplars, converged) = propagate(&similar, distances.len(), damping);
            if converged {
                break;
            }
        }
    }
    if exemplars.is_empty() && !distances.is_empty() {
        exemplars.push(0);
    }
    let medoids = gather(distances, &exemplars).into_iter().map(|cluster| {
        let spread = |&one: &usize| -> u64 {
            let others = cluster.members.iter();
            others.map(|&other| u64::from(distances[one][other])).sum()
        };
        let members = cluster.members.iter().copied();
        members.min_by_key(spread).unwrap_or(cluster.exemplar)
    });
    let mut clusters = gather(distances, &medoids.collect::<Vec<_>>());
    clusters.sort_by_key(|cluster| (std::cmp::Reverse(cluster.members.len()), cluster.exemplar));
    Clustering {
        clusters,
        converged,
    }
}

/// Gives each thing to its nearest exemplar. Of identical exemplars, the first takes all.
fn gather(distances: &[Vec<u32>], exemplars: &[usize]) -> Vec<Cluster> {
    let empty = |&exemplar| Cluster {
        exemplar,
        members: Vec::new(),
    };
    let mut clusters: Vec<_> = exemplars.iter().map(empty).collect();
    for (thing, row) in distances.iter().enumerate() {
        if let Some(nearest) = clusters.iter_mut().min_by_key(|c| row[c.exemplar]) {
            nearest.members.push(thing);
        }
    }
    clusters.retain(|cluster| !cluster.members.is_empty());
    clusters
}

/// Row by row. Each thing's preference for itself is the median of the whole table.
fn similarities(distances: &[Vec<u32>]) -> Vec<f64> {
    let mut all = distances.concat();
    all.sort_unstable();
    let median = (f64::from(all[(all.len() - 1) / 2]) + f64::from(all[all.len() / 2])) / 2.0;
    let entries = distances.iter().flatten().enumerate();
    let similar = entries.map(|(index, &distance)| {
        let own = index.is_multiple_of(distances.len() + 1);
        let noise = Stream::new(index as u64).share();
        NOISE * noise - if own { median } else { distance.into() }
    });
    similar.collect()
}

/// The exemplars, and whether they settled.
fn propagate(similar: &[f64], count: usize, damping: f64) -> (Vec<usize>, bool) {
    let damp = |old: &mut f64, new: f64| *old = damping * *old + (1.0 - damping) * new;
    let mut responsible = vec![0.0; similar.len()];
    let mut available = vec![0.0; similar.len()];
    let (mut exemplars, mut steady) = (Vec::new(), 0);
    for iteration in 0..MAX_ITERATIONS {
        // For each candidate, its own responsibility and all that is positive from others.
        let mut support = vec![0.0; count];
        for (thing, row) in responsible.chunks_mut(count).enumerate() {
            let similar = &similar[thing * count..][..count];
            let offers = similar.iter().zip(&available[thing * count..]);
            let (favourite, best, second) = two_best(offers.map(|(s, a)| s + a));
            let of_favourite = row[favourite];
            for (message, similar) in row.iter_mut().zip(similar) {
                damp(message, similar - best);
            }
            row[favourite] = of_favourite;
            damp(&mut row[favourite], similar[favourite] - second);
            for (sum, message) in support.iter_mut().zip(&*row) {
                *sum += message.max(0.0);
            }
            support[thing] += row[thing].min(0.0);
        }
        for (thing, row) in available.chunks_mut(count).enumerate() {
            let sent = &responsible[thing * count..][..count];
            let own = row[thing];
            for ((message, sum), sent) in row.iter_mut().zip(&support).zip(sent) {
                damp(message, (sum - sent.max(0.0)).min(0.0));
            }
            row[thing] = own;
            damp(&mut row[thing], support[thing] - sent[thing]);
        }

        let belief =
            |thing: usize| available[thing * (count + 1)] + responsible[thing * (count + 1)];
        let now: Vec<_> = (0..count).filter(|&thing| belief(thing) > 0.0).collect();
        steady = if now == exemplars { steady + 1 } else { 1 };
        exemplars = now;
        if iteration >= STEADY && steady >= STEADY && !exemplars.is_empty() {
            return (exemplars, true);
        }
    }
    (exemplars, false)
}

/// The place of the greatest, its value, and the value of the next.
fn two_best(values: impl Iterator<Item = f64>) -> (usize, f64, f64) {
    let (mut place, mut best, mut second) = (0, f64::NEG_INFINITY, f64::NEG_INFINITY);
    for (index, value) in values.enumerate() {
        if value > best {
            (place, best, second) = (index, value, best);
        } else if value > second {
            second = value;
        }
    }
    (place, best, second)
}
