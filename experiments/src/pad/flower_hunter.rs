//! The traces of the Flower Hunter study, packed or unpacked. A play has a file of signals,
//! `Traces_Perceptor_LEVEL_PLAYER.txt`, and one such as `Traces_Arousal_LEVEL_PLAYER.txt`.

use flate2::read::GzDecoder;
use seta_core::Trace;
use seta_envs::traces::{Recorded, files_in};
use seta_envs::{InputError, read_text};
use seta_indicators::pad::DIMENSIONS;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Rows a second.
const RATE: f32 = 8.0;
/// Of an archive once it is unpacked.
const MAX_BYTES: u64 = 256 << 20;
const PERCEPTOR: &str = "perceptor";

/// Files by their play and kind: the name for messages, and the text.
type Files = BTreeMap<(String, String), (String, String)>;

/// Empty if there are none at this path.
pub fn read(path: &Path) -> Result<Vec<Recorded>, InputError> {
    let mut files = Files::new();
    for path in files_in(path)? {
        let name = path.display().to_string();
        if name.ends_with(".tar.gz") {
            unpack(&path, &mut files)
                .map_err(|why| InputError::new(&name, format!("cannot be unpacked: {why}")))?;
        } else if let Some(key) = key(&path) {
            files.insert(key, (name, read_text(&path)?.1));
        }
    }
    let mut plays = Vec::new();
    for ((play, kind), (name, text)) in files.iter().filter(|(key, _)| key.1 != PERCEPTOR) {
        let Some((beside, signals)) = files.get(&(play.clone(), PERCEPTOR.to_owned())) else {
            let message = format!("there is no Traces_Perceptor_{play}.txt to go with it");
            return Err(InputError::new(name, message));
        };
        let mut trace = Trace::default();
        let names = signal_names();
        // The game may have written one more row than the player annotated.
        for (felt, row) in rows(name, text, 1)?
            .iter()
            .zip(rows(beside, signals, names.len())?)
        {
            trace.push(trace.time.len() as f32 / RATE, [f32::NAN; 2]);
            trace.set(kind, felt[0]);
            for (name, value) in names.iter().zip(row) {
                trace.set(name, value);
            }
        }
        plays.push(Recorded {
            name: name.clone(),
            player: play.split_once('_').unwrap_or(("", play)).1.to_owned(),
            trace,
        });
    }
    Ok(plays)
}

/// In the order of the game's files.
fn signal_names() -> Vec<String> {
    let of_kinds = ["distance", "count", "value", "weight", "unseen"]
        .into_iter()
        .flat_map(|measure| ["enemy", "food", "coin"].map(|kind| format!("{kind}_{measure}")));
    let others = ["goal_distance", "health", "coins", "kills", "damage"];
    of_kinds.chain(others.map(str::to_owned)).collect()
}

fn key(path: &Path) -> Option<(String, String)> {
    let name = path.file_name()?.to_str()?;
    let (kind, play) = (name.strip_prefix("Traces_")?.strip_suffix(".txt")?).split_once('_')?;
    let kind = kind.to_lowercase();
    (kind == PERCEPTOR || DIMENSIONS.contains(&kind.as_str())).then(|| (play.to_owned(), kind))
}

/// Into memory, never onto the disk.
fn unpack(path: &Path, files: &mut Files) -> io::Result<()> {
    let mut archive = tar::Archive::new(GzDecoder::new(File::open(path)?).take(MAX_BYTES));
    for entry in archive.entries()? {
        let mut entry = entry?;
        let inner = entry.path()?.into_owned();
        if entry.raw_file_position().saturating_add(entry.size()) > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(io::Error::other(format!("it holds over {limit} MiB")));
        }
        if let Some(key) = key(&inner).filter(|_| entry.header().entry_type().is_file()) {
            let name = format!("{}/{}", path.display(), inner.display());
            files.insert(key, (name, io::read_to_string(&mut entry)?));
        }
    }
    Ok(())
}

fn rows(file: &str, text: &str, width: usize) -> Result<Vec<Vec<f32>>, InputError> {
    let row = |(line, text): (usize, &str)| {
        let numbers: Result<Vec<f32>, _> = text.trim().split('_').map(str::parse).collect();
        let wrong = || {
            let must = match width {
                1 => "a number".to_owned(),
                _ => format!("{width} numbers joined by `_`"),
            };
            InputError::new(file, format!("this row must be {must}")).at(line, 1)
        };
        (numbers.ok().filter(|row| row.len() == width)).ok_or_else(wrong)
    };
    let lines = (1..).zip(text.lines());
    (lines.filter(|line| !line.1.trim().is_empty()).map(row)).collect()
}
