//! Guards, cameras and sensors, all as one thing: a list of poses, and the order that they come in.

use super::film::{Film, Glance, Motion, Pose};
use super::sight::Sight;
use super::sim::layout::{CERTAIN, Leg, POSE_BITS};
use super::{Camera, Ground, Guard, Point, Sensor, Site, distance};
use seta_core::{Role, RunError};

/// A round is refused if filming it would take more rows of cones than this, about a minute.
const MAX_WORK: f64 = 4e9;

#[derive(Clone, Debug)]
pub struct Watcher {
    pub name: String,
    pub role: Role,
    /// In metres.
    pub range: f64,
    pub fov: f64,
    pub detection: f64,
    /// For a sensor, its outline.
    pub poses: Vec<Pose>,
    /// Of a round, in ticks; on average, for a guard who wanders.
    pub period: i32,
    pub(super) offset: i32,
    pub(super) random_start: bool,
    /// Empty unless it wanders: then it goes from leg to leg, starting with the first.
    pub(super) legs: Vec<Leg>,
    pub(super) glances: Vec<Glance>,
}

impl Watcher {
    /// Whether it is known where it looks at each tick.
    pub fn is_regular(&self) -> bool {
        self.legs.is_empty() && (!self.random_start || self.period == 1)
    }

    /// Whether it is known what it notices at each tick.
    pub fn is_certain(&self) -> bool {
        self.is_regular() && self.detection >= 1.0
    }

    pub(super) fn guard(guard: &Guard, site: &Site, sight: &Sight) -> Result<Self, RunError> {
        let mut watcher = Self::new(&guard.name, Role::Guard, guard.range, guard.fov, 1.0);
        let mut film = watcher.film(site, sight);
        let count = guard.stops.len();
        let mut walks: Vec<_> = (0..count)
            .map(|from| guard.motions(&site.ground, from, false))
            .collect();
        // The round starts with the pause at the first stop, which ends the last walk.
        walks.rotate_right(1);
        let pause = guard.stops[0].pause;
        let lead = (seconds(&walks[0]) - pause).max(0.0);
        let round = guard.round(&site.ground);
        let length: f64 = walks
            .iter()
            .flatten()
            .map(|motion| distance(motion.way))
            .sum();
        watcher.check_work(site, length)?;
        watcher.random_start = guard.random.start;

        if length == 0.0 {
            film.shoot(&[Motion::still(1.0, guard.stops[0].at, guard.facing)], 1);
        } else if guard.random.pause == 0.0 && guard.random.reverse == 0.0 {
            let mut motions = walks.concat();
            motions.rotate_left(walks[0].len() - usize::from(pause > 0.0));
            watcher.repeat(&mut film, site, &motions, guard.offset)?;
        } else {
            let hold = watcher.ticks(site, guard.random.pause)? as i32;
            watcher.period = watcher.ticks(site, 2.0 * round)? as i32 / 2;
            watcher.period = (watcher.period + hold / 2 * count as i32).clamp(1, 1 << POSE_BITS);
            watcher.offset = watcher.ticks(site, lead + guard.offset.rem_euclid(round))? as i32;
            if guard.random.reverse > 0.0 {
                walks.extend((0..count).map(|to| guard.motions(&site.ground, to, true)));
            }
            // Leg `i` ends at stop `i`; so does leg `count + i`, which comes from the other side.
            for (index, motions) in walks.iter().enumerate() {
                let ticks = watcher.ticks(site, seconds(motions))?.max(1);
                let (on, back) = ((index + 1) % count, count + (index + count - 1) % count);
                let [next, turn] = if index < count {
                    [on, back]
                } else {
                    [back, on]
                };
                watcher.legs.push(Leg {
                    first: film.poses.len() as i32,
                    ticks: ticks as i32,
                    hold,
                    next: next as i32,
                    turn: turn as i32,
                    turn_chance: chance(guard.random.reverse),
                });
                let last = motions.last().copied();
                let last = last.unwrap_or(Motion::still(1.0, guard.stops[index % count].at, 0.0));
                film.shoot(
                    if motions.is_empty() {
                        std::slice::from_ref(&last)
                    } else {
                        motions
                    },
                    ticks,
                );
                film.shoot(&[Motion::still(1.0, last.way[1], last.facing[1])], 1);
            }
        }
        watcher.develop(film)
    }

    pub(super) fn camera(camera: &Camera, site: &Site, sight: &Sight) -> Result<Self, RunError> {
        let Camera {
            at,
            facing,
            sweep,
            period,
            ..
        } = *camera;
        let mut watcher = Self::new(
            &camera.name,
            Role::Camera,
            camera.range,
            camera.fov,
            camera.detection,
        );
        let mut film = watcher.film(site, sight);
        let turn = |seconds, from, to| Motion {
            seconds,
            way: [at; 2],
            facing: [from, to],
        };
        let (left, right) = (facing - sweep / 2.0, facing + sweep / 2.0);
        if sweep == 0.0 || camera.fov >= 360.0 {
            film.shoot(&[Motion::still(1.0, at, facing)], 1);
        } else {
            watcher.check_work(site, period / site.tick())?;
            let motions = if sweep >= 360.0 {
                vec![turn(period, left, right)]
            } else {
                vec![
                    turn(period / 2.0, left, right),
                    turn(period / 2.0, right, left),
                ]
            };
            watcher.repeat(&mut film, site, &motions, camera.offset)?;
        }
        watcher.develop(film)
    }

    pub(super) fn sensor(sensor: &Sensor) -> Self {
        let corner = |at: &Point| Pose {
            at: at.map(|part| part as f32),
            facing: 0.0,
        };
        let glance = |&cell| Glance {
            cell,
            first: 0,
            poses: 1,
        };
        Self {
            poses: sensor.outline.iter().map(corner).collect(),
            glances: sensor.cells.iter().map(glance).collect(),
            ..Self::new(&sensor.name, Role::Sensor, 0.0, 0.0, sensor.detection)
        }
    }

    fn new(name: &str, role: Role, range: f64, fov: f64, detection: f64) -> Self {
        Self {
            name: name.to_owned(),
            role,
            range,
            fov,
            detection,
            poses: Vec::new(),
            period: 1,
            offset: 0,
            random_start: false,
            legs: Vec::new(),
            glances: Vec::new(),
        }
    }

    fn film<'a>(&self, site: &'a Site, sight: &'a Sight) -> Film<'a> {
        Film::new(
            &site.ground,
            sight,
            self.range / site.ground.metres,
            self.fov,
        )
    }

    /// Films a round that repeats, stretched to whole ticks.
    fn repeat(
        &mut self,
        film: &mut Film,
        site: &Site,
        motions: &[Motion],
        offset: f64,
    ) -> Result<(), RunError> {
        let ticks = self.ticks(site, seconds(motions))?.max(1);
        film.shoot(motions, ticks);
        self.period = ticks as i32;
        let share = (offset / seconds(motions)).rem_euclid(1.0);
        self.offset = (share * ticks as f64).round() as i32 % self.period;
        Ok(())
    }

    fn develop(mut self, film: Film) -> Result<Self, RunError> {
        (self.poses, self.glances) = film.finish();
        if self.poses.len() > 1 << POSE_BITS {
            return Err(self.too_long());
        }
        Ok(self)
    }

    fn ticks(&self, site: &Site, seconds: f64) -> Result<usize, RunError> {
        let ticks = site.ticks(seconds) as usize;
        (ticks <= 1 << POSE_BITS)
            .then_some(ticks)
            .ok_or(self.too_long())
    }

    fn check_work(&self, site: &Site, cones: f64) -> Result<(), RunError> {
        let rows = (2.0 * self.range / site.ground.metres).min(site.ground.height as f64);
        (2.0 * cones * rows <= MAX_WORK)
            .then_some(())
            .ok_or(self.too_long())
    }

    fn too_long(&self) -> RunError {
        RunError(format!(
            "the round of {} is too long for cells this small; shorten it, or set a larger `resolution`",
            self.name
        ))
    }
}

pub(super) fn chance(probability: f64) -> i32 {
    (probability * f64::from(CERTAIN)).round() as i32
}

impl Guard {
    /// The way between stop `index` and the next, in either direction, and the pause at its end.
    pub(super) fn motions(&self, ground: &Ground, index: usize, backward: bool) -> Vec<Motion> {
        let (stop, next) = (
            &self.stops[index],
            &self.stops[(index + 1) % self.stops.len()],
        );
        let mut points = [&[stop.at], &stop.corners[..], &[next.at]].concat();
        if backward {
            points.reverse();
        }
        points.dedup();
        let straight = |&[from, to]: &[Point; 2]| Motion {
            seconds: distance([from, to]) * ground.metres / stop.speed,
            way: [from, to],
            facing: [f64::atan2(to[0] - from[0], from[1] - to[1]).to_degrees(); 2],
        };
        let mut motions: Vec<_> = points.array_windows().map(straight).collect();
        let end = if backward { stop } else { next };
        if end.pause > 0.0 {
            let facing = motions.last().map_or(self.facing, |last| last.facing[1]);
            motions.push(Motion::still(end.pause, end.at, facing));
        }
        motions
    }
}

fn seconds(motions: &[Motion]) -> f64 {
    motions.iter().map(|motion| motion.seconds).sum()
}
