//! The files of level editors.

mod ldtk;
mod naming;
mod painter;
mod rooms;
mod shapes;
mod tiled;

pub use naming::Guess;
pub(super) use naming::Namer;
pub(super) use rooms::Part;
pub use rooms::Rooms;
pub use tiled::write_tmx;

use crate::InputError;
use crate::text::ending;
use std::path::Path;

/// Editors write far more than a level needs.
pub(super) const MAX_BYTES: u64 = 128 << 20;

/// A file that has been read, but not yet understood.
pub(super) enum Document {
    Tiled(Box<tiled::Map>),
    Ldtk(ldtk::Project),
}

impl Document {
    /// In a folder, files with these endings are levels.
    pub const ENDINGS: [&str; 3] = ["tmx", "tmj", "ldtk"];

    /// Whether a text is a map or a project, rather than a tileset or other JSON.
    pub fn is_one(text: &str) -> bool {
        tiled::is_map(text) || ldtk::is_project(text)
    }

    pub fn read(path: &Path, text: &str) -> Result<Self, InputError> {
        match ending(path) == "ldtk" || ldtk::is_project(text) {
            true => ldtk::Project::read(path, text).map(Self::Ldtk),
            false => tiled::Map::read(path, text).map(|map| Self::Tiled(map.into())),
        }
    }

    /// The side of a tile, in pixels.
    pub fn side(&self) -> f64 {
        match self {
            Self::Tiled(map) => map.side(),
            Self::Ldtk(project) => project.side(),
        }
    }

    /// Its levels. If no name says what is solid, the fullest layer that might be is.
    pub fn parts(&self, namer: &mut Namer, rooms: Rooms) -> Vec<Part> {
        let draw = |namer: &mut Namer| match self {
            Self::Tiled(map) => vec![map.draw(namer)],
            Self::Ldtk(project) => project.draw(namer),
        };
        let mut drawn = draw(namer);
        if namer.choose_ground() {
            drawn = draw(namer);
        }
        rooms::arrange(drawn, rooms)
    }
}
