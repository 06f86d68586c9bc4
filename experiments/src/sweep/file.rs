//! A sweep as users write it.

use super::slurm::Slurm;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde_json::{Map, Value};
use seta_envs::{InputError, from_toml};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// One study, or several as `[[study]]`. Paths count from this file's folder.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SweepFile {
    /// Default: the file's name, or for a `[[study]]` its kind.
    pub(super) name: Option<String>,
    /// Default: `patrol` for a site file, `robustness` for a Gymnasium environment, `analyse` for a
    /// dungeon, a story or traces, else `rank`.
    pub(super) kind: Option<Kind>,
    /// Also keep maps and replays, and draw each ranking's own report.
    pub(super) details: bool,
    /// Settings that every cell has, unless it is given another value below.
    settings: Map<String, Value>,
    /// A list or a range for each setting. Every combination is a cell.
    grid: Map<String, Value>,
    /// Settings that go together. Each entry is combined with the grid.
    list: Vec<Map<String, Value>>,
    /// `samples`, and for each setting a list or a range to draw from. Each sample is combined with
    /// the grid.
    random: Map<String, Value>,
    #[serde(alias = "studies")]
    pub(super) study: Vec<SweepFile>,
    pub(super) slurm: Option<Slurm>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    Rank,
    Patrol,
    Train,
    Robustness,
    Analyse,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rank => "rank",
            Self::Patrol => "patrol",
            Self::Analyse => "analyse",
            Self::Train => "train",
            Self::Robustness => "robustness",
        }
    }
}

/// A setting by its dotted name, and where it stands.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub name: String,
    pub value: Value,
    pub offset: usize,
}

/// The settings of one study, in the file's order.
#[derive(Debug, Default)]
pub(super) struct Sections {
    pub settings: Vec<Entry>,
    pub grid: Vec<Entry>,
    pub list: Vec<Vec<Entry>>,
    pub random: Vec<Entry>,
    pub offset: usize,
}

/// A file's name and text, for placing a fault.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub file: &'a str,
    pub text: &'a str,
}

impl Source<'_> {
    pub fn fault(self, offset: usize, message: impl Into<String>) -> InputError {
        InputError::new(self.file, message).at_byte(self.text, offset)
    }

    /// The file, with its studies in `study`, and the sections of each.
    pub fn parse(self) -> Result<(SweepFile, Vec<Sections>), InputError> {
        let mut whole: SweepFile = from_toml(self.file, self.text)?;
        let root = DeTable::parse(self.text).map_err(|why| self.fault(0, why.message()))?;
        let root = root.get_ref();
        let mut shared = self.sections(root, 0)?;
        if whole.study.is_empty() {
            whole.study.push(SweepFile {
                name: whole.name.clone(),
                kind: whole.kind,
                details: whole.details,
                ..SweepFile::default()
            });
            return Ok((whole, vec![shared]));
        }

        let is_nested = |study: &SweepFile| !study.study.is_empty() || study.slurm.is_some();
        if whole.study.iter().any(is_nested) {
            return Err(self.fault(0, "[slurm] and [[study]] belong at the top, not in a study"));
        }
        let stray = shared.random.pop().or(shared.list.concat().pop());
        if let Some(Entry { offset, .. }) = stray {
            let message = "beside [[study]], write [study.random] and [[study.list]]";
            return Err(self.fault(offset, message));
        }
        let mut all = Vec::new();
        let written = ["study", "studies"]
            .iter()
            .flat_map(|key| tables(root.get(*key)));
        for (study, (table, offset)) in whole.study.iter_mut().zip(written) {
            study.kind = study.kind.or(whole.kind);
            study.details |= whole.details;
            let mut own = self.sections(table, offset)?;
            let names: Vec<_> = own.all().map(|entry| entry.name.clone()).collect();
            let is_free = |entry: &&Entry| !names.contains(&entry.name);
            own.settings
                .extend(shared.settings.iter().filter(is_free).cloned());
            own.grid.extend(shared.grid.iter().filter(is_free).cloned());
            all.push(own);
        }
        Ok((whole, all))
    }

    fn sections(self, table: &DeTable, offset: usize) -> Result<Sections, InputError> {
        let each = |key: &str| -> Result<Vec<_>, InputError> {
            let own = |(table, _)| {
                let mut entries = Vec::new();
                self.flatten(table, "", &mut entries)?;
                entries.sort_by_key(|entry| entry.offset);
                Ok(entries)
            };
            tables(table.get(key)).into_iter().map(own).collect()
        };
        if let Some(list) = table
            .get("list")
            .filter(|list| tables(Some(list)).is_empty())
        {
            return Err(self.fault(list.span().start, "`list` is empty, which leaves no cell"));
        }
        Ok(Sections {
            settings: each("settings")?.concat(),
            grid: each("grid")?.concat(),
            list: each("list")?,
            random: each("random")?.concat(),
            offset,
        })
    }

    /// A table with `from` or `to` is a range, and so a value.
    fn flatten(
        self,
        table: &DeTable,
        within: &str,
        all: &mut Vec<Entry>,
    ) -> Result<(), InputError> {
        for (key, value) in table {
            let (name, offset) = (format!("{within}{}", key.get_ref()), key.span().start);
            let is_group = |inner: &&DeTable| {
                !inner.is_empty() && !inner.contains_key("from") && !inner.contains_key("to")
            };
            if let Some(inner) = value.get_ref().as_table().filter(is_group) {
                self.flatten(inner, &format!("{name}."), all)?;
                continue;
            }
            let value = Value::deserialize(value.clone().into_deserializer());
            let name = match name.as_str() {
                "scenarios" | "seeds" | "players" | "patrols" => name[..name.len() - 1].to_owned(),
                "policy" | "policies" => "player".to_owned(),
                _ => name,
            };
            all.push(Entry {
                name,
                value: value.map_err(|why| self.fault(offset, why.message()))?,
                offset,
            });
        }
        Ok(())
    }
}

impl Sections {
    pub fn all(&self) -> impl Iterator<Item = &Entry> {
        let listed = self.list.iter().flatten();
        (self.settings.iter().chain(&self.grid).chain(listed)).chain(&self.random)
    }
}

/// A table or a list of them, each with its offset.
fn tables<'a>(value: Option<&'a Spanned<DeValue<'a>>>) -> Vec<(&'a DeTable<'a>, usize)> {
    let items = match value {
        Some(value) => value
            .get_ref()
            .as_array()
            .map_or(std::slice::from_ref(value), |all| all),
        None => &[],
    };
    let table = |item: &'a Spanned<DeValue>| Some((item.get_ref().as_table()?, item.span().start));
    items.iter().filter_map(table).collect()
}
