//! From a study's sections to the values that its cells combine.

use super::file::{Entry, Kind, Sections, Source};
use super::inputs::Inputs;
use super::names::Names;
use super::plan::MAX_CELLS;
use super::settings::{Settings, leaves};
use serde::Deserialize;
use serde_json::Value;
use seta_core::Stream;
use seta_core::swept::Swept;
use seta_envs::{InputError, with_nearest};
use std::collections::HashSet;

const SAMPLES: &str = "samples";

/// Settings that are chosen together.
pub(super) type Case = Vec<(String, Value)>;

/// A cell takes one case of each axis. A later axis changes faster, and overrides an earlier one.
pub(super) type Axis = Vec<Case>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Range {
    from: f64,
    to: f64,
    step: Option<f64>,
    count: Option<usize>,
    #[serde(default)]
    log: bool,
}

pub(super) struct Design<'a> {
    pub source: Source<'a>,
    pub kind: Kind,
    pub names: Names,
    pub inputs: &'a Inputs,
    /// The default seed of a cell, and that of the samples.
    pub seed: u64,
}

type Result<T> = std::result::Result<T, InputError>;

impl Design<'_> {
    pub fn axes(&self, sections: &Sections) -> Result<Vec<Axis>> {
        self.check_places(sections)?;
        let mut axes = vec![vec![vec![(Swept::SEED.to_owned(), self.seed.into())]]];
        for entry in &sections.settings {
            axes.push(self.cases(entry, self.given(entry), sections)?);
        }
        let mut listed = Vec::new();
        for entries in &sections.list {
            let mut cases = vec![Vec::new()];
            for entry in entries {
                let own = self.cases(entry, self.given(entry), sections)?;
                let joined = |case: &Case| {
                    own.iter()
                        .map(|more| [&case[..], more].concat())
                        .collect::<Vec<_>>()
                };
                cases = cases.iter().flat_map(joined).collect();
            }
            listed.extend(cases);
        }
        axes.extend((!listed.is_empty()).then_some(listed));
        axes.extend(self.samples(sections)?);
        let mut grid: Vec<_> = sections.grid.iter().collect();
        grid.sort_by_key(|entry| entry.name == Swept::SEED);
        for entry in grid {
            // Before each value is checked, which would take minutes for a few long ranges.
            let values = self.listed(entry)?;
            if let Some(refusal) = too_many(cells(&axes) * values.len() as f64) {
                return Err(self.fault(entry, refusal));
            }
            axes.push(self.cases(entry, values, sections)?);
        }
        Ok(axes)
    }

    fn fault(&self, entry: &Entry, message: impl std::fmt::Display) -> InputError {
        (self.source).fault(entry.offset, format!("`{}`: {message}", entry.name))
    }

    /// Names must be known, a scenario must be given, and no setting is swept twice.
    fn check_places(&self, sections: &Sections) -> Result<()> {
        let is_setting = |entry: &&Entry| {
            entry.name != SAMPLES || !sections.random.iter().any(|e| e.offset == entry.offset)
        };
        for entry in sections.all().filter(is_setting) {
            let first = entry
                .value
                .as_array()
                .map_or(Some(&entry.value), |all| all.first());
            let is_group = first.is_some_and(Value::is_object) && range(&entry.value).is_none();
            let checked = if is_group {
                Ok(())
            } else {
                self.names.check(&entry.name)
            };
            checked.map_err(|why| self.source.fault(entry.offset, why))?;
        }
        let mut seen: HashSet<_> = sections.list.iter().flatten().map(|e| &e.name).collect();
        let mut swept = sections.grid.iter().chain(&sections.random);
        if let Some(entry) = swept.find(|entry| !seen.insert(&entry.name)) {
            return Err(self.fault(entry, "it is swept twice; keep one"));
        }
        let has = |entries: &Vec<Entry>| entries.iter().any(|e| e.name == Swept::SCENARIO);
        let in_list = !sections.list.is_empty() && sections.list.iter().all(has);
        if !in_list
            && ![&sections.settings, &sections.grid, &sections.random]
                .into_iter()
                .any(has)
        {
            let message = "a study needs a `scenario`, under [settings], [grid] or every [[list]]";
            return Err(self.source.fault(sections.offset, message));
        }
        Ok(())
    }

    /// One value, unless it is a list of scenarios.
    fn given(&self, entry: &Entry) -> Vec<Value> {
        match entry
            .value
            .as_array()
            .filter(|_| entry.name == Swept::SCENARIO)
        {
            Some(all) => all.clone(),
            None => vec![entry.value.clone()],
        }
    }

    fn listed(&self, entry: &Entry) -> Result<Vec<Value>> {
        match (&entry.value, self.range(entry)?) {
            (Value::Array(all), _) => Ok(all.clone()),
            (_, Some(range)) => {
                let values = range.values(self.names.is_whole(&entry.name));
                values.map_err(|why| self.fault(entry, why))
            }
            (one, None) => Ok(vec![one.clone()]),
        }
    }

    fn range(&self, entry: &Entry) -> Result<Option<Range>> {
        let Some(table) = range(&entry.value) else {
            return Ok(None);
        };
        let range = Range::deserialize(table);
        let range = range.map_err(|why| self.fault(entry, with_nearest(&why.to_string())))?;
        if range.from > range.to {
            return Err(self.fault(entry, "the range is empty, since `to` is under `from`"));
        }
        if range.log && range.from <= 0.0 {
            return Err(self.fault(entry, "a range with `log` must begin above 0"));
        }
        Ok(Some(range))
    }

    /// The values of one setting: checked, each once, and with the levels of a folder in its place.
    fn cases(&self, entry: &Entry, values: Vec<Value>, sections: &Sections) -> Result<Axis> {
        if values.is_empty()
            || entry
                .value
                .as_object()
                .is_some_and(|table| table.is_empty())
        {
            return Err(self.fault(entry, "it has no value, which leaves no cell"));
        }
        let (mut cases, mut seen) = (Vec::new(), HashSet::new());
        for value in values {
            let value = plain(&entry.name, value);
            self.check(entry, &value)?;
            let own = match value.as_str().filter(|_| entry.name == Swept::SCENARIO) {
                Some(written) => {
                    let fixed = sections.settings.iter().map(|e| (&*e.name, &e.value));
                    let fixed = Settings::of(fixed.filter(|(name, _)| *name != Swept::SCENARIO));
                    let found =
                        self.inputs
                            .scenarios(written, self.kind, &fixed.unwrap_or_default());
                    let found = found.map_err(|why| self.fault(entry, why))?;
                    found.into_iter().map(Value::from).collect()
                }
                None => vec![value],
            };
            let new = own
                .into_iter()
                .filter(|value| seen.insert(value.to_string()));
            cases.extend(new.map(|value| vec![(entry.name.clone(), value)]));
        }
        Ok(cases)
    }

    fn check(&self, entry: &Entry, value: &Value) -> Result<()> {
        let is_swept = value.is_array() || range(value).is_some();
        let hint = if is_swept {
            "; to sweep it, put it under [grid]"
        } else {
            ""
        };
        for (name, value) in leaves(&entry.name, value) {
            self.names
                .check(&name)
                .map_err(|why| self.source.fault(entry.offset, why + hint))?;
            if value.is_null() {
                return Err(self.fault(entry, "it must be a finite number"));
            }
        }
        let typed = Settings::of([(&*entry.name, value)]).and_then(|one| one.check_types());
        typed.map_err(|why| self.fault(entry, with_nearest(&why.to_string()) + hint))
    }

    /// Each setting has luck of its own, so more samples or settings change no earlier draw.
    fn samples(&self, sections: &Sections) -> Result<Option<Axis>> {
        let Some(first) = sections.random.first() else {
            return Ok(None);
        };
        let (count, drawn): (Vec<_>, Vec<_>) =
            sections.random.iter().partition(|e| e.name == SAMPLES);
        let is_fit = |count: &u64| (1..=MAX_CELLS as u64).contains(count) && !drawn.is_empty();
        let Some(count) = count
            .first()
            .and_then(|entry| entry.value.as_u64())
            .filter(is_fit)
        else {
            let message = format!(
                "[random] needs `samples`, from 1 to the limit of {MAX_CELLS}, and a setting to draw"
            );
            return Err(self.source.fault(first.offset, message));
        };
        let mut cases = vec![Vec::new(); count as usize];
        for entry in drawn {
            let stream = Stream::new(self.seed)
                .purpose("sample")
                .purpose(&entry.name);
            let share = |number: u64| (stream.number(number).seed() >> 11) as f64 / 2f64.powi(53);
            let range = self
                .range(entry)?
                .filter(|r| r.step.is_none() && r.count.is_none());
            let is_whole = self.names.is_whole(&entry.name);
            let values = match &range {
                Some(range) => [0.0, 0.5].map(|share| range.draw(share, is_whole)).into(),
                None => self.listed(entry)?,
            };
            let options = self.cases(entry, values, sections)?;
            for (number, case) in (0..).zip(&mut cases) {
                case.push(match &range {
                    Some(range) => (
                        entry.name.clone(),
                        plain(&entry.name, range.draw(share(number), is_whole)),
                    ),
                    None => options[(share(number) * options.len() as f64) as usize][0].clone(),
                });
            }
        }
        Ok(Some(cases))
    }
}

pub(super) fn cells(axes: &[Axis]) -> f64 {
    axes.iter().map(|axis| axis.len() as f64).product()
}

/// The refusal of so many cells, if they are over the limit.
pub(super) fn too_many(count: f64) -> Option<String> {
    (count > MAX_CELLS as f64).then(|| {
        format!("{count} cells are over the limit of {MAX_CELLS}; split the sweep, or draw [random] samples")
    })
}

fn range(value: &Value) -> Option<&Value> {
    value.get("from").or(value.get("to")).map(|_| value)
}

/// `2.0` is `2`, but for an environment, which may tell them apart.
fn plain(name: &str, value: Value) -> Value {
    match value
        .as_f64()
        .filter(|_| value.is_f64() && !name.starts_with("env."))
    {
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
        _ => value,
    }
}

impl Range {
    fn at(&self, share: f64, to: f64) -> f64 {
        match self.log {
            true => self.from * (to / self.from).powf(share),
            false => self.from + (to - self.from) * share,
        }
    }

    /// `share` is from 0 to just under 1.
    fn draw(&self, share: f64, is_whole: bool) -> Value {
        match is_whole {
            true => (self.at(share, self.to + 1.0).floor() as i64).into(),
            false => rounded(self.at(share, self.to), 6).into(),
        }
    }

    fn values(&self, is_whole: bool) -> std::result::Result<Vec<Value>, String> {
        let (span, step) = (self.to - self.from, self.step.unwrap_or(1.0));
        let count = match (self.step, self.count) {
            (None, Some(count)) => count as f64,
            (given, None) if (given.is_some() || is_whole) && step > 0.0 && !self.log => {
                (span / step + 1e-9).floor() + 1.0
            }
            _ => return Err("give the range a `count` or, without `log`, a `step` above 0".into()),
        };
        if count > MAX_CELLS as f64 {
            return Err(format!("the range is over the limit of {MAX_CELLS} cells"));
        }
        let value = |index: usize| match self.count {
            Some(_) if self.log => {
                rounded(self.at(index as f64 / (count - 1.0).max(1.0), self.to), 6)
            }
            Some(_) => self.at(index as f64 / (count - 1.0).max(1.0), self.to),
            None => self.from + step * index as f64,
        };
        // What is left of a sum that should be 0 is no value of its own.
        let tidy = |value: f64| match is_whole {
            true => (value.round() as i64).into(),
            false if !self.log && value.abs() < 1e-12 * span => 0.into(),
            false => rounded(value, 12).into(),
        };
        Ok((0..count as usize).map(value).map(tidy).collect())
    }
}

/// To so many digits, on which every machine's logarithms agree.
fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}
