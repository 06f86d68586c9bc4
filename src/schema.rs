//! `seta schema`

use crate::{Result, output};
use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use seta_envs::patrol::SiteFile;
use seta_envs::platformer::{LegendFile, Physics, Project};
use seta_experiments::suite::Suite;
use seta_indicators::calibration::Calibration;

#[derive(Args)]
pub struct Schema {
    /// The kind of file
    #[arg(value_enum, value_name = "NAME")]
    file: File,
}

#[derive(Clone, Copy, ValueEnum)]
enum File {
    /// seta.toml
    Project,
    Physics,
    Legend,
    /// For `seta test`
    Suite,
    Calibration,
    /// For `seta patrol`
    Site,
    /// For `seta game`
    Game,
    /// For `seta train --settings`
    Training,
    /// For `seta sweep`
    Sweep,
    /// For `--experience`
    Experience,
    /// For `seta model`
    Model,
}

impl Schema {
    pub fn run(self) -> Result<u8> {
        let schema = match self.file {
            File::Project => of::<Project>(),
            File::Physics => of::<Physics>(),
            File::Legend => of::<LegendFile>(),
            File::Suite => of::<Suite>(),
            File::Calibration => of::<Calibration>(),
            File::Site => of::<SiteFile>(),
            File::Experience => of::<seta_experiments::experience::ExperienceFile>(),
            File::Model => of::<seta_envs::statechart::ModelFile>(),
            File::Game => of::<seta_experiments::game::GameFile>(),
            File::Sweep => of::<seta_experiments::sweep::SweepFile>(),
            File::Training => of::<seta_learning::ppo::Settings>(),
        };
        output::print(&format!("{:#}\n", schema.as_value())).map(|()| 0)
    }
}

/// What a missing key stands for depends on a preset or a world, so no schema gives a default.
fn of<T: JsonSchema>() -> schemars::Schema {
    let without_defaults =
        RecursiveTransform(|schema: &mut schemars::Schema| drop(schema.remove("default")));
    let settings = SchemaSettings::draft2020_12().with_transform(without_defaults);
    settings.into_generator().into_root_schema_for::<T>()
}
