//! JSON Lines, as a sheet with a column for each key.

use crate::text::from_json;
use crate::{InputError, Sheet};
use serde_json::{Map, Value};
use std::collections::HashMap;

const MAX_KEYS: usize = 1000;

pub(super) fn sheet(file: &str, text: &str) -> Result<Sheet, InputError> {
    let (mut header, mut places, mut rows) = (Vec::new(), HashMap::new(), Vec::new());
    for (line, text) in (1..)
        .zip(text.lines())
        .filter(|(_, text)| !text.trim().is_empty())
    {
        let at = |error: InputError| {
            let column = error.place.map_or(1, |(_, column)| column);
            error.at(line, column)
        };
        let (mut fields, mut row) = (Vec::new(), Vec::new());
        flatten("", &from_json(file, text).map_err(at)?, &mut fields);
        for (key, text) in fields {
            let place = *places.entry(key).or_insert_with_key(|key: &String| {
                header.push(key.clone());
                header.len() - 1
            });
            row.resize(row.len().max(place + 1), String::new());
            row[place] = text;
        }
        if header.len() > MAX_KEYS {
            return Err(
                InputError::new(file, format!("over the limit of {MAX_KEYS} keys")).at(line, 1),
            );
        }
        rows.push((line, row.into()));
    }
    Ok(Sheet::of(file, header.into(), rows))
}

/// `{"pos": {"x": 1}}` has the key `pos_x`, and a list of words is one text.
fn flatten(prefix: &str, object: &Map<String, Value>, fields: &mut Vec<(String, String)>) {
    let plain = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    for (key, value) in object {
        let key = format!("{prefix}{key}");
        match value {
            Value::Null => {}
            Value::Object(inner) => flatten(&format!("{key}_"), inner, fields),
            Value::Array(all) => {
                fields.push((key, all.iter().map(plain).collect::<Vec<_>>().join("+")))
            }
            value => fields.push((key, plain(value))),
        }
    }
}
