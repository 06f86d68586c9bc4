//! A page of sentences, tables and pictures, for the commands whose answer is no ranking.

use crate::raster::Canvas;
use crate::{Drawn, Fault, Table, colours, printable};
use base64::prelude::{BASE64_STANDARD, Engine};
use minijinja::{Value, context};
use serde::Serialize;
use seta_core::{Picture, Shape};
use std::collections::BTreeMap;

/// A picture has at most about this many pixels.
const MOST_PIXELS: u32 = 4_000_000;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Summary {
    pub title: String,
    /// The answer, in a sentence.
    pub lead: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Section {
    pub heading: String,
    pub sentences: Vec<String>,
    pub figures: Vec<Figure>,
    pub table: Table,
    /// Words, and the path from the page that they lead to.
    pub links: Vec<[String; 2]>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Figure {
    source: String,
    /// Words above it, where the section's heading does not tell it from another.
    pub title: String,
    /// For a level: its columns and rows, on which a click gives coordinates, and its key.
    cells: Option<[u32; 2]>,
    key: BTreeMap<String, String>,
    /// Boxes to draw on it: the first and last column, the first and last row, and a word.
    pub boxes: Vec<([u32; 2], [u32; 2], String)>,
    #[serde(skip)]
    pub bytes: Vec<u8>,
}

impl Figure {
    pub fn of_plot(svg: &str) -> Self {
        Self {
            source: format!("data:image/svg+xml;base64,{}", BASE64_STANDARD.encode(svg)),
            ..Self::default()
        }
    }

    /// Its bytes are a PNG file.
    pub fn of_level(picture: &Picture) -> Result<Self, Fault> {
        let cell = (MOST_PIXELS / (picture.width * picture.height).max(1))
            .isqrt()
            .clamp(2, 16);
        let bytes = Canvas::of(picture, cell).png()?;
        let looks = picture.looks.iter().enumerate();
        let shown = looks.filter(|(index, look)| {
            look.shape != Shape::Blank && picture.cells.contains(&(*index as u8))
        });
        Ok(Self {
            source: format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&bytes)),
            cells: Some([picture.width, picture.height]),
            key: shown
                .map(|(_, look)| (printable(&look.name), colours::css(look.colour)))
                .collect(),
            bytes,
            ..Self::default()
        })
    }
}

impl Summary {
    /// One file, which asks the network for nothing.
    pub fn html(&self) -> Drawn {
        let style = [
            include_str!("page/assets/page.css"),
            include_str!("page/assets/summary/summary.css"),
        ];
        let context = context! {
            page => Value::from(minijinja::value::Serde(self)),
            style => Value::from_safe_string(style.join("\n")),
            script => Value::from_safe_string(include_str!("page/assets/summary/picker.js").to_owned()),
        };
        let mut templates = crate::page::templates()?;
        templates.add_filter("printable", |text: String| printable(&text));
        Ok(templates.render_named_str(
            "page.html",
            include_str!("page/assets/summary/page.html"),
            context,
        )?)
    }
}
