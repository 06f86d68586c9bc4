//! JSON Lines, as a sheet with a column for each key.

use crate::text::from_json;
use crate::{InputError, Row, Sheet};
use indexmap::IndexSet;
use serde_json::{Map, Value};

const MAX_KEYS: usize = 1000;
const LONGEST_LINE: usize = 1 << 20;
/// In bytes, with the keys around it.
const LONGEST_KEY: usize = 200;

pub(super) fn sheet(file: &str, text: &str) -> Result<Sheet, InputError> {
    let (mut sheet, mut keys) = (Sheet::of_json(file), IndexSet::new());
    let lines = (1..).zip(text.lines());
    for (line, text) in lines.filter(|(_, text)| !text.trim().is_empty()) {
        let at = |error: InputError| {
            let column = error.place.map_or(1, |(_, column)| column);
            error.at(line, column)
        };
        if text.len() > LONGEST_LINE {
            let message = format!("the line is over the limit of {} MiB", LONGEST_LINE >> 20);
            return Err(at(InputError::new(file, message)));
        }
        let mut row = Vec::new();
        flatten("", &from_json(file, text).map_err(at)?, &mut keys, &mut row)
            .map_err(|why| at(InputError::new(file, why)))?;
        sheet.push(Row::new(line, row.iter().map(String::as_str)), keys.len())?;
    }
    Ok(sheet.with_header(Row::new(1, keys.iter().map(String::as_str))))
}

/// `{"pos": {"x": 1}}` has the key `pos_x`, and a list of words is one text.
fn flatten(
    prefix: &str,
    object: &Map<String, Value>,
    keys: &mut IndexSet<String>,
    row: &mut Vec<String>,
) -> Result<(), String> {
    let plain = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    for (key, value) in object {
        let key = format!("{prefix}{key}");
        if key.len() > LONGEST_KEY {
            return Err(format!(
                "the key `{key:.40}` is over the limit of {LONGEST_KEY} bytes"
            ));
        }
        let text = match value {
            Value::Null => continue,
            Value::Object(inner) => {
                flatten(&format!("{key}_"), inner, keys, row)?;
                continue;
            }
            Value::Array(all) => all.iter().map(plain).collect::<Vec<_>>().join("+"),
            value => plain(value),
        };
        let (place, _) = keys.insert_full(key);
        if place >= MAX_KEYS {
            return Err(format!("over the limit of {MAX_KEYS} keys"));
        }
        row.resize(row.len().max(place + 1), String::new());
        row[place] = text;
    }
    Ok(())
}
