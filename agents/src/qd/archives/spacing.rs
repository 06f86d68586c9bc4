//! How close the elites of an unstructured archive are to one another.

use super::Elite;

/// Each elite's nearest neighbour, kept up to date so that finding the closest pair takes one pass.
#[derive(Clone, Debug, Default)]
pub(super) struct Spacing(Vec<Neighbour>);

#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbour {
    pub index: usize,
    pub distance: f64,
}

impl Spacing {
    /// Takes note that the elite at `changed` is new, or has been replaced.
    pub fn update(&mut self, elites: &[Elite], changed: usize) {
        self.0.resize(elites.len(), Neighbour::NONE);
        self.0[changed] = Neighbour::NONE;
        for other in others(elites, changed) {
            self.0[changed] = self.0[changed].nearer(other);
            let own = &mut self.0[other.index];
            *own = if own.index == changed {
                others(elites, other.index).fold(Neighbour::NONE, Neighbour::nearer)
            } else {
                own.nearer(Neighbour {
                    index: changed,
                    distance: other.distance,
                })
            };
        }
    }

    /// An elite of the closest pair, and the other one.
    pub fn closest_pair(&self) -> Option<(usize, Neighbour)> {
        let pairs = self.0.iter().copied().enumerate();
        let closest = pairs.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        closest.filter(|(_, neighbour)| neighbour.distance.is_finite())
    }
}

impl Neighbour {
    const NONE: Self = Self {
        index: usize::MAX,
        distance: f64::INFINITY,
    };

    /// Of two equally near, the first.
    pub fn nearer(self, other: Self) -> Self {
        if other.distance < self.distance {
            other
        } else {
            self
        }
    }
}

/// Every elite with its Euclidean distance from `descriptor`.
pub(super) fn neighbours(elites: &[Elite], descriptor: &[f32]) -> impl Iterator<Item = Neighbour> {
    elites.iter().enumerate().map(move |(index, elite)| {
        let distance = distance(&elite.descriptor, descriptor);
        Neighbour { index, distance }
    })
}

fn others(elites: &[Elite], index: usize) -> impl Iterator<Item = Neighbour> {
    neighbours(elites, &elites[index].descriptor).filter(move |other| other.index != index)
}

/// In `f64`, which the squares of finite `f32`s cannot overflow.
fn distance(from: &[f32], to: &[f32]) -> f64 {
    let gaps = from
        .iter()
        .zip(to)
        .map(|(&a, &b)| f64::from(a) - f64::from(b));
    gaps.map(|gap| gap * gap).sum::<f64>().sqrt()
}
