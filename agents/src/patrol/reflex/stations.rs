//! What an intruder works out before it sets out: places along its route, and who sees them when.

use super::Reflex;
use super::layout::{Habit, Station, Threat, belief, wit};
use crate::network::kernel::ONE;
use crate::patrol::Script;
use crate::perturb::Dose;
use seta_core::Role;
use seta_envs::patrol::World;

impl Reflex {
    /// Adds its words, for one script in one world.
    pub(in crate::patrol) fn write(
        &self,
        script: &Script,
        world: &World,
        dose: &Dose,
        words: &mut Vec<i32>,
    ) {
        let (beat, start) = (self.tempo.beat, words.len());
        let mut stations = stations(script, world, beat);
        words.resize(start + Habit::WORDS + stations.len() * Station::WORDS, 0);
        for (station, cell) in &mut stations {
            station.threats = (words.len() - start) as i32;
            if let Some(cell) = *cell {
                write_threats(world, cell, station.hold, words);
            }
        }
        let target = stations.partition_point(|(station, _)| station.leg < script.turn as i32);
        let habit = Habit {
            beat,
            patience: self.tempo.patience,
            pause: dose.pause >> 8,
            scale: (1 << 16) / beat,
            stations: stations.len() as i32 - 1,
            target: target as i32,
            network: (words.len() - start) as i32,
        };
        let stations = stations.iter().flat_map(|(station, _)| station.words());
        let head = habit.words().into_iter().chain(stations);
        words[start..]
            .iter_mut()
            .zip(head)
            .for_each(|(word, value)| *word = value);
        words.extend(self.network.words());
    }
}

/// With their cells: one at each corner, one at each fence or door, and one a beat between. The
/// last is the spare, which has no cell.
fn stations(script: &Script, world: &World, beat: i32) -> Vec<(Station, Option<usize>)> {
    let (site, ground) = (&world.site, &world.site.ground);
    let task = site.ticks(site.targets[script.target].task);
    let (mut stations, mut effort, mut ready) = (Vec::new(), 0, script.start);
    for number in 0..=script.legs.len() {
        let from = script.before(number);
        let mut held = if number == script.turn { task } else { 0 };
        let corner = Station {
            leg: number as i32,
            effort,
            hold: held,
            due: ready,
            ..Station::default()
        };
        stations.push((corner, Some(from)));
        let Some(leg) = script.legs.get(number) else {
            effort += held;
            break;
        };
        let (ticks, leave) = (leg.ticks(site, from), leg.leave - held);
        let line = ground.line(ground.middle(from), ground.middle(leg.to));
        let cells: Vec<_> = line.collect();
        let mut last = 0;
        for (index, &[before, cell]) in (1..).zip(cells.array_windows()) {
            let into = (index * i64::from(ticks) / (cells.len() as i64 - 1)).max(1) as i32;
            let enters = ground.cells[cell] != ground.cells[before];
            let hold = world.barrier(cell).delay.max(0) * i32::from(enters);
            if hold > 0 || (into - last >= beat && ticks - into > beat / 2) {
                let station = Station {
                    into,
                    effort: effort + held + into,
                    hold,
                    due: leave + held + into,
                    ..corner
                };
                stations.push((station, Some(cell)));
                (last, held) = (into, held + hold);
            }
        }
        (effort, ready) = (effort + held + ticks, leave + held + ticks);
    }
    let spare = Station {
        leg: i32::MAX,
        effort,
        ..Station::default()
    };
    stations.push((spare, None));
    stations
}

fn write_threats(world: &World, cell: usize, hold: i32, words: &mut Vec<i32>) {
    world.sweeps(cell, |sweep| {
        let watcher = &world.watchers[sweep.watcher];
        let camera = (watcher.detection * f64::from(ONE)).ceil() as i32;
        let ticks = i64::from((sweep.ticks + hold).min(sweep.period));
        let threat = Threat {
            belief: (wit::BELIEFS + sweep.unsure.map_or(0, |guard| guard + 1) * belief::WORDS)
                as i32,
            direction: sweep.direction,
            lead: sweep.period - sweep.moment,
            ticks: sweep.ticks,
            period: sweep.period,
            share: (ticks * i64::from(ONE) / i64::from(sweep.period * sweep.directions)) as i32,
            camera: camera * i32::from(watcher.role == Role::Camera),
        };
        if watcher.detection > 0.0 {
            words.extend(threat.words());
        }
    });
}
