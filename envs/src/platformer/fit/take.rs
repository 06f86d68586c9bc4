//! A recording of buttons and positions, as the steps between its frames.

use crate::platformer::recording::Buttons;
use crate::platformer::sim::hero::direction;
use crate::platformer::sim::layout::button;
use crate::{InputError, Sheet};

/// An engine may note the buttons this many frames before they move the player.
const MOST_LAG: usize = 2;

/// Frames that follow each other without a gap.
#[derive(Clone, Debug)]
pub struct Take {
    frames: Vec<Frame>,
    /// What the file says of the game, if it does: frames a second, then the side of a tile and the
    /// player's width and height.
    pub(super) facts: [Option<f64>; 4],
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    held: i32,
    place: [f64; 2],
    ground: Option<bool>,
}

/// One frame's motion, with y up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub held: i32,
    /// The buttons that went down on it.
    pub pressed: i32,
    pub dx: f64,
    pub rise: f64,
    /// It ends on the ground.
    pub ground: bool,
}

impl Step {
    pub fn way(&self) -> f64 {
        direction(self.held).into()
    }

    pub fn holds(&self, buttons: i32) -> bool {
        self.held & buttons != 0
    }

    pub fn presses(&self, buttons: i32) -> bool {
        self.pressed & buttons != 0
    }
}

impl Take {
    /// Needs the columns `frame`, `left`, `right`, `jump`, `x` and `y`.
    pub fn parse(file: &str, text: &str) -> Result<Vec<Self>, InputError> {
        let sheet = Sheet::parse(file, text, &["frame"], "frame,left,right,jump,x,y")?;
        let buttons = Buttons::of(&sheet, &["left", "right", "jump"])?;
        let (frame, x, y) = (
            sheet.need(&["frame"])?,
            sheet.need(&["x"])?,
            sheet.need(&["y"])?,
        );
        let ground = sheet.column(&["on_ground", "grounded", "on_floor"]);
        let mut facts = [None; 4];
        for (fact, name) in facts
            .iter_mut()
            .zip(["frame_rate", "tile", "width", "height"])
        {
            let given = sheet.rows.first().zip(sheet.column(&[name]));
            *fact = given
                .filter(|&(row, column)| !row.text(column).is_empty())
                .map(|(row, column)| sheet.number(row, column))
                .transpose()?
                .filter(|&n| n > 0.0);
        }
        let (mut takes, mut last): (Vec<Self>, _) = (Vec::new(), f64::NAN);
        for row in &sheet.rows {
            let number = sheet.number(row, frame)?;
            if std::mem::replace(&mut last, number) + 1.0 != number {
                takes.push(Self {
                    frames: Vec::new(),
                    facts,
                });
            }
            let own = Frame {
                held: buttons.held(&sheet, row)?,
                place: [sheet.number(row, x)?, sheet.number(row, y)?],
                ground: ground.map(|column| sheet.flag(row, column)).transpose()?,
            };
            takes
                .last_mut()
                .into_iter()
                .for_each(|take| take.frames.push(own));
        }
        Ok(takes)
    }

    /// `up` is the sign of y's change in a jump.
    fn steps(&self, lag: usize, up: f64) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        for index in lag + 1..self.frames.len() {
            let [before, now] = [index - 1, index].map(|index| self.frames[index]);
            let [was_held, held] = [index - 1, index].map(|index| self.frames[index - lag].held);
            let rise = up * (now.place[1] - before.place[1]);
            // An engine's solver leaves a body at rest a little jitter.
            let jitter = (1e-4 * self.facts[1].unwrap_or(1.0)).max(1e-6 * now.place[1].abs());
            let rise = if rise.abs() < jitter { 0.0 } else { rise };
            let was_rising = steps.last().is_some_and(|last| last.rise > 0.0);
            steps.push(Step {
                held,
                pressed: held & !was_held,
                dx: now.place[0] - before.place[0],
                rise,
                ground: now.ground.unwrap_or(rise == 0.0 && !was_rising),
            });
        }
        steps
    }
}

/// The steps of each take, under the lag and the direction of y by which most presses of jump lift
/// a player who was at rest.
pub(super) fn steps(takes: &[Take]) -> Vec<Vec<Step>> {
    let readings = (0..=MOST_LAG)
        .rev()
        .flat_map(|lag| [(lag, 1.0), (lag, -1.0)]);
    let all = |(lag, up)| {
        takes
            .iter()
            .map(|take| take.steps(lag, up))
            .collect::<Vec<_>>()
    };
    let jumps = |takes: &Vec<Vec<Step>>| {
        let lifts = |pair: &&[Step]| {
            pair[0].rise == 0.0
                && pair[0].ground
                && pair[1].presses(button::JUMP)
                && pair[1].rise > 0.0
        };
        takes
            .iter()
            .flat_map(|steps| steps.windows(2))
            .filter(lifts)
            .count()
    };
    readings.map(all).max_by_key(jumps).unwrap_or_default()
}
