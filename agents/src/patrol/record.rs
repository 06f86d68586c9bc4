//! An episode, tick by tick.

use super::episode::Episode;
use super::kernel::{load_brief, mind};
use super::reflex::layout::{order, wit};
use seta_core::{Trace, signal};
use seta_envs::patrol::Shift;
use seta_envs::patrol::sim::layout::{CELL, at};

/// The events of a trace at which a reflex stops the intruder, and turns it back.
pub const WAITS: &str = "reflex: wait";
pub const BACKS_OFF: &str = "reflex: back off";

impl Episode<'_> {
    /// Its events are the fences and doors by name, `task`, [`WAITS`], [`BACKS_OFF`] and the ending.
    pub fn record(&mut self, key: u32) -> Trace {
        self.set_out(key);
        let (world, site) = (self.world, &self.world.site);
        let guards = world.guards();
        let (mut shift, mut trace) = (Shift::new(world, key), Trace::default());
        let (mut part, mut doing) = (0.0, (0, false, false));
        let mut ordered = order::GO;
        loop {
            let tick = self.state[at::TICK];
            let place = [at::X, at::Y].map(|word| self.state[word] as f32 / CELL as f32);
            trace.push((f64::from(tick) * site.tick()) as f32, place);
            if guards > 0 {
                let (mut sum, mut nearest) = (0.0, f32::INFINITY);
                for guard in 0..guards {
                    let [x, y] = shift.pose(guard, tick).at;
                    let metres = f32::hypot(x - place[0], y - place[1]) * site.ground.metres as f32;
                    (sum, nearest) = (sum + metres, nearest.min(metres));
                }
                trace.set(signal::GUARDS, sum / guards as f32);
                trace.set(signal::NEAREST, nearest);
            }

            let leg = self.brain[mind::LEG];
            let works = leg == load_brief(&self.script, 0).turn && self.state[at::ESCAPING] == 0;
            let now = (leg, self.state[at::HELD] > 0, works);
            if now.1 && !doing.1 {
                trace.note(&site.ground.terrain(world.cell(place.map(f64::from))).name);
            } else if works && !doing.2 {
                trace.note("task");
            }
            match self.wits[wit::ORDER] {
                same if same == ordered => {}
                order::WAIT => trace.note(WAITS),
                order::BACK => trace.note(BACKS_OFF),
                _ => {}
            }
            ordered = self.wits[wit::ORDER];
            part += f32::from(u8::from(now != doing));
            doing = now;
            trace.set(signal::PART, part);
            trace.set(
                signal::EFFORT,
                (f64::from(self.brain[mind::EFFORT]) * site.tick()) as f32,
            );

            if let Some(ending) = world.ending(self.state[at::STATUS], self.state[at::SEEN_BY]) {
                trace.note(ending.name());
                return trace;
            }
            self.advance(tick + 1);
        }
    }
}
