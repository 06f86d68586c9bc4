//! The `.map` files of the Moving AI benchmarks.

use super::material::{Kind, Material};
use crate::patrol::Ground;
use crate::patrol::read::Result;
use crate::patrol::read::files::Link;

pub fn parse(link: &Link, text: &str) -> Result<Ground> {
    let mut lines = (1..).zip(text.trim_end().lines().map(str::trim_end));
    let (mut width, mut height) = (None, None);
    let (top, width, height) = loop {
        let (number, line) = lines.next().unwrap_or((1, "?"));
        let side = |word: &str| {
            let side = word.parse().ok();
            side.filter(|side| (1..=Ground::MAX_SIDE).contains(side))
                .ok_or_else(|| {
                    let message = format!("a side must be from 1 to {} cells", Ground::MAX_SIDE);
                    link.fault(message).at(number, 1)
                })
        };
        let line = line.to_lowercase();
        let words: Vec<_> = line.split_whitespace().take(3).collect();
        match (&words[..], width, height) {
            ([] | ["type", ..], ..) => {}
            (["width", word], ..) => width = Some(side(word)?),
            (["height", word], ..) => height = Some(side(word)?),
            (["map"], Some(width), Some(height)) => break (number, width, height),
            _ => {
                let message = "a .map file starts with the lines `type octile`, `height N`, \
                               `width N` and `map`";
                return Err(link.fault(message).at(number, 1));
            }
        }
    };

    let mut ground = Ground::new(0, 0, 1.0);
    let mut last = top;
    for (number, line) in lines.filter(|(_, line)| !line.is_empty()) {
        let fault = |column, message: String| link.fault(message).at(number, column);
        if ground.height == height {
            return Err(fault(
                1,
                format!("the map has more rows than its `height {height}`"),
            ));
        }
        for (column, letter) in (1..).zip(line.chars()) {
            let kind = match letter {
                '.' | 'G' | 'S' => Kind::Ignore,
                '@' | 'O' | 'T' => Kind::Wall,
                'W' => Kind::Water,
                _ => {
                    let known = ". G S are open, @ O T are wall and W is water";
                    return Err(fault(column, format!("unknown cell {letter:?}; {known}")));
                }
            };
            let terrain = match kind {
                Kind::Wall => Ok(Ground::WALL),
                _ => Material::plain(kind).index(&mut ground),
            };
            (ground.cells).push(terrain.map_err(|message| fault(column, message))?);
        }
        if line.len() != width {
            let message = format!("the row has {} cells, but `width` is {width}", line.len());
            return Err(fault(line.len().min(width) + 1, message));
        }
        ground.height += 1;
        last = number;
    }
    if ground.height < height {
        let rows = ground.height;
        let message = format!("the map ends after {rows} rows, but `height` is {height}");
        return Err(link.fault(message).at(last, 1));
    }
    ground.width = width;
    Ok(ground)
}
