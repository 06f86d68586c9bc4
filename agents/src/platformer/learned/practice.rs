//! The world that a player's network is trained in. A step is one look, and the errors are inside.

use super::Chart;
use crate::network::kernel::{MOST, ONE};
use crate::perturb::Dose;
use crate::platformer::crew::Episode;
use crate::platformer::kernel::*;
use crate::platformer::{Crew, Solved};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use seta_core::{Action, Ending, Env, Errors, RunError, Skill, Space, Step, Stream};
use seta_envs::platformer::sim::layout::{at, status};
use seta_envs::platformer::{Stage, generate};
use std::sync::Arc;

/// The rewards for a clear and for a failure.
const CLEAR_REWARD: f32 = 1.0;
const FAILURE_REWARD: f32 = -1.5;
/// No look is credited or charged with more tiles, since tricks make the chart jump.
const MOST_TILES: f32 = 16.0;
/// On given levels no hazard may be shirked, so progress pays enough to be worth a likely failure.
const GIVEN: Regime = Regime {
    mix: [3, 2, 4, 1],
    tile_reward: 0.06,
};
/// Episodes without errors show most clearly what a choice leads to, which a general player needs.
const GENERATED: Regime = Regime {
    mix: [9, 0, 1, 0],
    tile_reward: 0.015,
};
/// One in so many episodes begins at the start of a level whose solution is known.
const FROM_THE_START: u32 = 5;

struct Regime {
    /// The tenths of episodes with no errors, and with the expert's, the regular's and the novice's.
    mix: [usize; 4],
    /// For each tile gained on the way to the exit.
    tile_reward: f32,
}

/// Levels to practise on. Clones share them.
#[derive(Clone, Debug)]
pub struct Course(Arc<[Lesson]>);

#[derive(Debug)]
struct Lesson {
    crew: Crew,
    guide: Guide,
    doses: Vec<Dose>,
    tile_reward: f32,
    /// The ticks at which a known solution is on the ground, from 0.
    starts: Vec<usize>,
}

impl Course {
    /// Levels of one physics, each with a solution. Episodes begin anywhere along that
    /// solution, so that all of a long level is learned at once.
    pub fn new(levels: &[Solved]) -> Result<Self, RunError> {
        if levels.is_empty() {
            return Err(RunError("there is no level to practise on".into()));
        }
        let lesson =
            |level: &Solved| Lesson::new(Chart::new(&level.stage), &level.solution, &GIVEN);
        Ok(Self(
            levels
                .par_iter()
                .map(lesson)
                .collect::<Result<Vec<_>, _>>()?
                .into(),
        ))
    }

    /// Generated levels under the default physics, through each of which the chart sees a way.
    pub fn generated(count: usize, stream: Stream) -> Result<Self, RunError> {
        let physics = Arc::default();
        let lesson = |number: usize| {
            let mut attempt = 0;
            loop {
                let level = generate(stream.number(number as u64).number(attempt));
                let chart = Chart::new(&Stage::new(level, Arc::clone(&physics)));
                if chart.plain {
                    return Lesson::new(chart, &[], &GENERATED);
                }
                attempt += 1;
            }
        };
        let lessons = (0..count.max(1)).into_par_iter().map(lesson);
        Ok(Self(lessons.collect::<Result<Vec<_>, _>>()?.into()))
    }

    /// The ticks of the world that one step of practice lasts.
    pub fn ticks_per_step(&self) -> u64 {
        self.0[0].guide.look as u64
    }
}

impl Lesson {
    fn new(
        Chart { stage, known, .. }: Chart,
        solution: &[i32],
        regime: &Regime,
    ) -> Result<Self, RunError> {
        let mut starts = vec![0];
        stage.play(solution, |tick, _, state| {
            let stands = state[at::GROUND] != 0 && state[at::STATUS] == status::RUNNING;
            starts.extend(stands.then_some(tick));
        });
        let crew = Crew::new(&stage, known, solution.to_vec());
        let skills = [Skill::Expert, Skill::Regular, Skill::Novice].map(Skill::errors);
        let mut doses = Vec::new();
        for (errors, tenths) in [Errors::NONE].into_iter().chain(skills).zip(regime.mix) {
            doses.extend(vec![crew.dose(errors)?; tenths]);
        }
        Ok(Self {
            guide: load_guide(&crew.known, 0),
            crew,
            doses,
            tile_reward: regime.tile_reward,
            starts,
        })
    }
}

/// An episode of a course. The seed picks the level, the errors and the start.
#[derive(Clone, Debug)]
pub struct Practice {
    course: Course,
    lesson: usize,
    dose: Dose,
    luck: Stream,
    episode: Episode,
    values: [i32; INPUTS],
}

impl Practice {
    pub fn new(course: &Course) -> Self {
        let mut practice = Self {
            course: course.clone(),
            lesson: 0,
            dose: Dose::default(),
            luck: Stream::new(0),
            episode: Episode::default(),
            values: [0; INPUTS],
        };
        practice.reset(None);
        practice
    }

    /// Plays on to the next look, which is at least `ticks` away, and takes it.
    fn play(&mut self, ticks: i32) {
        dispatch!(Level::new(), _simd => self.play_in_vectors(ticks));
    }

    #[inline(always)]
    fn play_in_vectors(&mut self, mut ticks: i32) {
        let Lesson { crew, guide, .. } = &self.course.0[self.lesson];
        let (stage, rules, known) = (crew.stage.words(), &crew.stage.rules, &crew.known[..]);
        let (Episode { brain, state }, dose, key) =
            (&mut self.episode, &self.dose, self.luck.word());
        while state[at::STATUS] == status::RUNNING && (ticks > 0 || !is_looking(guide, brain)) {
            enact(stage, rules, known, guide, dose, key, brain, state);
            ticks -= 1;
        }
        let (scratch, values) = (&mut [0; SCRATCH], &mut self.values);
        let place = glance(
            stage,
            rules,
            state,
            known,
            guide,
            dose,
            key,
            brain,
            scratch,
            values,
            &mut [0; WORK],
        );
        survey(stage, rules, known, guide, place, values);
    }
}

impl Env for Practice {
    fn observation_space(&self) -> Space {
        let most = MOST as f32 / ONE as f32;
        Space::Box {
            low: vec![-most; INPUTS],
            high: vec![most; INPUTS],
        }
    }

    fn action_space(&self) -> Space {
        Space::Discrete(ACTIONS as u32)
    }

    fn reset(&mut self, seed: Option<u64>) {
        self.luck = seed.map_or(self.luck.purpose("next"), Stream::new);
        let any = |purpose: &str, count: usize| self.luck.purpose(purpose).below(count);
        self.lesson = any("level", self.course.0.len());
        let lesson = &self.course.0[self.lesson];
        self.dose = lesson.doses[any("errors", lesson.doses.len())];
        let anywhere = any("afresh", FROM_THE_START as usize) > 0;
        let start = any("start", lesson.starts.len()) * usize::from(anywhere);
        self.episode = lesson.crew.begin_at(&self.dose, lesson.starts[start]);
        self.play(0);
    }

    fn step(&mut self, action: &Action) -> Step {
        let &Action::Discrete(action) = action else {
            panic!("practice takes discrete actions, not {action:?}");
        };
        let guide = self.course.0[self.lesson].guide;
        let before = self.episode.brain[mind::TO_GO];
        commit(&guide, &mut self.episode.brain, action as i32);
        self.play(1);

        let Episode { brain, state } = &self.episode;
        let gain = (before - brain[mind::TO_GO]) * i32::from(before < HOPELESS);
        let tiles = (gain as f32 / chart::STRIDE as f32).clamp(-MOST_TILES, MOST_TILES);
        let stalled = brain[mind::CLOCK] - brain[mind::PROGRESSED] >= RESOLVE * guide.second;
        // Getting nowhere must be a failure, or it would pay to wait before every risk for ever.
        let ending = match self.course.0[self.lesson]
            .crew
            .stage
            .ending(state[at::STATUS])
        {
            None if stalled => Some(Ending::Failure("stalled".to_owned())),
            ending => ending,
        };
        let bonus = match ending {
            Some(Ending::Success) => CLEAR_REWARD,
            Some(Ending::Failure(_)) => FAILURE_REWARD,
            _ => 0.0,
        };
        Step {
            reward: tiles * self.course.0[self.lesson].tile_reward + bonus,
            ending,
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        for (seen, &value) in observation.iter_mut().zip(&self.values) {
            *seen = value as f32 / ONE as f32;
        }
    }
}
