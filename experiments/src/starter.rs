//! The `seta.toml` that `seta init` writes: every guess as a line that can be put in force.

use seta_envs::platformer::{Choices, Guess, Opened};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The default physics for tiles of one pixel. A key without a number is no length.
const PHYSICS: &str = "\
# Lengths are in pixels and times in seconds. Without these keys the player moves as Mario does.
# `seta fit` finds them from a recording of your game, and `seta play` lets you feel them.
[physics]
# frame_rate = 60
# player = { width = <0.75>, height = <1>, hit_points = 1 }
# run = { speed = <9>, acceleration = <90> }
# jump = { height = <3.5>, time_to_apex = 0.4, coyote_time = 0.1, buffer = 0.1, air_jumps = 0 }
";

/// `paths` and `choices` count from the folder that the file is for.
pub fn text(paths: &[PathBuf], choices: &Choices, files: &[Opened]) -> String {
    let quoted = |text: &str| {
        serde_json::Value::from(text)
            .to_string()
            .replace('\u{7f}', "\\u007f")
    };
    let path = |path: &Path| quoted(&path.to_string_lossy());
    let levels: Vec<_> = paths.iter().map(|own| path(own)).collect();
    let mut lines = vec![
        "# How Seta reads this game. Below a heading, a line behind `#` is what Seta guesses or"
            .to_owned(),
        "# suggests; take the `#` away to change it. Run `seta init` again to see the result."
            .to_owned(),
        String::new(),
        "# In the order of play.".to_owned(),
        format!("levels = [{}]", levels.join(", ")),
    ];
    let mut found: Vec<_> = files
        .iter()
        .filter_map(|file| file.legend.as_ref())
        .collect();
    found.dedup();
    match (&choices.legend, &found[..]) {
        (Some(legend), _) => lines.push(format!("legend = {}", path(legend))),
        (None, [legend]) => lines.push(format!("# legend = {}", path(legend))),
        _ => {}
    }
    lines.extend(
        choices
            .physics
            .iter()
            .map(|physics| format!("physics = {}", path(physics))),
    );
    lines.push("# The difficulty that you intend, from the first level to the last.\n# curve = [0.2, 0.8, 2.0]".to_owned());
    if files
        .iter()
        .flat_map(|file| &file.levels)
        .any(|(path, _)| path.to_lowercase().contains(".ldtk"))
    {
        lines.push("# Rooms that open into each other: \"join\" them, or rank them \"apart\".\n# rooms = \"auto\"".to_owned());
    }
    if choices.physics.is_none() {
        let side = files.iter().find_map(|file| file.side).unwrap_or(16.0);
        let scaled = |(index, piece): (usize, &str)| match piece.parse::<f64>() {
            Ok(tiles) if index % 2 == 1 => (tiles * side).to_string(),
            _ => piece.to_owned(),
        };
        lines.push(format!(
            "\n{}",
            PHYSICS
                .split(['<', '>'])
                .enumerate()
                .map(scaled)
                .collect::<String>()
                .trim_end()
        ));
    }

    let guesses = guesses(files);
    if !guesses.is_empty() {
        lines.push("\n# What each class, layer, IntGrid value or image means: solid, platform, ladder, slope, hazard,".to_owned());
        lines.push("# deadly, spring, moving platform, checkpoint, key, door, start, exit, enemy, coin or scenery.\n[names]".to_owned());
    }
    for (
        name,
        Guess {
            meaning,
            lacks,
            by_layer,
            count,
        },
    ) in &guesses
    {
        let (meaning, remark) = match (meaning.as_deref(), lacks) {
            (None, _) => ("?", ", NOT UNDERSTOOD and left out".to_owned()),
            (Some(meaning), Some(mechanic)) => {
                (meaning, format!(", LEFT OUT: Seta lacks {mechanic}"))
            }
            (Some(meaning), _) if *by_layer => (
                meaning,
                ", NOT UNDERSTOOD and taken for its layer".to_owned(),
            ),
            (Some(meaning), _) => (meaning, String::new()),
        };
        lines.push(format!(
            "# {} = {}  # {count}{remark}",
            quoted(name),
            quoted(meaning)
        ));
    }

    lines.push(
        "\n# Starts and exits, in tiles from the top left. A click on the preview gives them."
            .to_owned(),
    );
    for (path, stage) in files.iter().flat_map(|file| &file.levels) {
        lines.push(format!("[level.{}]", quoted(path)));
        let Ok(level) = stage.as_ref().map(|stage| stage.level()) else {
            lines.push("# It could not be read.\n".to_owned());
            continue;
        };
        for ((name, [x, y]), guessed) in ["start", "exit"]
            .into_iter()
            .zip(level.marks())
            .zip(level.guessed)
        {
            lines.push(format!(
                "# {name} = [{x}, {y}]  # {}",
                if guessed { "GUESSED" } else { "marked" }
            ));
        }
        lines.push(String::new());
    }
    lines.join("\n")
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
