//! `seta patrol`

use crate::options::{Common, one_of};
use crate::{Result, output};
use clap::{Args, ValueEnum};
use seta_core::{Reading, Study};
use seta_envs::patrol::SiteFile;
use seta_experiments::patrol::{
    Change, Improvement, IntruderKind, Settings, compare, improve, preview,
};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Patrol {
    /// The site and its patrols
    #[arg(value_name = "SITE.toml")]
    site: PathBuf,

    /// Only draw the site with its routes and coverage; a click on it gives coordinates
    #[arg(long, conflicts_with = "improve")]
    preview: bool,

    /// Search for better offsets, directions and routes of the guards, or for the place of one more
    /// camera, and write the site with them as improved.toml
    #[arg(long, value_enum, value_name = "WHAT", num_args = 0..=1, require_equals = true, default_missing_value = "guards")]
    improve: Option<ChangeName>,

    /// The patrol to improve [default: the best]
    #[arg(long, value_name = "NAME", requires = "improve")]
    from: Option<String>,

    /// How many batches of 256 intruders to breed against each patrol
    #[arg(long, value_name = "N", default_value_t = Settings::default().batches as u32, value_parser = clap::value_parser!(u32).range(..=50_000))]
    batches: u32,

    /// Leave the routes of exact search out of the population
    #[arg(long)]
    unseeded: bool,

    /// Whether intruders also learn to react to the guards; under `auto` they do if any patrol is
    /// randomised
    #[arg(long, value_name = "KIND", default_value = "auto", value_parser = one_of::<IntruderKind>(&["auto", "fixed", "reacting"]))]
    intruders: IntruderKind,
}

#[derive(Clone, Copy, ValueEnum)]
enum ChangeName {
    Guards,
    Camera,
}

impl From<ChangeName> for Change {
    fn from(name: ChangeName) -> Self {
        match name {
            ChangeName::Guards => Self::Guards,
            ChangeName::Camera => Self::Camera,
        }
    }
}

impl Patrol {
    pub fn run(self, common: &Common) -> Result<u8> {
        let read = if self.preview {
            SiteFile::read_draft
        } else {
            SiteFile::read
        };
        let file = read(&self.site)?;
        output::note(&file.notes);
        let path = self.site.display().to_string();
        let in_file = |error| format!("{path}: {error}");
        let settings = Settings {
            seed: common.seed,
            batches: self.batches as usize,
            seeded: !self.unseeded,
            intruders: self.intruders,
        };
        if self.preview {
            let study = preview(&path, &file, &settings).map_err(in_file)?;
            let write = |folder: &Path| Ok(seta_reports::write_all(&study, folder)?);
            output::show(
                &study,
                Some(&output::save(common.out(), "preview", write)?),
                common,
            )?;
            return Ok(0);
        }
        let (base, device) = (self.base(&file)?, common.device()?);
        output::check_writable(common.out())?;

        let length = match self.improve {
            Some(_) => Improvement::progress(&file.site, base, &settings),
            None => settings.progress(&file.site),
        };
        let bar = output::progress_bar(length, "{percent}%")?;
        let progress = || bar.inc(1);
        let outcome = match self.improve.map(Change::from) {
            Some(change) => improve(&path, &file, base, change, &settings, &device, &progress),
            None => compare(&path, &file, &settings, &device, &progress).map(|study| (study, None)),
        };
        bar.finish_and_clear();
        let (study, improvement) = outcome.map_err(in_file)?;

        let saved = output::give_study(&study, "patrol", common, |folder| match &improvement {
            Some(found) => output::write(&folder.join(IMPROVED), found.site_file(&file, folder)),
            None => Ok(()),
        });
        tell_leaks(&study);
        output::note(&settings.caveat());
        let folder = saved?;
        if let Some(found) = improvement {
            output::tell("improved", &found.note);
            output::tell_file("site", &folder.join(IMPROVED));
        } else if self.improve.is_some() {
            output::tell(
                "note",
                "the patrol is closed already, or no change was found that helps",
            );
        }
        Ok(0)
    }

    fn base(&self, file: &SiteFile) -> Result<Option<usize>> {
        let number = |name| file.site.patrol_number(Some(name));
        Ok(self.from.as_deref().map(number).transpose()?)
    }
}

const IMPROVED: &str = "improved.toml";

/// The verdict of the best patrol, and its worst leak.
fn tell_leaks(study: &Study) {
    let Some(best) = study.records.first() else {
        return;
    };
    let leak = Reading::find(&best.readings, "weak.1").and_then(Reading::tracks);
    let leak = leak.and_then(|tracks| Some(&tracks.first()?.words));
    for words in best.notes.first().into_iter().chain(leak) {
        output::tell("note", &format!("{}: {words}", best.name));
    }
}
