//! A text level as a Tiled map that Seta reads back as the same level.

use crate::platformer::level::{Meaning, Tile};
use crate::platformer::{Legend, Stage};
use quick_xml::escape::escape;
use seta_core::Picture;
use std::fmt::Write;

/// The map, and a picture of one row whose cells are its tiles. The map expects that picture in the
/// file `image`, with `side` pixels a tile. `stage` is the level that `text` gives.
pub fn write_tmx(
    text: &str,
    legend: &Legend,
    stage: &Stage,
    image: &str,
    side: u32,
) -> (String, Picture) {
    let shown = stage.picture();
    let (width, height) = (shown.width as usize, shown.height as usize);
    let mut sheet = Picture {
        height: 1,
        cells: Vec::new(),
        ..shown.clone()
    };
    let (mut names, mut ids) = (Vec::new(), vec![0; width * height]);
    for (y, row) in legend.rows(text).into_iter().enumerate() {
        let symbols = row
            .chars()
            .enumerate()
            .filter_map(|(x, c)| Some((x, legend.get(c)?)));
        for (x, symbol) in
            symbols.filter(|(_, symbol)| symbol.meaning != Meaning::Tile(Tile::Empty))
        {
            let name = match symbol.meaning {
                Meaning::Tile(Tile::Door(_)) => format!("locked {}", symbol.meaning.name()),
                _ => symbol.meaning.name(),
            };
            let known = names.iter().position(|known| *known == name);
            if known.is_none() {
                names.push(name);
                sheet.cells.push(shown.cells[y * width + x]);
            }
            for y in (y + 1).saturating_sub(symbol.height)..=y {
                ids[y * width + x] = known.map_or(names.len(), |index| index + 1);
            }
        }
    }
    // A map's start and exit would be guessed by other rules than a text's.
    let marks = [
        "start",
        if legend.has_pole() {
            "flag pole"
        } else {
            "exit"
        },
    ];
    let marks = marks
        .into_iter()
        .zip(stage.level().marks())
        .zip(stage.level().guessed);
    for ((name, [x, y]), _) in marks.filter(|(_, guessed)| *guessed) {
        names.push(name.to_owned());
        sheet.cells.push(shown.cells[y * width + x]);
        ids[y * width + x] = names.len();
    }
    sheet.width = names.len() as u32;

    let mut tiles = String::new();
    for (id, name) in names.iter().enumerate() {
        writeln!(tiles, "  <tile id=\"{id}\" type=\"{}\"/>", escape(name)).expect("a string grows");
    }
    let row = |ids: &[usize]| {
        ids.iter()
            .map(usize::to_string)
            .collect::<Vec<_>>()
            .join(",")
    };
    let data = ids.chunks(width).map(row).collect::<Vec<_>>().join(",\n");
    let (count, image, pixels) = (names.len(), escape(image), sheet.width * side);
    let map = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" renderorder="right-down" width="{width}" height="{height}" tilewidth="{side}" tileheight="{side}" infinite="0" nextlayerid="2" nextobjectid="1">
 <tileset firstgid="1" name="seta" tilewidth="{side}" tileheight="{side}" tilecount="{count}" columns="{count}">
  <image source="{image}" width="{pixels}" height="{side}"/>
{tiles} </tileset>
 <layer id="1" name="level" width="{width}" height="{height}">
  <data encoding="csv">
{data}
</data>
 </layer>
</map>
"#
    );
    (map, sheet)
}
