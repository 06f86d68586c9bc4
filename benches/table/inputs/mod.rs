//! Made-up inputs of any size, each written into the working folder.

mod experience;
mod levels;
mod models;
mod sites;

pub use experience::*;
pub use levels::*;
pub use models::*;
pub use sites::*;

use seta_core::Stream;
use std::fs;
use std::path::Path;
use std::process::Command;

pub fn none(_: usize, _: Stream) {}

fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// What a program prints.
fn run(program: &str, arguments: &str) -> Vec<u8> {
    let mut command = Command::new(program);
    let output = command.args(arguments.split(' ')).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program} {arguments}: {said}");
    output.stdout
}

fn seta(arguments: &str) -> Vec<u8> {
    run(env!("CARGO_BIN_EXE_seta"), arguments)
}
