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

        let patrols = file.site.patrols.len();
        let bar = output::progress_bar(settings.progress(&file.site), "{percent}%")?;
        let mut improvement = None;
        if let Some(name) = self.improve {
            let change = match name {
                ChangeName::Guards => Change::Guards,
                ChangeName::Camera => Change::Camera,
            };
            let before = Improvement::batches(base.map_or(patrols, |_| 1), &settings);
            bar.inc_length((before + settings.batches) as u64);
            improvement = improve(&file.site, base, change, &settings, &device, &|| bar.inc(1))
                .map_err(in_file)?;
            bar.set_position(before as u64);
        }
        // The proposal is judged as it will be read back.
        let amended = improvement.as_ref().map(|found| {
            let folder = self.site.parent().unwrap_or(Path::new(""));
            SiteFile::parse(
                &path,
                &file.amended(found.base, &found.patrol, folder),
                folder,
            )
        });
        let amended = amended.transpose()?;
        let compared = amended.as_ref().unwrap_or(&file);
        bar.set_length(bar.position() + settings.progress(&compared.site) as u64);
        let study = compare(&path, compared, &settings, &device, &|| bar.inc(1));
        bar.finish_and_clear();
        let mut study = study.map_err(in_file)?;
        let change = improvement
            .as_ref()
            .and_then(|found| found.report(&file.site.patrols[found.base].name, &mut study));

        let saved = output::give_study(&study, "patrol", common, |folder| match &improvement {
            Some(found) => {
                let text = file.amended(found.base, &found.patrol, folder);
                output::write(&folder.join(IMPROVED), text)
            }
            None => Ok(()),
        });
        tell_leaks(&study);
        output::note(&settings.caveat());
        let folder = saved?;
        if let Some(change) = change {
            output::tell("improved", &change);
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
