//! `seta replay`

use crate::options::{Common, World};
use crate::{Result, output};
use clap::Args;
use serde_json::json;
use seta_agents::platformer::{Verdict, solve};
use seta_envs::platformer::{Frame, Stage, parse_inputs};
use seta_envs::read_text;
use std::path::PathBuf;

#[derive(Args)]
pub struct Replay {
    /// The level file
    level: PathBuf,

    /// A CSV file with the columns frame,left,right,down,speed,jump [default: the solver's solution]
    #[arg(long, value_name = "CSV")]
    inputs: Option<PathBuf>,

    #[command(flatten)]
    world: World,
}

impl Replay {
    pub fn run(self, common: &Common) -> Result<u8> {
        let stage = self.world.reader()?.one(&self.level)?;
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
                self.level.display(),
                last.status,
                last.frame
            )
            .into());
        }

        let table = as_csv(&frames)?;
        if let Some(parent) = &common.out {
            let folder = output::save(parent, "replay", |folder| {
                std::fs::write(folder.join("frames.csv"), &table).map_err(Into::into)
            })?;
            output::tell("saved", &folder.display().to_string());
        }
        if common.json {
            output::print(&format!(
                "{}\n",
                json!({ "steps": frames.len() - 1, "frames": frames })
            ))?;
        } else {
            output::print(&table)?;
        }
        Ok(0)
    }
}

/// What `--inputs` and `seta fit` read.
pub fn as_csv(frames: &[Frame]) -> Result<String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    for frame in frames {
        table.serialize(frame)?;
    }
    String::from_utf8(table.into_inner()?).map_err(Into::into)
}
