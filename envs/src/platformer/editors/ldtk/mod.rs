//! Projects of the LDtk editor.

mod model;

use super::naming::{Namer, Names};
use super::painter::{Painter, Properties, Thing, names_in};
use super::rooms::Room;
use super::shapes::Outline;
use crate::InputError;
use crate::platformer::level::{Draft, Meaning, Tile};
use crate::text::{from_json, read_text_within};
use model::{Definitions, Entity, Layer, Level, Root, World};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

/// Rooms, and the tiles of them all.
const MOST_ROOMS: usize = 2_000;
const MOST_TILES: f64 = 16e6;

pub(in crate::platformer) struct Project {
    definitions: Definitions,
    worlds: Vec<World>,
    /// Why the file of a level could not be read, by the path that the project gives.
    faults: BTreeMap<String, String>,
    side: f64,
}

pub(super) fn is_project(text: &str) -> bool {
    text.contains("\"jsonVersion\"") && text.contains("\"defs\"")
}

impl Project {
    pub(super) fn read(path: &Path, text: &str) -> Result<Self, InputError> {
        let file = path.display().to_string();
        let root: Root = from_json(&file, text)?;
        let mut worlds = root.worlds;
        worlds.push(World {
            identifier: String::new(),
            world_layout: root.world_layout,
            levels: root.levels,
        });
        worlds.retain(|world| !world.levels.is_empty());
        let count: usize = worlds.iter().map(|world| world.levels.len()).sum();
        if !(1..=MOST_ROOMS).contains(&count) {
            let message =
                format!("it has {count} levels; an LDtk project needs from 1 to {MOST_ROOMS}");
            return Err(InputError::new(&file, message));
        }

        let mut faults = BTreeMap::new();
        for level in worlds.iter_mut().flat_map(|world| &mut world.levels) {
            if let (None, Some(name)) = (&level.layer_instances, &level.external_rel_path) {
                let path = path.with_file_name(name);
                let text = read_text_within(&path, super::MAX_BYTES);
                match text
                    .and_then(|(_, text)| from_json::<Level>(&path.display().to_string(), &text))
                {
                    Ok(own) => level.layer_instances = own.layer_instances,
                    Err(error) => drop(faults.insert(name.clone(), error.to_string())),
                }
            }
        }

        let levels = || worlds.iter().flat_map(|world| &world.levels);
        let layers = levels().flat_map(|level| level.layer_instances.iter().flatten());
        let filled = |layer: &&Layer| {
            layer
                .int_grid_csv
                .iter()
                .filter(|&&value| value != 0)
                .count()
        };
        let fullest = layers.filter(|layer| filled(layer) > 0).max_by_key(filled);
        let side = fullest.map_or(root.default_grid_size, |layer| layer.grid_size);
        let tiles =
            levels().map(|level| f64::from(level.px_wid) * f64::from(level.px_hei) / side / side);
        if !(side >= 1.0 && tiles.sum::<f64>() <= MOST_TILES) {
            let message =
                format!("it has no size of tiles, or over the limit of {MOST_TILES} tiles");
            return Err(InputError::new(&file, message));
        }
        Ok(Self {
            definitions: root.defs,
            worlds,
            faults,
            side,
        })
    }

    pub(super) fn side(&self) -> f64 {
        self.side
    }

    pub(super) fn draw(&self, namer: &mut Namer) -> Vec<Room> {
        let mut rooms = Vec::new();
        for (number, world) in (0..).zip(&self.worlds) {
            let is_map = matches!(world.world_layout.as_deref(), Some("Free" | "GridVania"));
            for level in &world.levels {
                let corner = [level.world_x, level.world_y]
                    .map(|n| (f64::from(n) / self.side).round() as i64);
                rooms.push(Room {
                    name: match self.worlds.len() {
                        1 => level.identifier.clone(),
                        _ => format!("{}.{}", world.identifier, level.identifier),
                    },
                    place: is_map.then_some(([number, level.world_depth.into()], corner)),
                    draft: self.room(level, namer),
                });
            }
        }
        rooms
    }

    fn room(&self, level: &Level, namer: &mut Namer) -> Result<Draft, String> {
        if let Some(fault) = level
            .external_rel_path
            .as_ref()
            .and_then(|name| self.faults.get(name))
        {
            return Err(format!("its own file is missing or damaged: {fault}"));
        }
        let size = [level.px_wid, level.px_hei].map(|n| (f64::from(n) / self.side).ceil() as usize);
        let mut painter = Painter::new(size, self.side)?;
        // The first layer is the top one.
        for layer in level.layer_instances.iter().flatten().rev() {
            let names = Names {
                layers: vec![layer.identifier.clone()],
                ..Names::default()
            };
            self.tiles(layer, &names, namer, &mut painter)?;
            for entity in &layer.entity_instances {
                self.entity(entity, layer, &names, namer, &mut painter)?;
            }
            // Rules draw these from an IntGrid, which is what counts.
            if layer.kind == "AutoLayer" && !layer.auto_layer_tiles.is_empty() {
                let mut drawn = namer.understand(&names);
                drawn.meaning = Some(Meaning::Tile(Tile::Empty));
                namer.count(&drawn, layer.auto_layer_tiles.len(), false);
            }
        }
        Ok(painter.finish())
    }

    /// The values of an IntGrid, or the tiles of a layer that is drawn by hand.
    fn tiles(
        &self,
        layer: &Layer,
        names: &Names,
        namer: &mut Namer,
        painter: &mut Painter,
    ) -> Result<(), String> {
        let mut places: BTreeMap<u32, Vec<[f64; 2]>> = BTreeMap::new();
        for (index, &value) in layer
            .int_grid_csv
            .iter()
            .enumerate()
            .filter(|(_, value)| **value != 0)
        {
            let cell = [index % layer.columns.max(1), index / layer.columns.max(1)];
            places
                .entry(value)
                .or_default()
                .push(cell.map(|n| n as f64 * layer.grid_size));
        }
        let is_grid = !places.is_empty();
        for tile in layer.grid_tiles.iter().filter(|_| !is_grid) {
            places.entry(tile.t).or_default().push(tile.px);
        }
        for (number, places) in places {
            let (owner, own) = match is_grid {
                true => (
                    layer.identifier.as_str(),
                    self.names_of_value(layer, number),
                ),
                false => self.names_of_tile(layer, number),
            };
            let what = namer.understand(&Names {
                number: Some(format!("{owner} {number}")),
                own,
                ..names.clone()
            });
            namer.count(&what, places.len(), true);
            for [x, y] in places {
                let corner = [x + layer.offset_x, y + layer.offset_y].map(|n| n / self.side);
                painter.tile(&what, corner, [layer.grid_size / self.side; 2], &[])?;
            }
        }
        Ok(())
    }

    fn names_of_value(&self, layer: &Layer, value: u32) -> Vec<String> {
        let definitions = self
            .definitions
            .layers
            .iter()
            .filter(|own| own.uid == layer.layer_def_uid);
        let mut names = Vec::new();
        for definition in definitions {
            for own in definition
                .int_grid_values
                .iter()
                .filter(|own| own.value == value)
            {
                let groups = definition.int_grid_values_groups.iter();
                let named = [own]
                    .into_iter()
                    .chain(groups.filter(|group| group.uid == own.group_uid));
                names.extend(named.filter_map(|named| named.identifier.clone()));
            }
        }
        names
    }

    /// The name of its tileset, and its tags.
    fn names_of_tile(&self, layer: &Layer, tile: u32) -> (&str, Vec<String>) {
        let tileset = self
            .definitions
            .tilesets
            .iter()
            .find(|own| Some(own.uid) == layer.tileset);
        let tags = tileset.iter().flat_map(|tileset| &tileset.enum_tags);
        let tags = tags.filter(|tag| tag.tile_ids.contains(&tile));
        let names = tags.map(|tag| tag.enum_value_id.clone()).collect();
        (tileset.map_or("tile", |tileset| &tileset.identifier), names)
    }

    fn entity(
        &self,
        entity: &Entity,
        layer: &Layer,
        names: &Names,
        namer: &mut Namer,
        painter: &mut Painter,
    ) -> Result<(), String> {
        let fields = entity.field_instances.iter();
        let properties: Properties = fields
            .map(|field| (field.identifier.clone(), field.value.clone()))
            .collect();
        let mut own = vec![entity.identifier.clone()];
        own.extend(names_in(&properties).chain(entity.tags.iter().cloned()));
        let what = namer.understand(&Names {
            own,
            ..names.clone()
        });
        namer.count(&what, 1, false);

        let (size, offset) = (
            [entity.width, entity.height],
            [layer.offset_x, layer.offset_y],
        );
        let corner =
            [0, 1].map(|axis| entity.px[axis] + offset[axis] - entity.pivot[axis] * size[axis]);
        // A point of a path is the cell that the entity's pivot goes to.
        let rides = what.meaning == Some(Meaning::Lift);
        let follower = [
            corner[0] + size[0] / 2.0,
            corner[1] + if rides { 0.0 } else { size[1] },
        ];
        let stop = |point: &Value| {
            let cell = [point.get("cx")?.as_f64()?, point.get("cy")?.as_f64()?];
            let shift =
                |axis: usize| (cell[axis] + entity.pivot[axis]) * layer.grid_size - entity.px[axis];
            Some([0, 1].map(|axis| (follower[axis] + shift(axis)) / self.side))
        };
        let values = properties.values().flat_map(|value| {
            value
                .as_array()
                .map_or(std::slice::from_ref(value), Vec::as_slice)
        });
        let thing = Thing {
            outline: Outline::rectangle(corner, size).map(|point| point.map(|n| n / self.side)),
            is_path: false,
            stops: values.filter_map(stop).collect(),
            properties,
        };
        painter.object(&what, thing)
    }
}
