//! The tracks on a map, sorted by what they show.

use seta_core::{Frame, Reading, Record, Role, Study, Track};

/// Whether the study has a picture that is a map, seen from above.
pub fn is_on_map(study: &Study) -> bool {
    let mut pictures = study.records.iter().flat_map(|record| &record.picture);
    pictures.any(|picture| picture.frame.is_some())
}

pub struct Site<'a> {
    pub frame: Frame,
    pub population: &'a [Track],
    /// The other readings that start with an intruder.
    pub routes: Vec<Route<'a>>,
    /// The readings without intruders: places, marks, and watchers on their rounds.
    pub layers: Vec<(&'a Reading, &'a [Track])>,
}

/// One episode.
pub struct Route<'a> {
    pub reading: &'a Reading,
    pub intruder: &'a Track,
    /// As they moved in that episode. Without any, the usual rounds apply.
    pub watchers: &'a [Track],
}

impl<'a> Site<'a> {
    pub fn of(record: &'a Record) -> Self {
        let picture = record.picture.as_ref();
        let frame = picture.and_then(|picture| picture.frame.clone());
        let mut site = Self {
            frame: frame.unwrap_or_else(|| Frame::plain(1.0)),
            population: &[],
            routes: Vec::new(),
            layers: Vec::new(),
        };
        for reading in &record.readings {
            match reading.tracks() {
                None => {}
                Some(tracks) if reading.name == Reading::POPULATION => site.population = tracks,
                Some([intruder, watchers @ ..]) if intruder.role == Role::Intruder => {
                    site.routes.push(Route {
                        reading,
                        intruder,
                        watchers,
                    });
                }
                Some(tracks) => site.layers.push((reading, tracks)),
            }
        }
        site
    }

    /// The tracks of all layers.
    pub fn scenery(&self) -> impl Iterator<Item = &'a Track> {
        self.layers.iter().flat_map(|(_, tracks)| *tracks)
    }
}

impl Route<'_> {
    /// The list that it is one of: `weak` for `weak.2`.
    pub fn list(&self) -> Option<&str> {
        let (list, number) = self.reading.name.rsplit_once('.')?;
        number.parse::<u32>().is_ok().then_some(list)
    }
}

/// In cells.
pub fn points(track: &Track) -> impl Iterator<Item = [f64; 2]> {
    std::iter::zip(&track.x, &track.y).map(|(&x, &y)| [x, y].map(widened))
}

/// To a thousandth, without the stray digits that a plain cast would print.
pub fn widened(value: f32) -> f64 {
    (f64::from(value) * 1e3).round() / 1e3
}
