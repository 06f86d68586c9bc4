//! A level as a file draws it, and what turns it into one that can be played.

use super::marks::{self, Marks};
use super::{Cell, Grid, Level, Lift, Meaning, Placed, Tile, Way, locks};
use std::collections::BTreeMap;

/// A cell and what is wrong there.
pub(in crate::platformer) type Fault = (Cell, String);

#[derive(Clone, Debug)]
pub(in crate::platformer) struct Draft {
    pub grid: Grid,
    pub sprites: Vec<Placed>,
    pub lifts: Vec<Lift>,
    /// Cells through which a moving platform runs, where no more is said.
    pub rails: Vec<Cell>,
    pub starts: Vec<Cell>,
    pub exits: Vec<Cell>,
    /// Where a room is entered from its neighbour.
    pub entrance: Option<Cell>,
    /// The exits are the Mario AI Framework's poles.
    pub pole: bool,
    /// Without marks, it starts and ends as in that framework.
    pub framework: bool,
    pub remarks: Remarks,
}

/// Things to tell the user, each with how often it occurs and where first.
#[derive(Clone, Debug, Default)]
pub(in crate::platformer) struct Remarks {
    /// By what is said of them, and then by name.
    entries: BTreeMap<&'static str, BTreeMap<String, (usize, Cell)>>,
    pub sentences: Vec<String>,
}

impl Remarks {
    pub const LACKING: &str = "Seta lacks these mechanics, and left them out";
    pub const UNMAPPED: &str = "Not understood, and left out until seta.toml names them";
    pub const PATHLESS: &str = "a moving platform without a path";
    /// More names are only counted.
    const LISTED: usize = 12;

    pub fn add(&mut self, what: &'static str, name: &str, cell: Cell) {
        let names = self.entries.entry(what).or_default();
        match names.get_mut(name) {
            Some((count, _)) => *count += 1,
            None => drop(names.insert(name.to_owned(), (1, cell))),
        }
    }

    /// Takes in those of a room whose top left is at `corner`.
    pub fn merge(&mut self, other: Self, corner: Cell) {
        for (what, names) in other.entries {
            for (name, (count, [x, y])) in names {
                let first = (0, [x + corner[0], y + corner[1]]);
                let own = self.entries.entry(what).or_default();
                own.entry(name).or_insert(first).0 += count;
            }
        }
        self.sentences.extend(other.sentences);
    }

    fn list(&self, what: &str) -> Vec<String> {
        let names = self.entries.get(what).into_iter().flatten();
        let mut list: Vec<_> = names
            .map(|(name, (count, [x, y]))| match count {
                1 => format!("{name} (at x {x}, y {y})"),
                _ => format!("{name} ({count}, the first at x {x}, y {y})"),
            })
            .collect();
        if list.len() > Self::LISTED {
            let more = list.split_off(Self::LISTED).len();
            list.push(format!("{more} more, which `seta init` lists"));
        }
        list
    }

    fn notes(&self) -> Vec<String> {
        let lists = self.entries.keys();
        let lists = lists.map(|what| format!("{what}: {}.", self.list(what).join(", ")));
        self.sentences.iter().cloned().chain(lists).collect()
    }
}

impl Draft {
    pub fn new(width: usize, height: usize) -> Result<Self, String> {
        let (columns, rows, tiles) = (Level::MAX_COLUMNS, Level::MAX_ROWS, Level::MAX_TILES);
        if width > columns || height > rows || width * height > tiles {
            return Err(format!(
                "it is {width} by {height} tiles, over the limit of {columns} by {rows}, or {tiles} in all; split it"
            ));
        }
        if width == 0 || height == 0 {
            return Err("it is empty".to_owned());
        }
        Ok(Self {
            grid: Grid::new(width, height),
            sprites: Vec::new(),
            lifts: Vec::new(),
            rails: Vec::new(),
            starts: Vec::new(),
            exits: Vec::new(),
            entrance: None,
            pole: false,
            framework: false,
            remarks: Remarks::default(),
        })
    }

    /// Puts a thing of one cell. `name` is what the file calls it.
    pub fn put(&mut self, cell: Cell, meaning: &Meaning, name: &str) {
        match meaning {
            &Meaning::Tile(tile) => self.lay(cell, tile),
            Meaning::Sprite(kind) => self.sprites.push(Placed {
                cell,
                kind: kind.clone(),
                ..Placed::default()
            }),
            Meaning::Start => self.starts.push(cell),
            Meaning::Exit | Meaning::Pole => {
                self.exits.push(cell);
                self.pole |= *meaning == Meaning::Pole;
            }
            Meaning::Lift => self.rails.push(cell),
            Meaning::Lacking(mechanic)
                if mechanic.is_empty() || mechanic.eq_ignore_ascii_case(name) =>
            {
                self.remarks.add(Remarks::LACKING, name, cell)
            }
            Meaning::Lacking(mechanic) => {
                self.remarks
                    .add(Remarks::LACKING, &format!("{mechanic}, as {name}"), cell)
            }
        }
    }

    /// Where layers overlap, what matters most to play stays.
    pub fn lay(&mut self, cell: Cell, tile: Tile) {
        let weight = |tile: Tile| match tile {
            Tile::Empty => 0,
            Tile::Coin => 1,
            Tile::Checkpoint => 2,
            Tile::Platform | Tile::Ledge(_) => 3,
            Tile::Slope(..) | Tile::Incline => 4,
            _ if tile.is_solid() => 5,
            _ => 6,
        };
        let old = self.grid.get(cell);
        let kept = match (old, tile) {
            (Tile::Slope(a, b), Tile::Slope(c, d)) => Tile::Slope(a.max(c), b.max(d)),
            // A zone drawn by hand reaches into the ground around it.
            _ if old.is_solid() && tile.harms() => old,
            _ if old.harms() && tile.is_solid() => tile,
            _ if weight(tile) >= weight(old) => tile,
            _ => old,
        };
        self.grid.set(cell, kept);
    }

    /// `headroom` is the player's height in whole tiles.
    pub fn finish(mut self, marks: &Marks, headroom: usize) -> Result<Level, Fault> {
        let floors = self.grid.cells().filter(|&cell| self.grid.is_floor(cell));
        if let Some(cell) = floors.into_iter().nth(Level::MAX_FLOORS) {
            let most = Level::MAX_FLOORS;
            let message = format!("over the limit of {most} tiles to stand on; split the level");
            return Err((cell, message));
        }
        self.turn_slopes();
        self.lay_rails();
        let doorways = locks::doorways(&self.grid);
        let colours = locks::settle(&mut self.grid, &mut self.remarks)?;
        let (start, start_guessed) = marks::start(&mut self, marks, headroom)?;
        let (exit, exit_guessed) = marks::exit(&mut self, marks, start, &doorways, headroom)?;
        self.sprites.sort_by_key(|sprite| sprite.cell);

        let mut lacks = self.remarks.list(Remarks::LACKING);
        lacks.extend(self.remarks.list(Remarks::UNMAPPED));
        lacks.extend(self.remarks.list(locks::SHUT));
        let Grid { width, height, .. } = self.grid;
        let wraps = |y| self.grid.is_floor([0, y]) && self.grid.is_floor([width - 1, y]);
        if height > 2 * width && (1..height).any(wraps) {
            lacks.push("wrapping around at the sides, if this game does".to_owned());
        }
        Ok(Level {
            notes: self.remarks.notes(),
            grid: self.grid,
            sprites: self.sprites,
            lifts: self.lifts,
            start,
            exit,
            colours,
            guessed: [start_guessed, exit_guessed],
            lacks,
        })
    }

    /// A slope rises toward the side on which the ground goes on.
    fn turn_slopes(&mut self) {
        let before = self.grid.clone();
        for cell in before
            .cells()
            .filter(|&cell| before.get(cell) == Tile::Incline)
        {
            let height = |dx: isize| {
                let solid = |dy| i32::from(before.beside(cell, dx, dy).is_solid());
                let slope = |dy| i32::from(before.beside(cell, dx, dy) == Tile::Incline);
                4 * solid(0) + 2 * slope(-1) - 2 * slope(1) + slope(0)
            };
            let rises = height(1) >= height(-1);
            self.grid.set(
                cell,
                if rises {
                    Tile::Slope(0, 16)
                } else {
                    Tile::Slope(16, 0)
                },
            );
        }
    }

    /// Each run of rails in a row is the way of one lift, and so is each run in a column.
    fn lay_rails(&mut self) {
        let mut rails = std::mem::take(&mut self.rails);
        rails.sort_by_key(|&[x, y]| (y, x));
        rails.dedup();
        let rows = rails.chunk_by(|a, b| a[1] == b[1] && a[0] + 1 == b[0]);
        let (runs, singles): (Vec<_>, Vec<_>) = rows.partition(|run| run.len() > 1);
        let mut singles = singles.concat();
        singles.sort_unstable();
        let columns = singles.chunk_by(|a, b| a[0] == b[0] && a[1] + 1 == b[1]);
        for run in runs.into_iter().chain(columns) {
            if let &[cell] = run {
                self.remarks.add(Remarks::LACKING, Remarks::PATHLESS, cell);
                self.lay(cell, Tile::Platform);
                continue;
            }
            let [first, last] = [run[0], run[run.len() - 1]].map(|cell| cell.map(|n| n as f64));
            let between = first[0] != last[0];
            let inset = if between { 0.0 } else { 0.5 };
            let points = vec![
                [first[0] + inset, first[1]],
                [last[0] + 1.0 - inset, last[1]],
            ];
            self.lifts.push(Lift {
                width: None,
                way: Way {
                    points,
                    speed: None,
                },
                between,
            });
        }
    }
}
