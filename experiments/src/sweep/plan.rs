//! The cells of a sweep, each under the hash of all that it depends on.

use super::Fault;
use super::axes::{Axis, Design, cells, too_many};
use super::file::{Kind, Sections, Source};
use super::inputs::Inputs;
use super::kinds::{self, Identity};
use super::names::Names;
use super::settings::Settings;
use super::slurm::Slurm;
use crate::experience::Scenario;
use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde_json::Value;
use seta_core::swept::{Choice, Swept};
use seta_envs::{InputError, read_text, sha256};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::str::FromStr;

pub(super) const MAX_CELLS: usize = 1_000_000;
/// Maps and replays are held in memory until the reports are drawn.
const MAX_DETAILED: usize = 2_000;
/// The columns that every sweep has.
pub(super) const SCENARIO: usize = 0;
pub(super) const SEED: usize = 1;

pub struct Plan {
    pub name: String,
    pub(super) source: String,
    pub(super) slurm: Slurm,
    pub(super) studies: Vec<Study>,
    /// The values of each setting.
    pub(super) columns: IndexMap<String, IndexSet<Value>>,
    pub(super) cells: Vec<Cell>,
    /// Each stands for cells that differ only in their seed; or why those cannot be run.
    pub(super) identities: Vec<Result<Identity, String>>,
    pub(super) inputs: Inputs,
}

pub(super) struct Study {
    pub name: String,
    pub kind: Kind,
    pub details: bool,
}

pub(super) struct Cell {
    pub study: usize,
    pub choice: Choice,
    pub identity: usize,
    pub key: String,
}

/// One of so many parts of a sweep.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Plan {
    /// Paths count from `base`, by default the file's folder. `seed` is that of cells without one.
    pub fn read(
        path: &Path,
        base: Option<&Path>,
        seed: u64,
        python: Option<PathBuf>,
    ) -> Result<Self, InputError> {
        let (file, (_, text)) = (path.display().to_string(), read_text(path)?);
        let source = Source {
            file: &file,
            text: &text,
        };
        let (written, sections) = source.parse()?;
        let folder = Path::new(".").join(base.or(path.parent()).unwrap_or(path));
        let base = std::path::absolute(folder).map_err(|why| source.fault(0, why.to_string()))?;
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut plan = Self {
            name: written.name.unwrap_or(stem.into_owned()),
            source: text.clone(),
            slurm: written.slurm.unwrap_or_default(),
            studies: Vec::new(),
            columns: [Swept::SCENARIO, Swept::SEED]
                .map(|name| (name.into(), IndexSet::new()))
                .into(),
            cells: Vec::new(),
            identities: Vec::new(),
            inputs: Inputs::new(base, python),
        };
        plan.slurm
            .check()
            .map_err(|why| InputError::new(&file, why))?;

        let (mut designs, mut count) = (Vec::new(), 0.0);
        for (study, sections) in written.study.into_iter().zip(&sections) {
            let kind = study.kind.unwrap_or_else(|| plan.guess(sections));
            let (names, inputs) = (Names::of(kind), &plan.inputs);
            let axes = Design {
                source,
                kind,
                names,
                inputs,
                seed,
            }
            .axes(sections)?;
            let own = cells(&axes);
            count += own;
            let name = study.name.unwrap_or(kind.name().to_owned());
            let refusal = if let Some(refusal) = too_many(count) {
                refusal
            } else if study.details && own > MAX_DETAILED as f64 {
                format!(
                    "{own} cells are over the limit of {MAX_DETAILED} for a study with `details`"
                )
            } else if plan.studies.iter().any(|other| other.name == name) {
                format!("two studies are called {name:?}; give each a `name`")
            } else {
                let details = study.details;
                plan.studies.push(Study {
                    name,
                    kind,
                    details,
                });
                designs.push(axes);
                continue;
            };
            return Err(source.fault(sections.offset, refusal));
        }
        plan.combine(designs);
        plan.identify();
        Ok(plan)
    }

    /// The kind that suits a study's first scenario.
    fn guess(&self, sections: &Sections) -> Kind {
        let given = sections.all().find(|entry| entry.name == Swept::SCENARIO);
        let first = given.and_then(|entry| entry.value.get(0).unwrap_or(&entry.value).as_str());
        match first.unwrap_or_default() {
            site if site.to_lowercase().ends_with(".toml") => Kind::Patrol,
            id if self.inputs.is_pythons(id) => Kind::Robustness,
            path if Scenario::seem_to_be_at(&self.inputs.path(path)) => Kind::Analyse,
            _ => Kind::Rank,
        }
    }

    fn combine(&mut self, designs: Vec<Vec<Axis>>) {
        let mut place = |(name, value): (String, Value)| {
            let column = self.columns.entry(name);
            (
                column.index(),
                column.or_default().insert_full(value).0 as u32,
            )
        };
        let mut case = |case: Vec<_>| case.into_iter().map(&mut place).collect::<Vec<_>>();
        let mut axis = |axis: Axis| axis.into_iter().map(&mut case).collect::<Vec<_>>();
        let design = |axes: Vec<Axis>| axes.into_iter().map(&mut axis).collect::<Vec<_>>();
        let designs: Vec<_> = designs.into_iter().map(design).collect();
        for (study, axes) in designs.iter().enumerate() {
            let mut choices = IndexSet::from([vec![None; self.columns.len()]]);
            for axis in axes {
                let with = |choice: &Choice, case: &[(usize, u32)]| {
                    let mut choice = choice.clone();
                    case.iter()
                        .for_each(|&(column, value)| choice[column] = Some(value));
                    choice
                };
                let combined = choices
                    .iter()
                    .flat_map(|c| axis.iter().map(move |case| with(c, case)));
                choices = combined.collect();
            }
            self.cells.extend(choices.into_iter().map(|choice| Cell {
                study,
                choice,
                identity: 0,
                key: String::new(),
            }));
        }
    }

    fn identify(&mut self) {
        let mut firsts = IndexMap::new();
        for (index, cell) in self.cells.iter_mut().enumerate() {
            let mut choice = cell.choice.clone();
            choice[SEED] = None;
            let first = firsts.entry((cell.study, choice));
            cell.identity = first.index();
            first.or_insert(index);
        }
        let firsts: Vec<_> = firsts.into_values().collect();
        let identify = |&index: &usize| {
            let study = &self.studies[self.cells[index].study];
            let identity =
                (self.settings(index)).and_then(|cell| kinds::identify(study, &cell, &self.inputs));
            identity.map_err(|why| self.inputs.told(&why))
        };
        self.identities = firsts.par_iter().map(identify).collect();
        let (identities, seeds) = (&self.identities, &self.columns[SEED]);
        self.cells.par_iter_mut().for_each(|cell| {
            let seed = cell.choice[SEED].map(|seed| &seeds[seed as usize]);
            if let (Ok(identity), Some(seed)) = (&identities[cell.identity], seed) {
                cell.key = sha256(format!("{} {seed}", identity.content));
            }
        });
    }

    /// The name and value of each setting of a cell.
    pub fn chosen(&self, cell: usize) -> impl Iterator<Item = (&str, &Value)> {
        let columns = self.columns.iter().zip(&self.cells[cell].choice);
        columns.filter_map(|((name, values), value)| Some((&**name, &values[(*value)? as usize])))
    }

    pub(super) fn settings(&self, cell: usize) -> Result<Settings, Fault> {
        Settings::of(self.chosen(cell))
    }

    pub(super) fn identity(&self, cell: usize) -> Result<&Identity, &str> {
        (self.identities[self.cells[cell].identity].as_ref()).map_err(String::as_str)
    }

    /// The numbers of all cells.
    pub fn cells(&self) -> std::ops::Range<usize> {
        0..self.cells.len()
    }

    pub fn study(&self, cell: usize) -> &str {
        &self.studies[self.cells[cell].study].name
    }

    /// Empty for a cell that cannot be run.
    pub fn key(&self, cell: usize) -> &str {
        &self.cells[cell].key
    }

    /// Why a cell cannot be run.
    pub fn fault(&self, cell: usize) -> Option<&str> {
        self.identity(cell).err()
    }

    /// Those of `cells` that can be run, each content once, and together where they share work.
    pub(super) fn units(&self, cells: impl IntoIterator<Item = usize>) -> Vec<Vec<usize>> {
        let (mut units, mut seen) = (IndexMap::<_, Vec<_>>::new(), HashSet::new());
        for cell in cells {
            if let Ok(identity) = self.identity(cell)
                && seen.insert(self.key(cell))
            {
                let unit = identity.shared.as_deref().unwrap_or(self.key(cell));
                units.entry(unit).or_default().push(cell);
            }
        }
        units.into_values().collect()
    }

    /// The cells of one part. It does not depend on what is done, so parts may start at any time.
    pub fn shard(&self, Shard { number, count }: Shard) -> Vec<usize> {
        let units = self.units(self.cells());
        let longest = (units.iter().map(Vec::len).sum::<usize>() / count / 4).max(1);
        let mut pieces: Vec<_> = units.iter().flat_map(|unit| unit.chunks(longest)).collect();
        // Dealt by size, back and forth, so that the parts are about equally long.
        pieces.sort_by_cached_key(|piece| std::cmp::Reverse((self.seconds_of(piece) * 1e6) as u64));
        let is_own = |&(place, _): &(usize, _)| {
            let (round, seat) = (place / count, place % count);
            number
                == if round % 2 == 0 {
                    seat
                } else {
                    count - 1 - seat
                }
        };
        let own = pieces.into_iter().enumerate().filter(is_own);
        own.flat_map(|(_, piece)| piece).copied().collect()
    }

    /// A rough estimate, for one core.
    pub fn seconds(&self, cells: &[usize]) -> f64 {
        let units = self.units(cells.iter().copied());
        units
            .iter()
            .map(|unit| self.seconds_of(unit))
            .fold(0.0, |sum, own| sum + own)
    }

    fn seconds_of(&self, unit: &[usize]) -> f64 {
        let identities = unit.iter().filter_map(|&cell| self.identity(cell).ok());
        let shared = identities
            .clone()
            .next()
            .map_or(0.0, |first| first.seconds[0]);
        shared + identities.map(|identity| identity.seconds[1]).sum::<f64>()
    }
}

/// `I/N`. Part 0 is part N, so a scheduler may count from 0 or from 1.
impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text
            .split_once('/')
            .map(|(a, b)| (a.trim().parse::<usize>(), b.trim().parse()));
        match parts {
            Some((Ok(number), Ok(count @ 1..=MAX_CELLS))) if number <= count => Ok(Self {
                number: (number + count - 1) % count,
                count,
            }),
            _ => Err("write I/N, as in 2/8, with I at most N"),
        }
    }
}
