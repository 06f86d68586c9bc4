//! What the benchmarks share: their arguments, and running the real binary.

use serde_json::Value;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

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

pub struct Ranked {
    pub document: Value,
    pub seconds: f64,
    /// Peak resident memory; 0 where the system does not tell.
    pub mebibytes: f64,
}

impl std::fmt::Display for Ranked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let steps = self.document["steps"].as_f64().unwrap() / 1e6;
        let (seconds, mebibytes, rate) = (self.seconds, self.mebibytes, steps / self.seconds);
        write!(
            f,
            "{seconds:.2} s, {mebibytes:.0} MiB, {steps:.0} million steps, {rate:.0} million a second"
        )
    }
}

/// Runs `seta rank`, report and all.
pub fn rank(path: impl AsRef<OsStr>, options: &str) -> Ranked {
    let out = tempfile::tempdir().unwrap();
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_seta"));
    command.arg("rank").arg(path).arg("--out").arg(out.path());
    command.args(options.split_whitespace());
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut kibibytes = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        kibibytes = peak
            .and_then(|peak| peak.trim_end_matches("kB").trim().parse().ok())
            .unwrap_or(kibibytes);
        std::thread::sleep(Duration::from_millis(5));
    }
    let seconds = started.elapsed().as_secs_f64();
    let document =
        std::fs::read(out.path().join("rank-001/results.json")).expect("seta rank failed");
    Ranked {
        document: serde_json::from_slice(&document).unwrap(),
        seconds,
        mebibytes: kibibytes / 1024.0,
    }
}
