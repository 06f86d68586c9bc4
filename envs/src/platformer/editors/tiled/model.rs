//! The parts of Tiled's JSON that bear on play. Its XML is read into the same.

use crate::platformer::editors::painter::Properties;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Root {
    pub orientation: String,
    /// `true` in JSON, and `1` in XML.
    pub infinite: Value,
    pub width: u32,
    pub height: u32,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub layers: Vec<Layer>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub name: String,
    pub class: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub width: u32,
    pub height: u32,
    pub encoding: String,
    pub compression: String,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
}

#[derive(Deserialize)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "tiles as a list of numbers, or as text")]
pub enum Data {
    Text(String),
    Numbers(Vec<u32>),
}

/// What it leaves out, its template may say.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub id: u32,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub template: Option<String>,
    pub polygon: Option<Vec<Corner>>,
    pub polyline: Option<Vec<Corner>>,
    pub ellipse: bool,
    pub text: Option<Value>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Corner {
    pub x: f64,
    pub y: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Template {
    pub object: Object,
    #[serde(alias = "tileset", deserialize_with = "one_or_many")]
    pub tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub name: String,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub objectalignment: String,
    #[serde(deserialize_with = "tiles")]
    pub tiles: BTreeMap<u32, Tile>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tile {
    id: u32,
    #[serde(rename = "type")]
    pub kind: String,
    pub class: String,
    pub image: Option<String>,
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    pub objectgroup: Option<Layer>,
    #[serde(deserialize_with = "properties")]
    pub properties: Properties,
}

/// Before version 1.2, lists were objects by name or number.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a list")]
enum List<T, V> {
    New(Vec<T>),
    Old(BTreeMap<String, V>),
}

/// The value of one that refers to an object becomes `{"object": id}`.
fn properties<'de, D: Deserializer<'de>>(from: D) -> Result<Properties, D::Error> {
    #[derive(Deserialize)]
    struct Property {
        name: String,
        #[serde(default, rename = "type")]
        kind: String,
        #[serde(default)]
        value: Value,
    }
    let entry = |Property { name, kind, value }| match kind.as_str() {
        "object" => (name, serde_json::json!({ "object": value })),
        _ => (name, value),
    };
    let entries: Vec<_> = match List::deserialize(from)? {
        List::New(list) => list.into_iter().map(entry).collect(),
        List::Old(map) => map.into_iter().collect(),
    };
    Ok(entries.into_iter().collect())
}

fn tiles<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<u32, Tile>, D::Error> {
    Ok(match List::<Tile, Tile>::deserialize(from)? {
        List::New(list) => list.into_iter().map(|tile| (tile.id, tile)).collect(),
        List::Old(map) => map
            .into_iter()
            .filter_map(|(id, tile)| Some((id.parse().ok()?, tile)))
            .collect(),
    })
}

fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Tileset>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Either {
        Many(Vec<Tileset>),
        One(Tileset),
    }
    Ok(match Either::deserialize(from)? {
        Either::Many(many) => many,
        Either::One(one) => vec![one],
    })
}
