//! The HDF5 store, and the folders that results land in. `docs/results.md` gives the layout.

mod cells;
mod checks;
mod folder;
mod maps;
mod readings;
mod records;
mod replays;
mod swept;
mod table;
mod values;

pub use cells::{Cells, Head};
pub use folder::RunFolder;
pub use swept::{read_sweep, write_sweep};

use hdf5_pure::{AttrValue, File, FileBuilder, GroupBuilder};
use seta_core::{Record, Study};
use seta_learning::ppo::replace_file;
use std::io;
use std::path::{Path, PathBuf};
use table::{Attributes, Fault, text};

/// The `format` attribute, which tells a study from any other HDF5 file. All of Seta's formats
/// share the version.
const FORMAT: &str = "seta study";
const FORMAT_VERSION: u64 = 1;

/// Writes `study` to `path`. The file appears under that name only once it is whole.
pub fn write(study: &Study, path: &Path) -> Result<(), StoreError> {
    write_as(path, FORMAT, |file| encode(file, study)).map(drop)
}

/// Reads what [`write`] wrote.
pub fn read(path: &Path) -> Result<Study, StoreError> {
    read_as(path, FORMAT, decode)
}

/// The stored result that a path names, as a file or as the folder of its run.
pub fn find(path: &Path) -> Option<PathBuf> {
    if seta_envs::ending(path) == "h5" {
        return Some(path.to_owned());
    }
    Some(path.join("results.h5")).filter(|file| file.is_file() && path.join("report.html").exists())
}

/// Gives the size of the file.
fn write_as(
    path: &Path,
    format: &str,
    fill: impl FnOnce(&mut FileBuilder) -> Result<(), Fault>,
) -> Result<usize, StoreError> {
    let mut file = FileBuilder::new();
    file.set_attr("format", text(format));
    file.set_attr("format_version", AttrValue::U64(FORMAT_VERSION));
    let bytes = fill(&mut file).and_then(|()| Ok(file.finish()?));
    let bytes = bytes.map_err(|fault| StoreError::Encode {
        path: path.to_owned(),
        reason: fault.to_string(),
    })?;
    replace_file(path, &bytes).map_err(StoreError::writing(path))?;
    Ok(bytes.len())
}

fn read_as<T>(
    path: &Path,
    format: &str,
    decode: impl FnOnce(&File, &Attributes) -> Result<T, Fault>,
) -> Result<T, StoreError> {
    let path = path.to_owned();
    let bytes = match std::fs::read(&path) {
        Ok(bytes) => bytes,
        Err(cause) => return Err(StoreError::Read { path, cause }),
    };
    if !hdf5_pure::is_hdf5_bytes(&bytes) {
        return Err(StoreError::Foreign { path });
    }
    let damaged = |fault: Fault| StoreError::Damaged {
        path: path.clone(),
        reason: fault.to_string(),
    };
    let file = File::from_bytes(bytes).map_err(|error| damaged(error.into()))?;
    let root = Attributes::of(&file.root()).map_err(damaged)?;
    if !root.text("format").is_ok_and(|own| own == format) {
        return Err(StoreError::Foreign { path });
    }
    let version = root.number("format_version").map_err(damaged)?;
    if version > FORMAT_VERSION {
        return Err(StoreError::Newer { path, version });
    }
    decode(&file, &root).map_err(damaged)
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot store the results in {path}: {reason}")]
    Encode { path: PathBuf, reason: String },
    #[error("{path} is not a Seta result; give the results.h5 of a run")]
    Foreign { path: PathBuf },
    #[error(
        "{path} has format version {version}, and this Seta reads up to {FORMAT_VERSION}; \
         update Seta"
    )]
    Newer { path: PathBuf, version: u64 },
    #[error("{path} is damaged or cut short ({reason}); copy it again, or repeat the run")]
    Damaged { path: PathBuf, reason: String },
}

impl StoreError {
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write {
            path: path.to_owned(),
            cause,
        }
    }
}

fn encode(file: &mut FileBuilder, study: &Study) -> Result<(), Fault> {
    file.set_attr("subject", text(&study.subject.plural));
    file.set_attr("report", text(&serde_json::to_string(&study.subject)?));
    file.set_attr("seed", AttrValue::U64(study.seed));
    file.set_attr("settings", text(&study.settings));
    file.set_attr("versions", text(&serde_json::to_string(&study.versions)?));
    file.set_attr("device", text(&study.device));
    file.set_attr("steps", AttrValue::U64(study.steps));
    file.set_attr("ranked_by", text(&study.ranked_by));
    add_records(file, &study.records)
}

fn add_records(file: &mut FileBuilder, records: &[Record]) -> Result<(), Fault> {
    records.iter().try_for_each(checks::check)?;
    add_group(file, "records", |group| records::write(group, records))?;
    add_group(file, "readings", |group| readings::write(group, records))
}

fn add_group<T>(
    file: &mut FileBuilder,
    name: &str,
    fill: impl FnOnce(&mut GroupBuilder) -> T,
) -> T {
    let mut group = file.create_group(name);
    let filled = fill(&mut group);
    file.add_group(group.finish());
    filled
}

fn read_records(file: &File) -> Result<Vec<Record>, Fault> {
    let mut records = records::read(file.group("records")?)?;
    readings::read(&file.group("readings")?, &mut records)?;
    records.iter().try_for_each(checks::check)?;
    Ok(records)
}

fn decode(file: &File, root: &Attributes) -> Result<Study, Fault> {
    // One of Seta's own subjects may be given by its name alone.
    let subject = match root.text("report") {
        Ok(declared) => serde_json::from_str(&declared)?,
        Err(fault) => crate::subjects::named(&root.text("subject")?).ok_or(fault)?,
    };
    Ok(Study {
        subject,
        seed: root.number("seed")?,
        settings: root.text("settings")?,
        versions: serde_json::from_str(&root.text("versions")?)?,
        device: root.text("device")?,
        steps: root.number("steps")?,
        ranked_by: root.text("ranked_by")?,
        records: read_records(file)?,
    })
}
