//! Putting an editor's tiles and objects into a draft.

use super::naming::Understood;
use super::shapes::{Outline, Point};
use crate::platformer::level::{Cell, Draft, Lift, Meaning, Placed, Remarks, Tile, Way};
use crate::platformer::vocabulary;
use serde_json::Value;
use std::collections::BTreeMap;

/// What the objects of one room may cost, in cells painted and edges crossed.
const BUDGET: usize = 200_000_000;
/// Enemies, exits and whatever else a room keeps in lists rather than in its grid.
const MOST_THINGS: usize = 100_000;
const OUTSIDE: &str = "These lie outside the map, and were left out";
const SPARE: &str = "These are no start or exit, since others are named so";
const SLOW: &str = "These have a `speed` that cannot be pixels a second, so it was left out";

const BY_LAYER: &str = "Not understood, and taken for what their layer is";

/// By their names as they are written.
pub(super) type Properties = BTreeMap<String, Value>;

/// An object, in tiles.
pub(super) struct Thing {
    pub outline: Outline,
    /// It is drawn as a path: a line, or a polygon to go round.
    pub is_path: bool,
    /// Where its feet, or the middle of its top, go after its own place.
    pub stops: Vec<Point>,
    pub properties: Properties,
}

pub(super) struct Painter {
    draft: Draft,
    /// Pixels a tile.
    side: f64,
    /// Starts and exits by their layer or image alone.
    weak: Vec<(Cell, Meaning, String)>,
    /// What is laid last, and on top of the ground if it is drawn a little into it.
    loose: Vec<(Cell, Tile)>,
    spent: usize,
}

impl Painter {
    pub fn new([width, height]: [usize; 2], side: f64) -> Result<Self, String> {
        Ok(Self {
            draft: Draft::new(width, height)?,
            side,
            weak: Vec::new(),
            loose: Vec::new(),
            spent: 0,
        })
    }

    fn size(&self) -> [usize; 2] {
        [self.draft.grid.width, self.draft.grid.height]
    }

    pub fn remark(&mut self, sentence: String) {
        self.draft.remarks.sentences.push(sentence);
    }

    /// A tile of a layer. `shapes` are its own for collisions, if it has any.
    pub fn tile(
        &mut self,
        what: &Understood,
        corner: Point,
        size: Point,
        shapes: &[Outline],
    ) -> Result<(), String> {
        let is_terrain = matches!(what.meaning, Some(Meaning::Tile(tile)) if tile.holds() || tile == Tile::Incline);
        let cell = corner.map(|n| n as usize);
        let inside = cell[0] < self.size()[0] && cell[1] < self.size()[1];
        if is_terrain && !shapes.is_empty() {
            for shape in shapes {
                let outline = shape
                    .clone()
                    .map(|[x, y]| [corner[0] + x * size[0], corner[1] + y * size[1]]);
                self.object(what, Thing::still(outline))?;
            }
        } else if size == [1.0; 2] && corner == cell.map(|n| n as f64) && inside {
            self.put(cell, what);
        } else if what.meaning != Some(Meaning::Tile(Tile::Empty)) {
            self.object(what, Thing::still(Outline::rectangle(corner, size)))?;
        }
        self.check_things()
    }

    fn check_things(&self) -> Result<(), String> {
        let Draft {
            sprites,
            lifts,
            starts,
            exits,
            ..
        } = &self.draft;
        let own = self.weak.len() + self.loose.len();
        match own + sprites.len() + lifts.len() + starts.len() + exits.len() {
            ..=MOST_THINGS => Ok(()),
            _ => Err(format!(
                "it is over the limit of {MOST_THINGS} enemies, pick-ups, starts and exits"
            )),
        }
    }

    fn doubt(&mut self, cell: Cell, what: &Understood) {
        if let Some(name) = &what.doubt {
            self.draft.remarks.add(BY_LAYER, &format!("{name:?}"), cell);
        }
    }

    fn put(&mut self, cell: Cell, what: &Understood) {
        self.doubt(cell, what);
        match &what.meaning {
            None => self
                .draft
                .remarks
                .add(Remarks::UNMAPPED, &format!("{:?}", what.name), cell),
            Some(mark @ (Meaning::Start | Meaning::Exit)) if what.weak => {
                self.weak
                    .push((cell, mark.clone(), format!("{:?}", what.name)))
            }
            Some(Meaning::Sprite(kind)) => self.draft.sprites.push(Placed {
                cell,
                kind: kind.clone(),
                name: Some(what.name.clone()),
                ..Placed::default()
            }),
            Some(meaning @ Meaning::Lacking(_)) => {
                self.draft.put(cell, meaning, &format!("{:?}", what.name))
            }
            Some(meaning) => self.draft.put(cell, meaning, ""),
        }
    }

    pub fn object(&mut self, what: &Understood, thing: Thing) -> Result<(), String> {
        let (size, outline) = (self.size(), &thing.outline);
        let [columns, rows] = [0, 1].map(|axis| outline.span(axis, size[axis]));
        self.spent += columns.len() * (rows.len() + 8 * outline.points.len());
        if self.spent > BUDGET {
            return Err(format!(
                "its objects are over the limit of {BUDGET} tiles covered; merge or remove some"
            ));
        }
        let [[left, top], [right, bottom]] = outline.bounds();
        let foot = [
            (left + right) / 2.0,
            (bottom - 0.1).max((top + bottom) / 2.0),
        ];
        let feet = [0, 1].map(|axis| (foot[axis].max(0.0) as usize).min(size[axis] - 1));
        let is_terrain = matches!(what.meaning, Some(Meaning::Tile(tile)) if tile.is_solid() || tile == Tile::Empty);
        if columns.is_empty() || rows.is_empty() {
            // Walls and scenery around a map are usual, and change nothing.
            let is_floor = !columns.is_empty() && top > 0.0;
            let (remarks, name) = (&mut self.draft.remarks, &what.name);
            if !is_terrain {
                remarks.add(OUTSIDE, &format!("{name:?}"), feet);
            } else if is_floor && what.meaning != Some(Meaning::Tile(Tile::Empty)) {
                remarks.add(
                    Remarks::LACKING,
                    &format!("a floor below the map, as {name:?}"),
                    feet,
                );
            }
            return Ok(());
        }
        match &what.meaning {
            &Some(Meaning::Tile(tile)) => {
                self.doubt(feet, what);
                self.area(tile, &thing, feet);
            }
            Some(Meaning::Sprite(kind)) => self.enemy(kind, &what.name, &thing, feet),
            Some(Meaning::Lift) => self.lift(&what.name, &thing, feet),
            Some(Meaning::Exit | Meaning::Pole) => outline
                .cells(size)
                .into_iter()
                .for_each(|cell| self.put(cell, what)),
            _ => self.put(feet, what),
        }
        self.check_things()
    }

    fn area(&mut self, tile: Tile, thing: &Thing, feet: Cell) {
        let (outline, size) = (&thing.outline, self.size());
        let colour = thing
            .properties
            .values()
            .filter_map(Value::as_str)
            .map(vocabulary::colour)
            .max();
        let colour = tile.colour().max(colour).unwrap_or(0);
        let tile = match (tile, thing.flag("locked")) {
            (Tile::Door(_) | Tile::Doorway(_), Some(false)) => Tile::Empty,
            (Tile::Doorway(_), Some(true)) => Tile::Door(0),
            (Tile::Incline | Tile::Slope(..), _) if !outline.is_upright() => Tile::Solid,
            (tile, _) => tile,
        }
        .in_colour(colour);
        let is_point = outline.bounds()[0] == outline.bounds()[1];
        let tiles = match tile {
            Tile::Empty => Vec::new(),
            Tile::Key(_) | Tile::Coin | Tile::Checkpoint => return self.loose.push((feet, tile)),
            _ if (tile.is_solid() || tile == Tile::Platform) && !is_point => {
                outline.terrain(tile, size)
            }
            _ => outline
                .cells(size)
                .into_iter()
                .map(|cell| (cell, tile))
                .collect(),
        };
        let top = outline.bounds()[0][1];
        for (cell, tile) in tiles {
            self.draft.lay(cell, tile);
            let reaches_above = (0.1..1.0).contains(&(cell[1] as f64 - top));
            self.loose
                .extend((tile.harms() && reaches_above).then_some((cell, tile)));
        }
    }

    /// A box that is far wider than high is the stretch that its enemy patrols.
    fn enemy(&mut self, kind: &str, name: &str, thing: &Thing, mut cell: Cell) {
        let [[left, top], [right, bottom]] = thing.outline.bounds();
        let (width, height) = (right - left, bottom - top);
        let mut way = self.way(name, thing, [(left + right) / 2.0, bottom], cell);
        let is_range = !thing.is_path && width >= 2.5 * height.max(1.0);
        if is_range && way.points.is_empty() {
            way.points = vec![[left + 0.5, bottom], [right - 0.5, bottom]];
        }
        if let Some(&[x, y]) = way.points.first() {
            cell = [
                (x as usize).min(self.size()[0] - 1),
                ((y - 0.1) as usize).min(self.size()[1] - 1),
            ];
        }
        let is_large = !thing.is_path && !is_range && width.min(height) > 0.0 && height > 1.3;
        self.draft.sprites.push(Placed {
            cell,
            kind: kind.to_owned(),
            name: Some(name.to_owned()),
            size: is_large.then_some([width.min(6.0), height.min(3.0)]),
            stompable: thing.flag("stompable"),
            way,
        });
    }

    fn lift(&mut self, name: &str, thing: &Thing, cell: Cell) {
        let [[left, top], [right, _]] = thing.outline.bounds();
        let way = self.way(name, thing, [(left + right) / 2.0, top], cell);
        if way.points.is_empty() {
            let mechanic = Meaning::Lacking(Remarks::PATHLESS.to_owned());
            self.draft.put(cell, &mechanic, &format!("{name:?}"));
            return self.area(Tile::Platform, thing, cell);
        }
        self.draft.lifts.push(Lift {
            width: (!thing.is_path && right > left).then_some(right - left),
            way,
            between: false,
        });
    }

    /// Empty for a thing that has none. `here` is the point of it that follows the way.
    fn way(&mut self, name: &str, thing: &Thing, here: Point, cell: Cell) -> Way {
        let number = |key: &str| Some(thing.property(key)?.as_f64()? / self.side);
        let mut points = Vec::new();
        if thing.is_path {
            points.extend(&thing.outline.points);
            points.extend(
                thing
                    .outline
                    .points
                    .first()
                    .filter(|_| thing.outline.closed),
            );
        } else if !thing.stops.is_empty() {
            points.extend([here].iter().chain(&thing.stops));
        } else if number("dx").or(number("dy")).is_some() {
            let [dx, dy] = ["dx", "dy"].map(|key| number(key).unwrap_or(0.0));
            points = vec![here, [here[0] + dx, here[1] + dy]];
        }
        let speed = number("speed").filter(|&speed| speed >= 0.4 || speed == 0.0);
        if speed != number("speed") {
            self.draft.remarks.add(SLOW, &format!("{name:?}"), cell);
        }
        Way { points, speed }
    }

    pub fn finish(mut self) -> Draft {
        let marked = [self.draft.starts.is_empty(), self.draft.exits.is_empty()].map(|none| !none);
        for (cell, mark, name) in self.weak {
            match marked[usize::from(mark == Meaning::Exit)] {
                true => self.draft.remarks.add(SPARE, &name, cell),
                false => self.draft.put(cell, &mark, &name),
            }
        }
        // What is placed by hand often has its feet a little in the ground.
        self.loose.sort_by_key(|(_, tile)| !tile.harms());
        for (mut cell, tile) in self.loose {
            let grid = &self.draft.grid;
            let sunk = grid.get(cell).holds() && !grid.beside(cell, 0, -1).is_solid();
            cell[1] = cell[1].saturating_sub(sunk.into());
            // A cell holds one thing, and neither a key nor a rung may be lost.
            if matches!(tile, Tile::Key(_)) && grid.get(cell) == Tile::Ladder {
                let is_free = |&x: &usize| x < grid.width && grid.get([x, cell[1]]) == Tile::Empty;
                let beside = [cell[0] + 1, cell[0].wrapping_sub(1)];
                cell[0] = beside.into_iter().find(is_free).unwrap_or(cell[0]);
            }
            self.draft.lay(cell, tile);
        }
        let grid = &self.draft.grid;
        let cells = self.draft.sprites.iter_mut().map(|sprite| &mut sprite.cell);
        for cell in cells.chain(&mut self.draft.exits) {
            let sunk = grid.get(*cell).is_solid() && !grid.beside(*cell, 0, -1).is_solid();
            cell[1] = cell[1].saturating_sub(sunk.into());
        }
        self.draft
    }
}

impl Thing {
    fn still(outline: Outline) -> Self {
        Self {
            outline,
            is_path: false,
            stops: Vec::new(),
            properties: Properties::new(),
        }
    }

    /// In any letter case.
    fn property(&self, name: &str) -> Option<&Value> {
        let mut all = self.properties.iter();
        Some(all.find(|(own, _)| own.eq_ignore_ascii_case(name))?.1)
    }

    fn flag(&self, name: &str) -> Option<bool> {
        self.property(name).and_then(as_flag)
    }
}

/// Older files have every value as text.
fn as_flag(value: &Value) -> Option<bool> {
    value
        .as_bool()
        .or_else(|| value.as_str()?.to_lowercase().parse().ok())
}

/// The names that properties give a thing: those that are true, a `type` or `kind`, and "exit"
/// for one that says where it leads. Those come last that only say that it is not passed through.
pub(super) fn names_in(properties: &Properties) -> impl Iterator<Item = String> {
    let says_little = |(key, _): &(&String, _)| {
        let is_plain =
            |word: &String| word.starts_with("colli") || ["is", "has", "solid"].contains(&&**word);
        vocabulary::words(key).iter().all(is_plain)
    };
    let mut all: Vec<_> = properties.iter().collect();
    all.sort_by_key(says_little);
    all.into_iter()
        .filter_map(|(key, value)| match key.to_lowercase().as_str() {
            "locked" | "stompable" => None,
            "type" | "kind" | "class" => value.as_str().map(str::to_owned),
            "to" | "next" | "nextlevel" | "next_level" if value.is_string() => {
                Some("exit".to_owned())
            }
            _ => (as_flag(value) == Some(true)).then(|| key.clone()),
        })
}
