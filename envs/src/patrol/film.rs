//! Cuts a watcher's motion into poses, one a tick, and notes which poses see each cell.

use super::sight::{Cone, Sight};
use super::{Ground, Passage, Point, between, distance};
use std::ops::Range;

/// A watcher who moves is sampled this often, in cells.
const SAMPLE_EVERY: f64 = 0.5;

/// A stretch of even motion.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub seconds: f64,
    pub way: [Point; 2],
    pub facing: [f64; 2],
}

/// Where a watcher is as a tick starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub at: [f32; 2],
    pub facing: f32,
}

/// A run of poses that see a cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct Glance {
    pub cell: u32,
    pub first: u32,
    pub poses: u32,
}

pub(super) struct Film<'a> {
    ground: &'a Ground,
    sight: &'a Sight<'a>,
    /// In cells.
    range: f64,
    fov: f64,
    pub poses: Vec<Pose>,
    pub glances: Vec<Glance>,
    /// What the pose before saw, and what this one does.
    before: Lit,
    now: Lit,
    /// The cones of the pose before.
    cones: Vec<Cone>,
    /// For a cell in view, the pose that first saw it.
    since: Vec<u32>,
}

impl Motion {
    pub fn still(seconds: f64, at: Point, facing: f64) -> Self {
        Self {
            seconds,
            way: [at; 2],
            facing: [facing; 2],
        }
    }

    fn at(&self, share: f64) -> (Point, f64) {
        let [from, to] = self.facing;
        (between(self.way, share), from + (to - from) * share)
    }
}

impl<'a> Film<'a> {
    pub fn new(ground: &'a Ground, sight: &'a Sight, range: f64, fov: f64) -> Self {
        Self {
            ground,
            sight,
            range,
            fov,
            poses: Vec::new(),
            glances: Vec::new(),
            before: Lit::new(ground),
            now: Lit::new(ground),
            cones: Vec::new(),
            since: vec![0; ground.cells.len()],
        }
    }

    /// Adds `ticks` poses, which share the motions evenly. Each sees all that is seen at any
    /// moment of its tick. Every motion must take some time.
    pub fn shoot(&mut self, motions: &[Motion], ticks: usize) {
        let tick = motions.iter().map(|motion| motion.seconds).sum::<f64>() / ticks as f64;
        let (mut index, mut began) = (0, 0.0);
        for number in 0..ticks {
            let [from, to] = [number, number + 1].map(|number| number as f64 * tick);
            let mut cones = Vec::new();
            let mut pose = None;
            loop {
                let motion = &motions[index];
                let [start, end] =
                    [from, to].map(|time| ((time - began) / motion.seconds).clamp(0.0, 1.0));
                if end - start > 1e-9 || index + 1 == motions.len() {
                    pose.get_or_insert(motion.at(start));
                    self.sample(motion, start, end, &mut cones);
                }
                if began + motion.seconds >= to || index + 1 == motions.len() {
                    break;
                }
                began += motion.seconds;
                index += 1;
            }
            let (at, facing) = pose.unwrap_or(motions[index].at(1.0));
            if cones != self.cones {
                for cone in &cones {
                    self.sight
                        .view(*cone, |row, columns| self.now.light(row, columns));
                }
                self.note_changes();
                self.cones = cones;
            }
            self.poses.push(Pose {
                at: at.map(|part| part as f32),
                facing: facing as f32,
            });
        }
    }

    /// Ends the glances that are still going on.
    pub fn finish(mut self) -> (Vec<Pose>, Vec<Glance>) {
        self.note_changes();
        (self.poses, self.glances)
    }

    /// A turn is covered exactly, by a cone that is wider by the angle.
    fn sample(&self, motion: &Motion, start: f64, end: f64, cones: &mut Vec<Cone>) {
        let ((from, first), (to, last)) = (motion.at(start), motion.at(end));
        let gaps = (distance([from, to]) / SAMPLE_EVERY).ceil();
        cones.extend((0..=gaps as usize).map(|index| {
            Cone {
                eye: motion
                    .at(start + (end - start) * index as f64 / gaps.max(1.0))
                    .0,
                range: self.range,
                facing: (first + last) / 2.0,
                fov: self.fov + (last - first).abs(),
            }
        }));
    }

    fn note_changes(&mut self) {
        let (pose, ground) = (self.poses.len() as u32, self.ground);
        let (before, now) = (&mut self.before, &mut self.now);
        let [rows, words] = [0, 1].map(|axis| union(&before.bounds[axis], &now.bounds[axis]));
        for row in rows {
            for word in words.clone() {
                let at = row * now.stride + word;
                let mut changed = std::mem::take(&mut before.bits[at]) ^ now.bits[at];
                while changed != 0 {
                    let bit = changed.trailing_zeros() as usize;
                    changed &= changed - 1;
                    let cell = row * ground.width + word * 64 + bit;
                    if now.bits[at] >> bit & 1 == 1 {
                        self.since[cell] = pose;
                    } else if ground.terrain(cell).passage != Passage::Never {
                        self.glances.push(Glance {
                            cell: cell as u32,
                            first: self.since[cell],
                            poses: pose - self.since[cell],
                        });
                    }
                }
            }
        }
        before.bounds = [0..0, 0..0];
        std::mem::swap(before, now);
    }
}

/// One bit for each cell.
struct Lit {
    bits: Vec<u64>,
    stride: usize,
    /// The rows, and the words of a row, that have any.
    bounds: [Range<usize>; 2],
}

impl Lit {
    fn new(ground: &Ground) -> Self {
        let stride = ground.width.div_ceil(64);
        Self {
            bits: vec![0; stride * ground.height],
            stride,
            bounds: [0..0, 0..0],
        }
    }

    fn light(&mut self, row: usize, columns: Range<usize>) {
        let words = columns.start / 64..columns.end.div_ceil(64);
        for word in words.clone() {
            let skipped = columns.start.saturating_sub(word * 64);
            let spare = (word * 64 + 64).saturating_sub(columns.end);
            self.bits[row * self.stride + word] |= (u64::MAX << skipped) & (u64::MAX >> spare);
        }
        self.bounds = [
            union(&self.bounds[0], &(row..row + 1)),
            union(&self.bounds[1], &words),
        ];
    }
}

fn union(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b.clone(),
        (_, true) => a.clone(),
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}
