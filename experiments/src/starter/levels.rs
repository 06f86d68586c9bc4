//! A `seta.toml`, with every guess as a line that can be put in force.

use super::quoted;
use seta_envs::platformer::{Choices, Guess, Opened};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const HEAD: &str = "\
# How Seta reads this game. Below a heading, a line behind `#` is what Seta guesses or
# suggests; take the `#` away to change it. Run `seta init` again to see the result.

# In the order of play.
";
const CURVE: &str = "\
# The difficulty that you intend, from the first level to the last.
# curve = [0.2, 0.8, 2.0]
";
const ROOMS: &str = r#"# Rooms that open into each other: "join" them, or rank them "apart".
# rooms = "auto"
"#;
const NAMES: &str = "
# What each class, layer, IntGrid value or image means: solid, platform, ladder, slope, hazard,
# deadly, spring, moving platform, checkpoint, key, door, start, exit, enemy, coin or scenery.
[names]
";
const MARKS: &str = "
# Starts and exits, in tiles from the top left. A click on the preview gives them.";

/// `paths` and `choices` count from the folder that the file is for.
pub fn project(paths: &[PathBuf], choices: &Choices, files: &[Opened]) -> String {
    let path = |path: &Path| quoted(&path.to_string_lossy());
    let levels: Vec<_> = paths.iter().map(|own| path(own)).collect();
    let mut text = format!("{HEAD}levels = [{}]\n", levels.join(", "));
    let mut found: Vec<_> = files.iter().flat_map(|file| &file.legend).collect();
    found.dedup();
    match (&choices.legend, &found[..]) {
        (Some(legend), _) => text += &format!("legend = {}\n", path(legend)),
        (None, [legend]) => text += &format!("# legend = {}\n", path(legend)),
        _ => {}
    }
    if let Some(physics) = &choices.physics {
        text += &format!("physics = {}\n", path(physics));
    }
    text += CURVE;
    let mut levels = files.iter().flat_map(|file| &file.levels);
    if levels.any(|(path, _)| path.to_lowercase().contains(".ldtk")) {
        text += ROOMS;
    }
    if choices.physics.is_none() {
        text += &physics(files.iter().find_map(|file| file.side).unwrap_or(16.0));
    }
    text + &names(files) + &marks(files)
}

/// Of all files together.
pub fn guesses(files: &[Opened]) -> BTreeMap<String, Guess> {
    let mut all: BTreeMap<String, Guess> = BTreeMap::new();
    for (name, guess) in files.iter().flat_map(|file| &file.guesses) {
        all.entry(name.clone())
            .and_modify(|old| old.count += guess.count)
            .or_insert(guess.clone());
    }
    all
}

/// Why a guess needs the user's eye, if it does.
pub fn doubt(guess: &Guess) -> Option<String> {
    match (&guess.meaning, &guess.lacks) {
        (None, _) => Some("NOT UNDERSTOOD and left out".to_owned()),
        (_, Some(mechanic)) => Some(format!("LEFT OUT: Seta lacks {mechanic}")),
        _ => (guess.by_layer).then(|| "NOT UNDERSTOOD and taken for its layer".to_owned()),
    }
}

/// A suggestion for tiles of this many pixels.
fn physics(side: f64) -> String {
    let [width, speed, acceleration, jump] = [0.75, 9.0, 90.0, 3.5].map(|tiles| tiles * side);
    format!(
        "
# Lengths are in pixels and times in seconds. Without these keys the player moves as Mario does.
# `seta fit` finds them from a recording of your game, and `seta play` lets you feel them.
[physics]
# frame_rate = 60
# player = {{ width = {width}, height = {side}, hit_points = 1 }}
# run = {{ speed = {speed}, acceleration = {acceleration} }}
# jump = {{ height = {jump}, time_to_apex = 0.4, coyote_time = 0.1, buffer = 0.1, air_jumps = 0 }}
"
    )
}

fn names(files: &[Opened]) -> String {
    let guesses = guesses(files);
    let mut text = if guesses.is_empty() { "" } else { NAMES }.to_owned();
    for (name, guess) in &guesses {
        let [name, meaning] = [name, guess.meaning.as_deref().unwrap_or("?")].map(quoted);
        let doubt = doubt(guess).map(|doubt| format!(", {doubt}"));
        let (count, doubt) = (guess.count, doubt.unwrap_or_default());
        text += &format!("# {name} = {meaning}  # {count}{doubt}\n");
    }
    text
}

fn marks(files: &[Opened]) -> String {
    let mut text = MARKS.to_owned();
    for (path, stage) in files.iter().flat_map(|file| &file.levels) {
        text += &format!("\n[level.{}]\n", quoted(path));
        let Ok(level) = stage.as_ref().map(|stage| stage.level()) else {
            text += "# It could not be read.\n";
            continue;
        };
        let marks = ["start", "exit"].into_iter().zip(level.marks());
        for ((name, [x, y]), guessed) in marks.zip(level.guessed) {
            let how = if guessed { "GUESSED" } else { "marked" };
            text += &format!("# {name} = [{x}, {y}]  # {how}\n");
        }
    }
    text
}
