//! Single changes to a patrol, and what they are in words.

use super::Change;
use crate::patrol::{haunts, telling};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use seta_agents::patrol::Script;
use seta_core::Stream;
use seta_envs::patrol::{Camera, Guard, Passage, Patrol, Point, Site, Stop, between, distance};

/// A round may grow to this many times its first length, so that it stays much the same duty.
const LONGEST: f64 = 1.25;

pub(super) struct Changer<'a> {
    pub site: &'a Site,
    pub original: &'a Patrol,
    pub change: Change,
    /// Those of intruders, which suggest where to go.
    pub routes: &'a [Script],
}

impl Changer<'_> {
    pub fn change(&self, patrol: &Patrol, stream: Stream) -> Option<Patrol> {
        let luck = &mut Xoshiro256PlusPlus::seed_from_u64(stream.seed());
        (0..20).find_map(|_| {
            let mut changed = patrol.clone();
            match self.change {
                Change::Guards => self.change_guard(&mut changed.guards, luck)?,
                Change::Camera => {
                    changed.cameras.truncate(self.original.cameras.len());
                    changed.cameras.push(self.camera(luck)?);
                }
            }
            (changed != *patrol).then_some(changed)
        })
    }

    fn change_guard(&self, guards: &mut [Guard], luck: &mut Xoshiro256PlusPlus) -> Option<()> {
        let number = luck.random_range(0..guards.len());
        let mut guard = guards[number].clone();
        let (count, round) = (guard.stops.len(), guard.round(&self.site.ground));
        match (luck.random_range(0..10), count) {
            (0..4, 1) => guard.facing = luck.random_range(0..24) as f64 * 15.0,
            (0, _) if !guard.random.start => {
                let same_round = guards.iter_mut().filter(|other| other.stops == guard.stops);
                let mut team: Vec<_> = same_round.collect();
                let apart = round / team.len() as f64;
                for (place, member) in team.iter_mut().enumerate() {
                    member.offset = ((guard.offset + place as f64 * apart) % round).round();
                }
                return Some(());
            }
            (1..3, _) if !guard.random.start => {
                guard.offset = (luck.random::<f64>() * round).round()
            }
            (3, 3..) => {
                // A speed belongs to the way that leaves a stop, so it moves along by one.
                let speeds: Vec<_> = guard.stops.iter().rev().map(|stop| stop.speed).collect();
                guard.stops[1..].reverse();
                guard
                    .stops
                    .iter_mut()
                    .zip(speeds)
                    .for_each(|(stop, speed)| stop.speed = speed);
            }
            (kind, _) => {
                let haunt = self.haunt(luck)?;
                let away = |stop: usize| distance([guard.stops[stop].at, haunt]);
                let nearest = (0..count).min_by(|&a, &b| away(a).total_cmp(&away(b)))?;
                let stop = if luck.random() {
                    nearest
                } else {
                    luck.random_range(0..count)
                };
                let (from, share) = (
                    guard.stops[stop].at,
                    luck.random_range(0.1f64..1.5).min(1.0),
                );
                let at = self.free(between([from, haunt], share))?;
                if kind < 8 || count == 1 {
                    guard.stops[stop].at = at;
                } else {
                    guard.stops.insert(
                        stop + 1,
                        Stop {
                            at,
                            pause: 0.0,
                            ..guard.stops[stop].clone()
                        },
                    );
                }
            }
        }
        for stop in 0..guard.stops.len() {
            let (from, to) = (
                guard.stops[stop].at,
                guard.stops[(stop + 1) % guard.stops.len()].at,
            );
            guard.stops[stop].corners = self
                .site
                .ground
                .walk(from, to)
                .filter(|_| from != to || count == 1)?;
        }
        // A guard who stands must be able to get to the new post.
        self.site
            .ground
            .walk(guards[number].stops[0].at, guard.stops[0].at)?;
        let first = self.original.guards[number].round(&self.site.ground);
        (guard.round(&self.site.ground) <= LONGEST * first).then(|| guards[number] = guard)
    }

    /// Somewhere that intruders pass, looking at another place that they do.
    fn camera(&self, luck: &mut Xoshiro256PlusPlus) -> Option<Camera> {
        let range = self
            .original
            .guards
            .first()
            .map_or(20.0, |guard| guard.range);
        let plain = Camera {
            name: String::new(),
            at: [0.0; 2],
            range,
            fov: 90.0,
            facing: 0.0,
            sweep: 0.0,
            period: 0.0,
            offset: 0.0,
            detection: 1.0,
        };
        let model = self
            .original
            .cameras
            .last()
            .or(self.site.cameras.last())
            .unwrap_or(&plain);
        let (seen, reach) = (self.haunt(luck)?, model.range / self.site.ground.metres);
        let (facing, back) = (
            luck.random_range(0..24) as f64 * 15.0,
            luck.random_range(0.0..0.8) * reach,
        );
        let (sin, cos) = facing.to_radians().sin_cos();
        let at = self.free([seen[0] - sin * back, seen[1] + cos * back])?;
        Some(Camera {
            name: "new camera".to_owned(),
            at,
            facing,
            ..model.clone()
        })
    }

    /// A place on some intruder's way, more often near its end, where the ways meet.
    fn haunt(&self, luck: &mut Xoshiro256PlusPlus) -> Option<Point> {
        let way = haunts::way_in(self.site, self.routes.choose(luck)?);
        Some(way[((1.0 - luck.random::<f64>().powi(2)) * (way.len() - 1) as f64) as usize])
    }

    /// The middle of that cell, if it is open ground.
    fn free(&self, at: Point) -> Option<Point> {
        let ground = &self.site.ground;
        let is_free = |&cell: &usize| {
            let terrain = ground.terrain(cell);
            terrain.passage == Passage::Free && !terrain.stops_guards && !terrain.stops_sight
        };
        ground
            .cell_at(at)
            .filter(is_free)
            .map(|cell| ground.middle(cell))
    }
}

pub(super) fn describe(site: &Site, old: &Patrol, new: &Patrol) -> Vec<String> {
    let mut changes = Vec::new();
    for (old, new) in old.guards.iter().zip(&new.guards) {
        let places = |guard: &Guard| guard.stops.iter().map(|stop| stop.at).collect::<Vec<_>>();
        let (was, is) = (places(old), places(new));
        let list = |of: &[Point], not: &[Point]| {
            let only = of.iter().filter(|at| !not.contains(at));
            only.map(|&at| telling::place(site, at))
                .collect::<Vec<_>>()
                .join(" and ")
        };
        let (added, dropped) = (list(&is, &was), list(&was, &is));
        let mut parts = Vec::new();
        match (added.is_empty(), dropped.is_empty()) {
            (false, false) => parts.push(format!("goes to {added} instead of {dropped}")),
            (false, true) => parts.push(format!("also goes to {added}")),
            (true, _) => {}
        }
        let kept = |of: &[Point], also: &[Point]| -> Vec<Point> {
            of.iter().copied().filter(|at| also.contains(at)).collect()
        };
        let (before, after) = (kept(&was, &is).repeat(2), kept(&is, &was));
        if after.len() > 2 && !before.windows(after.len()).any(|round| round == after) {
            parts.push("walks the other way round".to_owned());
        }
        if new.offset != old.offset {
            parts.push(format!("starts {:.0} s into the round", new.offset));
        }
        if new.facing != old.facing {
            parts.push(format!("faces {:.0}°", new.facing));
        }
        if parts.is_empty() && new != old {
            parts.push("takes its stops in another order".to_owned());
        }
        if !parts.is_empty() {
            changes.push(format!("{} {}", new.name, parts.join(", and ")));
        }
    }
    let added = new.cameras[old.cameras.len()..].iter();
    changes.extend(added.map(|camera| {
        format!(
            "a new camera at {} faces {:.0}°",
            telling::place(site, camera.at),
            camera.facing
        )
    }));
    changes
}
