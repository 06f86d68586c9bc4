//! Reading a game's JSON. GDScript is loose with types, so a count may come as `2.0` and a flag
//! as `1`.

use serde_json::Value;

/// How many characters of a game's text go into an error.
const EXCERPT: usize = 48;

/// A message of this type.
pub fn message(frame: &[u8], kind: &str) -> Result<Value, String> {
    let message: Value = serde_json::from_slice(frame).map_err(|error| {
        let line = (frame.split(|&byte| byte == b'\n')).nth(error.line().saturating_sub(1));
        let line = line.unwrap_or_default();
        let start = error.column().min(line.len()).saturating_sub(EXCERPT / 2);
        let near = String::from_utf8_lossy(&line[start..line.len().min(start + EXCERPT)]);
        format!("the game sent no valid JSON ({error}), near `{near}`")
    })?;
    match message["type"] == kind {
        true => Ok(message),
        false => Err(format!(
            "the game sent {} where a message of type `{kind}` was due",
            excerpt(&message)
        )),
    }
}

/// The list under a key that has an entry for each agent.
pub fn of_agents<'a>(message: &'a Value, key: &str, agents: usize) -> Result<&'a [Value], String> {
    match message[key].as_array() {
        Some(entries) if entries.len() == agents => Ok(entries),
        _ => Err(format!(
            "`{key}` must list one entry for each agent, {agents} in all, but it is {}",
            excerpt(&message[key])
        )),
    }
}

/// The parts of a space, in the order of their names, since games differ in the order of keys.
pub fn parts<T>(
    kind: &str,
    space: &Value,
    read: fn(&str, &Value) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let mut parts: Vec<_> = space.as_object().into_iter().flatten().collect();
    if parts.is_empty() {
        return Err(format!(
            "an {kind} space must name its parts, but it is {}",
            excerpt(space)
        ));
    }
    parts.sort_by_key(|(name, _)| *name);
    parts
        .into_iter()
        .map(|(name, part)| read(name, part))
        .collect()
}

/// A number that fits an `f32`.
pub fn number(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_bool().map(f64::from));
    number.filter(|&number| (number as f32).is_finite())
}

pub fn flag(value: &Value) -> Option<bool> {
    count(value).filter(|&bit| bit <= 1).map(|bit| bit == 1)
}

/// A whole number from 0.
pub fn count(value: &Value) -> Option<usize> {
    let whole = |number: &f64| number.fract() == 0.0 && *number >= 0.0;
    number(value).filter(whole).map(|number| number as usize)
}

pub fn excerpt(value: &Value) -> String {
    let text = value.to_string();
    let more = text.chars().nth(EXCERPT).map_or("", |_| "…");
    format!("`{text:.EXCERPT$}{more}`")
}
