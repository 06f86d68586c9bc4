//! One episode on the CPU.

use super::Script;
use super::kernel::{self, REPORT_WORDS, load_brief, mind};
use crate::perturb::Dose;
use seta_core::{Trace, signal};
use seta_envs::patrol::sim::layout::{CELL, at, status};
use seta_envs::patrol::{Shift, World};

/// How an episode ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub status: i32,
    pub seen_by: i32,
    /// The tick after its last.
    pub tick: i32,
    pub cell: usize,
    pub leg: usize,
    pub effort: i32,
    /// Without the ticks of rest that were skipped.
    pub steps: u32,
}

impl Outcome {
    pub(super) fn read(
        &[status, seen_by, tick, cell, leg, effort, steps]: &[i32; REPORT_WORDS],
    ) -> Self {
        Self {
            status,
            seen_by,
            tick,
            cell: cell as usize,
            leg: leg as usize,
            effort,
            steps: steps as u32,
        }
    }

    pub fn succeeded(&self) -> bool {
        self.status == status::SUCCESS
    }
}

impl Script {
    /// Whether it gets through without errors, in a world where luck plays no part.
    pub(super) fn passes(&self, world: &World) -> bool {
        Episode::new(world, self, Dose::default())
            .play(0)
            .succeeded()
    }
}

/// A script that is ready to be played, any number of times.
pub(super) struct Episode<'a> {
    world: &'a World,
    script: Vec<i32>,
    dose: Dose,
    key: u32,
    state: [i32; at::WORDS],
    guards: Vec<i32>,
    brain: [i32; mind::WORDS],
}

impl<'a> Episode<'a> {
    pub fn new(world: &'a World, script: &Script, dose: Dose) -> Self {
        let mut words = Vec::new();
        script.write(world, &dose, &mut words);
        Self {
            world,
            script: words,
            dose,
            key: 0,
            state: [0; at::WORDS],
            guards: vec![0; world.guard_words()],
            brain: [0; mind::WORDS],
        }
    }

    pub fn play(&mut self, key: u32) -> Outcome {
        self.set_out(key);
        self.advance(i32::MAX);
        let mut report = [0; REPORT_WORDS];
        kernel::report(&self.world.head, &self.state, &self.brain, &mut report);
        Outcome::read(&report)
    }

    /// Its events are the fences and doors by name, `task`, and the ending.
    pub fn record(&mut self, key: u32) -> Trace {
        self.set_out(key);
        let (world, site) = (self.world, &self.world.site);
        let guards = world.guards();
        let (mut shift, mut trace) = (Shift::new(world, key), Trace::default());
        let (mut part, mut doing) = (0.0, (0, false, false));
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

    fn set_out(&mut self, key: u32) {
        self.key = key;
        let (world, brief) = (self.world, load_brief(&self.script, 0));
        let Self {
            state,
            guards,
            brain,
            ..
        } = self;
        kernel::set_out(
            world.words(),
            &world.head,
            &brief,
            key,
            state,
            guards,
            brain,
        );
    }

    /// The words are copied out and back, which lets the compiler keep them in registers.
    fn advance(&mut self, until: i32) {
        let (world, head) = (self.world.words(), self.world.head);
        let (mut state, mut brain, dose) = (self.state, self.brain, self.dose);
        let Self {
            script,
            key,
            guards,
            ..
        } = self;
        kernel::advance(
            world, &head, script, &dose, *key, &mut state, guards, &mut brain, until,
        );
        (self.state, self.brain) = (state, brain);
    }
}
