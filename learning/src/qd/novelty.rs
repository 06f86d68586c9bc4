//! The reward of the diversity gradient.

use seta_agents::qd::Lesson;

/// As in QD-PG, novelty is the mean distance to the five nearest places that are remembered.
const NEIGHBOURS: usize = 5;
const PLACES: usize = 128;
/// One choice in so many is remembered. A prime does not fall in step with episodes of one length.
const EVERY: usize = 61;
/// Brings the sum over an episode to about that of a reward for quality.
const SCALE: f32 = 0.1;

/// A sample of the places that were visited last, the newest first. Unlike an archive it keeps
/// repeats, which are what makes a place common.
#[derive(Default)]
pub(super) struct Novelty(Vec<[f32; 2]>);

impl Novelty {
    /// Remembers these lessons in place of the oldest, and replaces each of their rewards.
    pub fn reward(&mut self, lessons: &mut [Lesson]) {
        let choices = lessons.iter().flat_map(|lesson| &lesson.choices);
        let places = choices.step_by(EVERY).map(|choice| choice.place);
        self.0.splice(..0, places);
        self.0.truncate(PLACES);
        let (near, mut squares) = (NEIGHBOURS.min(self.0.len()), Vec::new());
        for choice in lessons.iter_mut().flat_map(|lesson| &mut lesson.choices) {
            let [x, y] = choice.place;
            squares.clear();
            squares.extend(
                self.0
                    .iter()
                    .map(|[u, v]| (u - x) * (u - x) + (v - y) * (v - y)),
            );
            squares.select_nth_unstable_by(near - 1, f32::total_cmp);
            let distances = squares[..near].iter().map(|square| square.sqrt());
            choice.reward = SCALE * distances.sum::<f32>() / near as f32;
        }
    }
}
