//! The JSON Schema of a site file, from the keys that its reader knows.

use super::value::Keys;
use super::{
    INTRUDER_KEYS, KEYS, RESPONSE_KEYS, SiteFile, chart, devices, map, patrols, places, route,
};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};
use std::borrow::Cow;

impl JsonSchema for SiteFile {
    fn schema_name() -> Cow<'static, str> {
        "Site".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let shared = [
            ("shape", map::OVERLAY_KEYS),
            ("camera", devices::CAMERA_KEYS),
            ("sensor", devices::SENSOR_KEYS),
            ("guard", patrols::GUARD_KEYS),
            ("patrol", patrols::PATROL_KEYS),
            ("place", places::PLACE_KEYS),
        ];
        let definitions = generator.definitions_mut();
        definitions.extend(shared.map(|(name, keys)| (name.to_owned(), table(keys))));
        let point =
            json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 });
        definitions.insert("point".to_owned(), point);
        Schema::try_from(table(KEYS)).expect("a table is a schema")
    }
}

fn table(keys: Keys) -> Value {
    let mut properties = Map::new();
    for spellings in keys {
        let first = spellings.split('|').next().unwrap_or_default();
        properties.extend(
            spellings
                .split('|')
                .map(|key| (key.to_owned(), value(first))),
        );
    }
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn value(key: &str) -> Value {
    let named = |name: &str| json!({ "$ref": format!("#/$defs/{name}") });
    let either = |options: &[Value]| json!({ "anyOf": options });
    // A list of one needs no brackets.
    let list = |item: Value| either(&[item.clone(), json!({ "type": "array", "items": item })]);
    let text = json!({ "type": "string" });
    match key {
        "map" | "units" | "name" | "file" => text,
        "colour" => list(text),
        "escape" | "reverse" | "random_start" => json!({ "type": "boolean" }),
        "size" | "at" | "pixel" => named("point"),
        "line" | "rectangle" | "polygon" => list(named("point")),
        "wall" | "fence" | "door" | "gate" | "water" | "ignore" => list(named("shape")),
        "camera" | "sensor" | "guard" | "patrol" => list(named(key)),
        "entries" | "exits" | "label" => list(either(&[named("point"), named("place")])),
        "target" => list(either(&[named("point"), table(places::TARGET_KEYS)])),
        "control" => list(table(chart::CONTROL_KEYS)),
        "intruder" => table(INTRUDER_KEYS),
        "response" => table(RESPONSE_KEYS),
        "route" => {
            let waypoints = list(either(&[named("point"), table(route::WAYPOINT_KEYS)]));
            either(&[text, table(route::FILE_KEYS), waypoints])
        }
        _ => json!({ "type": "number" }),
    }
}
