//! Maps of the Tiled editor, as XML or JSON.
//!
//! The `tiled` crate reads no JSON and sets no limit on what data expands to, hence this reader.

mod data;
mod model;
mod sets;
mod write;
mod xml;

pub use write::write_tmx;

use super::naming::{Namer, Names};
use super::painter::{Painter, Thing, names_in};
use super::rooms::Room;
use super::shapes::{Outline, Point};
use crate::InputError;
use crate::platformer::level::{Draft, Meaning, Tile};
use crate::text::from_json;
use model::{Layer, Object, Root, Template};
use serde::de::DeserializeOwned;
use sets::Sort;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// The tiles of all layers.
const MOST_TILES: u64 = 32 << 20;
const MOST_LAYERS: usize = 1000;
/// Of objects, properties, corners and the like in a file. Each takes far more room than its text.
const MOST_PARTS: usize = 500_000;
/// An infinite map gets this many rows above its highest tile, unless its own height is a screen's.
const SKY: f64 = 4.0;
const SCREEN: u32 = 32;

pub(in crate::platformer) struct Map {
    root: Root,
    templates: BTreeMap<String, Template>,
}

/// A layer, with its offset in pixels and the names of the groups around it.
struct Nested<'a> {
    layer: &'a Layer,
    offset: Point,
    names: Names,
}

impl<'a> Nested<'a> {
    fn new(layer: &'a Layer, offset: Point, groups: &[String]) -> Self {
        let own = [layer.class.clone()]
            .into_iter()
            .chain(names_in(&layer.properties))
            .chain([layer.name.clone()]);
        let layers = own
            .filter(|name| !name.is_empty())
            // Each layer has a copy of its groups' names.
            .map(|name| format!("{name:.200}"))
            .chain(groups.iter().cloned());
        Self {
            layer,
            offset: [offset[0] + layer.offsetx, offset[1] + layer.offsety],
            names: Names {
                layers: layers.collect(),
                ..Names::default()
            },
        }
    }
}

pub(super) fn is_map(text: &str) -> bool {
    let text = text.trim_start();
    let is_xml = (text.starts_with("<?xml") || text.starts_with("<map ")) && text.contains("<map");
    is_xml
        || (text.starts_with('{') && text.contains("\"tilewidth\"") && text.contains("\"layers\""))
}

fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, InputError> {
    let file = path.display().to_string();
    let is_xml = text.trim_start().starts_with('<');
    let count = |sign| text.matches(sign).count();
    let parts = match is_xml {
        // A layer may have an element for each of its tiles, and those are not kept.
        true => count("<") - count("</") - count("<tile gid=") - count("<tile/>"),
        false => count("{"),
    };
    if parts > MOST_PARTS {
        let message = format!("over the limit of {MOST_PARTS} objects, properties and other parts");
        return Err(InputError::new(&file, message));
    }
    match is_xml {
        true => serde_json::from_value(xml::to_json(&file, text)?)
            .map_err(|error| InputError::new(&file, error.to_string())),
        false => from_json(&file, text),
    }
}

impl Map {
    pub(super) fn read(path: &Path, text: &str) -> Result<Self, InputError> {
        let fault = |message: String| InputError::new(&path.display().to_string(), message);
        let mut root: Root = parse(path, text)?;
        if !["orthogonal", ""].contains(&root.orientation.as_str()) {
            let orientation = &root.orientation;
            return Err(fault(format!(
                "the map is {orientation}, but a platformer is seen from the side; only orthogonal maps can be played"
            )));
        }
        if root.layers.is_empty() || root.tilewidth.min(root.tileheight) < 1.0 {
            let message =
                "this is no map with layers and a size of tiles; a tileset or a legend is no level";
            return Err(fault(message.to_owned()));
        }
        if count_layers(&root.layers) > MOST_LAYERS {
            return Err(fault(format!("over the limit of {MOST_LAYERS} layers")));
        }
        sets::load(&mut root.tilesets, path)?;
        let mut map = Self {
            root,
            templates: BTreeMap::new(),
        };
        let (mut templates, mut tiles) = (BTreeMap::new(), 0u64);
        for Nested { layer, .. } in map.layers() {
            for (_, [width, height], _) in data::blocks(layer) {
                tiles = tiles.saturating_add(u64::from(width) * u64::from(height));
            }
            for name in layer
                .objects
                .iter()
                .filter_map(|object| object.template.as_ref())
            {
                if let Entry::Vacant(place) = templates.entry(name.clone()) {
                    place.insert(sets::template(path, name)?);
                }
            }
        }
        if tiles > MOST_TILES {
            return Err(fault(format!(
                "its layers are over the limit of {MOST_TILES} tiles"
            )));
        }
        map.templates = templates;
        Ok(map)
    }

    pub(super) fn side(&self) -> f64 {
        self.root.tilewidth.min(self.root.tileheight)
    }

    fn layers(&self) -> Vec<Nested<'_>> {
        let outermost = self.root.layers.iter().rev();
        let mut open: Vec<_> = outermost
            .map(|layer| Nested::new(layer, [0.0; 2], &[]))
            .collect();
        let mut all = Vec::new();
        while let Some(next) = open.pop() {
            open.extend(
                next.layer
                    .layers
                    .iter()
                    .rev()
                    .map(|layer| Nested::new(layer, next.offset, &next.names.layers)),
            );
            all.push(next);
        }
        all
    }

    pub(super) fn draw(&self, namer: &mut Namer) -> Room {
        Room {
            name: String::new(),
            place: None,
            draft: self.draft(namer),
        }
    }

    fn draft(&self, namer: &mut Namer) -> Result<Draft, String> {
        let (layers, side) = (self.layers(), self.side());
        let [corner, size] = self.extent(&layers)?;
        let mut painter = Painter::new(size.map(|n| (n / side).ceil() as usize), side)?;
        if corner != [0.0; 2] {
            let [x, y] = corner.map(|n| n / side);
            painter.remark(format!("Its tile x 0, y 0 is Tiled's {x}, {y}."));
        }
        if self.root.tilewidth != self.root.tileheight {
            painter.remark(format!(
                "Its tiles are not square, so it is played on squares of {side} pixels."
            ));
        }
        let mut outlines = BTreeMap::new();
        let place = |nested: &Nested, point: Point| {
            [0, 1].map(|axis| (point[axis] + nested.offset[axis] - corner[axis]) / side)
        };
        for nested in &layers {
            for object in &nested.layer.objects {
                let (object, sort) = self.whole(object)?;
                outlines.insert(
                    u64::from(object.id),
                    object
                        .outline(sort.as_ref())
                        .map(|point| place(nested, point)),
                );
            }
        }
        // Writing is no part of play, and a path is part of what follows it.
        let mut referred = BTreeSet::new();
        for nested in &layers {
            for object in &nested.layer.objects {
                let (object, sort) = self.whole(object)?;
                let mut others = object.properties.values().filter_map(reference).peekable();
                let meaning = || {
                    namer
                        .understand(&named(&object, sort.as_ref(), &nested.names))
                        .meaning
                };
                if others.peek().is_some()
                    && matches!(meaning(), Some(Meaning::Sprite(_) | Meaning::Lift))
                {
                    referred.extend(others);
                }
            }
        }
        let is_path = |object: &Object| {
            let is_flat =
                |(whole, _): (Object, _)| whole.gid.is_none() && whole.height.unwrap_or(0.0) == 0.0;
            referred.contains(&object.id.into()) && self.whole(object).is_ok_and(is_flat)
        };
        outlines.retain(|id, _| *id != 0 && referred.contains(id));
        for nested in &layers {
            let place = |point: Point| place(nested, point);
            self.tiles(nested, &place, namer, &mut painter)?;
            let objects = nested.layer.objects.iter();
            for object in objects
                .filter(|object| object.text.is_none() && !(object.id != 0 && is_path(object)))
            {
                self.object(
                    object,
                    &nested.names,
                    &place,
                    &outlines,
                    namer,
                    &mut painter,
                )?;
            }
        }
        Ok(painter.finish())
    }

    /// The top left and the size, in pixels. An infinite map ends where its tiles and objects do.
    fn extent(&self, layers: &[Nested]) -> Result<[Point; 2], String> {
        let Root {
            width,
            height,
            tilewidth,
            tileheight,
            ..
        } = self.root;
        let tile = [tilewidth, tileheight];
        let is_infinite = ["true", "1", "\"1\""].contains(&&*self.root.infinite.to_string());
        if !is_infinite && layers.iter().all(|nested| nested.layer.chunks.is_empty()) {
            return Ok([
                [0.0; 2],
                [f64::from(width) * tilewidth, f64::from(height) * tileheight],
            ]);
        }
        let mut points = Vec::new();
        for Nested { layer, offset, .. } in layers {
            let mut add = |outline: Outline| {
                points.extend(
                    outline
                        .bounds()
                        .map(|[x, y]| [(x + offset[0]) / tile[0], (y + offset[1]) / tile[1]]),
                )
            };
            for block in data::blocks(layer) {
                let corners = |(cell, _): ([i64; 2], u32)| {
                    [0, 1].map(|far| [0, 1].map(|axis| (cell[axis] + far) as f64 * tile[axis]))
                };
                let points: Vec<_> = data::tiles(layer, block)?
                    .into_iter()
                    .flat_map(corners)
                    .collect();
                (!points.is_empty()).then(|| {
                    add(Outline {
                        points,
                        closed: false,
                    })
                });
            }
            for object in &layer.objects {
                let (object, sort) = self.whole(object)?;
                add(object.outline(sort.as_ref()));
            }
        }
        let [least, most] = Outline {
            points,
            closed: false,
        }
        .bounds();
        let (mut least, most) = (least.map(f64::floor), most.map(f64::ceil));
        let screen = most[1] - f64::from(height);
        least[1] = if height <= SCREEN && screen <= least[1] {
            screen
        } else {
            least[1] - SKY
        };
        Ok([least, [most[0] - least[0], most[1] - least[1]]]
            .map(|[x, y]| [x * tilewidth, y * tileheight]))
    }

    fn tiles(
        &self,
        nested: &Nested,
        place: &dyn Fn(Point) -> Point,
        namer: &mut Namer,
        painter: &mut Painter,
    ) -> Result<(), String> {
        let mut cells: BTreeMap<u32, Vec<[i64; 2]>> = BTreeMap::new();
        for block in data::blocks(nested.layer) {
            for (cell, id) in data::tiles(nested.layer, block)? {
                cells.entry(id).or_default().push(cell);
            }
        }
        let Root {
            tilewidth,
            tileheight,
            ..
        } = self.root;
        for (id, cells) in cells {
            let (sort, mut names) = (Sort::of(id, &self.root.tilesets)?, nested.names.clone());
            sort.name(&mut names);
            let shapes = sort.shapes();
            names.otherwise = (!shapes.is_empty()).then_some(Meaning::Tile(Tile::Solid));
            let what = namer.understand(&names);
            namer.count(&what, cells.len(), true);
            // A larger tile stands on the bottom left of its cell.
            let size = [
                sort.size()[0].max(tilewidth),
                sort.size()[1].max(tileheight),
            ];
            for [x, y] in cells {
                let corner = place([x as f64 * tilewidth, (y + 1) as f64 * tileheight - size[1]]);
                painter.tile(&what, corner, size.map(|n| n / self.side()), &shapes)?;
            }
        }
        Ok(())
    }

    /// An object with what its template adds, and its tile.
    fn whole(&self, object: &Object) -> Result<(Object, Option<Sort<'_>>), String> {
        let template = object
            .template
            .as_ref()
            .and_then(|name| self.templates.get(name));
        let whole =
            template.map_or_else(|| object.clone(), |template| object.over(&template.object));
        let owner = template.filter(|_| object.gid.is_none());
        let tilesets = owner.map_or(&self.root.tilesets, |template| &template.tilesets);
        let sort = whole
            .gid
            .filter(|&id| id != 0)
            .map(|id| Sort::of(id, tilesets))
            .transpose()?;
        Ok((whole, sort))
    }

    /// `outlines` are those of all objects, by id, for the paths that others refer to.
    fn object(
        &self,
        object: &Object,
        around: &Names,
        place: &dyn Fn(Point) -> Point,
        outlines: &BTreeMap<u64, Outline>,
        namer: &mut Namer,
        painter: &mut Painter,
    ) -> Result<(), String> {
        let (object, sort) = self.whole(object)?;
        let mut properties = object.properties.clone();
        for (key, value) in sort
            .iter()
            .flat_map(|sort| sort.tile)
            .flat_map(|tile| &tile.properties)
        {
            properties.entry(key.clone()).or_insert(value.clone());
        }
        let what = namer.understand(&named(&object, sort.as_ref(), around));
        namer.count(&what, 1, false);

        let outline = object.outline(sort.as_ref()).map(place);
        let paths = properties
            .values()
            .filter_map(|value| outlines.get(&reference(value)?));
        let [[left, top], [right, bottom]] = outline.bounds();
        let here = [
            (left + right) / 2.0,
            if what.meaning == Some(Meaning::Lift) {
                top
            } else {
                bottom
            },
        ];
        let thing = Thing {
            stops: paths.flat_map(|path| stops(path, here)).collect(),
            outline,
            is_path: object.polygon.is_some() || object.polyline.is_some(),
            properties,
        };
        painter.object(&what, thing)
    }
}

fn count_layers(layers: &[Layer]) -> usize {
    layers
        .iter()
        .map(|layer| 1 + count_layers(&layer.layers))
        .sum()
}

/// All that an object is called.
fn named(object: &Object, sort: Option<&Sort>, around: &Names) -> Names {
    let own = object
        .classes()
        .cloned()
        .chain(names_in(&object.properties));
    let mut names = Names {
        own: own.collect(),
        ..around.clone()
    };
    if let Some(sort) = sort {
        sort.name(&mut names);
    }
    names
}

/// The id of the object that a property refers to.
fn reference(value: &serde_json::Value) -> Option<u64> {
    value.get("object")?.as_u64()
}

/// A point is gone to. A line is followed as if it began at `here`, and a polygon round.
fn stops(path: &Outline, here: Point) -> Vec<Point> {
    let ([least, most], first) = (path.bounds(), path.points[0]);
    if least == most {
        return vec![first];
    }
    let moved = |point: &Point| [0, 1].map(|axis| here[axis] + (point[axis] - first[axis]));
    path.points[1..]
        .iter()
        .map(moved)
        .chain(path.closed.then_some(here))
        .collect()
}
