//! Reading a site file and the files that it names. `docs/sites.md` describes them.
//!
//! Everything is first read onto a plane in metres. Then the map becomes a ground, and places,
//! devices and routes are put on that and checked.

mod amend;
mod chart;
mod cover;
mod devices;
mod files;
mod geojson;
mod layout;
mod map;
mod patrols;
mod places;
mod regions;
mod route;
mod schema;
mod shape;
mod value;

use super::{Patrol, Place, Response, Site};
use crate::text::ending;
use crate::{InputError, read_text};
use devices::{Devices, MAX_SENSED};
use files::Files;
use layout::Layout;
use map::Map;
use patrols::Plan;
use places::{MAX_LABELS, Places};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use value::{CHANCE, Keys, SPEED, TIME, Table, Value};

type Result<T> = std::result::Result<T, InputError>;
type Notes = Vec<String>;

/// Guards, cameras and sensors of one patrol, with those of the site.
const MAX_WATCHERS: usize = 1000;
const MAX_NOTES: usize = 40;
const INTRUDER_KEYS: Keys = &["speed", "delay", "noise", "reaction"];
const RESPONSE_KEYS: Keys = &["time", "spread", "communication"];
const MAP_ENDINGS: [&str; 8] = ["png", "jpg", "jpeg", "bmp", "pgm", "geojson", "map", "yaml"];
const KEYS: Keys = &[
    "map",
    "size",
    "metres_per_cell|meters_per_cell|metres_per_pixel|meters_per_pixel",
    "width",
    "units",
    "resolution",
    "control|controls",
    "entries|entry",
    "exits|exit",
    "target|targets",
    "label|labels",
    "window",
    "intruder",
    "response",
    "wall|walls",
    "fence|fences",
    "door|doors",
    "gate|gates",
    "water",
    "ignore",
    "camera|cameras",
    "sensor|sensors",
    "patrol|patrols",
];

#[derive(Clone, Debug)]
pub struct SiteFile {
    pub site: Site,
    /// Sentences for the user, about what was moved, skipped or assumed.
    pub notes: Vec<String>,
    /// Of the site file and every file that it refers to.
    pub sha256: String,
    text: String,
    folder: PathBuf,
}

impl SiteFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::open(path, false)
    }

    /// For a preview, which is how one finds the entries and targets that it may still lack.
    pub fn read_draft(path: &Path) -> Result<Self> {
        Self::open(path, true)
    }

    /// `file` names the text in messages, and the paths in it count from `folder`.
    pub fn parse(file: &str, text: &str, folder: &Path) -> Result<Self> {
        Self::of_text(file, text, folder, false)
    }

    /// Whether a file is one that a site file could name as its `map`, by its ending.
    pub fn is_map(path: &Path) -> bool {
        MAP_ENDINGS.contains(&ending(path).as_str())
    }

    fn open(path: &Path, is_draft: bool) -> Result<Self> {
        let file = path.display().to_string();
        if Self::is_map(path) {
            let message =
                "this is a map; give it to `seta init`, to write a site file that names it";
            return Err(InputError::new(&file, message));
        }
        let (_, text) = read_text(path)?;
        Self::of_text(
            &file,
            &text,
            path.parent().unwrap_or(Path::new("")),
            is_draft,
        )
    }

    fn of_text(file: &str, text: &str, folder: &Path, is_draft: bool) -> Result<Self> {
        let document = value::parse(file, text)?;
        let table = Value::root(file, text, &document).table(KEYS)?;
        let mut files = Files::new(folder, text);
        let mut notes = Notes::new();
        let site = site(table, &mut files, &mut notes, is_draft)?;
        Ok(Self {
            site,
            notes: shortened(notes),
            sha256: files.sha256(),
            text: text.to_owned(),
            folder: amend::absolute(folder),
        })
    }
}

fn site(table: Table, files: &mut Files, notes: &mut Notes, is_draft: bool) -> Result<Site> {
    let intruder = table.get("intruder")?;
    let intruder = intruder.map(|value| value.table(INTRUDER_KEYS));
    let intruder = intruder.transpose()?;
    let of_intruder = |key, range| intruder.map_or(Ok(None), |table| table.number(key, range));

    let map = Map::read(table, files, notes)?;
    let places = Places::read(table, &map.chart, is_draft)?;
    let devices = Devices::read(table, &map.chart)?;
    if devices.count() > MAX_WATCHERS {
        let message = format!("the site is over the limit of {MAX_WATCHERS} cameras and sensors");
        return Err(table.value.error(message));
    }
    let plans = Plan::read_all(table, &map.chart, &devices, files)?;

    let own: Vec<_> = places.points().chain(devices.points()).collect();
    let patrolled: Vec<_> = plans.iter().flat_map(Plan::points).collect();
    let layout = Layout::new(&map, table, &own, &patrolled, notes)?;
    let mut places = places.place(&layout, notes)?;
    places
        .labels
        .extend(map.labels.iter().take(MAX_LABELS).filter_map(|label| {
            let (name, at) = (label.name.clone(), layout.on_ground(label.at)?);
            Some(Place { name, at })
        }));
    let mut room = MAX_SENSED;
    let shared = Patrol {
        cameras: devices.cameras(&layout, 0, notes)?,
        sensors: devices.sensors(&layout, 0, &mut room)?,
        ..Patrol::default()
    };
    let patrols = plans.iter();
    let patrols = patrols.map(|plan| plan.place(&layout, &shared, &mut room, notes));
    let mut patrols = patrols.collect::<Result<Vec<_>>>()?;
    if patrols.is_empty() {
        patrols.push(Patrol {
            name: "patrol 1".to_owned(),
            ..Patrol::default()
        });
    }
    Ok(Site {
        ground: layout.ground,
        frame: layout.frame,
        entries: places.entries,
        exits: places.exits,
        targets: places.targets,
        labels: places.labels,
        speed: of_intruder("speed", SPEED)?.unwrap_or(1.5),
        delay: of_intruder("delay", 0.0..=120.0)?.unwrap_or(2.0),
        noise: of_intruder("noise", CHANCE)?.unwrap_or(0.1),
        reaction: of_intruder("reaction", 0.0..=10.0)?.unwrap_or(1.0),
        window: table.number("window", TIME)?,
        response: table.get("response")?.map(response).transpose()?,
        cameras: shared.cameras,
        sensors: shared.sensors,
        patrols,
    })
}

fn response(value: Value) -> Result<Response> {
    let table = value.table(RESPONSE_KEYS)?;
    let time = table.need("time", "300")?.number(TIME)?;
    Ok(Response {
        time,
        spread: table.number("spread", TIME)?.unwrap_or(0.3 * time),
        communication: table.number("communication", CHANCE)?.unwrap_or(0.95),
    })
}

fn shortened(mut notes: Notes) -> Notes {
    let mut seen = HashSet::new();
    notes.retain(|note| seen.insert(note.clone()));
    if notes.len() > MAX_NOTES {
        let rest = notes.split_off(MAX_NOTES - 1).len();
        notes.push(format!("There are {rest} more notes like these."));
    }
    notes
}
