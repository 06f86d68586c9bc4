//! Things on a map, standing or moving.

use std::collections::BTreeMap;

/// Positions are in the cells of the scenario's [`Picture`](crate::Picture).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Track {
    /// It may be a user's text.
    pub name: String,
    pub role: Role,
    /// Plain sentences about it, or nothing. They may hold a user's text.
    pub words: String,
    /// In seconds, never falling. Between two rows, everything changes evenly; two rows with one
    /// time are a sudden turn. Empty for a place or an outline.
    pub time: Vec<f32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// Degrees clockwise from the top of the picture, not wrapped. Empty for what does not look.
    pub facing: Vec<f32>,
    /// Such as `range` in metres, or `stress`.
    pub figures: BTreeMap<String, f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Intruder,
    Guard,
    Camera,
    /// Its rows are its outline.
    Sensor,
    Entry,
    Exit,
    Target,
    /// The name of a place.
    Label,
    /// A place that a metric points out.
    Mark,
}

impl Role {
    pub const ALL: [Self; 9] = [
        Self::Intruder,
        Self::Guard,
        Self::Camera,
        Self::Sensor,
        Self::Entry,
        Self::Exit,
        Self::Target,
        Self::Label,
        Self::Mark,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Intruder => "intruder",
            Self::Guard => "guard",
            Self::Camera => "camera",
            Self::Sensor => "sensor",
            Self::Entry => "entry",
            Self::Exit => "exit",
            Self::Target => "target",
            Self::Label => "label",
            Self::Mark => "mark",
        }
    }
}
