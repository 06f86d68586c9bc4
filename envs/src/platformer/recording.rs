//! Recorded inputs, as CSV.

use super::Stage;
use super::sim::hero::load_hero;
use super::sim::layout::*;
use crate::{InputError, Row, Sheet};
use serde::Serialize;

/// Reads the columns `frame`, `left`, `right`, `down`, `speed` and `jump`, and `up` and `dash` if
/// they are there, in any order and among others. Gives the buttons of each frame from 1 on: frame
/// 0 is the start, and takes no input.
pub fn parse_inputs(file: &str, text: &str) -> Result<Vec<i32>, InputError> {
    let sheet = Sheet::parse(file, text, &["frame"], "frame,left,right,down,speed,jump")?;
    let frame_column = sheet.need(&["frame"])?;
    let buttons = Buttons::of(&sheet, &button::NAMES[..button::BASIC])?;
    let mut inputs = Vec::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        let (held, next) = (buttons.held(&sheet, row)?, inputs.len() + 1);
        match sheet.number(row, frame_column) {
            Ok(0.0) if index == 0 => {}
            Ok(number) if number == next as f64 => inputs.push(held),
            _ => {
                let frame = row.text(frame_column);
                let message = format!("frame is {frame:?}, but frame {next} comes next");
                return Err(sheet.fault(row, frame_column, message));
            }
        }
    }
    Ok(inputs)
}

/// The column of each button, by bit.
pub(super) struct Buttons([Option<usize>; button::NAMES.len()]);

impl Buttons {
    pub fn of(sheet: &Sheet, needed: &[&str]) -> Result<Self, InputError> {
        for name in needed {
            sheet.need(&[name])?;
        }
        Ok(Self(button::NAMES.map(|name| sheet.column(&[name]))))
    }

    pub fn held(&self, sheet: &Sheet, row: &Row) -> Result<i32, InputError> {
        let columns = (0..)
            .zip(self.0)
            .filter_map(|(index, column)| Some((index, column?)));
        columns
            .map(|(index, column)| Ok(i32::from(sheet.flag(row, column)?) << index))
            .sum()
    }
}

/// The player after one frame, in the pixels of the physics.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Frame {
    pub frame: usize,
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    pub on_ground: u8,
    /// 0 small, 1 large, 2 with fire.
    pub size: i32,
    pub coins: i32,
    /// `running`, `clear`, or the cause of failure.
    pub status: String,
    /// The buttons that led here, so that the output can be played again.
    pub left: i32,
    pub right: i32,
    pub down: i32,
    pub speed: i32,
    pub jump: i32,
    pub up: i32,
    pub dash: i32,
}

impl Stage {
    /// Plays `inputs` until they or the episode end.
    pub fn frames(&self, inputs: &[i32]) -> Vec<Frame> {
        let pixels = |length: i32| {
            let exact = f64::from(length) / f64::from(TILE) * self.physics.tile;
            (exact * 1e4).round() / 1e4
        };
        let mut frames = Vec::new();
        self.play(inputs, |frame, held, state| {
            let hero = load_hero(&self.rules, state);
            let ending = self.ending(state[at::STATUS]);
            frames.push(Frame {
                frame,
                x: pixels(hero.body.x),
                y: pixels(hero.body.y),
                vx: pixels(hero.vx),
                vy: pixels(hero.vy),
                on_ground: hero.ground.into(),
                size: state[at::SIZE],
                coins: state[at::COINS],
                status: ending.as_ref().map_or("running", |e| e.name()).to_owned(),
                left: bit(held & button::LEFT != 0),
                right: bit(held & button::RIGHT != 0),
                down: bit(held & button::DOWN != 0),
                speed: bit(held & button::SPEED != 0),
                jump: bit(held & button::JUMP != 0),
                up: bit(held & button::UP != 0),
                dash: bit(held & button::DASH != 0),
            });
        });
        frames
    }
}
