//! The tracks and routes of a GPX file.

use super::choices;
use crate::InputError;
use crate::patrol::Point;
use crate::patrol::read::Result;
use crate::patrol::read::files::Link;
use crate::patrol::read::value::tidied;
use crate::text::moment;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

const MAX_DEPTH: usize = 64;

pub struct Gpx {
    text: String,
    tracks: Vec<Track>,
}

#[derive(Clone, Default)]
pub struct Track {
    name: Option<String>,
    /// It is a route that somebody drew, not a recording.
    pub is_planned: bool,
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy)]
pub struct Fix {
    /// Longitude and latitude.
    pub at: Point,
    /// In seconds.
    pub time: Option<f64>,
    /// Where in the text it starts.
    byte: usize,
}

impl Gpx {
    pub fn parse(link: &Link, text: String) -> Result<Self> {
        let tracks =
            tracks(&text).map_err(|(byte, cause)| link.fault(cause).at_byte(&text, byte))?;
        Ok(Self { text, tracks })
    }

    /// The track or route called `name`, or the only one. Parts that share a name are joined, as
    /// are the segments of a track.
    pub fn track(&self, name: Option<&str>, link: &Link) -> Result<Track> {
        let mut found: Vec<_> = self.tracks.iter().collect();
        found.retain(|track| name.is_none() || track.name.as_deref() == name);
        if found.iter().any(|track| !track.is_planned) {
            found.retain(|track| !track.is_planned);
        }
        let names = self.tracks.iter().filter_map(|track| track.name.as_deref());
        let remedy = choices(name, names);
        match (&found[..], name) {
            ([], None) => Err(link.error("the file has no track or route with points")),
            ([], Some(name)) => Err(link.error(format!("nothing is called \"{name}\"; {remedy}"))),
            ([first, rest @ ..], _) if rest.iter().all(|track| track.name == first.name) => {
                let mut joined = (*first).clone();
                (joined.fixes).extend(rest.iter().flat_map(|track| &track.fixes));
                Ok(joined)
            }
            _ => Err(link.error(format!("the file has {} tracks; {remedy}", found.len()))),
        }
    }

    pub fn fault(&self, link: &Link, fix: &Fix, message: String) -> InputError {
        link.fault(message).at_byte(&self.text, fix.byte)
    }
}

/// The tracks that have points, or the byte at which a fault lies and its cause.
fn tracks(text: &str) -> std::result::Result<Vec<Track>, (usize, String)> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut tracks = Vec::new();
    let mut track = Track::default();
    // The elements that are open, and where the content of each starts.
    let mut open: Vec<(String, usize)> = Vec::new();
    loop {
        let byte = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            let cause = format!("not valid XML: {error}");
            (reader.error_position() as usize, cause)
        })?;
        let number = track.fixes.len();
        match event {
            Event::Start(element) => {
                let name = element.local_name().as_ref().to_owned();
                if open.len() == MAX_DEPTH {
                    return Err((byte, format!("elements are nested over {MAX_DEPTH} deep")));
                }
                if name == "trkpt" || name == "rtept" {
                    let at = position(&element);
                    let at = at.map_err(|cause| (byte, format!("point {} {cause}", number + 1)))?;
                    let time = None;
                    track.fixes.push(Fix { at, time, byte });
                }
                open.push((name, reader.buffer_position() as usize));
            }
            Event::End(_) => {
                let (name, start) = open.pop().unwrap_or_default();
                let parent = open.last().map_or("", |parent| parent.0.as_str());
                let content = text.get(start..byte).unwrap_or_default().trim();
                match (parent, name.as_str(), track.fixes.last_mut()) {
                    ("trk" | "rte", "name", _) => track.name = plain(content),
                    ("trkpt" | "rtept", "time", Some(fix)) if !content.is_empty() => {
                        let seconds = moment(content).map(|time| time.as_duration().as_secs_f64());
                        fix.time = Some(seconds.ok_or_else(|| {
                            let wanted = "one such as 2024-05-17T21:30:00Z";
                            (start, format!("the time of point {number} is not {wanted}"))
                        })?);
                    }
                    (_, "trk" | "rte", _) => {
                        track.is_planned = name == "rte";
                        let finished = std::mem::take(&mut track);
                        tracks.extend(Some(finished).filter(|track| !track.fixes.is_empty()));
                    }
                    _ => {}
                }
            }
            Event::Eof => {
                return match open.last() {
                    Some((name, _)) => Err((byte, format!("the file breaks off in <{name:.60}>"))),
                    None => Ok(tracks),
                };
            }
            _ => {}
        }
    }
}

fn position(element: &BytesStart) -> std::result::Result<Point, String> {
    let degrees = |key: &str, limit: f64| {
        let attribute = element.try_get_attribute(key).ok().flatten();
        let degrees = attribute.and_then(|attribute| attribute.value.trim().parse::<f64>().ok());
        let degrees = degrees.filter(|degrees| degrees.abs() <= limit);
        degrees.ok_or_else(|| format!("needs `{key}` in degrees within ±{limit}, such as 12.3456"))
    };
    Ok([degrees("lon", 180.0)?, degrees("lat", 90.0)?])
}

/// The text of an element, from what stands between its tags.
fn plain(content: &str) -> Option<String> {
    let text = match Reader::from_str(content).read_event() {
        Ok(Event::CData(data)) => data.into_inner(),
        _ => unescape(content).ok()?,
    };
    tidied(&text)
}
