//! What an edit did to a level's difficulty, and where.

use serde::Serialize;
use seta_core::{Estimate, Picture, Record, Value};
use std::collections::BTreeMap;

/// Changed tiles this near each other are one edit, and failures this near are at one place.
const NEAR: u32 = 4;
const MOST_PLACES: usize = 5;
/// A place is told of if it has this share of the larger difficulty.
const LEAST_SHARE: f64 = 0.02;
/// Many places are looked at, so each needs three deviations, not the usual two.
const STRICTER: f64 = 1.5;

/// Places are those of the level after the edit.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Comparison {
    /// Of the difficulty; `None` unless both have one.
    pub change: Option<Estimate>,
    pub beyond_noise: bool,
    pub edits: Vec<Edit>,
    /// The largest change first.
    pub places: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Edit {
    /// The first and the last column, and row.
    pub x: [u32; 2],
    pub y: [u32; 2],
    /// Such as `2 ground became empty`.
    pub what: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Place {
    pub x: u32,
    pub y: u32,
    pub cause: String,
    /// Of the part of the difficulty that lies here.
    pub change: f64,
    pub beyond_noise: bool,
}

/// How the cells of the old picture lie in the new. Columns that were added or removed shift those
/// to their right; rows are taken to be added at the top.
struct Alignment {
    /// The first column of the old picture that is shifted.
    from: i64,
    shift: [i64; 2],
}

impl Comparison {
    pub fn of(before: &Record, after: &Record) -> Self {
        let pictures = before.picture.as_ref().zip(after.picture.as_ref());
        let alignment = pictures.map_or(
            Alignment {
                from: 0,
                shift: [0; 2],
            },
            |(old, new)| Alignment::of(old, new),
        );
        let difficulties = before
            .estimate("difficulty")
            .zip(after.estimate("difficulty"));
        let change = difficulties.map(|(old, new)| new.minus(&old));
        Self {
            change,
            beyond_noise: change.map_or(before.status != after.status, |change| {
                change.is_beyond_noise()
            }),
            edits: pictures.map_or_else(Vec::new, |(old, new)| alignment.edits(old, new)),
            places: difficulties.map_or_else(Vec::new, |_| places(before, after, &alignment)),
        }
    }
}

fn name_at(picture: &Picture, x: i64, y: i64) -> &str {
    let inside = (0..picture.width.into()).contains(&x) && (0..picture.height.into()).contains(&y);
    let cell = inside.then(|| picture.cells[(y * i64::from(picture.width) + x) as usize]);
    cell.and_then(|cell| picture.looks.get(usize::from(cell)))
        .map_or("empty", |look| &look.name)
}

impl Alignment {
    /// The shift begins where that leaves the fewest columns changed.
    fn of(old: &Picture, new: &Picture) -> Self {
        let shift = [
            i64::from(new.width) - i64::from(old.width),
            i64::from(new.height) - i64::from(old.height),
        ];
        let differs = |x: i64, dx: i64| {
            i64::from(
                (0..old.height.into())
                    .any(|y| name_at(old, x, y) != name_at(new, x + dx, y + shift[1])),
            )
        };
        let (mut balance, mut best) = (0, (0, 0));
        for x in 0..i64::from(old.width.min(new.width)) {
            balance += differs(x, 0) - differs(x - shift[0].min(0), shift[0]);
            best = best.min((balance, -x - 1));
        }
        Self {
            from: -best.1,
            shift,
        }
    }

    /// A removed cell goes to where the gap closed.
    fn moved(&self, x: u32, y: u32) -> [u32; 2] {
        let x = i64::from(x);
        let x = if x < self.from {
            x
        } else {
            (x + self.shift[0]).max(self.from)
        };
        [x as u32, (i64::from(y) + self.shift[1]).max(0) as u32]
    }

    fn edits(&self, old: &Picture, new: &Picture) -> Vec<Edit> {
        let mut edits = Vec::new();
        let added = self.from..self.from + self.shift[0];
        if self.shift[0] != 0 {
            let (count, verb) = (
                self.shift[0].abs(),
                if added.is_empty() { "removed" } else { "added" },
            );
            edits.push(Edit {
                x: [self.from, (added.end - 1).max(self.from)].map(|x| x as u32),
                y: [0, new.height - 1],
                what: format!("{count} column{} {verb}", if count == 1 { "" } else { "s" }),
            });
        }
        let mut changed = Vec::new();
        for x in (0..new.width.into()).filter(|x| !added.contains(x)) {
            let was = if x < self.from { x } else { x - self.shift[0] };
            let names = (0..new.height).map(|y| {
                (
                    y,
                    [
                        name_at(old, was, i64::from(y) - self.shift[1]),
                        name_at(new, x, y.into()),
                    ],
                )
            });
            changed.extend(
                names
                    .filter(|(_, [old, new])| old != new)
                    .map(|(y, names)| (x as u32, y, names)),
            );
        }
        for cells in changed.chunk_by(|a, b| b.0 - a.0 <= NEAR) {
            let mut counts = BTreeMap::new();
            cells
                .iter()
                .for_each(|cell| *counts.entry(cell.2).or_insert(0) += 1);
            let said = counts
                .iter()
                .take(4)
                .map(|([old, new], count)| format!("{count} {old} became {new}"));
            let rows = || cells.iter().map(|cell| cell.1);
            edits.push(Edit {
                x: [cells[0].0, cells[cells.len() - 1].0],
                y: [rows().min().unwrap_or(0), rows().max().unwrap_or(0)],
                what: said
                    .chain((counts.len() > 4).then(|| "more".to_owned()))
                    .collect::<Vec<_>>()
                    .join(", "),
            });
        }
        edits.sort_by_key(|edit| edit.x);
        edits
    }
}

/// Failures are rare events, so each has a part of the whole's variance as it has of its value.
fn places(before: &Record, after: &Record, alignment: &Alignment) -> Vec<Place> {
    let mut parts = Vec::new();
    let mut larger: f64 = 0.0;
    for (record, sign) in [(before, -1.0), (after, 1.0)] {
        let whole = record
            .estimate("difficulty")
            .unwrap_or(Estimate::exact(0.0));
        let reach = (2.0 * (whole.least() - whole.low))
            .max((whole.high - whole.low).min(whole.least()))
            / 2.0;
        larger = larger.max(whole.least());
        for reading in &record.readings {
            let Value::HeatMap(map) = &reading.value else {
                continue;
            };
            parts.extend(map.cells.iter().map(|spot| {
                let cell = if sign < 0.0 {
                    alignment.moved(spot.x, spot.y)
                } else {
                    [spot.x, spot.y]
                };
                (
                    cell,
                    spot.cause.as_str(),
                    sign * spot.share * whole.least(),
                    spot.share * reach * reach,
                )
            }));
        }
    }
    parts.sort_by_key(|part| part.0);

    let mut places = Vec::new();
    while places.len() < MOST_PLACES {
        let around = |[x, y]: [u32; 2]| {
            let near = parts[parts.partition_point(|part| part.0[0] + NEAR < x)..].iter();
            near.take_while(move |part| part.0[0] <= x + NEAR)
                .filter(move |part| part.0[1].abs_diff(y) <= 2 * NEAR)
        };
        let net = |cell| around(cell).map(|part| part.2).sum::<f64>();
        let centre = parts
            .iter()
            .map(|part| (part.0, net(part.0)))
            .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let Some((centre, change)) =
            centre.filter(|(_, change)| change.abs() > LEAST_SHARE * larger)
        else {
            break;
        };
        let Some(&([x, y], cause, ..)) =
            around(centre).max_by(|a, b| (a.2 * change).total_cmp(&(b.2 * change)))
        else {
            break;
        };
        let reach = around(centre).map(|part| part.3).sum::<f64>().sqrt();
        let (cause, beyond_noise) = (cause.to_owned(), change.abs() > STRICTER * reach);
        places.push(Place {
            x,
            y,
            cause,
            change,
            beyond_noise,
        });
        parts.retain(|part| {
            part.0[0].abs_diff(centre[0]) > NEAR || part.0[1].abs_diff(centre[1]) > 2 * NEAR
        });
    }
    places
}
