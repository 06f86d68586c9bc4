//! The values of a site file, each of which knows its key and its place for a message.

use super::Result;
use crate::patrol::Point;
use crate::{InputError, nearest};
use std::ops::RangeInclusive;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The sane ranges of seconds, metres, metres a second, chances and compass degrees.
pub const TIME: RangeInclusive<f64> = 0.0..=86_400.0;
pub const LENGTH: RangeInclusive<f64> = 0.001..=100_000.0;
pub const SPEED: RangeInclusive<f64> = 0.01..=50.0;
pub const CHANCE: RangeInclusive<f64> = 0.0..=1.0;
pub const ANGLE: RangeInclusive<f64> = -360.0..=360.0;
const COORDINATE: RangeInclusive<f64> = -1e9..=1e9;
const MAX_NAME: usize = 200;

/// The keys that a table may have. Other spellings of one follow it, after `|`.
pub type Keys = &'static [&'static str];

#[derive(Clone, Copy)]
pub struct Value<'a> {
    file: &'a str,
    text: &'a str,
    key: &'a str,
    inner: &'a Spanned<DeValue<'a>>,
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub value: Value<'a>,
    entries: &'a DeTable<'a>,
    keys: Keys,
}

pub fn parse<'a>(file: &str, text: &'a str) -> Result<Spanned<DeValue<'a>>> {
    let table = DeTable::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        // Text from a web page or a word processor has spaces and quotes that only look right.
        let rest = text.get(offset..).unwrap_or_default().chars().take(2);
        let odd = rest.into_iter().find(|&c| c == '`' || !c.is_ascii());
        let odd = odd.map(|c| format!("; retype or remove the character {c:?}"));
        let message = format!(
            "not valid TOML: {}{}",
            error.message(),
            odd.unwrap_or_default()
        );
        InputError::new(file, message).at_byte(text, offset)
    })?;
    Ok(Spanned::new(0..0, DeValue::Table(table.into_inner())))
}

impl<'a> Value<'a> {
    pub fn root(file: &'a str, text: &'a str, inner: &'a Spanned<DeValue<'a>>) -> Self {
        Self {
            file,
            text,
            key: "site",
            inner,
        }
    }

    pub fn error(self, message: impl Into<String>) -> InputError {
        InputError::new(self.file, message).at_byte(self.text, self.inner.span().start)
    }

    fn must_be(self, wanted: &str) -> InputError {
        self.error(format!("`{}` must be {wanted}", self.key))
    }

    pub fn is_table(self) -> bool {
        self.inner.get_ref().is_table()
    }

    pub fn is_text(self) -> bool {
        self.inner.get_ref().is_str()
    }

    fn as_number(self) -> Option<f64> {
        match self.inner.get_ref() {
            DeValue::Float(number) => number.as_str().parse().ok(),
            DeValue::Integer(number) => {
                let whole = i64::from_str_radix(number.as_str(), number.radix());
                whole.ok().map(|whole| whole as f64)
            }
            _ => None,
        }
    }

    pub fn number(self, range: RangeInclusive<f64>) -> Result<f64> {
        let wanted = || format!("a number from {} to {}", range.start(), range.end());
        match self.as_number() {
            Some(number) if range.contains(&number) => Ok(number),
            Some(number) => Err(self.must_be(&format!("{}, not {number:?}", wanted()))),
            None => Err(self.must_be(&format!("{}, without quotes or a unit", wanted()))),
        }
    }

    pub fn text(self) -> Result<&'a str> {
        let text = self.inner.get_ref().as_str();
        text.ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn point(self) -> Result<Point> {
        match self.items().as_deref() {
            Some([x, y]) if x.as_number().is_some() => {
                Ok([x.number(COORDINATE)?, y.number(COORDINATE)?])
            }
            _ => Err(self.error(format!(
                "`{}` needs a point here: two numbers, such as [12.5, 3.0]",
                self.key
            ))),
        }
    }

    fn items(self) -> Option<Vec<Self>> {
        let items = self.inner.get_ref().as_array()?.iter();
        Some(items.map(|inner| Self { inner, ..self }).collect())
    }

    /// A lone point, table or text is a list of one.
    pub fn list(self, limit: usize) -> Result<Vec<Self>> {
        let is_point = |items: &Vec<Self>| items.first().is_some_and(|x| x.as_number().is_some());
        let items = self.items().filter(|items| !is_point(items));
        let items = items.unwrap_or_else(|| vec![self]);
        match items.get(limit) {
            Some(extra) => Err(extra.error(format!(
                "`{}` is over the limit of {limit}; leave some out",
                self.key
            ))),
            None => Ok(items),
        }
    }

    pub fn table(self, keys: Keys) -> Result<Table<'a>> {
        let Some(entries) = self.inner.get_ref().as_table() else {
            let known = first_spellings(keys).join(", ");
            return Err(self.must_be(&format!("a table, whose keys are {known}")));
        };
        let unknown = entries.keys().filter(|key| !knows(keys, key.get_ref()));
        if let Some(key) = unknown.min_by_key(|key| key.span().start) {
            let error = InputError::new(self.file, self.unknown(key.get_ref(), keys));
            return Err(error.at_byte(self.text, key.span().start));
        }
        Ok(Table {
            value: self,
            entries,
            keys,
        })
    }

    fn unknown(self, key: &str, keys: Keys) -> String {
        let spellings = keys.iter().flat_map(|key| key.split('|'));
        let remedy = if knows(super::KEYS, key) {
            "it belongs at the top of the file, above the first [heading]".to_owned()
        } else if let Some(known) = nearest(key, spellings) {
            format!("did you mean `{known}`?")
        } else {
            format!("the keys are {}", first_spellings(keys).join(", "))
        };
        format!("unknown key `{key:.60}` in `{}`; {remedy}", self.key)
    }
}

impl<'a> Table<'a> {
    /// The values under all spellings of a key, in the file's order.
    fn spellings(self, key: &str) -> Vec<Value<'a>> {
        let spellings = self.keys.iter().find(|known| knows(&[known], key));
        let found = spellings.into_iter().flat_map(|known| known.split('|'));
        let mut values: Vec<_> = found
            .filter_map(|key| {
                let inner = self.entries.get(key)?;
                Some(Value {
                    key,
                    inner,
                    ..self.value
                })
            })
            .collect();
        values.sort_by_key(|value| value.inner.span().start);
        values
    }

    pub fn get(self, key: &str) -> Result<Option<Value<'a>>> {
        match self.spellings(key)[..] {
            [first, second, ..] => Err(second.error(format!(
                "`{}` means the same as `{}`; keep one",
                second.key, first.key
            ))),
            [value] => Ok(Some(value)),
            [] => Ok(None),
        }
    }

    pub fn need(self, key: &str, example: &str) -> Result<Value<'a>> {
        self.get(key)?.ok_or_else(|| {
            let owner = self.value.key;
            let message = format!("this `{owner}` has no `{key}`; add {key} = {example}");
            self.value.error(message)
        })
    }

    pub fn number(self, key: &str, range: RangeInclusive<f64>) -> Result<Option<f64>> {
        self.get(key)?.map(|value| value.number(range)).transpose()
    }

    pub fn flag(self, key: &str) -> Result<bool> {
        self.get(key)?.map_or(Ok(false), |value| {
            let flag = value.inner.get_ref().as_bool();
            flag.ok_or_else(|| value.must_be("true or false, without quotes"))
        })
    }

    pub fn name(self) -> Result<Option<String>> {
        let name = self.get("name")?.map(Value::text).transpose()?;
        Ok(name.and_then(tidied))
    }

    /// The items under all spellings of a key.
    pub fn list(self, key: &str, limit: usize) -> Result<Vec<Value<'a>>> {
        let mut items = Vec::new();
        for value in self.spellings(key) {
            items.extend(value.list(limit - items.len())?);
        }
        Ok(items)
    }

    pub fn tables(self, key: &str, limit: usize, keys: Keys) -> Result<Vec<Self>> {
        let items = self.list(key, limit)?.into_iter();
        items.map(|item| item.table(keys)).collect()
    }
}

/// A name on one line, fit to print, unless nothing is left of it.
pub fn tidied(name: &str) -> Option<String> {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| format!("{:.MAX_NAME$}", words.join(" ")))
}

fn knows(keys: &[&str], key: &str) -> bool {
    (keys.iter().flat_map(|known| known.split('|'))).any(|known| known == key)
}

fn first_spellings(keys: Keys) -> Vec<&'static str> {
    let firsts = keys.iter().filter_map(|key| key.split('|').next());
    firsts.collect()
}
