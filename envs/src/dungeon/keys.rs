//! What a player presses, and Flower Hunter's logs of that.

use super::Point;
use crate::{InputError, read_text};
use std::path::Path;

/// A longer log is refused: about 35 minutes.
const MAX_TICKS: usize = 50_000;

/// The keys of one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    /// -1, 0 or 1 on each axis; right and down are positive.
    pub way: Point,
    pub attack: bool,
}

impl Keys {
    /// How many different ones there are.
    pub const COUNT: u8 = 18;

    /// The action: 1 for right or 2 for left, plus 3 for down or 6 for up, plus 9 for an attack.
    pub fn number(self) -> u8 {
        let [x, y] = self.way.map(|way| way.rem_euclid(3) as u8);
        x + 3 * y + 9 * u8::from(self.attack)
    }

    pub fn of(number: u32) -> Self {
        Self {
            way: [number % 3, number / 3 % 3].map(|code| [0, 1, -1][code as usize]),
            attack: number / 9 % 2 == 1,
        }
    }
}

/// The action of each tick. A line is a tick, such as `[7, 'dd', 'wu', ' ']`: its number, the keys
/// among w, a, s and d that go down or up, and a space for an attack.
pub fn read_log(path: &Path) -> Result<Vec<u8>, InputError> {
    let file = path.display().to_string();
    let (_, text) = read_text(path)?;
    let (mut log, mut latest) = (Vec::new(), None);
    // For each axis, in the order in which they were pressed.
    let mut held = [Vec::new(), Vec::new()];
    for (number, line) in (1..).zip(text.lines()) {
        let fault = |message: String| InputError::new(&file, message).at(number, 1);
        let line = line.trim();
        if line.is_empty() || line == "[]" {
            continue;
        }
        let (tick, events) = split(line)
            .ok_or_else(|| fault("a line of an action log looks like [7, 'dd', ' ']".into()))?;
        if let Some(latest) = latest.replace(tick)
            && u64::from(tick) != u64::from(latest) + 1
        {
            return Err(fault(format!(
                "tick {tick} follows tick {latest}; a log has a line for each tick, in order"
            )));
        }
        if log.len() == MAX_TICKS {
            return Err(fault(format!(
                "the log is over the limit of {MAX_TICKS} ticks"
            )));
        }
        let mut attack = false;
        for event in events {
            if event == " " {
                attack = true;
                continue;
            }
            let (axis, way, down) = press(event).ok_or_else(|| {
                fault(format!(
                    "`{event:.20}` is no key: write w, a, s or d and then d or u, or a space"
                ))
            })?;
            held[axis].retain(|&other| other != way);
            held[axis].extend(down.then_some(way));
        }
        let way = held.each_ref().map(|ways| *ways.last().unwrap_or(&0));
        log.push(Keys { way, attack }.number());
    }
    if log.is_empty() {
        return Err(InputError::new(&file, "the log has no ticks").at(1, 1));
    }
    Ok(log)
}

fn split(line: &str) -> Option<(u32, impl Iterator<Item = &str>)> {
    let mut parts = line.strip_prefix('[')?.strip_suffix(']')?.split(',');
    let tick = parts.next()?.trim().parse().ok()?;
    Some((
        tick,
        parts.map(|part| part.trim().trim_matches(['\'', '"'])),
    ))
}

/// The axis, the way along it, and whether the key goes down.
fn press(event: &str) -> Option<(usize, i32, bool)> {
    let &[key, motion @ (b'd' | b'u')] = event.as_bytes() else {
        return None;
    };
    let (axis, way) = match key {
        b'a' => (0, -1),
        b'd' => (0, 1),
        b'w' => (1, -1),
        b's' => (1, 1),
        _ => return None,
    };
    Some((axis, way, motion == b'd'))
}
