//! Tilesets and templates, and what they say of a tile or an object.

use super::model::{Corner, Object, Template, Tile, Tileset};
use super::parse;
use crate::platformer::editors::naming::Names;
use crate::platformer::editors::painter::names_in;
use crate::platformer::editors::shapes::{Outline, Point};
use crate::{InputError, read_text};
use serde::de::DeserializeOwned;
use std::path::Path;

/// The high bits of an id, which turn a tile: in this order, across its diagonal, left to right,
/// and upside down. A fourth bit is for hexagons.
const DIAGONAL: u32 = 1 << 29;
const MIRRORED: u32 = 1 << 31;
const UPSIDE_DOWN: u32 = 1 << 30;
const NUMBER: u32 = (1 << 28) - 1;
const MOST_TILESETS: usize = 256;

/// Reads the file that the file at `from` refers to.
fn linked<T: DeserializeOwned>(from: &Path, name: &str, what: &str) -> Result<T, InputError> {
    let path = from.with_file_name(name);
    if !path.is_file() {
        let message = format!(
            "its {what} {name:?} is missing; it should be at {}",
            path.display()
        );
        return Err(InputError::new(&from.display().to_string(), message));
    }
    parse(&path, &read_text(&path)?.1)
}

/// Replaces each tileset that is a file of its own by what that holds.
pub(super) fn load(tilesets: &mut [Tileset], from: &Path) -> Result<(), InputError> {
    if tilesets.len() > MOST_TILESETS {
        let message = format!("over the limit of {MOST_TILESETS} tilesets");
        return Err(InputError::new(&from.display().to_string(), message));
    }
    for tileset in tilesets {
        // The tiles of Tiled's own automapping rules are in no file.
        if let Some(name) = tileset
            .source
            .as_ref()
            .filter(|name| !name.starts_with(':'))
        {
            *tileset = Tileset {
                firstgid: tileset.firstgid,
                ..linked(from, name, "tileset")?
            };
        }
    }
    Ok(())
}

pub(super) fn template(from: &Path, name: &str) -> Result<Template, InputError> {
    let mut template: Template = linked(from, name, "template")?;
    load(&mut template.tilesets, &from.with_file_name(name))?;
    Ok(template)
}

/// A tile as it is placed.
pub(super) struct Sort<'a> {
    pub tileset: &'a Tileset,
    pub tile: Option<&'a Tile>,
    id: u32,
}

impl<'a> Sort<'a> {
    pub fn of(id: u32, tilesets: &'a [Tileset]) -> Result<Self, String> {
        let own = tilesets
            .iter()
            .filter(|tileset| tileset.firstgid <= id & NUMBER);
        let tileset = own.max_by_key(|tileset| tileset.firstgid);
        let tileset = tileset.ok_or(format!("the tile {} is in no tileset", id & NUMBER))?;
        let tile = tileset.tiles.get(&((id & NUMBER) - tileset.firstgid));
        Ok(Self { tileset, tile, id })
    }

    /// In pixels.
    pub fn size(&self) -> Point {
        let own = self
            .tile
            .and_then(|tile| Some([tile.imagewidth?, tile.imageheight?]));
        own.unwrap_or([self.tileset.tilewidth, self.tileset.tileheight])
    }

    /// Adds what it is called.
    pub fn name(&self, names: &mut Names) {
        let number = (self.id & NUMBER) - self.tileset.firstgid;
        names.number = Some(format!("{} {number}", self.tileset.name));
        if let Some(tile) = self.tile {
            let shapes = tile.objectgroup.iter().flat_map(|group| &group.objects);
            let classes = [&tile.class, &tile.kind]
                .into_iter()
                .chain(shapes.flat_map(Object::classes));
            names
                .own
                .extend(classes.cloned().chain(names_in(&tile.properties)));
            names.own.retain(|name| !name.is_empty());
            let stem = tile
                .image
                .as_ref()
                .and_then(|image| Path::new(image).file_stem());
            names.image = stem.map(|stem| stem.to_string_lossy().into_owned());
        }
    }

    /// Its shapes for collisions, in a square from 0 to 1.
    pub fn shapes(&self) -> Vec<Outline> {
        let ([width, height], has) = (self.size(), |bit: u32| self.id & bit != 0);
        let turned = |[x, y]: Point| {
            let [x, y] = if has(DIAGONAL) {
                [y / height, x / width]
            } else {
                [x / width, y / height]
            };
            [
                if has(MIRRORED) { 1.0 - x } else { x },
                if has(UPSIDE_DOWN) { 1.0 - y } else { y },
            ]
        };
        let groups = self
            .tile
            .iter()
            .flat_map(|tile| &tile.objectgroup)
            .filter(|_| width * height > 0.0);
        groups
            .flat_map(|group| &group.objects)
            .map(|shape| shape.outline(None).map(turned))
            .collect()
    }

    /// The point of a tile object that its position names, as shares of its size.
    fn anchor(&self) -> Point {
        let alignment = match self.tileset.objectalignment.as_str() {
            "" | "unspecified" => "bottomleft",
            other => other,
        };
        let along = |low: &str, high: &str| {
            0.5 * f64::from(
                1 + i8::from(alignment.contains(high)) - i8::from(alignment.contains(low)),
            )
        };
        [along("left", "right"), along("top", "bottom")]
    }
}

impl Object {
    /// Its class, under either key, and then its name.
    pub fn classes(&self) -> impl Iterator<Item = &String> {
        let all = [&self.class, &self.kind, &self.name].into_iter().flatten();
        all.filter(|name| !name.is_empty())
    }

    /// With whatever it does not say itself taken from its template's object.
    pub fn over(&self, base: &Self) -> Self {
        let (own, base) = (self.clone(), base.clone());
        Self {
            name: own.name.or(base.name),
            kind: own.kind.or(base.kind.filter(|_| own.class.is_none())),
            class: own.class.or(base.class.filter(|_| self.kind.is_none())),
            width: own.width.or(base.width),
            height: own.height.or(base.height),
            rotation: own.rotation.or(base.rotation),
            gid: own.gid.or(base.gid),
            polygon: own.polygon.or(base.polygon),
            polyline: own.polyline.or(base.polyline),
            ellipse: own.ellipse || base.ellipse,
            text: own.text.or(base.text),
            properties: base.properties.into_iter().chain(own.properties).collect(),
            ..own
        }
    }

    /// In pixels of its layer. `sort` is its tile, if it has one.
    pub fn outline(&self, sort: Option<&Sort>) -> Outline {
        let usual = sort.map_or([0.0; 2], Sort::size);
        let given = |length: Option<f64>| length.filter(|&length| length > 0.0);
        let size = [
            given(self.width).unwrap_or(usual[0]),
            given(self.height).unwrap_or(usual[1]),
        ];
        let anchor = sort.map_or([0.0; 2], Sort::anchor);
        let corners = self.polygon.as_ref().or(self.polyline.as_ref());
        let outline = match corners.filter(|corners| !corners.is_empty()) {
            Some(corners) => Outline {
                points: corners.iter().map(|&Corner { x, y }| [x, y]).collect(),
                closed: self.polygon.is_some(),
            },
            None if self.ellipse => Outline::ellipse(size),
            None => Outline::rectangle([-anchor[0] * size[0], -anchor[1] * size[1]], size),
        };
        let (sin, cos) = libm::sincos(self.rotation.unwrap_or(0.0).to_radians());
        outline.map(|[x, y]| [self.x + x * cos - y * sin, self.y + x * sin + y * cos])
    }
}
