//! One episode on the CPU.

use super::Script;
use super::kernel::{self, REPORT_WORDS, load_brief, mind};
use super::reflex::kernel as reflex;
use super::reflex::layout::{WIDEST, belief, input, order, wit};
use crate::network::kernel::think;
use crate::perturb::Dose;
use multiversion::multiversion;
use seta_envs::patrol::World;
use seta_envs::patrol::sim::layout::{at, status};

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
    /// The ticks that its reflex cost it, and those of them in which it backed off.
    pub lost: i32,
    pub backed: i32,
}

impl Outcome {
    pub(super) fn read(
        &[
            status,
            seen_by,
            tick,
            cell,
            leg,
            effort,
            steps,
            lost,
            backed,
        ]: &[i32; REPORT_WORDS],
    ) -> Self {
        Self {
            status,
            seen_by,
            tick,
            cell: cell as usize,
            leg: leg as usize,
            effort,
            steps: steps as u32,
            lost,
            backed,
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
    pub world: &'a World,
    pub script: Vec<i32>,
    dose: Dose,
    key: u32,
    pub state: [i32; at::WORDS],
    guards: Vec<i32>,
    pub brain: [i32; mind::WORDS],
    pub wits: Vec<i32>,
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
            wits: vec![0; wit_words(world)],
        }
    }

    pub fn play(&mut self, key: u32) -> Outcome {
        self.set_out(key);
        self.advance(i32::MAX);
        self.outcome()
    }

    /// Plays a script with a reflex, where `order` chooses from the network's inputs and outputs.
    pub fn practise(&mut self, key: u32, mut order: impl FnMut(&[i32], &[i32]) -> i32) -> Outcome {
        self.set_out(key);
        practise(self, &mut order);
        self.outcome()
    }

    fn outcome(&self) -> Outcome {
        let (head, mut report) = (&self.world.head, [0; REPORT_WORDS]);
        kernel::report(head, &self.state, &self.brain, &self.wits, &mut report);
        Outcome::read(&report)
    }

    pub fn set_out(&mut self, key: u32) {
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
        reflex::wake(&mut self.wits);
    }

    /// The words are copied out and back, which lets the compiler keep them in registers.
    pub fn advance(&mut self, until: i32) {
        if load_brief(&self.script, 0).reflex != 0 {
            return react(self, until);
        }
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

/// How many words the wits of an intruder take in a world.
pub(super) fn wit_words(world: &World) -> usize {
    wit::BELIEFS + (world.unsure() + 1) * belief::WORDS
}

/// The network is most of the cost, and integers give the same result in vectors of any width.
#[multiversion(targets("x86_64+avx2+bmi2"))]
fn react(episode: &mut Episode, until: i32) {
    let (world, head, dose) = (episode.world.words(), episode.world.head, episode.dose);
    let (mut state, mut brain) = (episode.state, episode.brain);
    reflex::react(
        world,
        &head,
        &episode.script,
        &dose,
        episode.key,
        &mut state,
        &mut episode.guards,
        &mut brain,
        &mut episode.wits,
        &mut [0; WIDEST],
        &mut [0; WIDEST],
        until,
    );
    (episode.state, episode.brain) = (state, brain);
}

#[multiversion(targets("x86_64+avx2+bmi2"))]
fn practise(episode: &mut Episode, order: &mut dyn FnMut(&[i32], &[i32]) -> i32) {
    let (world, head, dose) = (episode.world.words(), episode.world.head, episode.dose);
    let (script, key) = (&episode.script[..], episode.key);
    let (guards, wits) = (&mut episode.guards[..], &mut episode.wits[..]);
    let (mut state, mut brain) = (episode.state, episode.brain);
    let (mut inputs, mut sums) = ([0; WIDEST], [0; WIDEST]);
    while state[at::STATUS] == status::RUNNING {
        if reflex::look(
            world,
            &head,
            script,
            key,
            &state,
            guards,
            &mut brain,
            wits,
            &mut inputs,
        ) {
            let mut values = inputs;
            think(
                &script[reflex::network_of(script)..],
                &mut values,
                &mut sums,
            );
            let chosen = order(&inputs[..input::COUNT], &values[..order::COUNT]);
            reflex::choose(&dose, key, state[at::TICK], chosen, wits);
        }
        reflex::obey(
            world,
            &head,
            script,
            &dose,
            key,
            &mut state,
            guards,
            &mut brain,
            wits,
            i32::MAX,
        );
    }
    (episode.state, episode.brain) = (state, brain);
}
