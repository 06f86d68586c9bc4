//! The coverage behaviour: tests of a dungeon's model, played in the dungeon itself.

mod tester;

use super::{Diverse, DiverseSuite};
use crate::BlackBox;
use crate::persona::Chart;
use crate::perturb::{Dose, Perturbed};
use seta_core::{Behaviour, Env, Population, RunError, Stream, Tally, Trace, Trial};
use seta_envs::InputError;
use seta_envs::dungeon::{Dungeon, Layout, Quest};
use seta_envs::statechart::{Machine, Model};
use std::sync::Arc;
use tester::Tester;

#[derive(Clone, Copy, Debug)]
pub struct Coverage(pub Diverse);

/// One member for each test. The suite's edges are the layout's passages.
pub struct Testers {
    pub layout: Arc<Layout>,
    pub suite: DiverseSuite,
    dungeon: Dungeon,
    chart: Chart,
}

/// A test, as it turned out.
pub struct Played {
    pub trace: Trace,
    /// Those that the player really took, in order.
    pub passages: Vec<usize>,
}

impl Coverage {
    /// A state is a zone with a set of open doors.
    pub const STATES: usize = 200_000;

    pub fn new(tests: usize, seed: u64) -> Self {
        Self(Diverse {
            tests,
            states: Self::STATES,
            stream: Stream::new(seed).purpose("coverage"),
        })
    }

    fn testers(&self, dungeon: &Dungeon) -> Result<Testers, InputError> {
        let layout = dungeon.layout()?;
        let model = Model::from_toml("the dungeon's model", &layout.model("dungeon"))?;
        let mut machine = Machine::new(model.into())?;
        let is_goal = |zone: usize| layout.zones[zone].holds.goal;
        Ok(Testers {
            suite: self.0.suite(&mut machine, is_goal)?,
            layout: layout.into(),
            dungeon: dungeon.clone(),
            chart: Chart::whole(dungeon),
        })
    }
}

impl Behaviour<Dungeon> for Coverage {
    type Population = Testers;

    fn populate(&self, dungeon: &Dungeon) -> Result<Testers, RunError> {
        (self.testers(dungeon)).map_err(|why| RunError(why.to_string()))
    }
}

impl Testers {
    pub fn play(&self, trial: Trial) -> Result<Played, RunError> {
        let (world, tester, dose) = self.ready(trial)?;
        let mut agent = Perturbed::new(tester, world.action_space(), dose, trial.stream);
        let (mut zone, mut passages) = (self.layout.start, Vec::new());
        let mut before = vec![zone];
        let trace = self.dungeon.record_watched(&mut agent, |quest| {
            // A player enters a zone by touching it, or by leaving the one that it shared it with.
            let now: Vec<_> = self.layout.zones_under(quest.place).collect();
            let touched = now.iter().find(|own| !before.contains(own));
            if let Some(&next) = touched.or(now.first().filter(|_| !now.contains(&zone))) {
                passages.extend(self.layout.passage(zone, next));
                zone = next;
            }
            before = now;
        });
        Ok(Played { trace, passages })
    }

    fn ready(&self, trial: Trial) -> Result<(Quest, Tester, Dose), RunError> {
        let missing = || RunError(format!("the suite has no test {}", trial.member + 1));
        let test = self.suite.tests.get(trial.member).ok_or_else(missing)?;
        let world = Quest::new(&self.dungeon);
        let dose = Dose::new(trial.errors, world.tick_ms())?;
        let tester = Tester::new(self.layout.clone(), self.chart.clone(), test, &dose);
        Ok((world, tester, dose))
    }
}

impl Population for Testers {
    fn time_unit(&self) -> &'static str {
        "ms"
    }

    fn members(&self) -> usize {
        self.suite.tests.len()
    }

    fn block(&self, trial: Trial) -> Result<Tally, RunError> {
        let (world, tester, _) = self.ready(trial)?;
        BlackBox(vec![tester]).populate(&world)?.block(trial)
    }

    fn trace(&self, trial: Trial) -> Result<Trace, RunError> {
        Ok(self.play(trial)?.trace)
    }
}
