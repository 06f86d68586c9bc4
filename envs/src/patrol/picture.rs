//! How a site and its watchers look.

use super::{Passage, Place, Shift, Site, Terrain, World};
use seta_core::{Look, Picture, Role, Shape, Stream, Track};

impl Site {
    /// What stops sight has a height of 1.
    pub fn picture(&self) -> Picture {
        Picture {
            width: self.ground.width as u32,
            height: self.ground.height as u32,
            cells: self.ground.cells.clone(),
            looks: self.ground.terrains.iter().map(look).collect(),
            frame: Some(self.frame.clone()),
        }
    }

    /// The entries, the exits that are no entries, the targets and the labels.
    pub fn places(&self) -> Vec<Track> {
        let track = |role, name: &str, [x, y]: [f64; 2]| Track {
            name: name.to_owned(),
            role,
            x: vec![x as f32],
            y: vec![y as f32],
            ..Track::default()
        };
        let of = |role| move |place: &Place| track(role, &place.name, place.at);
        let exits = self
            .exits
            .iter()
            .filter(|exit| !self.entries.contains(exit));
        let targets = self.targets.iter();
        (self.entries.iter().map(of(Role::Entry)))
            .chain(exits.map(of(Role::Exit)))
            .chain(targets.map(|target| track(Role::Target, &target.name, target.at)))
            .chain(self.labels.iter().map(of(Role::Label)))
            .collect()
    }
}

impl World {
    /// One round of each watcher from time 0; several of one who wanders.
    pub fn rounds(&self, stream: Stream) -> Vec<Track> {
        let mut shift = Shift::new(self, stream.word());
        let watchers = self.watchers.iter().enumerate();
        watchers
            .map(|(number, watcher)| {
                if !watcher.legs.is_empty() {
                    return shift.track(number, 0..=3 * self.longest_round());
                }
                let mut track = shift.track(number, 0..=watcher.period);
                if watcher.period > 1 {
                    let period = f64::from(watcher.period) * self.site.tick();
                    track.figures.insert("period".to_owned(), period);
                }
                track
            })
            .collect()
    }
}

fn look(terrain: &Terrain) -> Look {
    let (shape, colour) = match (terrain.passage, terrain.stops_sight, terrain.stops_guards) {
        (Passage::Free, false, _) => (Shape::Blank, [255, 255, 255]),
        (Passage::Never, true, _) => (Shape::Block, [92, 99, 112]),
        (Passage::Never, false, _) => (Shape::Block, [168, 205, 226]),
        (_, _, true) => (Shape::Block, [45, 45, 45]),
        (_, true, false) => (Shape::Block, [176, 120, 58]),
        (_, false, false) => (Shape::Block, [158, 92, 196]),
    };
    Look {
        name: terrain.name.clone(),
        shape,
        colour,
        height: if terrain.stops_sight { 1.0 } else { 0.0 },
    }
}
