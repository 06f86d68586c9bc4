//! A designer's own files and physics.

mod fit;
mod ldtk;
mod mechanics;
mod oddities;
mod physics;
mod tiled;

use seta_envs::platformer::{Choices, Frame, Legend, Level, Opened, Physics, Reader, Stage};
use std::path::Path;

/// A level in the legend `full`.
fn stage(physics: &str, rows: &[&str]) -> Stage {
    let physics = Physics::parse("p.toml", physics).unwrap();
    let legend = Legend::load(Path::new("full"), Path::new(""), &physics).unwrap();
    Stage::new(
        Level::parse("a", &rows.join("\n"), &legend).unwrap(),
        physics.into(),
    )
}

/// Holds each set of buttons for so many frames.
fn play(stage: &Stage, script: &[(i32, usize)]) -> Vec<Frame> {
    let inputs: Vec<_> = script
        .iter()
        .flat_map(|&(held, frames)| std::iter::repeat_n(held, frames))
        .collect();
    stage.frames(&inputs)
}

/// Writes the files into an empty folder, and opens the first.
fn open(files: &[(&str, &str)]) -> Opened {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    Reader::new(Choices::default())
        .unwrap()
        .open(&folder.path().join(files[0].0))
}

fn only(files: &[(&str, &str)]) -> Result<Stage, String> {
    let mut levels = open(files).levels;
    assert_eq!(levels.len(), 1);
    levels.remove(0).1.map_err(|error| error.to_string())
}

/// The first letter of the name of each cell's look, and `.` for an empty one.
fn drawn(stage: &Stage) -> Vec<String> {
    let picture = stage.picture();
    let letter = |&cell: &u8| match picture.looks[usize::from(cell)].name.as_str() {
        "empty" => '.',
        "solid" | "ground" => '#',
        "slope" => '/',
        name => name.chars().next().unwrap(),
    };
    picture
        .cells
        .chunks(picture.width as usize)
        .map(|row| row.iter().map(letter).collect())
        .collect()
}
