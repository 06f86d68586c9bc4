//! Running the binary in a folder of its own.

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// An empty folder to run in.
pub struct Desk(pub TempDir);

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(TempDir::new().unwrap());
        for (name, text) in files {
            let path = desk.path(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The document of a command that ends with this code.
    pub fn json(&self, arguments: &str, code: i32) -> Value {
        let run = self.seta(&format!("--json {arguments}"));
        assert_eq!(run.code, code, "{}", run.err);
        serde_json::from_str(&run.out).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seta"));
        command.current_dir(&self.0).args(arguments.split(' '));
        command
    }

    pub fn seta(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        Run {
            code: output.status.code().unwrap(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|e| e.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// A folder of outside data. Where it is absent, the test says that it is skipped.
pub fn shared(name: &str) -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../shared/data")
        .join(name);
    if !folder.is_dir() {
        // Past the test harness, which would hide a printed line.
        let note = format!("SKIPPED published {name}: no {}\n", folder.display());
        std::io::stderr().write_all(note.as_bytes()).unwrap();
    }
    folder.is_dir().then_some(folder)
}
