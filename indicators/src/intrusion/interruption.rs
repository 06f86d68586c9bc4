//! The probability of interruption, by the EASI model: being seen helps only if the response can
//! still arrive in time.

use super::race::Race;
use super::{reading, scalar};
use seta_core::stats::{binomial_interval, chance_positive};
use seta_core::{
    BLOCK, Ending, Errors, Estimate, Harder, Measurement, Metric, Population, Reading, Role,
    RunError, Scalar, Stream, Tally, Trace, Track, Trial, Value, signal,
};

/// The deviation of a task's time, as a share of its mean: that of the model's textbook example.
const SPREAD: f64 = 0.3;

/// For the member that is least likely to be interrupted. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Interruption {
    pub errors: Errors,
    pub response: f64,
    /// The standard deviation of the response's time.
    pub spread: f64,
    /// The chance that an alarm reaches the response.
    pub communication: f64,
}

/// A part of an intruder's way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Task {
    /// The chance of being detected at its start.
    pub detection: f64,
    /// The mean and the standard deviation of its time.
    pub mean: f64,
    pub deviation: f64,
}

impl Interruption {
    pub fn probability(&self, tasks: &[Task]) -> f64 {
        let (mut remaining, mut variance, mut probability) = (0.0, self.spread.powi(2), 0.0);
        for task in tasks.iter().rev() {
            remaining += task.mean;
            variance += task.deviation.powi(2);
            probability *= 1.0 - task.detection;
            if task.detection > 0.0 {
                probability += task.detection
                    * self.communication
                    * chance_positive(remaining - self.response, variance);
            }
        }
        probability
    }

    /// The last task with a chance of detection that leaves more time than the response needs, and
    /// that time.
    pub fn critical_point(&self, tasks: &[Task]) -> Option<(usize, f64)> {
        let mut remaining = 0.0;
        tasks.iter().enumerate().rev().find_map(|(number, task)| {
            remaining += task.mean;
            (task.detection > 0.0 && remaining > self.response).then_some((number, remaining))
        })
    }
}

impl Metric for Interruption {
    fn begin(&self, population: &dyn Population, stream: Stream) -> Box<dyn Measurement> {
        let parts = (0..population.members()).map(|member| part_ends(&population.plan(member)?));
        let parts = parts.collect::<Option<Vec<_>>>().unwrap_or_default();
        let race = Race::new(parts.len(), self.errors, stream.purpose("interruption"));
        Box::new(Racing {
            metric: *self,
            race,
            parts,
        })
    }
}

struct Racing {
    metric: Interruption,
    race: Race,
    /// For each member, the effort at which each part of its plan ends.
    parts: Vec<Vec<f32>>,
}

impl Measurement for Racing {
    fn ask(&mut self) -> Vec<Trial> {
        self.race.ask()
    }

    fn tell(&mut self, tallies: Vec<Tally>) {
        let merit = |member: usize, own: &[Tally]| {
            -self.metric.probability(&tasks(&self.parts[member], own))
        };
        self.race.tell(tallies, merit);
    }

    fn readings(&self, population: &dyn Population) -> Result<Vec<Reading>, RunError> {
        let Some((member, tallies)) = self.race.winner() else {
            return Ok(Vec::new());
        };
        let tasks = tasks(&self.parts[member], tallies);
        let (probability, episodes) = (
            self.metric.probability(&tasks),
            (tallies.len() * BLOCK) as f64,
        );
        // Each episode adds a number from 0 to 1, which varies no more than a success or failure.
        let [low, high] = [f64::floor, f64::ceil]
            .map(|round| binomial_interval(round(probability * episodes) as u64, episodes as u64));
        let estimate = Estimate {
            value: Some(probability),
            low: low.low,
            high: high.high,
        };
        let mut readings = vec![reading(
            "interruption",
            "Interruption",
            "The chance that the intruder who is hardest to stop is seen while the response can still arrive in time.",
            scalar(estimate, Scalar::SHARE, Harder::Higher),
        )];

        let (response, whole) = (
            self.metric.response,
            tasks.iter().map(|task| task.mean).sum::<f64>(),
        );
        let critical = self
            .metric
            .critical_point(&tasks)
            .map(|(_, remaining)| remaining);
        let meaning = "The last place where that intruder may be seen with more time left than the response needs.";
        let words = match critical {
            Some(remaining) => {
                let meaning =
                    "The time that this intruder still needs after its critical detection point.";
                readings.push(reading(
                    "critical_point",
                    "Critical point",
                    meaning,
                    scalar(Estimate::exact(remaining), "s", Harder::Higher),
                ));
                format!(
                    "From here the intruder needs {remaining:.0} s, and the response {response:.0} s."
                )
            }
            None if whole > response => format!(
                "The response needs {response:.0} s on average, so the intruder should be seen before here, and it never is."
            ),
            None => format!(
                "The intruder needs {whole:.0} s in all and the response {response:.0} s, so even seeing it at the entry is too late."
            ),
        };
        if let Some(plan) = population.plan(member) {
            let done = (whole - critical.unwrap_or(response)) as f32;
            let row = plan.signals[signal::EFFORT]
                .partition_point(|&effort| effort < done - 1e-3)
                .min(plan.x.len() - 1);
            let name = if critical.is_some() {
                "critical detection point"
            } else {
                "no timely detection"
            };
            let mark = Track {
                name: name.to_owned(),
                role: Role::Mark,
                words,
                x: vec![plan.x[row]],
                y: vec![plan.y[row]],
                ..Track::default()
            };
            readings.push(reading(
                "critical",
                "Critical detection point",
                meaning,
                Value::Tracks(vec![mark]),
            ));
        }
        Ok(readings)
    }
}

fn part_ends(plan: &Trace) -> Option<Vec<f32>> {
    let (effort, part) = (
        plan.signals.get(signal::EFFORT)?,
        plan.signals.get(signal::PART)?,
    );
    let ends = (1..effort.len())
        .filter(|&row| part[row] != part[row - 1])
        .map(|row| effort[row]);
    Some(ends.chain(effort.last().copied()).collect())
}

/// Cuts the parts of a plan wherever an episode was seen. Waits are left out: an intruder may give
/// them up. The pieces of a part share its variance by their lengths.
fn tasks(ends: &[f32], tallies: &[Tally]) -> Vec<Task> {
    let failures = tallies.iter().flat_map(|tally| &tally.failures);
    let seen = failures.filter(|failure| failure.cause != Ending::OutOfTime.name());
    let mut efforts: Vec<_> = seen.map(|failure| failure.effort).collect();
    efforts.sort_unstable_by(f32::total_cmp);
    let mut sightings = efforts.chunk_by(|a, b| a == b).peekable();

    let (mut tasks, mut unseen) = (Vec::new(), (tallies.len() * BLOCK) as f64);
    let mut done = 0.0f32;
    for &end in ends {
        let part = f64::from(end - done);
        while done < end {
            let count = sightings
                .next_if(|same| same[0] <= done)
                .map_or(0, <[f32]>::len) as f64;
            let until = sightings
                .peek()
                .map_or(end, |same| same[0].clamp(done, end));
            let mean = f64::from(until - done);
            tasks.push(Task {
                detection: count / unseen.max(1.0),
                mean,
                deviation: SPREAD * (part * mean).sqrt(),
            });
            (unseen, done) = (unseen - count, until);
        }
    }
    tasks
}
