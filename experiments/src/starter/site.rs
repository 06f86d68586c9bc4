//! A site file for a map. It guesses nothing: a wrong scale would make every result wrong.

use super::quoted;
use seta_envs::ending;
use std::path::Path;

const HEAD: &str = "\
# Lengths are in metres and times in seconds. Put your own numbers in place of the capitals, and
# take the `#` away from those lines.
";
const OF_PLAN: &str = r##"# width = METRES   # across the whole image; Seta needs this first

# Whatever is dark is a wall, unless its colour means something else.
# door = { colour = "#RRGGBB", delay = SECONDS }
# ignore = { colour = "#RRGGBB" }
"##;
const OF_GRID: &str = "# metres_per_cell = METRES   # without it, 1\n";
const PLACES: &str = r#"
# `seta patrol --preview` draws this site. A click there gives a place, and shift-clicks a route.
# entries = [[X, Y], [X, Y]]
# target = { at = [X, Y], task = SECONDS }   # how long an intruder must stay
# response = { time = SECONDS }              # from an alarm to help

[[patrol]]
name = "first round"
# guard = { route = [[X, Y], [X, Y]], range = METRES }   # how far the guard sees
"#;

/// `map` counts from the folder that the file is for.
pub fn site(map: &Path) -> String {
    let scale = match ending(map).as_str() {
        "geojson" | "yaml" => "",
        "map" => OF_GRID,
        _ => OF_PLAN,
    };
    let map = quoted(&map.to_string_lossy());
    format!("{HEAD}map = {map}\n{scale}{PLACES}")
}
