//! The parts of LDtk's JSON that bear on play, from version 0.9 on.

use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub default_grid_size: f64,
    pub defs: Definitions,
    pub world_layout: Option<String>,
    pub levels: Vec<Level>,
    pub worlds: Vec<World>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct World {
    pub identifier: String,
    pub world_layout: Option<String>,
    pub levels: Vec<Level>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: i64,
    pub int_grid_values: Vec<Named>,
    pub int_grid_values_groups: Vec<Named>,
}

/// A value of an IntGrid, or a group of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Named {
    pub identifier: Option<String>,
    pub value: u32,
    pub uid: i64,
    pub group_uid: i64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tileset {
    pub uid: i64,
    pub identifier: String,
    pub enum_tags: Vec<Tag>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    pub world_x: i32,
    pub world_y: i32,
    pub world_depth: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    pub external_rel_path: Option<String>,
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: usize,
    #[serde(rename = "__gridSize")]
    pub grid_size: f64,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub layer_def_uid: i64,
    pub int_grid_csv: Vec<u32>,
    pub grid_tiles: Vec<GridTile>,
    pub auto_layer_tiles: Vec<serde::de::IgnoredAny>,
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub struct GridTile {
    pub px: [f64; 2],
    pub t: u32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__tags")]
    pub tags: Vec<String>,
    #[serde(rename = "__pivot")]
    pub pivot: [f64; 2],
    pub px: [f64; 2],
    pub width: f64,
    pub height: f64,
    pub field_instances: Vec<Field>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__value")]
    pub value: Value,
}
