//! The genetic agent: it charts what it sees, walks to what it wants, and fights what comes near.

use super::wants::Wants;
use super::{Body, Chart, Persona};
use crate::perturb::Dose;
use seta_core::{Action, Agent, Stream};
use seta_envs::dungeon::{Dungeon, Keys, Point, Sight, TICKS_A_SECOND, TILE, WINDOW};

/// It thinks again after so many ticks, even with no news.
const PATIENCE: u32 = 24;
/// It adds to its chart once in the ticks that it takes to cross a cell.
const GLANCE: u32 = 4;

/// A persona in one play. Of the dungeon it knows only the size and what it has observed.
#[derive(Clone, Debug)]
pub struct Mind {
    wants: Wants,
    chart: Chart,
    /// Where it last saw each enemy.
    enemies: Vec<Point>,
    body: Body,
    /// The tick of its first move. People take about a second to look around.
    start: u32,
    next_thought: u32,
}

impl Mind {
    pub fn new(persona: &Persona, dungeon: &Dungeon) -> Self {
        Self {
            wants: Wants::of(persona),
            chart: Chart::new(dungeon.size()),
            enemies: Vec::new(),
            body: Body::default(),
            start: TICKS_A_SECOND,
            next_thought: 0,
        }
    }

    /// It allows for its mean lateness in its own moves.
    pub fn used_to(mut self, dose: &Dose) -> Self {
        self.body.get_used_to(dose);
        self
    }

    /// With its own start, from half a second to one and a half, and a heading up to 18° off.
    pub fn varied(mut self, stream: Stream) -> Self {
        let luck = |purpose: &str| stream.purpose(purpose).share() as f32 - 0.5;
        self.start = ((1.0 + luck("start")) * TICKS_A_SECOND as f32) as u32;
        self.wants.heading += luck("heading") / 10.0;
        self
    }

    pub(super) fn decide(&mut self, sight: Sight) -> Keys {
        if self.body.tick.is_multiple_of(GLANCE) && self.chart.absorb(sight) {
            self.next_thought = 0;
        }
        self.body.foresee(sight, &self.chart);
        let keys = if self.body.tick <= self.start {
            Keys::default()
        } else if let Some(rhythm) = self.wants.rhythm()
            && let Some(keys) = self.body.fight(sight, rhythm)
        {
            self.next_thought = 0;
            keys
        } else {
            if self.body.needs_a_way(&self.chart) || self.body.tick >= self.next_thought {
                self.think(sight, self.chart.spot(self.body.place));
            }
            self.body.stride(&self.chart)
        };
        self.body.press(keys)
    }

    fn think(&mut self, sight: Sight, here: usize) {
        // It keeps in mind those out of view, or it would turn back and forth at the view's edge.
        let (eye, reach) = (sight.place(), WINDOW as i32 / 2 * TILE);
        let unseen = |at: &Point| (0..2).any(|axis| (at[axis] - eye[axis]).abs() > reach);
        self.enemies.retain(unseen);
        for enemy in sight.enemies() {
            if !self.enemies.contains(&enemy) {
                self.enemies.push(enemy);
            }
        }
        self.chart.survey(here, |_| true);
        let target = self
            .wants
            .target(&self.chart, &self.enemies, sight.health());
        self.chart
            .way_to(target.unwrap_or(here), &mut self.body.way);
        // With nowhere to go, only news can change its mind.
        self.next_thought = target.map_or(u32::MAX, |_| self.body.tick + PATIENCE);
    }
}

impl Agent for Mind {
    fn act(&mut self, observation: &[f32]) -> Action {
        Action::Discrete(self.decide(Sight(observation)).number().into())
    }
}
