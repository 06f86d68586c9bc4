//! Entries, exits, targets and labels.

use super::chart::Chart;
use super::layout::Layout;
use super::regions::Regions;
use super::value::{Keys, TIME, Table, Value};
use super::{Notes, Result};
use crate::patrol::{Passage, Place, Point, Target, Terrain};

const MAX_ENTRIES: usize = 256;
const MAX_TARGETS: usize = 16;
pub const MAX_LABELS: usize = 10_000;
pub(super) const PLACE_KEYS: Keys = &["name", "at"];
pub(super) const TARGET_KEYS: Keys = &["name", "at", "task", "escape"];

/// As written, before there is a ground to check them against.
pub struct Places<'a> {
    entries: Vec<Mark<'a>>,
    exits: Vec<Mark<'a>>,
    targets: Vec<Mark<'a>>,
    labels: Vec<Mark<'a>>,
}

pub struct Placed {
    pub entries: Vec<Place>,
    pub exits: Vec<Place>,
    pub targets: Vec<Target>,
    pub labels: Vec<Place>,
}

struct Mark<'a> {
    name: String,
    /// What messages call it.
    what: String,
    plane: Point,
    value: Value<'a>,
    table: Option<Table<'a>>,
}

impl<'a> Places<'a> {
    /// A draft may still lack entries and targets.
    pub fn read(site: Table<'a>, chart: &Chart, is_draft: bool) -> Result<Self> {
        let marks = |key, noun, limit, keys| -> Result<Vec<_>> {
            let items = site.list(key, limit)?;
            let is_alone = items.len() == 1;
            let mark = |(number, item)| {
                let number = (!is_alone).then_some(number);
                Mark::read(item, noun, number, keys, chart)
            };
            (1..).zip(items).map(mark).collect()
        };
        let places = Self {
            entries: marks("entries", "entry", MAX_ENTRIES, PLACE_KEYS)?,
            exits: marks("exits", "exit", MAX_ENTRIES, PLACE_KEYS)?,
            targets: marks("target", "target", MAX_TARGETS, TARGET_KEYS)?,
            labels: marks("label", "label", MAX_LABELS, PLACE_KEYS)?,
        };
        let lack = match (&places.entries[..], &places.targets[..]) {
            ([], _) => "the site has no entry; add entries = [[x, y]] where intruders start",
            (_, []) => "the site has no target; add target = [x, y]",
            _ => return Ok(places),
        };
        if !is_draft {
            let message = format!("{lack}; a click on the map of --preview gives coordinates");
            return Err(site.value.error(message));
        }
        Ok(places)
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        let lists = [&self.entries, &self.exits, &self.targets, &self.labels];
        lists.into_iter().flatten().map(|mark| mark.plane)
    }

    pub fn place(&self, layout: &Layout, notes: &mut Notes) -> Result<Placed> {
        let mut stand = |marks: &[Mark]| -> Result<Vec<_>> {
            let is_free = |terrain: &Terrain| terrain.passage == Passage::Free;
            let place = |mark: &Mark| {
                let at = layout.stand(mark.plane, &mark.what, mark.value, is_free, notes)?;
                let name = mark.name.clone();
                Ok(Place { name, at })
            };
            marks.iter().map(place).collect()
        };
        let entries = stand(&self.entries)?;
        let exits = match self.exits.is_empty() {
            true => entries.clone(),
            false => stand(&self.exits)?,
        };
        let goals = stand(&self.targets)?;

        let regions = Regions::of(&layout.ground, |terrain| terrain.passage != Passage::Never);
        let joins = |at: Point, others: &[Place]| {
            let region = |at| regions.labels[layout.cell(at)];
            others.iter().any(|other| region(other.at) == region(at))
        };
        let mut targets = Vec::new();
        for (mark, Place { name, at }) in self.targets.iter().zip(goals.clone()) {
            let (task, escape) = match mark.table {
                Some(table) => (table.number("task", TIME)?, table.flag("escape")?),
                None => (None, false),
            };
            for (ends, noun, is_needed) in [(&entries, "entry", true), (&exits, "exit", escape)] {
                if is_needed && !ends.is_empty() && !joins(at, ends) {
                    return Err(mark.value.error(format!(
                        "{} is cut off from every {noun} by walls or water; move it, add a \
                         [[door]], or set a finer `resolution` if a narrow way is lost",
                        mark.what
                    )));
                }
            }
            targets.push(Target {
                name,
                at,
                task: task.unwrap_or(0.0),
                escape,
            });
        }
        for (mark, entry) in self.entries.iter().zip(&entries) {
            if !goals.is_empty() && !joins(entry.at, &goals) {
                notes.push(format!("No target can be reached from {}.", mark.what));
            }
        }

        let label = |mark: &Mark| {
            let at = layout.locate(mark.plane, &mark.what, mark.value)?;
            let name = mark.name.clone();
            Ok(Place { name, at })
        };
        Ok(Placed {
            entries,
            exits,
            targets,
            labels: self.labels.iter().map(label).collect::<Result<_>>()?,
        })
    }
}

impl<'a> Mark<'a> {
    fn read(
        item: Value<'a>,
        noun: &str,
        number: Option<usize>,
        keys: Keys,
        chart: &Chart,
    ) -> Result<Self> {
        let table = item.is_table().then(|| item.table(keys)).transpose()?;
        let value = table.map_or(Ok(item), |table| table.need("at", "[x, y]"))?;
        let (name, what) = match (table.map_or(Ok(None), Table::name)?, number) {
            (Some(name), _) => (name.clone(), format!("the {noun} \"{name}\"")),
            (None, Some(number)) => (format!("{noun} {number}"), format!("{noun} {number}")),
            (None, None) => (noun.to_owned(), format!("the {noun}")),
        };
        Ok(Self {
            name,
            what,
            plane: chart.plane(value.point()?),
            value,
            table,
        })
    }
}
