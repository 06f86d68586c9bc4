//! Recorded inputs, as CSV.

use super::Stage;
use super::sim::hero::load_hero;
use super::sim::layout::*;
use crate::InputError;
use serde::Serialize;

/// Reads the columns `frame`, `left`, `right`, `down`, `speed` and `jump`, in any order and among
/// others. Gives the buttons of each frame from 1 on: frame 0 is the start, and takes no input.
pub fn parse_inputs(file: &str, text: &str) -> Result<Vec<i32>, InputError> {
    let fault = |line: usize, column: usize, message: String| {
        InputError::new(file, message).at(line + 1, column + 1)
    };
    let header = text.lines().enumerate().find_map(|(index, line)| {
        let separator = [b',', b';', b'\t', b'|'].into_iter().find(|&separator| {
            let names = reader(line, separator)
                .records()
                .next()
                .and_then(Result::ok);
            names.is_some_and(|names| column(&names, "frame").is_some() && names.len() > 1)
        })?;
        Some((index, separator))
    });
    let Some((skipped, separator)) = header else {
        let message = "no header; it must name frame,left,right,down,speed,jump".to_owned();
        return Err(fault(0, 0, message));
    };
    let table = text.splitn(skipped + 1, '\n').last().unwrap_or_default();
    let mut rows = reader(table, separator).into_records().flatten();
    let names = rows.next().unwrap_or_default();
    let find = |name: &str| {
        let missing = || fault(skipped, 0, format!("the header has no column {name:?}"));
        column(&names, name).ok_or_else(missing)
    };
    let frame_column = find("frame")?;
    let button_columns = button::NAMES.map(find).into_iter();
    let button_columns = button_columns.collect::<Result<Vec<_>, _>>()?;

    let mut inputs = Vec::new();
    let mut first = true;
    for row in rows.filter(|row| row.iter().any(|field| !field.is_empty())) {
        let line = skipped + row.position().map_or(1, |p| p.line() as usize) - 1;
        let field = |column: usize| row.get(column).unwrap_or_default();
        let mut held = 0;
        for (index, &column) in button_columns.iter().enumerate() {
            let pressed = parse_button(field(column)).ok_or_else(|| {
                let (name, value) = (button::NAMES[index], field(column));
                fault(
                    line,
                    column,
                    format!("{name} is {value:?}; it must be 0 or 1"),
                )
            })?;
            held |= i32::from(pressed) << index;
        }
        let (frame, next) = (field(frame_column), inputs.len() + 1);
        match frame.parse::<f64>() {
            Ok(0.0) if first => {}
            Ok(number) if number == next as f64 => inputs.push(held),
            _ => {
                let message = format!("frame is {frame:?}, but frame {next} comes next");
                return Err(fault(line, frame_column, message));
            }
        }
        first = false;
    }
    Ok(inputs)
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
}

fn column(names: &csv::StringRecord, name: &str) -> Option<usize> {
    names.iter().position(|n| n.eq_ignore_ascii_case(name))
}

fn parse_button(field: &str) -> Option<bool> {
    match field.parse::<f64>() {
        Ok(0.0) => Some(false),
        Ok(1.0) => Some(true),
        _ => field.to_lowercase().parse().ok(),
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
            });
        });
        frames
    }
}
