//! `seta fit`

use crate::options::Common;
use crate::{Result, output};
use clap::Args;
use serde_json::json;
use seta_envs::platformer::{Take, fit};
use seta_envs::traces::files_in;
use seta_envs::{ending, read_text};
use std::path::{Path, PathBuf};

const FILE: &str = "physics.toml";

#[derive(Args)]
pub struct Fit {
    /// CSV files with the columns frame,left,right,jump,x,y, or folders of them
    #[arg(required = true, value_name = "PATH")]
    recordings: Vec<PathBuf>,

    /// Frames a second [default: the column frame_rate, or else 30]
    #[arg(long, value_name = "N")]
    frame_rate: Option<f64>,

    /// The side of a tile, in the recording's lengths [default: the column tile, or else each map's]
    #[arg(long, value_name = "LENGTH")]
    tile: Option<f64>,
}

impl Fit {
    pub fn run(self, common: &Common) -> Result<u8> {
        let mut takes = Vec::new();
        for path in &self.recordings {
            for file in files_at(path)? {
                let (_, text) = read_text(&file)?;
                takes.extend(Take::parse(&file.display().to_string(), &text)?);
            }
        }
        let first = self.recordings[0].display();
        let found =
            fit(&takes, self.frame_rate, self.tile).map_err(|why| format!("{first}: {why}"))?;
        let [running, falling] = [0, 1].map(|law| 100.0 * found.agreement[law]);
        let text = format!(
            "# Fitted to {} frames. {running:.0}% of those of running and {falling:.0}% of those of falling obey it.\n\n{}",
            found.frames, found.physics
        );
        output::note(&found.notes);
        let saved = output::save(common.out(), "fit", |folder| {
            output::write(&folder.join(FILE), &text)
        });
        let file = saved.as_ref().ok().map(|folder| folder.join(FILE));
        let document = json!({
            "physics": found.physics,
            "frames": found.frames,
            "notes": found.notes,
            "file": file.as_ref().map(|file| file.display().to_string()),
            "agreement": { "running": found.agreement[0], "falling": found.agreement[1] },
        });
        output::conclude(document, &text, saved.as_deref().ok(), common)?;
        file.inspect(|file| output::tell_file("physics", file));
        saved.map(|_| 0)
    }
}

fn files_at(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = files_in(path)?;
    files.retain(|file| file == path || ending(file) == "csv");
    if files.is_empty() {
        return Err(format!("{}: no .csv files here", path.display()).into());
    }
    Ok(files)
}
