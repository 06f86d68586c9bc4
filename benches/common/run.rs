//! Timing the real binary.

use serde_json::Value;
use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub struct Run {
    pub document: Value,
    pub seconds: f64,
    /// Peak resident memory; 0 where the system does not tell.
    pub mebibytes: f64,
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let steps = self.document["steps"].as_f64().unwrap_or(0.0) / 1e6;
        let (seconds, mebibytes, rate) = (self.seconds, self.mebibytes, steps / self.seconds);
        write!(
            f,
            "{seconds:.2} s, {mebibytes:.0} MiB, {steps:.0} million steps, {rate:.0} million a second"
        )
    }
}

/// Runs `seta rank` or `seta patrol`, report and all.
pub fn run(name: &str, path: impl AsRef<OsStr>, options: &str) -> Run {
    let out = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_seta"));
    command.arg(name).arg(path).arg("--out").arg(out.path());
    timed(command.args(options.split_whitespace()))
}

/// Runs any command of Seta's, with `--json`.
pub fn timed(command: &mut Command) -> Run {
    let (printed, started) = (tempfile::NamedTempFile::new().unwrap(), Instant::now());
    let command = command.arg("--json").stdout(printed.reopen().unwrap());
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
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
    Run {
        seconds: started.elapsed().as_secs_f64(),
        document: serde_json::from_slice(&std::fs::read(printed).unwrap()).expect("seta failed"),
        mebibytes: kibibytes / 1024.0,
    }
}
