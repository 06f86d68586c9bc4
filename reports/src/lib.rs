//! Tables, plots and the HTML report, drawn from a [`Study`] or a merged sweep alone.
//! `docs/results.md` describes the files.

mod colours;
mod format;
mod geojson;
pub mod graph;
mod json;
mod junit;
mod page;
mod plots;
mod raster;
mod readings;
mod sheets;
mod site;
mod summary;
pub mod sweep;
mod table;

pub use format::{counted, estimated, place, printable, quantity, with_interval};
pub use json::json;
pub use junit::junit;
pub use plots::learning::plot_learning;
pub use plots::portable;
pub use plots::series::{Mark, Series, plot_series};
pub use raster::Canvas;
pub use summary::{Figure, Section, Summary};
pub use table::{Table, table};

use seta_core::Study;
use std::path::{Path, PathBuf};

/// Writes the page, the JSON and each file that the study's readings call for into `folder`, which must exist.
pub fn write_all(study: &Study, folder: &Path) -> Result<(), ReportError> {
    let write = |name: &str, content: Drawn| write(&folder.join(name), content).map(drop);
    write("report.html", page::render(study))?;
    write("results.json", Ok(format!("{:#}\n", json(study))))?;
    let is_ranked = study.subject.is_ranked();
    let scalars = if is_ranked {
        "ranking.csv"
    } else {
        "readings.csv"
    };
    write(scalars, sheets::ranking(study))?;
    if is_ranked || !readings::distinct(study, readings::curve).is_empty() {
        write("curves.csv", sheets::curves(study))?;
    }
    if readings::has_places(study) {
        write("hotspots.csv", sheets::hotspots(study))?;
    }
    if site::is_on_map(study) {
        write(
            "routes.geojson",
            Ok(format!("{}\n", geojson::routes(study))),
        )?;
        if is_ranked {
            write("intruders.csv", sheets::intruders(study))?;
        }
    }
    for (name, svg) in plots::all(study) {
        write(&name, svg)?;
    }
    Ok(())
}

/// Gives the text back.
fn write(path: &Path, content: Drawn) -> Result<String, ReportError> {
    let path = path.to_owned();
    match content.map(|text| std::fs::write(&path, &text).map(|()| text)) {
        Ok(written) => written.map_err(|cause| ReportError::Write { path, cause }),
        Err(cause) => Err(ReportError::Draw { path, cause }),
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("cannot write {path}: {cause}")]
    Write {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("cannot draw {path}: {cause}")]
    Draw { path: PathBuf, cause: Fault },
}

type Fault = Box<dyn std::error::Error + Send + Sync>;

/// The text of a file. It is made in memory, so that one call meets every write error.
type Drawn = Result<String, Fault>;
