//! Site files, their maps and their routes.

mod amending;
mod faults;
mod geojson;
mod gpx;
mod keys;
mod pictures;
mod real;
mod shapes;
mod walking;

use seta_core::random::Stream;
use seta_envs::InputError;
use seta_envs::patrol::{Guard, Point, Site, SiteFile};
use std::path::PathBuf;
use tempfile::TempDir;

/// 40 by 20 m of open ground, to which a test adds.
const YARD: &str = "size = [40, 20]\nentries = [[1, 1]]\ntarget = [38, 18]\n";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn parse(&self, text: &str) -> Result<SiteFile, InputError> {
        SiteFile::parse("site.toml", text, self.0.path())
    }

    #[track_caller]
    fn read(&self, text: &str) -> SiteFile {
        self.parse(text).map_err(|error| error.to_string()).unwrap()
    }

    #[track_caller]
    fn refuses(&self, text: &str, words: &str) -> InputError {
        let error = self.parse(text).map(|file| file.notes).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert!(error.place.is_some(), "{error}");
        error
    }
}

/// Repeatable random numbers.
struct Dice(Stream, u64);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Stream::new(seed), 0)
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.1 += 1;
        low + (high - low) * f64::from(self.0.number(self.1).word()) / 2.0_f64.powi(32)
    }

    fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.between(-0.5, 0.5)).sum()
    }
}

#[track_caller]
fn read(text: &str) -> Site {
    Folder::new().read(text).site
}

/// A point of the site file, in cells.
fn cells(site: &Site, written: Point) -> Point {
    site.frame.site.inverse().apply(written)
}

fn terrain_at(site: &Site, written: Point) -> &str {
    let cell = site.ground.cell_at(cells(site, written)).unwrap();
    &site.ground.terrain(cell).name
}

fn distance(from: Point, to: Point) -> f64 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

/// Whether a guard can walk from the first entry to the first target.
fn is_walkable(site: &Site) -> bool {
    let way = site.ground.walk(site.entries[0].at, site.targets[0].at);
    way.is_some()
}

/// Whether one can without passing any door or gate.
fn leaks(site: &Site) -> bool {
    let mut site = site.clone();
    for terrain in &mut site.ground.terrains[1..] {
        terrain.stops_guards = true;
    }
    is_walkable(&site)
}

/// The metres, the seconds, and the seconds of pause of a guard's round.
fn round(site: &Site, guard: &Guard) -> [f64; 3] {
    let mut totals = [0.0; 3];
    for (stop, next) in guard.stops.iter().zip(guard.stops.iter().cycle().skip(1)) {
        let way = [&[stop.at], &stop.corners[..], &[next.at]].concat();
        let cells: f64 = way.windows(2).map(|leg| distance(leg[0], leg[1])).sum();
        totals[0] += cells * site.ground.metres;
        totals[1] += cells * site.ground.metres / stop.speed + stop.pause;
        totals[2] += stop.pause;
    }
    totals
}

fn says(file: &SiteFile, words: &str) -> bool {
    file.notes.iter().any(|note| note.contains(words))
}

fn moving_ai(rows: &[&str]) -> String {
    let (height, width) = (rows.len(), rows[0].len());
    format!(
        "type octile\nheight {height}\nwidth {width}\nmap\n{}\n",
        rows.join("\n")
    )
}

fn example(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join("../examples/sites")
        .join(name)
}
