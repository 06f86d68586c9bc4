//! `seta replay`

use crate::options::{Common, Level};
use crate::{Result, output};
use clap::Args;
use serde_json::json;
use seta_agents::platformer::{Verdict, solve};
use seta_envs::platformer::{Frame, Stage, parse_inputs};
use seta_envs::read_text;
use std::path::{Path, PathBuf};

pub const FRAMES: &str = "frames.csv";

#[derive(Args)]
pub struct Replay {
    /// A CSV file with the columns frame,left,right,down,speed,jump [default: the solver's solution]
    #[arg(long, value_name = "CSV")]
    inputs: Option<PathBuf>,

    #[command(flatten)]
    level: Level,
}

impl Replay {
    pub fn run(self, common: &Common) -> Result<u8> {
        let stage = self.level.read()?;
        let inputs = if let Some(path) = &self.inputs {
            let (_, text) = read_text(path)?;
            parse_inputs(&path.display().to_string(), &text)?
        } else {
            let search = solve(&stage);
            if search.verdict != Verdict::Solved {
                output::tell("note", "no route found; this is the furthest play");
            }
            search.inputs
        };
        let frames = stage.frames(&inputs);
        if let Some(last) = frames.last().filter(|last| last.status == Stage::OVERFLOW) {
            return Err(format!(
                "{}: {} in frame {}",
                self.level.path.display(),
                last.status,
                last.frame
            )
            .into());
        }

        let table = as_csv(&frames)?;
        let write = |folder: &Path| output::write(&folder.join(FRAMES), &table);
        let saved = common
            .out
            .as_ref()
            .map(|parent| output::save(parent, "replay", write));
        let folder = saved.transpose()?;
        let document = json!({ "steps": frames.len() - 1, "frames": frames });
        output::conclude(document, &table, folder.as_deref(), common)?;
        folder.inspect(|folder| output::tell_file("frames", &folder.join(FRAMES)));
        Ok(0)
    }
}

/// What `--inputs` and `seta fit` read.
pub fn as_csv(frames: &[Frame]) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for frame in frames {
        table.serialize(frame)?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}
