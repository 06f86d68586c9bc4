//! Intruders' episodes in a kernel. One thread is one episode, from start to end.

use super::episode::wit_words;
use super::kernel::{REPORT_WORDS, advance, episode_key, load_brief, mind, report, set_out};
use super::reflex::kernel::{react, wake};
use super::reflex::layout::WIDEST;
use super::{Outcome, Sortie};
use crate::gpu::{Buffer, Gpu};
use crate::perturb::rules::{Dose, load_dose};
use cubecl::prelude::*;
use seta_core::{RunError, words};
use seta_envs::patrol::World;
use seta_envs::patrol::sim::layout::{at, load_head};

const GROUP: usize = 64;
/// A launch has at most these episodes, and about these steps: well within the two seconds that a
/// desktop's watchdog allows.
const MAX_EPISODES: usize = 1 << 21;
const MAX_STEPS: u64 = 1 << 29;
/// A look of an intruder who reacts is about as much work as this many steps.
const STEPS_A_LOOK: u64 = 32;

words! {
    /// The head of a sortie's words. Its [`Dose`] follows, then its script.
    Order, load_order {
        key: 0,
        /// Its first thread.
        first: 1,
        end: 2,
    }
}

/// A world that is on the device.
pub(super) struct Loaded {
    gpu: Gpu,
    world: Buffer,
}

impl Loaded {
    pub fn new(gpu: &Gpu, world: &World) -> Result<Self, RunError> {
        if world.words().len() > gpu.max_words() {
            return Err(RunError(format!(
                "the site is too large for {}; set a larger `resolution`, or use --device cpu",
                gpu.name()
            )));
        }
        Ok(Self {
            gpu: gpu.clone(),
            world: gpu.upload(world.words()),
        })
    }

    /// A driver can be silently wrong, so a few episodes of each call are played on the CPU too.
    pub fn play(&self, world: &World, sorties: &[Sortie]) -> Result<Vec<Vec<Outcome>>, RunError> {
        let mut outcomes = Vec::with_capacity(sorties.len());
        while outcomes.len() < sorties.len() {
            outcomes.extend(self.launch(world, &sorties[outcomes.len()..])?);
        }
        if let Some(first) = sorties.first() {
            let sample = first.stream.below(sorties.len());
            let episodes = sorties[sample].episodes.min(8);
            let expected = Sortie {
                episodes,
                ..sorties[sample]
            }
            .play(world);
            self.gpu.agrees(outcomes[sample][..episodes] == expected)?;
        }
        Ok(outcomes)
    }

    /// Plays as many of the sorties as fit one launch, and at least one.
    fn launch(&self, world: &World, sorties: &[Sortie]) -> Result<Vec<Vec<Outcome>>, RunError> {
        // For each thread, where its sortie's words are.
        let (mut places, mut orders) = (Vec::new(), Vec::new());
        let (mut steps, mut count) = (0, 0);
        for sortie in sorties {
            let mut ticks = (sortie.script.finish - sortie.script.start) as u64;
            if let Some(reflex) = &sortie.script.reflex {
                ticks += reflex.tempo.patience as u64;
                ticks += ticks * STEPS_A_LOOK / reflex.tempo.beat as u64;
            }
            steps += ticks * sortie.episodes as u64;
            let episodes = places.len() + sortie.episodes;
            if count > 0 && (steps > MAX_STEPS || episodes.max(orders.len()) > MAX_EPISODES) {
                break;
            }
            let place = orders.len();
            orders.extend([0; Order::WORDS].into_iter().chain(sortie.dose.words()));
            sortie.script.write(world, &sortie.dose, &mut orders);
            let order = Order {
                key: sortie.stream.word() as i32,
                first: places.len() as i32,
                end: orders.len() as i32,
            };
            orders[place..][..Order::WORDS].copy_from_slice(&order.words());
            places.resize(episodes, place as i32);
            count += 1;
        }
        if places.is_empty() {
            return Ok(vec![Vec::new(); count]);
        }

        let gpu = &self.gpu;
        let reports = gpu.reserve(places.len() * REPORT_WORDS);
        play::launch(
            gpu.client(),
            CubeCount::Static(places.len().div_ceil(GROUP) as u32, 1, 1),
            CubeDim::new_1d(GROUP as u32),
            self.world.arg(),
            gpu.upload(&orders).arg(),
            gpu.upload(&places).arg(),
            reports.arg(),
            places.len() as u32,
            // A kernel is compiled for each size.
            world.guard_words().next_power_of_two().max(32),
            wit_words(world).next_power_of_two().max(64),
        );
        let reports = gpu.read(reports)?;
        let mut outcomes = reports.as_chunks().0.iter().map(Outcome::read);
        let of_sortie = |sortie: &Sortie| outcomes.by_ref().take(sortie.episodes).collect();
        Ok(sorties[..count].iter().map(of_sortie).collect())
    }
}

#[cube(launch)]
fn play(
    world: &[i32],
    orders: &[i32],
    places: &[i32],
    reports: &mut [i32],
    threads: u32,
    #[comptime] guard_words: usize,
    #[comptime] wit_words: usize,
) {
    let thread = (CUBE_POS_X * CUBE_DIM_X + UNIT_POS_X) as usize;
    if thread < threads as usize {
        let place = places[thread] as usize;
        let order = load_order(orders, place);
        let dose = load_dose(orders, place + Order::WORDS);
        let script = &orders[place + Order::WORDS + Dose::WORDS..order.end as usize];
        let key = episode_key(order.key as u32, thread as i32 - order.first);
        let (head, brief) = (load_head(world, 0usize), load_brief(script, 0usize));
        let mut state = Array::<i32>::new(at::WORDS);
        let mut guards = Array::<i32>::new(guard_words);
        let mut brain = Array::<i32>::new(mind::WORDS);
        let (state, guards) = (state.as_mut_slice(), guards.as_mut_slice());
        let mut wits = Array::<i32>::new(wit_words);
        let (brain, wits) = (brain.as_mut_slice(), wits.as_mut_slice());

        set_out(world, &head, &brief, key, state, guards, brain);
        wake(wits);
        let end = brief.deadline;
        if brief.reflex == 0 {
            advance(world, &head, script, &dose, key, state, guards, brain, end);
        } else {
            let mut values = Array::<i32>::new(WIDEST);
            let mut sums = Array::<i32>::new(WIDEST);
            let (values, sums) = (values.as_mut_slice(), sums.as_mut_slice());
            react(
                world, &head, script, &dose, key, state, guards, brain, wits, values, sums, end,
            );
        }
        let own = &mut reports[thread * REPORT_WORDS..(thread + 1) * REPORT_WORDS];
        report(&head, &*state, &*brain, &*wits, own);
    }
}
