//! Records of earlier runs, by all that they depend on.

use super::Settings;
use crate::store;
use seta_core::{Record, Study};
use seta_envs::platformer::Stage;
use seta_envs::sha256;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Another build may give other numbers under the same version.
static BUILD: LazyLock<String> = LazyLock::new(|| {
    let program = std::env::current_exe().and_then(std::fs::metadata);
    let stamp = program.map(|program| (program.len(), program.modified().ok()));
    format!("{} {:?}", env!("CARGO_PKG_VERSION"), stamp.ok())
});

/// The file that holds, or will hold, the record of a stage.
pub(super) struct Slot(PathBuf);

impl Slot {
    pub fn of(folder: &Path, stage: &Stage, settings: &Settings) -> Self {
        let Settings {
            seed,
            player,
            metric,
            experience,
            ..
        } = settings;
        let key = format!(
            "{} {} {seed} {player} {metric:?} {experience:?}",
            *BUILD,
            stage.fingerprint()
        );
        Self(folder.join(sha256(key) + ".h5"))
    }

    /// A file that is damaged is as good as none.
    pub fn read(&self) -> Option<Record> {
        store::read(&self.0).ok()?.records.pop()
    }

    /// A record that cannot be kept is only measured again next time.
    pub fn write(&self, record: &Record) {
        let study = Study {
            records: vec![record.clone()],
            ..Study::default()
        };
        if self
            .0
            .parent()
            .is_some_and(|folder| std::fs::create_dir_all(folder).is_ok())
        {
            store::write(&study, &self.0).ok();
        }
    }
}
