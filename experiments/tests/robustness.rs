//! Ranking worlds of one's own from Rust, against a closed form.

use seta_agents::perturb::Blur;
use seta_agents::{Actor, Many, Troupe};
use seta_core::*;
use seta_experiments::Device;
use seta_experiments::robustness::{Settings, Subject, study};

/// Action 1 must be done so many times in a row.
#[derive(Clone)]
struct Streak {
    needed: u32,
    done: u32,
}

fn streaks(needed: u32, slots: usize) -> Many<Streak> {
    Many(vec![Streak { needed, done: 0 }; slots])
}

impl Env for Streak {
    fn observation_space(&self) -> Space {
        let (low, high) = (vec![0.0], vec![99.0]);
        Space::Box { low, high }
    }

    fn action_space(&self) -> Space {
        Space::Discrete(2)
    }

    fn reset(&mut self, _seed: Option<u64>) {
        self.done = 0;
    }

    fn step(&mut self, action: &Action) -> Step {
        self.done += 1;
        let ending = match action {
            Action::Discrete(1) => (self.done == self.needed).then_some(Ending::Success),
            _ => Some(Ending::Failure("slip".into())),
        };
        Step {
            reward: 1.0,
            ending,
        }
    }

    fn observe(&self, observation: &mut [f32]) {
        observation[0] = self.done as f32;
    }
}

struct Always(f32);

impl Actor for Always {
    fn act(&mut self, _: &[bool], _: &[f32], actions: &mut [f32]) -> Result<(), RunError> {
        actions.fill(self.0);
        Ok(())
    }
}

#[test]
fn worlds_are_ranked_by_the_tolerance_of_the_closed_form_with_any_slots() {
    let mut settings = Settings::default();
    settings.metric.episodes = 4096;
    let ranked = |slots| {
        let examined = [(40, 1.0), (5, 0.0), (10, 1.0)].map(|(needed, action)| {
            let envs = streaks(needed, slots);
            let subject = Subject::new(&needed.to_string(), envs, &[true], &settings);
            subject.unwrap().examine(Always(action)).unwrap()
        });
        study(&examined, &settings, &Device::Cpu).records
    };
    let records = ranked(7);
    assert_eq!(records, ranked(1));
    for (record, needed) in records.iter().zip([10, 40]) {
        let reading = Reading::find(&record.readings, "tolerance.all").unwrap();
        let Estimate { low, high, .. } = reading.scalar().unwrap().estimate;
        // Only noise matters here. A sticky slip repeats the right action, but for the first.
        let chance = |multiple: f64| {
            let noise = multiple * settings.metric.reference.noise;
            (1.0 - noise) * (1.0 - noise / 2.0).powi(needed - 1)
        };
        assert!(chance(low) > 0.5 && chance(high) < 0.5 && high < 1.15 * low);
    }
    let failed = &records[2];
    assert_eq!((failed.status, failed.rank), (Status::NotLearned, None));
}

#[test]
fn a_trace_has_a_row_for_each_step_and_its_ending() {
    for (action, rows, succeeded) in [(1.0, 4, true), (0.0, 2, false)] {
        let mut envs = streaks(3, 2);
        let blur = Blur::measure(&mut envs).unwrap();
        let troupe = Troupe::new(envs, Always(action), blur).unwrap();
        let trace = troupe.trace(Trial::new(Errors::NONE, Stream::new(0)));
        let trace = trace.unwrap();
        assert_eq!((trace.time.len(), trace.succeeded()), (rows, succeeded));
    }
}
