//! A script as the words that the kernel reads.

use super::Script;
use super::kernel::{Brief, Stride};
use crate::perturb::Dose;
use seta_envs::patrol::World;
use seta_envs::patrol::sim::layout::NONE;

/// The time in which an intruder makes good a drift, in seconds.
const STEERING: f64 = 2.0;
/// How long a draw of noise lasts. The published intruder picks a new point every 5 s.
const GUST: f64 = 5.0;

impl Script {
    /// Adds its words. If it has a reflex, the way back follows as a script of its own, and then
    /// the words of the reflex.
    pub(super) fn write(&self, world: &World, dose: &Dose, words: &mut Vec<i32>) {
        let (site, count) = (&world.site, self.legs.len());
        let stride = |number: usize, to: usize, leave: i32| {
            let [x, y] = site.ground.centre_words(to);
            let ticks = self.legs[number].ticks(site, self.before(number));
            Stride { x, y, leave, ticks }.words()
        };
        let [x, y] = site.ground.centre_words(self.entry);
        let length = Brief::WORDS + (count + 1) * Stride::WORDS;
        let brief = Brief {
            x,
            y,
            start: self.start,
            deadline: self.deadline(world, dose),
            legs: count as i32,
            turn: self.turn as i32,
            pull: (4096.0 * site.tick() / STEERING).clamp(1.0, 4096.0) as i32,
            gust: site.ticks(GUST).max(1),
            reflex: self.reflex.as_ref().map_or(0, |_| 2 * length as i32),
        };
        words.extend(brief.words());
        for (number, leg) in self.legs.iter().enumerate() {
            words.extend(stride(number, leg.to, leg.leave));
        }
        words.extend(Stride::default().words());

        if let Some(reflex) = &self.reflex {
            let [x, y] = site.ground.centre_words(self.before(count));
            let turn = NONE;
            words.extend(
                Brief {
                    x,
                    y,
                    turn,
                    ..brief
                }
                .words(),
            );
            for number in (0..count).rev() {
                words.extend(stride(number, self.before(number), 0));
            }
            words.extend(Stride::default().words());
            reflex.write(self, world, dose, words);
        }
    }

    /// It only ends an episode that is stuck: neither errors nor a reflex alone reach it.
    fn deadline(&self, world: &World, dose: &Dose) -> i32 {
        let pause = i64::from(dose.pause) / 128 + 8;
        let allowance = 12 * i64::from(self.finish - self.start);
        let slowest = world.barriers.iter().map(|barrier| barrier.delay).max();
        let mut spare = allowance + (self.legs.len() as i64 + 1) * pause;
        spare += 8 * i64::from(slowest.unwrap_or(0));
        if let Some(reflex) = &self.reflex {
            // What it has backed over, it walks again.
            spare = 2 * spare + 4 * i64::from(reflex.tempo.patience);
        }
        (i64::from(self.finish) + spare).min(1 << 30) as i32
    }
}
