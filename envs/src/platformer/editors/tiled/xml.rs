//! Tiled's XML, rewritten as its JSON.

use crate::InputError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde_json::{Map, Value, json};

const MAX_DEPTH: usize = 64;
const NUMBERS: [&str; 12] = [
    "id",
    "gid",
    "firstgid",
    "x",
    "y",
    "width",
    "height",
    "rotation",
    "tilewidth",
    "tileheight",
    "offsetx",
    "offsety",
];

#[derive(Default)]
struct Element {
    name: String,
    keys: Map<String, Value>,
    text: String,
}

pub(super) fn to_json(file: &str, text: &str) -> Result<Value, InputError> {
    let mut reader = Reader::from_str(text);
    let mut open: Vec<Element> = Vec::new();
    loop {
        let from = reader.buffer_position() as usize;
        let fault = |why: String| {
            InputError::new(file, format!("not valid XML: {why}")).at_byte(text, from)
        };
        let closed = match reader
            .read_event()
            .map_err(|error| fault(error.to_string()))?
        {
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(fault(format!(
                    "over the limit of {MAX_DEPTH} nested elements"
                )));
            }
            Event::Start(start) => {
                open.push(element(&start).map_err(fault)?);
                None
            }
            Event::Empty(start) => Some(element(&start).map_err(fault)?),
            Event::End(_) => open.pop(),
            Event::Text(_) => {
                if let Some(element) = open.last_mut() {
                    element.text += text[from..reader.buffer_position() as usize].trim();
                }
                None
            }
            Event::Eof => return Err(fault("the file is cut short".to_owned())),
            _ => None,
        };
        match (closed, open.last_mut()) {
            (Some(child), Some(parent)) => adopt(parent, child),
            (Some(root), None) => return Ok(root.keys.into()),
            (None, _) => {}
        }
    }
}

fn element(start: &BytesStart) -> Result<Element, String> {
    let mut element = Element {
        name: start.name().as_ref().to_owned(),
        ..Element::default()
    };
    for attribute in start.attributes() {
        let attribute = attribute.map_err(|error| error.to_string())?;
        let key: &str = attribute.key.as_ref();
        let text = attribute
            .normalized_value(XmlVersion::Implicit1_0)
            .map_err(|error| error.to_string())?;
        let value = match NUMBERS.contains(&key) {
            true => number(&text).ok_or_else(|| format!("`{key}` is {text:?}, not a number"))?,
            false => text.into(),
        };
        element.keys.insert(key.to_owned(), value);
    }
    Ok(element)
}

fn number(text: &str) -> Option<Value> {
    let real = || {
        text.trim()
            .parse::<f64>()
            .ok()
            .filter(|number| number.is_finite())
    };
    text.trim()
        .parse::<i64>()
        .ok()
        .map(Value::from)
        .or_else(|| real().map(Value::from))
}

/// Puts an element where the JSON has it.
fn adopt(
    parent: &mut Element,
    Element {
        name,
        mut keys,
        text,
    }: Element,
) {
    let own = &mut parent.keys;
    let mut list = |key: &str, keys: Map<String, Value>| {
        if let Value::Array(list) = own.entry(key).or_insert(json!([])) {
            list.push(keys.into());
        }
    };
    match (parent.name.as_str(), name.as_str()) {
        ("data" | "chunk", "tile") => {
            parent.text += &format!("{},", keys.get("gid").unwrap_or(&json!(0)))
        }
        ("tile", "objectgroup") | ("template", "object") | (_, "text") => {
            drop(own.insert(name, keys.into()))
        }
        (_, "layer" | "objectgroup" | "group") => list("layers", keys),
        (_, "tileset" | "object") | ("tileset", "tile") => list(&format!("{name}s"), keys),
        (_, "chunk") => {
            keys.insert("data".to_owned(), text.into());
            list("chunks", keys);
        }
        (_, "property") => {
            let value = keys.get("value").and_then(Value::as_str).unwrap_or(&text);
            let is_number = matches!(
                keys.get("type").and_then(Value::as_str),
                Some("int" | "float" | "object")
            );
            let value = number(value).filter(|_| is_number).unwrap_or(value.into());
            keys.insert("value".to_owned(), value);
            list("properties", keys);
        }
        (_, "properties") => own.extend(keys),
        (_, "data") => {
            own.extend((!text.is_empty()).then(|| (name, text.into())));
            own.extend(keys);
        }
        ("tile", "image") => {
            for (from, to) in [
                ("source", "image"),
                ("width", "imagewidth"),
                ("height", "imageheight"),
            ] {
                own.extend(keys.remove(from).map(|value| (to.to_owned(), value)));
            }
        }
        (_, "polygon" | "polyline") => {
            let corner = |pair: &str| {
                pair.split_once(',')
                    .map(|(x, y)| json!({ "x": number(x), "y": number(y) }))
            };
            let points = keys
                .get("points")
                .and_then(Value::as_str)
                .unwrap_or_default();
            own.insert(name, points.split_whitespace().map(corner).collect());
        }
        (_, "ellipse") => drop(own.insert(name, true.into())),
        _ => {}
    }
}
