//! The genetic agent: it charts what it sees, walks to what it wants, and fights what comes near.

use super::Persona;
use super::chart::Chart;
use super::wants::Wants;
use crate::perturb::Dose;
use seta_core::{Action, Agent, Stream};
use seta_envs::dungeon::{BODY, Dungeon, Keys, Point, Sight, TICKS_A_SECOND, TILE, WINDOW, walk};
use std::collections::VecDeque;

/// It thinks again after so many ticks, even with no news.
const PATIENCE: u32 = 24;
/// It adds to its chart once in the ticks that it takes to cross a cell.
const GLANCE: u32 = 4;
/// It turns on an enemy across a gap of so many pixels, and then lets it come.
const GUARD: i32 = 35;
/// A straight blade meets an enemy who is less than this far off its line.
const SWEEP: i32 = 18;

/// A persona in one play. Of the dungeon it knows only the size and what it has observed.
#[derive(Clone, Debug)]
pub struct Mind {
    wants: Wants,
    chart: Chart,
    /// Where it last saw each enemy.
    enemies: Vec<Point>,
    /// The spots still to walk, the next one last.
    way: Vec<usize>,
    tick: u32,
    /// The tick of its first move. People take about a second to look around.
    start: u32,
    next_thought: u32,
    next_swing: u32,
    /// Its latest keys, whose effect it cannot see yet.
    pending: VecDeque<Keys>,
    latency: usize,
}

impl Mind {
    pub fn new(persona: &Persona, dungeon: &Dungeon) -> Self {
        Self {
            wants: Wants::of(persona),
            chart: Chart::new(dungeon.size()),
            enemies: Vec::new(),
            way: Vec::new(),
            tick: 0,
            start: TICKS_A_SECOND,
            next_thought: 0,
            next_swing: 0,
            pending: VecDeque::new(),
            latency: 0,
        }
    }

    /// It allows for its mean lateness in its own moves, as people do. Enemies it still sees late.
    pub fn used_to(mut self, dose: &Dose) -> Self {
        self.latency = (dose.lag + (dose.delay + 128) / 256) as usize;
        self
    }

    /// With its own start, from half a second to one and a half, and a heading up to 18° off.
    pub fn varied(mut self, stream: Stream) -> Self {
        let luck = |purpose: &str| stream.purpose(purpose).word() as f32 / u32::MAX as f32 - 0.5;
        self.start = ((1.0 + luck("start")) * TICKS_A_SECOND as f32) as u32;
        self.wants.heading += luck("heading") / 10.0;
        self
    }

    pub(super) fn decide(&mut self, sight: Sight) -> Keys {
        self.tick += 1;
        if self.tick % GLANCE == 1 && self.chart.absorb(sight) {
            self.next_thought = 0;
        }
        let (mut place, mut facing) = (sight.place(), sight.facing());
        for &keys in &self.pending {
            place = walk(place, keys, |cell| self.chart.is_solid(cell));
            if keys.way != [0, 0] {
                facing = keys.way;
            }
        }
        let keys = if self.tick <= self.start {
            Keys::default()
        } else if let Some(keys) = self.fight(sight, place, facing) {
            self.next_thought = 0;
            keys
        } else {
            Keys {
                way: self.travel(sight, place),
                attack: false,
            }
        };
        self.pending.push_back(keys);
        if self.pending.len() > self.latency {
            self.pending.pop_front();
        }
        keys
    }

    fn fight(&mut self, sight: Sight, place: Point, facing: Point) -> Option<Keys> {
        let rhythm = self.wants.rhythm()?;
        let offsets = sight
            .enemies()
            .map(|at| [at[0] - place[0], at[1] - place[1]]);
        let gap = |offset: &Point| offset[0].abs().max(offset[1].abs()) - BODY;
        let offset = offsets.min_by_key(gap).filter(|near| gap(near) <= GUARD)?;
        let towards = offset.map(|by| by.signum() * i32::from(by.abs() >= SWEEP));
        // The sword points where the player last walked, so turning takes a step.
        if towards != facing && towards != [0, 0] {
            return Some(Keys {
                way: towards,
                attack: false,
            });
        }
        let attack = self.tick >= self.next_swing;
        if attack {
            self.next_swing = self.tick + rhythm;
        }
        Some(Keys {
            way: [0, 0],
            attack,
        })
    }

    fn travel(&mut self, sight: Sight, place: Point) -> Point {
        let here = self.chart.spot(place);
        let arrived = self.way.pop_if(|next| *next == here).is_some() && self.way.is_empty();
        let astray =
            (self.way.last()).is_some_and(|next| !self.chart.neighbours(here).contains(next));
        if arrived || astray || self.tick >= self.next_thought {
            self.think(sight, here);
        }
        let from = self.chart.cell(here);
        let to = self.way.last().map_or(from, |&next| self.chart.cell(next));
        // A body that hangs out of its spot would catch on a corner.
        [0, 1].map(|axis| match to[axis] - from[axis] {
            0 => i32::from(place[axis] < from[axis] * TILE),
            step => step,
        })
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
        self.chart.survey(here);
        let target = self
            .wants
            .target(&self.chart, &self.enemies, sight.health());
        self.chart.way_to(target.unwrap_or(here), &mut self.way);
        // With nowhere to go, only news can change its mind.
        self.next_thought = target.map_or(u32::MAX, |_| self.tick + PATIENCE);
    }
}

impl Agent for Mind {
    fn act(&mut self, observation: &[f32]) -> Action {
        Action::Discrete(self.decide(Sight(observation)).number().into())
    }
}
