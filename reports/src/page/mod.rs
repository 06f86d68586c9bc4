//! `report.html`: one file with its style, scripts and data, which asks the network for nothing.

mod data;
mod headline;
mod packing;
mod plan;
mod scene;

use crate::{Drawn, json, printable, site};
use minijinja::{Environment, Value, context};
use seta_core::Study;

/// The parts of a page. Its scripts share one scope, and the last starts it.
struct Assets {
    styles: &'static [&'static str],
    scripts: &'static [&'static str],
}

const COMMON: Assets = Assets {
    styles: &[
        include_str!("assets/page.css"),
        include_str!("assets/ranking.css"),
        include_str!("assets/record.css"),
        include_str!("assets/figures.css"),
    ],
    scripts: &[
        include_str!("assets/dom.js"),
        include_str!("assets/packing.js"),
        include_str!("assets/paint.js"),
        include_str!("assets/controls.js"),
        include_str!("assets/chart.js"),
        include_str!("assets/record.js"),
        include_str!("assets/ranking.js"),
    ],
};

const LEVELS: Assets = Assets {
    styles: &[include_str!("assets/levels/level.css")],
    scripts: &[
        include_str!("assets/levels/map.js"),
        include_str!("assets/levels/player.js"),
        include_str!("assets/levels/level.js"),
        include_str!("assets/levels/main.js"),
    ],
};

const SITE: Assets = Assets {
    styles: &[include_str!("assets/site/site.css")],
    scripts: &[
        include_str!("assets/site/tracks.js"),
        include_str!("assets/site/ground.js"),
        include_str!("assets/site/sight.js"),
        include_str!("assets/site/symbols.js"),
        include_str!("assets/site/scene.js"),
        include_str!("assets/site/viewport.js"),
        include_str!("assets/site/picker.js"),
        include_str!("assets/site/layers.js"),
        include_str!("assets/site/patrol.js"),
        include_str!("assets/site/curves.js"),
        include_str!("assets/site/main.js"),
    ],
};

pub fn render(study: &Study) -> Drawn {
    let is_on_map = site::is_on_map(study);
    let own = if is_on_map { SITE } else { LEVELS };
    // Without a `<`, no text can end the script element or open a comment in it.
    let data = data::of(study).to_string().replace('<', "\\u003c");
    let versions = study.versions.iter();
    let versions = versions.map(|(name, version)| printable(&format!("{name} {version}")));
    let context = context! {
        plural => printable(&study.subject.plural),
        searchable => !is_on_map,
        headline => Vec::from(headline::of(study).map(|text| printable(&text))),
        seed => study.seed,
        steps => study.steps,
        device => printable(&study.device),
        versions => versions.collect::<Vec<_>>(),
        settings => printable_lines(&format!("{:#}", json::settings(study))),
        style => Value::from_safe_string([COMMON.styles, own.styles].concat().join("\n")),
        script => Value::from_safe_string([COMMON.scripts, own.scripts].concat().join("\n")),
        data => Value::from_safe_string(data),
    };
    let template = include_str!("assets/report.html");
    Ok(templates()?.render_named_str("report.html", template, context)?)
}

/// With the frame that every page has. The `.html` in a template's name turns on escaping.
pub fn templates() -> Result<Environment<'static>, minijinja::Error> {
    let mut templates = Environment::new();
    templates.add_template("frame.html", include_str!("assets/frame.html"))?;
    Ok(templates)
}

fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}
