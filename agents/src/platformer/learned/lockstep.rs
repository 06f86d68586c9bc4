//! A learned player's episodes on the CPU. They go from look to look together, so that the network
//! takes them as one batch.

use crate::network::Batch;
use crate::perturb::Dose;
use crate::platformer::Crew;
use crate::platformer::crew::Episode;
use crate::platformer::kernel::*;
use fearless_simd::{Level, dispatch};
use seta_core::BLOCK;
use seta_envs::platformer::sim::layout::{at, status};

pub(in crate::platformer) struct Lockstep<'a> {
    crew: &'a Crew,
    guide: Guide,
    batch: Batch<'a>,
    /// For working out what a cell's terrain gives the first layer, which the crew then keeps.
    single: Batch<'a>,
}

impl<'a> Lockstep<'a> {
    /// `None` unless the crew's player is a network.
    pub fn new(crew: &'a Crew) -> Option<Self> {
        let guide = load_guide(&crew.known, 0);
        let batch = |rows| Batch::new(&crew.known[guide.net as usize..], WIDEST, rows);
        (guide.net != 0).then(|| Self {
            crew,
            guide,
            batch: batch(BLOCK),
            single: batch(1),
        })
    }

    /// Gives what [`advance`] would for each episode.
    pub fn advance(&mut self, dose: &Dose, keys: &[u32], episodes: &mut [Episode], goal: i32) {
        dispatch!(Level::new(), _simd => self.advance_in_vectors(dose, keys, episodes, goal));
    }

    #[inline(always)]
    fn advance_in_vectors(
        &mut self,
        dose: &Dose,
        keys: &[u32],
        episodes: &mut [Episode],
        goal: i32,
    ) {
        let Self {
            crew,
            guide,
            batch,
            single,
        } = self;
        let (stage, rules, known) = (crew.stage.words(), &crew.stage.rules, &crew.known[..]);
        let mut scratch = [0; SCRATCH];
        let goes_on =
            |state: &[i32]| state[at::STATUS] == status::RUNNING && state[at::PROGRESS] < goal;
        let mut live: Vec<_> = episodes.iter_mut().zip(keys.iter().copied()).collect();
        let mut looked = false;
        while !live.is_empty() {
            let mut rows = 0;
            for row in 0..live.len() {
                let (Episode { brain, state }, key) = &mut live[row];
                let mut decided = looked;
                if looked {
                    let action = pick(guide, *key, brain, batch.values(row));
                    commit(guide, brain, action);
                }
                while goes_on(state) && (decided || !is_looking(guide, brain)) {
                    enact(stage, rules, known, guide, dose, *key, brain, state);
                    decided = false;
                }
                if goes_on(state) {
                    // Rows up to this episode's own have been read already.
                    let (values, work) = (batch.values(rows), &mut [0; WORK]);
                    let place = glance(
                        stage,
                        rules,
                        state,
                        known,
                        guide,
                        dose,
                        *key,
                        brain,
                        &mut scratch,
                        values,
                        work,
                    );
                    let terrain = crew.terrain[place as usize].get_or_init(|| {
                        survey(stage, rules, known, guide, place, single.values(0));
                        single.head_start(TERRAIN)
                    });
                    batch.start(rows, terrain);
                    live.swap(rows, row);
                    rows += 1;
                }
            }
            live.truncate(rows);
            batch.think(rows, TERRAIN);
            looked = true;
        }
    }
}
