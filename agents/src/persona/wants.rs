//! Where a persona's parameters send it.

use super::Persona;
use super::chart::Chart;
use seta_envs::dungeon::{Point, Tile};
use std::f32::consts::TAU;

/// With a parameter of 100, how many cells it walks for each thing.
const FOR_COIN: f32 = 120.0;
const FOR_FOOD: f32 = 40.0;
const FOR_ENEMY: f32 = 30.0;
/// Anybody goes so far for a button while the goal is out of reach.
const FOR_BUTTON: f32 = 30.0;
/// With `goal` at 100, how many cells it walks to explore one cell further along its heading.
const PULL: f32 = 4.0;
/// A parameter under this share is no wish at all.
const LEAST: f32 = 0.2;

#[derive(Clone, Debug)]
pub(super) struct Wants {
    goal: f32,
    fight: f32,
    coins: f32,
    food: f32,
    /// In turns, clockwise from east.
    pub heading: f32,
}

impl Wants {
    pub fn of(persona: &Persona) -> Self {
        Self {
            goal: persona.goal.share(),
            fight: persona.fight.share(),
            coins: persona.coins.share(),
            food: persona.food.share(),
            heading: persona.explore.share(),
        }
    }

    /// The ticks from one swing to the next, if it fights. Quick people take 3 or 4.
    pub fn rhythm(&self) -> Option<u32> {
        (self.fight >= LEAST).then(|| (3.0 / self.fight).round() as u32)
    }

    /// The spot to go to, on a chart that has just been surveyed.
    pub fn target(&self, chart: &Chart, enemies: &[Point], health: f32) -> Option<usize> {
        let nearest = |kind: Tile| {
            let cells = chart.things.iter().filter(|thing| thing.1 == kind);
            cheapest(chart, cells.flat_map(|thing| chart.spots_on(thing.0)))
        };
        let (goal, button) = (nearest(Tile::Goal), nearest(Tile::Button));
        let enemy = cheapest(chart, enemies.iter().map(|&place| chart.spot(place)));

        let ease = goal.map_or(1.0, |_| 1.0 - self.goal);
        let hunger = 1.0 + 3.0 * (1.0 - health / 100.0);
        let anger = (self.fight - LEAST) / (1.0 - LEAST);
        let offers = [
            (nearest(Tile::Coin), FOR_COIN * self.coins * ease),
            (nearest(Tile::Food), FOR_FOOD * self.food * hunger * ease),
            (enemy, FOR_ENEMY * anger * ease),
            (button.filter(|_| goal.is_none()), FOR_BUTTON),
        ];
        let worthwhile = offers.into_iter().filter_map(|(found, worth)| {
            let (spot, cost) = found?;
            // Of all that is worth the walk, what is near and dear comes first.
            (cost < worth).then_some((spot, cost / worth))
        });
        let chosen = least(worthwhile)
            .or(goal.filter(|_| self.goal >= LEAST))
            .or_else(|| self.unexplored(chart))
            .or(goal)
            .or(button);
        chosen.map(|(spot, _)| spot)
    }

    fn unexplored(&self, chart: &Chart) -> Option<(usize, f32)> {
        let (south, east) = libm::sincosf(TAU * self.heading);
        least(chart.frontier().filter_map(|spot| {
            let [x, y] = chart.cell(spot).map(|at| at as f32);
            let ahead = x * east + y * south;
            Some((spot, chart.cost(spot)? - PULL * self.goal * ahead))
        }))
    }
}

fn cheapest(chart: &Chart, spots: impl Iterator<Item = usize>) -> Option<(usize, f32)> {
    least(spots.filter_map(|spot| Some((spot, chart.cost(spot)?))))
}

fn least(spots: impl Iterator<Item = (usize, f32)>) -> Option<(usize, f32)> {
    spots.min_by(|a, b| a.1.total_cmp(&b.1))
}
