//! The agent that turns a test of the model into keys.

use crate::persona::{Body, Chart};
use crate::perturb::Dose;
use seta_core::{Action, Agent};
use seta_envs::dungeon::{Holds, Keys, Layout, Point, Sight};
use std::sync::Arc;

/// The ticks from one swing to the next, which are those of quick people.
const RHYTHM: u32 = 4;

/// It knows the map, and walks from the middle of one zone to that of the next without entering a
/// third. It fights what comes near, and goes out of its way for nothing.
#[derive(Clone, Debug)]
pub(super) struct Tester {
    layout: Arc<Layout>,
    chart: Chart,
    body: Body,
    /// The passages still to take, the present one last.
    passages: Vec<[usize; 2]>,
    /// It has seen itself in the zone that it is going to, and so has pressed any button there.
    has_entered: bool,
    /// A bit for each button that it has seen itself on.
    pressed: u16,
}

impl Tester {
    pub fn new(layout: Arc<Layout>, chart: Chart, test: &[usize], dose: &Dose) -> Self {
        let mut body = Body::default();
        body.get_used_to(dose);
        let passages = test.iter().rev().map(|&edge| layout.passages[edge]);
        Self {
            passages: passages.collect(),
            layout,
            chart,
            body,
            has_entered: false,
            pressed: 0,
        }
    }

    fn travel(&mut self) -> Keys {
        let here = self.chart.spot(self.body.place);
        if let Some(&[_, to]) = self.passages.last()
            && self.has_entered
            && here == self.middle(to)
        {
            self.passages.pop();
            self.has_entered = false;
            self.body.way.clear();
        }
        if (self.body.needs_a_way(&self.chart) || self.body.way.is_empty())
            && let Some(&passage) = self.passages.last()
        {
            self.find_way(here, passage);
        }
        self.body.stride(&self.chart)
    }

    fn find_way(&mut self, here: usize, [from, to]: [usize; 2]) {
        let (layout, target) = (&self.layout, self.middle(to));
        let allowed = [Some(from), Some(to)];
        (self.chart).survey(here, |spot| allowed.contains(&layout.zone_of(spot)));
        if self.chart.cost(target).is_none() {
            // A fight or an error has carried it off. It returns by any open way but the goal.
            let is_safe = |zone: usize| {
                let Holds { doors, goal, .. } = layout.zones[zone].holds;
                zone == to || !goal && doors & !self.pressed == 0
            };
            let is_allowed = |spot: Point| layout.zone_of(spot).is_some_and(is_safe);
            self.chart.survey(here, is_allowed);
        }
        let target = self.chart.cost(target).map_or(here, |_| target);
        self.chart.way_to(target, &mut self.body.way);
    }

    fn middle(&self, zone: usize) -> usize {
        self.chart.index(self.layout.zones[zone].middle)
    }
}

impl Agent for Tester {
    fn act(&mut self, observation: &[f32]) -> Action {
        let sight = Sight(observation);
        for zone in self.layout.zones_under(sight.place()) {
            self.has_entered |= self.passages.last().is_some_and(|&[_, to]| to == zone);
            self.pressed |= self.layout.zones[zone].holds.buttons;
        }
        self.body.foresee(sight, &self.chart);
        let keys = (self.body.fight(sight, RHYTHM)).unwrap_or_else(|| self.travel());
        Action::Discrete(self.body.press(keys).number().into())
    }
}
