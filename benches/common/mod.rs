//! What the platformer's benchmarks share: their arguments, and running `seta rank`.

mod run;

use std::ffi::OsStr;
use std::path::PathBuf;

/// The folder of level sets, and which sections to run.
pub struct Arguments {
    pub levels: PathBuf,
    sections: Vec<String>,
}

impl Arguments {
    pub fn parse() -> Self {
        let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
        let levels = words
            .next()
            .expect("name the folder that holds `mario` and `arena`");
        Self {
            levels: levels.into(),
            sections: words.collect(),
        }
    }

    /// All sections run unless some are named.
    pub fn wants(&self, section: &str) -> bool {
        self.sections.is_empty() || self.sections.iter().any(|name| name == section)
    }
}

pub fn rank(path: impl AsRef<OsStr>, options: &str) -> run::Run {
    run::run("rank", path, options)
}
