//! One target for each parser.

use super::{Target, games, uses};

const fn target(
    name: &'static str,
    seeds: &'static [&'static str],
    run: fn(&std::path::Path) -> super::Outcome,
) -> Target {
    Target { name, seeds, run }
}

pub const TARGETS: &[Target] = &[
    target("text-level", &["classic.txt", "full.txt"], uses::text_level),
    target("legend", &["legend.toml", "tags.json"], uses::legend),
    target("physics", &["physics.toml"], uses::physics),
    target("project", &["project.toml"], uses::project),
    target("tiled-xml", &["map.tmx", "infinite.tmx"], uses::level),
    target("tiled-sets", &["earth.tsx", "slime.tx"], |path| {
        uses::level(&path.with_file_name("map.tmx"))
    }),
    target("tiled-json", &["map.tmj"], uses::level),
    target("ldtk", &["world.ldtk", "cave.ldtkl"], |path| {
        uses::level(&path.with_file_name("world.ldtk"))
    }),
    target("recording", &["take.csv"], uses::recording),
    target(
        "site",
        &["site.toml", "plan.toml", "earth.toml"],
        uses::site,
    ),
    target("gpx", &["round.gpx"], uses::site_part),
    target(
        "geojson",
        &["yard.geojson", "earth.geojson"],
        uses::site_part,
    ),
    target("ros", &["floor.yaml", "floor.pgm"], uses::site_part),
    target("moving-ai", &["hall.map"], uses::site_part),
    target("dungeon", &["dungeon.txt"], uses::dungeon),
    target("action-log", &["keys.log"], uses::action_log),
    target("harlowe", &["harlowe.twee"], uses::story),
    target("sugarcube", &["sugarcube.twee"], uses::story),
    target("story-export", &["story.html", "twison.json"], uses::story),
    target(
        "trace",
        &["trace.csv", "trace.tsv", "units.csv", "trace.jsonl"],
        uses::trace,
    ),
    target("statechart", &["chart.toml"], uses::model),
    target("graphwalker", &["walker.json"], uses::model),
    target("graphml", &["walker.graphml"], uses::model),
    target("generator", &["generators.txt"], uses::generators),
    target("goal", &["goals.txt", "formulas.txt"], uses::goals),
    target("bound", &["bounds.txt"], uses::bounds),
    target("unity-bridge", &["unity.bin"], games::unity),
    target("godot-bridge", &["godot.jsonl"], games::godot),
];
