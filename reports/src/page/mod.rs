//! `report.html`: one file with its style, scripts and data, which asks the network for nothing.

mod data;
mod packing;
mod scene;

use crate::format::printable;
use crate::{Drawn, json};
use minijinja::{Environment, Value, context};
use seta_core::Study;

const STYLES: [&str; 4] = [
    include_str!("assets/page.css"),
    include_str!("assets/ranking.css"),
    include_str!("assets/level.css"),
    include_str!("assets/figures.css"),
];

/// They share one scope; `main.js` starts the page.
const SCRIPTS: [&str; 9] = [
    include_str!("assets/dom.js"),
    include_str!("assets/packing.js"),
    include_str!("assets/paint.js"),
    include_str!("assets/map.js"),
    include_str!("assets/player.js"),
    include_str!("assets/chart.js"),
    include_str!("assets/level.js"),
    include_str!("assets/ranking.js"),
    include_str!("assets/main.js"),
];

pub fn render(study: &Study) -> Drawn {
    // Without a `<`, no text can end the script element or open a comment in it.
    let data = data::of(study).to_string().replace('<', "\\u003c");
    let versions = study.versions.iter();
    let versions = versions.map(|(name, version)| printable(&format!("{name} {version}")));
    let context = context! {
        levels => study.records.len(),
        ranked => study.records.iter().filter_map(|record| record.rank).count(),
        seed => study.seed,
        steps => study.steps,
        device => printable(&study.device),
        versions => versions.collect::<Vec<_>>(),
        settings => printable_lines(&format!("{:#}", json::settings(study))),
        style => Value::from_safe_string(STYLES.join("\n")),
        script => Value::from_safe_string(SCRIPTS.join("\n")),
        data => Value::from_safe_string(data),
    };
    // The name's ending turns on escaping.
    let template = include_str!("assets/report.html");
    Ok(Environment::new().render_named_str("report.html", template, context)?)
}

fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}
