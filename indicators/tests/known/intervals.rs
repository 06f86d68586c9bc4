//! Each kind of 95% interval holds the truth about that often. `--nocapture` prints how often.

use crate::course::{Course, estimate, sampling};
use rayon::prelude::*;
use seta_core::*;
use seta_indicators::calibration::{Played, Validation};
use seta_indicators::experience::{Experience, Play};
use seta_indicators::forest::{Example, Growth, evaluate};
use seta_indicators::intrusion::{Openness, Vulnerability};
use seta_indicators::{Curves, Tolerances};
use std::f64::consts::LN_2;
use std::ops::RangeInclusive;

const SEEDS: u64 = 400;
/// Three deviations of a true 95% on so many seeds.
const EXACT: RangeInclusive<f64> = 0.917..=0.983;
/// For an interval that is known to be wider than it need be.
const AT_LEAST: RangeInclusive<f64> = 0.917..=1.0;

fn check(
    name: &str,
    truth: f64,
    expected: RangeInclusive<f64>,
    interval: impl Fn(u64) -> Estimate + Sync,
) {
    let covers = |&seed: &u64| {
        let Estimate { low, high, .. } = interval(seed);
        (low..=high).contains(&truth)
    };
    let share = (0..SEEDS).into_par_iter().filter(covers).count() as f64 / SEEDS as f64;
    println!("{name}, truly {truth:.3}: {:.1}%", 100.0 * share);
    assert!(expected.contains(&share), "{name}: {share} at {truth}");
}

#[test]
fn of_the_difficulty() {
    let unequal = Course {
        hazards: vec![0.2; 10],
        frailties: [0.7, 1.3],
    };
    for course in [
        Course::plain(&[0.02]),
        Course::plain(&[0.1, 1.5, 0.0]),
        Course::plain(&[0.5; 24]),
        unequal,
    ] {
        check("difficulty", course.difficulty(), EXACT, |seed| {
            estimate(
                &course.read(sampling(2048, Curves::Off), seed),
                "difficulty",
            )
        });
    }
}

#[test]
fn of_the_deaths_and_of_a_change() {
    let (old, new) = (Course::plain(&[0.3; 3]), Course::plain(&[0.4; 3]));
    let read = |course: &Course, name, seed| {
        let mut metric = sampling(512, Curves::Off);
        metric.deaths = true;
        estimate(&course.read(metric, seed), name)
    };
    check("deaths", 0.9f64.exp_m1(), EXACT, |seed| {
        read(&old, "deaths", seed)
    });
    check("change", 0.3, AT_LEAST, |seed| {
        read(&new, "difficulty", seed).minus(&read(&old, "difficulty", seed))
    });
}

#[test]
fn of_the_mix_of_skills() {
    let course = Course::plain(&[0.4; 3]);
    let harm = |skill: Skill| (skill.errors().timing / Skill::Regular.errors().timing).powi(2);
    let rates = Skill::ALL.map(|skill| (-1.2 * harm(skill)).exp());
    let mut metric = sampling(512, Curves::Off);
    metric.all_skills = true;
    check(
        "mixed clear rate",
        rates.iter().sum::<f64>() / 3.0,
        EXACT,
        |seed| estimate(&course.read(metric, seed), "clear_rate.mixed"),
    );
}

#[test]
fn of_the_tolerances() {
    let timing = Skill::Regular.errors().timing;
    for total in [0.1, 1.0, 9.0] {
        let (course, multiple) = (Course::plain(&[total / 3.0; 3]), (LN_2 / total).sqrt());
        check("coarse tolerance", timing * multiple, AT_LEAST, |seed| {
            estimate(
                &course.read(sampling(32, Curves::Coarse), seed),
                "tolerance.timing",
            )
        });
        let metric = Tolerances {
            reference: Skill::Regular.errors(),
            curves: Curves::Off,
            ..Tolerances::default()
        };
        check("tolerance of all errors", multiple, AT_LEAST, |seed| {
            estimate(&measure(&metric, &course, seed).unwrap(), Tolerances::ALL)
        });
    }
}

/// Intruders with these chances of success, who fill half of the niches.
struct Gang(Vec<f64>);

impl Population for Gang {
    fn time_unit(&self) -> &'static str {
        "ms"
    }

    fn members(&self) -> usize {
        self.0.len()
    }

    fn niches(&self) -> usize {
        2 * self.0.len()
    }

    fn block(&self, trial: Trial) -> Result<Tally, RunError> {
        let luck = trial.stream.purpose("gang").number(trial.member as u64);
        let fate = |episode| match luck.number(episode).share() < self.0[trial.member] {
            true => Fate::Survived,
            false => Fate::Failed {
                cell: [0, 0],
                cause: String::new(),
            },
        };
        let mut splitter = Splitter::new(trial.stream);
        splitter.settle((0..BLOCK as u64).map(fate));
        Ok(splitter.tally)
    }

    fn trace(&self, _: Trial) -> Result<Trace, RunError> {
        let mut trace = Trace::default();
        trace.push(0.0, [0.0; 2]);
        Ok(trace)
    }
}

/// The winner among many that are alike has been lucky, which must not count.
#[test]
fn of_the_best_of_many_intruders_and_of_their_mean() {
    let read = |metric: &dyn Metric, name, gang: &Gang, seed| {
        estimate(&measure(metric, gang, seed).unwrap(), name)
    };
    let (alike, unlike) = (Gang(vec![0.3; 40]), Gang([0.05, 0.2, 0.35, 0.6].repeat(10)));
    for (gang, best) in [(alike, 0.3), (unlike, 0.6)] {
        check("vulnerability", best, EXACT, |seed| {
            read(
                &Vulnerability(Errors::NONE),
                Vulnerability::NAME,
                &gang,
                seed,
            )
        });
        check("openness", 0.15, AT_LEAST, |seed| {
            read(&Openness(Errors::NONE), Openness::NAME, &gang, seed)
        });
    }
}

/// Each of ten people meets 30 probes. They miss from none to 40% of them, and take from 0.4 to
/// 1.2 s for the others on average.
#[test]
fn of_a_secondary_task_of_people_who_differ() {
    let play = |person: Stream| {
        let [missing, slowness] = ["missing", "slowness"].map(|of| person.purpose(of).share());
        let mut trace = Trace::default();
        for probe in 0..30 {
            let (start, luck) = (5.0 * probe as f32, person.number(probe));
            trace.push(start, [0.0; 2]);
            trace.note("probe");
            if luck.share() > 0.4 * missing {
                let time = (0.4 + 0.8 * slowness) * (0.5 + luck.purpose("time").share());
                trace.push(start + time as f32, [0.0; 2]);
                trace.note("response");
            }
        }
        trace.push(150.0, [0.0; 2]);
        let name = String::new();
        Play { name, trace }
    };
    for (name, truth) in [("misses", 0.2), ("reaction_time", 0.8)] {
        check(name, truth, EXACT, |seed| {
            let people = (0..10).map(|person| play(Stream::new(seed).number(person)));
            let found = Experience::default().read(&mut Vec::from_iter(people), None);
            estimate(&found.unwrap().readings, name)
        });
    }
}

/// The one feature tells the answer, but each of 15 people says the opposite up to 40% of the time.
#[test]
fn of_a_predictor_s_accuracy() {
    let growth = Growth {
        trees: 3,
        leaf: 1,
        draws: 1.0,
        balanced: false,
    };
    let people: Vec<_> = (0..15 * 26).map(|row| row / 26).collect();
    check("accuracy", 0.8, EXACT, |seed| {
        let example = |(row, &person): (u64, &u64)| {
            let luck = Stream::new(seed).number(person);
            let is_opposite = luck.number(row).share() < 0.4 * luck.share();
            Example {
                features: vec![(row % 2) as f32],
                yes: (row % 2 == 1) != is_opposite,
            }
        };
        let examples: Vec<_> = (0..).zip(&people).map(example).collect();
        let times = vec![0.0; people.len()];
        let found = evaluate(&examples, &times, &people, growth, Stream::new(seed));
        let score = found.unwrap().forest;
        let [low, high] = score.accuracy_interval;
        let value = Some(score.accuracy);
        Estimate { value, low, high }
    });
}

/// People are the regular player, on levels whose clear rates are spread evenly. The gain is then
/// ln 2 less the mean entropy of such a rate, which is a half.
#[test]
fn of_a_calibration_s_gain() {
    check("calibration's gain", LN_2 - 0.5, EXACT, |seed| {
        let level = |number| {
            let luck = Stream::new(seed).number(number);
            let (rate, attempts) = (luck.share(), 20);
            let clears = (0..attempts).filter(|&attempt| luck.number(attempt).share() < rate);
            Played {
                rates: [rate.powi(2), rate, rate.sqrt()],
                attempts: attempts as f64,
                clears: clears.count() as f64,
            }
        };
        Validation::of(&Vec::from_iter((0..30).map(level)), Stream::new(seed)).gain
    });
}
