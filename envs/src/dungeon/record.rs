//! The trace of a play, with the signals that Flower Hunter records of people.

use super::picture::{ENEMY, foot};
use super::space::{Area, Point};
use super::{Dungeon, Keys, OBSERVED, Quest, TICKS_A_SECOND, Tile};
use seta_core::{Action, Agent, Env, Trace};

const TICKS_A_ROW: u32 = 3;

/// In the order of Flower Hunter's files.
pub const SIGNALS: [&str; 20] = [
    "enemy_distance",
    "food_distance",
    "coin_distance",
    "enemy_count",
    "food_count",
    "coin_count",
    "enemy_value",
    "food_value",
    "coin_value",
    "enemy_weight",
    "food_weight",
    "coin_weight",
    "enemy_unseen",
    "food_unseen",
    "coin_unseen",
    "goal_distance",
    "health",
    "coins",
    "kills",
    "damage",
];

impl Dungeon {
    /// Lets an agent play from the start to an ending.
    pub fn record(&self, agent: &mut impl Agent) -> Trace {
        self.record_watched(agent, |_| {})
    }

    /// The same, and shows `watch` the play after each tick.
    pub fn record_watched(&self, agent: &mut impl Agent, mut watch: impl FnMut(&Quest)) -> Trace {
        let mut quest = Quest::new(self);
        let mut recorder = Recorder::default();
        let mut observation = vec![0.0; OBSERVED];
        recorder.row(&mut quest, Keys::default());
        loop {
            quest.observe(&mut observation);
            let action = agent.act(&observation);
            quest.step(&action);
            watch(&quest);
            recorder.events.append(&mut quest.events);
            if let Action::Discrete(number) = action
                && (quest.tick.is_multiple_of(TICKS_A_ROW) || quest.ending.is_some())
            {
                recorder.row(&mut quest, Keys::of(number));
            }
            if let Some(ending) = &quest.ending {
                recorder.trace.note(ending.name());
                return recorder.trace;
            }
        }
    }
}

#[derive(Default)]
struct Recorder {
    trace: Trace,
    /// Since the latest row.
    events: Vec<&'static str>,
    /// The ticks at which an enemy, food and a coin were last in view.
    seen: [u32; 3],
    /// The distance at which the goal was last seen.
    goal: Option<f32>,
}

impl Recorder {
    fn row(&mut self, quest: &mut Quest, keys: Keys) {
        let time = quest.tick as f32 / TICKS_A_SECOND as f32;
        self.trace.push(time, quest.position());
        let pressed = [
            ("left", keys.way[0] < 0),
            ("right", keys.way[0] > 0),
            ("up", keys.way[1] < 0),
            ("down", keys.way[1] > 0),
            ("attack", self.events.contains(&"attack")),
        ];
        for (name, down) in pressed {
            let column = self.trace.actions.entry(name.to_owned()).or_default();
            column.push(down.into());
        }

        let enemies = self.enemies(quest);
        let [food, coins, goals] = things(quest);
        if !goals.is_empty() && self.goal.replace(nearest(&goals)).is_none() {
            self.events.push("goal");
        }
        for (kind, distances) in [enemies, food, coins].iter().enumerate() {
            if !distances.is_empty() {
                self.seen[kind] = quest.tick;
            }
            // Each thing has the value 1.
            let count = distances.len() as f32;
            let weight = distances.iter().fold(0.0, |sum, d| sum + 10.0 / d.max(1.0));
            let unseen = ((quest.tick - self.seen[kind]) / TICKS_A_SECOND) as f32;
            let values = [nearest(distances), count, count, weight, unseen];
            for (name, value) in SIGNALS[kind..].iter().step_by(3).zip(values) {
                self.trace.set(name, value);
            }
        }
        let own = [
            self.goal.unwrap_or(f32::INFINITY),
            quest.health as f32,
            quest.coins as f32,
            quest.kills as f32,
            quest.damage as f32,
        ];
        for (name, value) in SIGNALS[15..].iter().zip(own) {
            self.trace.set(name, value);
        }
        for event in self.events.drain(..) {
            self.trace.note(event);
        }
    }

    /// Records those in view, and gives their distances.
    fn enemies(&mut self, quest: &mut Quest) -> Vec<f32> {
        let mut distances = Vec::new();
        for enemy in &mut quest.enemies {
            let area = enemy.area();
            let in_view = area.meets(Area::view(quest.place));
            if in_view && !enemy.in_view {
                self.events.push("enemy");
            }
            enemy.in_view = in_view;
            if in_view {
                distances.push(distance(quest.place, area.corner));
                let (actors, [x, y]) = (&mut self.trace.actors, foot(area.corner));
                actors.row.push(self.trace.time.len() as u32 - 1);
                actors.look.push(ENEMY);
                actors.x.push(x);
                actors.y.push(y);
            }
        }
        distances
    }
}

/// The distances of the food, the coins and the goals in view.
fn things(quest: &Quest) -> [Vec<f32>; 3] {
    let view = Area::view(quest.place);
    let mut distances = [const { Vec::new() }; 3];
    for cell in view.cells_near() {
        let tile = quest.map.tile(cell);
        let kind = [Tile::Food, Tile::Coin, Tile::Goal]
            .iter()
            .position(|&kind| kind == tile);
        if let Some(kind) = kind
            && tile.area(cell).meets(view)
        {
            distances[kind].push(distance(quest.place, tile.area(cell).corner));
        }
    }
    distances
}

fn distance(from: Point, to: Point) -> f32 {
    (((to[0] - from[0]).pow(2) + (to[1] - from[1]).pow(2)) as f32).sqrt()
}

fn nearest(distances: &[f32]) -> f32 {
    distances.iter().copied().fold(f32::INFINITY, f32::min)
}
